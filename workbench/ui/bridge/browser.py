"""The base class of views, which sends the ES modules in `widgets/src` to the browser unbundled."""

import hashlib
from typing import Any, ClassVar

import traitlets
from anywidget import AnyWidget

from workbench.resources import resource_folder
from workbench.ui.bridge.shared_state import SharedState
from workbench.ui.bridge.traits import Synced, linked, synced

_FOLDER = resource_folder("widgets") / "src"


class Sources(SharedState):
    """The text of every module and style sheet by path. It is sent once for all views."""

    files = Synced[dict[str, str]]()
    digest = synced(traitlets.Unicode())
    _instance: ClassVar["Sources | None"] = None

    @classmethod
    def shared(cls) -> "Sources":
        """Return this kernel's one instance, reading the files again if it was closed."""
        if cls._instance is None or cls._instance.comm is None:
            # Style sheets apply in this order, which is that of their file names.
            files = {
                file.relative_to(_FOLDER).as_posix(): file.read_text(encoding="utf-8")
                for file in sorted(_FOLDER.rglob("*"), key=lambda file: (file.name, file))
                if file.suffix in (".js", ".css")
            }
            digest = hashlib.sha256(repr(files).encode()).hexdigest()
            cls._instance = cls(files=files, digest=digest)
        return cls._instance


class View(AnyWidget):
    """A widget that is drawn by the `render` function of `module`, a path in `widgets/src`."""

    _esm = (_FOLDER / "loader.js").read_text(encoding="utf-8")
    _module = synced(traitlets.Unicode())
    _sources = linked(Sources)
    # The CSS class of an output that stands in for the view, and that the view hides.
    _still_class = synced(traitlets.Unicode())

    def __init__(self, module: str, **traits: Any) -> None:
        super().__init__(_module=module, _sources=Sources.shared(), **traits)
