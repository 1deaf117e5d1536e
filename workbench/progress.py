"""Progress reports from slow work, which a terminal's bar and a page can both show."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Update:
    """One report on the progress of slow work.

    Attributes:
        task: What is being done, such as `Reading`.
        fraction: How much of the task is done, from 0 to 1.
        measures: The latest points of live curves, such as the loss, by name.
    """

    task: str
    fraction: float
    measures: Mapping[str, float] = field(default_factory=dict)


Progress = Callable[[Update], None]
"""A callback that slow work calls often. If it raises `Cancelled`, nothing is saved."""


def silent(update: Update) -> None:
    """Ignore a progress report. This is the default callback."""


def with_progress(items: Sequence[T], task: str, progress: Progress) -> Iterator[T]:
    """Yield `items`, and report to `progress` what fraction of them is done."""
    for done, item in enumerate(items):
        progress(Update(task, done / len(items)))
        yield item
    progress(Update(task, 1.0))


def subtask_progress(progress: Progress, task: str, part: int, parts: int) -> Progress:
    """Return a callback that reports its work as `part` (from 0) of `parts` equal subtasks."""
    return lambda update: progress(
        replace(update, task=task, fraction=(part + update.fraction) / parts, measures={})
    )
