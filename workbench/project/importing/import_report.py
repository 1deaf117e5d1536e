"""The result of importing recordings or labels."""

from dataclasses import dataclass

from workbench.logs.findings import Guess


@dataclass(frozen=True)
class ImportReport:
    """What an import or a merge added, and what the user should know about it.

    Attributes:
        added: How many recordings or spans were added.
        already: How many were in the project already.
        notes: Sentences on what was left out or corrected.
        warnings: Sentences on signs that a file was read wrongly.
        guesses: What was inferred about the logs, each with its evidence.
        recordings: The names of all the recordings that the import touched.
        attitudes: The names of the attitudes that it brought labels for.
    """

    added: int
    already: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    guesses: tuple[Guess, ...] = ()
    recordings: tuple[str, ...] = ()
    attitudes: tuple[str, ...] = ()
