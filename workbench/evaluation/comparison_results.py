"""The scores, tables and verdicts of a comparison, which its text and its report are made from."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import listing, not_found
from workbench.evaluation.contender_result import ContenderResult
from workbench.evaluation.event_scoring import confusion_cells, overall_f1
from workbench.evaluation.folds import GROUPINGS, SPLITS
from workbench.evaluation.scoring import DetectorScore, accuracy, runs, sections, weighted_f1
from workbench.evaluation.verdicts import Verdict, paired_interval
from workbench.labels.attitude import EVENT, SCALE
from workbench.labels.pieces import UNLABELLED

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

MIX = "Mix"
_AROUND_EVENT_SECONDS = 1


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonResults:
    """Answers questions about how each contender did. `Comparison` describes the fields."""

    by: str
    folds: list[tuple[str, ...]]
    shares_people: bool
    entries: Mapping[str, ContenderResult]
    data: TrainingSet
    notes: tuple[str, ...] = ()

    @property
    def attitude(self) -> str:
        """The name of the attitude that was scored."""
        return self.data.attitude.name

    @property
    def values(self) -> tuple[str, ...]:
        """The attitude's values."""
        return tuple(self.data.attitude.values)

    @property
    def kind(self) -> str:
        """The attitude's kind: `state`, `event` (a gesture) or `scale` (a level)."""
        return self.data.attitude.kind

    @property
    def unit(self) -> str:
        """What a confusion matrix counts: `seconds` or `events`."""
        return "events" if self.kind == EVENT else "seconds"

    @property
    def classes(self) -> list[str]:
        """The names of a confusion matrix's rows and columns.

        The names are the attitude's values. If the attitude is a state, there is also the name
        "Mix", for any second in which no single value lasts for three quarters of that second.
        """
        mix = f"{MIX} of values" if MIX in self.values else MIX
        return [(*self.values, mix)[index] for index in self._order]

    @property
    def scores(self) -> dict[str, DetectorScore]:
        """The score of each contender, by name."""
        return {name: entry.score for name, entry in self.entries.items()}

    @property
    def title(self) -> str:
        """A heading that names the attitude and says how the data was divided into folds."""
        unseen = f"{GROUPINGS[self.by]} that the model has not seen"
        return f"{self.attitude}, on {unseen} ({len(self.folds)} folds)"

    @property
    def simulated(self) -> bool:
        """Whether any of the recordings is simulated."""
        return any(example.metadata.get("simulated") is True for example in self.data.examples)

    @property
    def splits(self) -> list[str]:
        """Which of the metadata fields `stage` and `batch` differ between the recordings."""
        examples = self.data.examples
        return [key for key in SPLITS if len({e.metadata.get(key) for e in examples}) > 1]

    def verdict(self, name: str, other: str) -> Verdict:
        """Judge whether one recipe or model is better than another.

        The uncertainty is estimated with a bootstrap, which resamples the scored people.

        Args:
            name: The contender to judge.
            other: The contender to judge it against.

        Returns:
            The verdict, whose `call` is "better", "worse" or "too close to call".
        """
        first, second = self._entry(name).score, self._entry(other).score
        by_person = self._by_person(first), self._by_person(second)
        gap, measure = first.headline - second.headline, first.headline_name
        low, high = paired_interval(*by_person, first.headline_of)
        people = len(by_person[0])
        return Verdict(name, other, measure, gap, low, high, people, first.lower_is_better)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """The verdicts that compare the best recipe or model with each of the others.

        Of the baselines (simple rules to beat), only the one with the best score is included.
        """
        ranked = sorted(self.entries, key=lambda name: -self.entries[name].score.merit)
        baselines = [name for name in ranked if self.entries[name].baseline]
        best, *others = [name for name in ranked if name not in baselines] + baselines[:1]
        return [self.verdict(best, other) for other in others or baselines[1:]]

    def to_frame(self) -> "pd.DataFrame":
        """Tabulate the scores.

        Returns:
            A row for each recipe, model or baseline, with its scores, training time and size. For a
            state, the scores are each value's F1, accuracy, the paper's accuracy and F1,
            correlation, and measures of timing such as delay. For events, they include precision,
            recall, false alarms and delay. For a scale, they are the mean error and the
            correlation.
        """
        import pandas as pd

        rows = {name: entry.measures for name, entry in self.entries.items()}
        return pd.DataFrame.from_dict(rows, orient="index")

    def by_recording(self) -> "pd.DataFrame":
        """Tabulate each recording's accuracy and F1, computed as in the research paper.

        Returns:
            A row for each contender and recording, with `name`, `recording`, `participant`,
            `stage`, `batch`, the `seconds` or `events` scored, `accuracy` and `F1`. If the attitude
            is a scale, there is also a column `mean error`.
        """
        import pandas as pd

        return pd.DataFrame(
            {"name": name, "recording": recording, "participant": example.participant}
            | {key: str(example.metadata.get(key, "")) for key in SPLITS}
            | {self.unit: int(matrix.sum())}
            | {"accuracy": accuracy(matrix)}
            | {"F1": overall_f1(matrix) if self.kind == EVENT else weighted_f1(matrix)}
            | (
                {"mean error": float(entry.score.headline_of(entry.score.tallies[recording]))}
                if self.kind == SCALE
                else {}
            )
            for name, entry in self.entries.items()
            for recording, matrix in entry.score.matrices.items()
            for example in [self._examples[recording]]
            if matrix.any()
        )

    def confusion(self, name: str, **where: object) -> "pd.DataFrame":
        """Sum a contender's confusion matrices over the recordings.

        Args:
            name: The name of a recipe or model in the comparison.
            **where: Count only the recordings that match `stage=`, `batch=` or `recording=`, as in
                `recording="P01_S2"`.

        Returns:
            A matrix with a row for each labelled value and a column for each value that the model
            answered. Each cell counts seconds or events.
        """
        import pandas as pd

        picked, scored = self._matching_recordings(where), self._entry(name).score.matrices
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
        """Find the stretches of time counted in one cell of a contender's confusion matrix.

        For example, `moments("quick", "high", "low")` finds where the label was `high` but `quick`
        answered `low`. With neither `label` nor `answer`, you get every wrong stretch.

        Args:
            name: The name of a recipe or model in the comparison.
            label: The labelled value, which is a row of the matrix. Give a name from `classes`, or
                its index. None matches every row.
            answer: The model's answer, which is a column. Give it in the same way as `label`.
            **where: Search only the recordings that match `stage=`, `batch=` or `recording=`.

        Returns:
            A row for each stretch, with `recording`, `actor`, and `start` and `end` in seconds.
        """
        import pandas as pd

        entry, rate, rows = self._entry(name), self.data.rate, []
        cell, length = (self._class_index(label), self._class_index(answer)), max(1, 1 / rate)
        picked = self._matching_recordings(where)
        for example in self.data.examples:
            if example.subject.recording not in picked:
                continue
            if self.kind == EVENT:
                rows += [
                    (
                        *example.subject,
                        max(time - _AROUND_EVENT_SECONDS, 0),
                        time + _AROUND_EVENT_SECONDS,
                    )
                    for *pair, time in confusion_cells(entry.outcomes[example.subject])
                    if pair[0] != pair[1] or cell != (None, None)
                    if all(index in (None, found) for index, found in zip(cell, pair, strict=True))
                ]
            else:
                truth, answers = (
                    sections(values, len(self.values), rate)
                    for values in (example.values, entry.answers[example.subject])
                )
                selected = (truth != UNLABELLED) & ((truth != answers) | (cell != (None, None)))
                for found, index in zip((truth, answers), cell, strict=True):
                    selected &= index is None or found == index
                rows += [(*example.subject, a * length, b * length) for a, b in runs(selected)]
        return pd.DataFrame(rows, columns=["recording", "actor", "start", "end"])

    def coefficients(self) -> dict[str, "pd.DataFrame"]:
        """Tabulate the fitted weights of each contender that has them, such as `weighted-cues`.

        Returns:
            A table for each such contender, by name. Each table starts with the weights that were
            fitted on all the data, followed by the weights of each fold. The column `fit` says
            which of these a row belongs to.
        """
        import pandas as pd

        tables = {}
        for name, entry in self.entries.items():
            if entry.overall_model:
                fits = ["overall", *(f"without {listing(fold, 3)}" for fold in self.folds)]
                each = [model.coefficients() for model in (entry.overall_model, *entry.models)]
                tables[name] = pd.concat(each, keys=fits, names=["fit"]).droplevel(1).reset_index()
        return tables

    def statistics(self) -> dict[str, "pd.DataFrame"]:
        """Test for differences in the scores, with ANOVA and Tukey's test as in the paper.

        A test is left out if it does not apply to the recipes and models that were compared.

        Returns:
            A table for each test, by title.
        """
        from workbench.evaluation.anova import paper_statistics

        return paper_statistics(self.by_recording(), self.entries)

    def spread(self, split: str | None = None, measure: str = "F1") -> "Figure":
        """Plot how each contender's score varies between recordings.

        Args:
            split: `stage` or `batch` to group the recordings by, or None.
            measure: `F1` or `accuracy`, or for a scale `mean error`.

        Returns:
            A plotly figure of box plots, with a point for each recording.
        """
        from workbench.evaluation.charts import spread_chart

        if split not in (None, *SPLITS):
            raise not_found("split", split, SPLITS)
        measures = ["F1", "accuracy", *(["mean error"] if self.kind == SCALE else [])]
        if measure not in measures:
            raise not_found("measure", measure, measures)
        baselines = [name for name, entry in self.entries.items() if entry.baseline]
        return spread_chart(self.by_recording(), baselines, split, measure)

    @property
    def _order(self) -> list[int]:
        """The value indices in display order. As in the paper, Mix is between two, or else last."""
        if self.kind == EVENT:
            return list(range(len(self.values)))
        return [0, 2, 1] if len(self.values) == 2 else list(range(len(self.values) + 1))

    @cached_property
    def _examples(self) -> dict[str, Example]:
        """One example from each recording, by name, for its participant and metadata."""
        return {example.subject.recording: example for example in self.data.examples}

    def _entry(self, name: str) -> ContenderResult:
        if not isinstance(name, str) or name not in self.entries:
            raise not_found("contender", name, self.entries)
        return self.entries[name]

    def _matching_recordings(self, where: Mapping[str, object]) -> set[str]:
        """Return the names of the recordings that match every condition in `where`."""
        if unknown := where.keys() - {*SPLITS, "recording"}:
            raise not_found("way to pick recordings", min(unknown), [*SPLITS, "recording"])
        picked = set(self._examples)
        for key, wanted in where.items():
            actual = {
                name: name if key == "recording" else str(example.metadata.get(key, ""))
                for name, example in self._examples.items()
            }
            if str(wanted) not in actual.values():
                raise not_found(key, wanted, sorted(set(actual.values()) - {""}))
            picked &= {name for name in actual if actual[name] == str(wanted)}
        return picked

    def _by_person(self, score: DetectorScore) -> np.ndarray:
        """Return each participant's summed tallies, with people along the first axis."""
        totals: dict[str, Any] = defaultdict(int)
        for recording, tally in score.tallies.items():
            totals[self._examples[recording].participant] += tally
        return np.array([totals[person] for person in sorted(totals)])

    def _class_index(self, value: str | int | None) -> int | None:
        """Return the scoring index of a class that is given by name or by displayed position."""
        if isinstance(value, Integral) and value in range(len(self._order)):
            return self._order[int(value)]
        if value is not None and value not in self.classes:
            raise not_found("value", value, self.classes)
        return None if value is None else self._order[self.classes.index(str(value))]
