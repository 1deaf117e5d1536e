"""The functions that add a command, and the options that several commands have."""

import glob
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from workbench.motion.axes import AXES

AddArgument = Callable[..., Any]
"""A command's `add_argument`."""
MODEL_HELP = "The model's name. A model that has no name is called `draft-N`, such as `draft-3`."
HEIGHT_HELP = "The height of a Kinect sensor above the floor, in metres."
TILT_HELP = "The angle by which a Kinect sensor is tilted upwards. The default is 0."
AXES_OPTION: dict[str, Any] = {"type": str.lower, "choices": list(AXES)}
POSITION_OPTION: dict[str, Any] = {"type": float, "nargs": 3, "metavar": ("X", "Y", "Z")}
SEED_OPTION: dict[str, Any] = {
    "type": int,
    "default": 0,
    "metavar": "S",
    "help": "The seed of the random choices. The default is 0.",
}


class ExpandWildcards(Action):
    """An action that expands `*` and `?` in a list of paths, as Windows' shells do not."""

    def __call__(
        self, parser: ArgumentParser, options: Namespace, paths: Any, flag: str | None = None
    ) -> None:
        """Store the paths. One that exists, or that matches nothing, stays as it was typed."""
        expanded = []
        for path in paths:
            # Square brackets are common in file names, so they are not taken as a pattern.
            # `Path.glob` would refuse an absolute path.
            matches = sorted(glob.glob(path.replace("[", "[[]")))  # noqa: PTH207
            expanded += matches if matches and path not in matches else [path]
        setattr(options, self.dest, expanded)


def project_command(
    group: Any, name: str, run: Callable[..., str], text: str, guide: str = "", **project: Any
) -> AddArgument:
    """Add a command whose first argument is the project, and return its `add_argument`."""
    add = plain_command(group, name, run, text, guide)
    add("project", metavar="PROJECT", **({"help": "The project's folder."} | project))
    return add


def plain_command(
    group: Any, name: str, run: Callable[..., str], text: str, guide: str = ""
) -> AddArgument:
    """Add a command that has no arguments yet, and return its `add_argument`.

    The first sentence of `text` goes in the list of commands. `guide` is a page of the manual.
    """
    more = f" For more, see docs/{guide}.md." if guide else ""
    summary = f"{text.split('. ')[0].rstrip('.')}."
    command = group.add_parser(name, help=summary, description=text + more, allow_abbrev=False)
    command.set_defaults(run=run)
    return command.add_argument


def command_group(group: Any, name: str, summary: str) -> Any:
    """Add a command that only groups others, as `labels` does, and return the group for them."""
    command = group.add_parser(name, help=summary, description=summary)
    return command.add_subparsers(metavar="ACTION", required=True)
