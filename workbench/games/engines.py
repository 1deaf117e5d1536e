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
        setup_steps: What to do first with the package, in order.
        detector_step: The last step, if the package has a model.
        recorder_step: The last step, if it has none.
    """

    name: str
    title: str
    axes: str
    language: str
    folder: str
    own_file: str
    setup_steps: tuple[str, str]
    detector_step: str
    recorder_step: str

    def steps(self, has_model: bool = True) -> tuple[str, ...]:
        """Return the three steps that follow an export."""
        return *self.setup_steps, self.detector_step if has_model else self.recorder_step


@dataclass(frozen=True)
class PackageReport:
    """What an export for a game engine wrote.

    Attributes:
        path: The folder or file that was written.
        steps: What to do next in the engine, in order.
        cautions: Warnings to read before you release a game with this package.
        has_model: Whether the package contains a model. A model that an earlier export left in the
            folder counts too.
    """

    path: Path
    steps: tuple[str, ...]
    cautions: tuple[str, ...]
    has_model: bool


_UNITY = GameEngine(
    name="unity",
    title="Unity",
    axes="unity",
    language="csharp",
    folder="body-language",
    own_file="Runtime/Core/Detector.cs",
    setup_steps=(
        "Put the folder into your project's Packages folder.",
        "Add a Body Language Actor to the player, and give it the player's head and hands. If your "
        "logs have a character, do the same for the character, and set its Role to Character.",
    ),
    detector_step="Add a Body Language Detector to any object. Under Responses, add the name of a "
    "value, gesture or trigger, and choose what your game does when it is detected.",
    recorder_step="Add a Body Language Recorder, or a Body Language Detector with Use Live Link.",
)
_GODOT = GameEngine(
    name="godot",
    title="Godot",
    axes="godot",
    language="gdscript",
    folder="body_language",
    own_file="core/detector.gd",
    setup_steps=(
        "Put the folder into your project's addons folder, and enable Body Language under "
        "Project Settings > Plugins.",
        "Add a BodyLanguageActor node for the player, and give it the player's head and hands. If "
        "your logs have a character, do the same for the character, and set its Role to Character.",
    ),
    detector_step="Add a BodyLanguageDetector node, and connect a signal.",
    recorder_step="Add a BodyLanguageRecorder node, or a BodyLanguageDetector with Live Link on.",
)
_WEB = GameEngine(
    name="web",
    title="The web",
    axes="threejs",
    language="javascript",
    folder="body-language",
    own_file="body-language.js",
    setup_steps=(
        "Put the folder beside your game's scripts, and import body-language.js from it.",
        "Make an Actor from the player's head and hands, and another for the character if your "
        "logs have one. Put them in a FrameLoop, and update it in each frame.",
    ),
    detector_step=f"Load {MODEL_FILE} with loadDetector, add it to the loop, and listen for an "
    "event. The example folder shows how.",
    recorder_step="Add a BrowserRecorder or a WebSocketLink to the loop. The example folder "
    "shows how.",
)
GAME_ENGINES = {engine.name: engine for engine in (_UNITY, _GODOT, _WEB)}


def game_engine(name: str) -> GameEngine:
    """Return the engine with this name, in any letter case, or raise `NotFoundError`."""
    if str(name).lower() not in GAME_ENGINES:
        raise not_found("game engine", name, GAME_ENGINES)
    return GAME_ENGINES[name.lower()]
