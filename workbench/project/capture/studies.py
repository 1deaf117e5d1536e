"""`Project`'s calls for running a study: its scenarios, and a participant's visit."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from workbench.detectors.model import Model
from workbench.errors import (
    InputError,
    StorageError,
    case_warnings,
    checked_name,
    listing,
    not_found,
)
from workbench.formats.files import PathLike
from workbench.formats.outputs import is_kept_copy, write_output
from workbench.live.stream import Stream
from workbench.motion.recording import SHORTEST, TALLEST
from workbench.project.capture.stage_recorder import StageRecorder
from workbench.project.modelling.exporting import LiveCalls
from workbench.project.storage.paths import files_in, project_path
from workbench.simulation.scenarios.scenario import Scenario, recording_name

FOLDER = "scenarios"
_LONGEST_CODE = 60


class StudyCalls(LiveCalls):
    def scenarios(self) -> dict[str, Path]:
        """The files that the Record page offers, by name: the project's own, then the built-in."""
        from workbench.simulation.scenarios.scenario_file import sample_scenario

        found: dict[str, Path] = {}
        built_in = sorted(sample_scenario().parent.glob("*.toml"))
        for file in (*files_in(self.path, FOLDER, "*.toml"), *built_in):
            if not is_kept_copy(file):
                found.setdefault(file.stem, file)
        return found

    def add_scenario(self, path: PathLike) -> str:
        """Check a scenario file, and copy it and its sounds in, over any of the same names."""
        from workbench.simulation.scenarios.scenario_file import read_scenario

        self._database.check_writable()
        file = Path(path)
        if file.suffix != ".toml":
            raise InputError(f"{file.name} is not a scenario: its name must end in .toml.")
        sounds = {stage.audio for stage in read_scenario(file).stages if stage.audio}
        try:
            project_path(self.path, FOLDER).mkdir(exist_ok=True)
            self._check_sounds_free(sounds, file.name)
            for one in (*sounds, file):
                write_output(project_path(self.path, FOLDER, one.name), one.read_bytes())
        except OSError as error:
            raise StorageError(f"Could not copy {file.name}: {error.strerror}.") from error
        return file.stem

    def _check_sounds_free(self, sounds: set[Path], scenario: str) -> None:
        """Scenarios share a folder, so a new sound must not take the place of another's."""
        for sound in sounds:
            old = project_path(self.path, FOLDER, sound.name)
            if old.is_file() and old.read_bytes() != sound.read_bytes():
                for other in files_in(self.path, FOLDER, "*.toml"):
                    if (
                        other.name != scenario
                        and not is_kept_copy(other)
                        and sound.name.encode() in other.read_bytes()
                    ):
                        raise InputError(
                            f"{other.name} has a different sound called {sound.name}. Rename yours."
                        )

    def _scenario(self, name: str) -> Scenario:
        from workbench.simulation.scenarios.scenario_file import read_scenario

        if name not in (files := self.scenarios()):
            raise not_found("scenario", name, files)
        return read_scenario(files[name])


class Visit:
    """One participant going through a scenario. `warnings` are for whoever runs it."""

    def __init__(
        self, project: StudyCalls, scenario: str, spot: str, participant: str, model: str | None
    ) -> None:
        project._database.check_writable()
        self._project, self.scenario, self.spot = project, project._scenario(scenario), spot
        if spot not in self.scenario.spots:
            raise not_found("spot", spot, self.scenario.spots)
        if not participant.strip():
            raise InputError("Give the participant a code, such as P01.")
        self._participant = checked_name("participant", participant)
        if len(self._participant) > _LONGEST_CODE:
            raise InputError(f"A participant's code can have up to {_LONGEST_CODE} characters.")
        self.model: Model | None = project.models[model] if model else None
        self.stream: Stream | None = None
        if self.model:
            self.stream = Stream(self.model, triggers=project._rules_of(self.model))
        self.warnings = self._warnings()

    def start(self, stage: int, height: float, device: str) -> StageRecorder:
        """The scenario's attitudes are made now, so that the recording is ready to label."""
        for name, values in self.scenario.attitudes.items():
            if name.casefold() not in map(str.casefold, self._project.attitudes):
                self._project.add_attitude(name, values)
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
            self._project, self.scenario, self.scenario.stages[stage], metadata, self.stream
        )

    def attitudes(self) -> list[str]:
        """Return the scenario's attitudes, as the project spells them."""
        known = {name.casefold(): name for name in self._project.attitudes}
        return [known.get(name.casefold(), name) for name in self.scenario.attitudes]

    def answer(self, recording: str, answers: Mapping[str, str]) -> None:
        keyed = {f"answer {name}": answer for name, answer in answers.items()}
        self._project.recordings.describe(recording, keyed)

    def _warnings(self) -> list[str]:
        warnings, recordings = [], self._project.recordings
        names = [recording_name(self._participant, stage) for stage in self.scenario.stages]
        known = {found.metadata.get("participant") for found in recordings.listings().values()}
        if self._participant in known or any(map(recordings.has_had, names)):
            warnings.append(
                f"{self._participant} has been recorded before. Nothing will be replaced. "
                "If this is someone else, stop and give another code."
            )
        everyone = [*recordings.participants().values(), self._participant]
        warnings += case_warnings("participant", everyone, [self._participant])
        for name, values in self.scenario.attitudes.items():
            if (own := self._project.attitudes.get(name)) and tuple(own.values) != values:
                warnings.append(
                    f"The project's {name} keeps its values, {listing(own.values)}, "
                    "which are not the scenario's."
                )
        warnings += [
            f"The script of {stage.name} runs on past its end, at {stage.seconds:g} s."
            for stage in self.scenario.stages
            if stage.script and stage.script[-1].start >= stage.seconds
        ]
        rules = [rule.name for rule in self.stream.triggers] if self.stream else []
        unmet = {r.trigger for r in self.scenario.reactions if r.trigger not in rules}
        if unmet and self.model:
            warnings.append(
                f"She will not react to {listing(sorted(unmet))}, as {self.model.attitude} has no "
                "such trigger. Add it on the Live page."
            )
        return warnings
