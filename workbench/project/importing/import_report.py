"""The result of importing recordings or labels."""

from dataclasses import dataclass

from workbench.logs.findings import Guess


@dataclass(frozen=True)
class ImportReport:
    """What an import or a merge added, and what the user should know about it.

    Attributes:
        added: How many recordings or spans were added.
        already: How many of the recordings or spans were already in the project.
        notes: Messages about what was left out or corrected.
        warnings: Messages about anything that suggests that a file was read wrongly.
        guesses: What was inferred about the logs, each with its evidence.
        recordings: The names of all the recordings that the import touched.
        attitudes: The names of the attitudes that the imported labels belong to.
    """

    added: int
    already: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    guesses: tuple[Guess, ...] = ()
    recordings: tuple[str, ...] = ()
    attitudes: tuple[str, ...] = ()
