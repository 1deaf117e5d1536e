"""The timeline, as a widget of its own."""

from typing import TYPE_CHECKING, Any

from workbench.ui.pictures.stills import recording_title, timeline_still
from workbench.ui.pictures.timeline_lanes import timeline_lanes
from workbench.ui.state.lanes import LaneMethods
from workbench.ui.views.playback_view import PlaybackSource, PlaybackView

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Timeline(PlaybackView, LaneMethods):
    """A timeline of labels, predictions, events and added lanes, where you label by keyboard.

    It has the traits `time`, `playing`, `speed`, `selection` and `report_rate`, as `Session` does.

    Args:
        source: A project, or a `Recording`, which has no labels and needs no project. You can also
            give a `Session` or another widget, and the timeline then plays in sync with it.
        **options: The options of `Session`, such as `recording`, if `source` is a project. If
            `source` is a recording, the options are `report_rate` and `actor` (the person whose
            lanes are drawn).

    Example:
        replay = Replay(recording)
        timeline = Timeline(replay)
        timeline.add_lane("distance")
    """

    def __init__(self, source: PlaybackSource, **options: Any) -> None:
        super().__init__("views/timeline.js", self._use_source(source, options))

    def to_figure(self) -> "Figure":
        """Draw the lanes as they are now.

        Returns:
            A plotly figure with a row for each lane, against the time in seconds.
        """
        from workbench.ui.pictures.timeline_figure import timeline_figure

        lanes = timeline_lanes(self._playback, self.session)
        title = recording_title(self._playback, self.session)
        return timeline_figure(title, self._recording().duration, lanes)

    def _still(self) -> dict[str, str]:
        return timeline_still(self._playback, self.session)
