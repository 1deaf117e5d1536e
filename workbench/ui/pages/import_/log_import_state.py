"""The state behind the Import page's first tab: dropped logs, and how one of them reads."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict

import numpy as np

from workbench.errors import InputError, WorkbenchError
from workbench.formats.archive import path_inside
from workbench.formats.gltf.reading import GLTF_ENDINGS
from workbench.formats.index_table import read_index, row_for
from workbench.formats.media import VIDEO_ENDINGS
from workbench.formats.recording_files import INDEX_NAME
from workbench.logs.inspection import Inspection
from workbench.logs.log import Log
from workbench.logs.mapping import LogMapping, parse_mapping
from workbench.logs.readers.parsing import parse_source
from workbench.logs.readers.side_files import is_side_file
from workbench.logs.readers.sources import ENDINGS, Source, find_sources
from workbench.logs.remembering import inspect_remembering
from workbench.motion.context import AUDIO_TYPES
from workbench.progress import Progress, Update, with_progress
from workbench.project.project import Project
from workbench.project.storage.mapping_store import forget_mapping, load_mapping
from workbench.ui.bridge.background import IDLE
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, from_attributes, linked, task_status
from workbench.ui.bridge.uploads import UploadState
from workbench.ui.pages.import_.import_summary import ImportSummary
from workbench.ui.pages.import_.log_preview import LogPreview, LogRemark, log_preview, worst_remark
from workbench.ui.pages.import_.log_videos import plan_held_videos
from workbench.ui.state.playback import Playback
from workbench.world.origin import replay_origin

_CHARACTER_HEAD_HEIGHT = 1.6


class DroppedLog(TypedDict):
    """A dropped log's name, its number of files, and its metadata from a dropped index."""

    name: str
    files: int
    index: Mapping[str, Any]


class LogImportState(CancellableState, UploadState):
    """State that previews dropped logs and imports them.

    In requests, `mapping` has the keys of a mapping's TOML file.

    Attributes:
        shown: How the log on show reads.
        survey: The most serious remark about each log that has been checked so far.
        report: What the latest import added.
        videos: For each recording of that import, the path of the video that the page should send.
        endings: The endings of the files that may be dropped.
        held_endings: The endings of the videos and 3D models, which are not sent with the logs.
    """

    logs = Synced[list[DroppedLog]]([])
    shown = Synced[LogPreview | None]()
    survey = Synced[dict[str, LogRemark]]({})
    report = Synced[ImportSummary | None]()
    videos = Synced[dict[str, str]]({})
    reading = task_status()
    importing = task_status()
    endings = Synced[list[str]]([*ENDINGS, *AUDIO_TYPES, ".zip"])
    held_endings = Synced[list[str]]([*VIDEO_ENDINGS, *GLTF_ENDINGS])
    playback = linked(Playback)

    def __init__(self, project: Project) -> None:
        super().__init__(project, LogImportState.importing, playback=Playback())
        self._cleanups += (self.playback.close,)
        self._sources: list[Source] = []
        self._parsed: tuple[Source, Log] | None = None
        self._inspection: Inspection | None = None
        self._surveyed_with: dict[str, Any] = {}
        self._remembered = partial(load_mapping, project._stores.database)
        self._read_task = self._background_task(LogImportState.reading)

    def discard(self) -> None:
        """Cancel any import, delete the dropped files, and drop their previews."""
        self._task.reset()
        self._discard_uploads(self._read_task)

    def _begin_upload(self, sizes: list[int]) -> None:
        if self.importing["busy"]:
            raise InputError("An import is under way. Wait for it, or cancel it.")
        super()._begin_upload(sizes)
        self._read_task.cancel()
        self._sources, self._parsed, self._inspection = [], None, None
        self.logs, self.shown, self.report, self.importing, self.survey = [], None, None, IDLE, {}
        self.videos = {}
        self.playback.show(None)

    @request("find logs")
    def _find_logs(self, mapping: dict[str, Any]) -> None:
        """Start listing the logs among the files that were uploaded, and show the first."""
        uploads, mapping = self._uploads, _checked_mapping(mapping)

        def work(progress: Progress) -> None:
            progress(Update("Looking through the files", 0))
            dropped = uploads.dropped_paths()
            zips = [path for path in dropped if path.suffix.lower() == ".zip"]
            # Loose files are looked through as a folder is, so that a stray one is passed over.
            others = [uploads.folder] if len(dropped) - len(zips) > 1 else dropped
            sources = find_sources(list(dict.fromkeys([*zips, *others])), uploads.scratch)
            progress(Update("Looking through the files", 0.2))
            self._sources = sources
            logs = [s for s in sources if s.path.name.lower() != INDEX_NAME] or sources
            index = {}
            for source in (source for source in sources if source not in logs):
                with suppress(WorkbenchError):
                    index = read_index(source.path)
            self.logs = [
                {
                    "name": s.name,
                    "files": len(s.files),
                    "index": index.get(row_for(index, s.name) or "", {}),
                }
                for s in logs
            ]
            self._preview_and_survey([source.name for source in logs[:20]], mapping, progress)

        self._read_task.start(work)

    @request("show")
    def _show_log(self, log: str, mapping: dict[str, Any]) -> None:
        self._read_task.start(
            lambda progress: self._preview_and_survey([log], _checked_mapping(mapping), progress)
        )

    @request("stop reading")
    def _stop_reading(self) -> None:
        self._read_task.cancel()

    def _preview_and_survey(
        self, names: list[str], mapping: dict[str, Any], progress: Progress
    ) -> None:
        """Show the first of the named logs that has poses, then check all that are unchecked."""
        for name in names:
            shown = self.shown = self._preview(name, mapping, progress)
            if shown.get("choices", {}).get("position") or shown["recordings"]:
                break
        if mapping != self._surveyed_with:
            self.survey, self._surveyed_with = {}, mapping
        listed = {log["name"] for log in self.logs} - self.survey.keys()
        untried = [source for source in self._sources if source.name in listed]
        for source in (
            with_progress(untried, "Checking the others", progress) if len(self.logs) > 1 else ()
        ):
            remark = worst_remark(source, LogMapping.of(mapping), self._remembered)
            if source in self._sources:
                self.survey = self.survey | {source.name: remark}

    def _preview(self, name: str, mapping: dict[str, Any], progress: Progress) -> LogPreview:
        """Read a log, put its longest recording in the replay, and return its preview."""
        source = next(source for source in self._sources if source.name == name)
        progress(Update(f"Reading {name}", 0.3))
        try:
            if not self._parsed or self._parsed[0] is not source:
                self._parsed, self._inspection = None, None
                self._parsed = source, parse_source(source, LogMapping.of(mapping))
            progress(Update(f"Reading {name}", 0.7))
            found = inspect_remembering(self._parsed[1], LogMapping.of(mapping), self._remembered)
        except WorkbenchError as error:
            progress(Update(f"Reading {name}", 1))
            self.playback.show(None)
            failed: LogPreview = {
                "name": name,
                "problem": str(error),
                "recordings": [],
                "plan": None,
            }
            # The form stays, so that a choice which does not work can be taken back.
            return self.shown | failed if self.shown and self.shown["name"] == name else failed
        progress(Update(f"Reading {name}", 1))
        longest = max(found.recordings, key=lambda recording: recording.duration, default=None)
        self._inspection = replace(found, recordings=[longest] if longest else [])
        candidates = found.candidates() if found.candidates else None
        replayed = candidates or longest
        with self.playback.hold_sync():
            self.playback.person = replayed.people[0] if replayed else ""
            self.playback.show(replayed)
        return log_preview(found, None if candidates else longest)

    def _require_inspection(self) -> Inspection:
        if self._inspection is None:
            raise InputError("No log is on show yet.")
        return self._inspection

    @request("place")
    def _place_character(self, at: list[float], towards: list[float] | None) -> dict[str, Any]:
        """Return the mapping's keys that put the character `at` a point on the floor plan."""
        found = self._require_inspection()
        if not (found.axes and found.recordings):
            raise InputError("The log must read correctly before the character can be placed.")
        points = np.array([[x, _CHARACTER_HEAD_HEIGHT, z] for x, z in (at, towards or at)])
        points += replay_origin(found.recordings[0])
        place, target = np.round(found.axes.source_point(points), 2).tolist()
        return {"character": place, "character_looks_at": towards and target}

    @request("forget")
    def _forget_answers(self) -> None:
        """Forget the answers that the project remembers for logs like the one on show."""
        forget_mapping(self._project._stores.database, self._require_inspection().signature)

    @request("load mapping")
    def _parse_mapping(self, name: str, data: bytes = b"") -> dict[str, Any]:
        return parse_mapping(name, data).as_dict()

    @request("save mapping")
    def _mapping_toml(self) -> bytes:
        return self._require_inspection().mapping.to_toml().encode()

    @request("import")
    def _import(
        self,
        mapping: dict[str, Any],
        details: dict[str, Any],
        skip: list[str],
        replacing: bool,
        held: dict[str, int] | None = None,
    ) -> None:
        """Start importing all but the logs in `skip`. `details` has what was typed in for each.

        `held` has the size of each video and 3D model that was dropped and not sent, by its path.
        """
        uploads, sources = self._uploads, [s for s in self._sources if s.name not in skip]
        paths = {path_inside(uploads.folder, path): path for path in held or ()}
        sizes = {file: held[path] for file, path in paths.items() if held and is_side_file(path)}

        def work(progress: Progress) -> None:
            report = self._project.import_recordings(
                sources,
                mapping=_checked_mapping(mapping),
                details=details,
                replace=replacing,
                progress=progress,
            )
            if uploads is not self._uploads:
                return
            plan = plan_held_videos(self._project, report.recordings, sources, sizes, replacing)
            self.videos = {recording: paths[file] for recording, file in plan.videos.items()}
            self.report = from_attributes(
                ImportSummary,
                report,
                first=report.recordings[0],
                notes=[*plan.notes, *report.notes],
                warnings=[*plan.warnings, *report.warnings],
            )

        self.report, self.videos = None, {}
        self._task.start(work)


def _checked_mapping(mapping: object) -> dict[str, Any]:
    """Return `mapping` if it is a dict. Text would be read as a path, to any file on the host."""
    if not isinstance(mapping, dict):
        raise InputError("The page must give a mapping's keys, and not a path.")
    return mapping
