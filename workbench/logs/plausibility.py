"""Finds signs that a log was read in the wrong units or axes, or lacks what models need."""

from collections.abc import Iterator

import numpy as np

from workbench.errors import listing, number_text
from workbench.logs.assembly.body import facing_along
from workbench.logs.assembly.placeholders import out_of_reach
from workbench.logs.columns.rotations import rotate_vectors, to_quaternions
from workbench.logs.inference.space import finite_percentile
from workbench.logs.log import Log
from workbench.logs.mapping import FORWARD_AXES, LogMapping
from workbench.motion.axes import AXES, Axes
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.track import Track

_HEAD_METRES = (0.5, 2.6)
_USUAL_HEAD_METRES = 1.6
_MAX_REACH_METRES = 1.3
_RATES = (0.2, 1500)
_MAX_SPEEDS = {"head": 6.0, "left_hand": 8.0, "right_hand": 8.0}
"""The highest plausible speed of each part in m/s, at the 95th percentile of its speeds."""
_FAR_METRES = 500
_SAMPLE_ROWS = 3000


def misreading_warnings(
    recording: Recording, *, floor_known: bool, axes: Axes = AXES["openxr"]
) -> Iterator[str]:
    """Yield a warning for each sign that a recording was misread.

    Each is a sentence without its subject, which is the recording's name. None is certain enough to
    refuse the recording. Head heights are checked only if `floor_known`. The advice is given in
    the log's own `axes`.
    """
    if recording.rate < _RATES[0]:
        yield f"has a frame only every {1 / recording.rate:,.0f} s. Is its time in seconds?"
    if recording.rate > _RATES[1]:
        yield f"has {recording.rate:,.0f} frames a second. Is its unit of time right?"
    first_of_kind: dict[str, str] = {}
    for person in recording.people:
        for kind, text in _person_warnings(recording, recording.actors[person], floor_known, axes):
            first_of_kind.setdefault(kind, text)
    yield from first_of_kind.values()
    zeroed = [
        f"{name}.{part}"
        for name, actor in recording.actors.items()
        for part, track in actor.parts.items()
        if part.endswith("hand") and (~track.position.any(axis=1)).sum() > 1
    ]
    if zeroed:
        yield f"has {listing(zeroed)} at 0, 0, 0. If that means untracked, leave the cells empty."


def data_notes(recording: Recording) -> Iterator[str]:
    """Yield a note on each limit of a correctly read recording, such as having no character.

    Each is a sentence without its subject, which is the recording's name.
    """
    character = recording.actors.get(CHARACTER)
    if character is None or "head" not in character.parts:
        yield (
            "has no character.head, so models cannot tell who is facing the character. "
            "Place the character on the Import page, or with --character X Y Z."
        )
    heads = {person: recording.actors[person].parts["head"] for person in recording.people}
    if no_rotation := [person for person, head in heads.items() if np.isnan(head.rotation).all()]:
        who = "the person" if len(heads) == 1 else listing(no_rotation)
        yield (
            f"does not say which way the head points for {who}. "
            "A model can use how they move, but not where they look."
        )
    if any(
        _has_far_placeholders(track, heads[person])
        for person in heads
        for part, track in recording.actors[person].parts.items()
        if part.endswith("hand")
    ):
        yield (
            "has a hand that holds one pose far from the head, as if it was lost. "
            "--placeholders untracked leaves such poses out."
        )
    away = finite_percentile(np.hypot(*next(iter(heads.values())).position[:, ::2].T))
    if away > _FAR_METRES:
        yield f"is {away / 1000:,.1f} km from its origin. That is kept, and the replay goes to it."


def hand_placement(actor: Actor) -> tuple[float, float]:
    """Return two shares of frames: with hands before the head, and with the left on the left.

    A share is NaN if too few frames are tracked.
    """
    head = actor.parts["head"]
    rows = _sample_rows(len(head))
    hands = _hand_positions(actor, rows)
    right = rotate_vectors(head.rotation[rows], np.array([1.0, 0, 0]))
    forward = np.cross([0, 1, 0], right)
    ahead = [((hand - head.position[rows]) * forward).sum(axis=1) + 0.12 for hand in hands]
    apart = [((hands[1] - hands[0]) * right).sum(axis=1)] if len(hands) == 2 else []
    return _share_above_zero(ahead), _share_above_zero(apart)


def hand_offset(actor: Actor) -> tuple[float, float]:
    """Return how many metres the hands usually are from the head, and below it, or two NaNs."""
    head = actor.parts["head"]
    rows = _sample_rows(len(head))
    hands = _hand_positions(actor, rows)
    offset = np.vstack([np.empty((0, 3)), *(hand - head.position[rows] for hand in hands)])
    return finite_percentile(np.linalg.norm(offset, axis=1)), -finite_percentile(offset[:, 1])


def _hand_positions(actor: Actor, rows: np.ndarray) -> list[np.ndarray]:
    """Return the positions [rows, 3] of each hand that the actor has, the left first."""
    return [actor.parts[p].position[rows] for p in ("left_hand", "right_hand") if p in actor.parts]


def _person_warnings(
    recording: Recording, actor: Actor, floor_known: bool, axes: Axes
) -> Iterator[tuple[str, str]]:
    """Yield the kind and the text of each warning about one person's height, reach or motion."""
    head, rows = actor.parts["head"], _sample_rows(len(recording.time))
    height = finite_percentile(head.position[rows, 1])
    if below := _part_above_head(actor, rows):
        question = "Are its axes right? Cameras, such as azure_kinect, have Y down."
        yield "height", f"has a head that is below its {below}. {question}"
    elif floor_known and (height <= _HEAD_METRES[0] or height >= _HEAD_METRES[1]):
        advice = _height_advice(actor, height, axes)
        yield "height", f"has heads {height:,.2f} m above the floor. {advice}"
    for part, fastest in _MAX_SPEEDS.items():
        if part not in actor.parts or _has_far_placeholders(actor.parts[part], head):
            continue
        position = actor.parts[part].position
        reach = finite_percentile(np.linalg.norm(position[rows] - head.position[rows], axis=1))
        if reach > _MAX_REACH_METRES and position.any(axis=1).all():
            question = "Is its scale right, or is the hand relative to another part?"
            yield "reach", f"has a hand {reach:,.2f} m from the head. {question}"
        if (speed := _fast_speed(recording, position)) > fastest:
            title, question = part.replace("_", " "), "Are its units of length and time right?"
            yield "speed", f"has a {title} that often moves at {speed:,.0f} m/s. {question}"
    # These are the usual heights of the head's own X axis (right) and Y axis (up).
    lean, upright = (
        finite_percentile(rotate_vectors(head.rotation[rows], axis)[:, 1]) for axis in np.eye(2, 3)
    )
    if upright < 0.3:
        yield (
            "upright",
            (
                "has a head that is mostly not upright. Are its axes and rotations right? "
                "If its tracker was worn askew, --forward says which of its axes points ahead."
            ),
        )
        return
    if abs(lean) > 1 / 3:
        degrees = abs(np.degrees(np.arcsin(np.clip(lean, -1, 1))))
        question = "Are its rotations right?"
        yield "lean", f"has a head that mostly leans {degrees:.0f}° sideways. {question}"
    ahead, sided = hand_placement(actor)
    if (ahead <= 0.75 or sided <= 0.75) and (forward := _forward_by_hands(actor, axes)):
        advice = f"If the tracker's own {forward} points ahead, give --forward={forward}."
        yield "forward", f"has a head that faces away from where its hands are. {advice}"
    elif ahead < 0.25:
        question = "Are its axes right?"
        yield "behind", f"has hands behind the head {1 - ahead:.0%} of the time. {question}"
    elif sided < 0.2:
        question = "Are its axes right? If they are, the log may have its hands swapped."
        yield "sides", f"has the left hand on the right {1 - sided:.0%} of the time. {question}"


def _part_above_head(actor: Actor, rows: np.ndarray) -> str:
    """Return the name of the hips or a leg's joint if it is usually above the head, or nothing."""
    head = actor.parts["head"].position[rows, 1]
    for part, track in actor.parts.items():
        is_low = part.endswith(("hips", "_hip", "_knee", "_ankle", "_foot"))
        if is_low and finite_percentile(track.position[rows, 1] - head) > 0.2:
            return part.replace("_", " ")
    return ""


def _height_advice(actor: Actor, height: float, axes: Axes) -> str:
    """Return what to do about a head at an unnatural `height`, in metres.

    Hands that are within reach and below the head show that the axes and the units are right.
    """
    if axes.is_sensor:
        return "Is --sensor-height right?"
    floor = round(height - _USUAL_HEAD_METRES, 1)
    option = f"--floor {number_text((floor - axes.lift) / axes.metres_per_unit, commas=False)}"
    reach, drop = hand_offset(actor)
    is_body = 0.15 < reach < 1 and drop > 0.1
    doubt = "" if is_body else "Is that the head, and are its axes and units right? "
    if abs(height) < 1:
        return f"{doubt}If its origin is at eye level, give {option}."
    if is_body:
        return f"The floor seems to be near {number_text(floor)} m. If so, give {option}."
    return f"{doubt}If the floor is near {number_text(floor)} m, give {option}."


def _forward_by_hands(actor: Actor, axes: Axes) -> str:
    """Return the head tracker's own axis that the hands show to be ahead, if it is not the usual.

    A rigid body in a motion capture lab faces whichever way it lay when it was defined.
    """
    rows = _sample_rows(len(actor.parts["head"]))
    actor = Actor({n: Track(t.position[rows], t.rotation[rows]) for n, t in actor.parts.items()})
    head, usual = actor.parts["head"], np.array([0.0, 0, -1])
    for axis in FORWARD_AXES:
        direction = axes.direction_of(axis)
        if not direction[1] and (direction != usual).any():
            trial = Actor({**actor.parts, "head": facing_along(head, direction)})
            if all(share > 0.9 for share in hand_placement(trial)):
                return axis
    return ""


def euler_order_warning(log: Log, mapping: LogMapping, axes: Axes) -> str:
    """Return a warning if a head is far more level in three.js's order of angles, or in WebXR's.

    The two conventions are the same in all else, so nothing but this shows a wrong choice.
    """
    other = {"openxr": "threejs", "threejs": "openxr"}.get(axes.name)
    head = (mapping.parts or {}).get("user.head")
    if (
        not other
        or mapping.euler_order
        or not head
        or head.rotation_as not in ("degrees", "radians")
    ):
        return ""
    angles = log.stacked(head.rotation)
    angles = angles[_sample_rows(len(angles))]
    leans = []
    for convention in (axes, AXES[other]):
        rotation = to_quaternions(angles, head.rotation_as, convention)
        leans.append(finite_percentile(np.abs(rotate_vectors(rotation, np.eye(3)[0])[:, 1]), 90))
    if not leans[0] > max(2.5 * leans[1], 0.25):
        return ""
    return (
        f"The head in {log.path.name} stays level only if its angles are in another order, "
        f"which --axes {other} gives."
    )


def _has_far_placeholders(hand: Track, head: Track) -> bool:
    """Return whether a hand often holds a fixed pose out of the head's reach.

    Such placeholders, if they were kept, would look like a wrong scale and a great speed.
    """
    rows = _sample_rows(len(hand))
    few = [Track(track.position[rows], track.rotation[rows]) for track in (hand, head)]
    held = out_of_reach(*few) & few[0].position.any(axis=1)
    return bool(held.sum() > 0.02 * few[0].tracked.sum())


def _fast_speed(recording: Recording, position: np.ndarray) -> float:
    """Return the 95th percentile of the speed of `position` [frames, 3], in m/s.

    Speeds are measured over a tenth of a second, because single frames are noisy.
    """
    lag = min(max(round(recording.rate / 10), 1), len(position) - 1)
    rows = _sample_rows(len(position) - lag)
    moved = np.linalg.norm(position[rows + lag] - position[rows], axis=1)
    speeds = moved / (recording.time[rows + lag] - recording.time[rows])
    return finite_percentile(speeds, 95) if np.isfinite(speeds).sum() > 20 else 0.0


def _sample_rows(count: int) -> np.ndarray:
    """Return a few thousand evenly spaced indices below `count`, or all if there are fewer."""
    return np.arange(0, count, max(count // _SAMPLE_ROWS, 1))


def _share_above_zero(series: list[np.ndarray]) -> float:
    """Return the share of the finite values in `series` above 0, or NaN if too few are finite."""
    values = np.concatenate([[], *series])
    known = values[np.isfinite(values)]
    return float(np.mean(known > 0)) if len(known) > max(20, len(values) / 10) else np.nan
