"""Methods of `Project`, which move into project.py."""

from workbench.project.storage.stores import Stores


class AvatarMethods:
    """Methods of `Project`."""

    _stores: Stores
