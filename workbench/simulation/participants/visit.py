"""Puts one simulated person's visit to the room together as a recording."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.motion.angles import wrap_angle
from workbench.motion.context import Context, Subtitle
from workbench.motion.recording import CHARACTER, Actor, Event, Metadata, Recording
from workbench.simulation.character import perform
from workbench.simulation.curves import RATE
from workbench.simulation.geometry import HANDS
from workbench.simulation.participants.activities import Handling, plan_visit
from workbench.simulation.participants.attitudes import Attitudes
from workbench.simulation.participants.body import move_body
from workbench.simulation.participants.gaze import nods, plan_gaze
from workbench.simulation.participants.gestures import NOD, draw_shakes_and_waves, with_gestures
from workbench.simulation.participants.hands import move_hands, trigger, with_dropouts
from workbench.simulation.participants.props import move_prop
from workbench.simulation.participants.traits import Person
from workbench.simulation.scenarios.floor import clearance
from workbench.simulation.scenarios.scenario import Line, Stage, look_point
from workbench.simulation.scene import ScenarioLayout

USER = "user"
_WAVING_METRES = 0.55
_WIDE_TURN = 1.3
"""Nobody gestures while their gaze jumps by this many radians."""


def record_visit(
    rng: np.random.Generator,
    name: str,
    metadata: Metadata,
    scene: ScenarioLayout,
    stage: Stage,
    person: Person,
    attitudes: Attitudes,
) -> tuple[Recording, list[tuple[float, str]]]:
    """Simulate a recording of `person` acting out `attitudes`, which also set its length.

    It comes with the time and the name of each of the person's gestures.
    """
    scenario = replace(scene.scenario, script=stage.script)
    scene, room = replace(scene, scenario=scenario), scenario.room
    time = np.arange(len(attitudes.engaged)) / RATE
    duration = float(time[-1])
    script = [line for line in stage.script if line.start < duration]

    walk_path, handlings = plan_visit(rng, scene, person, attitudes)
    gaze = plan_gaze(rng, scene, person, attitudes, walk_path, handlings)
    nodding, nod_times = nods(rng, person, attitudes.engaged, script)
    body = move_body(rng, person, walk_path, attitudes.restless, gaze, nodding)
    hands = move_hands(rng, room, person, attitudes, body, handlings)
    props = tuple(move_prop(prop, handlings, hands) for prop in scenario.props.values())

    parts, channels = {"head": body.head}, {}
    for side, word in HANDS.items():
        holding = np.zeros(len(time), dtype=bool)
        for handling in handlings:
            holding[handling.grasp : handling.release + 1] = handling.side == side
        parts[f"{word}_hand"] = with_dropouts(rng, hands[side], holding)
        channels[f"{word}_trigger"] = trigger(rng, attitudes.restless, holding)

    things = {prop.name: prop.track.position for prop in props}
    for thing, piece in scenario.furniture.items():
        things[thing] = np.broadcast_to(look_point(piece), (len(time), 3))
    character = perform(rng, scene, script, body.head.position, things)
    gestures = [(middle, NOD) for middle in nod_times]
    if scenario.simulation and scenario.simulation.gestures:
        busy = [(one.grasp / RATE, one.release / RATE) for one in handlings]
        turning = time[1:][np.abs(wrap_angle(np.diff(gaze[:, 0]))) > _WIDE_TURN].tolist()
        busy += [(moment, moment) for moment in (*nod_times, *turning)]
        head = body.head.position[:, ::2]
        nearest = np.linalg.norm(head - character.parts["head"].position[:, ::2], axis=1)
        cramped = time[np.minimum(clearance(room, head), nearest - 0.3) < _WAVING_METRES]
        more = draw_shakes_and_waves(rng, duration, busy, cramped)
        parts = with_gestures(parts, time, more)
        gestures += [(one.time, one.name) for one in more]
    subtitles = tuple(Subtitle(line.start, min(line.end, duration), line.text) for line in script)
    actors = {USER: Actor(parts, channels), CHARACTER: character}
    context = Context(room, props, subtitles)
    recording = Recording(name, time, actors, _events(script, handlings), metadata, context)
    return recording, sorted(gestures)


def _events(script: Sequence[Line], handlings: Sequence[Handling]) -> tuple[Event, ...]:
    """Return the character's pointing and the person's handling of props as events, in order."""
    pointing = (line for line in script if line.points)
    events = [Event(line.start, f"points at {line.thing}", CHARACTER) for line in pointing]
    for handling in handlings:
        events.append(Event(handling.grasp / RATE, f"picked up {handling.prop.name}", USER))
        events.append(Event(handling.release / RATE, f"put down {handling.prop.name}", USER))
    return tuple(sorted(events, key=lambda event: event.time))
