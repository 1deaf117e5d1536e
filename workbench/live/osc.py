"""Encodes and decodes the workbench's OSC messages. docs/reference/osc.md describes them."""

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any

from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import OscMessageBuilder
from pythonosc.parsing.osc_types import write_string

from workbench.errors import checked_name, number_text
from workbench.live.group_gaze import Gaze
from workbench.live.rows import Numbers
from workbench.live.trigger_evaluator import Reading

POSE, ABOUT, RECENTRE = "/workbench/pose", "/workbench/about", "/workbench/recentre"
VALUE, SCORE = "/workbench/value", "/workbench/score"
TRIGGER, RELEASE = "/workbench/trigger", "/workbench/release"
EVENT, LEVEL, GAZE = "/workbench/event", "/workbench/level", "/workbench/gaze"
ABOUT_KEYS = ("participant", "stage", "simulated")
_BUNDLE, _BUNDLE_HEADER, _DEEPEST = b"#bundle\0", 16, 4
_LATEST_TIME = 1e10
_LONGEST_NAME = 64
_PLAIN_TYPES = b",ihfdsTF"
_HEADING = re.compile(rb"[^\0]+\0+(,[^\0]+)\0+[^\0]+")
"""This matches a message's address, its type tags and the text that is its first argument."""
_STRUCT_CODES = {"i": "i", "h": "q", "f": "f", "d": "d"}
_MOST_LAYOUTS, _LONGEST_LAYOUT = 256, 2000
_FLOAT, _DOUBLE = struct.Struct(">f").pack, struct.Struct(">d").pack

Pose = tuple[str, float, dict[str, Numbers]]


class Malformed(ValueError):
    """A packet is not OSC, or one of the workbench's messages has the wrong arguments."""


def messages_in(packet: bytes, depth: int = 0) -> Iterator[bytes]:
    """Yield each message of a packet or of its nested bundles, still as bytes.

    The library would parse every message, whereas this lets other programs' be skipped cheaply.
    """
    if packet.startswith(b"/"):
        yield packet
        return
    if not packet.startswith(_BUNDLE) or len(packet) < _BUNDLE_HEADER or depth > _DEEPEST:
        raise Malformed("It is not OSC.")
    place = _BUNDLE_HEADER
    while place < len(packet):
        size = int.from_bytes(packet[place : place + 4])
        place += 4 + size
        if place > len(packet):
            raise Malformed("A bundle was cut short.")
        yield from messages_in(packet[place - size : place], depth + 1)


def address_of(message: bytes) -> str:
    """Return a message's OSC address, without parsing its arguments."""
    return message.partition(b"\0")[0].decode("ascii", "replace")


def arguments_of(message: bytes, most: int | None = None) -> list[Any]:
    """Return a message's arguments, which may be only numbers, text and booleans.

    Any arguments after the first `most` are ignored, whatever their types.
    """
    start = _padded(message.find(b"\0"))
    tags = message[start:].partition(b"\0")[0]
    if most is not None and len(tags) > most + 1:
        values, tags = message[start + _padded(len(tags)) :], tags[: most + 1]
        message = message[:start] + tags.ljust(_padded(len(tags)), b"\0") + values
    # The library would log a warning for every argument of a type that it does not know.
    if tags.strip(_PLAIN_TYPES) or len(message) % 4:
        raise Malformed("A message is cut short, or has something other than numbers and text.")
    try:
        return list(OscMessage(message).params)
    except Exception as error:
        raise Malformed("A message could not be parsed.") from error


def _padded(length: int) -> int:
    """Return the bytes that OSC gives a text of this length: it ends with one to four zeros."""
    return (length // 4 + 1) * 4


def read_pose(arguments: Sequence[Any]) -> Pose:
    """Return the actor, the time, and the numbers by part or channel, from a pose's arguments."""
    if len(arguments) < 2 or not isinstance(arguments[0], str) or isinstance(arguments[1], str):
        raise Malformed(f"{POSE} must start with the actor's name and the time.")
    actor, time, *rest = arguments
    if not abs(time) < _LATEST_TIME:
        raise Malformed(f"The time must be in seconds (found {number_text(time)}).")
    if rest and not isinstance(rest[0], str):
        raise Malformed("A part's name must come before its numbers.")
    given: dict[str, Any] = {}
    for argument in rest:
        if isinstance(argument, str):
            numbers = given[_checked_name(argument)] = []
        else:
            numbers.append(argument)
    return _checked_name(actor), float(time), given


class PoseReader:
    """Reads pose messages. A game repeats one layout for each actor, so layouts are remembered."""

    def __init__(self) -> None:
        self._layouts: dict[tuple[bytes, int], _PoseLayout] = {}

    def __call__(self, message: bytes) -> Pose:
        """Return what `read_pose` does, from a message's bytes."""
        heading = _HEADING.match(message)
        key = heading[0] if heading else b"", len(message)
        if (layout := self._layouts.get(key)) and (pose := layout.read(message)):
            return pose
        arguments = arguments_of(message)
        pose = read_pose(arguments)
        if heading and len(message) <= _LONGEST_LAYOUT:
            if len(self._layouts) >= _MOST_LAYOUTS:
                self._layouts.clear()
            # A message with booleans or unusual padding has no layout, and is parsed every time.
            with suppress(KeyError, ValueError, struct.error):
                self._layouts[key] = _PoseLayout(message, heading[1].decode()[1:], arguments, pose)
        return pose


class _PoseLayout:
    """Where the names and numbers are in one valid pose message, and in any with the same names."""

    def __init__(self, message: bytes, tags: str, arguments: Sequence[Any], pose: Pose) -> None:
        texts = {n: _text(x) for n, x in enumerate(arguments) if isinstance(x, str)}
        codes = (
            f"{len(texts[n])}s" if n in texts else _STRUCT_CODES[tag] for n, tag in enumerate(tags)
        )
        start = _padded(message.find(b"\0")) + _padded(len(tags) + 1)
        self._unpack = struct.Struct(f">{start}x{''.join(codes)}").unpack
        self._texts_of = itemgetter(*texts)
        self._actor, self._texts = pose[0], self._texts_of(texts)
        places = [*texts, len(arguments)][1:]
        self._spans = [(_checked_name(arguments[a]), slice(a + 1, b)) for a, b in pairwise(places)]
        if not self.read(message):
            raise ValueError("The message is not laid out as OSC says.")

    def read(self, message: bytes) -> Pose | None:
        """Return the pose in a message, or None if its names differ or its time is not valid."""
        values = self._unpack(message)
        if self._texts_of(values) != self._texts or not abs(values[1]) < _LATEST_TIME:
            return None
        return self._actor, float(values[1]), {name: values[span] for name, span in self._spans}


def read_recentre(arguments: Sequence[Any]) -> str:
    """Return the actor that a recentring's arguments name."""
    if len(arguments) != 1 or not isinstance(arguments[0], str):
        raise Malformed(f"{RECENTRE} takes the actor's name alone.")
    return _checked_name(arguments[0])


@lru_cache(1024)
def _checked_name(name: str) -> str:
    """Return the name of an actor, part or channel, or raise an error if it is not allowed."""
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()) or "." in name:
        rule = f"A name is up to {_LONGEST_NAME} letters, with no dot"
        raise Malformed(f"{rule} (found {name!r:.70}).")
    return checked_name("actor or part", name)


def pose_message(actor: str, time: float, given: Mapping[str, Numbers], axes: str = "") -> bytes:
    """Encode one actor's parts and channels. With `axes`, the address names their axes."""
    arguments = [item for name, numbers in given.items() for item in (name, *map(float, numbers))]
    return message(f"{POSE}/{axes}" if axes else POSE, actor, time, *arguments)


def answers(reading: Reading, scores: Sequence[str], time: float) -> Iterator[bytes]:
    """Yield the messages for a reading: its value, event, level, `scores`, releases and triggers.

    `time` is the reading's time on the sender's clock.
    """
    who = _text(reading.actor) + _DOUBLE(time)
    value = _FLOAT(reading.probability) + _text(reading.value or "") + _FLOAT(reading.average)
    yield _heading(VALUE, ",sdfsf") + who + value
    if event := reading.event:
        happened = time - (reading.time - event.time)
        yield message(EVENT, reading.actor, happened, event.value, event.probability)
    if reading.level is not None:
        yield _heading(LEVEL, ",sdf") + who + _FLOAT(reading.level)
    for name in scores:
        yield _heading(SCORE, ",sdsf") + who + _text(name) + _FLOAT(reading.levels[name])
    for address, names in ((RELEASE, reading.released), (TRIGGER, reading.fired)):
        for name in names:
            yield _heading(address, ",sds") + who + _text(name)


def gaze_message(gaze: Gaze, offset: float) -> bytes:
    """Encode a gaze, adding `offset` seconds to put its time on the sender's clock."""
    whom = _text(gaze.target or "") + _DOUBLE(gaze.time + offset) + _text(gaze.reason)
    return _heading(GAZE, ",sdsfffff") + whom + struct.pack(">5f", *gaze[3:])


@lru_cache
def _heading(address: str, tags: str) -> bytes:
    """Encode the start of an answer. The library's builder is too slow for every frame."""
    return _text(address) + _text(tags)


@lru_cache(1024)
def _text(text: str) -> bytes:
    """Encode a text as OSC does."""
    return write_string(text)


def message(address: str, first: str, second: Any, *rest: Any) -> bytes:
    """Encode an OSC message. If `second` is a number it is a time, and is sent in 64 bits."""
    builder = OscMessageBuilder(address)
    builder.add_arg(first)
    builder.add_arg(second, None if isinstance(second, str) else "d")
    for argument in rest:
        builder.add_arg(argument)
    return builder.build().dgram
