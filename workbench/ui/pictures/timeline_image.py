"""Draws a timeline's lanes as a PNG, which a saved notebook shows in place of the widget."""

from collections.abc import Sequence

import numpy as np

from workbench.labels.colours import value_colour
from workbench.ui.pictures.canvas import INK, SOFT_INK, Canvas
from workbench.ui.pictures.timeline_lanes import curve_of
from workbench.ui.state.lane_data import PackedLane

_WIDTH, _GUTTER, _LANE, _GAP, _RULER = 960, 170, 32, 4, 26
_TRACK = _WIDTH - _GUTTER - 10
_TICK_SECONDS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)


def timeline_png(title: str, duration: float, lanes: Sequence[PackedLane]) -> bytes:
    """Return an image of the lanes under a ruler."""
    canvas = Canvas(_WIDTH, _RULER + len(lanes) * (_LANE + _GAP), "#ffffff")
    canvas.text(8, _RULER / 2, title[:22])
    every = next((step for step in _TICK_SECONDS if duration / step <= 12), _TICK_SECONDS[-1])
    for time in range(0, int(duration * 0.97) + 1, every):
        x = _GUTTER + time / duration * _TRACK
        canvas.line([(x, 6), (x, _RULER)], "#d8dce3")
        canvas.text(x + 4, _RULER / 2, f"{time // 60}:{time % 60:02}", SOFT_INK)
    for number, lane in enumerate(lanes):
        top = _RULER + number * (_LANE + _GAP)
        canvas.text(8, top + _LANE / 2, lane["title"][:24], SOFT_INK)
        canvas.box(_GUTTER, top, _GUTTER + _TRACK, top + _LANE, "#f1f3f6")
        (_draw_curve if "curve" in lane else _draw_spans)(canvas, lane, top, duration)
    return canvas.png()


def _draw_curve(canvas: Canvas, lane: PackedLane, top: float, duration: float) -> None:
    times, values = curve_of(lane)
    low, high = np.nanmin(values), np.nanmax(values)
    heights = top + _LANE - 2 - (values - low) / (high - low or 1) * (_LANE - 4)
    points = np.column_stack([_GUTTER + times / duration * _TRACK, heights])
    for stretch in np.split(points, np.flatnonzero(np.diff(np.isnan(values))) + 1):
        if not np.isnan(stretch).any():
            canvas.line(stretch, INK)


def _draw_spans(canvas: Canvas, lane: PackedLane, top: float, duration: float) -> None:
    for start, end, value in sorted(lane.get("spans", ()), key=lambda span: span[0] == span[1]):
        left, right = _GUTTER + np.clip([start, end], 0, duration) / duration * _TRACK
        name, least = lane["values"][value], 1 if end > start else 3
        canvas.box(left, top, max(right - 1, left + least), top + _LANE, value_colour(value))
        if canvas.text_width(name) + 10 < right - left:
            canvas.text(left + 5, top + _LANE / 2, name, INK if value else "#ffffff")
