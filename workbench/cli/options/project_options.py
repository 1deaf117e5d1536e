"""The options of the commands that make, open, share and repair a project."""

from pathlib import Path
from typing import Any

from workbench.cli import (
    doctor,
    lessons,
    opening,
    projects,
)
from workbench.cli.options.shared_options import ExpandWildcards, plain_command, project_command
from workbench.errors import number_text
from workbench.project.storage.folder import DEFAULT_RATE


def add_commands(group: Any) -> None:
    """Add these commands to the parser's group of commands."""
    _open_command(group)
    _project_commands(group)


def _open_command(group: Any) -> None:
    add = project_command(
        group,
        "open",
        opening.open_project,
        "Open the dashboard (the workbench's pages) in your browser. Unless you add "
        "`--share`, the server listens only on 127.0.0.1 and asks for no token, so anyone "
        "with an account on this computer can reach the dashboard. A sample project with "
        "simulated people is built when you first open the sample. That project is kept in "
        "your user data folder (`~/.local/share/body-language-workbench` on Linux), or in the "
        "folder that the environment variable `WORKBENCH_SAMPLE` names. Delete the sample's "
        "folder to get a fresh sample.",
        "guides/publishing",
        nargs="?",
        help="The project's folder. If you leave it out, the dashboard shows its start page. If "
        "you leave it out and give `--lab`, `--share`, `--read-only` or `--notebook`, the "
        "sample project opens instead.",
    )
    add(
        "--lab",
        action="store_true",
        help="Open JupyterLab instead of the dashboard. JupyterLab needs a token, which is part "
        "of the printed address. The example notebooks and the lessons are copied into the "
        "project's folder the first time, and are never overwritten.",
    )
    add(
        "--port",
        type=int,
        metavar="N",
        help="The port to listen on. The default is the first free port from 8866 upwards.",
    )
    add("--no-browser", action="store_true", help="Print the address, and open no browser.")
    add(
        "--theme",
        choices=["light", "dark"],
        default="light",
        help="The dashboard's colours. The default is `light`.",
    )
    add("--read-only", action="store_true", help="Show the results, and refuse every change.")
    add(
        "--with-video",
        action="store_true",
        help="With `--read-only`, show the project's videos. Videos are hidden by default, because "
        "they show faces.",
    )
    add("--notebook", type=Path, metavar="IPYNB", help="Serve your own notebook as the dashboard.")
    add(
        "--osc",
        action="store_true",
        help="Let the visitors of a shared dashboard send and receive OSC (Open Sound Control) "
        "messages. OSC is off by default, because it lets visitors reach your network.",
    )
    add(
        "--share",
        action="store_true",
        help="Let other devices on the local network, such as a headset, open the dashboard. The "
        "server then uses HTTPS and a token. See docs/guides/headset.md.",
    )
    add("--host", metavar="ADDRESS", help="With `--share`, listen only on this address.")
    add(
        "--cert",
        metavar="PEM",
        help="With `--share`, use this HTTPS certificate. By default, the workbench makes a "
        "self-signed certificate.",
    )
    add("--key", metavar="PEM", help="The certificate's private key, if it is in another file.")


def _project_commands(group: Any) -> None:
    add = project_command(
        group,
        "new",
        projects.new,
        "Make a project. A project is one folder that holds recordings, labels and models.",
        help="The folder to make the project in.",
    )
    add("--sample", action="store_true", help="Fill the project with the simulated sample study.")
    add(
        "--reception",
        action="store_true",
        help="Fill the project with simulated crowds at a reception desk. See "
        "docs/guides/crowds.md.",
    )
    add(
        "--rate",
        type=float,
        default=DEFAULT_RATE,
        metavar="HZ",
        help="How many frames a second the project's models work on. The default is "
        f"{number_text(DEFAULT_RATE)}.",
    )

    add = project_command(
        group,
        "pack",
        projects.pack,
        "Write a project as one zip file, to open on another computer.",
        "guides/publishing",
    )
    add("out", type=Path, metavar="OUT.zip", help="The zip file to write.")
    add(
        "--with-video",
        action="store_true",
        help="Include the videos. Videos are left out by default, because they show faces.",
    )

    add = project_command(
        group,
        "merge",
        projects.merge,
        "Add the labels that other people made in their copies of a project. For example, use it "
        "to collect everyone's labels at the end of a workshop.",
        "guides/workshops",
    )
    add(
        "copies",
        nargs="+",
        action=ExpandWildcards,
        metavar="COPY",
        help="The copies, as folders or zip files.",
    )

    add = project_command(
        group,
        "erase",
        projects.erase,
        "Erase the recordings and labels of a participant who has withdrawn. Erasing cannot be "
        "undone.",
        "guides/safekeeping",
    )
    add("participant", metavar="PARTICIPANT", help="The participant's exact name or code.")
    add(
        "--for-good",
        action="store_true",
        help="Really erase the data. Without this option, the command only lists what it would "
        "erase.",
    )

    project_command(
        group,
        "restore",
        projects.restore,
        "Replace a project's damaged database with its backup.",
        "guides/safekeeping",
    )
    project_command(
        group,
        "doctor",
        doctor.doctor,
        "Check the installation, and optionally a project, for faults.",
        "guides/safekeeping",
        nargs="?",
        help="The folder of a project to check as well.",
    )

    add = plain_command(
        group,
        "lessons",
        lessons.lessons,
        "Copy the lessons, which are notebooks, into a folder. The command also copies "
        "`dashboard.ipynb`, which opens the dashboard on a JupyterHub. A notebook that is already "
        "in the folder is not overwritten.",
        "guides/workshops",
    )
    add("folder", type=Path, metavar="FOLDER", help="The folder to copy the lessons into.")
