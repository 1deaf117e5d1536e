"""Answers a log's questions as they were answered for earlier logs with the same columns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from workbench.errors import WorkbenchError
from workbench.logs.inspection import Inspection, inspect
from workbench.logs.log import Log
from workbench.logs.mapping import NONE, LogMapping

Remembered = Callable[[str], LogMapping | None]
"""A function that returns the mapping that was given for logs with a signature, or None."""
_TRACKER_KEYS = ("head", "left_hand", "right_hand", "parts", "forward")
_ANSWER_KEYS = (*_TRACKER_KEYS, "split_by", "rotation_as", "rate", "time")


def inspect_remembering(log: Log, given: LogMapping, remembered: Remembered) -> Inspection:
    """Inspect a log, and let the remembered mapping fill in `given` if a question is left.

    A user who gives the axes starts afresh. Only the answers to questions are then reused, and not
    settings such as the floor or the character's place.
    """
    earlier = None if log.plain else remembered(log.signature)
    if earlier is None or given.axes not in (None, earlier.axes):
        return inspect(log, given)
    keys = {key: value for key, value in earlier.as_dict().items() if getattr(given, key) is None}
    if "axes" in keys and not log.defaults.axes:
        return _with_keys(log, given, keys)
    found = inspect(log, given)
    reused = {key: keys[key] for key in keys if not given.axes or key in _ANSWER_KEYS}
    if found.questions and reused:
        found = _with_keys(log, given, reused)
    if unused := {k: v for k, v in keys.items() if k not in {"axes", *found.remembered}}:
        note = (
            f"Earlier logs with these columns had {_described(unused)}. Those choices were not "
            "used for this log."
        )
        found = replace(found, notes=[*found.notes, note])
    return found


def _with_keys(log: Log, given: LogMapping, keys: dict[str, Any]) -> Inspection:
    """Inspect a log with remembered `keys`, or without the trackers' if those do not fit it.

    A VR runtime may number its trackers differently in each session.
    """
    without_trackers = {key: value for key, value in keys.items() if key not in _TRACKER_KEYS}
    for reused in (keys, without_trackers):
        try:
            found = inspect(log, LogMapping.of(given.as_dict() | reused))
        except WorkbenchError:
            continue
        if reused and not (found.head_is_doubtful and reused != without_trackers):
            note = (
                "This log was read in the same way as earlier logs with these columns, with "
                f"{_described(reused)}."
            )
            return replace(found, notes=[note, *found.notes], remembered=reused)
    return inspect(log, given)


def _described(keys: dict[str, Any]) -> str:
    """Return a mapping's keys for a message, with those values that are short."""
    texts = []
    for key, value in keys.items():
        shown = (", ".join(map(str, value)) or NONE) if isinstance(value, tuple) else value
        name = key.replace("_", " ")
        texts.append(f"the same {name}" if isinstance(value, dict) else f"{name} {shown}")
    return "; ".join(texts)
