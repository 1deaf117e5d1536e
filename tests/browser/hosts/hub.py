"""Starts a real JupyterHub under a URL prefix, on this machine's loopback address only.

Every user's server runs under the test's own login, in a home folder of its own.
"""

import json
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

import workbench_jupyter
from tests.browser.designer import until
from tests.browser.launching import end_with_children, free_port

PROXY = Path(__file__).parents[3] / "widgets/node_modules/.bin/configurable-http-proxy"


@dataclass(frozen=True)
class Hub:
    address: str
    password: str
    folder: Path

    def home(self, user: str) -> Path:
        return self.folder / "home" / user


@contextmanager
def running_hub(
    folder: Path, users: Sequence[str], python: Sequence[str], environment: Mapping[str, str]
) -> Iterator[Hub]:
    """`python` is the command that runs the users' servers, with `environment` added."""
    public, proxy, api = (f"http://127.0.0.1:{free_port()}" for _ in range(3))
    hub = Hub(f"{public}/workshop/", secrets.token_hex(16), folder)
    settings = {
        "JupyterHub": {
            "bind_url": hub.address,
            "hub_bind_url": api,
            "authenticator_class": "shared-password",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"command": [str(PROXY)], "api_url": proxy},
        "Authenticator": {"allowed_users": list(users), "allow_all": False},
        "SharedPasswordAuthenticator": {"user_password": hub.password},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(hub.home("{username}"))},
        "Spawner": {
            "cmd": [*python, "-m", "jupyterhub.singleuser"],
            # JupyterLab would otherwise ask the internet for news and for a list of extensions.
            "args": [
                "--allow-root",
                "--LabApp.extension_manager=readonly",
                "--LabApp.news_url=None",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ],
            "http_timeout": 120,
            "environment": {
                # The wheel installs this folder as etc/jupyter.
                "JUPYTER_CONFIG_PATH": str(Path(workbench_jupyter.__file__).with_name("etc")),
                **environment,
            },
        },
    }
    folder.mkdir()
    (folder / "settings.json").write_text(json.dumps(settings))
    log = folder / "hub.log"
    with log.open("wb") as output:
        process = psutil.Popen(
            [sys.executable, "-m", "jupyterhub", "-f", "settings.json"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        until(lambda: process.poll() is not None or "is now running" in log.read_text())
        assert process.poll() is None, log.read_text()
        yield hub
    finally:
        end_with_children(process)
        print(log.read_text()[-8000:])
