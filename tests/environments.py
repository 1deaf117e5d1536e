"""Python environments that borrow the tests' own libraries, to save a download."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

_RUN_COMMANDS = """
import contextlib, io, json, sys
from workbench.cli import main
results = []
for command in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(said):
        results.append((main(command.split()), said.getvalue()))
print(json.dumps(results))
"""


def borrowing_environment(home, without=()):
    """Make an environment that has every library but the modules `without`, and return its Python.

    Path files are not borrowed, so the checkout's own editable install stays out of reach.
    """
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    borrowed = home / "borrowed"
    borrowed.mkdir()
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if library.name.split("-")[0] not in without:
            (borrowed / library.name).symlink_to(library)
    Path(paths["purelib"], "borrowed.pth").write_text(str(borrowed))
    (home / "share").symlink_to(Path(sys.prefix) / "share")
    return Path(paths["scripts"]) / "python"


def run_commands(python, folder, commands, **environment):
    """Run `workbench` commands in one process, and return each one's exit status and output."""
    process = subprocess.run(
        [python, "-P", "-c", _RUN_COMMANDS, *commands],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": ""} | environment,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
