"""What the Import page says after an import of recordings or of labels."""

from collections.abc import Sequence
from typing import TypedDict

from workbench.project.importing.import_report import ImportReport


class ImportSummary(TypedDict):
    """The fields of an `ImportReport` that the page shows, and the `first` of its recordings."""

    added: int
    already: int
    notes: Sequence[str]
    warnings: Sequence[str]
    attitudes: Sequence[str]
    first: str


def import_summary(report: ImportReport) -> ImportSummary:
    """Convert an import's report into what the page shows."""
    return {
        "added": report.added,
        "already": report.already,
        "notes": report.notes,
        "warnings": report.warnings,
        "attitudes": report.attitudes,
        "first": report.recordings[0],
    }
