"""The names that the user has on this machine, from which the default annotator is chosen."""

import getpass
import os

_UNNAMED = "designer"
# These logins belong to a machine or a container, and not to a person.
_SYSTEM_LOGINS = frozenset({"root", "admin", "administrator", "jovyan", "ubuntu", "ec2-user"})


def login_name() -> str:
    """Return the user's name on their JupyterHub, or else on this machine."""
    return os.environ.get("JUPYTERHUB_USER") or _machine_login()


def own_names() -> list[str]:
    """Return the name for the user's new work, and then any other that their stored work may have.

    On a hub, every user may have the same system login, so that login is nobody's own.
    """
    login, machine = login_name(), _machine_login()
    preferred = _UNNAMED if login.lower() in _SYSTEM_LOGINS else login
    is_shared = login != machine and machine.lower() in _SYSTEM_LOGINS
    return [preferred] if is_shared or machine == preferred else [preferred, machine]


def _machine_login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return _UNNAMED
