"""Reads and checks a scenario file. docs/reference/scenarios.md lists the keys."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from workbench.errors import number_text
from workbench.formats.section import TomlSection, suggestion
from workbench.motion.context import COLOUR, FURNITURE_KINDS, PROP_SHAPES, Furniture, Room, Vector
from workbench.resources import resource_folder
from workbench.simulation.scenarios import script_file
from workbench.simulation.scenarios.floor import BODY_CLEARANCE, CHARACTER_CLEARANCE, clearance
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
from workbench.simulation.scenarios.script_file import by_name, read_audio, read_script

TOP_KEYS = (
    "title", "consent", "attitudes", "room", "furniture", "props", "spots", "stages", "script",
    "audio", "reactions", "simulation",
)  # fmt: skip
FURNITURE_KEYS = ("name", "kind", "position", "size", "turn", "colour")
PROP_KEYS = ("name", "shape", "position", "size", "colour")
STAGE_KEYS = ("name", "instruction", "seconds", "script", "audio", "questions")
MOST_PROPS, MOST_FURNITURE = 32, 200
DEFAULT_CONSENT = (
    "You will meet a virtual character. The movements of your head and hands, and your answers to "
    "any questions, will be saved under a code and used to train models of body language. No "
    "sound or picture of you is taken, but people can be recognised by how they move.\n\n"
    "You can stop at any time. Ask whoever is running this if you want your recordings removed."
)


def sample_scenario() -> Path:
    """Return the path of the scenario file that describes the sample study."""
    return resource_folder("sample_data") / "study" / "lost-property.toml"


def read_scenario(file: Path) -> Scenario:
    """Read and check a scenario file.

    Raises:
        InputError: The file has a mistake. The message names the file and the first wrong key.
    """
    top = TomlSection.read(Path(file), TOP_KEYS)
    walls = top.section("room", ("size", "entrance"))
    size = _size(walls, least=2, most=20)
    pieces = by_name(top.sections("furniture", FURNITURE_KEYS, needed=False, most=MOST_FURNITURE))
    furniture = {name: _furniture(section, size) for name, section in pieces.items()}
    things = by_name(top.sections("props", PROP_KEYS, needed=False, most=MOST_PROPS), furniture)
    props = {name: _prop(section, size) for name, section in things.items()}
    room = Room(size, tuple(furniture.values()))
    entrance = _standing_place(walls, "entrance", room)
    places = by_name(top.sections("spots", ("name", "position", "turn"), needed=True))
    spots = {name: _spot(section, room, entrance) for name, section in places.items()}
    parts = by_name(top.sections("stages", STAGE_KEYS, needed=True))
    targets = [*furniture, *props]
    shared = Stage("", "", 0, read_script(top, targets), read_audio(top))
    stages = tuple(_stage(section, shared, targets) for section in parts.values())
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
        consent=top.text("consent", DEFAULT_CONSENT, most=6000),
        reactions=script_file.read_reactions(top, targets),
    )


def _attitudes(top: TomlSection, simulated: bool) -> dict[str, tuple[str, ...]]:
    """Read the attitudes. A simulated study must have engagement, with two values."""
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


def _size(section: TomlSection, least: float, most: float) -> Vector:
    """Read a width, height and depth, each from `least` to `most` metres."""
    width, height, depth = size = section.metres("size", "width", "height", "depth")
    if min(size) < least or max(size) > most:
        problem = (
            f"must be from {number_text(least)} to {number_text(most)} m each way "
            f"(found {list(size)})."
        )
        raise section.error("size", problem)
    return (width, height, depth)


def _position(section: TomlSection, room_size: Vector) -> Vector:
    """Read a position, which must be inside the room."""
    x, y, z = section.metres("position", "x", "y", "z")
    width, height, depth = room_size
    if abs(x) > width / 2 or abs(z) > depth / 2 or not 0 <= y <= height:
        limits = (
            f"x within {number_text(width / 2)} of 0, z within {number_text(depth / 2)} of 0, and "
            "y from 0 to"
        )
        raise section.error(
            "position", f"is outside the room. Keep {limits} {number_text(height)}."
        )
    return (x, y, z)


def _colour(section: TomlSection) -> str:
    """Read a colour such as "#a0785a", or return the default one."""
    colour = section.text("colour", Furniture.colour)
    if not COLOUR.fullmatch(colour):
        raise section.error("colour", f'must look like "#a0785a" (found {colour!r}).')
    return colour


def _furniture(section: TomlSection, room_size: Vector) -> Furniture:
    """Read one piece of furniture."""
    return Furniture(
        kind=section.choice("kind", FURNITURE_KINDS),
        position=_position(section, room_size),
        size=_size(section, least=0.001, most=20),
        turn=section.number("turn", -360, 360, default=0, unit="degrees"),
        colour=_colour(section),
    )


def _prop(section: TomlSection, room_size: Vector) -> RestingProp:
    """Read one prop, which may be up to 0.5 m each way."""
    return RestingProp(
        name=section.text("name"),
        shape=section.choice("shape", PROP_SHAPES),
        position=_position(section, room_size),
        size=_size(section, least=0.001, most=0.5),
        colour=_colour(section),
    )


def _standing_place(section: TomlSection, key: str, room: Room) -> Point:
    """Read a floor point at which there is room for someone to stand."""
    x, z = section.metres(key, "x", "z")
    if clearance(room, np.array([[x, z]]))[0] < BODY_CLEARANCE:
        clear = f"{number_text(BODY_CLEARANCE)} m or more from the walls and the furniture"
        raise section.error(key, f"leaves no room to stand. Move it inside the room, {clear}.")
    return (x, z)


def _spot(section: TomlSection, room: Room, entrance: Point) -> Spot:
    """Read a spot for the character, which must be clear of the entrance."""
    position = _standing_place(section, "position", room)
    if np.hypot(*np.subtract(position, entrance)) < CHARACTER_CLEARANCE:
        raise section.error(
            "position", f"must be {number_text(CHARACTER_CLEARANCE)} m or more from room.entrance."
        )
    return Spot(position, section.number("turn", -360, 360, default=0, unit="degrees"))


def _stage(section: TomlSection, shared: Stage, targets: Collection[str]) -> Stage:
    """Read a stage. One with no script of its own takes the script and sound of `shared`."""
    name = section.text("name")
    if not re.fullmatch(r"[\w -]{1,40}", name):
        problem = f"must be up to 40 letters, digits, spaces or dashes (found {name!r})."
        raise section.error("name", problem)
    has_script = "script" in section.content
    return Stage(
        name,
        section.text("instruction", "", most=2000),
        section.number("seconds", 10, script_file.LONGEST_STAGE, unit="seconds"),
        read_script(section, targets) if has_script else shared.script,
        read_audio(section) or (None if has_script else shared.audio),
        script_file.read_questions(section),
    )


def _simulation(top: TomlSection, stages: tuple[Stage, ...], spots: Collection[str]) -> Simulation:
    """Read the simulator's settings, and check them against the stages and the spots."""
    section = top.section("simulation", ("batches", "engaged", "missing", "gestures"))
    batches = by_name(section.sections("batches", ("name", "people", "spot"), needed=True))
    shares = section.section("engaged", [stage.name for stage in stages])
    groups = tuple(
        Batch(name, batch.count("people", 500), batch.choice("spot", spots))
        for name, batch in batches.items()
    )
    engaged = {stage.name: shares.number(stage.name, 0, 1) for stage in stages}
    simulation = Simulation(groups, engaged, section.texts("missing", []), section.flag("gestures"))
    names = [recording_name(code, stage) for code in simulation.participants for stage in stages]
    for name in simulation.missing:
        if name not in names:
            problem = f"has {name!r}, which is not in the study. {suggestion(name, names)}"
            raise section.error("missing", problem)
    if len(simulation.missing) == len(names):
        raise section.error("missing", "leaves no recordings. Take a name out of it.")
    return simulation
