"""A person's signals, which are what was logged of them besides the poses of their body.

A signal is a numeric channel, eye gaze, a game event, or one value of a text channel. A text
channel such as `looked_at` is kept as a channel for each value, such as `looked_at=menu`, which is
1 while it has that value.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.motion.recording import Actor, Event, Recording

GAZE = "gaze"
"""The name of the part whose rotation is the direction in which the eyes look."""
EVENT_PREFIX = "event:"
MAX_TEXTS = 32
"""An import keeps this many of a text channel's texts, the commonest."""
_LONGEST_NAME = 64
"""This is the longest name that an OSC pose may have."""


def channel_name(text: str) -> str:
    """Return text as a channel's name, which is one line with no dot."""
    return " ".join(text.replace(".", "_").split())[:_LONGEST_NAME].strip()


def text_channel(channel: str, text: str) -> str:
    """Return the name of the channel that is 1 while the text channel `channel` has this text."""
    return channel_name(f"{channel}={text}")


def split_text_channel(signal: str) -> tuple[str, str]:
    """Return a signal's channel and its text, which is empty unless the channel holds text."""
    channel, _, text = signal.partition("=")
    return (signal, "") if signal.startswith(EVENT_PREFIX) else (channel, text)


def signals_of(recording: Recording, person: str) -> list[str]:
    """Return the names of a person's signals."""
    actor = recording.actors[person]
    names = [name for name in actor.channels if name != "height" and not name.endswith("=")]
    names += [GAZE] * (GAZE in actor.parts)
    return list(dict.fromkeys([*names, *(name for name, _ in _events_of(recording, person))]))


def event_channels(recording: Recording, person: str) -> dict[str, np.ndarray]:
    """Return a channel [frames] for each kind of game event, as a game would send it.

    It is 1 on the first frame at or after each such event, and otherwise NaN. What another person
    did is left out.
    """
    channels: dict[str, np.ndarray] = {}
    for name, time in _events_of(recording, person):
        if name not in channels:
            channels[name] = np.full(len(recording.time), np.nan)
        channels[name][recording.time.searchsorted(time - 1e-6) :][:1] = 1
    return channels


def with_events_from_channels(recording: Recording) -> Recording:
    """Return a recorded stream with the game events that came as channels among its events."""
    events, actors = list(recording.events), {}
    for who, actor in recording.actors.items():
        sent = {name: x for name, x in actor.channels.items() if name.startswith(EVENT_PREFIX)}
        for name, data in sent.items():
            times = recording.time[data > 0].tolist()
            events += [Event(time, name.removeprefix(EVENT_PREFIX), who) for time in times]
        actors[who] = Actor(actor.parts, {n: x for n, x in actor.channels.items() if n not in sent})
    return replace(recording, actors=actors, events=tuple(sorted(events, key=lambda e: e.time)))


def _events_of(recording: Recording, person: str) -> Iterator[tuple[str, float]]:
    others = set(recording.people) - {person}
    for event in recording.events:
        if event.actor not in others:
            yield channel_name(EVENT_PREFIX + event.name), event.time
