"""Records one stage of a scenario, from the batches of poses that a browser sends."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from workbench.errors import InputError
from workbench.live.journal import PROPS
from workbench.live.rows import RowMaker
from workbench.live.stream import Stream
from workbench.live.trigger_evaluator import Reading
from workbench.motion.axes import AXES
from workbench.motion.context import AUDIO_TYPES, Subtitle
from workbench.motion.recording import CHARACTER, Event, Metadata
from workbench.motion.signals import EVENT_PREFIX, channel_name
from workbench.project.capture.journalled_recording import JournalledRecording
from workbench.project.storage.stores import Stores
from workbench.simulation.scenarios.scenario import Scenario, Stage, recording_name

USER = "user"
_HANDS = ("left_hand", "right_hand")
_MAKE_ROW = RowMaker(AXES["openxr"])


def row_layout(scenario: Scenario) -> list[tuple[str, str, int]]:
    """Return the columns that follow the time in each row that the browser sends.

    Each is an actor, the name of a part or channel, and its count of numbers. A part has 7: a
    position in metres and an xyzw quaternion, in OpenXR's axes.
    """
    return [
        *((CHARACTER, part, 7) for part in ("head", "torso", "hips", *_HANDS)),
        (CHARACTER, "speaking", 1),
        *((USER, part, 7) for part in ("head", *_HANDS)),
        *((USER, f"{side}_{key}", 1) for key in ("trigger", "grip") for side in ("left", "right")),
        *((PROPS, name, 7) for name in scenario.props),
    ]


class StageRecorder(JournalledRecording):
    """A recording in progress of one stage of a scenario.

    If a `stream` is given, its model runs on the poses, and triggers that fire are saved as events.
    """

    def __init__(
        self,
        stores: Stores,
        scenario: Scenario,
        stage: Stage,
        metadata: Metadata,
        stream: Stream | None,
    ) -> None:
        super().__init__(stores, recording_name(str(metadata["participant"]), stage))
        self._layout, self._stream = row_layout(scenario), stream
        self._height, self._latest = float(metadata["height"]), -1.0
        looks = ("name", "shape", "size", "colour")
        props = [{key: getattr(prop, key) for key in looks} for prop in scenario.props.values()]
        with self._writing():
            if stage.audio:
                shutil.copyfile(stage.audio, self._stem.with_suffix(".sound"))
            self._journal.note(
                metadata={**metadata, "stage": stage.name, "scenario": scenario.title},
                context={"room": asdict(scenario.room), "props": props},
                sound=stage.audio and AUDIO_TYPES[stage.audio.suffix.lower()],
            )

    def add(
        self, data: bytes, events: Sequence[Event] = (), subtitles: Sequence[Subtitle] = ()
    ) -> list[Reading]:
        """Record a batch of rows, with its events and subtitles. Return the stream's readings.

        `data` is little-endian float64, shape [rows, 1 + layout]: the time in seconds, and then the
        columns of `row_layout`. NaN means not tracked.
        """
        if self.problem or self._stopped.is_set():
            raise InputError(self.problem or f"{self.name} is no longer being recorded.")
        rows, readings = self._parse_rows(data), []
        with self._writing():
            for time, *numbers in rows.tolist():
                happened = [event.name for event in events if self._latest < event.time <= time]
                readings += self._add_row(time, numbers, happened)
            fired = [Event(r.time, f"trigger {name}", USER) for r in readings for name in r.fired]
            for event in (*events, *fired):
                self._journal.note(event=asdict(event))
            for subtitle in subtitles:
                self._journal.note(subtitle=asdict(subtitle))
        return readings

    def _parse_rows(self, data: bytes) -> np.ndarray:
        width = 1 + sum(size for *_, size in self._layout)
        if len(data) % (8 * width):
            raise InputError("A piece of the recording does not fit the scenario.")
        rows = np.frombuffer(data, "<f8").reshape(-1, width)
        steps = np.diff(rows[:, 0], prepend=self._latest)
        if not ((steps > 0) & (rows[:, 0] >= 0) & (rows[:, 0] < 86_400)).all():
            raise InputError("The times in a piece of the recording do not rise from 0.")
        return rows

    def _add_row(self, time: float, numbers: list[float], events: list[str]) -> list[Reading]:
        given: dict[str, dict[str, Any]] = {CHARACTER: {}, USER: {}, PROPS: {}}
        for actor, name, size in self._layout:
            given[actor][name], numbers = numbers[:size], numbers[size:]
        rows = {actor: _MAKE_ROW(own) for actor, own in given.items()}
        for actor, row in rows.items():
            self._journal.add(actor, time, row)
        self.seconds = self._latest = time
        if self._stream is None:
            return []
        rows[USER].channels["height"] = self._height
        rows[USER].channels.update({channel_name(EVENT_PREFIX + name): 1.0 for name in events})
        self._stream.take(CHARACTER, time, rows[CHARACTER])
        return self._stream.take(USER, time, rows[USER])
