"""Records a live stream, and labels made while it runs, into a project."""

from datetime import datetime
from typing import Any

from workbench.errors import InputError
from workbench.live.intake import Arrival
from workbench.live.server import Server
from workbench.live.trigger_evaluator import Reading
from workbench.motion.recording import CHARACTER
from workbench.project.capture.journalled_recording import JournalledRecording
from workbench.project.labelling.labels import LabelCalls
from workbench.project.storage.label_store import annotator_or_default

_SETTLING_SECONDS = 2
"""For this long, a sender may still say who is being recorded."""


class Capture(JournalledRecording):
    """Get one from `Project.capture`. Whatever arrives goes to disk at once."""

    def __init__(
        self, project: LabelCalls, server: Server, name: str | None, metadata: dict[str, Any]
    ) -> None:
        super().__init__(project, name or f"live {datetime.now():%Y-%m-%d %H.%M.%S}")
        self._server, self._metadata = server, metadata
        self._start: float | None = None
        self._about: dict[str, Any] | None = None
        server.listeners = [*server.listeners, self._take]

    def hold(
        self,
        attitude: str,
        value: str,
        *,
        actor: str = "user",
        time: float | None = None,
        annotator: str | None = None,
    ) -> None:
        """Label `actor` from now, or the stream's `time`, until `release` or another value."""
        key, described = self._project.attitudes.find(attitude)
        self._note([key, actor, described.place_of(value), annotator_or_default(annotator)], time)

    def release(self, *, actor: str = "user", time: float | None = None) -> None:
        self._note([None, actor, None, None], time)

    def stop(self, partial: bool = False) -> str | None:
        self._server.listeners = [one for one in self._server.listeners if one != self._take]
        return super().stop(partial)

    def _note(self, held: list[Any], time: float | None) -> None:
        if self._stopped.is_set():
            raise InputError(f"{self.name} is no longer being recorded.")
        since = self.seconds if time is None or self._start is None else time - self._start
        with self._writing():
            self._journal.note(held=held, since=max(since, 0.0))

    def _take(self, arrival: Arrival, readings: list[Reading]) -> None:
        if self.problem or self._stopped.is_set():
            return
        with self._writing():
            if self._start is None:
                self._start, her = arrival.time, self._server.character
                if her and arrival.actor != CHARACTER:
                    self._journal.add(CHARACTER, 0.0, her.row)
            about = self._server.intake.about | self._metadata
            before = (self._about or {}).get("participant")
            if before and before != about.get("participant") and self.seconds > _SETTLING_SECONDS:
                self.problem = f"Recording stopped, as the stream is no longer of {before}."
                return
            if self._about != about:
                self._about = about
                self._journal.note(metadata=about)
            self.seconds = max(self.seconds, arrival.time - self._start)
            self._journal.add(arrival.actor, arrival.time - self._start, arrival.row)
