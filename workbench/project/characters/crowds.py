"""`Project`'s calls for recordings of several people: who wants to talk, and where she looks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.characters.attention import Attention, GazeStyle, checked_style, engagement
from workbench.characters.gaze import (
    Look,
    Surroundings,
    frames_held,
    looks_of,
    settled,
    switches,
    turns_of,
)
from workbench.characters.turning import Turn
from workbench.characters.what_if import with_person_moved
from workbench.detectors.model import Model
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import TrainingSet
from workbench.detectors.weighted_cues import CHOSEN_CUES, as_chosen
from workbench.errors import DamagedRecording, InputError, not_found, warn
from workbench.features.registry import feature_set
from workbench.features.yumak import CUES, NAMES
from workbench.labels.attitude import Attitude
from workbench.labels.history import Subject
from workbench.labels.pieces import values_at
from workbench.progress import Progress, each, silent
from workbench.project.importing.recordings import RecordingCalls
from workbench.project.labelling.labels import LabelCalls

if TYPE_CHECKING:
    import pandas as pd

    from workbench.simulation.study import Study

Judge = Model | str | Mapping[str, float]
"""A model, or weights for some of the cues and the sum `needed`. The rest are as published."""
_USUAL = GazeStyle()


class CrowdCalls(RecordingCalls, LabelCalls):
    def add_reception_sample(self) -> list[str]:
        """Add the simulated reception desk, with an attitude of its own. Gives the names."""
        from workbench.simulation.reception.sample import simulate_reception

        self._database.check_writable()
        study = simulate_reception()
        names = [recording.name for recording in study.recordings]
        if taken := [name for name in names if name in self.recordings]:
            raise InputError(f"This project has a recording called {taken[0]} already.")
        self._add_study(study)
        return names

    def cue_weights(self, model: Model | str) -> dict[str, float]:
        """A cue model's weights and the sum `needed`, as the Crowd page's sliders show them."""
        model = self._judge(model)
        if "slope" not in model.weights or model.feature_names != NAMES:
            raise InputError(f"{model.title} has no weights for the cues. Train weighted-cues.")
        if not model.weights["slope"][:, -1].any():
            raise InputError(
                f"{model.title} has seen nobody labelled {model.values[-1]}, which is what she "
                "looks for. Label some, and fit again."
            )
        return as_chosen(model.weights, model.decision, model.feature_names)

    def crowd_scores(self, model: Judge, recording: str) -> "pd.DataFrame":
        """A column for each person, by time: over 0.5 where the model gives its last value.

        It is NaN while they are not tracked.
        """
        import pandas as pd

        scores = self._scores(self._judge(model), recording)
        time = pd.Index(np.arange(len(scores)) / self.rate, name="time")
        return pd.DataFrame(scores, time, list(self.recordings.listing(recording).people))

    def gaze(self, model: Judge, recording: str, style: GazeStyle = _USUAL) -> "pd.DataFrame":
        """Her `target`, her `reason`, and the angles of her eyes, head and body, over time."""
        import pandas as pd

        model, around = self._judge(model), self._surroundings(recording)
        looks = self._looks(self._scores(model, recording), recording, style)
        turns = pd.DataFrame(turns_of(looks, self.rate, around), columns=Turn._fields)
        held = [looks[n] for n in frames_held(len(looks), self.rate, around)]
        table = pd.concat([pd.DataFrame(held, columns=["target", "reason"]), turns], axis=1)
        table.insert(0, "time", np.arange(len(table)) / around.rate)
        return table

    def compare_gaze(
        self,
        model: Judge,
        attitude: str | None,
        style: GazeStyle = _USUAL,
        *,
        recordings: Sequence[str] | None = None,
    ) -> "pd.DataFrame":
        """How often she switches, and her seconds on people labelled with the last value.

        There is a row for `style` and one for the plain rule. By default, it takes in every
        recording that has labels.
        """
        import pandas as pd

        model, totals = self._judge(model), np.zeros((2, 3))
        recordings = [recordings] if isinstance(recordings, str) else recordings
        for name in recordings or sorted({span.recording for span in self.spans(attitude)}):
            try:
                scores, engaged = self._scores(model, name), self._engaged(attitude, name)
            except DamagedRecording as error:
                if recordings:
                    raise
                warn(f"{name} was left out. {error}")
                continue
            for row, one in enumerate((style, GazeStyle(plain=True))):
                totals[row] += self._tally(self._looks(scores, name, one), engaged)
        columns = ["switches", "seconds on engaged people", "seconds on others"]
        return pd.DataFrame(totals, ["controller", "plain rule"], columns).astype({"switches": int})

    def gaze_if(
        self,
        model: Judge,
        recording: str,
        time: float,
        moves: Mapping[str, Sequence[float]],
        style: GazeStyle = _USUAL,
    ) -> dict[str, Any]:
        """What she would settle on if, at `time`, some people stood still somewhere else.

        `moves` gives each of them metres along X and Z, and degrees to their left. It gives
        everyone's `cues` and `scores`, and her `target`, `reason` and angles.
        """
        model, found = self._judge(model), self.recordings.listing(recording)
        if not isinstance(time, Real) or not 0 <= time <= found.duration + 1:
            raise InputError(f"The time must be from 0 to {found.duration:g} s (found {time!r}).")
        style = checked_style(style)
        scores, around = self._scores(model, recording), self._surroundings(recording)
        frame = int(np.clip(time * self.rate + 1e-6, 0, len(scores) - 1))
        moment = min(round(frame / self.rate * around.rate), len(around.rest) - 1)
        now = {p: s for p, s in zip(found.people, scores[frame].tolist(), strict=True) if s == s}
        cues = {name: self.features(recording, "cues", actor=name)[frame] for name in now}
        ways = dict(zip(found.people, around.ways[moment].tolist(), strict=True))
        if absent := moves.keys() - now.keys():
            raise not_found(f"tracked person at {time:g} s", min(absent), now)
        for name, move in moves.items():
            still = with_person_moved(self.recordings.motion(found), name, frame / self.rate, move)
            chances = model.probabilities(model.parts()[0].of(still, self.rate))
            now[name] = float(engagement(chances[-1:], model.offsets)[0])
            cues[name] = feature_set("cues").of(still, self.rate)[-1]
            ways[name] = np.add(ways[name], [move[0], 0, move[1]]).tolist()
        before = self._looks(scores[: frame + 1], recording, replace(style, glance=0))[-1][0]
        target, reason = look = Attention(style, before).step(0, now)
        turn = settled(look, ways.get(target or ""), float(around.rest[moment]))
        named = {name: dict(zip(CUES, own.tolist(), strict=True)) for name, own in cues.items()}
        return {"cues": named, "scores": now, "target": target, "reason": reason, **turn._asdict()}

    def _add_study(self, study: "Study", progress: Progress = silent) -> None:
        for name, values in study.attitudes.items():
            if name not in self.attitudes:
                self.add_attitude(name, values)
            elif tuple(self.attitudes[name].values) != values:
                raise InputError(f"This project's {name} has other values. Rename it first.")
        self.add_recordings(each(study.recordings, "Saving", progress))
        self._import_spans(study.spans)

    def _judge(self, model: Judge) -> Model:
        if isinstance(model, Mapping):
            nothing = TrainingSet(Attitude("engagement"), feature_set("cues"), self.rate, ())
            return fit_model(nothing, CHOSEN_CUES, settings=model)
        found = self.models[model] if isinstance(model, str) else self.models.present(model)
        if found.rate != self.rate:
            raise InputError(f"{found.title} runs at {found.rate:g} Hz, not at {self.rate:g}.")
        return found

    def _scores(self, model: Model, recording: str) -> np.ndarray:
        """[frames, people], and NaN while someone is not tracked."""
        found, columns = self.recordings.listing(recording), []
        for person in found.people:
            features, tracked = self._examples.features(found, person, model.parts()[0])
            score = engagement(model.probabilities(features), model.offsets)
            columns.append(np.where(tracked, score, np.nan))
        return np.column_stack(columns)

    def _surroundings(self, recording: str) -> Surroundings:
        motion = self.recordings.motion(self.recordings.listing(recording))
        return Surroundings.of(motion, self.rate)

    def _looks(self, scores: np.ndarray, recording: str, style: GazeStyle) -> list[Look]:
        people = self.recordings.listing(recording).people
        return looks_of(scores, people, self.rate, checked_style(style))

    def _engaged(self, attitude: str | None, recording: str) -> dict[str, np.ndarray]:
        """For each person, the frames that are labelled with the last value."""
        key, described = self.attitudes.find(attitude) if attitude else (0, Attitude("none"))
        found = self.recordings.listing(recording)
        times = np.arange(int(found.duration * self.rate) + 2) / self.rate
        with self._labels.reading() as history:
            pieces = {who: history.pieces(key, Subject(recording, who)) for who in found.people}
        return {
            who: values_at(own, times) == len(described.values) - 1 for who, own in pieces.items()
        }

    def _tally(self, looks: list[Look], engaged: Mapping[str, np.ndarray]) -> list[float]:
        hits = [bool(engaged[target][n]) for n, (target, _) in enumerate(looks) if target]
        return [switches(looks), sum(hits) / self.rate, hits.count(False) / self.rate]
