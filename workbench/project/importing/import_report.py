"""What an import of recordings or of labels tells its caller."""

from dataclasses import dataclass

from workbench.logs.findings import Guess


@dataclass(frozen=True)
class ImportReport:
    """How many were `added` and how many were there `already`, and what the user should know.

    `warnings` are signs of a misreading, and `notes` say what was left out or mended. `guesses`
    are what was inferred of logs, with the evidence. `recordings` names all that it touched,
    and `attitudes` those that it brought labels for.
    """

    added: int
    already: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    guesses: tuple[Guess, ...] = ()
    recordings: tuple[str, ...] = ()
    attitudes: tuple[str, ...] = ()
