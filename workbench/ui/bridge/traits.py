"""Traits that the browser sees. Their types are declared to it in `kernel/messages.d.ts`."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from ipywidgets import Widget, widget_serialization
from traitlets import Instance, TraitType

from workbench.ui.bridge.background import IDLE, TaskStatus

T = TypeVar("T")
W = TypeVar("W", bound=Widget)
Trait = TypeVar("Trait", bound=TraitType[Any, Any])


class Synced(TraitType[T, T], Generic[T]):
    """A trait for structured data, declared with its type: `names = Synced[list[str]]([])`.

    Assign a new value to change it: the browser does not see a change in place, and instances
    share the default. None reaches the browser as an empty object.
    """

    def __init__(self, default: T | None = None) -> None:
        super().__init__(default)
        self.tag(sync=True, to_json=lambda value, _: {} if value is None else to_plain(value))


def synced(trait: Trait) -> Trait:
    """Mark one of traitlets' own traits, which validate their values, as seen by the browser."""
    return trait.tag(sync=True)


def task_status() -> Synced[TaskStatus]:
    """Return a trait for the progress of a background task, which is idle at first."""
    return Synced[TaskStatus](IDLE)


def linked(kind: type[W]) -> TraitType[W, W]:
    """Return a trait that holds another widget, or None, for the browser to look up."""
    trait: TraitType[Any, Any] = Instance(kind, allow_none=True)
    return trait.tag(sync=True, **widget_serialization)


def reference(widget: Widget) -> str:
    """Return the text by which the browser looks a widget up."""
    return f"IPY_MODEL_{widget.model_id}"


def to_plain(value: Any) -> Any:
    """Return a copy of `value` in which dataclasses are dicts, and tuples and arrays are lists."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def from_attributes(shape: type[T], source: object, /, **given: Any) -> T:
    """Return a TypedDict of class `shape`. A field that is not `given` is copied from `source`."""
    copied = {name: getattr(source, name) for name in shape.__annotations__ if name not in given}
    return shape(**copied, **given)
