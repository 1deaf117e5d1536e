"""The plotly figures of scores and labels.

A point's `customdata` names its recording, so that a page can open that when it is clicked.
"""

import html
from collections.abc import Collection, Iterable, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from workbench.errors import number_text
from workbench.labels.colours import value_colour

_COLOURS = ("#5b54e0", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#b08900", "#0072b2")
_LONGEST_TICK = 36
_GREYS = ("#7d8594", "#b39b7d")


def spread_chart(
    scores: pd.DataFrame, baselines: Collection[str], split: str | None, measure: str
) -> go.Figure:
    """Return box plots of `measure` with a point for each recording, optionally grouped by `split`.

    `scores` has a row for each contender and recording. The `baselines` are drawn in grey.
    """
    boxmode = "group" if split else "overlay"
    figure = _figure(f"{measure} of each recording", scores[measure], boxmode=boxmode)
    colours, greys = cycle(_COLOURS), cycle(_GREYS)
    for name, rows in scores.groupby("name", sort=False):
        tips = zip(rows["recording"], rows[measure], strict=True)
        box = _box(
            name,
            x=_group_labels(rows, split) if split else _escape_all(rows["name"]),
            y=rows[measure].tolist(),
            customdata=[[recording, name] for recording in rows["recording"]],
            text=[
                escape_for_plotly(f"{name} on {recording}: {score:.2f}")
                for recording, score in tips
            ],
            marker_color=next(greys if name in baselines else colours),
        )
        figure.add_trace(box)
    if not split:
        _shorten_ticks(figure, scores["name"].unique())
    order = "category ascending" if split else "trace"
    return figure.update_layout(showlegend=bool(split), xaxis_categoryorder=order)


def labels_chart(overview: pd.DataFrame, value: str, by: str) -> go.Figure:
    """Plot the share of each recording that is labelled `value`, by stage or by participant.

    This is the paper's Figure 3C. For events, it plots how many of any kind are marked.
    """
    counts = overview.filter(regex="^count ")
    axis = f"share labelled {value}" if counts.empty else "events marked"
    figure = _figure(axis, scattermode="group", scattergap=0.5)
    stages = overview.groupby("stage")
    for (stage, rows), colour in zip(stages, cycle(_COLOURS)):
        own = rows[f"share {value}"] if counts.empty else counts.loc[rows.index].sum(axis=1)
        texts = [f"{x:.0%} {value}" if counts.empty else f"{x} events" for x in own]
        tips = zip(rows["recording"], texts, strict=True)
        points = {
            "x": _group_labels(rows, by),
            "y": own.tolist(),
            "customdata": [[recording] for recording in rows["recording"]],
            "text": _escape_all(f"{recording}: {text}" for recording, text in tips),
            "marker_color": colour,
        }
        name = f"stage {stage}" if stage else "no stage"
        if by == "stage":
            figure.add_trace(_box(name, boxmean=True, **points))
        else:
            figure.add_scatter(
                name=escape_for_plotly(name),
                mode="markers",
                marker_size=9,
                hoverinfo="text",
                **points,
            )
    if counts.empty:
        figure.add_hline(0.5, line={"dash": "dot", "width": 1, "color": _GREYS[0]})
    else:
        figure.update_yaxes(autorange=True, rangemode="tozero")
    return figure.update_layout(
        showlegend=by != "stage" and len(stages) > 1,
        xaxis_categoryorder="category ascending",
        yaxis_tickformat=".0%" if counts.empty else "",
    )


def history_chart(history: pd.DataFrame, values: Sequence[str] = ()) -> go.Figure:
    """Plot each value's F1, or a scale's error, on today's labels, from the oldest model on.

    A line that is named after one of the attitude's `values` has that value's colour.
    """
    is_scale = "mean error" in history
    figure = _figure(f"{'mean error' if is_scale else 'F1'} on today's labels")
    shown = history[["mean error"]] if is_scale else history.filter(regex="^F1 ")
    for index, (column, scores) in enumerate(shown.items()):
        tips, measure = zip(history["model"], scores, strict=True), str(column)
        words = measure.replace("F1 ", "F1 of ", 1)
        name = measure.removeprefix("F1 ")
        figure.add_scatter(
            name=escape_for_plotly(name),
            x=_escape_all(history["model"]),
            y=[None if pd.isna(score) else score for score in scores],
            text=_escape_all(f"{model}: {words} {score:.3f}" for model, score in tips),
            hoverinfo="text",
            mode="lines+markers",
            marker={
                "color": value_colour(values.index(name) if name in values else index),
                "size": 8,
            },
        )
    _shorten_ticks(figure, history["model"])
    scored = shown.stack().dropna()
    y_range = [scored.min() - 0.05, scored.max() + 0.03] if len(scored) else [0, 1]
    return figure.update_layout(yaxis_range=y_range)


def confusion_chart(name: str, seconds: pd.DataFrame, unit: str = "seconds") -> go.Figure:
    """Plot a confusion matrix of labels (rows) and answers, coloured by the share of each row."""
    figure = _figure(
        "label", title={"text": escape_for_plotly(name), "font_size": 14}, width=440, height=380
    )
    figure.add_heatmap(
        x=_escape_all(seconds.columns),
        y=_escape_all(seconds.index),
        z=seconds.div(seconds.sum(axis=1).clip(lower=1), axis=0).to_numpy().tolist(),
        text=seconds.to_numpy().tolist(),
        texttemplate="%{text:,} s" if unit == "seconds" else "%{text:,}",
        hovertemplate="%{z:.0%} of %{y} was called %{x}<extra></extra>",
        colorscale=["#f4f4fd", _COLOURS[0]],
        zmin=0,
        zmax=1,
        showscale=False,
    )
    labels = {"type": "category", "autorange": "reversed", "range": None, "automargin": True}
    return figure.update_layout(xaxis_title="answer", yaxis=labels, margin_t=40)


def learning_curve_chart(minutes: list[float], scores: list[float], measure: str) -> go.Figure:
    """Plot the score on unseen people against the minutes of labels, on a logarithmic axis."""
    figure = _figure(f"{measure} on unseen people", scores)
    figure.add_scatter(x=minutes, y=scores, mode="lines+markers", marker_color=_COLOURS[0])
    ticks = {"tickvals": minutes, "ticktext": [number_text(number, 3) for number in minutes]}
    return figure.update_xaxes(type="log", title="minutes labelled", **ticks)


def _figure(axis: str, scores: Iterable[float] = (), **layout: Any) -> go.Figure:
    """Return an empty figure in the shared style, with `axis` as the title of its y axis.

    That axis runs from 0 to 1, or to the highest of `scores` if that is higher.
    """
    return go.Figure(
        layout={
            "template": "none",
            "height": 320,
            "margin": {"l": 52, "r": 8, "t": 28, "b": 32},
            "hovermode": "closest",
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": {"type": "category", "automargin": True, "showgrid": False},
            "yaxis": {
                "title": {"text": escape_for_plotly(axis)},
                "range": [-0.03, max([1, *scores]) * 1.03],
                "zeroline": False,
            },
            **layout,
        }
    )


def _box(name: str, **points: Any) -> go.Box:
    """Return a box plot that shows all its points."""
    return go.Box(
        name=escape_for_plotly(name),
        boxpoints="all",
        pointpos=0,
        jitter=0.6,
        hoveron="points",
        hoverinfo="text",
        line_width=1,
        fillcolor="rgba(0,0,0,0)",
        marker={"size": 6, "opacity": 0.75},
        **points,
    )


def _shorten_ticks(figure: go.Figure, names: Collection[str]) -> None:
    """Cut long names short on the x axis."""
    short = (name if len(name) <= _LONGEST_TICK else f"{name[:_LONGEST_TICK]}…" for name in names)
    figure.update_xaxes(tickvals=_escape_all(names), ticktext=_escape_all(short))


def _group_labels(table: pd.DataFrame, key: str) -> list[str]:
    """Return each row's axis label for the column `key`, such as "stage S1" or "no stage"."""
    prefix = "" if key == "participant" else f"{key} "
    return _escape_all(f"{prefix}{group}" if group else f"no {key}" for group in table[key])


def escape_for_plotly(text: str) -> str:
    """Return text that plotly shows as it is. Otherwise it would read tags and TeX in it."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def _escape_all(texts: Iterable[str]) -> list[str]:
    return [escape_for_plotly(text) for text in texts]
