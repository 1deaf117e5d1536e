"""Reads and checks a scenario file. docs/scenarios.md lists the keys."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from workbench.formats.section import Section, suggestion
from workbench.motion.context import COLOUR, FURNITURE_KINDS, PROP_SHAPES, Furniture, Room, Vector
from workbench.resources import resource_folder
from workbench.simulation.scenarios.floor import BODY_ROOM, HER_ROOM, clearance
from workbench.simulation.scenarios.scenario import (
    ENGAGEMENT,
    Batch,
    Point,
    RestingProp,
    Scenario,
    Simulation,
    Spot,
    Stage,
    recording_name,
)
from workbench.simulation.scenarios.script_file import (
    LONGEST_STAGE,
    read_audio,
    read_questions,
    read_reactions,
    read_script,
)

TOP_KEYS = (
    "title", "consent", "attitudes", "room", "furniture", "props", "spots", "stages", "script",
    "audio", "reactions", "simulation",
)  # fmt: skip
FURNITURE_KEYS = ("name", "kind", "position", "size", "turn", "colour")
PROP_KEYS = ("name", "shape", "position", "size", "colour")
STAGE_KEYS = ("name", "instruction", "seconds", "script", "audio", "questions")
MOST_PROPS, MOST_FURNITURE = 32, 200
USUAL_CONSENT = (
    "You will meet a virtual character. The movements of your head and hands, and your answers to "
    "any questions, will be saved under a code and used to train models of body language. No "
    "sound or picture of you is taken, but people can be recognised by how they move.\n\n"
    "You can stop at any time. Ask whoever is running this if you want your recordings removed."
)


def sample_scenario() -> Path:
    """The file that drives the sample study."""
    return resource_folder("sample_data") / "study" / "lost-property.toml"


def read_scenario(file: Path) -> Scenario:
    """Raises an `InputError` that names the file and the key of the first mistake."""
    top = Section.read(Path(file), TOP_KEYS)
    walls = top.section("room", ("size", "entrance"))
    size = _size(walls, least=2, most=20)
    pieces = _named(top.sections("furniture", FURNITURE_KEYS, needed=False, most=MOST_FURNITURE))
    furniture = {name: _furniture(section, size) for name, section in pieces.items()}
    things = _named(top.sections("props", PROP_KEYS, needed=False, most=MOST_PROPS), furniture)
    props = {name: _prop(section, size) for name, section in things.items()}
    room = Room(size, tuple(furniture.values()))
    entrance = _standing_place(walls, "entrance", room)
    places = _named(top.sections("spots", ("name", "position", "turn"), needed=True))
    spots = {name: _spot(section, room, entrance) for name, section in places.items()}
    parts = _named(top.sections("stages", STAGE_KEYS, needed=True))
    sights = [*furniture, *props]
    shared = Stage("", "", 0, read_script(top, sights), read_audio(top))
    stages = tuple(_stage(section, shared, sights) for section in parts.values())
    simulated = "simulation" in top.content
    return Scenario(
        title=top.text("title"),
        attitudes=_attitudes(top, simulated),
        room_size=size,
        entrance=entrance,
        furniture=furniture,
        props=props,
        spots=spots,
        stages=stages,
        script=shared.script,
        simulation=_simulation(top, stages, spots) if simulated else None,
        consent=top.text("consent", USUAL_CONSENT, most=6000),
        reactions=read_reactions(top, sights),
    )


def _named(sections: list[Section], taken: Collection[str] = ()) -> dict[str, Section]:
    named: dict[str, Section] = {}
    for section in sections:
        name = section.text("name")
        if name in named or name in taken:
            raise section.error("name", f"is {name!r}, which is already in use. Choose another.")
        named[name] = section
    return named


def _attitudes(top: Section, simulated: bool) -> dict[str, tuple[str, ...]]:
    if not simulated and "attitudes" not in top.content:
        return {}
    section, needed = top.section("attitudes", None), [ENGAGEMENT] * simulated
    attitudes = {name: section.texts(name) for name in (*needed, *section.content)}
    if simulated and len(attitudes[ENGAGEMENT]) != 2:
        raise section.error(ENGAGEMENT, 'must have two values, such as ["low", "high"].')
    for name, values in attitudes.items():
        if len(values) < 2:
            raise section.error(name, "must have two or more values. Add one.")
    return attitudes


def _size(section: Section, least: float, most: float) -> Vector:
    width, height, depth = size = section.metres("size", "width", "height", "depth")
    if min(size) < least or max(size) > most:
        problem = f"must be from {least:g} to {most:g} m each way (found {list(size)})."
        raise section.error("size", problem)
    return (width, height, depth)


def _position(section: Section, room_size: Vector) -> Vector:
    x, y, z = section.metres("position", "x", "y", "z")
    width, height, depth = room_size
    if abs(x) > width / 2 or abs(z) > depth / 2 or not 0 <= y <= height:
        raise section.error(
            "position",
            f"is outside the room. Keep x within {width / 2:g} of 0, z within {depth / 2:g} of 0, "
            f"and y from 0 to {height:g}.",
        )
    return (x, y, z)


def _colour(section: Section) -> str:
    colour = section.text("colour", Furniture.colour)
    if not COLOUR.fullmatch(colour):
        raise section.error("colour", f'must look like "#a0785a" (found {colour!r}).')
    return colour


def _furniture(section: Section, room_size: Vector) -> Furniture:
    return Furniture(
        kind=section.choice("kind", FURNITURE_KINDS),
        position=_position(section, room_size),
        size=_size(section, least=0.001, most=20),
        turn=section.number("turn", -360, 360, default=0),
        colour=_colour(section),
    )


def _prop(section: Section, room_size: Vector) -> RestingProp:
    return RestingProp(
        name=section.text("name"),
        shape=section.choice("shape", PROP_SHAPES),
        position=_position(section, room_size),
        size=_size(section, least=0.001, most=0.5),
        colour=_colour(section),
    )


def _standing_place(section: Section, key: str, room: Room) -> Point:
    x, z = section.metres(key, "x", "z")
    if clearance(room, np.array([[x, z]]))[0] < BODY_ROOM:
        raise section.error(
            key,
            f"leaves no room to stand. Move it inside the room, {BODY_ROOM:g} m or more from the "
            "walls and the furniture.",
        )
    return (x, z)


def _spot(section: Section, room: Room, entrance: Point) -> Spot:
    position = _standing_place(section, "position", room)
    if np.hypot(*np.subtract(position, entrance)) < HER_ROOM:
        raise section.error("position", f"must be {HER_ROOM:g} m or more from room.entrance.")
    return Spot(position, section.number("turn", -360, 360, default=0))


def _stage(section: Section, shared: Stage, sights: Collection[str]) -> Stage:
    """Without a script of its own, it has the `shared` one, and the sound that goes with that."""
    name = section.text("name")
    if not re.fullmatch(r"[\w -]{1,40}", name):
        problem = f"must be up to 40 letters, digits, spaces or dashes (found {name!r})."
        raise section.error("name", problem)
    own = "script" in section.content
    return Stage(
        name,
        section.text("instruction", "", most=2000),
        section.number("seconds", 10, LONGEST_STAGE),
        read_script(section, sights) if own else shared.script,
        read_audio(section) or (None if own else shared.audio),
        read_questions(section),
    )


def _simulation(top: Section, stages: tuple[Stage, ...], spots: Collection[str]) -> Simulation:
    section = top.section("simulation", ("batches", "engaged", "missing"))
    batches = _named(section.sections("batches", ("name", "people", "spot"), needed=True))
    shares = section.section("engaged", [stage.name for stage in stages])
    simulation = Simulation(
        batches=tuple(
            Batch(name, batch.count("people", 500), batch.choice("spot", spots))
            for name, batch in batches.items()
        ),
        engaged={stage.name: shares.number(stage.name, 0, 1) for stage in stages},
        missing=section.texts("missing", []),
    )
    names = [recording_name(code, stage) for code in simulation.participants for stage in stages]
    for name in simulation.missing:
        if name not in names:
            problem = f"has {name!r}, which is not in the study. {suggestion(name, names)}"
            raise section.error("missing", problem)
    if len(simulation.missing) == len(names):
        raise section.error("missing", "leaves no recordings. Take a name out of it.")
    return simulation
