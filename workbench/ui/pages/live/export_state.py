"""The state behind the Live page's choice of model, its triggers and its export."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import traitlets

from workbench.detectors.model import Model
from workbench.errors import InputError
from workbench.live.rules import described, rules_from
from workbench.progress import Progress
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.pages.live.stream_feed import packed_readings
from workbench.ui.state import snapshots
from workbench.ui.state.session import Session


class ExportState(ErasableState):
    """An export is made in the background. When `ready` rises, the page fetches its files."""

    exporting = synced(traitlets.Dict({"busy": False}))
    ready = synced(traitlets.Int())
    caution = synced(traitlets.Unicode())

    def __init__(self, project: Project, session: Callable[[], Session]) -> None:
        super().__init__(project)
        self._session = session
        self._chosen: int | None = None
        self._made: list[bytes] = []
        self._errand = BackgroundTask(lambda state: self.set_trait("exporting", state))
        actions: dict[str, Callable[..., Any]] = {
            "describe": self._describe,
            "choose": self._choose,
            "triggers": self._save,
            "preview": self._preview,
            "export": self._export,
            "fetch": self._fetch,
            "cancel": self._errand.cancel,
        }
        self.answer(actions)

    def close(self) -> None:
        if hasattr(self, "_errand"):
            self._errand.cancel()
        super().close()

    def discard(self) -> None:
        self._errand.reset()
        self._made = []

    def _fetch(self, file: int) -> bytes:
        if not self._made:
            raise InputError("A participant was erased, so these files were dropped. Export again.")
        return self._made[file]

    def model(self) -> Model | None:
        """Without its weights: the one that was chosen, or else the attitude's latest."""
        session = self._session()
        models = session.project.models.described(session.attitude) if session.attitude else []
        return next((m for m in models if m.id == self._chosen), models[-1] if models else None)

    def _whole_model(self) -> Model:
        if (model := self.model()) is None:
            raise InputError("There is no model yet. Label a little, and press Train.")
        return self._session().project.models[model.title]

    def _describe(self) -> dict[str, Any]:
        session, model = self._session(), self.model()
        project, attitude = session.project, session.attitude
        models = project.models.described(attitude) if attitude else []
        return {
            "attitude": attitude,
            "models": [[m.id, m.title] for m in reversed(models)],
            "chosen": self._chosen if model and model.id == self._chosen else None,
            "model": model
            and {"title": model.title, "rate": model.rate, "threshold": model.threshold},
            "seen": model
            and session.recording
            and snapshots.seen_by(project, model, session.recording),
            "rules": described(project.triggers(attitude)) if attitude else [],
        }

    def _choose(self, model: int | None) -> None:
        self._chosen = model

    def _save(self, attitude: str, rules: list[dict[str, Any]]) -> None:
        self._session().project.set_triggers(attitude, rules_from(rules))

    def _preview(self, recording: str, actor: str, rules: list[dict[str, Any]]) -> bytes:
        model, triggers = self._whole_model(), rules_from(rules)
        project = self._session().project
        table = project.preview_triggers(model, recording, actor=actor, triggers=triggers)
        return packed_readings(table.itertuples(), model.values, triggers)

    def _export(self, axes: str, title: str | None = None) -> None:
        """`title` is the model that the dialog names, as a newer one may have come since."""
        project = self._project
        model = project.models[title] if title else self._whole_model()

        def work(progress: Progress) -> None:
            from workbench.live.exporting import caution_of

            with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
                files = project.export_model(
                    model, Path(folder, "a.onnx"), axes=axes, progress=progress
                )
                self._made = [file.read_bytes() for file in files]
            self.caution = caution_of(self._made[-1])
            self.ready += 1

        self._errand.start(work)
