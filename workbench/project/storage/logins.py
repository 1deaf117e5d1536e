"""The names that the user has on this machine, from which the default annotator is chosen."""

import getpass
import os

_UNNAMED = "designer"
# These logins belong to a machine or a container, and not to a person.
_SYSTEM_LOGINS = frozenset({"root", "admin", "administrator", "jovyan", "ubuntu", "ec2-user"})


def machine_login() -> str:
    """Return the name under which the user is logged in to this machine."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return _UNNAMED


def login_name() -> str:
    """Return the user's name on their JupyterHub, or else on this machine."""
    return os.environ.get("JUPYTERHUB_USER") or machine_login()


def personal_name() -> str:
    """Return the `login_name`, or "designer" if that name is not a person's."""
    login = login_name()
    return _UNNAMED if login.lower() in _SYSTEM_LOGINS else login
