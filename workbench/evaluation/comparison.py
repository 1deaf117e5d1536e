"""How several recipes or models did on the same folds."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import listing, not_found
from workbench.evaluation import comparison_text
from workbench.evaluation.contender_result import ContenderResult
from workbench.evaluation.folds import GROUPINGS, SPLITS
from workbench.evaluation.scoring import DetectorScore, accuracy, runs, sections, weighted_f1
from workbench.evaluation.verdicts import Verdict, paired_interval
from workbench.formats.delimited import write_table
from workbench.formats.files import check_place
from workbench.formats.outputs import write_output
from workbench.labels.pieces import UNLABELLED

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

MIX = "Mix"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`scores` by name. `notes` holds what a reader must know, such as why a baseline is absent.

    `shares_people` is true where someone was both learned from and scored, which flatters.
    """

    by: str
    folds: list[tuple[str, ...]]
    shares_people: bool
    entries: Mapping[str, ContenderResult]
    data: TrainingSet = field(repr=False)
    notes: tuple[str, ...] = ()

    @property
    def attitude(self) -> str:
        return self.data.attitude.name

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(self.data.attitude.values)

    @property
    def classes(self) -> list[str]:
        """The rows and columns of a confusion matrix."""
        mix = f"{MIX} of values" if MIX in self.values else MIX
        return [(*self.values, mix)[place] for place in self._order]

    @property
    def scores(self) -> dict[str, DetectorScore]:
        return {name: entry.score for name, entry in self.entries.items()}

    @property
    def title(self) -> str:
        unseen = f"{GROUPINGS[self.by]} that the model has not seen"
        return f"{self.attitude}, on {unseen} ({len(self.folds)} folds)"

    @property
    def simulated(self) -> bool:
        return any(example.metadata.get("simulated") is True for example in self.data.examples)

    @property
    def splits(self) -> list[str]:
        """Which of stage and batch the recordings differ in."""
        examples = self.data.examples
        return [key for key in SPLITS if len({e.metadata.get(key) for e in examples}) > 1]

    def verdict(self, name: str, other: str) -> Verdict:
        """Whether `name` is better than `other`, worse, or too close to call."""
        first, second = self._entry(name).score, self._entry(other).score
        by_person = self._by_person(first), self._by_person(second)
        gap, measure = first.headline - second.headline, first.headline_name
        low, high = paired_interval(*by_person, first.judged)
        return Verdict(name, other, measure, gap, low, high, len(by_person[0]))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """The best that was entered against each of the rest, then against the best baseline."""
        ranked = sorted(self.entries, key=lambda name: -self.entries[name].score.headline)
        baselines = [name for name in ranked if self.entries[name].baseline]
        best, *others = [name for name in ranked if name not in baselines] + baselines[:1]
        return [self.verdict(best, other) for other in others or baselines[1:]]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each name."""
        import pandas as pd

        rows = {
            name: {f"F1 {value}": f1 for value, f1 in entry.score.f1.items()}
            | {
                "accuracy": entry.score.accuracy,
                "paper accuracy": entry.score.paper_accuracy,
                "paper F1": entry.score.paper_f1,
                "correlation": entry.correlation,
                "flicker a minute": entry.timing.flicker,
                "changes noticed": entry.timing.noticed,
                "delay s": entry.timing.delay,
                "training s": entry.training_seconds,
                "size kB": entry.size / 1000,
            }
            for name, entry in self.entries.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    def by_recording(self) -> "pd.DataFrame":
        """The paper's accuracy and F1, in a row for each name and recording."""
        import pandas as pd

        return pd.DataFrame(
            {"name": name, "recording": recording, "participant": example.participant}
            | {key: str(example.metadata.get(key, "")) for key in SPLITS}
            | {
                "seconds": int(matrix.sum()),
                "accuracy": accuracy(matrix),
                "F1": weighted_f1(matrix),
            }
            for name, entry in self.entries.items()
            for recording, matrix in entry.score.matrices.items()
            for example in [self._examples[recording]]
        )

    def confusion(self, name: str, **where: object) -> "pd.DataFrame":
        """Seconds by label (rows) and answer, summed. `where` is as in `moments`."""
        import pandas as pd

        picked, scored = self._picked(where), self._entry(name).score.matrices
        size = len(self.values) + 1
        total = sum((scored[r] for r in picked & scored.keys()), np.zeros((size, size), dtype=int))
        rows, columns = (pd.Index(self.classes, name=side) for side in ("label", "answer"))
        return pd.DataFrame(total[np.ix_(self._order, self._order)], rows, columns)

    def moments(
        self,
        name: str,
        label: str | int | None = None,
        answer: str | int | None = None,
        **where: object,
    ) -> "pd.DataFrame":
        """The stretches behind one cell of the confusion matrix, or else all that `name` got wrong.

        `label` and `answer` are values, "Mix", or their places in the matrix. `stage=`, `batch=`
        or `recording=` narrows it down.
        """
        import pandas as pd

        said, rate, rows = self._entry(name).answers, self.data.rate, []
        places, length = (self._place(label), self._place(answer)), max(1, 1 / rate)
        picked = self._picked(where)
        for example in self.data.examples:
            if example.subject.recording in picked:
                truth, answers = (
                    sections(values, len(self.values), rate)
                    for values in (example.values, said[example.subject])
                )
                wanted = (truth != UNLABELLED) & ((truth != answers) | (places != (None, None)))
                for found, place in zip((truth, answers), places, strict=True):
                    wanted &= place is None or found == place
                rows += [(*example.subject, a * length, b * length) for a, b in runs(wanted)]
        return pd.DataFrame(rows, columns=["recording", "actor", "start", "end"])

    def coefficients(self) -> dict[str, "pd.DataFrame"]:
        """For each contender that has them: those fitted on everything, and then each fold's."""
        import pandas as pd

        tables = {}
        for name, entry in self.entries.items():
            if entry.whole:
                fits = ["overall", *(f"without {listing(fold, 3)}" for fold in self.folds)]
                each = [model.coefficients() for model in (entry.whole, *entry.models)]
                tables[name] = pd.concat(each, keys=fits, names=["fit"]).droplevel(1).reset_index()
        return tables

    def statistics(self) -> dict[str, "pd.DataFrame"]:
        """Whichever of the paper's ANOVAs and Tukey test these contenders allow, by title."""
        from workbench.evaluation.anova import paper_statistics

        return paper_statistics(self.by_recording(), self.entries)

    def spread(self, split: str | None = None, measure: str = "F1") -> "Figure":
        """A plotly figure of each recording's `F1` or `accuracy`, split by `stage` or `batch`."""
        from workbench.evaluation.charts import spread_chart

        if split not in (None, *SPLITS):
            raise not_found("split", split, SPLITS)
        if measure not in ("F1", "accuracy"):
            raise not_found("measure", measure, ["F1", "accuracy"])
        baselines = [name for name, entry in self.entries.items() if entry.baseline]
        return spread_chart(self.by_recording(), baselines, split, measure)

    def to_csv(self, path: str | os.PathLike[str], *, by_recording: bool = False) -> None:
        write_table(comparison_text.csv_table(self, by_recording), path)

    def to_html(self, path: str | os.PathLike[str]) -> None:
        """Write a report, as one file that opens offline."""
        from workbench.evaluation.report import report

        check_place(path, comparison_text.REPORT_ENDINGS)
        write_output(Path(path), report(self).encode())

    def summary(self) -> dict[str, Any]:
        """Ready for JSON."""
        return comparison_text.summary(self)

    def __repr__(self) -> str:
        return comparison_text.text(self)

    @property
    def _order(self) -> list[int]:
        """As in the paper, Mix goes between two values. With more, it goes last."""
        return [0, 2, 1] if len(self.values) == 2 else list(range(len(self.values) + 1))

    @cached_property
    def _examples(self) -> dict[str, Example]:
        """One for each recording, for its participant and metadata."""
        return {example.subject.recording: example for example in self.data.examples}

    def _entry(self, name: str) -> ContenderResult:
        if not isinstance(name, str) or name not in self.entries:
            raise not_found("contender", name, self.entries)
        return self.entries[name]

    def _picked(self, where: Mapping[str, object]) -> set[str]:
        if unknown := where.keys() - {*SPLITS, "recording"}:
            raise not_found("way to pick recordings", min(unknown), [*SPLITS, "recording"])
        picked = set(self._examples)
        for key, wanted in where.items():
            found = {
                name: name if key == "recording" else str(example.metadata.get(key, ""))
                for name, example in self._examples.items()
            }
            if str(wanted) not in found.values():
                raise not_found(key, wanted, sorted(set(found.values()) - {""}))
            picked &= {name for name in found if found[name] == str(wanted)}
        return picked

    def _by_person(self, score: DetectorScore) -> np.ndarray:
        totals: dict[str, Any] = defaultdict(int)
        for recording, matrix in score.matrices.items():
            totals[self._examples[recording].participant] += matrix
        return np.array([totals[person] for person in sorted(totals)])

    def _place(self, value: str | int | None) -> int | None:
        if isinstance(value, Integral) and value in range(len(self._order)):
            return self._order[int(value)]
        if value is not None and value not in self.classes:
            raise not_found("value", value, self.classes)
        return None if value is None else self._order[self.classes.index(str(value))]
