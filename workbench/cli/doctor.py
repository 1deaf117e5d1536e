"""The `doctor` command, which checks the installation, and a project if one is given."""

import shlex
import socket
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import get_args

from packaging.requirements import Requirement

from workbench.cli.console import echo
from workbench.detectors.optional_libraries import (
    OPTIONAL_LIBRARIES,
    WHERE_TO_GET_THEM,
    missing_libraries,
)
from workbench.errors import WorkbenchError, listing
from workbench.progress import Progress, Update
from workbench.project.maintenance.checkup import Finding, findings
from workbench.project.plurals import counted
from workbench.project.project import Project
from workbench.resources import Resource, resource_folder

_DISTRIBUTION = "body-language-workbench"
_EXTENSIONS = {
    "anywidget": "anywidget",
    "jupyter-threejs": "pythreejs",
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
}
_IMPORTS = "onnxruntime, pyarrow, sklearn, voila.app, workbench.ui"
if not missing_libraries(["torch"]):
    _IMPORTS = f"torch, {_IMPORTS}"


def doctor(options: Namespace, progress: Progress) -> str:
    """Print what is wrong with the installation and the project. Fail if there is a fault."""
    title = f"The installation, with Python {sys.version.split()[0]}"
    sections = {title: list(_check_installation(progress))}
    if options.project:
        title = f"The project at {options.project}"
        try:
            project = Project.open(options.project, read_only=True)
            sections[title] = list(findings(project._stores, progress))
        except WorkbenchError as error:
            sections[title] = [Finding(str(error))]
    for title, section in sections.items():
        echo(f"{title}: {'' if section else 'all is well.'}".rstrip())
        for text, fault in section:
            echo(f"  {'Fault' if fault else 'Note'}: {text}")
    if faults := sum(finding.fault for section in sections.values() for finding in section):
        raise WorkbenchError(f"found {counted(faults, 'fault')}.")
    return ""


def _check_installation(progress: Progress) -> Iterator[Finding]:
    """Yield a finding for each problem with the libraries, resources or local network."""
    from jupyter_core.paths import jupyter_path

    pip = f"{shlex.quote(sys.executable)} -m pip install"
    missing = missing_libraries(OPTIONAL_LIBRARIES)
    for wanted in map(Requirement, metadata.requires(_DISTRIBUTION) or ()):
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            continue
        advice = f'Run: {pip} "{wanted.name}{wanted.specifier}"'
        try:
            if not wanted.specifier.contains(version := metadata.version(wanted.name), True):
                yield Finding(f"{wanted.name} {version} is not supported. {advice}")
        except metadata.PackageNotFoundError:
            yield Finding(f"{wanted.name} is not installed. {advice}", wanted.name not in missing)
    if missing:
        yield Finding(
            f"The paper's recipes cannot be trained without {listing(missing)}. The other recipes "
            f"work. {WHERE_TO_GET_THEM}",
            fault=False,
        )
    for name, package in _EXTENSIONS.items():
        if not any(Path(folder, name).is_dir() for folder in jupyter_path("labextensions")):
            yield Finding(f"Jupyter lacks {name}. Run: {pip} --force-reinstall --no-deps {package}")
    for folder in map(resource_folder, get_args(Resource)):
        if not any(folder.glob("*")):
            yield Finding(f"The workbench's own {folder.name} are missing. Install it again.")
    progress(Update("Loading the libraries", 0.3))
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", f"import {_IMPORTS}"], capture_output=True, text=True
    )
    if loaded.returncode:
        why = (loaded.stderr.strip().splitlines() or ["Python crashed"])[-1]
        yield Finding(
            f"A library does not load ({why}). Install the workbench again, in a new environment."
        )
    try:
        socket.create_server(("127.0.0.1", 0)).close()
    except OSError as error:
        yield Finding(
            f"No server can start on this machine ({error}). Let Python through its firewall."
        )
