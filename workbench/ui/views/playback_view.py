"""The base class of the views that have a playhead, and `link_playback`, which joins two."""

from typing import Any

from ipywidgets import Widget, jslink

from workbench.errors import InputError, not_found
from workbench.formats.data_frames import is_data_frame
from workbench.motion.recording import Recording, choose_person
from workbench.project.project import Project
from workbench.ui.state.playback import Playback, PlayheadTraits
from workbench.ui.state.playhead import Place, checked_playhead
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import SessionView

_LINKED_TRAITS = ("speed", "time", "selection", "playing")


class PlaybackView(PlayheadTraits, SessionView):
    """A view of a session's recording, or of a recording that is in no project."""

    def __init__(self, module: str, session: Session | None, **traits: Any) -> None:
        super().__init__(module, session, **traits)
        self._playback.add_follower(self)

    def show(self, row: Any, *, play: bool = False) -> None:
        """Jump to the moment that a table's row describes, and select it on the timeline.

        Args:
            row: A row with `time`, or with `start` and `end`, as in `Session.show`. If this widget
                was made from a single `Recording`, the row must be about that recording.
            play: Whether to play from there, instead of pausing.
        """
        if self.session:
            return self.session.show(row, play=play)
        place, recording = Place.of_row(row), self._recording()
        if place.recording not in (None, recording.name):
            raise InputError(f"This row is of {place.recording}, and {recording.name} is on show.")
        return self._playback.move(
            **place.playhead(recording.name, recording.duration), playing=play
        )

    def close(self) -> None:
        """Close the view.

        The view's recording is freed from memory, unless another view or a session shows it.
        """
        if self.comm is not None:
            self._playback.remove_follower(self)
        super().close()

    def _recording(self) -> Recording:
        if self._playback.recording is None:
            raise InputError("There is no recording on show.")
        return self._playback.recording

    def _use_source(self, source: Any, options: dict[str, Any]) -> Session | None:
        """Set `_playback` to show `source`, and return the session that it belongs to, if any."""
        self._use_layout(options)
        if is_data_frame(source):
            raise InputError("Make a recording of the table first, with Recording.from_frame.")
        if isinstance(source, str):
            raise InputError(f"Give a recording itself, as in project.recordings[{source!r}].")
        if isinstance(source, Recording):
            self._playback = _playback_of(source, **options)
            return None
        if isinstance(source, PlaybackView) and source.session is None:
            if options or source.comm is None:
                raise InputError("A view to share with must be open, and has its options already.")
            self._playback = source._playback
            return None
        session = self._use_session(source, options)
        self._playback = session._playback
        return session


PlaybackSource = Project | Session | Recording | SessionView


def _playback_of(
    recording: Recording, actor: str | None = None, report_rate: float = 0, **unknown: Any
) -> Playback:
    if unknown:
        raise not_found("option for a recording", min(unknown), ["actor", "height", "report_rate"])
    person = choose_person(recording.name, recording.people, actor or recording.people[0])
    checked_playhead({"report_rate": report_rate}, 0)
    playback = Playback()
    playback.person = person
    playback.show(recording, playback.model_id)
    playback.media.show_sound_of(recording, playback.model_id)
    playback.show_lanes()
    playback.move(report_rate=report_rate)
    return playback


def link_playback(first: PlayheadTraits, second: PlayheadTraits) -> list[Widget]:
    """Make two replays, timelines or sessions play in sync. The link runs in the browser.

    Args:
        first: A replay, a timeline or a session. Its `time`, `playing`, `speed` and `selection` are
            copied to `second` when the link is made.
        second: The widget to link to `first`. It may show another recording.

    Returns:
        An ipywidgets `jslink` for each of `time`, `playing`, `speed` and `selection`. To separate
        the widgets again, call `unlink()` on each link.

    Example:
        link_playback(Replay(before), Replay(after))
    """
    for given in (first, second):
        if not isinstance(given, PlayheadTraits):
            raise InputError(f"Give a Replay, a Timeline or a Session (found {given!r:.60}).")
    second._playback.move(**{name: getattr(first, name) for name in _LINKED_TRAITS})
    return [jslink((first, name), (second, name)) for name in _LINKED_TRAITS]
