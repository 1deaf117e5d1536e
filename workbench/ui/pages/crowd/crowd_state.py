"""The state behind the Crowd page."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NotRequired, TypedDict

import numpy as np

from workbench.characters.attention import REASONS, GazeStyle
from workbench.characters.turning import Turn
from workbench.detectors.weighted_cues import CHOSEN_CUES, DEFAULT_WEIGHTS, NEEDED, WEIGHTED_CUES
from workbench.errors import InputError, WorkbenchError
from workbench.features.yumak import CUES
from workbench.progress import Progress
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.tables import TableData, table_data
from workbench.ui.bridge.traits import Synced, task_status
from workbench.ui.state.session import Session
from workbench.ui.state.shown_labels import LabelRow, label_rows

CueWeights = dict[str, float]
_EQUAL_WEIGHTS = dict.fromkeys(CUES, 2.0) | {NEEDED: 9.0}


class CrowdPresets(TypedDict):
    """The published weights of the cues, equal weights, and the default style of gaze."""

    published: Mapping[str, float]
    equal: CueWeights
    style: GazeStyle


class PackedCues(TypedDict):
    """A recording's cues. `data` is uint8 [frames, people, cues], where 255 stands for 1."""

    key: str
    names: Sequence[str]
    data: bytes
    absent: list[str]


class PackedGaze(TypedDict):
    """Where the character looks, at `rate` frames a second.

    Attributes:
        targets: int16 [frames], an index among the people, or -1 for nobody.
        reasons: uint8 [frames], an index into `reasonNames`.
        turns: float32 [frames, 5], the angles of `Turn` in degrees.
    """

    rate: float
    targets: bytes
    reasons: bytes
    reasonNames: Sequence[str]
    turns: bytes


class CrowdGaze(TypedDict):
    """The people's scores and labels in a whole recording, and the character's gaze.

    Attributes:
        scores: float32 [frames, people], at `rate` frames a second.
        tally: The rows of `Project.compare_gaze`.
        problem: Why `looks` or `tally` is missing.
    """

    recording: str
    people: Sequence[str]
    rate: float
    scores: bytes
    labels: list[list[LabelRow]]
    looks: NotRequired[PackedGaze]
    tally: NotRequired[list[list[float]]]
    problem: NotRequired[str]


class WhatIfGaze(TypedDict):
    """The result of `Project.gaze_if_moved`. `turn` has the angles of `Turn`, in degrees."""

    scores: list[tuple[str, float]]
    cues: list[tuple[str, list[float]]]
    target: str | None
    reason: str
    turn: list[float]


class CrowdModel(TypedDict):
    """A saved model, with its weights if it is a weighted sum of the cues."""

    title: str
    recipe: str
    weights: CueWeights | None


class FittedWeights(TypedDict):
    """The model whose weights were just fitted to the labels, and its table of coefficients."""

    title: str
    weights: CueWeights
    notes: Sequence[str]
    table: TableData


class CrowdState(CancellableState):
    """The Crowd page's state. `cues` and `gaze` cover a whole recording, so playing sends nothing.

    In requests, `scorer` is what scores the people: a model's title, or weights for the cues.
    """

    presets = Synced[CrowdPresets](
        {"published": DEFAULT_WEIGHTS, "equal": _EQUAL_WEIGHTS, "style": GazeStyle()}
    )
    cues = Synced[PackedCues | None]()
    gaze = Synced[CrowdGaze | None]()
    fitting = task_status()
    fitted = Synced[FittedWeights | None]()

    def __init__(self, session: Session) -> None:
        super().__init__(session.project, CrowdState.fitting)
        self._session = session

    def select_a_crowd(self) -> None:
        """Select a recording of several people, and an attitude that it is labelled for."""
        session, listings = self._session, self._project.recordings.listings()
        crowds = [name for name, listing in listings.items() if len(listing.people) > 1]
        if crowds and session.recording not in crowds:
            labelled = [span.attitude for span in self._project.spans(recording=crowds[0])]
            other = labelled[0] if labelled and session.attitude not in labelled else None
            session.select(recording=crowds[0], attitude=other)

    def discard(self) -> None:
        """Drop the recording's cues and gaze."""
        self.cues = self.gaze = None

    def _require_attitude(self) -> str:
        if not (attitude := self._session.attitude):
            raise InputError("First add something to detect, with the + button under the 3D view.")
        return attitude

    @request("gaze")
    def _show_gaze(self, recording: str, scorer: str | CueWeights, style: dict[str, Any]) -> None:
        """Compute the cues, scores and gaze of a whole recording, and send them as traits."""
        project, attitude, gaze_style = self._project, self._session.attitude, GazeStyle(**style)
        if self._session.blind:
            raise InputError("The Crowd page shows scores and labels, so end blind mode first.")
        listing = project.recordings.listing(recording)
        people, key = listing.people, f"{listing.file} {recording}"
        if not self.cues or self.cues["key"] != key:
            cues = [project.features(recording, "cues", actor=person) for person in people]
            data = (255 * np.stack(cues, axis=1)).round().astype(np.uint8)
            absent = [cue for n, cue in enumerate(CUES) if not data[..., n].any()]
            self.cues = {"key": key, "names": CUES, "data": data.tobytes(), "absent": absent}
        spans = project.spans(attitude, recording=recording) if attitude else []
        by_person = [[span for span in spans if span.actor == person] for person in people]
        gaze: CrowdGaze = {
            "recording": recording,
            "people": people,
            "rate": project.rate,
            "scores": project.crowd_scores(scorer, recording).to_numpy(np.float32).tobytes(),
            "labels": [label_rows(project, attitude, own) if attitude else [] for own in by_person],
        }
        try:
            gaze["looks"] = _pack_gaze(project.gaze(scorer, recording, gaze_style), people)
            tally = project.compare_gaze(scorer, attitude, gaze_style, recordings=[recording])
            gaze["tally"] = tally.to_numpy().tolist()
        except WorkbenchError as error:
            gaze["problem"] = str(error)
        self.gaze = gaze

    @request("what if")
    def _what_if(
        self,
        recording: str,
        time: float,
        moves: dict[str, list[float]],
        scorer: str | CueWeights,
        style: dict[str, Any],
    ) -> WhatIfGaze:
        """Return where the character would look at `time` if some people stood elsewhere."""
        result = self._project.gaze_if_moved(scorer, recording, time, moves, GazeStyle(**style))
        return {
            "scores": list(result["scores"].items()),
            "cues": [(name, list(cues.values())) for name, cues in result["cues"].items()],
            "target": result["target"],
            "reason": result["reason"],
            "turn": [result[angle] for angle in Turn._fields],
        }

    @request("models")
    def _list_models(self) -> list[CrowdModel]:
        """Return the selected attitude's models, the newest first."""
        rows: list[CrowdModel] = []
        for model in self._project.models.without_weights(self._session.attitude)[::-1]:
            rows.append({"title": model.title, "recipe": model.recipe, "weights": None})
            if model.features == "cues":
                with suppress(WorkbenchError):
                    rows[-1]["weights"] = self._project.cue_weights(model.title)
        return rows

    @request("saved choice")
    def _saved_choice(self, attitude: str) -> dict[str, Any] | None:
        return self._project.saved_choices(attitude).get("crowd")

    @request("save choice")
    def _save_choice(self, attitude: str, **choice: Any) -> None:
        """Save the page's settings for an attitude. Its gaze style also goes into games."""
        self._project.save_choices(attitude, crowd=choice)

    @request("fit")
    def _fit_weights(self) -> None:
        attitude = self._require_attitude()
        # The Train button would otherwise take up the recipe of the model that this saves.
        self._session._train_state.choices.keep(attitude)

        def work(progress: Progress) -> None:
            model = self._project.train(attitude, recipe=WEIGHTED_CUES.name, progress=progress)
            self.fitted = {
                "title": model.title,
                "weights": self._project.cue_weights(model),
                "notes": model.notes,
                "table": table_data(model.coefficients()),
            }

        self._task.start(work)

    @request("save")
    def _save_weights(self, name: str, weights: CueWeights) -> str:
        """Save weights that were set by hand as a model, and return its title."""
        attitude = self._require_attitude()
        return self._project.train(
            attitude, recipe=CHOSEN_CUES.name, settings=weights, name=name
        ).title

    @request("sample")
    def _add_sample(self) -> None:
        from workbench.simulation.reception.sample import ATTITUDE

        first, *_ = self._project.add_reception_sample()
        self._session.select(recording=first, attitude=ATTITUDE)


def _pack_gaze(gaze: Any, people: tuple[str, ...]) -> PackedGaze:
    """Pack the table that `Project.gaze` returns as binary."""
    indices = {name: index for index, name in enumerate(people)}
    return {
        "rate": (len(gaze) - 1) / gaze["time"].iloc[-1] if len(gaze) > 1 else 1,
        "targets": np.array([indices.get(name, -1) for name in gaze["target"]], np.int16).tobytes(),
        "reasons": bytes(map(REASONS.index, gaze["reason"])),
        "reasonNames": REASONS,
        "turns": gaze[list(Turn._fields)].to_numpy(np.float32).tobytes(),
    }
