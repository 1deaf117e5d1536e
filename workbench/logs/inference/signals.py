"""Turns a mapping's `keep` into the channels and the eye gaze that it stands for."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count

import numpy as np

from workbench.errors import listing
from workbench.logs.columns.rotations import guess_kind, rotation_columns
from workbench.logs.columns.vectors import LogVector
from workbench.logs.columns.words import split_name, words
from workbench.logs.findings import Findings
from workbench.logs.log import Log
from workbench.logs.mapping import GazeMapping, LogMapping
from workbench.motion.axes import AXES
from workbench.motion.recording import CHARACTER
from workbench.motion.signals import GAZE, channel_name

ALL = "all"
MAX_KEPT = 200


def unused_columns(log: Log, mapping: LogMapping) -> list[str]:
    """Return the keys of the columns that a mapping does not read."""
    used = {mapping.time, *(mapping.events or ())}
    used |= {*(mapping.channels or {}).values(), *(mapping.labels or {}).values()}
    for part in (mapping.parts or {}).values():
        used |= {*part.position, *part.rotation, part.tracked}
    for gaze in (mapping.gaze or {}).values():
        used |= {*gaze.rotation}
    folded = {key.casefold() for key in used if key}
    return [
        key
        for key, (_, column) in log.keys.items()
        if folded.isdisjoint([key.casefold(), column.casefold()])
    ]


def with_kept_signals(
    log: Log, vectors: list[LogVector], mapping: LogMapping, findings: Findings
) -> LogMapping:
    """Return the mapping with a channel for each column in `keep`, and with any gaze in it."""
    wanted = {name.strip().casefold() for name in mapping.keep or ()}
    gaze = dict(mapping.gaze or {})
    for vector in vectors if wanted & {ALL, GAZE} else ():
        if (found := _as_gaze(log, vector, mapping)) and (
            who := _owner(log, mapping, found.rotation[0])
        ):
            gaze.setdefault(who, found)
    gaze = {
        who: replace(
            own,
            rotation_as=own.rotation_as
            or (len(own.rotation) == 3 and mapping.rotation_as)
            or guess_kind(log, own.rotation, [own.rotation], findings),
        )
        for who, own in gaze.items()
        if all(log.has(key) for key in own.rotation if key)
    }
    mapping = replace(mapping, gaze=gaze or None)
    if not wanted:
        return mapping

    spellings = {key: {key.casefold(), log.keys[key][1].casefold()} for key in log.keys}
    known = {ALL, *[GAZE] * bool(gaze)}.union(*spellings.values())
    if absent := [name for name in mapping.keep or () if name.strip().casefold() not in known]:
        findings.warn(f"There is nothing called {listing(absent)} to keep, so it was left out.")
    keys = [key for key in unused_columns(log, mapping) if wanted & {ALL, *spellings[key]}]
    if len(keys) > MAX_KEPT:
        findings.warn(
            f"Only the first {MAX_KEPT} of {len(keys)} columns were kept. Name those that you need."
        )
    channels, unowned = dict(mapping.channels or {}), []
    for key in keys[:MAX_KEPT]:
        if who := _owner(log, mapping, key):
            channels[_free_name(who, (log.keys[key][1], key), channels)] = key
        else:
            unowned.append(key)
    if unowned:
        findings.warn(
            f"The log does not say which person {listing(unowned)} belongs to, so it was left "
            "out. In a mapping, name it under channels as PERSON.NAME."
        )
    return replace(mapping, channels=channels)


def _free_name(who: str, wanted: tuple[str, str], taken: Iterable[str]) -> str:
    """Return `ACTOR.CHANNEL` for the first wanted name that is not taken, in any case."""
    folded = {name.casefold() for name in taken}
    texts = chain(wanted, (f"{wanted[0][:50]} {number}" for number in count(2)))
    names = (f"{who}.{channel_name(text.replace('=', ' '))}" for text in texts)
    return next(name for name in names if name.casefold() not in folded)


def _as_gaze(log: Log, vector: LogVector, mapping: LogMapping) -> GazeMapping | None:
    """Return a vector as eye gaze, if it is named so and is a rotation or of unit length."""
    named = {word for key in vector.columns.values() for word in words(key)}
    if GAZE not in named and not {"eye", "direction"} <= named:
        return None
    if vector.is_rotation:
        axes = AXES[mapping.axes or "openxr"]
        kind = "direction" if vector.name.quantity == "direction" else None
        return GazeMapping(rotation_columns(log, vector, axes, Findings()), kind)
    lengths = np.linalg.norm(log.stacked(vector.xyz), axis=1) if vector.is_position else np.zeros(1)
    is_unit = np.count_nonzero(np.abs(lengths - 1) < 0.02) > 0.9 * np.count_nonzero(lengths > 0)
    return GazeMapping(vector.xyz, "direction") if is_unit else None


def _owner(log: Log, mapping: LogMapping, key: str) -> str | None:
    """Return whose a column is: the only person's, the one's in its name, or its stream's."""
    heads = {
        name.partition(".")[0]: part.column
        for name, part in (mapping.parts or {}).items()
        if name.endswith((".head", "_eye")) and not name.startswith(f"{CHARACTER}.")
    }
    key = key or next(iter(heads.values()))
    pieces = {*map(str.lower, split_name(key)), *words(key)}
    if CHARACTER in pieces and f"{CHARACTER}.head" in (mapping.parts or {}):
        return CHARACTER
    named = [who for who in heads if {*map(str.lower, split_name(who))} <= pieces]
    beside = [who for who, column in heads.items() if log.find(column)[0] == log.find(key)[0]]
    return next((found[0] for found in ([*heads], named, beside) if len(found) == 1), None)
