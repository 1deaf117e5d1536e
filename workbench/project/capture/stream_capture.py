"""Records a live stream, and labels made while it runs, into a project."""

from datetime import datetime
from typing import Any

from workbench.errors import InputError
from workbench.live.packet_receiver import Arrival
from workbench.live.server import Server
from workbench.live.trigger_evaluator import Reading
from workbench.motion.recording import CHARACTER
from workbench.project.capture.journalled_recording import JournalledRecording
from workbench.project.labelling.editing import check_moment
from workbench.project.storage.stores import Stores

_GRACE_SECONDS = 2
"""How long after the start a sender may still change the participant without ending the capture."""


class Capture(JournalledRecording):
    """A live stream that is being recorded into a project. Get one from `Project.capture`.

    Every pose is written to disk as it arrives. Leaving a `with` block stops the capture.

    Attributes:
        name: The recording's name. If another recording has this name, saving adds a number to the
            name.
        seconds: How many seconds have been recorded so far.
        problem: The reason why the capture stopped accepting poses, or "" if there is no problem.
        gaps: A message that says how many seconds of the recording have nobody tracked. Each save
            updates the message. It is empty if the gaps add up to less than a second.

    Example:
        >>> with project.capture(server, "take 1") as capture:
        ...     capture.hold("engagement", "high")
        ...     time.sleep(10)
    """

    def __init__(
        self, stores: Stores, server: Server, name: str | None, metadata: dict[str, Any]
    ) -> None:
        super().__init__(stores, name or f"live {datetime.now():%Y-%m-%d %H.%M.%S}")
        self._server, self._metadata = server, metadata
        self._start: float | None = None
        self._about: dict[str, Any] | None = None
        server.listeners = [*server.listeners, self._on_arrival]

    def hold(
        self,
        attitude: str,
        value: str,
        *,
        actor: str = "user",
        time: float | None = None,
        annotator: str | None = None,
    ) -> None:
        """Start a label, which lasts until `release` or the next `hold` for the same person.

        Args:
            attitude: The attitude's name.
            value: One of the attitude's values.
            actor: The person to label.
            time: When the label starts, in seconds on the same clock as the incoming poses. The
                default is now.
            annotator: The person who gives the label. The default is your own name, usually your
                login name.
        """
        key, described = self._stores.attitudes.find(attitude)
        self._note_label(
            [key, actor, described.place_of(value), self._stores.annotator(annotator)], time
        )

    def mark(
        self,
        attitude: str,
        value: str | None,
        *,
        actor: str = "user",
        time: float | None = None,
        annotator: str | None = None,
    ) -> None:
        """Mark the moment of an event, such as a nod.

        A model also needs examples of time without the event. To label the time that you are
        watching as such, call `hold(attitude, "none")`.

        Args:
            attitude: The attitude's name.
            value: The event, such as `nod`, or None to remove the event that was marked at `time`.
            actor: The person who did it.
            time: When it happened, in seconds on the same clock as the incoming poses. The default
                is now.
            annotator: The person who gives the label. The default is your own name, usually your
                login name.
        """
        key, described = self._stores.attitudes.find(attitude)
        check_moment(described, value)
        index = None if value is None else described.place_of(value)
        self._note_label([key, actor, index, self._stores.annotator(annotator)], time, "marked")

    def release(self, *, actor: str = "user", time: float | None = None) -> None:
        """End the label that `hold` started.

        Args:
            actor: The person whose label ends.
            time: When the label ends, in seconds on the same clock as the incoming poses. The
                default is now.
        """
        self._note_label([None, actor, None, None], time)

    def stop(self, partial: bool = False) -> str | None:
        """Stop listening and save the recording. Calling it again does nothing more.

        Args:
            partial: Whether to mark the recording as cut short, in its metadata.

        Returns:
            The recording's name, or None if nobody was seen.
        """
        self._server.listeners = [one for one in self._server.listeners if one != self._on_arrival]
        return super().stop(partial)

    def _note_label(self, label: list[Any], time: float | None, how: str = "held") -> None:
        """Journal a hold, a release or a moment, as [attitude id, actor, value, annotator]."""
        if self._stopped.is_set():
            raise InputError(f"{self.name} is no longer being recorded.")
        since = self.seconds if time is None or self._start is None else time - self._start
        with self._writing():
            self._journal.note(**{how: label}, since=max(since, 0.0))

    def _on_arrival(self, arrival: Arrival, readings: list[Reading]) -> None:
        """Write one pose to the journal, unless the stream has moved to another participant."""
        if self.problem or self._stopped.is_set():
            return
        with self._writing():
            if self._start is None:
                self._start, character = arrival.time, self._server.character
                if character and arrival.actor != CHARACTER:
                    self._journal.add(CHARACTER, 0.0, character.row)
            about = self._server.intake.about | self._metadata
            before = (self._about or {}).get("participant")
            if before and before != about.get("participant") and self.seconds > _GRACE_SECONDS:
                self.problem = f"Recording stopped, as the stream is no longer of {before}."
                return
            if self._about != about:
                self._about = about
                self._journal.note(metadata=about)
            self.seconds = max(self.seconds, arrival.time - self._start)
            self._journal.add(arrival.actor, arrival.time - self._start, arrival.row)
