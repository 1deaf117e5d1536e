"""The scores of several recipes or models on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.evaluation.scoring import Score

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Comparison:
    """`scores` by name. `notes` holds what a reader must know, such as why a baseline is absent.

    `shares_people` is true where someone was both learned from and scored, which flatters.
    """

    attitude: str
    by: str
    folds: list[tuple[str, ...]]
    shares_people: bool
    scores: Mapping[str, Score]
    notes: tuple[str, ...] = ()

    def to_frame(self) -> "pd.DataFrame":
        """A row for each name."""
        import pandas as pd

        rows = {
            name: {f"F1 {value}": f1 for value, f1 in score.f1.items()}
            | {
                "accuracy": score.accuracy,
                "paper accuracy": score.paper_accuracy,
                "paper F1": score.paper_f1,
            }
            for name, score in self.scores.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    def summary(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "attitude": self.attitude,
            "by": self.by,
            "folds": [list(fold) for fold in self.folds],
            "shares_people": self.shares_people,
            "scores": {name: score.summary() for name, score in self.scores.items()},
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        held_out = "people" if self.by == "participant" else "recordings"
        lines = [
            f"{self.attitude}, on {held_out} that the model has not seen ({len(self.folds)} folds)",
            self.to_frame().to_string(float_format="{:.3f}".format),
            "F1 and accuracy count all seconds together. The paper's are means over recordings.",
            *self.notes,
        ]
        return "\n".join(lines)
