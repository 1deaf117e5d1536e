"""Adds the route that streams the workbench's videos to a Jupyter or Voila server.

Every Jupyter server in the environment loads this package when it starts. It is therefore apart
from `workbench`, whose import takes a second, and imports nothing from it.
"""

from typing import Any

from workbench_jupyter.grants import ROUTE


def add_to_jupyter(server: Any) -> None:
    """Add the route to a Jupyter server's `ServerApp`, once that has been initialised."""
    server.web_app.add_handlers(".*$", [_route(server.base_url)])


def add_to_voila(voila: Any) -> None:
    """Add the route to a `Voila` application that has not started. Voila loads no extensions."""
    own_handlers = voila.init_handlers
    voila.init_handlers = lambda: [_route(voila.server_url), *own_handlers()]


def _route(base_url: str) -> tuple[str, type]:
    from workbench_jupyter.video_handler import VideoHandler

    return f"{base_url.rstrip('/')}/{ROUTE}/([0-9a-f]+)", VideoHandler


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


_load_jupyter_server_extension = add_to_jupyter
