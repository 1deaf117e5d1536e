"""Turns another library's exceptions into messages that name the user's learner."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.errors import Cancelled, InputError, WorkbenchError

_LONGEST_REASON = 300


@contextmanager
def failing_as(kind: type[WorkbenchError], message: str) -> Iterator[None]:
    """Raise any error in the block again as a `kind`, with its first line after `message`."""
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise kind(f"{message}: {reason[:_LONGEST_REASON].rstrip('.')}.") from error


@contextmanager
def storing(name: str) -> Iterator[None]:
    """Wrap the conversion of the learner called `name`, and hide the converter's warnings."""
    message = f"{name} cannot be stored, since a project keeps models as ONNX and holds no code"
    with failing_as(InputError, message), warnings.catch_warnings(action="ignore"):
        yield
