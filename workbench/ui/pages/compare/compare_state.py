"""The state behind the Compare page."""

import time
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from workbench.errors import InputError
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.comparison_text import csv_table
from workbench.evaluation.contender import Contender
from workbench.evaluation.folds import SPLITS
from workbench.evaluation.parallel import Workers
from workbench.features.cues import display_name
from workbench.formats.delimited import table_bytes
from workbench.labels.history import Subject
from workbench.progress import Progress, Update
from workbench.project.project import Project
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.tables import TableData, figure_data, plotly_source, table_data
from workbench.ui.bridge.traits import Synced, from_attributes, task_status
from workbench.ui.pages.compare.results import (
    MomentList,
    ShownComparison,
    VerdictText,
    comparison_results,
    longest_moments,
    shown_answers,
)
from workbench.ui.state.project_watcher import ChangeCounts

if TYPE_CHECKING:
    import pandas as pd


class RecordingFilter(TypedDict, total=False):
    """Narrows a comparison's results to one stage, batch or recording."""

    stage: str
    batch: str
    recording: str


class ModelRow(TypedDict):
    """The attributes of a saved `Model` that the history of models shows."""

    id: int
    title: str
    name: str | None
    recipe: str
    features: str
    created: str
    starred: bool
    labelled_seconds: float
    restored_from: str | None
    annotator: str | None
    saw_erased: bool


class HistoryScores(TypedDict):
    """Each saved model's id, scores under `headings` and note, on the labels as of `changes`."""

    attitude: str
    headings: list[str]
    changes: ChangeCounts
    rows: list[tuple[int, list[float | None], str]]


class LabelChangeList(MomentList):
    """The labels that changed. `kinds` has each old value, new value, seconds and count."""

    kinds: list[tuple[str, str, float, int]]


class LabelTotals(TypedDict):
    """Tables and plotly charts of how much is labelled with each value."""

    tables: list[TableData]
    charts: list[dict[str, Any]]


class CompareState(CancellableState):
    """The Compare page's state. Slow results arrive as traits, and the page asks for the rest.

    Attributes:
        running: The progress of a comparison, which ends in `results`.
        rescoring: The progress of scoring every saved model again, which ends in `scores`.
    """

    running = task_status()
    results = Synced[ShownComparison | None]()
    rescoring = task_status()
    scores = Synced[HistoryScores | None]()

    def __init__(self, project: Project, workers: Workers) -> None:
        super().__init__(project, CompareState.running)
        self.comparison: Comparison | None = None
        self._workers = workers
        self._history: pd.DataFrame | None = None
        self._rescore_task = self._background_task(CompareState.rescoring)

    def discard(self) -> None:
        """Drop the comparison and the models' scores, and tell the page why."""
        message = "A participant was erased, so the comparison was dropped. Compare again."
        self._task.reset(message if self.comparison or self.running["busy"] else "")
        self._rescore_task.reset()
        self.comparison = self._history = self.results = self.scores = None

    def _require_comparison(self) -> Comparison:
        if self.comparison is None:
            raise InputError("Nothing has been compared yet.")
        return self.comparison

    @request("run")
    def _compare(
        self, attitude: str, recipes: list[tuple[str, str]], models: list[str], by: str
    ) -> None:
        """Start comparing saved models and recipes, each of which is paired with a feature set."""

        def work(progress: Progress) -> None:
            changes, began = self._project.change_counts(), time.monotonic()
            comparison = self._project.compare(
                attitude,
                recipes=[Contender(recipe, features) for recipe, features in recipes],
                models=models,
                by=by,
                progress=progress,
                jobs=self._workers.jobs,
                scheduler=self._workers.scheduler,
            )
            progress(Update("Preparing the results", 1))
            results = comparison_results(comparison, changes, time.monotonic() - began)
            # This raises if the work was cancelled meanwhile, as it is by an erasure.
            progress(Update("Preparing the results", 1))
            self.comparison, self.results = comparison, results

        self._task.start(work)

    @request("verdict")
    def _verdict(self, name: str, other: str) -> VerdictText:
        return from_attributes(VerdictText, self._require_comparison().verdict(name, other))

    @request("spread")
    def _spread_chart(self, split: str | None, measure: str) -> dict[str, Any]:
        return figure_data(self._require_comparison().spread(split, measure))

    @request("matrices")
    def _matrices(self, **where: Unpack[RecordingFilter]) -> list[tuple[str, list[list[int]]]]:
        """Return each contender's name and confusion matrix, in seconds by label and answer."""
        comparison = self._require_comparison()
        return [(n, comparison.confusion(n, **where).values.tolist()) for n in comparison.entries]

    @request("moments")
    def _moments(
        self,
        name: str,
        label: int | None = None,
        answer: int | None = None,
        **where: Unpack[RecordingFilter],
    ) -> MomentList:
        return longest_moments(self._require_comparison().moments(name, label, answer, **where))

    @request("answers")
    def _answers(self, recording: str, actor: str) -> bytes:
        """Return each contender's answers in turn, or nothing for a person who was not scored."""
        comparison, who = self._require_comparison(), Subject(recording, actor)
        return b"".join(
            shown_answers(comparison, entry, who).tobytes()
            for entry in comparison.entries.values()
            if who in entry.answers
        )

    @request("export")
    def _export(self, kind: str) -> bytes:
        """Return the HTML `report`, or a CSV file of the `scores` or of the `recordings`."""
        from workbench.evaluation.report import report

        if kind == "report":
            return report(self._require_comparison()).encode()
        return table_bytes(csv_table(self._require_comparison(), by_recording=kind == "recordings"))

    @request("plotly")
    def _plotly_source(self) -> bytes:
        return plotly_source()

    @request("models")
    def _list_models(self, attitude: str) -> list[ModelRow]:
        return [
            from_attributes(ModelRow, m) | {"features": display_name(m.features)}
            for m in self._project.models.without_weights(attitude)[::-1]
        ]

    @request("rename")
    def _rename_model(self, model: str, name: str | None) -> None:
        self._project.rename_model(model, name)

    @request("star")
    def _star_model(self, model: str, starred: bool) -> None:
        self._project.star_model(model, starred)

    @request("restore")
    def _restore_model(self, model: str) -> str:
        return self._project.restore_model(model).title

    @request("delete")
    def _delete_model(self, model: str) -> None:
        self._project.delete_model(model)

    @request("rescore")
    def _rescore(self, attitude: str) -> None:
        """Start scoring every saved model of an attitude on the labels as they are now."""

        def work(progress: Progress) -> None:
            changes = self._project.change_counts()
            history = self._history = self._project.model_history(attitude, progress=progress)
            shown = history.filter(regex="^mean error$" if "mean error" in history else "^F1 ")
            rows = zip(
                history.index.tolist(), table_data(shown)["rows"], history["note"], strict=True
            )
            self.scores = {
                "attitude": attitude,
                "headings": list(shown),
                "changes": changes,
                "rows": list(rows),
            }

        self._rescore_task.start(work)

    @request("stop rescoring")
    def _stop_rescoring(self) -> None:
        self._rescore_task.cancel()

    @request("history chart")
    def _history_chart(self, attitude: str) -> dict[str, Any] | None:
        """Chart the saved models' scores, allowing for any that were renamed or deleted since."""
        from workbench.evaluation.charts import history_chart

        if self._history is None or not self.scores or self.scores["attitude"] != attitude:
            return None
        titles = {model.id: model.title for model in self._project.models.without_weights(attitude)}
        history = self._history.assign(model=self._history.index.map(titles))
        values = self._project.attitudes[attitude].values
        return figure_data(history_chart(history.dropna(subset="model"), values))

    @request("changes")
    def _label_changes(self, old: str, new: str | None) -> LabelChangeList:
        """Return how the labels changed between two models, or since `old` if `new` is None."""
        table = self._project.label_changes(old, new).fillna("")
        groups = (table["end"] - table["start"]).groupby([table["before"], table["after"]])
        kinds = [(was, now, float(own.sum()), len(own)) for (was, now), own in groups]
        return {**longest_moments(table), "kinds": kinds}

    @request("overview")
    def _label_totals(self, attitude: str) -> LabelTotals | None:
        from workbench.evaluation.charts import labels_chart

        by_recording = self._project.label_overview(attitude, "recording")
        if by_recording.empty:
            return None
        value = self._project.attitudes[attitude].values[-1]
        groupings = (None, *(k for k in SPLITS if by_recording[k].nunique() > 1), "participant")
        charts = [labels_chart(by_recording, value, by) for by in ("stage", "participant")]
        return {
            "tables": [table_data(self._project.label_overview(attitude, by)) for by in groupings],
            "charts": [figure_data(chart) for chart in charts],
        }
