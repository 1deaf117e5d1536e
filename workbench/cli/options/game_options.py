"""The options of the commands that export a model, or connect it to a running game."""

from pathlib import Path
from typing import Any

from workbench.cli import (
    live,
)
from workbench.cli.options.shared_options import (
    AXES_OPTION,
    HEIGHT_HELP,
    MODEL_HELP,
    POSITION_OPTION,
    TILT_HELP,
    plain_command,
    project_command,
)
from workbench.games.engines import GAME_ENGINES
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK

_ENGINE: dict[str, Any] = {"dest": "engine", "type": str.lower, "choices": list(GAME_ENGINES)}


def add_commands(group: Any) -> None:
    """Add these commands to the parser's group of commands."""
    _export_commands(group)
    _live_commands(group)


def _export_commands(group: Any) -> None:
    add = project_command(
        group,
        "export",
        live.export,
        "Export a model as a package for a game engine, or as an ONNX file. An ONNX file "
        "comes with two more files: a description of the model, and example inputs with their "
        "expected outputs for testing your game (docs/guides/live.md).",
        "guides/games",
    )
    add("model", metavar="MODEL", help=MODEL_HELP)
    add(
        "out",
        metavar="OUT",
        help="With `--for`, give a folder or a `.zip` for the whole package, or a `.json` for the "
        "model alone. Without `--for`, give a name that ends in `.onnx`.",
    )
    add("--for", **_ENGINE, help="Write a package that is ready to drop into this game engine.")
    add(
        "--axes",
        **AXES_OPTION,
        help="For an ONNX file, the coordinate system of the game's poses. The default is "
        "`openxr`.",
    )
    add("--sensor-height", type=float, default=0.0, metavar="M", help=HEIGHT_HELP)
    add("--sensor-tilt", type=float, default=0.0, metavar="DEGREES", help=TILT_HELP)

    add = project_command(
        group,
        "package",
        live.package,
        "Write a game engine's package with no model in it. Your game can use this package to "
        "record players, and to send their poses to the Live page.",
        "guides/games",
    )
    add("out", metavar="OUT", help="The folder or `.zip` file to write.")
    add("--for", **_ENGINE, required=True, help="The game's engine.")


def _live_commands(group: Any) -> None:
    add = plain_command(
        group,
        "serve",
        live.serve,
        "Run a model on the poses that a game sends. The poses and the answers travel as OSC "
        "(Open Sound Control) messages. The command runs until you press Ctrl+C.",
        "guides/live",
    )
    add("model", metavar="MODEL.onnx", help="An ONNX file that `workbench export` wrote.")
    add(
        "--host",
        default=LOOPBACK,
        help="The address to listen on. By default, only this computer can send poses. `0.0.0.0` "
        "lets other computers send poses too.",
    )
    add(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help=f"The UDP port to listen on. The default is {DEFAULT_PORT}.",
    )
    add(
        "--websocket",
        type=int,
        nargs="?",
        const=DEFAULT_PORT,
        metavar="PORT",
        help="Also accept poses from games that run in a browser, on this TCP port. If you give "
        f"no number, the port is {DEFAULT_PORT}.",
    )
    add(
        "--send-to",
        metavar="[HOST:]PORT",
        help="Where to send the answers. By default, they go back to the sender of the poses.",
    )
    add(
        "--axes",
        **AXES_OPTION,
        help="The coordinate system of the poses. By default, it is the system that the model was "
        "exported for.",
    )
    add(
        "--character",
        **POSITION_OPTION,
        help="The position of the virtual character's head, if the game does not send it. Use the "
        "same coordinate system as the poses.",
    )
    add(
        "--window",
        type=float,
        default=5,
        metavar="SECONDS",
        help="Each answer includes the average probability over this many recent seconds. The "
        "default is 5.",
    )
    add(
        "--gaze",
        choices=list(live.GAZE_STYLES),
        default="natural",
        help="How the character chooses whom to look at. The default is `natural`. With `plain`, "
        "the character always looks at the person whom the model scores highest. With `off`, "
        "the game is not told whom to look at.",
    )
    add(
        "--gaze-style",
        nargs="+",
        default=[],
        metavar="NAME=NUMBER",
        help="Adjust the character's gaze, as in `--gaze-style dwell=2 margin=0.3`. The names are "
        "the attributes of `GazeStyle` in docs/reference/python.md.",
    )
    add("--record", metavar="PROJECT", help="Save the poses as a recording in this project.")
    add(
        "--participant",
        metavar="CODE",
        help="With `--record`, the name or code of the person who is recorded.",
    )

    add = plain_command(
        group,
        "play",
        live.play,
        "Send a recording's poses as OSC messages, as a game would. Use it to try `workbench "
        "serve` or the Live page without a game.",
        "guides/live",
    )
    add("source", type=Path, metavar="PROJECT|LOG", help="A project's folder, or a log file.")
    add(
        "recording",
        nargs="?",
        metavar="R",
        help="If you give a project, the name of the recording to play.",
    )
    add(
        "--to",
        default=f"{LOOPBACK}:{DEFAULT_PORT}",
        metavar="[HOST:]PORT",
        help=f"Where to send the poses. The default is port {DEFAULT_PORT} on this computer.",
    )
    add(
        "--speed",
        type=float,
        default=1.0,
        metavar="TIMES",
        help="The playback speed. The default is 1, which is real time.",
    )
    add("--loop", action="store_true", help="Repeat the recording until you press Ctrl+C.")
    add("--axes", **AXES_OPTION, help="The coordinate system that the log file uses.")
    add(
        "--mapping",
        metavar="TOML",
        help="A mapping file, which says how to read the log's columns.",
    )
