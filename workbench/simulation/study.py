"""A whole simulated study: every person in every stage, with their labels."""

from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import numpy as np

from workbench.errors import InputError
from workbench.labels.spans import Span
from workbench.motion.recording import Metadata, Recording
from workbench.progress import Progress, each, silent
from workbench.simulation.curves import RATE, frame, runs
from workbench.simulation.participants.attitudes import draw_attitudes, engaged_shares
from workbench.simulation.participants.traits import Person, draw_person
from workbench.simulation.participants.visit import USER, record_visit
from workbench.simulation.scenarios.scenario import (
    ENGAGEMENT,
    RESTLESSNESS,
    Simulation,
    Stage,
    recording_name,
)
from workbench.simulation.scenarios.scenario_file import read_scenario, sample_scenario
from workbench.simulation.scene import set_scene

ANNOTATOR = "simulator"


@dataclass(frozen=True, eq=False)
class Study:
    """`spans` label engagement throughout. The other `attitudes` are left for the user to label.

    `withheld` holds the true spans of restlessness, for checking that it can be learned.
    """

    title: str
    attitudes: dict[str, tuple[str, ...]]
    recordings: tuple[Recording, ...]
    spans: tuple[Span, ...]
    withheld: tuple[Span, ...]


def simulate_study(
    seed: int = 0, progress: Progress = silent, scenario: Path | None = None
) -> Study:
    """Simulate a `scenario` file, by default the sample's. The same seed gives the same study."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"A seed must be a whole number, 0 or more (found {seed!r}).")
    setting = read_scenario(sample_scenario() if scenario is None else scenario)
    if setting.simulation is None:
        raise InputError(f"{scenario}: simulation is missing. Add a table headed [simulation].")
    rng = np.random.default_rng(seed)
    batches = setting.simulation.participants
    people = {code: draw_person(rng) for code in batches}
    shares = _shares(rng, setting.stages, setting.simulation, people)
    spots = {batch.spot for batch in batches.values()}
    scenes = {spot: set_scene(setting, setting.spots[spot]) for spot in spots}
    visits = [
        (name, code, stage)
        for code in people
        for stage in setting.stages
        if (name := recording_name(code, stage)) in shares
    ]
    recordings, spans, withheld = [], [], []
    for name, code, stage in each(visits, "Simulating the study", progress):
        (own_rng,) = rng.spawn(1)
        person, batch = people[code], batches[code]
        frames = frame(stage.seconds * own_rng.uniform(0.99, 1.01)) + 1
        hidden = draw_attitudes(own_rng, person, frames, shares[name])
        metadata: Metadata = {
            "participant": code,
            "stage": stage.name,
            "batch": batch.name,
            "height": person.height,
            "simulated": True,
        }
        scene = scenes[batch.spot]
        recordings.append(record_visit(own_rng, name, metadata, scene, stage, person, hidden))
        spans += _spans(name, ENGAGEMENT, setting.attitudes[ENGAGEMENT], hidden.engaged)
        if values := setting.attitudes.get(RESTLESSNESS):
            withheld += _spans(name, RESTLESSNESS, values, hidden.restless)
    return Study(
        setting.title, dict(setting.attitudes), tuple(recordings), tuple(spans), tuple(withheld)
    )


def _shares(
    rng: np.random.Generator,
    stages: tuple[Stage, ...],
    simulation: Simulation,
    people: dict[str, Person],
) -> dict[str, float]:
    """The share of each recording, by name, for which its person is engaged."""
    shares: dict[str, float] = {}
    for stage in stages:
        present = {
            name: person
            for code, person in people.items()
            if (name := recording_name(code, stage)) not in simulation.missing
        }
        mean = simulation.engaged[stage.name]
        shares |= zip(present, engaged_shares(rng, list(present.values()), mean), strict=True)
    return shares


def _spans(recording: str, attitude: str, values: tuple[str, ...], on: np.ndarray) -> list[Span]:
    """Spans of the last of `values` where `on` [frames] is true, and of the first elsewhere."""
    return [
        Span(recording, USER, attitude, a / RATE, b / RATE, values[-1 if on[a] else 0], ANNOTATOR)
        for a, b in runs(on)
    ]
