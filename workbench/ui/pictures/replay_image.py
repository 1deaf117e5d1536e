"""Draws one moment of a recording as a PNG: a simple view of the people and the furniture.

The browser draws the real replay. This needs none, so it also works in a script.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PIL import ImageColor

from workbench.features.geometry import forward
from workbench.motion.context import Furniture
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.signals import GAZE
from workbench.ui.pictures.canvas import INK, SOFT_INK, Canvas
from workbench.world.origin import replay_origin

_SKY, _GRID, _SHADOW = "#eceff3", "#d3d8e0", "#00000022"
_PERSON, _OTHER_PERSON, _CHARACTER = "#5b54e0", "#7d8594", "#d55e00"
_HEAD_METRES, _PART_METRES, _GAZE_METRES = 0.12, 0.045, 0.6
_ELEVATION = np.radians(22)
_UP = np.array([0.0, 1, 0])
# A drawing has a depth, so that the farthest can be drawn first.
Drawing = tuple[float, Callable[[], None]]


class _Camera:
    """An orthographic view from the side and above, which fits some heads [heads, 3] in."""

    def __init__(self, heads: np.ndarray, floor: float, width: int, height: int) -> None:
        self.floor = floor
        self.centre = np.array([*heads.mean(axis=0)[:1], floor + 0.9, heads[:, 2].mean()])
        across = heads[-1] - heads[0]
        yaw = np.arctan2(across[2], across[0]) + 0.45
        right = np.array([np.cos(yaw), 0, np.sin(yaw)])
        self.towards = np.cross(right, _UP) * np.cos(_ELEVATION) + _UP * np.sin(_ELEVATION)
        self.reach = max(float(np.linalg.norm(heads - self.centre, axis=1).max()), 1.0)
        self.scale = min(width / (2 * self.reach + 2), height / (self.reach * 0.6 + 2.4))
        self._axes = np.array([right, np.cross(right, self.towards)]).T * self.scale
        self._middle = np.array([width, height]) / 2

    def pixels(self, points: np.ndarray) -> np.ndarray:
        """Return where points [..., 3] in metres are in the image, [..., 2]."""
        return np.asarray((points - self.centre) @ self._axes + self._middle)

    def depth(self, point: np.ndarray) -> float:
        """Return a number that is greater for a point that is nearer."""
        return float(point[[0, 2]] @ self.towards[[0, 2]])


def replay_png(
    recording: Recording, person: str, time: float, title: str, width: int, height: int
) -> bytes:
    """Return an image of the frame nearest to `time`, with `person` picked out in colour."""
    frame, origin = int(np.abs(recording.time - time).argmin()), replay_origin(recording)
    heads = [
        a.parts["head"].position[frame] for a in recording.actors.values() if "head" in a.parts
    ]
    tracked = np.array([head for head in heads if not np.isnan(head[0])] or [origin])
    camera, canvas = _Camera(tracked, origin[1], width, height), Canvas(width, height, _SKY)
    _draw_grid(canvas, camera)
    room = recording.context.room
    drawings = [d for item in (room.furniture if room else ()) for d in _box(canvas, camera, item)]
    for name, actor in recording.actors.items():
        colour = {CHARACTER: _CHARACTER, person: _PERSON}.get(name, _OTHER_PERSON)
        drawings += _body(canvas, camera, name, actor, frame, colour)
    for _, draw in sorted(drawings, key=lambda drawing: drawing[0]):
        draw()
    minutes, seconds = divmod(round(float(recording.time[frame]), 1), 60)
    canvas.text(12, 16, f"{title} at {minutes:.0f}:{seconds:04.1f}")
    if all(np.isnan(head[0]) for head in heads):
        canvas.text(width / 2, height / 2, "Nobody is tracked at this moment.", SOFT_INK, "mm")
    return canvas.png()


def _draw_grid(canvas: Canvas, camera: _Camera) -> None:
    """Draw the floor as lines a metre apart."""
    x, _, z = np.round(camera.centre)
    reach = min(int(camera.reach) + 4, 40)
    for step in range(-reach, reach + 1):
        for ends in ([(step, -reach), (step, reach)], [(-reach, step), (reach, step)]):
            points = np.array([(x + dx, camera.floor, z + dz) for dx, dz in ends])
            canvas.line(camera.pixels(points), _GRID)


def _box(canvas: Canvas, camera: _Camera, item: Furniture) -> Iterator[Drawing]:
    """Yield the drawing of a piece of furniture, as a box that people can be seen through."""
    cos, sin = np.cos(np.radians(item.turn)), np.sin(np.radians(item.turn))
    axes = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) * np.array(item.size)[:, None] / 2
    centre, (red, green, blue, *_) = item.position + axes[1], ImageColor.getrgb(item.colour)
    for number, opacity in enumerate((90, 50, 70)):
        normal, first, second = np.roll(axes, -number, axis=0)
        middle = centre + normal * np.sign(normal @ camera.towards)
        corners = middle + np.array(
            [first + second, first - second, -first - second, second - first]
        )
        colour = f"#{red:02x}{green:02x}{blue:02x}{opacity:02x}"
        yield camera.depth(centre), partial(canvas.polygon, camera.pixels(corners), colour)


def _body(
    canvas: Canvas, camera: _Camera, name: str, actor: Actor, frame: int, colour: str
) -> Iterator[Drawing]:
    """Yield the drawing of an actor whose head is tracked: its parts, and where it looks."""
    if "head" not in actor.parts or np.isnan(actor.parts["head"].position[frame, 0]):
        return
    head, rotation = actor.parts["head"].position[frame], actor.parts["head"].rotation[[frame]]
    foot = np.array([head[0], camera.floor, head[2]])

    def draw() -> None:
        turns = np.linspace(0, 2 * np.pi, 24)
        ring = foot + 0.25 * np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)])
        canvas.polygon(camera.pixels(ring), _SHADOW)
        canvas.line(camera.pixels(np.array([head, foot])), colour + "55", 0.1 * camera.scale)
        for part, track in actor.parts.items():
            if part != GAZE and not np.isnan((position := track.position[frame])[0]):
                if part.endswith("_hand"):
                    arm = camera.pixels(np.array([head - 0.25 * _UP, position]))
                    canvas.line(arm, colour + "55", 0.05 * camera.scale)
                metres = _HEAD_METRES if part == "head" else _PART_METRES
                canvas.disc(camera.pixels(position), metres * camera.scale, colour)
        if not np.isnan(rotation).any():
            gaze = np.array([head, head + _GAZE_METRES * forward(rotation)[0]])
            canvas.line(camera.pixels(gaze), INK, 1.5)
        x, y = camera.pixels(head)
        canvas.text(x, y - _HEAD_METRES * camera.scale - 10, name, INK, "mm")

    yield camera.depth(head), draw
