"""What a page may do for visitors, who must reach nothing outside the project."""

import os
import secrets

from workbench.errors import InputError

SHARED, OSC = "WORKBENCH_SHARED", "WORKBENCH_OSC"


def is_shared() -> bool:
    return bool(os.environ.get(SHARED))


def check_may_use_osc() -> None:
    if is_shared() and not os.environ.get(OSC):
        raise InputError(
            "A shared dashboard uses no OSC, as visitors could then reach its host's network. "
            "Whoever runs it can allow that with --osc."
        )


def guest_name() -> str | None:
    """Visitors must not all label under the host's login."""
    return new_guest_name() if is_shared() else None


def new_guest_name() -> str:
    """The page asks for a real name for as long as the annotator has one of these."""
    return f"guest {secrets.randbelow(9000) + 1000}"
