"""The state behind the Audience page."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from typing import Any

import numpy as np
import traitlets

from workbench.characters.audience.attributes import GROUPS, PRESETS
from workbench.characters.audience.codes import CODES, STEP_SECONDS, seated
from workbench.characters.audience.model import AudienceModel
from workbench.characters.audience.rooms import ROOMS
from workbench.characters.audience.run import VirtualAudience
from workbench.formats.delimited import table_bytes
from workbench.live.live_audience import LiveAudience
from workbench.ui.bridge.browser import SharedState, synced
from workbench.ui.bridge.requests import answer_requests
from workbench.ui.bridge.visitors import check_may_use_osc
from workbench.ui.state.session import Session


class AudienceState(SharedState):
    """The page has the clock, and asks for each step. `scene` is what stays the same in a run."""

    scene = synced(traitlets.Dict())
    facts = synced(traitlets.Dict())

    def __init__(self, session: Callable[[], Session], run: VirtualAudience | None) -> None:
        facts = {"groups": GROUPS, "presets": PRESETS, "codes": CODES, "rooms": list(ROOMS)}
        super().__init__(facts=facts | {"repertoire": asdict(seated())})
        self._session = session
        self.live = LiveAudience(run or VirtualAudience())
        self._show()
        actions: dict[str, Callable[..., Any]] = {
            "begin": self._begin,
            "so far": lambda: self._news(0),
            "step": self._step,
            "set": self._set,
            "vary": lambda **how: self._run.vary(**how),
            "plan": lambda points: self._run.plan(dict(points)),
            "happen": self._happen,
            "models": lambda: list(session().project.models)[::-1],
            "follow": lambda model: self.live.follow(model and session().project.models[model]),
            "send to": self._send_to,
            "postures": lambda: table_bytes(self._run.postures()),
            "log": lambda: table_bytes(self._run.log()),
            "record": self._record,
            "coding": lambda: session().project.add_posture_attitudes(),
        }
        answer_requests(self, actions)

    def close(self) -> None:
        if hasattr(self, "live"):
            self.live.close()
        super().close()

    @property
    def _run(self) -> VirtualAudience:
        return self.live.audience

    def _begin(self, preset: Any, data: bytes | None = None, **chosen: Any) -> None:
        model = self._run.model if data is None else AudienceModel.parse(data, "That file")
        run = VirtualAudience(preset, model=model, **chosen)
        self.live.close()
        self.live = LiveAudience(run)
        self._show()

    def _show(self) -> None:
        run, seating = self._run, self._run.seating
        if not run.time:
            self.live.step()
        self.scene = asdict(seating) | {
            "seats": seating.seats.tolist(),
            "yaws": seating.yaws.tolist(),
            "seed": run.seed,
            "simulated": run.model.simulated,
            "run": self.scene.get("run", 0) + 1,
        }

    def _step(
        self, silent: bool, speaker: list[tuple[float, dict[str, list[float]]]]
    ) -> dict[str, Any]:
        for time, parts in speaker:
            self.live.see(time, parts)
        self._run.silence(silent)
        self.live.step()
        return self._news(self._run.time - STEP_SECONDS)

    def _news(self, since: float) -> dict[str, Any]:
        return {
            "since": since,
            "poses": self._run.poses(since).tolist(),
            "turns": self.live.new_turns(),
            "settings": np.round(self._run.settings, 1).tolist(),
            "engagement": self.live.engagement,
        }

    def _set(self, setting: Any, members: list[int] | None) -> None:
        self._run.set(setting, members)

    def _happen(self, event: str, place: Any, time: float) -> list[Any]:
        now = self._run.time
        self._run.happen(event, place, time=min(max(time, now - STEP_SECONDS), now))
        return self.live.new_turns()

    def _send_to(self, address: str) -> None:
        if address:
            check_may_use_osc()
        self.live.send_to(address)

    def _record(self) -> str:
        project = self._session().project
        name = next(
            f"audience {n}" for n in count(1) if not project.recordings.has_had(f"audience {n}")
        )
        project.add_recordings(self._run.recording(name))
        return name
