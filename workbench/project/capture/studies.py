"""Takes one participant through a study's scenario, and records each of its stages."""

from collections.abc import Mapping
from datetime import date

from workbench.detectors.model import Model
from workbench.errors import (
    InputError,
    case_warnings,
    checked_name,
    listing,
    not_found,
    number_text,
)
from workbench.labels.attitude import Attitude
from workbench.live.stream import Stream
from workbench.motion.recording import SHORTEST, TALLEST
from workbench.project.capture.performances import performable
from workbench.project.capture.scenario_files import load_scenario
from workbench.project.capture.stage_recorder import StageRecorder
from workbench.project.modelling.triggers import model_rules
from workbench.project.storage.stores import Stores
from workbench.simulation.scenarios.scenario import recording_name

_MAX_CODE_LENGTH = 60


class Visit:
    """One participant's run through a scenario.

    Attributes:
        scenario: The scenario that is run.
        spot: The name of the place in the scenario where the character stands.
        performed: The attitude whose gestures are performed on cue, in a scenario of that kind.
        model: The model that the character reacts to, if there is one.
        stream: Runs `model` on the participant's poses, if there is a model.
        warnings: What the person who runs the study should know before it starts.
    """

    def __init__(
        self, stores: Stores, scenario: str, spot: str, participant: str, model: str | None
    ) -> None:
        stores.database.check_writable()
        self._stores, self.scenario, self.spot = stores, load_scenario(stores, scenario), spot
        if spot not in self.scenario.spots:
            raise not_found("spot", spot, self.scenario.spots)
        if not participant.strip():
            raise InputError("Give the participant a code, such as P01.")
        self._participant = checked_name("participant", participant)
        if len(self._participant) > _MAX_CODE_LENGTH:
            raise InputError(f"A participant's code can have up to {_MAX_CODE_LENGTH} characters.")
        self.performed = performable(stores).get(scenario)
        self.use(stores.models[model] if model and not self.performed else None)
        self.warnings = self._warnings()

    def use(self, model: Model | None) -> None:
        """Run this model, or none, in the stages that start from now on."""
        self.model = model
        self.stream = Stream(model, triggers=model_rules(self._stores, model)) if model else None

    def start(self, stage: int, height: float, device: str) -> StageRecorder:
        """Start recording the stage at this index, for a participant of `height` metres.

        The scenario's attitudes are created now, so that the recording is ready to label.
        """
        for name, values in self.scenario.attitudes.items():
            if name.casefold() not in map(str.casefold, self._stores.attitudes):
                self._stores.attitudes.save(Attitude(name, values))
        if self.stream:
            self.stream.reset()
        metadata: dict[str, str | float] = {
            "participant": self._participant,
            "height": round(min(max(height, SHORTEST), TALLEST), 3),
            "spot": self.spot,
            "device": device,
            "consented": date.today().isoformat(),
        }
        return StageRecorder(
            self._stores, self.scenario, self.scenario.stages[stage], metadata, self.stream
        )

    def attitudes(self) -> list[str]:
        """Return the scenario's attitudes, as the project spells them."""
        if self.performed:
            return [self.performed.name]
        spellings = {name.casefold(): name for name in self._stores.attitudes}
        return [spellings.get(name.casefold(), name) for name in self.scenario.attitudes]

    def answer(self, recording: str, answers: Mapping[str, str]) -> None:
        """Save the participant's answers to a stage's questions in its recording's metadata."""
        metadata = {f"answer {name}": answer for name, answer in answers.items()}
        self._stores.recordings.describe(recording, metadata)

    def _warnings(self) -> list[str]:
        """Return warnings about the participant's code, and about what in the scenario may fail."""
        warnings, recordings = [], self._stores.recordings
        names = [recording_name(self._participant, stage) for stage in self.scenario.stages]
        recorded = {one.metadata.get("participant") for one in recordings.listings().values()}
        if self._participant in recorded or recordings.used_names().intersection(names):
            warnings.append(
                f"{self._participant} has been recorded before. Nothing will be replaced. "
                "If this is someone else, stop and give another code."
            )
        everyone = [*recordings.participants().values(), self._participant]
        warnings += case_warnings("participant", everyone, [self._participant])
        for name, values in self.scenario.attitudes.items():
            if (own := self._stores.attitudes.get(name)) and tuple(own.values) != values:
                warnings.append(
                    f"The project's {name} keeps its values, {listing(own.values)}, "
                    "which are not the scenario's."
                )
        warnings += [
            f"The script of {stage.name} runs on past its end, at {number_text(stage.seconds)} s."
            for stage in self.scenario.stages
            if stage.script and stage.script[-1].start >= stage.seconds
        ]
        rules = {rule.name for rule in self.stream.triggers} if self.stream else set()
        missing = {reaction.trigger for reaction in self.scenario.reactions} - rules
        if missing and self.model:
            warnings.append(
                f"The character will not react to {listing(sorted(missing))}, as "
                f"{self.model.attitude} has no such trigger. Add it on the Live page."
            )
        return warnings
