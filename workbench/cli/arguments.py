"""The commands' names, options and help."""

import argparse
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from workbench.characters.audience.attributes import PRESETS
from workbench.characters.audience.rooms import ROOMS
from workbench.cli import audience, commands, doctor, importing, lessons, live, maintenance
from workbench.detectors.registry import all_recipes
from workbench.evaluation.folds import GROUPINGS
from workbench.labels.gaps import GAPS
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK
from workbench.logs.mapping import METRES, TIME_UNITS
from workbench.motion.axes import AXES
from workbench.project.storage.folder import DEFAULT_RATE

_RECIPES = f"{', '.join(recipe.name for recipe in all_recipes())} (default: quick)"
_FEATURES = "social, derived, raw or cues (default: the recipe's own)"


def parser() -> argparse.ArgumentParser:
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


def _command(
    group: Any, name: str, run: Callable[..., str], summary: str, **project: Any
) -> Callable[..., Any]:
    """Adds a command whose first argument is the project, and gives a way to add the rest."""
    add = _bare_command(group, name, run, summary)
    add("project", metavar="PROJECT", **({"help": "its folder"} | project))
    return add


def _bare_command(
    group: Any, name: str, run: Callable[..., str], summary: str
) -> Callable[..., Any]:
    command = group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    command.set_defaults(run=run)
    return command.add_argument


def _project_commands(group: Any) -> None:
    sample = {"nargs": "?", "help": "its folder (default: the sample, made on first use)"}
    add = _command(group, "open", commands.open_project, "open the dashboard", **sample)
    add("--lab", action="store_true", help="open JupyterLab instead")
    add("--port", type=int, metavar="N", help="default: the first free one from 8866")
    add("--no-browser", action="store_true", help="only print the address")
    add("--theme", choices=["light", "dark"], default="light", help="of the dashboard")
    add("--read-only", action="store_true", help="show results, and refuse every change")
    add("--notebook", type=Path, metavar="IPYNB", help="serve your own arrangement of the widgets")
    add("--osc", action="store_true", help="let a shared dashboard's visitors use OSC")
    add("--share", action="store_true", help="serve the local network, with HTTPS and a token")
    add("--host", metavar="ADDRESS", help="with --share, listen on this address alone")
    add("--cert", metavar="PEM", help="with --share, a certificate (default: a self-made one)")
    add("--key", metavar="PEM", help="the certificate's key, if that is in another file")

    add = _command(group, "new", commands.new, "make a project")
    add("--sample", action="store_true", help="fill it with the simulated study")
    add("--reception", action="store_true", help="or with the simulated crowds at a desk")
    add("--rate", type=float, default=DEFAULT_RATE, metavar="HZ", help="of models (default: 10)")

    add = _command(group, "pack", maintenance.pack, "write a project as one zip, to open elsewhere")
    add("out", type=Path, metavar="OUT.zip")

    add = _command(group, "merge", maintenance.merge, "add the labels from other people's copies")
    add("copies", nargs="+", type=Path, metavar="COPY", help="projects' folders or zips")

    add = _command(group, "erase", maintenance.erase, "erase a participant who has withdrawn")
    add("participant", metavar="PARTICIPANT")
    add("--for-good", action="store_true", help="without this, it only says what would go")

    _command(
        group, "restore", maintenance.restore, "put back the newest backup of a damaged database"
    )
    optional = {"nargs": "?", "help": "a project to check too"}
    _command(group, "doctor", doctor.doctor, "check the installation and a project", **optional)

    add = _bare_command(group, "lessons", lessons.lessons, "copy the workshop's notebooks")
    add("folder", type=Path, metavar="FOLDER")


def _recording_commands(top: Any) -> None:
    add = _command(top, "import", importing.import_recordings, "add recordings")
    add("paths", nargs="+", metavar="PATH", help="logs or plain tables: files, folders or zips")
    add("--index", metavar="CSV", help="participant, stage and more for each recording")
    add("--name", metavar="NAME", help="what to call the recording, if there is one log")
    add("--replace", action="store_true", help="swap recordings of the same name; labels stay")
    add("--add-values", action="store_true", help="let a label column add values to an attitude")
    _mapping_options(add)

    add = _bare_command(top, "inspect", importing.inspect, "show how a log would be read, and why")
    add("path", metavar="PATH", help="a file, a folder or a zip")
    add("--json", action="store_true", help="print JSON instead of text")
    add("--save-mapping", metavar="TOML", help="write the mapping, to edit and use again")
    _mapping_options(add)

    recordings = top.add_parser("recordings", help="export, rename, remove or restore recordings")
    group = recordings.add_subparsers(metavar="ACTION", required=True)
    add = _command(group, "export", importing.export_recordings, "write plain tables")
    add("out", metavar="OUT", help="a .zip, or a new or empty folder")
    add("--recording", nargs="+", metavar="R", help="only these")
    add = _command(group, "rename", importing.rename_recording, "rename one; its labels stay")
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    add = _command(group, "remove", importing.remove_recordings, "take some out of the project")
    add("names", nargs="+", metavar="R")
    add = _command(group, "purge", importing.purge_recordings, "delete removed ones for good")
    add("names", nargs="+", metavar="R")
    add = _command(group, "restore", importing.restore_recordings, "undo a removal or a --replace")
    add("names", nargs="*", metavar="R", help="without any, it lists those that can be restored")


def _mapping_options(add: Callable[..., Any]) -> None:
    add("--axes", type=str.lower, choices=list(AXES), help="the source's; a game's log needs it")
    add("--mapping", metavar="TOML", help="how to read the columns; other options override it")
    add("--unit", choices=list(METRES), help="of length (default: guessed)")
    add("--time-unit", choices=TIME_UNITS, help="default: guessed")
    add("--rate", type=float, metavar="HZ", help="of a log that counts frames")
    add("--placeholders", choices=["untracked", "keep"], help="poses logged for a lost tracker")
    add("--floor", type=float, metavar="HEIGHT", help="of the floor, in the log's units")
    place = "where her head is, in the log's axes and units"
    add("--character", type=float, nargs=3, metavar=("X", "Y", "Z"), help=place)
    add("--sensor-height", type=float, metavar="M", help="of a Kinect (default: guessed)")
    add("--sensor-tilt", type=float, metavar="DEGREES", help="of a Kinect, upwards")
    add("--label-column", action="append", metavar="COLUMN", help="take labels from it too")


def _label_commands(top: Any) -> None:
    labels = top.add_parser("labels", help="import or export labels")
    group = labels.add_subparsers(metavar="ACTION", required=True)

    summary = "add labels from tables, ELAN, BORIS, Praat or Audacity"
    add = _command(group, "import", importing.import_labels, summary)
    add("files", nargs="+", metavar="FILE")
    add("--recording", metavar="R", help="the one that they are of; others' rows are left out")
    add("--source", metavar="NAME", help="the file's own name for that recording")
    add("--attitude", metavar="A", help="for labels that name none")
    add("--actor", metavar="PERSON", help="whom they are of, where a recording has several")
    add("--annotator", metavar="NAME", help="for rows that name none (default: your login name)")
    tier = "take only such tiers: TIER [ATTITUDE [PERSON [ANNOTATOR]]]"
    add("--tier", action="append", nargs="+", metavar=("TIER", "AS"), help=tier)
    add("--offset", type=float, default=0.0, metavar="SECONDS", help="to add to every time")
    add("--time-unit", choices=TIME_UNITS, help="of a table that does not say")
    add("--gaps", choices=GAPS, default=GAPS[0], help="what lies between spans")
    add("--label-column", action="append", metavar="COLUMN", help="of a log that has labels")
    add("--rate", type=float, metavar="HZ", help="of such a log, if it counts frames")
    add("--add-values", action="store_true", help="let the labels add values to an attitude")

    add = _command(group, "export", importing.export_labels, "write the labels in force")
    add("out", metavar="OUT", help="a .csv, .tsv or .eaf file")
    add("--recording", metavar="R", help="only this recording's labels")


def _model_commands(group: Any) -> None:
    add = _command(group, "train", commands.train, "train a model on the labels in force")
    add("--attitude", required=True, metavar="A")
    add("--recipe", metavar="R", help=_RECIPES)
    add("--features", metavar="F", help=_FEATURES)
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    add("--name", metavar="N", help="keep it under this name (default: a draft)")
    add("--seed", type=int, default=0, metavar="S")

    add = _command(group, "predict", commands.predict, "write a model's predictions")
    add("model", metavar="MODEL", help="its name, or draft-N")
    add("--on", metavar="OTHER_PROJECT", help="predict on that project's recordings")
    add("--out", required=True, metavar="CSV")

    add = _command(group, "compare", commands.compare, "score recipes or models on unseen people")
    add("--attitude", required=True, metavar="A")
    add("--recipes", nargs="+", metavar="R", help=_RECIPES)
    add("--features", nargs="+", metavar="F", help=f"each recipe on each of {_FEATURES}")
    add("--models", nargs="+", default=[], metavar="MODEL", help="saved models, by name")
    add("--by", choices=list(GROUPINGS), default="participant", help="what folds hold out")
    add("--seed", type=int, default=0, metavar="S")
    add("--jobs", type=int, metavar="N", help="folds to train at once (default: as is quickest)")
    add("--scheduler", metavar="ADDRESS", help="train the folds on this Dask cluster")
    add("--statistics", action="store_true", help="add the paper's ANOVAs and Tukey test")
    add("--csv", metavar="OUT", help="write the scores to this file")
    add("--recordings-csv", metavar="OUT", help="write each recording's scores to this file")
    add("--report", metavar="OUT.html", help="write a report that opens offline")
    add("--json", action="store_true", help="print JSON instead of a table")


def _live_commands(group: Any) -> None:
    axes: dict[str, Any] = {"type": str.lower, "choices": list(AXES)}
    add = _command(group, "export", live.export, "write a model as one ONNX file, for a game")
    add("model", metavar="MODEL", help="its name, or draft-N")
    add("out", metavar="OUT.onnx", help="its card and trace go beside it")
    add("--axes", **axes, default="openxr", help="of the poses that it will take (default: openxr)")
    add("--sensor-height", type=float, default=0.0, metavar="M", help="of a Kinect")
    add("--sensor-tilt", type=float, default=0.0, metavar="DEGREES", help="of a Kinect, upwards")

    add = _bare_command(
        group, "serve", live.serve, "answer poses over OSC with values and triggers"
    )
    add("model", metavar="MODEL.onnx")
    add("--host", default=LOOPBACK, help="0.0.0.0 lets other machines in (default: this one only)")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"default: {DEFAULT_PORT}")
    add("--send-to", metavar="[HOST:]PORT", help="where answers go (default: to the sender)")
    add("--axes", **axes, help="of the poses (default: those that it was exported for)")
    place = "where her head is, in those axes, if she is not sent"
    add("--character", type=float, nargs=3, metavar=("X", "Y", "Z"), help=place)
    add("--window", type=float, default=5, metavar="SECONDS", help="of the average (default: 5)")
    add("--gaze", choices=list(live.GAZES), default="natural", help="how she picks whom to look at")
    add("--gaze-style", nargs="+", default=[], metavar="NAME=NUMBER", help="such as dwell=2")
    add("--record", metavar="PROJECT", help="record the stream into it")
    add("--participant", metavar="CODE", help="whom that recording is of")

    add = _bare_command(group, "play", live.play, "send a recording out over OSC, as a game would")
    add("source", type=Path, metavar="PROJECT|LOG", help="a project's folder, or a file")
    add("recording", nargs="?", metavar="R", help="which of the project's recordings")
    add("--to", default=f"{LOOPBACK}:{DEFAULT_PORT}", metavar="[HOST:]PORT")
    add("--speed", type=float, default=1.0, metavar="TIMES")
    add("--loop", action="store_true", help="play it again until stopped")
    add("--axes", **axes, help="of a log")
    add("--mapping", metavar="TOML", help="of a log")


def _audience_commands(top: Any) -> None:
    add = _bare_command(top, "audience", audience.run, "run a virtual audience")
    add("--preset", default="neutral", metavar="P", help=", ".join(PRESETS))
    add("--members", type=int, metavar="N", help="default: as many as the room has")
    add("--minutes", type=float, default=5, metavar="M", help="default: 5")
    add("--seed", type=int, default=0, metavar="S")
    add("--out", type=Path, metavar="CSV", help="for each member's posture every 2 s")
    add("--log", type=Path, metavar="CSV", help="for the settings, events and reactions")
    add("--room", choices=list(ROOMS), help="default: a classroom, or a hall for over 30")
    add(
        "--then",
        nargs="+",
        action="extend",
        default=[],
        metavar="P@SECOND",
        help="presets to move on to",
    )
    add(
        "--event",
        nargs="+",
        action="extend",
        default=[],
        metavar="E@SECOND",
        help="such as door@30 phone:left@90 silence@120 speech@130",
    )
    add("--model", type=Path, metavar="JSON", help="default: fitted on simulated listeners")
    add("--send-to", metavar="[HOST:]PORT", help="send the postures over OSC, in real time")
    add("--follow", metavar="MODEL.onnx", help="warm to the speaker as this detector says")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help="for the speaker's poses")

    summary = "fit an audience's model to coded postures"
    group = top.add_parser("corpus", help=summary, description=summary).add_subparsers(
        title="commands", metavar="COMMAND", required=True
    )
    add = _bare_command(group, "sample", audience.sample, "write the simulated corpus")
    add("folder", type=Path, metavar="FOLDER")
    add = _command(group, "postures", audience.postures, "write the postures coded in a project")
    add("out", type=Path, metavar="OUT.csv")
    add = _bare_command(group, "fit", audience.fit, "fit a model, and report how well it holds")
    add("corpus", type=Path, metavar="FOLDER", help="with postures.csv, scores.csv and events.csv")
    add("--out", type=Path, required=True, metavar="JSON", help="its report goes beside it")
    add("--seed", type=int, default=0, metavar="S")
