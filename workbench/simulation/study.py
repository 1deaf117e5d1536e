"""Simulates a whole study: every person in every stage, with their labels."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.errors import InputError, check_seed
from workbench.labels.attitude import NONE
from workbench.labels.spans import Span
from workbench.motion.recording import Metadata, Recording
from workbench.progress import Progress, silent, with_progress
from workbench.simulation.curves import RATE, frame, runs
from workbench.simulation.participants.attitudes import draw_attitudes, engaged_shares
from workbench.simulation.participants.traits import draw_person
from workbench.simulation.participants.visit import USER, record_visit
from workbench.simulation.scenarios.scenario import (
    ENGAGEMENT,
    GESTURE,
    RESTLESSNESS,
    recording_name,
)
from workbench.simulation.scenarios.scenario_file import read_scenario, sample_scenario
from workbench.simulation.scene import lay_out

ANNOTATOR = "simulator"
_EXAMPLE_PEOPLE, _EXAMPLE_SECONDS = 6, 120.0


@dataclass(frozen=True, eq=False)
class Study:
    """A simulated study's recordings and labels.

    Attributes:
        title: The study's title.
        attitudes: The values of each attitude, by its name.
        recordings: The recordings.
        spans: The labels of the attitude engagement. They cover every recording from start to end.
            The other attitudes are left for the user to label.
        withheld: The true labels of the attitude restlessness, which are not in `spans`. Use them
            to check that a model can learn that attitude.
        gestures: A label at the moment of every nod, shake and wave. Further labels say that each
            whole recording was watched for gestures. This is empty unless the scenario asks for
            gestures.
    """

    title: str
    attitudes: dict[str, tuple[str, ...]]
    recordings: tuple[Recording, ...]
    spans: tuple[Span, ...]
    withheld: tuple[Span, ...]
    gestures: tuple[Span, ...] = ()

    @property
    def gesture_examples(self) -> list[Span]:
        """The labels from `gestures` that a new sample project contains.

        They cover six people, for the first two minutes of each person's first recording.
        """
        visits = {one.metadata["participant"]: one.name for one in self.recordings[::-1]}
        names = sorted(visits.values())[:_EXAMPLE_PEOPLE]
        return [
            replace(span, end=min(span.end, _EXAMPLE_SECONDS))
            for span in self.gestures
            if span.recording in names and span.start < _EXAMPLE_SECONDS
        ]


def simulate_study(
    seed: int = 0, progress: Progress = silent, scenario: Path | None = None
) -> Study:
    """Simulate a study, in which each participant is recorded in each stage of a VR scene.

    Args:
        seed: A whole number from 0 up. The same seed gives the same study.
        progress: A function that is told how much is done, and may raise `Cancelled`.
        scenario: The path of a scenario, which is a TOML file that describes the scene and its
            stages. The file must have a `[simulation]` table. The default is the scenario of the
            sample project.

    Returns:
        A `Study`, with the recordings and with labels of engagement for their whole length.

    Example:
        study = simulate_study(seed=1)
        project.add_recordings(study.recordings)
    """
    check_seed(seed)
    design = read_scenario(sample_scenario() if scenario is None else scenario)
    if design.simulation is None:
        raise InputError(f"{scenario}: simulation is missing. Add a table headed [simulation].")
    rng = np.random.default_rng(seed)
    batches = design.simulation.participants
    people = {code: draw_person(rng) for code in batches}
    shares: dict[str, float] = {}
    for stage in design.stages:
        named = {recording_name(code, stage): person for code, person in people.items()}
        present = {name: p for name, p in named.items() if name not in design.simulation.missing}
        mean = design.simulation.engaged[stage.name]
        shares |= zip(present, engaged_shares(rng, list(present.values()), mean), strict=True)
    spots = {batch.spot for batch in batches.values()}
    scenes = {spot: lay_out(design, design.spots[spot]) for spot in spots}
    every = [(recording_name(code, s), code, s) for code in people for s in design.stages]
    visits = [visit for visit in every if visit[0] in shares]
    recordings, spans, withheld, gestures = [], [], [], []
    for name, code, stage in with_progress(visits, "Simulating the study", progress):
        (visit_rng,) = rng.spawn(1)
        person, batch = people[code], batches[code]
        frames = frame(stage.seconds * visit_rng.uniform(0.99, 1.01)) + 1
        hidden = draw_attitudes(visit_rng, person, frames, shares[name])
        metadata: Metadata = {
            "participant": code,
            "stage": stage.name,
            "batch": batch.name,
            "height": person.height,
            "simulated": True,
        }
        scene = scenes[batch.spot]
        recording, moments = record_visit(visit_rng, name, metadata, scene, stage, person, hidden)
        recordings.append(recording)
        if design.simulation.gestures:
            gestures += _gesture_spans(recording, moments)
        spans += _spans(name, ENGAGEMENT, design.attitudes[ENGAGEMENT], hidden.engaged)
        if values := design.attitudes.get(RESTLESSNESS):
            withheld += _spans(name, RESTLESSNESS, values, hidden.restless)
    labels = tuple(spans), tuple(withheld), tuple(gestures)
    return Study(design.title, dict(design.attitudes), tuple(recordings), *labels)


def _gesture_spans(recording: Recording, moments: list[tuple[float, str]]) -> list[Span]:
    """Return a span that says that the whole recording was watched, and then its gestures."""
    rows = [(0.0, recording.duration, NONE)]
    rows += [
        (round(time, 2), round(time, 2), name)
        for time, name in moments
        if time < recording.duration
    ]
    return [Span(recording.name, USER, GESTURE, *row, ANNOTATOR) for row in rows]


def _spans(recording: str, attitude: str, values: tuple[str, ...], on: np.ndarray) -> list[Span]:
    """Return spans of the last of `values` where `on` [frames] is true, and else of the first."""
    return [
        Span(recording, USER, attitude, a / RATE, b / RATE, values[-1 if on[a] else 0], ANNOTATOR)
        for a, b in runs(on)
    ]
