"""The game engines that have a package, and what a designer does with each package."""

from dataclasses import dataclass
from pathlib import Path

from workbench.errors import not_found

MODEL_FILE = "detector.json"


@dataclass(frozen=True)
class GameEngine:
    """A game engine that has a package.

    Attributes:
        name: What `--for` calls it.
        title: What people call it.
        axes: The name of its axes.
        language: The folder of `runtimes/` that has its package.
        folder: The name that the package's folder has in a zip.
        own_file: A file of the package, by which a folder is known to hold it.
        steps: What to do with the package, in order.
    """

    name: str
    title: str
    axes: str
    language: str
    folder: str
    own_file: str
    steps: tuple[str, str, str]


@dataclass(frozen=True)
class PackageReport:
    """What an export for a game engine wrote.

    Attributes:
        path: The folder or file that was written.
        steps: What to do next in the engine, in order.
        cautions: Warnings for someone who is about to ship it.
    """

    path: Path
    steps: tuple[str, ...]
    cautions: tuple[str, ...] = ()


_UNITY_STEPS = (
    "Put the folder into your project's Packages folder.",
    "Add a Body Language Actor to the player and another to the character, and give each its "
    "head and hands.",
    f"Add a Body Language Detector, give it {MODEL_FILE} and those actors, and connect an event.",
)
_GODOT_STEPS = (
    "Put the folder into your project's addons folder.",
    "Add a BodyLanguageActor node for the player and another for the character, and give each its "
    "head and hands.",
    "Add a BodyLanguageDetector node, give it those actors, and connect a signal.",
)
_WEB_STEPS = (
    "Put the folder beside your game's scripts, and import body-language.js from it.",
    f"Load {MODEL_FILE}, and make an Actor for the player and another for the character from "
    "their heads and hands.",
    "Pass the actors' poses on in each frame, and listen for an event. example/ shows how.",
)
GAME_ENGINES = {
    engine.name: engine
    for engine in (
        GameEngine(
            "unity",
            "Unity",
            "unity",
            "csharp",
            "body-language",
            "Runtime/Core/Detector.cs",
            _UNITY_STEPS,
        ),
        GameEngine(
            "godot", "Godot", "godot", "gdscript", "body_language", "core/detector.gd", _GODOT_STEPS
        ),
        GameEngine(
            "web",
            "The web",
            "threejs",
            "javascript",
            "body-language",
            "body-language.js",
            _WEB_STEPS,
        ),
    )
}


def game_engine(name: str) -> GameEngine:
    """Return the engine with this name, in any letter case, or raise `NotFoundError`."""
    if str(name).lower() not in GAME_ENGINES:
        raise not_found("game engine", name, GAME_ENGINES)
    return GAME_ENGINES[name.lower()]
