"""The `movement` features: the shape of the last two seconds of whichever parts were tracked.

Their memory is short, so that a detector of gestures cannot lean on what someone did before.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from workbench.features import geometry as g
from workbench.features.body_frame import AXES, HANDS, BodyFrame, in_words
from workbench.features.feature_set import Features, names_in
from workbench.features.memory import Array
from workbench.features.scene import Scene

_TERMS = ("mean", "slope", "bend", "shape 4", "shape 5")
_SPEED_TERMS, _MINOR_TERMS = 4, 3
_HALF_SWING_SECONDS = (0.2, 0.3)
"""Together, these find swings of about 1.3 to 3.5 a second."""
_SLOW, _FASTEST = 0.3, 3
"""Speeds are in standing heights a second, or in 2 radians a second for a rotation."""
_LIMB_ENDS = ("head", "hand", "foot", "ankle")
_UP = np.array([0.0, 1, 0])


class _Curves:
    """Collects named curves, and describes all those with as many terms in one step."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._groups: dict[int, list[tuple[list[str], Array, Array]]] = defaultdict(list)

    def add(
        self, cue: str, key: str | tuple[str, ...], values: Array, known: Array, terms: int
    ) -> None:
        """Add `values` [frames, columns], which `key` names and which are valid where `known`."""
        names = [f"{cue}, {name}" for name in names_in(key)]
        self._groups[terms].append((names, values, known))

    def shapes(self) -> dict[str | tuple[str, ...], Array]:
        """Return the terms of every curve."""
        features: dict[str | tuple[str, ...], Array] = {}
        for terms, curves in self._groups.items():
            values = np.hstack([values for _, values, _ in curves])
            known = np.hstack([known for names, _, known in curves for _ in names])
            names = [name for own, _, _ in curves for name in own]
            key = tuple(f"{name}, {term}" for term in _TERMS[:terms] for name in names)
            features[key] = self._scene.shape(values, terms, known)
        return features


def movement(scene: Scene, parts: Sequence[str]) -> Features:
    """Return the recent shape of each part's path, speed and swinging."""
    frame, curves = BodyFrame(scene, scene.user, parts), _Curves(scene)
    _add_paths(frame, curves)
    _add_hands(frame, curves)
    _add_speeds(scene, frame, curves)
    features = curves.shapes()
    # Where supporting parts rest tells people apart more than gestures, so only heights stay.
    resting = {_cue(part) for part in frame.supporting}
    dropped = {f"{cue}, {axis}, {_TERMS[0]}" for cue in resting for axis in AXES[::2]}
    kept = {key: [n for n, name in enumerate(key) if name not in dropped] for key in features}
    return {
        tuple(key[n] for n in own): features[key] if len(own) == len(key) else features[key][:, own]
        for key, own in kept.items()
    }


def _add_paths(frame: BodyFrame, curves: _Curves) -> None:
    """Add where each part is and which way it points."""
    head, terms = frame.body.head, len(_TERMS)
    root = np.tanh(frame.velocity(frame.root))
    travel = tuple(f"travel {axis}" for axis in AXES)
    curves.add(_cue(frame.root), travel, root, head.tracked, terms)
    curves.add(_cue(frame.root), "travel", g.length(root), head.tracked, _MINOR_TERMS)
    curves.add(_cue("head"), "stoop", frame.stoop, head.tracked, terms)
    for name in (*frame.main, *frame.supporting):
        own = terms if name in frame.main else _MINOR_TERMS
        curves.add(_cue(name), AXES, frame.offset(name), frame.known(name), own)
    for name in frame.turning:
        part = frame.body.part(name)
        pointing = tuple(f"pointing {axis}" for axis in AXES)
        own = terms if name == "head" else _MINOR_TERMS
        curves.add(_cue(name), pointing, frame.local(part.forward), part.turned, own)
        top = frame.local(g.rotate(part.rotation, part.position * 0 + _UP))[:, :2] * part.seen
        curves.add(_cue(name), ("top sideways", "top up"), top, part.turned, own)


def _add_hands(frame: BodyFrame, curves: _Curves) -> None:
    """Add how the hands stand to each other, to the head and to their fingers."""
    if not frame.has_hands:
        return
    terms, either = len(_TERMS), frame.known(HANDS[0]) * frame.known(HANDS[1])
    for hand in HANDS:
        curves.add(_cue(hand), "from head", frame.distance(hand, "head"), frame.known(hand), terms)
    left, right = map(frame.offset, HANDS)
    together = {
        "apart": g.length(left - right),
        "unlike": g.length(left - right * np.array([-1.0, 1, 1])),
        "higher": np.maximum(left, right)[:, 1:2],
        "lower": np.minimum(left, right)[:, 1:2],
        "further": np.maximum(left, right)[:, 2:],
    }
    curves.add("both hands", tuple(together), np.hstack(list(together.values())), either, terms)
    for finger, hand in frame.fingers.items():
        reach = frame.offset(finger) - frame.offset(hand)
        pose = {"stretch": g.length(reach), "up": reach[:, 1:2]}
        thumbs = [name for name, its in frame.fingers.items() if its == hand and "thumb" in name]
        if thumbs and finger not in thumbs:
            pose["from thumb"] = frame.distance(finger, thumbs[-1])
        names = tuple(f"{in_words(finger)} {name}" for name in pose)
        cue = in_words(hand).replace("hand", "fingers")
        curves.add(cue, names, np.hstack(list(pose.values())), frame.known(finger), 2)


def _add_speeds(scene: Scene, frame: BodyFrame, curves: _Curves) -> None:
    """Add how fast the root and the limbs' ends move along each axis, and how much they swing.

    Neither depends on the phase of a swing, so a few nods are enough to recognise others.
    """
    ends = [frame.root, *(part for part in frame.main if part.endswith(_LIMB_ENDS))]
    velocities = {(_cue(part), AXES): frame.velocity(part) for part in ends}
    if "head" in frame.turning:
        turning = frame.local(frame.body.head.angular_velocity) / 2
        velocities[_cue("head"), ("pitch", "yaw", "roll")] = turning
    velocity = np.clip(np.hstack(list(velocities.values())), -_FASTEST, _FASTEST)
    swinging = np.add(*(_swinging(scene, velocity, half) for half in _HALF_SWING_SECONDS))
    amounts = {"speed": np.abs(velocity), "swinging": swinging}
    for what, amount in amounts.items():
        scaled = g.log_speed(amount, _SLOW)
        for number, (cue, axes) in enumerate(velocities):
            names, own = tuple(f"{axis} {what}" for axis in axes), scaled[:, 3 * number :][:, :3]
            curves.add(cue, names, own, frame.body.head.tracked, _SPEED_TERMS)


def _swinging(scene: Scene, velocity: Array, half: float) -> Array:
    """Return how fast each column swings to and fro, with a turn every `half` seconds.

    A swing moves one way now, and moved the other way half a swing ago. A single turn of the head
    does not. One that did so twice running counts for much more.
    """
    before = scene.earlier(velocity, half)
    once = np.maximum(np.maximum(np.minimum(velocity, -before), np.minimum(-velocity, before)), 0)
    return once / 4 + np.minimum(once, scene.earlier(once, half))


def _cue(part: str) -> str:
    return f"{in_words(part)} movement"
