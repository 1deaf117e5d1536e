"""The `open` command, which checks its options and then starts a server."""

import os
from argparse import Namespace

from workbench.errors import InputError
from workbench.progress import Progress
from workbench.project import own_projects
from workbench.project.project import READ_ONLY, Project
from workbench.project.storage.folder import is_project
from workbench.project.world.videos import SHOW_VIDEO


def open_project(options: Namespace, progress: Progress) -> str:
    """Serve the start page, or a project in the dashboard or in JupyterLab, until Ctrl+C."""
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
        if not options.read_only:
            own_projects.remember(project.path, project.title)
    elif options.lab or options.read_only or notebook or share:
        project = _open_sample(progress)
    else:
        project = None
    modes = {
        READ_ONLY: options.read_only,
        "WORKBENCH_OSC": options.osc,
        SHOW_VIDEO: options.with_video,
    }
    modes["WORKBENCH_SHARED"] = options.read_only or (share and not options.lab)
    os.environ.update({name: "1" for name, on in modes.items() if on})
    port = serving.choose_port(options.port, share)
    if project and not project.shows_video and project.videos:
        print("The project is read-only, so its videos are left out. --with-video shows them.")
    if project and options.lab:
        folder = own_projects.user_folder() if project.read_only else project.path
        serving.serve_lab(project, folder, port, browser=browser, share=share)
    else:
        serving.serve_dashboard(
            project, port, browser=browser, theme=options.theme, share=share, notebook=notebook
        )
    return ""


def _open_sample(progress: Progress) -> Project:
    """Open the user's sample project, and say so if it has to be built first."""
    if not is_project(folder := own_projects.sample_folder()):
        print(f"Building the sample project in {folder}", flush=True)
    return own_projects.open_sample(progress)
