"""Methods of `Project`, which move into project.py."""

from workbench.project.storage.stores import Stores


class ZoneMethods:
    """Methods of `Project`."""

    _stores: Stores
