"""Starts Voila or JupyterLab on a project. Unless it is shared, only this machine can reach it."""

import errno
import importlib
import logging
import os
import secrets
import socket
import sys
import threading
import time
import warnings
import webbrowser
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import zmq
from traitlets.config import Config

from workbench.cli.first_kernel import FirstKernel
from workbench.cli.idle_kernels import IdleKernelCuller
from workbench.cli.lessons import copy_lessons, copy_new, own_folder
from workbench.errors import InputError
from workbench.project.own_projects import START, recent_projects
from workbench.project.project import Project
from workbench.project.storage.scratch import remove_abandoned
from workbench.resources import resource_folder
from workbench_jupyter import add_to_jupyter, add_to_voila

if TYPE_CHECKING:
    from workbench.cli.sharing import SharingSettings

_HOST = "127.0.0.1"
_FIRST_PORT = 8866
_NOTEBOOK = "workbench.ipynb"


def choose_port(wanted: int | None, share: "SharingSettings | None" = None) -> int:
    """Return the `wanted` port if it is free. If none is wanted, return the first free one."""
    host = share.host if share else _HOST
    if wanted is not None and not 0 < wanted < 65536:
        raise InputError(f"A port is a number from 1 to 65535 (found {wanted}).")
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        try:
            with socket.create_server((host, port)):
                return port
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise InputError(f"{host} is not one of this machine's addresses.") from None
            reason = os.strerror(error.errno or 0)
    raise InputError(f"Port {port} cannot be used: {reason}. Choose another with --port.")


def serve_dashboard(
    project: Project | None,
    port: int,
    *,
    browser: bool,
    theme: str,
    share: "SharingSettings | None" = None,
    notebook: Path | None = None,
) -> None:
    """Serve the dashboard, or the user's own `notebook`, with Voila until Ctrl+C.

    With no `project`, each tab begins on the start page and chooses its own.
    """
    notebooks = resource_folder("notebooks")
    # The matrices are small, and idle threads spin, taking the time that the browser needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _prepare_kernels(project)
    began = time.time()
    served = {project.path} if project else set()

    def served_projects() -> list[Path]:
        # A project that is taken off the list of recent ones may still be open in a tab.
        if not project:
            served.update(Path(one.path) for one in recent_projects() if one.opened >= began)
        return list(served)

    # A shared server starts no kernel until a visitor has given the token.
    first_kernel = None if share or notebook else FirstKernel(notebooks)
    _skip_iri_grammar()
    from voila.app import Voila

    address = share.address(port, "") if share else f"http://{_HOST}:{port}/"

    class Dashboard(Voila):
        def setup_template_dirs(self) -> None:
            super().setup_template_dirs()
            self.template_paths.insert(0, str(notebooks / "template"))

        def start(self) -> None:
            add_to_voila(self)
            super().start()

        def listen(self) -> None:
            if share:
                share.guard(self.app, port)
                self.app.listen = partial(self.app.listen, ssl_options=share.context())
            IdleKernelCuller(self.kernel_manager, served_projects)
            if first_kernel:
                first_kernel.offer_to(self.kernel_manager)
            super().listen()

        def launch_browser(self) -> None:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    config = Config()
    config.Voila.update(
        ip=share.host if share else _HOST,
        port=port,
        port_retries=0,
        open_browser=browser,
        log_level="ERROR",
    )
    # Refusing other host names stops a web page from reaching us by rebinding its own.
    config.Voila.tornado_settings = {"allow_remote_access": bool(share)}
    config.VoilaConfiguration.update(
        theme=theme,
        allow_template_override="NO",
        file_allowlist=[],
        prelaunch_hook=_issue_xsrf_cookie,
        extension_denylist=["jupyterlab-datawidgets", "jupyterlab-plotly", "jupyterlab_pygments"],
    )
    config.merge(_base_config())
    _announce(address, share)
    try:
        Dashboard.launch_instance([str(notebook or notebooks / "dashboard.ipynb")], config=config)
    finally:
        for path in served_projects():
            remove_abandoned(path)


def serve_lab(
    project: Project, folder: Path, port: int, *, browser: bool, share: "SharingSettings | None"
) -> None:
    """Serve JupyterLab in `folder` until Ctrl+C, copying the notebooks there first.

    JupyterLab runs any code, so unlike the dashboard it always needs a token.
    """
    _skip_iri_grammar()
    from jupyterlab.labapp import LabApp

    names = (_NOTEBOOK, "own-data.ipynb", "paper-experiment.ipynb", "own-dashboard.ipynb")
    copy_new([resource_folder("notebooks") / name for name in names], folder)
    copy_lessons(own_folder(folder))
    _prepare_kernels(project)
    config, path = _base_config(), f"lab/tree/{_NOTEBOOK}"
    if share:
        os.environ["JUPYTER_TOKEN"] = share.token
        files = {"certfile": share.certificate, "keyfile": share.key}
        config.ServerApp.update({key: str(file.resolve()) for key, file in files.items()})
        config.ServerApp.allow_remote_access = True
        _announce(share.address(port, path), share)
    else:
        token = os.environ.setdefault("JUPYTER_TOKEN", secrets.token_hex(24))
        _announce(f"http://{_HOST}:{port}/{path}?token={token}", None)
    config.ServerApp.update(
        ip=share.host if share else _HOST,
        port=port,
        port_retries=0,
        root_dir=str(folder),
        allow_root=True,
        log_level="ERROR",
        tornado_settings={"page_config_hook": _without_announcements},
    )
    config.LabApp.update(
        open_browser=browser,
        default_url=f"/lab/tree/{_NOTEBOOK}",
        log_level="ERROR",
        extension_manager="readonly",
    )
    # Importing Voila switches on warnings for Jupyter's developers, so that has to come first.
    importlib.import_module("voila")
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="traitlets")
    server = LabApp.initialize_server([], config=config)
    add_to_jupyter(server)
    if share:
        share.guard(server.web_app, port)
    try:
        server.start()
    finally:
        remove_abandoned(project.path)


def _skip_iri_grammar() -> None:
    """Stop jsonschema from spending two seconds on an optional grammar that Jupyter never uses."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _without_announcements(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    """Turn off JupyterLab's news and update checks, because they need the internet."""
    disabled = [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def _base_config() -> Config:
    """Return the Jupyter settings that the dashboard and JupyterLab both use."""
    config = Config()
    # Tornado complains of Jupyter's own ping settings on every visit, and then corrects them.
    logging.getLogger("tornado.general").addFilter(lambda r: "websocket_ping" not in str(r.msg))
    if zmq.has("curve"):
        config.KernelManager.transport_encryption = "auto"
        config.MappingKernelManager.transport_encryption = "auto"
    return config


def _prepare_kernels(project: Project | None) -> None:
    """Tell future kernels which project to open, or to show the start page."""
    os.environ["WORKBENCH_PROJECT"] = str(project.path) if project else ""
    os.environ[START] = "" if project else "1"
    # Otherwise a "python3" kernel of the user's own, without the workbench in it, would win.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"


def _announce(address: str, share: "SharingSettings | None") -> None:
    """Print the server's address."""
    print(f"Open {address}")
    if share:
        share.explain(address)
    print("Press Ctrl+C here to stop.", flush=True)


def _issue_xsrf_cookie(request: Any, notebook: Any, cwd: str) -> None:
    """Set the XSRF cookie, without which a closing tab cannot end its kernel."""
    _ = request.xsrf_token
