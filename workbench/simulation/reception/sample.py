"""Simulates the reception sample: guests at a desk, tracked by a Kinect beside the character.

Whether a guest wants to talk is the hidden state that drives them.
docs/reference/crowd-model.md has the rules.
"""

from collections.abc import Iterator

import numpy as np

from workbench.errors import check_seed
from workbench.labels.spans import Span
from workbench.motion.context import Context, Furniture, Room
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.simulation.curves import RATE, runs
from workbench.simulation.geometry import track
from workbench.simulation.reception.kinect import beam, sense_guest
from workbench.simulation.reception.lobby import CHARACTER_HEAD, DOORS, Guest, Lobby
from workbench.simulation.scenarios.floor import Floor
from workbench.simulation.study import ANNOTATOR, Study

ATTITUDE, VALUES = "wants to talk", ("no", "yes")
_ROOM = Room(
    (9.0, 3.0, 7.0),
    (
        Furniture("counter", (0, 0, -2.05), (2.6, 0.95, 0.5), 180, "#7c9a92"),
        Furniture("shelf", (-2.3, 0, -3.3), (1.6, 1.9, 0.35), 180, "#9a7650"),
        Furniture("picture", (0, 1.5, -3.48), (1.5, 0.8, 0.04), 180, "#4f7cac"),
        Furniture("plant", (2.2, 0, -3.0), (0.6, 1.6, 0.6), 0, "#5c8f57"),
        Furniture("sofa", (4.0, 0, -1.4), (2.0, 0.8, 0.85), 90, "#47697d"),
        Furniture("plant", (-4.0, 0, -1.2), (0.6, 1.3, 0.6), 0, "#5c8f57"),
        Furniture("window", (0, 0.8, 3.47), (4.0, 1.6, 0.06), 0, "#bfdcec"),
    ),
)
# Each row is a recording. A party has a purpose, a size, and the second at which it enters.
_PARTIES = (
    (("ask", 1, 1), ("pass", 1, 14), ("ask", 1, 24)),
    (("ask", 2, 1), ("phone", 1, 10), ("pass", 1, 40)),
    (("chat", 2, 1), ("ask", 1, 10), ("ask", 2, 30)),
    (("ask", 3, 1), ("pass", 1, 18), ("phone", 1, 28), ("ask", 1, 42)),
    (("phone", 1, 1), ("ask", 2, 7), ("chat", 2, 22), ("pass", 1, 45), ("ask", 1, 52)),
)


def simulate_reception(seed: int = 0) -> Study:
    """Simulate five labelled recordings of three to seven people, the same for the same seed."""
    check_seed(seed)
    floor, recordings = Floor(_ROOM, DOORS[0], CHARACTER_HEAD[::2].tolist()), []
    spans: list[Span] = []
    for number, rng in enumerate(np.random.default_rng(seed).spawn(len(_PARTIES)), 1):
        name, lobby = f"reception_{number}", Lobby(rng, floor)
        for purpose, size, second in _PARTIES[number - 1]:
            lobby.admit(purpose, size, second)
        frames = max(guest.walker.now for guest in lobby.guests) + RATE
        guests = {f"person{n}": guest for n, guest in enumerate(lobby.guests, 1)}
        actors = {who: sense_guest(rng, guest, frames) for who, guest in guests.items()}
        head, angles = np.tile(CHARACTER_HEAD, (frames, 1)), np.tile([np.pi, 0, 0], (frames, 1))
        parts = {"head": track(head, angles), "torso": track(head - (0, 0.31, 0), angles)}
        actors[CHARACTER] = Actor(parts, {"beam_degrees": beam(rng, lobby.guests, frames)})
        metadata = {"participant": name, "stage": "reception", "simulated": True}
        time = np.arange(frames) / RATE
        recordings.append(Recording(name, time, actors, (), metadata, Context(room=_ROOM)))  # type: ignore[arg-type]
        for who, guest in guests.items():
            spans += _spans(name, who, guest, actors[who].parts["head"].tracked)
    title = "A reception desk (simulated)"
    return Study(title, {ATTITUDE: VALUES}, tuple(recordings), tuple(spans), ())


def _spans(recording: str, actor: str, guest: Guest, tracked: np.ndarray) -> Iterator[Span]:
    """Yield a guest's labels, from the first frame in which they are tracked to the last."""
    first, last = np.flatnonzero(tracked)[[0, -1]].tolist()
    engaged = guest.states(len(tracked)).engaged[first : last + 1]
    for a, b in runs(engaged):
        times = (first + a) / RATE, (first + b) / RATE
        yield Span(recording, actor, ATTITUDE, *times, VALUES[int(engaged[a])], ANNOTATOR)
