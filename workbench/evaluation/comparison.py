"""`Comparison`, the result of a comparison together with the ways to print and save it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import notebook_html
from workbench.evaluation import comparison_text
from workbench.evaluation.comparison_results import ComparisonResults
from workbench.formats.delimited import write_table
from workbench.formats.files import check_output_path
from workbench.formats.outputs import write_output

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ComparisonResults):
    """The scores of several recipes or models on the same folds.

    Each recipe, model or baseline (a simple rule to beat) in the comparison is called a contender.

    Attributes:
        by: How the data was divided into folds, such as by `participant` or `recording`.
        folds: For each fold, the names of the participants or other groups that were kept out of
            training.
        shares_people: Whether someone was in both the training and the test data of a fold, in
            which case the scores may be too high.
        entries: The detailed result of each contender, by name.
        data: The recordings and labels that were scored on.
        notes: Messages that help to interpret the scores, such as why a baseline is missing.

    Example:
        comparison = project.compare("engagement", recipes=["quick", "paper"])
        comparison.to_frame()
        print(comparison.verdict("quick", "paper"))
    """

    def to_csv(self, path: str | os.PathLike[str], *, by_recording: bool = False) -> None:
        """Write the scores as a table for a spreadsheet.

        Args:
            path: The file to write.
            by_recording: Whether to write a row for each contender and recording, instead of one
                for each contender.
        """
        write_table(comparison_text.csv_table(self, by_recording), path)

    def to_html(self, path: str | os.PathLike[str]) -> None:
        """Write a report, as one file that opens offline.

        Args:
            path: The file to write, whose name must end in `.html`.
        """
        from workbench.evaluation.report import report

        check_output_path(path, comparison_text.REPORT_ENDINGS)
        write_output(Path(path), report(self).encode())

    def summary(self) -> dict[str, Any]:
        """Collect the folds, scores, confusion matrices, verdicts, coefficients and notes.

        Returns:
            A dict for JSON.
        """
        return comparison_text.summary(self)

    def confusion_figure(self, name: str, **where: object) -> "Figure":
        """Draw a contender's confusion matrix.

        Args:
            name: The name of a recipe or model in the comparison.
            **where: Count only the recordings that match `stage=`, `batch=` or `recording=`.

        Returns:
            A plotly heatmap with a row for each label. Each cell shows a number of seconds or
            events. The colour shows the cell's share of its row.
        """
        from workbench.evaluation.charts import confusion_chart

        return confusion_chart(name, self.confusion(name, **where), self.unit)

    def _repr_html_(self) -> str:
        from workbench.evaluation.report import html_table

        remarks = notebook_html.paragraphs([*self.verdicts, *comparison_text.notes(self)])
        return notebook_html.card(self.title, html_table(self.to_frame()), remarks)

    def __repr__(self) -> str:
        return comparison_text.text(self)
