"""A scenario as the browser plays it on the Record page."""

from typing import TYPE_CHECKING, TypedDict

from workbench.motion.context import AUDIO_TYPES, Room, Vector
from workbench.project.capture.stage_recorder import row_layout
from workbench.simulation.scenarios.scenario import (
    Line,
    Reaction,
    Scenario,
    SurveyQuestion,
    look_point,
)
from workbench.ui.bridge.traits import to_plain
from workbench.ui.state.packed_motion import PackedProp

if TYPE_CHECKING:
    from workbench.simulation.gestures import ScriptedGaze


class PlannedProp(PackedProp):
    """A prop, with the position of its centre while it is at rest."""

    centre: list[float]


class PlannedSpot(TypedDict):
    """A named `Spot`, where the character may stand."""

    name: str
    position: list[float]
    turn: float


class PlannedStage(TypedDict):
    """A `Stage` of a scenario. `audio` is the media type of its sound, if it has one."""

    name: str
    instruction: str
    seconds: float
    script: list[Line]
    audio: str | None
    questions: list[SurveyQuestion]


class PlannedGesture(TypedDict):
    """The fields of a `Gesture`."""

    sides: list[int]
    pose: list[float]
    swing: float


class CharacterBuild(TypedDict):
    """The character's dimensions, hand poses and limits of gaze, from `simulation/gestures.py`."""

    heights: dict[str, float]
    shoulder: list[float]
    arm: float
    looking: float
    swings: float
    resting: list[list[float]]
    explaining: list[float]
    gestures: dict[str, PlannedGesture]
    gaze: "ScriptedGaze"


class ScenarioPlan(TypedDict):
    """All that the browser needs to play a scenario by itself.

    Attributes:
        sights: Each piece of furniture's name, and the point to look at on it.
        layout: The actor, the part or channel, and the count of numbers for each item in a row of
            recorded data.
    """

    title: str
    consent: str
    room: Room
    entrance: tuple[float, float]
    props: list[PlannedProp]
    sights: list[tuple[str, Vector]]
    spots: list[PlannedSpot]
    stages: list[PlannedStage]
    reactions: tuple[Reaction, ...]
    layout: list[tuple[str, str, int]]
    figure: CharacterBuild


def scenario_plan(scenario: Scenario) -> ScenarioPlan:
    """Convert a scenario into the plan that the browser plays."""
    from workbench.simulation import gestures
    from workbench.simulation.scene import CHARACTER_HEAD_HEIGHT

    heights = {
        "head": CHARACTER_HEAD_HEIGHT,
        "torso": gestures.TORSO_HEIGHT,
        "hips": gestures.HIPS_HEIGHT,
    }
    return {
        "title": scenario.title,
        "consent": scenario.consent,
        "room": scenario.room,
        "entrance": scenario.entrance,
        "props": [to_plain(prop) | {"centre": prop.centre} for prop in scenario.props.values()],
        "sights": [(name, look_point(piece)) for name, piece in scenario.furniture.items()],
        "spots": [to_plain(spot) | {"name": name} for name, spot in scenario.spots.items()],
        "stages": [
            to_plain(stage) | {"audio": stage.audio and AUDIO_TYPES[stage.audio.suffix.lower()]}
            for stage in scenario.stages
        ],
        "reactions": scenario.reactions,
        "layout": row_layout(scenario),
        "figure": {
            "heights": heights,
            "shoulder": gestures.SHOULDER.tolist(),
            "arm": gestures.ARM,
            "looking": gestures.LOOKING,
            "swings": gestures.SWINGS_A_SECOND,
            "resting": [gestures.HANGING.tolist(), gestures.CLASPED.tolist()],
            "explaining": gestures.EXPLAINING.tolist(),
            "gestures": {name: to_plain(one._asdict()) for name, one in gestures.GESTURES.items()},
            "gaze": gestures.GAZE,
        },
    }
