"""The plotly figure of trails or a heatmap, seen from above."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from workbench.errors import InputError, not_found, number_text
from workbench.evaluation.charts import escape_for_plotly
from workbench.labels.colours import value_colour
from workbench.motion.context import Room
from workbench.progress import Progress
from workbench.project.storage.stores import Stores
from workbench.project.world.heatmap_tables import HEAT_KINDS, check_cell
from workbench.project.world.levels import all_levels
from workbench.project.world.surveys import HeatKind, Place, Survey, place_names
from workbench.project.world.zones import all_zones
from workbench.world.heatmaps import heat_cells
from workbench.world.solids import furniture_box, rectangle
from workbench.world.trails import PersonPoints, trail_segments

_SHOWN = ("trails", *HEAT_KINDS)
_MOST_PANELS, _MOST_COLUMNS, _MOST_SEGMENTS, _MOST_SQUARES = 24, 3, 20_000, 1_000_000
_WALL_METRES = 0.7
"""A level is drawn where it crosses a plane this far below the people's heads."""
_TRAIL, _ZONE, _WALL = "#2b3a55", "#4f46d6", "#9aa1ad"

_Paths = Sequence[tuple[PersonPoints, np.ndarray]]


def plan_figure(
    stores: Stores,
    show: str,
    recordings: Sequence[str] | None,
    attitude: str | None,
    cell: float,
    progress: Progress,
) -> go.Figure:
    """Return the figure that `Project.plot_plan` describes."""
    if show not in _SHOWN:
        raise not_found("kind of plan", show, _SHOWN)
    check_cell(cell)
    kind: HeatKind = "looked" if show == "looked" else "stood"
    survey = Survey(stores)
    paths = survey.paths(kind, recordings, attitude, progress)
    heads = survey.paths("stood", recordings, None, progress)
    values = [""] if attitude is None else stores.attitudes.find(attitude)[1].values
    places = place_names(paths)
    panels = [(place, value) for place in places for value in range(len(values))]
    if not 0 < len(panels) <= _MOST_PANELS:
        raise InputError(
            f"A plan has 1 to {_MOST_PANELS} panels, one for each level and value, and this would "
            f"have {len(panels)}. Choose other recordings, or leave out the attitude."
        )
    columns = min(len(values) if len(values) > 1 else len(panels), _MOST_COLUMNS)
    titles = [[places[place]] * (len(places) > 1) + [values[value]] for place, value in panels]
    texts = [escape_for_plotly(": ".join(filter(None, title))) or " " for title in titles]
    rows = math.ceil(len(panels) / columns)
    figure = make_subplots(rows, columns, subplot_titles=texts, vertical_spacing=0.2 / rows)
    for number, (place, value) in enumerate(panels):
        own = [(p.own, np.where(p.values == value, 0, -1)) for p in paths if p.place == place]
        colour = _TRAIL if attitude is None else value_colour(value)
        drawn = _trails(own, colour) if show == "trails" else _heat(own, stores.rate, cell)
        walls = _walls(stores, place, [path.own for path in heads if path.place == place])
        panel = {"row": number // columns + 1, "col": number % columns + 1}
        for trace in (drawn, _lines(walls, _WALL, 1), *_zones(stores)):
            figure.add_trace(trace, **panel)
        first = panels.index((place, 0))
        same = {axis: f"{axis}{first + 1 if first else ''}" for axis in "xy" if first < number}
        figure.update_xaxes(title_text="x (m)", matches=same.get("x"), **panel)
        anchor = None if same else f"x{number + 1 if number else ''}"
        figure.update_yaxes(title_text="z (m)", matches=same.get("y"), scaleanchor=anchor, **panel)
    figure.update_yaxes(autorange="reversed", zeroline=False, showgrid=False)
    figure.update_xaxes(zeroline=False, showgrid=False)
    ticks = np.arange(-2, 7)
    bar = {"title": f"seconds in each<br>{number_text(cell)} m square", "tickvals": ticks.tolist()}
    bar["ticktext"] = [number_text(10.0**tick, 7) for tick in ticks]
    return figure.update_layout(
        template="none",
        height=60 + 400 * rows,
        showlegend=False,
        margin={"l": 52, "r": 8, "t": 36, "b": 44},
        coloraxis={"colorscale": "Magma_r", "colorbar": bar},
    )


def _trails(paths: _Paths, colour: str) -> go.Scatter:
    segments, values = trail_segments(paths, _MOST_SEGMENTS)
    return _lines(segments[values == 0], colour, 1.2)


def _heat(paths: _Paths, rate: float, cell: float) -> go.Heatmap:
    """Return the seconds in each square, at any height, on a logarithmic scale of colours."""
    cells = heat_cells(paths, rate, cell)
    squares = np.floor(cells.centres[:, ::2] / cell).astype(int)
    if not len(squares):
        return go.Heatmap(coloraxis="coloraxis")
    # The empty border gives a single square its width.
    low, size = squares.min(axis=0) - 1, np.ptp(squares, axis=0) + 3
    if size.astype(float).prod() > _MOST_SQUARES:
        raise InputError(
            f"The plan would be {size[0]:,} by {size[1]:,} squares, and the limit is "
            f"{_MOST_SQUARES:,} in all. Give a larger cell."
        )
    seconds = np.zeros(size)
    np.add.at(seconds, tuple((squares - low).T), cells.seconds)
    x, z = ((start + np.arange(count) + 0.5) * cell for start, count in zip(low, size, strict=True))
    tip = "%{customdata:.1f} s at x %{x:.1f}, z %{y:.1f}<extra></extra>"
    shade = np.log10(np.where(seconds > 0, seconds, np.nan)).T
    options = {"coloraxis": "coloraxis", "hovertemplate": tip, "hoverongaps": False}
    return go.Heatmap(x=x, y=z, z=shade, customdata=seconds.T, **options)


def _walls(stores: Stores, place: Place, heads: Sequence[PersonPoints]) -> np.ndarray:
    """Return segments [segments, 2 ends, 2] that outline a room, or a level near the people."""
    if isinstance(place, Room):
        outlines = [rectangle(np.zeros(2), np.array(place.size[::2]), 0)]
        outlines += [furniture_box(piece)[0] for piece in place.furniture]
        return np.concatenate([np.stack([one, np.roll(one, -1, 0)], axis=1) for one in outlines])
    points = np.concatenate([own.points for own in heads])
    if place is None or not len(points):
        return np.empty((0, 2, 2))
    corners = all_levels(stores)[place].corners
    above = corners[:, :, 1] - (np.median(points[:, 1]) - _WALL_METRES)
    triangles, starts = np.nonzero((above > 0) != np.roll(above > 0, -1, axis=1))
    start, end = (triangles, starts), (triangles, (starts + 1) % 3)
    share = (above[start] / (above[start] - above[end]))[:, None]
    segments = (corners[start] + share * (corners[end] - corners[start]))[:, ::2].reshape(-1, 2, 2)
    gaps = np.linalg.norm(segments.mean(axis=1) - points[:, ::2].mean(axis=0), axis=1)
    return segments[np.argsort(gaps)[:_MOST_SEGMENTS]]


def _zones(stores: Stores) -> list[go.Scatter]:
    traces = []
    for zone in all_zones(stores).values():
        x, z = np.array([*zone.corners, zone.corners[0]]).T
        label = {"text": [escape_for_plotly(zone.name)], "textfont_color": _ZONE}
        traces.append(go.Scatter(x=x, y=z, mode="lines", line_color=_ZONE, hoverinfo="skip"))
        middle = {"x": [x[1:].mean()], "y": [z[1:].mean()]}
        traces.append(go.Scatter(**middle, mode="text", hoverinfo="skip", **label))
    return traces


def _lines(segments: np.ndarray, colour: str, width: float) -> go.Scatter:
    x, z = np.insert(segments, 2, np.nan, axis=1).reshape(-1, 2).T
    return go.Scatter(
        x=x, y=z, mode="lines", line={"color": colour, "width": width}, hoverinfo="skip"
    )
