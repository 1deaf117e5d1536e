"""Public traits that work like properties, so that several widgets can show one state."""

import logging
import threading
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from ipywidgets import DOMWidget
from traitlets import Bunch, TraitError, TraitType

from workbench.errors import InputError, WorkbenchError, warn

T = TypeVar("T")
_ANNOUNCED_LOCK = threading.Lock()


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

    def __init__(self, *args: Any, **traits: Any) -> None:
        self._announced: dict[str, Any] = {}
        super().__init__(*args, **traits)

    def _start_announcing(self, names: Iterable[str]) -> None:
        """Note the traits' present values, from which `_announce` finds what has changed."""
        self._announced |= {name: getattr(self, name) for name in names}

    def _announce(self, names: Iterable[str]) -> list[Exception]:
        """Call the observers of each trait that has changed, and return any errors that they raise.

        Each value is read just before it is announced, since an observer may change another.
        """
        errors = []
        for name in names:
            with _ANNOUNCED_LOCK:
                new = getattr(self, name)
                old, self._announced[name] = self._announced.get(name, new), new
            if new is not old and new != old:
                try:
                    self.notify_change(
                        Bunch(name=name, old=old, new=new, owner=self, type="change")
                    )
                except Exception as error:
                    errors.append(error)
        return errors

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


def log_observer_errors(errors: Iterable[Exception]) -> None:
    """Log the errors of a user's observers, which must not make a saved edit look lost."""
    for error in errors:
        logging.getLogger("workbench").error("An observer of a trait failed.", exc_info=error)
