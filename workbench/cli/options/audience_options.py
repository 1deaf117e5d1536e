"""The options of the commands that run a virtual audience and fit its model."""

from functools import partial
from pathlib import Path
from typing import Any

from workbench.characters.audience.attributes import PRESETS
from workbench.characters.audience.rooms import ROOMS
from workbench.cli import (
    audience,
)
from workbench.cli.options.shared_options import (
    SEED_OPTION,
    command_group,
    plain_command,
    project_command,
)
from workbench.live.addresses import DEFAULT_PORT


def add_commands(group: Any) -> None:
    """Add these commands to the parser's group of commands."""
    _audience_command(group)
    _corpus_commands(group)


def _audience_command(group: Any) -> None:
    add = plain_command(
        group,
        "audience",
        audience.run,
        "Run a virtual audience. Give at least one of `--out`, `--clips`, `--schedule` and "
        "`--send-to`, to say where the audience's postures go.",
        "guides/audience",
    )
    presets = ", ".join(f"`{preset}`" for preset in PRESETS)
    add(
        "--preset",
        default="neutral",
        metavar="P",
        help="How the audience feels at the start. The default is `neutral`. The presets are "
        f"{presets}.",
    )
    add(
        "--members",
        type=int,
        metavar="N",
        help="How many people are in the audience. By default, the room is full.",
    )
    add(
        "--minutes",
        type=float,
        default=5,
        metavar="M",
        help="How many minutes to simulate. The default is 5.",
    )
    add("--seed", **SEED_OPTION)
    add(
        "--out",
        type=Path,
        metavar="CSV",
        help="Write a table of each member's posture, every 2 seconds.",
    )
    add(
        "--log",
        type=Path,
        metavar="CSV",
        help="Write a table of the settings, the events and the members' reactions.",
    )
    add("--clips", type=Path, metavar="GLB", help="Write the postures as animation clips.")
    add(
        "--schedule",
        type=Path,
        metavar="JSON",
        help="Write a schedule that says when each member plays each clip.",
    )
    add(
        "--room",
        choices=list(ROOMS),
        help="The room that the audience sits in. The default is the classroom, or the hall for "
        "more than 30 members.",
    )
    add_list = partial(add, nargs="+", action="extend", default=[])
    add_list(
        "--then",
        metavar="P@SECOND",
        help="Change gradually to other presets. For example, `bored@300` makes the audience "
        "bored by second 300.",
    )
    add_list(
        "--event",
        metavar="E@SECOND",
        help="Add events at given times. `door@30` slams the door after 30 seconds, and "
        "`phone:left@90` rings a phone on the left. `silence@120` and `speech@130` say that the "
        "speaker stops talking and starts again.",
    )
    add(
        "--model",
        type=Path,
        metavar="JSON",
        help="An audience model that `workbench corpus fit` wrote. The default model was fitted "
        "to simulated listeners.",
    )
    add(
        "--send-to",
        metavar="[HOST:]PORT",
        help="Run in real time, and send the postures to this address as OSC messages.",
    )
    add(
        "--follow",
        metavar="MODEL.onnx",
        help="Run this exported model on the speaker's poses, and make the audience react to what "
        "the model detects.",
    )
    add(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help="With `--follow`, the port on which the speaker's poses arrive. The default is "
        f"{DEFAULT_PORT}.",
    )


def _corpus_commands(top: Any) -> None:
    group = command_group(
        top, "corpus", "Fit your own audience model to the postures of listeners."
    )
    add = plain_command(
        group,
        "sample",
        audience.sample,
        "Write an example corpus of simulated listeners. A corpus is a folder of tables that say "
        "how listeners sat and how they felt.",
        "guides/audience",
    )
    add("folder", type=Path, metavar="FOLDER", help="The folder to write the corpus into.")

    add = project_command(
        group,
        "postures",
        audience.postures,
        "Write the postures that you labelled in a project as a table. `workbench corpus fit` "
        "reads this table under the name `postures.csv`.",
        "guides/audience",
    )
    add("out", type=Path, metavar="OUT.csv", help="The table to write.")

    add = plain_command(
        group,
        "fit",
        audience.fit,
        "Train the model that chooses a virtual audience's postures, from a folder of tables "
        "about listeners (a corpus). A report is written beside the model.",
        "guides/audience",
    )
    add(
        "corpus",
        type=Path,
        metavar="FOLDER",
        help="The corpus's folder, which holds `postures.csv`, `scores.csv` and, optionally, "
        "`events.csv`.",
    )
    add("--out", type=Path, required=True, metavar="JSON", help="The model file to write.")
    add("--seed", **SEED_OPTION)
