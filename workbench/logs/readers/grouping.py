"""Works out which of a folder's files are the trackers of one log, from their names and headers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from workbench.logs.columns.names import ParsedName, parse_name
from workbench.logs.columns.words import split_name, words
from workbench.logs.formats.game_recorder import is_recorder_text
from workbench.motion.recording import CHARACTER

UXF_TRACKER = re.compile(r"(.+)_movement_T(\d+)")
"""The name that the Unity Experiment Framework gives to any tracked object's file for a trial."""
_NUMBERED_TRACKER = re.compile(
    r"(?:tracker|device|rigid.?body|controller|sensor|marker|object)[ _-]?\d+", re.IGNORECASE
)
_ROTATIONS = ("rotation", "quaternion", "euler")
_SIDES = {"left", "right", "l", "r"}
_PEEK_BYTES = 20_000

_Pieces = tuple[str, ...]
_Trackers = dict[_Pieces, dict[str, Path]]
"""Files by the pieces of name that they share, and then by their tracker."""


@dataclass(frozen=True)
class FileGroup:
    """The files of one log.

    Attributes:
        shared: The pieces of their names that are not a tracker's, such as a participant's code.
        trackers: The trackers' files, by the name of their stream.
        companions: Other files with those pieces, which may hold events or may not be logs at all.
    """

    shared: _Pieces
    trackers: dict[str, Path]
    companions: dict[str, Path] = field(default_factory=dict)


def group_files(files: list[Path]) -> tuple[list[Path], list[FileGroup]]:
    """Return the files that are each a log, and the groups that are each a log.

    Files form one log if their names differ only in the tracker, or in which half of a pose it is.
    A recorder's file is a whole log, whatever its name is.
    """
    whole = {file for file in files if is_recorder_text(_start_of(file))}
    alone, groups = _group_by_name([file for file in files if file not in whole])
    whole.update(alone)
    return [file for file in files if file in whole], groups


def _group_by_name(files: list[Path]) -> tuple[list[Path], list[FileGroup]]:
    named: _Trackers = defaultdict(dict)
    for file in files:
        tracker, shared = _split_tracker_name(file.stem)
        if tracker:
            named[shared].setdefault(tracker, file)
    found = {
        shared: trackers
        for shared, trackers in named.items()
        if _are_trackers(trackers) or _is_head_among_objects(shared, trackers, files)
    }
    groups = {key: FileGroup(key, own) for key, own in _with_unnamed_trackers(found, files).items()}
    taken, alone = {file for group in groups.values() for file in group.trackers.values()}, []
    for file in (file for file in files if file not in taken):
        fitting = [shared for shared in groups if _has_pieces(file, shared)]
        if fitting and not _has_head(file):
            group = groups[max(fitting, key=len)]
            stream = "".join(p.title() for p in split_name(file.stem) if p not in group.shared)
            group.companions[stream or file.stem] = file
        else:
            alone.append(file)
    return alone, list(groups.values())


def _split_tracker_name(stem: str) -> tuple[str, _Pieces]:
    """Split a file's name into its tracker's name, which may be empty, and the other pieces."""
    parsed, tracker, rest = parse_name("", stem), list[str](), list[str]()
    for piece in split_name(stem):
        piece_words = words(piece)
        is_id = piece.isdigit() or piece_words in (("p",), ("person",))
        is_custom = is_id or set(piece_words) & {*parsed.custom, *parsed.hints}
        names_part = {"camera", "controller", "body"} & set(piece_words)
        (rest if is_custom and not names_part else tracker).append(piece)
    is_half = parsed.quantity in ("position", *_ROTATIONS)
    is_tracker = (parsed.part or parsed.actor == CHARACTER or is_half) and parsed.may_be_pose
    return "".join(piece.title() for piece in tracker) if is_tracker else "", tuple(rest)


def _are_trackers(group: Mapping[str, Path]) -> bool:
    """Return whether files with similar names, keyed by tracker, are the parts of one log.

    `left_turn.csv` and `head_turn.csv` are two logs if each has a head in its header.
    """
    if len(group) < 2:
        return False
    names = {tracker: parse_name("", tracker) for tracker in group}
    if not any(name.part or name.actor == CHARACTER for name in names.values()):
        turning = [file for tracker, file in group.items() if names[tracker].quantity in _ROTATIONS]
        return 0 < len(turning) < len(group) and not any(map(_has_position, turning))
    heads = [tracker for tracker, name in names.items() if name.part == "head"]
    # A side alone may be a task's name, but a foot's file is never a log of its own.
    are_parts = all(name.part and {*words(tracker)} - _SIDES for tracker, name in names.items())
    others = [file for tracker, file in group.items() if tracker not in heads]
    return bool(heads or are_parts) and not any(map(_has_head, others[:2]))


def _is_head_among_objects(shared: _Pieces, group: Mapping[str, Path], files: list[Path]) -> bool:
    """Return whether a lone head's file has others with the same header, as `Ball.csv` may have."""
    (tracker, head), *others = group.items()
    if others or parse_name("", tracker).part != "head" or _has_head(head):
        return False
    objects = (f for f in files if _has_pieces(f, shared) and not _split_tracker_name(f.stem)[0])
    header = _start_of(head).partition("\n")[0]
    return any(_start_of(file).partition("\n")[0] == header for file in objects)


def _with_unnamed_trackers(groups: _Trackers, files: Iterable[Path]) -> _Trackers:
    """Return `groups` with the files that are called trackers, where none is called the head.

    These are files such as `Tracker2.csv`, and each object's in the Unity Experiment Framework.
    """
    takes: _Trackers = defaultdict(dict)
    for file in files:
        if found := UXF_TRACKER.fullmatch(file.stem):
            tracker, shared = found[1], ["T", found[2]]
        elif (found := _NUMBERED_TRACKER.search(file.stem)) and not _has_head(file):
            tracker, shared = found[0], split_name(file.stem.replace(found[0], " "))
        else:
            continue
        takes[tuple(shared)]["".join(map(str.title, split_name(tracker)))] = file
    for key, take in takes.items():
        own = {k: g for k, g in groups.items() if k == key or {*g.values()} & {*take.values()}}
        parts = {parse_name("", tracker).part for group in own.values() for tracker in group}
        if len(take) > 1 and "head" not in parts:
            rest = {t: f for g in own.values() for t, f in g.items() if f not in take.values()}
            groups = {k: group for k, group in groups.items() if k not in own} | {key: take | rest}
    return groups


def _has_pieces(file: Path, pieces: _Pieces) -> bool:
    return Counter(map(str.lower, pieces)) <= Counter(map(str.lower, split_name(file.stem)))


def _has_head(file: Path) -> bool:
    names = _names_in(file)
    return any(n.part == "head" and (n.axis or n.quantity) and n.may_be_pose for n in names)


def _has_position(file: Path) -> bool:
    return any(name.quantity == "position" for name in _names_in(file))


def _names_in(file: Path) -> Iterable[ParsedName]:
    return map(parse_name, re.split(r'[,;\t|"\r\n]', _start_of(file))[:300])


def _start_of(file: Path) -> str:
    """Return the start of a text file, without reading the rest."""
    try:
        with file.open("rb") as opened:
            return opened.read(_PEEK_BYTES).replace(b"\0", b"").decode(errors="ignore")
    except OSError:
        return ""
