"""A user's own plotly figure, joined to the playhead."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.errors import InputError, warn
from workbench.formats.files import size_and_limit
from workbench.ui.bridge.observable import Observable, log_observer_errors
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.tables import figure_data, plotly_source
from workbench.ui.bridge.traits import Synced, linked
from workbench.ui.views.playback_view import PlaybackSource, PlaybackView

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_BYTES = 30_000_000
_TIME_TITLE = re.compile(r"time|sec|start|index|^[stx]$|\(s\)", re.IGNORECASE)


class PlotState(SharedState):
    """A figure for the browser, with the names of the columns in its points' `customdata`.

    Without any, its x axis is the time in `recording`.
    """

    figure = Synced[dict[str, Any]]({})
    columns = Synced[list[str]]([])
    recording = Synced[str]("")

    def __init__(self, show: Callable[[Any], None], **traits: Any) -> None:
        super().__init__(**traits)
        self._show = show
        self._cleanups += (lambda: setattr(self, "figure", {}),)

    @request("plotly")
    def _plotly_source(self) -> bytes:
        return plotly_source()

    @request("show")
    def _show_point(self, row: dict[str, Any]) -> None:
        self._show(row)


class Plot(PlaybackView):
    """A plotly figure that follows the playhead. Clicking a point moves the playhead there.

    The widget has the traits `time`, `playing`, `speed`, `selection` and `report_rate`, as
    `Session` does.

    Args:
        source: A `Session`, a replay or a timeline. The plot follows its playback.
        figure: The figure. Without `custom_data`, the x axis must be the time in the current
            recording, in seconds. A line then marks the playhead.
        custom_data: Use this if the x axis is not time, but each point stands for a moment or a
            span of a recording. Give the column names that you gave to Plotly Express as
            `custom_data`, in the same order. You may leave off names at the end. The names must
            include `time`, or `start` and `end`, and may include `recording` and `actor`. A ring
            marks the point that is nearest to the playhead.
        **options: The widget's `layout`, and the options of `Session` if `source` is a project.

    Attributes:
        figure: The figure, as a trait. Set it again to show a change.

    Example:
        Plot(session, px.line(table, x="time", y="distance"))

        place = ["recording", "time"]
        Plot(session, px.scatter(table, "distance", "speed", custom_data=place), custom_data=place)
    """

    figure = Observable["Figure"](lambda self: self._figure, lambda self, new: self._draw(new))
    _plot_state = linked(PlotState)

    def __init__(
        self,
        source: PlaybackSource,
        figure: "Figure",
        *,
        custom_data: Sequence[str] = (),
        **options: Any,
    ) -> None:
        given = [custom_data] if isinstance(custom_data, str) else custom_data
        columns = [str(name).lower() for name in given]
        if columns and not {"time", "start"} & set(columns):
            raise InputError(f"custom_data must name time, or start and end (found {columns}).")
        data, self._figure = _checked_data(figure, columns), figure
        session = self._use_source(source, options)
        state = PlotState(self.show, figure=data, columns=columns, recording=self._name_on_show())
        super().__init__("views/plot.js", session, _plot_state=state)
        self._start_announcing(["figure"])

    def _draw(self, figure: "Figure") -> None:
        self._plot_state.figure = _checked_data(figure, self._plot_state.columns)
        self._figure, self._plot_state.recording = figure, self._name_on_show()
        log_observer_errors(self._announce(["figure"]))

    def _name_on_show(self) -> str:
        return self._playback.recording.name if self._playback.recording else ""

    def _widget_bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Add the figure itself, for viewers of a saved notebook that can draw plotly's."""
        data, metadata = super()._widget_bundle()
        figure = self._plot_state.figure
        return data | ({"application/vnd.plotly.v1+json": figure} if figure else {}), metadata


def _checked_data(figure: Any, columns: list[str]) -> dict[str, Any]:
    """Return a figure as JSON data, or raise if it is no figure or cannot follow a playhead."""
    if not (hasattr(figure, "to_json") and hasattr(figure, "layout")):
        raise InputError(f"Give a plotly figure after the session (found {figure!r:.60}).")
    if columns and all(getattr(trace, "customdata", None) is None for trace in figure.data):
        raise InputError("The figure's points have no customdata. Give custom_data to plotly too.")
    if not columns:
        _check_time_axis(figure)
    data = figure_data(figure)
    if (size := len(str(data))) > MOST_BYTES:
        raise InputError(
            f"The figure takes {size_and_limit(size, MOST_BYTES)}. Plot a sample of the rows."
        )
    return data


def _check_time_axis(figure: Any) -> None:
    """Refuse an x axis that is not numbers, and warn of one that is named as something else."""
    advice = "If its points are moments, give Plot the same custom_data= as plotly."
    columns = [
        np.asarray(x) for trace in figure.data if (x := getattr(trace, "x", None)) is not None
    ]
    if any(
        x.dtype.kind in "MmU" or (x.dtype.kind == "O" and isinstance(x[0], str))
        for x in columns
        if len(x)
    ):
        raise InputError(f"The figure's x axis must be numbers of seconds. {advice}")
    if (title := figure.layout.xaxis.title.text) and not _TIME_TITLE.search(title):
        warn(f"The figure's x axis, {title}, is taken as the time in seconds. {advice}")
