"""`Project`'s calls that take a model into a game."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import DAMAGE_NOTE
from workbench.errors import Cancelled, InputError, StorageError, WorkbenchError, listing
from workbench.evaluation.comparison import Comparison
from workbench.formats.files import PathLike, check_place
from workbench.formats.outputs import write_output
from workbench.labels.pieces import ACCEPTED
from workbench.live.rules import Rule, checked_rules
from workbench.live.server import Server
from workbench.live.trigger_evaluator import TriggerEvaluator
from workbench.motion.axes import axes_named
from workbench.motion.recording import Recording, choose_person
from workbench.motion.resampling import Resampler
from workbench.progress import Progress, each, silent
from workbench.project.capture.stream_capture import Capture
from workbench.project.labelling.labels import LabelCalls
from workbench.project.modelling.models import ModelCalls
from workbench.project.modelling.scoring import ScoreCalls
from workbench.project.storage.rule_store import load_rules, save_rules

if TYPE_CHECKING:
    import pandas as pd

_RECORDINGS_CHECKED = 4


class LiveCalls(LabelCalls, ScoreCalls, ModelCalls):
    def triggers(self, attitude: str) -> tuple[Rule, ...]:
        """An attitude's triggers and scores, which all its models share."""
        key, described = self.attitudes.find(attitude)
        return load_rules(self._database, key, described.values)

    def set_triggers(self, attitude: str, triggers: Iterable[Rule]) -> None:
        """Save these in the place of those that it had."""
        key, described = self.attitudes.find(attitude)
        rules = checked_rules(triggers, described.values)
        save_rules(self._database, key, described.values, rules)

    def preview_triggers(
        self,
        model: Model | str,
        recording: str,
        *,
        actor: str | None = None,
        triggers: Iterable[Rule] | None = None,
    ) -> "pd.DataFrame":
        """The readings that a `Stream` would give for a recording, a row for each model frame."""
        import pandas as pd

        model, found = self.models.present(model), self.recordings.listing(recording)
        person = choose_person(recording, found.people, actor)
        rules = self._rules_of(model) if triggers is None else checked_rules(triggers, model.values)
        chances = self.probabilities(model, recording, actor=person)
        motion = self.recordings.motion(found)
        head = motion.actors[person].parts["head"].position[:, 0]
        tracked = ~np.isnan(Resampler(motion, model.rate).channel(head))
        judge = TriggerEvaluator(person, model.values, model.rate, 5, rules)
        frames = zip(
            chances.tolist(), model.decision(chances).tolist(), tracked.tolist(), strict=True
        )
        return pd.DataFrame([judge.read(n / model.rate, *frame) for n, frame in enumerate(frames)])

    def export_model(
        self,
        model: Model | str,
        path: PathLike,
        *,
        axes: str = "openxr",
        sensor_height: float = 0.0,
        sensor_tilt: float = 0.0,
        progress: Progress = silent,
    ) -> list[Path]:
        """Write NAME.onnx, with NAME.card.md and NAME.trace.json beside it. Gives their paths.

        Nothing is written until the file has been checked against the project's predictions.
        """
        from workbench.live.exporting import checked_export, trace_of
        from workbench.live.model_card import model_card

        model, path = self._own(model), Path(path)
        check_place(path, [".onnx"])
        source = axes_named(axes, sensor_height, sensor_tilt)
        export = checked_export(model, source, self._rules_of(model), self._some(progress))
        scores: Comparison | str
        try:
            scores = self.score(model, progress=progress)
        except Cancelled:
            raise
        except WorkbenchError as error:
            scores = str(error)
        card = model_card(model, export, self._labels_seen(model), scores, self._cautions(model))
        files = {
            path: export.graph,
            path.with_suffix(".card.md"): card.encode(),
            path.with_suffix(".trace.json"): trace_of(export),
        }
        if folders := [file for file in files if file.is_dir()]:
            raise StorageError(f"Could not write {folders[0]}: it is a folder.")
        for file, data in files.items():
            write_output(file, data)
        return list(files)

    def capture(self, server: Server, name: str | None = None, **metadata: Any) -> Capture:
        """Start recording what a `Server` takes in, with a `participant` or other metadata."""
        if not isinstance(server, Server):
            raise InputError(f"Give a Server to record from (found {server!r:.60}).")
        self._database.check_writable()
        given = {key: value for key, value in metadata.items() if value not in (None, "")}
        return Capture(self, server, name, given)

    def _rules_of(self, model: Model) -> tuple[Rule, ...]:
        """A model from before a value was added never gives it, so its rules are left out."""
        rules = self.triggers(model.attitude) if model.attitude in self.attitudes else ()
        known = {*model.values, *(r.name for r in rules if r.when in model.values)}
        return checked_rules([rule for rule in rules if rule.when in known], model.values)

    def _some(self, progress: Progress) -> Iterator[Recording]:
        """Return the longest recordings that can be read."""
        listings = sorted(self.recordings.listings().values(), key=lambda found: found.duration)
        whole = islice(filter(self.recordings.is_whole, reversed(listings)), _RECORDINGS_CHECKED)
        some = list(whole)[::-1] or listings[-1:]
        return (self.recordings.motion(found) for found in each(some, "Checking", progress))

    def _labels_seen(self, model: Model) -> dict[str, str]:
        key, _ = self.attitudes.find(model.attitude)
        labelled = self._examples.labelled(key, model.annotator, model.revision)
        pieces = [piece for own in labelled.values() for piece in own]
        total = sum(piece.end - piece.start for piece in pieces) or 1

        def share(wanted: Iterable[Any]) -> str:
            return f"{sum(piece.end - piece.start for piece in wanted) / total:.0%}"

        shares = [
            f"{v} {share(p for p in pieces if p.value == n)}" for n, v in enumerate(model.values)
        ]
        facts = {"Values": ", ".join(shares)}
        facts["Labelled by"] = listing(sorted({piece.annotator for piece in pieces}))
        if guesses := [piece for piece in pieces if piece.mark == ACCEPTED]:
            facts["A model's guesses, accepted"] = share(guesses)
        return facts

    def _cautions(self, model: Model) -> list[str]:
        cautions = []
        if model.saw_erased:
            cautions.append(
                "It learned from someone who has since been erased, and its weights still owe "
                "something to them. The shares of values and the scores leave them out. "
                "Train a new model to ship."
            )
        elif not self.is_current(model):
            cautions.append("The project's labels or recordings have changed since it was trained.")
        cautions += [note for note in model.notes if note.startswith(DAMAGE_NOTE)]
        if model.features.startswith("raw"):
            cautions.append("It sees where people are in the room, and may fail in another room.")
        seen = [f for f in self.recordings.listings().values() if f.key in model.keys]
        if any(found.metadata.get("simulated") is True for found in seen):
            cautions.append("It learned from simulated people.")
        return cautions
