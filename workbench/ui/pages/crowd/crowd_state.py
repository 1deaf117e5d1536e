"""The state behind the Crowd page."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import traitlets

from workbench.characters.attention import REASONS, GazeStyle
from workbench.characters.turning import Turn
from workbench.detectors.weighted_cues import CHOSEN_CUES, NEEDED, USUAL_WEIGHTS, WEIGHTED_CUES
from workbench.errors import InputError, WorkbenchError
from workbench.features.yumak import CUES
from workbench.progress import Progress
from workbench.project.characters.crowds import Judge
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.state import snapshots
from workbench.ui.state.session import Session

_EQUAL = dict.fromkeys(CUES, 2.0) | {NEEDED: 9.0}


class CrowdState(ErasableState):
    """`cues` and `gaze` are of a whole recording, so that playing it sends nothing."""

    presets = synced(
        traitlets.Dict({"published": USUAL_WEIGHTS, "equal": _EQUAL, "style": asdict(GazeStyle())})
    )
    cues = synced(traitlets.Dict())
    gaze = synced(traitlets.Dict())
    fitting = synced(traitlets.Dict({"busy": False}))
    fitted = synced(traitlets.Dict())

    def __init__(self, project: Project, session: Callable[[], Session]) -> None:
        super().__init__(project)
        self._session = session
        self._fitting = BackgroundTask(lambda state: self.set_trait("fitting", state))
        actions: dict[str, Callable[..., Any]] = {
            "watch": self._watch,
            "suppose": self._suppose,
            "models": self._models,
            "saved choice": lambda attitude: project.saved_choices(attitude).get("crowd"),
            "save choice": lambda attitude, **choice: project.save_choices(attitude, crowd=choice),
            "fit": self._fit,
            "cancel": self._fitting.cancel,
            "save": self._save,
            "sample": self._add_sample,
        }
        self.answer(actions)

    def close(self) -> None:
        if hasattr(self, "_fitting"):
            self._fitting.cancel()
        super().close()

    def find_a_crowd(self, keep_choice: bool) -> None:
        """Goes to a recording of several people, and to an attitude that it is labelled for."""
        session, listings = self._session(), self._project.recordings.listings()
        crowds = [name for name, found in listings.items() if len(found.people) > 1]
        if crowds and not keep_choice and session.recording not in crowds:
            labelled = [span.attitude for span in self._project.spans(recording=crowds[0])]
            other = labelled[0] if labelled and session.attitude not in labelled else None
            session.select(recording=crowds[0], attitude=other)

    def discard(self) -> None:
        self.cues, self.gaze = {}, {}

    @property
    def _attitude(self) -> str:
        if not (attitude := self._session().attitude):
            raise InputError("Make an attitude first, under the replay.")
        return attitude

    def _watch(self, recording: str, judge: Judge, style: dict[str, Any]) -> None:
        project, session, manner = self._project, self._session(), GazeStyle(**style)
        if session.blind:
            raise InputError("The Crowd page shows scores and labels, so end blind mode first.")
        found, attitude = project.recordings.listing(recording), session.attitude
        key = f"{found.file} {recording}"
        if self.cues.get("key") != key:
            each = [project.features(recording, "cues", actor=who) for who in found.people]
            data = (255 * np.stack(each, axis=1)).round().astype(np.uint8)
            absent = [cue for n, cue in enumerate(CUES) if not data[..., n].any()]
            self.cues = {"key": key, "names": CUES, "data": data.tobytes(), "absent": absent}
        spans = project.spans(attitude, recording=recording) if attitude else []
        shown: dict[str, Any] = {
            "recording": recording,
            "people": found.people,
            "rate": project.rate,
            "scores": project.crowd_scores(judge, recording).to_numpy(np.float32).tobytes(),
            "labels": [
                snapshots.label_rows(project, str(attitude), [s for s in spans if s.actor == who])
                if spans
                else []
                for who in found.people
            ],
        }
        try:
            shown["looks"] = _packed(project.gaze(judge, recording, manner), found.people)
            tally = project.compare_gaze(judge, attitude, manner, recordings=[recording])
            shown["tally"] = tally.to_numpy().tolist()
        except WorkbenchError as error:
            shown["problem"] = str(error)
        self.gaze = shown

    def _suppose(self, style: dict[str, Any], judge: Judge, **moment: Any) -> dict[str, Any]:
        found = self._project.gaze_if(judge, style=GazeStyle(**style), **moment)
        return {
            "scores": list(found["scores"].items()),
            "cues": [(name, list(own.values())) for name, own in found["cues"].items()],
            "target": found["target"],
            "reason": found["reason"],
            "turn": [found[angle] for angle in Turn._fields],
        }

    def _models(self) -> list[dict[str, Any]]:
        """Newest first. Those that weigh the cues come with their weights."""
        project, attitude, rows = self._project, self._session().attitude, []
        for model in project.models.described(attitude)[::-1] if attitude else ():
            rows.append({"title": model.title, "recipe": model.recipe, "weights": None})
            if model.features == "cues":
                with suppress(WorkbenchError):
                    rows[-1]["weights"] = project.cue_weights(model.title)  # type: ignore[assignment]
        return rows

    def _fit(self) -> None:
        attitude = self._attitude
        self._session()._keep_training_choice()

        def work(progress: Progress) -> None:
            model = self._project.train(attitude, recipe=WEIGHTED_CUES.name, progress=progress)
            self.fitted = {
                "title": model.title,
                "weights": self._project.cue_weights(model),
                "notes": model.notes,
                "table": snapshots.records(model.coefficients()),
            }

        self._fitting.start(work)

    def _save(self, name: str, weights: dict[str, float]) -> str:
        options = {"recipe": CHOSEN_CUES.name, "settings": weights, "name": name}
        return self._project.train(self._attitude, **options).title  # type: ignore[arg-type]

    def _add_sample(self) -> None:
        from workbench.simulation.reception.sample import ATTITUDE

        first, *_ = self._project.add_reception_sample()
        self._session().select(recording=first, attitude=ATTITUDE)


def _packed(gaze: Any, people: tuple[str, ...]) -> dict[str, Any]:
    """`targets` are places among the people, or -1."""
    places = {name: place for place, name in enumerate(people)}
    return {
        "rate": (len(gaze) - 1) / gaze["time"].iloc[-1] if len(gaze) > 1 else 1,
        "targets": np.array([places.get(name, -1) for name in gaze["target"]], np.int16).tobytes(),
        "reasons": bytes(map(REASONS.index, gaze["reason"])),
        "reasonNames": REASONS,
        "turns": gaze[list(Turn._fields)].to_numpy(np.float32).tobytes(),
    }
