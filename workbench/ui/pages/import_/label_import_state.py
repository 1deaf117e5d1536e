"""The state behind the Import page's labels tab: dropped files, and what they would add."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import traitlets

from workbench.formats.annotations.tier import Tier
from workbench.labels.attitude import distinct
from workbench.progress import Progress, Update
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.uploads import DISCARDED, Uploads

_MOST_MARKS = 400
_MOST_TIERS = 200


class LabelImportState(ErasableState):
    """`shown` is what an import would do, and `report` what one did."""

    shown = synced(traitlets.Dict())
    report = synced(traitlets.Dict())
    reading = synced(traitlets.Dict({"busy": False}))

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._uploads = Uploads(project, [])
        self._errand = BackgroundTask(lambda state: self.set_trait("reading", state))
        actions: dict[str, Callable[..., Any]] = {
            "begin": self._begin,
            "slice": lambda **piece: self._uploads.receive(**piece),
            "show": lambda **options: self._errand.start(lambda p: self._show(p, **options)),
            "import": lambda **options: self._errand.start(lambda p: self._import(p, **options)),
            "forget": lambda: self.set_trait("report", {}),
            "cancel": self._errand.cancel,
        }
        self.answer(actions)

    def close(self) -> None:
        if hasattr(self, "_errand"):
            self._errand.cancel()
            self._uploads.close()
        super().close()

    def discard(self) -> None:
        self._errand.reset(DISCARDED if self._uploads.files else "")
        self._uploads.close()
        self._begin([])

    def _begin(self, sizes: list[int]) -> None:
        self._uploads = Uploads(self._project, sizes)
        self._errand.cancel()
        self.shown, self.report = {}, {}

    def _files(self) -> list[Path]:
        return sorted(self._uploads.files)

    def _show(self, progress: Progress, **options: Any) -> None:
        found = self._project.preview_labels(self._files(), **options)
        progress(Update("Reading the labels", 1))
        self.report = {}
        self.shown = {
            "files": [file.name for file in self._files()],
            "spans": len(found.spans),
            "recordings": list(Counter(span.recording for span in found.spans).items()),
            "problem": found.problem,
            "notes": found.notes,
            "warnings": found.warnings,
            "sources": found.sources,
            "tiers": [_described(*titled) for titled in list(found.tiers.items())[:_MOST_TIERS]],
        }

    def _import(self, progress: Progress, **options: Any) -> None:
        report = self._project.import_labels(self._files(), **options)
        self.report = {
            "added": report.added,
            "already": report.already,
            "notes": report.notes,
            "attitudes": report.attitudes,
            "first": report.recordings[0],
            "changes": self._project.changes()["labels"],
        }


def _described(title: str, tier: Tier) -> dict[str, Any]:
    values = distinct(mark.text for mark in tier.marks)
    return {
        "title": title,
        "attitude": tier.attitude,
        "actor": tier.person,
        "annotator": tier.annotator,
        "recording": tier.recording,
        "count": len(tier.marks),
        "values": [value[:40] for value in values[:8]],
        "marks": [
            (mark.start, mark.end, values.index(mark.text) if mark.text in values[:8] else 0)
            for mark in tier.marks[:_MOST_MARKS]
        ],
    }
