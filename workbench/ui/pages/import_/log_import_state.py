"""The state behind the Import page's first tab: dropped logs, and how one of them reads."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from workbench.errors import InputError, WorkbenchError
from workbench.formats.index_table import read_index
from workbench.formats.recording_files import INDEX_NAME
from workbench.logs.columns.rotations import rotated
from workbench.logs.inspection import Inspection, inspect
from workbench.logs.log import Log, NotALog
from workbench.logs.mapping import LogMapping, mapping_in
from workbench.logs.readers.parsing import parse
from workbench.logs.readers.sources import ENDINGS, Source, sources_in
from workbench.logs.reading import inspect_found
from workbench.motion.context import AUDIO_TYPES
from workbench.motion.recording import CHARACTER, Recording
from workbench.progress import Progress, Update, each
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.uploads import DISCARDED, Uploads
from workbench.ui.state.playback import Playback, origin_of

_PLAN_POINTS = 300
_HER_HEIGHT = 1.6


class LogImportState(ErasableState):
    """`logs` names what was dropped, `shown` is how one reads, and `report` what was imported.

    `survey` has the worst that there is to say of each log, as far as they have been tried.
    """

    logs = synced(traitlets.List())
    shown = synced(traitlets.Dict())
    survey = synced(traitlets.Dict())
    report = synced(traitlets.Dict())
    reading = synced(traitlets.Dict({"busy": False}))
    importing = synced(traitlets.Dict({"busy": False}))
    endings = synced(traitlets.List([*ENDINGS, *AUDIO_TYPES, ".zip"]))
    playback = linked(Playback)

    def __init__(self, project: Project) -> None:
        super().__init__(project, playback=Playback())
        self._uploads = Uploads(project, [])
        self._sources: list[Source] = []
        self._parsed: tuple[Source, Log] | None = None
        self._inspection: Inspection | None = None
        self._surveyed_with: dict[str, Any] = {}
        self._reading = BackgroundTask(lambda state: self.set_trait("reading", state))
        self._importing = BackgroundTask(lambda state: self.set_trait("importing", state))
        actions: dict[str, Callable[..., Any]] = {
            "begin": self._begin,
            "slice": lambda **piece: self._uploads.receive(**piece),
            "arrived": self._arrived,
            "show": lambda log, mapping: self._reading.start(
                lambda p: self._look([log], _keys(mapping), p)
            ),
            "place": self._place,
            "load mapping": lambda name, data=b"": mapping_in(name, data).as_dict(),
            "save mapping": lambda: self._shown().mapping.to_toml().encode(),
            "import": self._import,
            "stop reading": self._reading.cancel,
            "cancel": self._importing.cancel,
        }
        self.answer(actions)

    def close(self) -> None:
        if hasattr(self, "_importing"):
            self._reading.cancel()
            self._importing.cancel()
            self._uploads.close()
            self.playback.close()
        super().close()

    def discard(self) -> None:
        self._importing.reset()
        self._reading.reset(DISCARDED if self._uploads.files else "")
        self._uploads.close()
        self._begin([])

    def _begin(self, sizes: list[int]) -> None:
        if self.importing["busy"]:
            raise InputError("An import is under way. Wait for it, or cancel it.")
        self._uploads = Uploads(self._project, sizes)
        self._reading.cancel()
        self._sources, self._parsed, self._inspection = [], None, None
        self.logs, self.shown, self.report, self.importing = [], {}, {}, {"busy": False}
        self.survey = {}
        self.playback.show(None)

    def _arrived(self, mapping: dict[str, Any]) -> None:
        uploads, mapping = self._uploads, _keys(mapping)

        def work(progress: Progress) -> None:
            progress(Update("Looking through the files", 0))
            given = uploads.given()
            zips = [path for path in given if path.suffix.lower() == ".zip"]
            # Loose files are looked through as a folder is, so that a stray one is passed over.
            others = [uploads.folder] if len(given) - len(zips) > 1 else given
            sources = sources_in(list(dict.fromkeys([*zips, *others])), uploads.scratch)
            progress(Update("Looking through the files", 0.2))
            self._sources = sources
            logs = [s for s in sources if s.path.name.lower() != INDEX_NAME] or sources
            index = {}
            for source in (source for source in sources if source not in logs):
                with suppress(WorkbenchError):
                    index = read_index(source.path)
            self.logs = [
                {"name": s.name, "files": len(s.files), "index": index.get(s.name, {})}
                for s in logs
            ]
            self._look([source.name for source in logs[:20]], mapping, progress)

        self._reading.start(work)

    def _look(self, names: list[str], mapping: dict[str, Any], progress: Progress) -> None:
        """Shows the first of `names` that has poses, and then tries all that have not been."""
        for name in names:
            self._show(name, mapping, progress)
            if self.shown.get("choices", {}).get("position") or self.shown.get("recordings"):
                break
        if mapping != self._surveyed_with:
            self.survey, self._surveyed_with = {}, mapping
        listed = {log["name"] for log in self.logs} - self.survey.keys()
        untried = [source for source in self._sources if source.name in listed]
        for source in each(untried, "Checking the others", progress) if len(self.logs) > 1 else ():
            verdict = _verdict(source, LogMapping.of(mapping))
            if source in self._sources:
                self.survey = self.survey | {source.name: verdict}

    def _show(self, name: str, mapping: dict[str, Any], progress: Progress) -> None:
        source = next(source for source in self._sources if source.name == name)
        progress(Update(f"Reading {name}", 0.3))
        try:
            if not self._parsed or self._parsed[0] is not source:
                self._parsed, self._inspection = None, None
                self._parsed = source, parse(source)
            progress(Update(f"Reading {name}", 0.7))
            found = inspect(self._parsed[1], LogMapping.of(mapping))
        except WorkbenchError as error:
            progress(Update(f"Reading {name}", 1))
            # The controls stay, so that a choice which does not work can be taken back.
            kept = self.shown if self.shown.get("name") == name else {}
            self.shown = kept | {
                "name": name,
                "problem": str(error),
                "recordings": [],
                "plan": None,
            }
            self.playback.show(None)
            return
        progress(Update(f"Reading {name}", 1))
        longest = max(found.recordings, key=lambda recording: recording.duration, default=None)
        self._inspection = replace(found, recordings=[longest] if longest else [])
        with self.playback.hold_sync():
            self.playback.person = longest.people[0] if longest else ""
            self.playback.show(longest)
        texts = [key for key, numeric in found.columns.items() if not numeric]
        extra = {"columns": list(found.columns), "texts": texts, "choices": found.choices}
        self.shown = found.summary() | extra | {"plan": longest and _plan(longest)}

    def _shown(self) -> Inspection:
        if self._inspection is None:
            raise InputError("No log is on show yet.")
        return self._inspection

    def _place(self, at: list[float], towards: list[float] | None) -> dict[str, Any]:
        """Points on the plan, as a mapping's keys."""
        found = self._shown()
        if not (found.axes and found.recordings):
            raise InputError("The log must read correctly before she can be placed.")
        origin = origin_of(found.recordings[0])
        points = np.array([[x, _HER_HEIGHT, z] for x, z in (at, towards or at)]) + origin
        place, target = np.round(found.axes.source_point(points), 2).tolist()
        return {"character": place, "character_looks_at": towards and target}

    def _import(
        self, mapping: dict[str, Any], details: dict[str, Any], skip: list[str], replacing: bool
    ) -> None:
        uploads, sources = self._uploads, [s for s in self._sources if s.name not in skip]

        def work(progress: Progress) -> None:
            report = self._project.import_recordings(
                sources,
                mapping=_keys(mapping),
                details=details,
                replace=replacing,
                progress=progress,
            )
            told = {"added": report.added, "already": report.already, "notes": report.notes}
            if uploads is self._uploads:
                self.report = told | {
                    "warnings": report.warnings,
                    "first": report.recordings[0],
                    "attitudes": report.attitudes,
                }

        self.report = {}
        self._importing.start(work)


def _keys(mapping: object) -> dict[str, Any]:
    """Text would be taken for a path, and a visitor could then have any file read."""
    if not isinstance(mapping, dict):
        raise InputError("The page must give a mapping's keys, and not a path.")
    return mapping


def _verdict(source: Source, mapping: LogMapping) -> tuple[str, str]:
    """A kind of remark, and its text. The engine is asked for once, not of each log."""
    try:
        found = inspect_found(source, parse(source), mapping)
    except WorkbenchError as error:
        return "other" if isinstance(error, NotALog) else "problem", str(error)
    if asked := [question for question in found.questions if question.topic != "axes"]:
        return "problem", str(asked[0])
    return ("warning", found.warnings[0]) if found.warnings and found.mapping.axes else ("", "")


def _plan(recording: Recording) -> dict[str, Any]:
    """From above, about the replay's origin: x, z, and the direction faced, for each head."""
    origin = origin_of(recording)

    def seen_from_above(actor: str, count: int) -> list[list[float]]:
        head = recording.actors[actor].parts.get("head")
        if head is None:
            return []
        rows = np.flatnonzero(head.tracked)
        rows = rows[:: max(len(rows) // count, 1)]
        facing = np.nan_to_num(rotated(head.rotation[rows], np.array([0.0, 0, -1])))
        return list(
            np.hstack([head.position[rows] - origin, facing])[:, [0, 2, 3, 5]].round(3).tolist()
        )

    each = _PLAN_POINTS // len(recording.people) + 1
    hers = seen_from_above(CHARACTER, 1) if CHARACTER in recording.actors else []
    people = [point for person in recording.people for point in seen_from_above(person, each)]
    start = recording.time[recording.actors[recording.people[0]].parts["head"].tracked.argmax()]
    return {"start": float(start), "people": people, "character": hers[0] if hers else None}
