"""Builds the parser of the command line, from the commands that `options/` defines.

Each command is a function that takes the parsed options and a progress callback, and returns the
text to print.
"""

import argparse
from importlib.metadata import version

from workbench.cli.options import (
    audience_options,
    game_options,
    import_options,
    model_options,
    project_options,
)


def parser() -> argparse.ArgumentParser:
    """Return the parser of the command line. Its result has the command's function as `run`."""
    top = argparse.ArgumentParser(
        prog="workbench",
        description="The `workbench` command imports recordings of people, trains detectors of "
        "their body language, and exports the detectors to games. `workbench COMMAND --help` "
        "explains one command, and `workbench --version` prints the version. For a worked "
        "example, see docs/guides/terminal.md.",
        epilog="No command waits for you to type an answer. After a mistake, a command prints a "
        "message on standard error and exits with status 1, or with status 2 if an option was "
        "wrong. Progress bars appear only in a terminal. If an output would overwrite a file that "
        "the workbench did not write, the workbench keeps the old file beside the new file, as "
        "docs/guides/safekeeping.md explains.",
    )
    top.add_argument("--version", action="version", version=version("body-language-workbench"))
    group = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    project_options.add_commands(group)
    import_options.add_commands(group)
    model_options.add_commands(group)
    game_options.add_commands(group)
    audience_options.add_commands(group)
    return top
