"""Public traits that work like properties, so that several widgets can show one state."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from ipywidgets import DOMWidget
from traitlets import Bunch, TraitError, TraitType

from workbench.errors import InputError, WorkbenchError, warn

T = TypeVar("T")
_log = logging.getLogger("workbench")


class InvalidTrait(InputError, TraitError):
    """A trait was given a value that it cannot have. Code written for traitlets can catch it."""


class Observable(TraitType[T, T], Generic[T]):
    """A trait whose value is kept elsewhere. Its owner calls `_announce` when that changes.

    Args:
        read: Returns the value, given the widget.
        write: Changes the value, given the widget and the new value. It is called even if the value
            is the same. Without it the trait is read-only.
    """

    def __init__(
        self, read: Callable[[Any], T], write: Callable[[Any, Any], object] | None = None
    ) -> None:
        super().__init__(read_only=write is None)
        self._read, self._write = read, write

    def get(self, obj: Any, cls: Any = None) -> T:
        """Return the present value."""
        return self._read(obj)

    def set(self, obj: Any, value: T) -> None:
        """Change the value, or raise `InvalidTrait` and leave it as it was."""
        try:
            if self._write:
                self._write(obj, value)
        except TraitError:
            raise
        except WorkbenchError as error:
            raise InvalidTrait(str(error)) from None


class ObservableWidget(DOMWidget):
    """A widget with `Observable` traits."""

    def _announce(self, old: Mapping[str, Any], new: Mapping[str, Any], raising: bool) -> None:
        """Call the observers of each trait whose value differs between `old` and `new`.

        An observer's error is raised only if `raising`. Otherwise it is logged, since a user's
        mistake must not make a saved edit look lost.
        """
        for name, value in new.items():
            if value != old[name]:
                change = Bunch(name=name, old=old[name], new=value, owner=self, type="change")
                try:
                    self.notify_change(change)
                except Exception as error:
                    if raising:
                        raise
                    _log.error("An observer of %r failed.", name, exc_info=error)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Apply changes from the browser, such as those that `jslink` makes.

        Args:
            sync_data: The new values, by the trait's name.
        """
        ours = {n: v for n, v in sync_data.items() if isinstance(self.traits().get(n), Observable)}
        for name, value in ours.items():
            try:
                setattr(self, name, value)
            except WorkbenchError as error:
                self._show_refusal(str(error))
        super().set_state({name: value for name, value in sync_data.items() if name not in ours})

    def _show_refusal(self, message: str) -> None:
        """Tell the user why a value from the browser was refused."""
        warn(message)
