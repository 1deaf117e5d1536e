"""The guesses, questions, warnings and notes that reading a log produces for the user."""

from dataclasses import dataclass, field

from workbench.errors import InputError


@dataclass(frozen=True)
class Guess:
    """Something that was inferred about a log.

    Attributes:
        topic: The key in a mapping that would replace the guess, such as `unit`.
        what: What was guessed.
        evidence: The reason for the guess.
    """

    topic: str
    what: str
    evidence: str


class Question(InputError):
    """Something that a log does not say, and that has no safe default.

    Args:
        topic: The key in a mapping that answers it, such as `axes`.
        text: The message, which says how to answer.
    """

    def __init__(self, topic: str, text: str) -> None:
        super().__init__(text)
        self.topic = topic


@dataclass
class Findings:
    """Collects what the user should be told about one log, without repeats.

    Attributes:
        guesses: What was inferred.
        questions: What the user must answer.
        warnings: Signs that the log was misread.
        notes: What was left out or repaired.
    """

    guesses: list[Guess] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def guessed(self, topic: str, what: str, evidence: str) -> None:
        """Record a guess, unless the same one is already recorded."""
        if not any((guess.topic, guess.what) == (topic, what) for guess in self.guesses):
            self.guesses.append(Guess(topic, what, evidence))

    def warn(self, text: str) -> None:
        """Record a sign that the log was misread."""
        if text not in self.warnings:
            self.warnings.append(text)

    def note(self, text: str) -> None:
        """Record that something was left out or repaired."""
        if text not in self.notes:
            self.notes.append(text)
