"""The state behind the Compare page."""

import time
from collections.abc import Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import traitlets

from workbench.errors import InputError
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.comparison_text import STARS, csv_table, statistics_note, weights_table
from workbench.evaluation.contender import Contender
from workbench.evaluation.folds import SPLITS
from workbench.evaluation.parallel import Workers
from workbench.formats.delimited import table_bytes
from workbench.labels.history import Subject
from workbench.progress import Progress, Update
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.state.snapshots import plain_figure, records

if TYPE_CHECKING:
    import pandas as pd

_MOST_MOMENTS = 300


class CompareState(ErasableState):
    """What takes long is pushed, as `results` and `scores`. The page asks for everything else."""

    running = synced(traitlets.Dict({"busy": False}))
    results = synced(traitlets.Dict())
    rescoring = synced(traitlets.Dict({"busy": False}))
    scores = synced(traitlets.Dict())

    def __init__(self, project: Project, workers: Workers) -> None:
        super().__init__(project)
        self.comparison: Comparison | None = None
        self._workers = workers
        self._history: pd.DataFrame | None = None
        self._running = BackgroundTask(lambda state: self.set_trait("running", state))
        self._rescoring = BackgroundTask(lambda state: self.set_trait("rescoring", state))
        actions: dict[str, Callable[..., Any]] = {
            "run": self._run,
            "cancel": self._running.cancel,
            "verdict": lambda name, other: _verdict(self._shown(), name, other),
            "spread": lambda **choice: plain_figure(self._shown().spread(**choice)),
            "matrices": self._matrices,
            "moments": lambda **which: _longest(self._shown().moments(**which)),
            "answers": self._answers,
            "export": self._export,
            "models": self._models,
            "rescore": self._rescore,
            "stop rescoring": self._rescoring.cancel,
            "history chart": self._history_chart,
            "rename": project.rename_model,
            "star": project.star_model,
            "restore": lambda model: project.restore_model(model).title,
            "delete": project.delete_model,
            "changes": self._changes,
            "overview": self._overview,
            "plotly": files("plotly").joinpath("package_data", "plotly.min.js").read_bytes,
        }
        self.answer(actions)

    def close(self) -> None:
        for errand in (self._running, self._rescoring) if hasattr(self, "_rescoring") else ():
            errand.cancel()
        super().close()

    def discard(self) -> None:
        said = "A participant was erased, so the comparison was dropped. Compare again."
        self._running.reset(said if self.comparison or self.running["busy"] else "")
        self._rescoring.reset()
        self.comparison, self._history, self.results, self.scores = None, None, {}, {}

    def _run(self, attitude: str, recipes: list[list[str]], models: list[str], by: str) -> None:
        def work(progress: Progress) -> None:
            changes, began = self._project.changes(), time.monotonic()
            comparison = self._project.compare(
                attitude,
                recipes=[Contender(recipe, features) for recipe, features in recipes],
                models=models,
                by=by,
                progress=progress,
                jobs=self._workers.jobs,
                scheduler=self._workers.scheduler,
            )
            progress(Update("Weighing it up", 1))
            results = _results(comparison) | {
                "changes": changes,
                "seconds": time.monotonic() - began,
            }
            progress(Update("Weighing it up", 1))
            self.comparison, self.results = comparison, results

        self._running.start(work)

    def _shown(self) -> Comparison:
        if self.comparison is None:
            raise InputError("Nothing has been compared yet.")
        return self.comparison

    def _matrices(self, **where: str) -> list[tuple[str, Any]]:
        found = self._shown()
        return [(n, found.confusion(n, **where).to_numpy().tolist()) for n in found.entries]

    def _answers(self, recording: str, actor: str) -> bytes:
        """Each contender's in turn, or nothing for a person who was not scored."""
        entries, who = self._shown().entries.values(), Subject(recording, actor)
        return b"".join(entry.answers[who].tobytes() for entry in entries if who in entry.answers)

    def _export(self, kind: str) -> bytes:
        from workbench.evaluation.report import report

        if kind == "report":
            return report(self._shown()).encode()
        return table_bytes(csv_table(self._shown(), by_recording=kind == "recordings"))

    def _models(self, attitude: str) -> list[dict[str, Any]]:
        keys = "id title name recipe features created starred labelled_seconds restored_from"
        keys += " annotator saw_erased"
        models = self._project.models.described(attitude)
        return [{key: getattr(model, key) for key in keys.split()} for model in reversed(models)]

    def _rescore(self, attitude: str) -> None:
        def work(progress: Progress) -> None:
            changes = self._project.changes()
            history = self._history = self._project.model_history(attitude, progress=progress)
            f1 = records(history.filter(regex="^F1 "))["rows"]
            rows = zip(history.index.tolist(), f1, history["note"], strict=True)
            self.scores = {"attitude": attitude, "changes": changes, "rows": list(rows)}

        self._rescoring.start(work)

    def _history_chart(self, attitude: str) -> dict[str, Any] | None:
        """Models may have been renamed or deleted since they were scored."""
        from workbench.evaluation.charts import history_chart

        if self._history is None or self.scores.get("attitude") != attitude:
            return None
        titles = {model.id: model.title for model in self._project.models.described(attitude)}
        history = self._history.assign(model=self._history.index.map(titles))
        return plain_figure(history_chart(history.dropna(subset="model")))

    def _changes(self, old: str, new: str | None) -> dict[str, Any]:
        table = self._project.label_changes(old, new).fillna("")
        seconds = (table["end"] - table["start"]).groupby([table["before"], table["after"]]).sum()
        return _longest(table) | {"kinds": [(*kind, total) for kind, total in seconds.items()]}

    def _overview(self, attitude: str) -> dict[str, Any] | None:
        from workbench.evaluation.charts import labels_chart

        each = self._project.label_overview(attitude, "recording")
        if each.empty:
            return None
        value = self._project.attitudes[attitude].values[-1]
        varying = [key for key in SPLITS if each[key].nunique() > 1]
        return {
            "tables": [
                records(self._project.label_overview(attitude, by))
                for by in (None, *varying, "participant")
            ],
            "charts": [
                plain_figure(labels_chart(each, value, by)) for by in ("stage", "participant")
            ],
        }


def _results(comparison: Comparison) -> dict[str, Any]:
    examples, statistics = comparison.data.examples, comparison.statistics()
    return {
        "attitude": comparison.attitude,
        "title": comparison.title,
        "values": comparison.values,
        "classes": comparison.classes,
        "rate": comparison.data.rate,
        "sharesPeople": comparison.shares_people,
        "notes": comparison.notes,
        "verdicts": [_verdict(comparison, v.name, v.other) for v in comparison.verdicts],
        "labelFlicker": next(iter(comparison.entries.values())).timing.label_flicker,
        "rows": [
            entry.summary()
            | {"name": name, "saved": entry.saved, "f1": list(entry.score.f1.values())}
            for name, entry in comparison.entries.items()
        ],
        "groups": {
            key: sorted({str(e.metadata[key]) for e in examples if key in e.metadata})
            for key in comparison.splits
        },
        "weights": [
            {"name": name, "key": STARS, **records(weights_table(table).reset_index(names="fit"))}
            for name, table in comparison.coefficients().items()
        ],
        "statistics": [{"title": title, **records(t)} for title, t in statistics.items()],
        "statisticsNote": statistics_note(statistics),
    }


def _verdict(comparison: Comparison, name: str, other: str) -> dict[str, str]:
    verdict = comparison.verdict(name, other)
    return {"call": verdict.call, "claim": verdict.claim, "grounds": verdict.grounds}


def _longest(moments: "pd.DataFrame") -> dict[str, Any]:
    order = (moments["start"] - moments["end"]).sort_values(kind="stable").index
    return {"count": len(moments), "moments": moments.loc[order[:_MOST_MOMENTS]].to_dict("records")}
