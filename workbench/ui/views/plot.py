"""A user's own plotly figure, joined to the playhead."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError
from workbench.ui.bridge.observable import Observable
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.tables import figure_data, plotly_source
from workbench.ui.bridge.traits import Synced, linked
from workbench.ui.views.playback_view import PlaybackSource, PlaybackView

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_BYTES = 30_000_000


class PlotState(SharedState):
    """A figure for the browser, with the names of the columns in its points' `customdata`."""

    figure = Synced[dict[str, Any]]({})
    columns = Synced[list[str]]([])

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
    """A plotly figure that follows the playhead, and moves it to a point that is clicked.

    Args:
        source: A `Session`, or a replay or a timeline, to play together with.
        figure: The figure. Without `custom_data`, its x axis is the time in seconds, and a line
            marks the playhead.
        custom_data: For a figure whose points are moments or spans anywhere, the names of the first
            columns of their `customdata`, as Plotly Express was given them. They include `time`, or
            `start` and `end`, and may include `recording` and `actor`. A ring marks the point that
            is nearest to the playhead.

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
        self, source: PlaybackSource, figure: "Figure", *, custom_data: Sequence[str] = ()
    ) -> None:
        given = [custom_data] if isinstance(custom_data, str) else custom_data
        columns = [str(name).lower() for name in given]
        if columns and not {"time", "start"} & set(columns):
            raise InputError(f"custom_data must name time, or start and end (found {columns}).")
        data, self._figure = _checked_data(figure, columns), figure
        session = self._use_source(source, {})
        state = PlotState(self.show, figure=data, columns=columns)
        super().__init__("views/plot.js", session, _plot_state=state)

    def _draw(self, figure: "Figure") -> None:
        self._plot_state.figure = _checked_data(figure, self._plot_state.columns)
        old, self._figure = self._figure, figure
        self._announce({"figure": old}, {"figure": figure}, raising=True)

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
    data = figure_data(figure)
    if (size := len(str(data))) > MOST_BYTES:
        raise InputError(
            f"The figure takes {size / 1e6:.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB. "
            "Plot a sample of the rows."
        )
    return data
