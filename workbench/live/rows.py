"""Checks one actor's poses at one moment, and converts them to OpenXR's axes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from workbench.errors import InputError
from workbench.live.columns import LARGEST
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY, Axes
from workbench.motion.recording import CHARACTER, Recording
from workbench.motion.signals import event_channels
from workbench.motion.track import POSE_FIELDS

Numbers = Sequence[float]


class Row(NamedTuple):
    """One actor's data at one moment, in OpenXR's axes. Whatever is not tracked is left out.

    Attributes:
        positions: Each part's position, in metres.
        rotations: Each part's unit xyzw quaternion, if it has one.
        channels: Each channel's value.
    """

    positions: dict[str, Numbers]
    rotations: dict[str, Numbers]
    channels: dict[str, float]

    def items(self) -> Iterator[tuple[str, Numbers]]:
        """List the parts and then the channels.

        Yields:
            Each one's name and its numbers: seven or three for a part, and one for a channel.
        """
        for part, position in self.positions.items():
            yield part, [*position, *self.rotations.get(part, ())]
        for channel, value in self.channels.items():
            yield channel, [value]


class RowMaker:
    """Converts numbers in `axes` to a `Row`, in plain Python, as NumPy is slower on so few."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._vector = _multiplier(axes.vector(np.eye(3)))
        self._spin = _multiplier(axes.spin(np.eye(3)))
        self._rotation = _multiplier(axes.rotation(np.eye(4)))

    def __call__(self, given: Mapping[str, Numbers]) -> Row:
        """Return the row for `given`, in which a part has 7 or 3 numbers and a channel has 1.

        A part that is all zeros, or whose position has a NaN, is not tracked.
        """
        row = Row({}, {}, {})
        for name, numbers in given.items():
            if len(numbers) == 1:
                if abs(numbers[0]) < LARGEST:
                    row.channels[name] = float(numbers[0])
            elif len(numbers) not in (3, 7):
                raise InputError(
                    f"{name} has {len(numbers)} numbers. A part takes 7, or 3 for a position "
                    "alone, and a channel takes 1."
                )
            elif any(numbers) and math.hypot(*numbers[:3]) < LARGEST:
                row.positions[name] = position = self._vector(numbers)
                position[1] += self._axes.lift
                if 1e-6 <= (size := math.hypot(*(turn := numbers[3:]))) < LARGEST:
                    x, y, z, w = self._rotation(turn)
                    row.rotations[name] = [x / size, y / size, z / size, w / size]
        for names, convert in ((VELOCITY, self._vector), (ANGULAR_VELOCITY, self._spin)):
            if names[0] in row.channels and all(name in row.channels for name in names):
                converted = convert([row.channels[name] for name in names])
                row.channels.update(zip(names, converted, strict=True))
        return row


def poses_by_actor(poses: Any) -> dict[str, dict[str, Numbers]]:
    """Group `poses` by actor and then by part or channel, with the character first.

    `poses` is like `{"user.head": seven numbers}`, or is a row of the plain table.
    """
    if not hasattr(poses, "items"):
        raise InputError(f'Give poses like {{"user.head": seven numbers}} (found {poses!r:.60}).')
    actors: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in poses.items():
        if key == "time":
            continue
        actor, name, field = _parse_key(key)
        try:
            # A table's row has many single floats, for which NumPy would take most of the time.
            numbers = [value] if type(value) is float else np.asarray(value, float).ravel().tolist()
            if field is None:
                actors[actor][name] = numbers
            else:
                [actors[actor].setdefault(name, [math.nan] * len(POSE_FIELDS))[field]] = numbers
        except (TypeError, ValueError):
            raise InputError(f"{key} must be numbers (found {value!r:.60}).") from None
    return dict(sorted(actors.items(), key=lambda item: item[0] != CHARACTER))


@lru_cache(4096)
def _parse_key(key: object) -> tuple[str, str, int | None]:
    """Split a key into its actor, its part or channel, and any index in `POSE_FIELDS`."""
    actor, name, *field = [*str(key).split("."), ""][: max(str(key).count(".") + 1, 2)]
    if not (actor and name) or len(field) > 1 or (field and field[0] not in POSE_FIELDS):
        raise InputError(
            f"{key!r} is not a name like user.head, user.head.px or user.trigger. "
            "Rotations must be quaternions."
        )
    return actor, name, POSE_FIELDS.index(field[0]) if field else None


def rows_of(recording: Recording) -> Iterator[tuple[float, dict[str, dict[str, Numbers]]]]:
    """Yield each frame's time and each actor's tracked numbers, with the character first."""
    series: dict[str, dict[str, np.ndarray]] = {}
    for name in sorted(recording.actors, key=lambda name: name != CHARACTER):
        actor = recording.actors[name]
        series[name] = {part: track.poses for part, track in actor.parts.items()}
        events = {} if name == CHARACTER else event_channels(recording, name)
        series[name] |= {k: np.asarray(x)[:, None] for k, x in {**events, **actor.channels}.items()}
        if name != CHARACTER:
            series[name]["height"] = np.full((len(recording.time), 1), recording.height(name))
    for frame, time in enumerate(recording.time.tolist()):
        known: dict[str, dict[str, Numbers]] = {}
        for name, arrays in series.items():
            rows = ((key, data[frame].tolist()) for key, data in arrays.items())
            tracked = ((key, row) for key, row in rows if not math.isnan(row[0]))
            known[name] = {key: row[:3] if math.isnan(row[-1]) else row for key, row in tracked}
        yield time, known


def _multiplier(matrix: np.ndarray) -> Callable[[Numbers], list[float]]:
    """Return a function that multiplies a row vector by a 3 by 3 or 4 by 4 `matrix`."""
    columns = [[(n, x) for n, x in enumerate(column) if x] for column in matrix.T.tolist()]
    # Most axes only reorder and scale the numbers, which is far quicker without a loop.
    match columns:
        case [[(i, a)], [(j, b)], [(k, c)]]:
            return lambda row: [row[i] * a, row[j] * b, row[k] * c]
        case [[(i, a)], [(j, b)], [(k, c)], [(m, d)]]:
            return lambda row: [row[i] * a, row[j] * b, row[k] * c, row[m] * d]
    return lambda row: [sum(row[n] * x for n, x in terms) for terms in columns]
