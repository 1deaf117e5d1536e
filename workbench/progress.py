"""How slow work reports on itself, to a terminal's bar or to the page alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Update:
    """`fraction` of `task` is done. `measures` holds points of live curves, such as the loss."""

    task: str
    fraction: float
    measures: Mapping[str, float] = field(default_factory=dict)


Progress = Callable[[Update], None]
"""Called often during slow work. It may raise `Cancelled`; nothing is then saved."""


def silent(update: Update) -> None:
    """The progress callback that shows nothing."""


def each(items: Sequence[T], task: str, progress: Progress) -> Iterator[T]:
    """Go through `items`, reporting on the way."""
    for done, item in enumerate(items):
        progress(Update(task, done / len(items)))
        yield item
    progress(Update(task, 1.0))


def share(progress: Progress, task: str, part: int, parts: int) -> Progress:
    """A callback for one of several equal parts of `task`."""
    return lambda update: progress(
        replace(update, task=task, fraction=(part + update.fraction) / parts, measures={})
    )
