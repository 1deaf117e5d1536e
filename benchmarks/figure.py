"""One measured number, and the target that it is held to."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A measured number with its name, and its target if it has one."""

    name: str
    value: float
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def missed(self) -> bool:
        """Whether the number is on the wrong side of its target."""
        return not self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = " ".join(f"{word} {n:g}" for word, n in bounds.items() if math.isfinite(n))
        verdict = target and f"{'MISSED' if self.missed else 'met'}: {target}"
        return f"{self.name:<72}{self.value:>9.3f}  {verdict}".rstrip()
