"""Guesses whose head and hands a log's columns are, and which of the rest are worth keeping."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.errors import listing
from workbench.logs.columns.names import Name, name_of
from workbench.logs.columns.rotations import columns_of
from workbench.logs.columns.vectors import TURNS, Vector
from workbench.logs.columns.words import words
from workbench.logs.findings import Findings
from workbench.logs.log import Log
from workbench.logs.mapping import PartMapping
from workbench.motion.axes import Axes
from workbench.motion.recording import CHARACTER

_EVENTS_WORD = re.compile(r"event|marker|button|action|input|message|selection|^name$", re.I)
_MOST_EVENTS = 5_000
_MOUTH_STATES = {"yes", "no", "maybe", "unknown", "true", "false", "0", "0.5", "1", "0.0", "1.0"}


def guess_parts(
    log: Log, vectors: list[Vector], axes: Axes, findings: Findings
) -> dict[str, PartMapping]:
    positions = [v for v in vectors if v.is_position and v.name.may_be_pose]
    parts = {}
    for key, position in _placed(log, positions, axes, findings).items():
        turn = _turn_of(position, vectors)
        rotation = columns_of(log, turn, axes, findings) if turn else ()
        parts[key] = PartMapping(position.xyz, rotation, tracked=_flag_of(log, position))
        shown = f"{position.title} and {turn.title}" if turn else position.title
        if key.endswith(("head", "hand", "root")):
            evidence = "their names" if log.streams[position.stream].has_header else "their order"
            findings.guessed("parts", f"{key} is {shown}", evidence)
    return parts


def guess_channels(
    log: Log, parts: Mapping[str, PartMapping], vectors: list[Vector]
) -> dict[str, str]:
    """Only those that features read. With several people, nothing says whose a channel is."""
    channels: dict[str, str] = {}
    for key, (stream, column) in log.keys.items():
        name, table = name_of(column, stream), log.streams[stream]
        actor = name.actor or "user"
        side = name.part.removesuffix("hand") if name.part.endswith("_hand") else ""
        if {"beam", "confidence"} <= set(name.own):
            channels.setdefault(f"{CHARACTER}.beam_confidence", key)
        elif "beam" in name.own and table.is_numeric(column):
            # A Kinect gives radians, and its audio beam never turns as far as one radian.
            unit = "degrees" if (np.abs(log.numbers(key)) > 1).any() else "radians"
            channels.setdefault(f"{CHARACTER}.beam_{unit}", key)
        if f"{actor}.head" not in parts:
            continue
        if "mouth" in name.own and {cell.lower() for cell in table.sample(column)} <= _MOUTH_STATES:
            channels.setdefault(f"{actor}.mouth", key)
        for word, channel in (("trigger", f"{side}trigger"), ("speaking", "speaking")):
            if word in name.own and table.is_numeric(column):
                channels.setdefault(f"{actor}.{channel}", key)
    for vector in vectors:
        name = vector.name
        users_head = "user.head" in parts and name.part == "head" and name.actor != CHARACTER
        if users_head and name.quantity == "velocity" and not name.own and all(vector.xyz):
            channels |= {f"user.velocity_{axis}": vector.columns[axis] for axis in "xyz"}
    return channels


def guess_events(log: Log, frames: int, findings: Findings) -> tuple[str, ...]:
    """Columns of text that have something to say only now and then."""
    found = []
    for key, (stream, column) in log.keys.items():
        table = log.streams[stream]
        rare = len(table) - table.columns[column].null_count < min(frames / 5, _MOST_EVENTS)
        if rare and _EVENTS_WORD.search(column) and not table.is_numeric(column):
            found.append(key)
    if found:
        findings.guessed("events", f"Events are in {listing(found)}", "few rows have them")
    return tuple(found)


def _placed(log: Log, positions: list[Vector], axes: Axes, findings: Findings) -> dict[str, Vector]:
    """The best position for each `ACTOR.PART`."""
    names = {id(v): _as_eye(v.name) for v in positions}
    named = {(name.actor, name.part) for name in names.values()}
    has_head = any(part in ("head", "left_eye") and a != CHARACTER for a, part in named)
    unnamed = [v for v in positions if not names[id(v)].part and v.name.actor != CHARACTER]
    for vector in positions:
        name = names[id(vector)]
        if not name.part and not name.own:
            is_root = has_head and name.actor != CHARACTER
            names[id(vector)] = replace(name, part="root" if is_root else "head")
    if not has_head and unnamed and not any(names[id(v)].part for v in unnamed):
        names |= _heads_among(log, unnamed, axes, findings)

    heads = {(n.actor, n.own) for n in names.values() if n.part == "head" and n.actor != CHARACTER}
    by_own_words = len(heads) > 1 and all(own for _, own in heads)
    hands = [v for v in positions if names[id(v)].part.endswith("hand") and not v.name.own]
    if by_own_words and hands:
        # Hands that name nobody go with one head, and the others are not people's.
        theirs = [v for v in positions if names[id(v)].part == "head"]
        nearest = min(theirs, key=lambda head: _apart(log, head, hands[0]))
        positions, by_own_words = [v for v in positions if v not in theirs or v is nearest], False
    choices: dict[tuple[str, str], list[Vector]] = defaultdict(list)
    for vector in positions:
        name = names[id(vector)]
        if by_own_words and name.actor != CHARACTER:
            actor = "_".join(name.own) if (name.actor, name.own) in heads else ""
        else:
            actor = name.actor or "user"
        if name.part and actor:
            choices[actor, name.part].append(vector)
    return _tidied({key: min(found, key=_second_best) for key, found in choices.items()})


def _apart(log: Log, a: Vector, b: Vector) -> float:
    first, second = (np.nanmedian(log.stacked(v.xyz), axis=0) for v in (a, b))
    return float(np.linalg.norm(first - second))


def _second_best(vector: Vector) -> tuple[int, bool, bool]:
    name = vector.name
    return len(name.own), "local" in name.hints, name.is_variant


def _as_eye(name: Name) -> Name:
    """OpenXR numbers its views from the left."""
    if not name.part and {"view", "eye"} & set(name.own) and {"0", "1"} & set(name.own):
        return replace(name, part="left_eye" if "0" in name.own else "right_eye", own=())
    return name


def _heads_among(
    log: Log, unnamed: list[Vector], axes: Axes, findings: Findings
) -> dict[int, Name]:
    """Trackers at much the same height are people. Otherwise the highest is the head."""

    def height(vector: Vector) -> float:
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


def _tidied(chosen: dict[tuple[str, str], Vector]) -> dict[str, Vector]:
    """A wrist stands in for a hand, a person needs a head, and a lone person is `user`."""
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


def _turn_of(position: Vector, vectors: list[Vector]) -> Vector | None:
    """The rotation that goes by the same name. A quaternion is surer than angles."""
    its = position.name
    alike = [
        vector
        for vector in vectors
        if vector.is_turn
        and vector.stream == position.stream
        and vector.name.own in (its.own, ())
        and vector.name.actor in (its.actor, "" if its.actor != CHARACTER else its.actor)
        and vector.name.part
        in (its.part, "" if its.part == "head" else its.part, its.part or "head")
    ]

    def worse(vector: Vector) -> tuple[bool, bool, bool, int]:
        name = vector.name
        other = (name.actor, name.part, name.own) != (its.actor, its.part, its.own)
        frames = ("local" in name.hints) != ("local" in its.hints)
        return other, frames, name.is_variant != its.is_variant, TURNS.index(name.quantity)

    return min(alike, key=worse, default=None)


def _flag_of(log: Log, position: Vector) -> str | None:
    """A column that says whether this part was tracked."""
    its = position.name
    for key, (stream, column) in log.keys.items():
        if stream == position.stream and "tracked" in words(column):
            name = name_of(column, stream)
            same_part = (name.actor, name.part) == (its.actor, its.part)
            same_words = set(name.own) - {"tracked"} == set(its.own)
            if same_part and same_words and log.streams[stream].is_numeric(column):
                return key
    return None
