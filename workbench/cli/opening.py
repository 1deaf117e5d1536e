"""The `open` command, which checks its options and then starts a server."""

import os
from argparse import Namespace
from pathlib import Path

from platformdirs import user_data_path

from workbench.errors import InputError
from workbench.progress import Progress
from workbench.project.project import READ_ONLY, Project
from workbench.project.storage.folder import is_project
from workbench.project.world.videos import SHOW_VIDEO

_USER_FOLDER = user_data_path("body-language-workbench", appauthor=False)


def open_project(options: Namespace, progress: Progress) -> str:
    """Serve a project in the dashboard or in JupyterLab, until Ctrl+C."""
    from workbench.cli import serving

    share, browser = None, not options.no_browser
    if options.share:
        from workbench.cli.sharing import SharingSettings

        share = SharingSettings.set_up(options.host, options.cert, options.key)
    elif given := [name for name in ("host", "cert", "key") if getattr(options, name)]:
        raise InputError(f"--{given[0]} goes with --share.")
    if options.lab and (options.read_only or options.notebook):
        raise InputError(
            "--read-only and --notebook are for the dashboard. JupyterLab runs any code."
        )
    notebook = options.notebook and options.notebook.resolve()
    if notebook and not (notebook.is_file() and notebook.suffix == ".ipynb"):
        raise InputError(f"There is no notebook at {notebook}.")
    if options.project:
        project = Project.open(options.project, read_only=options.read_only)
    else:
        project = _open_sample(progress)
    modes = {
        READ_ONLY: options.read_only,
        "WORKBENCH_OSC": options.osc,
        SHOW_VIDEO: options.with_video,
    }
    modes["WORKBENCH_SHARED"] = options.read_only or (share and not options.lab)
    os.environ.update({name: "1" for name, on in modes.items() if on})
    port = serving.choose_port(options.port, share)
    if not project.shows_video and project.videos:
        print("The project is read-only, so its videos are left out. --with-video shows them.")
    if options.lab:
        folder = _USER_FOLDER if project.read_only else project.path
        serving.serve_lab(project, folder, port, browser=browser, share=share)
    else:
        serving.serve_dashboard(
            project, port, browser=browser, theme=options.theme, share=share, notebook=notebook
        )
    return ""


def _open_sample(progress: Progress) -> Project:
    """Open the user's sample project, building it first if it does not exist."""
    folder = Path(os.environ.get("WORKBENCH_SAMPLE", _USER_FOLDER / "sample"))
    if is_project(folder):
        return Project.open(folder)
    print(f"Building the sample project in {folder}", flush=True)
    return Project.create(folder, sample=True, progress=progress)
