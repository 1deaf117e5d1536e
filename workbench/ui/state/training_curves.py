"""The curves, such as the loss, that the Train panel draws while a model is trained."""

from collections import defaultdict

from workbench.progress import Update

_POINTS = 100
# A measure's name, and its points: the fraction of the training that was done, and the value.
TrainingCurve = tuple[str, list[tuple[float, float]]]


class TrainingCurves:
    """The measures that a training reports, each averaged over every hundredth of the training."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[int, tuple[float, int]]] = defaultdict(dict)

    def add(self, update: Update) -> None:
        """Add the measures of one progress report."""
        point = int(update.fraction * _POINTS)
        for name, value in update.measures.items():
            total, count = self._sums[name].get(point, (0.0, 0))
            self._sums[name][point] = total + float(value), count + 1

    def points(self) -> list[TrainingCurve]:
        """Return each measure's curve so far."""
        return [
            (name, [(point / _POINTS, total / count) for point, (total, count) in sums.items()])
            for name, sums in self._sums.items()
        ]
