"""Draws a timeline's lanes as a plotly figure."""

from collections.abc import Sequence

import plotly.graph_objects as go

from workbench.evaluation.charts import escape_for_plotly
from workbench.labels.colours import value_colour
from workbench.ui.pictures.timeline_lanes import curve_of
from workbench.ui.state.lane_data import PackedLane

_CURVE_PIXELS, _SPANS_PIXELS, _GAP_PIXELS, _MARGIN_PIXELS = 80, 30, 12, 50
# This can be seen on a light page and on a dark one.
_INK = "#737c8c"


def timeline_figure(title: str, duration: float, lanes: Sequence[PackedLane]) -> go.Figure:
    """Return a figure with a row for each lane, whose one x axis is the time in seconds."""
    heights = [_CURVE_PIXELS if "curve" in lane else _SPANS_PIXELS for lane in lanes]
    total = sum(heights) + _GAP_PIXELS * len(lanes) or _SPANS_PIXELS
    figure = go.Figure(
        layout={
            "template": "none",
            "title": {"text": escape_for_plotly(title), "x": 0.01, "font_size": 14},
            "height": total + 2 * _MARGIN_PIXELS,
            "margin": {"l": 190, "r": 20, "t": _MARGIN_PIXELS, "b": _MARGIN_PIXELS},
            "barmode": "overlay",
            "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
            "xaxis": {"title": "seconds", "range": [0, duration], "anchor": "free", "position": 0},
        }
    )
    top = total
    for number, (lane, height) in enumerate(zip(lanes, heights, strict=True), 1):
        suffix, domain = number if number > 1 else "", [(top - height) / total, top / total]
        axis = {"domain": domain, "visible": "curve" in lane, "nticks": 3, "zeroline": False}
        figure.update_layout({f"yaxis{suffix}": axis})
        figure.add_traces([trace.update(yaxis=f"y{suffix}") for trace in _traces(lane)])
        place = {
            "x": 0,
            "xref": "paper",
            "y": sum(domain) / 2,
            "yref": "paper",
            "yanchor": "middle",
        }
        text = escape_for_plotly(lane["title"][:26])
        figure.add_annotation(text=text, xanchor="right", xshift=-36, showarrow=False, **place)
        top -= height + _GAP_PIXELS
    # A value has one entry in the legend, though several lanes may show it.
    listed: set[str] = set()
    for trace in figure.select_traces({"type": "bar"}):
        trace.showlegend = bool(trace.name) and trace.legendgroup not in listed and len(listed) < 9
        listed.add(trace.legendgroup)
    return figure


def _traces(lane: PackedLane) -> list[go.Scatter | go.Bar]:
    """Return a lane's curve, or its bars for each value and the marks for its moments."""
    if "curve" in lane:
        times, values = curve_of(lane)
        name, line = escape_for_plotly(lane["title"]), {"color": _INK, "width": 1}
        return [go.Scatter(x=times, y=values, name=name, mode="lines", line=line, showlegend=False)]
    names = [escape_for_plotly(value) for value in lane.get("values", ())]
    spans = [span for span in lane.get("spans", ()) if span[1] > span[0]]
    traces = []
    for value in sorted({value for *_, value in spans}):
        starts, ends, _ = zip(*(span for span in spans if span[2] == value), strict=True)
        bars = go.Bar(
            name=names[value],
            legendgroup=f"{value} {names[value]}",
            orientation="h",
            base=starts,
            x=[end - start for start, end in zip(starts, ends, strict=True)],
            y=[0] * len(starts),
            width=1,
            marker={"color": value_colour(value), "line_width": 0},
            hovertemplate="%{base:.1f} to %{x:.1f} s",
        )
        traces.append(bars)
    if moments := [span for span in lane.get("spans", ()) if span[1] == span[0]]:
        marks = go.Scatter(
            x=[time for time, *_ in moments],
            y=[0] * len(moments),
            text=[names[value] for *_, value in moments],
            mode="markers",
            marker={
                "symbol": "line-ns-open",
                "size": 16,
                "color": [value_colour(value) for *_, value in moments],
                "line_width": 2,
            },
            hoverinfo="x+text",
            showlegend=False,
        )
        traces.append(marks)
    return traces
