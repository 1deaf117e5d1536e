"""Passes on commands' options, prints their output, and shows progress on standard error."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tqdm import tqdm

from workbench.progress import Progress, Update

_FORMAT = "{desc} {bar:30} {percentage:3.0f}% {elapsed}"


def pick(options: Namespace, *names: str) -> dict[str, Any]:
    """Return some options, to pass on as keyword arguments of the same names."""
    return {name: getattr(options, name) for name in names}


def echo(text: str) -> None:
    """Print a line at once, replacing any letters that the console cannot show."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a progress callback that shows a bar for the current task, but only in a terminal."""
    bar: tqdm | None = None

    def show(update: Update) -> None:
        nonlocal bar
        if not sys.stderr.isatty():
            return
        # Closing a bar disables it.
        if bar is None or bar.disable or bar.desc != update.task:
            shown.close()
            bar = tqdm(total=1.0, desc=update.task, leave=False, bar_format=_FORMAT, miniters=0)
            shown.callback(bar.close)
        bar.update(update.fraction - bar.n)
        if update.fraction >= 1:
            shown.close()

    with ExitStack() as shown:
        yield show
