"""The state behind the Audience page."""

import json
from collections.abc import Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from workbench.characters.audience.attributes import GROUPS, PRESETS, Setting
from workbench.characters.audience.behaviour import HeadTurn
from workbench.characters.audience.codes import CODES, STEP_SECONDS, seated_repertoire
from workbench.characters.audience.model import AudienceModel
from workbench.characters.audience.rooms import ROOMS
from workbench.characters.audience.run import VirtualAudience
from workbench.formats.delimited import table_bytes
from workbench.live.live_audience import LiveAudience
from workbench.motion.context import Room
from workbench.project.project import Project
from workbench.ui.bridge.shared_state import ProjectState, request
from workbench.ui.bridge.traits import Synced, to_plain
from workbench.ui.bridge.visitors import check_may_use_osc

if TYPE_CHECKING:
    from workbench.characters.poses import Repertoire


class AudienceFacts(TypedDict):
    """The attributes by group, presets, posture codes, rooms and poses that any audience has."""

    groups: Mapping[str, Sequence[str]]
    presets: Mapping[str, Mapping[str, float]]
    codes: Mapping[str, Sequence[str]]
    rooms: list[str]
    repertoire: "Repertoire"


class AudienceSetup(TypedDict):
    """What stays the same during a run: its `Seating` and its seed. `run` counts the runs."""

    name: str
    room: Room
    seats: list[list[float]]
    yaws: list[float]
    speaker: list[float]
    places: dict[str, list[float]]
    seed: int
    simulated: bool
    run: int


class AudienceUpdate(TypedDict):
    """The poses and new head turns from the time `since`, with the members' present settings."""

    since: float
    poses: list[list[list[int]]]
    turns: list[HeadTurn]
    settings: list[list[float]]
    engagement: float | None


class AudienceState(ProjectState):
    """State that runs a virtual audience. The page has the clock, and asks for each step."""

    scene = Synced[AudienceSetup]()
    facts = Synced[AudienceFacts]()

    def __init__(self, project: Project, run: VirtualAudience) -> None:
        facts = AudienceFacts(
            groups=GROUPS,
            presets=PRESETS,
            codes=CODES,
            rooms=list(ROOMS),
            repertoire=seated_repertoire(),
        )
        super().__init__(project, facts=facts)
        self._run_numbers = count(1)
        self._show_run(run)
        self._cleanups += (lambda: self.live.close(),)

    def _show_run(self, run: VirtualAudience) -> None:
        self._run, self.live = run, LiveAudience(run)
        if not run.time:
            self.live.step()
        self.scene = to_plain(run.seating) | {
            "seed": run.seed,
            "simulated": run.model.simulated,
            "run": next(self._run_numbers),
        }

    @request("begin")
    def _begin_run(
        self, preset: Setting, room: str, members: int | None, seed: int, data: bytes | None = None
    ) -> None:
        """Start a new run, with the audience model in the file `data` or else the present one."""
        model = self._run.model if data is None else AudienceModel.parse(data, "That file")
        run = VirtualAudience(preset, members, room=room, seed=seed, model=model)
        self.live.close()
        self._show_run(run)

    @request("update so far")
    def _update_since(self, since: float = 0) -> AudienceUpdate:
        return {
            "since": since,
            "poses": self._run.poses(since).tolist(),
            "turns": self.live.new_turns(),
            "settings": np.round(self._run.settings, 1).tolist(),
            "engagement": self.live.engagement,
        }

    @request("step")
    def _step(
        self, silent: bool, speaker: list[tuple[float, dict[str, list[float]]]]
    ) -> AudienceUpdate:
        """Advance by one step, given the speaker's timed poses since the last one."""
        for time, parts in speaker:
            self.live.see(time, parts)
        self._run.silence(silent)
        self.live.step()
        return self._update_since(self._run.time - STEP_SECONDS)

    @request("set")
    def _set(self, setting: Setting, members: list[int] | None) -> None:
        self._run.set(setting, members)

    @request("vary")
    def _vary(self, variety: float | None = None, influence: float | None = None) -> None:
        self._run.vary(variety=variety, influence=influence)

    @request("plan")
    def _plan(self, points: list[tuple[float, Setting]]) -> None:
        self._run.plan(dict(points))

    @request("cause event")
    def _cause_event(
        self, event: str, place: str | list[float] | None, time: float
    ) -> list[HeadTurn]:
        """Cause an event at `time`, limited to the latest step, and return the heads that turn."""
        now = self._run.time
        self._run.happen(event, place, time=min(max(time, now - STEP_SECONDS), now))
        return self.live.new_turns()

    @request("models")
    def _model_titles(self) -> list[str]:
        return list(self._project.models)[::-1]

    @request("follow")
    def _follow_model(self, model: str | None) -> None:
        self.live.follow(model and self._project.models[model])

    @request("send to")
    def _send_to(self, address: str) -> None:
        if address:
            check_may_use_osc()
        self.live.send_to(address)

    @request("postures")
    def _postures_csv(self) -> bytes:
        return table_bytes(self._run.postures())

    @request("log")
    def _log_csv(self) -> bytes:
        return table_bytes(self._run.log())

    @request("clips")
    def _clips_glb(self) -> bytes:
        return self._run.clips()

    @request("schedule")
    def _schedule_json(self) -> bytes:
        return json.dumps(self._run.schedule()).encode()

    @request("record")
    def _save_recording(self) -> str:
        """Add the run to the project as a recording, and return its name."""
        used = self._project.recordings.used_names()
        name = next(f"audience {n}" for n in count(1) if f"audience {n}" not in used)
        self._project.add_recordings(self._run.recording(name))
        return name

    @request("add posture attitudes")
    def _add_posture_attitudes(self) -> None:
        self._project.add_posture_attitudes()
