"""Finds the logs among files, folders and zips, and names them."""

import os
import re
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.errors import InputError, checked_name
from workbench.formats import spreadsheet
from workbench.formats.archive import MAX_FILES, unpack
from workbench.formats.data_frames import NamedFrame, is_data_frame
from workbench.formats.files import PathLike
from workbench.logs.formats import known
from workbench.logs.readers.grouping import group_files
from workbench.logs.readers.side_files import describe_side_files, is_side_file

ENDINGS = (
    ".csv", ".tsv", ".txt", ".log", ".dat", ".json", ".jsonl", ".ndjson", ".parquet",
    *known.ENDINGS, *spreadsheet.ENDINGS, *spreadsheet.OLD_ENDINGS,
)  # fmt: skip
_IGNORED_NAMES = re.compile(r"\.|~\$|__MACOSX|(readme|licen[cs]e)\b|.*\.context\.json$", re.I)
_GENERIC_FOLDERS = ("trackers", "tracking", "data", "logs", "raw")


@dataclass(frozen=True)
class Source:
    """The files of one log: a single file, or a file for each tracker.

    Attributes:
        name: The name for the log's recording.
        path: The file, or the folder of the trackers' files.
        files: The files, by the name of their stream.
        companions: Other files beside them, which may hold events or may not be logs at all.
        found: Whether the file was only found in a folder, and not named by the user. It is then
            skipped if it has no poses.
        frame: The DataFrame that holds the log, if it has no files.
        side_files: The videos and 3D models that were found with this log or with any other.
    """

    name: str
    path: Path
    files: Mapping[str, Path]
    companions: Mapping[str, Path] = field(default_factory=dict)
    found: bool = False
    frame: NamedFrame | None = None
    side_files: tuple[Path, ...] = field(default=(), compare=False)

    @property
    def folder(self) -> Path:
        """The folder that holds the log's files."""
        return next(iter(self.files.values()), self.path).parent

    @classmethod
    def of_frame(cls, frame: NamedFrame) -> "Source":
        """Return the source for a DataFrame. Its path names no file, so none is read beside it."""
        return cls(
            frame.name, Path(os.devnull, re.sub(r"[/\\:]", " ", frame.name)), {}, frame=frame
        )

    def checksum(self) -> str:
        """Return each file's size and CRC. That tells logs apart, and is quicker than a hash."""
        if self.frame:
            return self.frame.checksum()
        contents = (file.read_bytes() for file in self.files.values())
        return " ".join(sorted(f"{len(data)}-{zlib.crc32(data):08x}" for data in contents))


@contextmanager
def open_sources(given: Sequence[PathLike | Source]) -> Iterator[list[Source]]:
    """Yield the logs in `given`. Zips stay unpacked in a temporary folder until the block ends."""
    paths = [path for path in given if not isinstance(path, Source)]
    with tempfile.TemporaryDirectory(prefix="workbench-") as scratch:
        yield find_sources(paths, Path(scratch)) + [s for s in given if isinstance(s, Source)]


def frame_sources(frames: Mapping[Any, Any]) -> list[Source]:
    """Return a source for each DataFrame in a mapping from the recordings' names."""
    for name, frame in frames.items():
        if not is_data_frame(frame):
            raise InputError(f"Give a DataFrame for {name!r} (found {frame!r:.60}).")
    named = (NamedFrame(checked_name("recording", name), frame) for name, frame in frames.items())
    return [Source.of_frame(frame) for frame in named]


def find_sources(paths: Sequence[PathLike], scratch: Path) -> list[Source]:
    """Return the logs in the files, folders and zips at `paths`. Zips are unpacked in `scratch`."""
    by_folder: dict[Path, dict[Path, bool]] = defaultdict(dict)
    side_files, problems = list[Path](), list[str]()
    for number, path in enumerate(map(Path, paths)):
        given = path
        if path.suffix.lower() == ".zip" and not path.is_dir():
            path = scratch / str(number) / (given.stem.strip(". ") or "zip")
            path.mkdir(parents=True)
            unpack(given, path)
        found = _files_under(path) if path.is_dir() else [path]
        inside = [file for file in found if not is_side_file(file.name)]
        side_files += [file for file in found if is_side_file(file.name)]
        if not inside and path.is_dir():
            problems.append(f"{given} has no logs in it: no .csv, .txt, .json, .bvh or the like.")
        if not found:
            raise InputError(problems[-1])
        for file in inside:
            # An XDF file that is named beside its log may only add signals to it.
            is_extra = len(paths) > 1 and file.suffix.lower() == ".xdf"
            by_folder[file.parent][file] = file != path or is_extra
    if side_files and not by_folder:
        raise InputError(" ".join([*problems[:1], describe_side_files(side_files)]))
    beside = (file for folder in by_folder for file in files_beside(folder))
    others = tuple(dict.fromkeys([*side_files, *(f for f in beside if is_side_file(f.name))]))
    groups = (_folder_sources(folder, files) for folder, files in by_folder.items())
    return _make_names_unique([replace(s, side_files=others) for group in groups for s in group])


def may_be_log(name: str) -> bool:
    """Return whether a file of this name, found in a folder, is tried as a log."""
    return name.lower().endswith(ENDINGS) and not _IGNORED_NAMES.match(name)


def files_beside(folder: Path) -> list[Path]:
    """Return the files in one folder, without hidden ones. One that cannot be listed has none."""
    _, _, names = next(os.walk(folder), ("", [], []))
    return [folder / name for name in sorted(names) if not _IGNORED_NAMES.match(name)]


def _files_under(top: Path) -> list[Path]:
    """Return the files under `top` that may be logs, videos or models, but no project's own."""
    files = []
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not _IGNORED_NAMES.match(name))
        if "project.sqlite" in names:
            folders.clear()
        files += [
            Path(folder, name)
            for name in sorted(names)
            if may_be_log(name) or (is_side_file(name) and not _IGNORED_NAMES.match(name))
        ]
        if len(files) > MAX_FILES:
            raise InputError(f"{top} holds over {MAX_FILES:,} logs, which is the limit.")
    return files


def _folder_sources(folder: Path, files: dict[Path, bool]) -> Iterator[Source]:
    """Yield the logs that one folder's files make. `files` says whether each was only found."""
    alone, groups = group_files(list(files))
    for file in alone:
        yield Source(file.stem, file, {"": file}, found=files[file])
    for group in groups:
        needs_suffix = len(groups) > 1 or any(piece.isdigit() for piece in group.shared)
        suffix = re.sub(r"(?<=[A-Za-z])_(?=\d)", "", "_".join(group.shared)) * needs_suffix
        name = "_".join(filter(None, [_folder_name(folder), suffix]))
        yield Source(name, folder, group.trackers, group.companions)


def _folder_name(folder: Path) -> str:
    """Return the name for a log that fills a folder, skipping generic names such as `trackers`.

    The Unity Experiment Framework writes PARTICIPANT/S001/trackers, which gives PARTICIPANT_S001.
    """
    folder = folder.resolve()
    if folder.name.lower() in _GENERIC_FOLDERS and folder.parent.name:
        folder = folder.parent
    is_session = re.fullmatch(r"S\d+", folder.name)
    return f"{folder.parent.name}_{folder.name}" if is_session else folder.name


def _make_names_unique(sources: list[Source]) -> list[Source]:
    """Put folders' names before the names that logs in different folders share.

    A log whose folder contains all the others keeps its name.
    """
    for depth in range(4):
        places: dict[str, set[Path]] = defaultdict(set)
        for source in sources:
            places[source.name].add(source.path.resolve().parent)
        for at, source in enumerate(sources):
            path = source.path.resolve()
            if not all(place.is_relative_to(path.parent) for place in places[source.name]):
                above = [parent.name for parent in path.parents[depth : depth + 1] if parent.name]
                sources[at] = replace(source, name="_".join([*above, source.name]))
    return sources
