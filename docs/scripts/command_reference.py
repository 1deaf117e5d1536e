"""Makes docs/reference/commands.md from the help in `workbench/cli/options`."""

from argparse import Action, ArgumentParser
from collections.abc import Iterator
from textwrap import fill

from docs.scripts.markdown import link, with_manual_links
from workbench.cli.arguments import parser

TASKS = {
    "Make and open a project": "new open",
    "Import and manage recordings": "inspect import recordings",
    "Import and export labels": "labels",
    "Train and compare models": "train predict compare",
    "Use a model in a game": "export package serve play",
    "Share a project, or run a workshop": "pack lessons merge",
    "Look after a project": "doctor restore erase",
    "Run a virtual audience": "audience corpus",
}
"""The page's sections, each with its commands. Every command must be in one of them."""


def blocks() -> Iterator[str]:
    """Yield the page's headings, paragraphs and tables."""
    top = parser()
    commands = _subcommands(top)
    if unplaced := commands.keys() - set(" ".join(TASKS.values()).split()):
        raise ValueError(f"Add {sorted(unplaced)} to TASKS in {__file__}.")
    sections = {
        task: [
            leaf
            for name in names.split()
            for leaf in _subcommands(commands[name]).values() or [commands[name]]
        ]
        for task, names in TASKS.items()
    }
    yield "# Commands"
    yield from _paragraphs(top)
    rows = [
        f"| {link(task)} | {', '.join(link(c.prog, f'`{_name(c)}`') for c in section)} |"
        for task, section in sections.items()
    ]
    yield "\n".join(["| Task | Commands |", "|---|---|", *rows])
    for task, section in sections.items():
        yield f"## {task}"
        for command in section:
            yield from _command(command)


def _subcommands(command: ArgumentParser) -> dict[str, ArgumentParser]:
    return next((a.choices for a in command._actions if isinstance(a.choices, dict)), {})


def _name(command: ArgumentParser) -> str:
    return command.prog.removeprefix("workbench ")


def _paragraphs(command: ArgumentParser) -> Iterator[str]:
    for text in filter(None, (command.description, command.epilog)):
        yield fill(with_manual_links(text), 120, break_long_words=False, break_on_hyphens=False)


def _command(command: ArgumentParser) -> Iterator[str]:
    actions = [action for action in command._actions if action.dest != "help"]
    needed = [action for action in actions if action.required or not action.option_strings]
    usage = [command.prog, *map(_usage, needed)] + ["[OPTIONS]"] * (needed != actions)
    yield f"### {command.prog}"
    yield f"```text\n{' '.join(usage)}\n```"
    yield from _paragraphs(command)
    yield "\n".join(["| Argument | Meaning |", "|---|---|", *map(_row, actions)])


def _usage(action: Action) -> str:
    """Write an argument as it is typed. argparse's own wording differs between Python versions."""
    names = action.metavar or action.dest.upper()
    first, last = (names, names) if isinstance(names, str) else (names[0], names[-1])
    forms = {None: first, "?": f"[{first}]", "*": f"[{first} ...]", "+": f"{first} [{last} ...]"}
    values = [forms[action.nargs]] if action.nargs in forms else names[: int(action.nargs or 0)]
    return " ".join([*action.option_strings, *values])


def _row(action: Action) -> str:
    meaning = with_manual_links(action.help or "")
    if action.choices:
        meaning += f" The choices are {', '.join(f'`{choice}`' for choice in action.choices)}."
    cells = (f"`{_usage(action)}`", meaning)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
