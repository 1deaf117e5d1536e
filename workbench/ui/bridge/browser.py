"""Gets the ES modules in `widgets/src` to the browser, with no bundler."""

import hashlib
from typing import Any, ClassVar

import traitlets
from anywidget import AnyWidget
from ipywidgets import DOMWidget, Widget, widget_serialization

from workbench.resources import resource_folder

_FOLDER = resource_folder("widgets") / "src"


def synced(trait: traitlets.TraitType[Any, Any]) -> Any:
    """A trait that the browser sees."""
    return trait.tag(sync=True)


def linked(kind: type[Widget]) -> Any:
    """A trait that holds another widget, or None, for the browser to look up."""
    return traitlets.Instance(kind, allow_none=True).tag(sync=True, **widget_serialization)


class SharedState(DOMWidget):
    """State that views share. It has nothing to show by itself.

    It is not an `AnyWidget`, which drops every message for good if its model takes over two
    seconds to start, as it does on a slow machine. So a `View` must never rely on messages or on
    changes to its own traits.
    """

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: pass it to a Replay, a Timeline or a TrainPanel>"


class _Sources(SharedState):
    """The modules and style sheets by name. They cross once, however many views there are."""

    files = synced(traitlets.Dict())
    digest = synced(traitlets.Unicode())
    _live: ClassVar["_Sources | None"] = None

    @classmethod
    def shared(cls) -> "_Sources":
        if cls._live is None or cls._live.comm is None:
            # Style sheets apply in this order, which is that of their file names.
            files = {
                file.relative_to(_FOLDER).as_posix(): file.read_text(encoding="utf-8")
                for file in sorted(_FOLDER.rglob("*"), key=lambda file: (file.name, file))
                if file.suffix in (".js", ".css")
            }
            cls._live = cls(files=files, digest=hashlib.sha256(repr(files).encode()).hexdigest())
        return cls._live


class View(AnyWidget):
    """A widget drawn by the `render` of the module called `_module`."""

    _esm = (_FOLDER / "loader.js").read_text(encoding="utf-8")
    _module = synced(traitlets.Unicode())
    _sources = linked(_Sources)

    def __init__(self, module: str, **traits: Any) -> None:
        super().__init__(_module=module, _sources=_Sources.shared(), **traits)
