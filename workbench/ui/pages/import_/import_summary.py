"""What the Import page says after an import of recordings or of labels."""

from collections.abc import Sequence
from typing import TypedDict


class ImportSummary(TypedDict):
    """The fields of an `ImportReport` that the page shows, and the `first` of its recordings."""

    added: int
    already: int
    notes: Sequence[str]
    warnings: Sequence[str]
    attitudes: Sequence[str]
    first: str
