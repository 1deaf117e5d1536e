"""Guesses which columns are whose head and hands, and which others are channels or events."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.errors import listing
from workbench.logs.columns.names import ParsedName, parse_name
from workbench.logs.columns.rotations import rotation_columns
from workbench.logs.columns.vectors import ROTATION_QUANTITIES, LogVector
from workbench.logs.columns.words import words
from workbench.logs.findings import Findings
from workbench.logs.log import Log
from workbench.logs.mapping import PartMapping
from workbench.motion.axes import Axes
from workbench.motion.recording import CHARACTER

_EVENTS_WORD = re.compile(r"event|marker|button|action|input|message|selection|^name$", re.I)
_MAX_EVENTS = 5_000
_MOUTH_STATES = {"yes", "no", "maybe", "unknown", "true", "false", "0", "0.5", "1", "0.0", "1.0"}


def guess_parts(
    log: Log, vectors: list[LogVector], axes: Axes, findings: Findings
) -> dict[str, PartMapping]:
    """Return the position, rotation and tracking columns for each `ACTOR.PART` in a log."""
    positions = [v for v in vectors if v.is_position and v.name.may_be_pose]
    parts = {}
    for key, position in _assign_positions(log, positions, axes, findings).items():
        vector = _matching_rotation(position, vectors)
        rotation = rotation_columns(log, vector, axes, findings) if vector else ()
        parts[key] = PartMapping(position.xyz, rotation, tracked=_tracking_flag(log, position))
        shown = f"{position.title} and {vector.title}" if vector else position.title
        if key.endswith(("head", "hand", "root")):
            evidence = "their names" if log.streams[position.stream].has_header else "their order"
            findings.guessed("parts", f"{key} is {shown}", evidence)
    return parts


def guess_channels(
    log: Log, parts: Mapping[str, PartMapping], vectors: list[LogVector]
) -> dict[str, str]:
    """Return the column for each `ACTOR.CHANNEL` that features read, such as a trigger.

    With several people, a channel is left out unless its name says whose it is.
    """
    channels: dict[str, str] = {}
    for key, (stream, column) in log.keys.items():
        name, table = parse_name(column, stream), log.streams[stream]
        actor = name.actor or "user"
        side = name.part.removesuffix("hand") if name.part.endswith("_hand") else ""
        if {"beam", "confidence"} <= set(name.custom):
            channels.setdefault(f"{CHARACTER}.beam_confidence", key)
        elif "beam" in name.custom and table.is_numeric(column):
            # A Kinect gives radians, and its audio beam never turns as far as one radian.
            unit = "degrees" if (np.abs(log.numbers(key)) > 1).any() else "radians"
            channels.setdefault(f"{CHARACTER}.beam_{unit}", key)
        if f"{actor}.head" not in parts:
            continue
        if "mouth" in name.custom and set(map(str.lower, table.sample(column))) <= _MOUTH_STATES:
            channels.setdefault(f"{actor}.mouth", key)
        for word, channel in (("trigger", f"{side}trigger"), ("speaking", "speaking")):
            if word in name.custom and table.is_numeric(column):
                channels.setdefault(f"{actor}.{channel}", key)
    for vector in vectors:
        name = vector.name
        users_head = "user.head" in parts and name.part == "head" and name.actor != CHARACTER
        if users_head and name.quantity == "velocity" and not name.custom and all(vector.xyz):
            channels |= {f"user.velocity_{axis}": vector.columns[axis] for axis in "xyz"}
    return channels


def guess_events(log: Log, frames: int, findings: Findings) -> tuple[str, ...]:
    """Return the text columns that are named like events and filled in few of the `frames`."""
    found = []
    for key, (stream, column) in log.keys.items():
        table = log.streams[stream]
        rare = len(table) - table.columns[column].null_count < min(frames / 5, _MAX_EVENTS)
        if rare and _EVENTS_WORD.search(column) and not table.is_numeric(column):
            found.append(key)
    if found:
        findings.guessed("events", f"Events are in {listing(found)}", "few rows have them")
    return tuple(found)


def _assign_positions(
    log: Log, positions: list[LogVector], axes: Axes, findings: Findings
) -> dict[str, LogVector]:
    """Return the best of `positions` for each `ACTOR.PART`."""
    names = {id(v): _as_eye(v.name) for v in positions}
    named = {(name.actor, name.part) for name in names.values()}
    has_head = any(part in ("head", "left_eye") and a != CHARACTER for a, part in named)
    unnamed = [v for v in positions if not names[id(v)].part and v.name.actor != CHARACTER]
    for vector in positions:
        name = names[id(vector)]
        if not name.part and not name.custom:
            is_root = has_head and name.actor != CHARACTER
            names[id(vector)] = replace(name, part="root" if is_root else "head")
    if not has_head and unnamed and not any(names[id(v)].part for v in unnamed):
        names |= _guess_heads(log, unnamed, axes, findings)

    people = [name for name in names.values() if name.actor != CHARACTER]
    heads = {(name.actor, name.custom) for name in people if name.part == "head"}
    by_custom_words = len(heads) > 1 and all(own for _, own in heads)
    hands = [v for v in positions if names[id(v)].part.endswith("hand") and not v.name.custom]
    if by_custom_words and hands:
        # Hands with no owner's name belong to the nearest head, so the other heads are not people.
        head_vectors = [v for v in positions if names[id(v)].part == "head"]
        nearest = min(head_vectors, key=lambda head: _median_distance(log, head, hands[0]))
        positions = [v for v in positions if v not in head_vectors or v is nearest]
        by_custom_words = False
    choices: dict[tuple[str, str], list[LogVector]] = defaultdict(list)
    for vector in positions:
        name = names[id(vector)]
        if by_custom_words and name.actor != CHARACTER:
            actor = "_".join(name.custom) if (name.actor, name.custom) in heads else ""
        else:
            actor = name.actor or "user"
        if name.part and actor:
            choices[actor, name.part].append(vector)
    return _finalise_parts({key: min(found, key=_name_penalty) for key, found in choices.items()})


def _median_distance(log: Log, a: LogVector, b: LogVector) -> float:
    """Return the distance between the median positions of two vectors, in the log's units."""
    first, second = (np.nanmedian(log.stacked(v.xyz), axis=0) for v in (a, b))
    return float(np.linalg.norm(first - second))


def _name_penalty(vector: LogVector) -> tuple[int, bool, bool]:
    """Return a sort key that puts first the plainest of several names for one part."""
    name = vector.name
    return len(name.custom), "local" in name.hints, name.is_variant


def _as_eye(name: ParsedName) -> ParsedName:
    """Return a name like `view 0` as an eye's name. OpenXR numbers its views from the left."""
    if not name.part and {"view", "eye"} & set(name.custom) and {"0", "1"} & set(name.custom):
        return replace(name, part="left_eye" if "0" in name.custom else "right_eye", custom=())
    return name


def _guess_heads(
    log: Log, unnamed: list[LogVector], axes: Axes, findings: Findings
) -> dict[int, ParsedName]:
    """Return a head's name for each unnamed tracker that is a head, by the vector's `id`.

    Streams at about the same height are several people. Otherwise the highest tracker is the head.
    """

    def height(vector: LogVector) -> float:
        up = (log.stacked(vector.xyz) @ axes.basis.T)[:, 1]
        return float(np.median(up[np.isfinite(up)])) if np.isfinite(up).any() else -np.inf

    highest = max(unnamed, key=height)
    several_streams = len({v.stream for v in unnamed}) > 1
    level = several_streams and min(map(height, unnamed)) > 0.87 * height(highest)
    if len(unnamed) > 1:
        what = "Each tracker is a person's head" if level else f"{highest.title} is the head"
        evidence = "they are at one height" if level else "it is the highest, and none is named"
        findings.guessed("parts", what, evidence)
    return {id(v): replace(v.name, part="head") for v in (unnamed if level else [highest])}


def _finalise_parts(chosen: dict[tuple[str, str], LogVector]) -> dict[str, LogVector]:
    """Return the positions by `ACTOR.PART`, after applying the rules for a body.

    A wrist replaces a missing hand, each of several people needs a head, and a single person is
    called `user`.
    """
    for actor, part in list(chosen):
        if part.endswith("_wrist") and (actor, hand := part.replace("wrist", "hand")) not in chosen:
            chosen[actor, hand] = chosen.pop((actor, part))
    if (CHARACTER, "head") not in chosen and (CHARACTER, "root") in chosen:
        chosen[CHARACTER, "head"] = chosen.pop((CHARACTER, "root"))
    with_head = {actor for actor, part in chosen if part in ("head", "left_eye", "right_eye")}
    people = with_head - {CHARACTER}
    return {
        f"{'user' if actor != CHARACTER and len(people) < 2 else actor}.{part}": vector
        for (actor, part), vector in chosen.items()
        if (actor in with_head or len(people) < 2)
        and not (part.endswith("_eye") and (actor, "head") in chosen)
    }


def _matching_rotation(position: LogVector, vectors: list[LogVector]) -> LogVector | None:
    """Return the rotation whose name best matches a position's. Quaternions beat angles."""
    target = position.name
    alike = [
        vector
        for vector in vectors
        if vector.is_rotation
        and vector.stream == position.stream
        and vector.name.custom in (target.custom, ())
        and vector.name.actor in (target.actor, "" if target.actor != CHARACTER else target.actor)
        and vector.name.part
        in (target.part, "" if target.part == "head" else target.part, target.part or "head")
    ]

    def mismatch(vector: LogVector) -> tuple[bool, bool, bool, int]:
        name = vector.name
        other = (name.actor, name.part, name.custom) != (target.actor, target.part, target.custom)
        frames = ("local" in name.hints) != ("local" in target.hints)
        variant = name.is_variant != target.is_variant
        return other, frames, variant, ROTATION_QUANTITIES.index(name.quantity)

    return min(alike, key=mismatch, default=None)


def _tracking_flag(log: Log, position: LogVector) -> str | None:
    """Return the key of the column that says whether a position was tracked, or None."""
    target = position.name
    for key, (stream, column) in log.keys.items():
        if stream == position.stream and "tracked" in words(column):
            name = parse_name(column, stream)
            same_part = (name.actor, name.part) == (target.actor, target.part)
            same_words = set(name.custom) - {"tracked"} == set(target.custom)
            if same_part and same_words and log.streams[stream].is_numeric(column):
                return key
    return None
