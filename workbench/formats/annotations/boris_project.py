"""Reads a BORIS project: JSON that holds the ethogram and the events of every observation.

An event is a list of its time, subject, behaviour and modifiers. The events of a state behaviour
start and stop it by turns. BORIS adds the observation's offset to every time.
"""

import re
from collections import Counter
from typing import Any

from workbench.errors import listing, number_text
from workbench.formats.annotations.behaviours import (
    POINT,
    START,
    STOP,
    CodedBehaviour,
    behaviour_tiers,
    joined_modifiers,
    offset_note,
    pair_events,
)
from workbench.formats.annotations.label_file import LabelFile, LabelFormat
from workbench.formats.annotations.tier import Tier, check_span_count
from workbench.formats.json_text import parse_json


def _recognise(file: LabelFile) -> bool:
    keys = rb'"(behaviors_conf|project_format_version)"'
    return file.is_json and (file.suffix == ".boris" or bool(re.search(keys, file.text.data)))


def _read(file: LabelFile) -> list[Tier]:
    project = parse_json(file.name, file.text.data)
    ethogram = {entry["code"]: entry for entry in project["behaviors_conf"].values()}
    observations = project["observations"]
    check_span_count(file.name, sum(len(one["events"]) for one in observations.values()))
    spans, notes = [], dict[str, list[str]]()
    for name, observation in observations.items():
        offset = float(observation.get("time offset") or 0)
        notes[name] = [offset_note(file.name, name, offset)] if offset else []
        # An observation of pictures may have no times.
        timed = [event for event in observation["events"] if event[0] not in (None, "NA")]
        if len(timed) < len(observation["events"]):
            file.notes.append(f"Events of {name} in {file.name} that have no time were left out.")
        events = sorted(timed, key=lambda event: float(event[0]))
        times = [round(float(event[0]) - offset, 9) for event in events]
        behaviours = [_behaviour(name, event, ethogram) for event in events]
        pairs, unpaired = pair_events(behaviours, _statuses(behaviours, ethogram))
        spans += [(behaviours[first], times[first], times[last]) for first, last in pairs]
        if unpaired:
            places = listing(
                f"{behaviours[at].name} at {number_text(times[at])} s" for at in unpaired
            )
            said = notes[name] if pairs else file.notes
            said.append(f"States in {name} that never stop were left out: {places}.")
        if unknown := sorted({one.name for one in behaviours} - ethogram.keys()):
            notes[name].append(
                f"Behaviours that the ethogram of {file.name} lacks were taken as points, as "
                f"BORIS takes them: {listing(unknown)}."
            )
    return behaviour_tiers(spans, notes)


def _behaviour(observation: str, event: list[Any], ethogram: dict[str, Any]) -> CodedBehaviour:
    _, subject, code, modifiers = event[:4]
    category = ethogram.get(code, {}).get("category") or ""
    return CodedBehaviour(
        observation, subject.strip(), code.strip(), joined_modifiers([modifiers]), category.strip()
    )


def _statuses(behaviours: list[CodedBehaviour], ethogram: dict[str, Any]) -> list[str]:
    """Return whether each of an observation's events, in order, is a start, a stop or a point."""
    states = {code.strip() for code, entry in ethogram.items() if "state" in entry["type"].lower()}
    seen, statuses = Counter[CodedBehaviour](), []
    for one in behaviours:
        statuses.append((START, STOP)[seen[one] % 2] if one.name in states else POINT)
        seen[one] += 1
    return statuses


BORIS_PROJECT = LabelFormat("a BORIS project", "BORIS", _recognise, _read)
