"""The live curves of a training."""

from collections import defaultdict

from workbench.progress import Update

_POINTS = 100


class TrainingCurves:
    """Each point is the mean of a measure over a hundredth of the training."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[int, tuple[float, int]]] = defaultdict(dict)

    def add(self, update: Update) -> None:
        place = int(update.fraction * _POINTS)
        for name, value in update.measures.items():
            total, count = self._sums[name].get(place, (0.0, 0))
            self._sums[name][place] = total + float(value), count + 1

    def points(self) -> list[tuple[str, list[tuple[float, float]]]]:
        return [
            (name, [(place / _POINTS, total / count) for place, (total, count) in sums.items()])
            for name, sums in self._sums.items()
        ]
