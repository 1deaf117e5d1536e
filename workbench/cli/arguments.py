"""Defines the commands, with their options and help.

Each command is a function that takes the parsed options and a progress callback, and returns the
text to print.
"""

import argparse
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from workbench.characters.audience.attributes import PRESETS
from workbench.characters.audience.rooms import ROOMS
from workbench.cli import (
    audience,
    doctor,
    importing,
    labels,
    lessons,
    live,
    models,
    opening,
    projects,
)
from workbench.detectors.registry import all_recipes
from workbench.evaluation.folds import GROUPINGS
from workbench.games.engines import GAME_ENGINES
from workbench.labels.gaps import GAPS
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK
from workbench.logs.mapping import FORWARD_AXES, METRES, THREE_COLUMN_ROTATIONS, TIME_UNITS
from workbench.motion.axes import AXES
from workbench.project.storage.folder import DEFAULT_RATE

_Add = Callable[..., Any]
"""A command's `add_argument`."""

_RECIPES = f"{', '.join(recipe.name for recipe in all_recipes())} (default: quick)"
_FEATURES = "social, movement, posture, derived, raw or cues (default: chosen to suit)"
_MODEL = "the model's name, or draft-N"
_HEIGHT = "a Kinect's height above the floor, in metres"
_TILT = "a Kinect's upward tilt"
_AXES: dict[str, Any] = {"type": str.lower, "choices": list(AXES)}
_ENGINE: dict[str, Any] = {"dest": "engine", "type": str.lower, "choices": list(GAME_ENGINES)}
_POSITION: dict[str, Any] = {"type": float, "nargs": 3, "metavar": ("X", "Y", "Z")}
_SEED: dict[str, Any] = {"type": int, "default": 0, "metavar": "S", "help": "the random seed"}


def parser() -> argparse.ArgumentParser:
    """Return the parser of the command line. Its result has the command's function as `run`."""
    top = argparse.ArgumentParser(
        prog="workbench",
        description="Replay people meeting a virtual character, label them, and train a detector.",
    )
    top.add_argument("--version", action="version", version=version("body-language-workbench"))
    group = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _project_commands(group)
    _recording_commands(group)
    _label_commands(group)
    _model_commands(group)
    _live_commands(group)
    _audience_commands(group)
    return top


def _command(group: Any, name: str, run: Callable[..., str], summary: str, **project: Any) -> _Add:
    """Add a command whose first argument is the project, and return its `add_argument`."""
    add = _bare_command(group, name, run, summary)
    add("project", metavar="PROJECT", **({"help": "the project's folder"} | project))
    return add


def _bare_command(group: Any, name: str, run: Callable[..., str], summary: str) -> _Add:
    """Add a command that has no arguments yet, and return its `add_argument`."""
    command = group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    command.set_defaults(run=run)
    return command.add_argument


def _project_commands(group: Any) -> None:
    sample = {"nargs": "?", "help": "the project's folder (default: the sample, made on first use)"}
    add = _command(group, "open", opening.open_project, "open the dashboard", **sample)
    add("--lab", action="store_true", help="open JupyterLab instead")
    add("--port", type=int, metavar="N", help="the port (default: the first free one from 8866)")
    add("--no-browser", action="store_true", help="print the address, and open no browser")
    add("--theme", choices=["light", "dark"], default="light", help="the dashboard's colours")
    add("--read-only", action="store_true", help="show results, and refuse every change")
    add("--with-video", action="store_true", help="show a read-only project's videos too")
    add("--notebook", type=Path, metavar="IPYNB", help="serve your own notebook as the dashboard")
    add("--osc", action="store_true", help="let a shared dashboard's visitors use OSC")
    add("--share", action="store_true", help="serve the local network, with HTTPS and a token")
    add("--host", metavar="ADDRESS", help="with --share, listen only on this address")
    add("--cert", metavar="PEM", help="with --share, a certificate (default: a self-signed one)")
    add("--key", metavar="PEM", help="the certificate's key, if that is in another file")

    add = _command(group, "new", projects.new, "make a project")
    add("--sample", action="store_true", help="fill it with the simulated study")
    add("--reception", action="store_true", help="fill it with simulated crowds at a desk")
    rate = "the frame rate of its models (default: 10)"
    add("--rate", type=float, default=DEFAULT_RATE, metavar="HZ", help=rate)

    add = _command(group, "pack", projects.pack, "write a project as one zip, to open elsewhere")
    add("out", type=Path, metavar="OUT.zip", help="the zip to write")
    add("--with-video", action="store_true", help="include the videos, which show faces")

    add = _command(group, "merge", projects.merge, "add the labels from other people's copies")
    add("copies", nargs="+", type=Path, metavar="COPY", help="the copies' folders or zips")

    add = _command(group, "erase", projects.erase, "erase a participant who has withdrawn")
    add("participant", metavar="PARTICIPANT", help="the participant's exact name or code")
    add("--for-good", action="store_true", help="really erase; otherwise only list what would go")

    _command(group, "restore", projects.restore, "replace a damaged database with its backup")
    optional = {"nargs": "?", "help": "a project to check too"}
    _command(group, "doctor", doctor.doctor, "check the installation and a project", **optional)

    add = _bare_command(group, "lessons", lessons.lessons, "copy the workshop's notebooks")
    add("folder", type=Path, metavar="FOLDER", help="the folder to copy them into")


def _recording_commands(top: Any) -> None:
    add = _command(top, "import", importing.import_recordings, "add recordings")
    add("paths", nargs="+", metavar="PATH", help="logs or plain tables: files, folders or zips")
    add("--index", metavar="CSV", help="a table of each recording's participant, stage and so on")
    add("--name", metavar="NAME", help="what to call the recording, if there is one log")
    add("--replace", action="store_true", help="replace recordings of the same name; labels stay")
    add("--add-values", action="store_true", help="let a label column add values to an attitude")
    _mapping_options(add)

    add = _bare_command(top, "inspect", importing.inspect, "show how a log would be read, and why")
    add("path", metavar="PATH", help="a file, a folder or a zip")
    add("--json", action="store_true", help="print JSON instead of text")
    add("--save-mapping", metavar="TOML", help="write the mapping, to edit and use again")
    _mapping_options(add)

    recordings = top.add_parser("recordings", help="export, rename or remove them, or add video")
    group = recordings.add_subparsers(metavar="ACTION", required=True)
    add = _command(group, "export", importing.export_recordings, "write them as plain tables")
    add("out", metavar="OUT", help="a .zip, or a new or empty folder")
    add("--recording", nargs="+", metavar="R", help="export only these recordings")
    add = _command(group, "rename", importing.rename_recording, "rename one; its labels stay")
    add("old", metavar="OLD", help="the recording's name now")
    add("new", metavar="NEW", help="its new name")
    add = _command(group, "video", importing.recording_video, "add, line up or remove one's video")
    add("name", metavar="R", help="the recording's name")
    add("file", nargs="?", metavar="FILE", help="the video to copy into the project")
    offset = "the video's time at the recording's start; negative if the video starts later"
    add("--offset", type=float, metavar="SECONDS", help=offset)
    add("--remove", action="store_true", help="delete the project's copy of the video")
    add = _command(group, "remove", importing.remove_recordings, "take recordings out of use")
    add("names", nargs="+", metavar="R", help="the recordings' names")
    add = _command(group, "purge", importing.purge_recordings, "delete removed ones permanently")
    add("names", nargs="+", metavar="R", help="the removed recordings' names")
    add = _command(group, "restore", importing.restore_recordings, "undo a removal or a --replace")
    add("names", nargs="*", metavar="R", help="the names; give none to list what can be restored")


def _mapping_options(add: _Add) -> None:
    add("--axes", **_AXES, help="the axes that the file uses; a game's log needs this")
    add("--mapping", metavar="TOML", help="how to read the columns; other options override it")
    head = "the tracker that is the head; give it once for each person"
    add("--head", action="append", metavar="TRACKER", help=head)
    for side in ("left", "right"):
        add(f"--{side}-hand", metavar="TRACKER", help=f"the {side} hand's tracker, or `none`")
    split = "a column that says which tracker or person each row is for, or `none`"
    add("--split-by", action="append", metavar="COLUMN", help=split)
    forward = "the head tracker's own axis that points ahead, as in --forward=-z"
    add("--forward", type=str.lower, choices=FORWARD_AXES, help=forward)
    add("--unit", choices=list(METRES), help="the log's unit of length (default: guessed)")
    add("--time", metavar="COLUMN", help="the clock's column (default: guessed)")
    angles = "how rotations of three columns are written (default: guessed)"
    add("--rotation-as", choices=THREE_COLUMN_ROTATIONS, help=angles)
    add("--time-unit", choices=TIME_UNITS, help="the log's unit of time (default: guessed)")
    add("--rate", type=float, metavar="HZ", help="the frame rate, if the log counts frames")
    placeholders = "what to do with the fixed poses that a game logs for a lost tracker"
    add("--placeholders", choices=["untracked", "keep"], help=placeholders)
    add("--floor", type=float, metavar="HEIGHT", help="the floor's height, in the log's units")
    add("--character", **_POSITION, help="the character's head, in the log's axes and units")
    add("--sensor-height", type=float, metavar="M", help=f"{_HEIGHT} (default: guessed)")
    add("--sensor-tilt", type=float, metavar="DEGREES", help=_TILT)
    add("--label-column", action="append", metavar="COLUMN", help="read this column as labels")
    add("--keep", action="append", metavar="COLUMN", help="keep this column as a signal, or `all`")


def _label_commands(top: Any) -> None:
    command = top.add_parser("labels", help="import or export labels")
    group = command.add_subparsers(metavar="ACTION", required=True)

    summary = "add labels from tables, annotation tools or subtitles"
    add = _command(group, "import", labels.import_labels, summary)
    add("files", nargs="+", metavar="FILE", help="the files of labels")
    add("--recording", metavar="R", help="the labelled recording; rows for others are left out")
    add("--source", metavar="NAME", help="the file's own name for that recording")
    add("--attitude", metavar="A", help="the attitude, if the file does not name one")
    add("--actor", metavar="PERSON", help="the labelled person, if a recording has several")
    add("--annotator", metavar="NAME", help="who labelled rows that name nobody (default: you)")
    tier = "import only the tiers given, each as TIER [ATTITUDE [PERSON [ANNOTATOR]]]"
    add("--tier", action="append", nargs="+", metavar=("TIER", "AS"), help=tier)
    add("--offset", type=float, default=0.0, metavar="SECONDS", help="add this to every time")
    add("--time-unit", choices=TIME_UNITS, help="the unit of time, if a table does not say")
    add("--gaps", choices=GAPS, default=GAPS[0], help="how to label the time between spans")
    add("--label-column", action="append", metavar="COLUMN", help="a log's column of labels")
    add("--rate", type=float, metavar="HZ", help="the frame rate, if the file counts frames")
    add("--add-values", action="store_true", help="let the labels add values to an attitude")
    add(
        "--as-subtitles", action="store_true", help="show SRT or WebVTT files in the replay instead"
    )

    add = _command(group, "export", labels.export_labels, "write the current labels")
    add("out", metavar="OUT", help="a .csv, .tsv or .eaf file")
    add("--recording", metavar="R", help="export only this recording's labels")


def _model_commands(group: Any) -> None:
    add = _command(group, "train", models.train, "train a model on the current labels")
    add("--attitude", required=True, metavar="A", help="the attitude to detect")
    add("--recipe", metavar="R", help=_RECIPES)
    add("--features", metavar="F", help=_FEATURES)
    add("--signals", nargs="+", metavar="S", help="channels, game events or gaze as further inputs")
    add("--zones", nargs="+", metavar="Z", help="zones and objects as further inputs")
    add("--partner", metavar="ACTOR", help="relate to this actor, or `nearest`, not the character")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    add("--name", metavar="N", help="keep the model under this name (default: a draft)")
    add("--seed", **_SEED)

    add = _command(group, "predict", models.predict, "write a model's predictions")
    add("model", metavar="MODEL", help=_MODEL)
    add("--on", metavar="OTHER_PROJECT", help="predict on that project's recordings")
    add("--events", action="store_true", help="write a row for each event, not for each frame")
    add("--all-values", action="store_true", help="add a column for each value's probability")
    add("--out", required=True, metavar="CSV", help="the table to write")

    add = _command(group, "compare", models.compare, "score recipes or models on unseen people")
    add("--attitude", required=True, metavar="A", help="the attitude to detect")
    add("--recipes", nargs="+", metavar="R", help=_RECIPES)
    add("--features", nargs="+", metavar="F", help=f"try each recipe on these: {_FEATURES}")
    add("--models", nargs="+", default=[], metavar="MODEL", help="saved models, by name")
    add("--by", choices=list(GROUPINGS), default="participant", help="what each fold holds out")
    add("--seed", **_SEED)
    add("--jobs", type=int, metavar="N", help="folds to train at once (default: automatic)")
    add("--scheduler", metavar="ADDRESS", help="train the folds on this Dask cluster")
    add("--statistics", action="store_true", help="add the paper's ANOVAs and Tukey test")
    add("--csv", metavar="OUT", help="write the scores to this file")
    add("--recordings-csv", metavar="OUT", help="write each recording's scores to this file")
    add("--report", metavar="OUT.html", help="write a report that opens offline")
    add("--json", action="store_true", help="print JSON instead of a table")


def _live_commands(group: Any) -> None:
    add = _command(group, "export", live.export, "write a model for a game engine, or as ONNX")
    add("model", metavar="MODEL", help=_MODEL)
    add("out", metavar="OUT", help="with --for, a folder, .zip or .json; otherwise NAME.onnx")
    add("--for", **_ENGINE, help="write a package that is ready to drop into this engine")
    add("--axes", **_AXES, help="for ONNX, the axes of the game's poses (default: openxr)")
    add("--sensor-height", type=float, default=0.0, metavar="M", help=_HEIGHT)
    add("--sensor-tilt", type=float, default=0.0, metavar="DEGREES", help=_TILT)

    add = _command(group, "package", live.package, "write an engine's package, before any model")
    add("out", metavar="OUT", help="a folder or a .zip")
    add("--for", **_ENGINE, required=True, help="the game's engine")

    add = _bare_command(group, "serve", live.serve, "run a model on poses that arrive over OSC")
    add("model", metavar="MODEL.onnx", help="an exported model")
    add("--host", default=LOOPBACK, help="0.0.0.0 lets other machines in (default: this one only)")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"default: {DEFAULT_PORT}")
    web = f"take poses from browsers too, on this TCP port (default: {DEFAULT_PORT})"
    add("--websocket", type=int, nargs="?", const=DEFAULT_PORT, metavar="PORT", help=web)
    add("--send-to", metavar="[HOST:]PORT", help="where answers go (default: to the sender)")
    add("--axes", **_AXES, help="the axes of the poses (default: those of the export)")
    add("--character", **_POSITION, help="the character's head, in those axes, if it is not sent")
    add("--window", type=float, default=5, metavar="SECONDS", help="time to average (default: 5)")
    gaze = "how the character chooses whom to look at"
    add("--gaze", choices=list(live.GAZE_STYLES), default="natural", help=gaze)
    add("--gaze-style", nargs="+", default=[], metavar="NAME=NUMBER", help="such as dwell=2")
    add("--record", metavar="PROJECT", help="record the stream into this project")
    add("--participant", metavar="CODE", help="the participant in that recording")

    add = _bare_command(group, "play", live.play, "send a recording out over OSC, as a game would")
    add("source", type=Path, metavar="PROJECT|LOG", help="a project's folder, or a file")
    add("recording", nargs="?", metavar="R", help="the project's recording to play")
    add("--to", default=f"{LOOPBACK}:{DEFAULT_PORT}", metavar="[HOST:]PORT", help="where poses go")
    add("--speed", type=float, default=1.0, metavar="TIMES", help="the playback speed (default: 1)")
    add("--loop", action="store_true", help="play it again until stopped")
    add("--axes", **_AXES, help="the axes that a log uses")
    add("--mapping", metavar="TOML", help="how to read a log's columns")


def _audience_commands(top: Any) -> None:
    add = _bare_command(top, "audience", audience.run, "run a virtual audience")
    add("--preset", default="neutral", metavar="P", help=", ".join(PRESETS))
    add("--members", type=int, metavar="N", help="the audience's size (default: a full room)")
    add("--minutes", type=float, default=5, metavar="M", help="how long to run (default: 5)")
    add("--seed", **_SEED)
    add("--out", type=Path, metavar="CSV", help="write each member's posture, every 2 s")
    add("--log", type=Path, metavar="CSV", help="write the settings, events and reactions")
    add("--clips", type=Path, metavar="GLB", help="write the postures as animation clips")
    add("--schedule", type=Path, metavar="JSON", help="write when each member plays each clip")
    add("--room", choices=list(ROOMS), help="default: a classroom, or a hall for over 30 members")
    add_list = partial(add, nargs="+", action="extend", default=[])
    add_list("--then", metavar="P@SECOND", help="presets to change to, such as bored@300")
    events = "things that happen, such as door@30 phone:left@90 silence@120 speech@130"
    add_list("--event", metavar="E@SECOND", help=events)
    add("--model", type=Path, metavar="JSON", help="default: a model of simulated listeners")
    add("--send-to", metavar="[HOST:]PORT", help="send the postures over OSC, in real time")
    add("--follow", metavar="MODEL.onnx", help="react to what this model detects in the speaker")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help="where speaker poses arrive")

    summary = "fit an audience's model to coded postures"
    corpus = top.add_parser("corpus", help=summary, description=summary)
    group = corpus.add_subparsers(title="commands", metavar="COMMAND", required=True)
    add = _bare_command(group, "sample", audience.sample, "write the simulated corpus")
    add("folder", type=Path, metavar="FOLDER", help="the folder to write it into")
    add = _command(group, "postures", audience.postures, "write the postures coded in a project")
    add("out", type=Path, metavar="OUT.csv", help="the table to write")
    add = _bare_command(group, "fit", audience.fit, "fit a model, and write a report beside it")
    add("corpus", type=Path, metavar="FOLDER", help="holds postures.csv, scores.csv and events.csv")
    add("--out", type=Path, required=True, metavar="JSON", help="the model file to write")
    add("--seed", **_SEED)
