"""The result of fitting an audience model, and its report as one HTML file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.cluster.hierarchy import dendrogram

from workbench.characters.audience.attributes import ATTRIBUTES
from workbench.characters.audience.codes import name_of
from workbench.characters.audience.model import AudienceModel
from workbench.evaluation.report import html_page, html_table, tag
from workbench.formats.files import PathLike, check_output_path
from workbench.formats.outputs import write_output

CUT, SCALE = 20, 25
"""The clustering's tree is cut at this height, on a scale from 0 to `SCALE`."""
_HOLD_OUTS = (
    "The paper tests on a random fifth of each category's samples. A test sample may be only 2 s "
    "from a training sample, so that score may be too high. For unseen members, whole members are "
    "held out, in up to five folds. The categories and the rescaling still use everyone."
)


@dataclass(frozen=True, eq=False)
class AudienceFit:
    """A fitted audience model, with measures of how well it fits.

    Attributes:
        model: The model.
        accuracy: Each category's recall, on the paper's hold-out and on unseen members.
        agreement: Cohen's kappa for each body part and pair of coders.
        tree: The clustering as a SciPy linkage matrix, with heights from 0 to `SCALE`.
        notes: Remarks on the corpus and the fit, for the user.
    """

    model: AudienceModel
    accuracy: pd.DataFrame
    agreement: pd.DataFrame
    tree: np.ndarray
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        paper, unseen = self.accuracy[["paper's hold-out", "unseen members"]].mean()
        other = f"{unseen:.0%} on unseen members" if unseen >= 0 else "there is one member only"
        summary = (
            f"{len(self.model.postures)} postures in {len(self.accuracy)} categories.\n"
            f"The category is right for {paper:.0%} of the paper's hold-out, and {other}. "
            f"Chance is {1 / len(self.accuracy):.0%}."
        )
        return "\n".join([summary, *self.notes])

    def coefficients(self) -> pd.DataFrame:
        """Return each category's log odds for a point of each attribute.

        The intercept applies when all attributes are 5.
        """
        return pd.DataFrame(self.model.choosing, self.accuracy.index, ["intercept", *ATTRIBUTES])

    def to_html(self, path: PathLike) -> None:
        """Write the report to `path`, as one file that needs no network."""
        check_output_path(path, [".html"])
        write_output(Path(path), _report(self).encode())


def _report(fit: AudienceFit) -> str:
    """Return the report's HTML: accuracy, the clustering, coefficients and coder agreement."""
    no_agreement = tag("p", "No moment has two coders.")
    agreement = html_table(fit.agreement) if len(fit.agreement) else no_agreement
    terms = ["intercept", *ATTRIBUTES, "each second", "each right angle"]
    reacting = pd.DataFrame({"log odds": fit.model.reacting}, terms)
    sections = [
        tag("h1", "An audience model"),
        *(tag("p", line) for line in repr(fit).splitlines()),
        tag("h2", "Share of each category that is predicted") + html_table(fit.accuracy),
        tag("small", _HOLD_OUTS),
        tag("h2", "The clustering"),
        _tree_figure(fit).to_html(
            {"displayModeBar": False}, include_plotlyjs=True, full_html=False
        ),
        tag("h2", "Coefficients")
        + f'<div style="overflow: auto">{html_table(fit.coefficients())}</div>',
        tag("h3", "For reacting to an event") + html_table(reacting),
        tag("small", "Log odds per point of an attribute. The intercept is for all at 5."),
        tag("h2", "Agreement between coders, as Cohen's kappa") + agreement,
    ]
    return html_page("An audience model", sections)


def _tree_figure(fit: AudienceFit) -> go.Figure:
    """Draw the clustering as a dendrogram, with a line where it is cut."""
    postures = zip(fit.model.postures, fit.model.categories, strict=True)
    names = [f"{name_of(posture)} ({category + 1})" for posture, category in postures]
    layout = dendrogram(fit.tree, labels=names, no_plot=True)
    # None ends each link's line, so that one trace can draw them all.
    x, y = ([n for link in layout[key] for n in (*link, None)] for key in ("dcoord", "icoord"))
    figure = go.Figure(go.Scatter(x=x, y=y, mode="lines", hoverinfo="skip", line_color="#4f46d6"))
    dashed = {"dash": "dash", "width": 2, "color": "#d55e00"}
    figure.add_vline(CUT, line=dashed, opacity=1, annotation_text="cut")
    figure.update_yaxes(tickvals=[5 + 10 * n for n in range(len(names))], ticktext=layout["ivl"])
    return figure.update_layout(template="simple_white", height=120 + 16 * len(names), margin_t=20)
