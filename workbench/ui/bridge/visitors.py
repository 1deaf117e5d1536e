"""Rules for the visitors of a shared dashboard, who must reach nothing outside the project."""

import os
import secrets

from workbench.errors import InputError

SHARED, OSC = "WORKBENCH_SHARED", "WORKBENCH_OSC"


def is_shared() -> bool:
    """Return whether this kernel serves a dashboard that other people can visit."""
    return bool(os.environ.get(SHARED))


def check_may_use_osc() -> None:
    """Raise `InputError` on a shared dashboard, unless its host has allowed OSC."""
    if is_shared() and not os.environ.get(OSC):
        raise InputError(
            "A shared dashboard uses no OSC, as visitors could then reach its host's network. "
            "Whoever runs it can allow that with --osc."
        )


def new_guest_name() -> str:
    """Return a name such as "guest 4821". The page asks such an annotator for a real name."""
    return f"guest {secrets.randbelow(9000) + 1000}"
