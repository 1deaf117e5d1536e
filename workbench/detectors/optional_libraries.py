"""The libraries that some computers cannot have, and what to say where one of them is missing."""

from collections.abc import Iterable
from importlib.util import find_spec

from workbench.errors import NotFoundError, listing

OPTIONAL_LIBRARIES = {
    "torch": "torch",
    "stable_baselines3": "stable-baselines3",
    "sb3_contrib": "sb3-contrib",
    "gymnasium": "gymnasium",
    "imitation": "imitation",
}
"""The packages of the `paper` extra, by the names under which they are imported."""

WHERE_TO_GET_THEM = (
    "The workbench installs all its libraries with Python 3.11 to 3.13, on Windows, on Linux, and "
    "on Apple-silicon Macs with macOS 14 or later. See docs/guides/installing.md."
)


def missing_libraries(modules: Iterable[str]) -> list[str]:
    """Return the optional packages among `modules` that are not installed. Nothing is imported."""
    optional = (module for module in modules if module in OPTIONAL_LIBRARIES)
    return [OPTIONAL_LIBRARIES[module] for module in optional if not find_spec(module)]


def check_libraries(what: str, modules: Iterable[str]) -> None:
    """Raise `NotFoundError`, saying that `what` needs them, if any optional module is missing."""
    if missing := missing_libraries(modules):
        raise NotFoundError(
            f"{what} needs libraries that are not installed: {listing(missing)}. "
            f"{WHERE_TO_GET_THEM}"
        )
