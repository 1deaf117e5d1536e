"""Writes a comparison as one HTML file that needs no network."""

from collections.abc import Iterable, Iterator
from datetime import date
from html import escape

import pandas as pd

from workbench.evaluation.comparison_results import ComparisonResults
from workbench.evaluation.comparison_text import (
    SIGNIFICANCE_LEGEND,
    in_words,
    notes,
    statistics_note,
    weights_table,
)
from workbench.evaluation.folds import GROUPINGS
from workbench.features.cues import display_name
from workbench.labels.attitude import SCALE, STATE

_STYLE = """
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2230; max-width: 1080px;
       margin: 32px auto; padding: 0 16px; font-variant-numeric: tabular-nums; }
h2 { margin-top: 32px; font-size: 18px; }
h3 { margin: 16px 0 4px; font-size: 14px; }
table { border-collapse: collapse; }
th, td { padding: 4px 10px; border-bottom: 1px solid #d8dce3; text-align: right; }
th:first-child, td:first-child { text-align: left; }
thead th { color: #5d6675; font-weight: 400; }
small { display: block; margin: 6px 0; color: #5d6675; }
.note { padding: 8px 12px; border-radius: 6px; background: #fdf3dc; }
.matrices { display: flex; flex-wrap: wrap; gap: 0 40px; }
"""
_TERMS = (
    "F1 and accuracy count all one-second sections together. The paper's are means over "
    "recordings, with F1 weighted by support. Correlation is that of the last value's "
    "probability with its label, frame by frame. Flicker is how often the answer changes; the "
    "labels change {:.1f} times a minute. Delay is the median time from a change of label to the "
    "answer that follows it. Training time and size are those of one fold."
)


def report(comparison: ComparisonResults) -> str:
    """Return the whole HTML report of a comparison."""
    return html_page(comparison.title, _sections(comparison))


def html_page(title: str, sections: Iterable[str]) -> str:
    """Return a styled HTML document. `title` is plain text, and each section is HTML."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
        f"{tag('title', title)}<style>{_STYLE}</style></head><body>\n"
        + "\n".join(sections)
        + "\n</body></html>\n"
    )


def _sections(comparison: ComparisonResults) -> Iterator[str]:
    """Yield the HTML of each part of the report, in order."""
    entries = comparison.entries
    yield tag("h1", comparison.title)
    yield tag("small", f"Body Language Workbench, {date.today()}")
    yield from (f'<p class="note">{escape(note)}</p>' for note in notes(comparison))
    yield tag("h2", "Verdict")
    yield from (tag("p", str(verdict)) for verdict in comparison.verdicts)

    yield tag("h2", "Scores")
    scores = comparison.to_frame()
    features = {name: display_name(entry.features) for name, entry in entries.items()}
    scores.insert(0, "features", ["" if entries[n].baseline else features[n] for n in entries])
    yield html_table(scores)
    if comparison.kind == STATE:
        yield tag("small", _TERMS.format(next(iter(entries.values())).timing.label_flicker))
    else:
        yield from (tag("p", text) for text in in_words(comparison))

    for name, coefficients in comparison.coefficients().items():
        yield tag("h2", f"The weights of {name}") + html_table(weights_table(coefficients))
        yield tag("small", SIGNIFICANCE_LEGEND)

    yield tag("h2", "Spread over recordings")
    for number, split in enumerate([None, *comparison.splits]):
        options = {"displayModeBar": False, "responsive": True}
        figure = comparison.spread(split, "mean error" if comparison.kind == SCALE else "F1")
        yield figure.to_html(options, include_plotlyjs=not number, full_html=False)

    yield tag("h2", f"{comparison.unit.capitalize()} by label and answer")
    matrices = (f"<div>{tag('h3', n)}{_matrix(comparison.confusion(n))}</div>" for n in entries)
    yield f'<div class="matrices">{"".join(matrices)}</div>'

    yield tag("h2", "The paper's tests")
    statistics = comparison.statistics()
    for title, table in statistics.items():
        yield tag("h3", title) + html_table(table, index=False)
    yield tag("small", statistics_note(statistics))

    yield tag("h2", "How it was run")
    groups = GROUPINGS[comparison.by]
    for number, fold in enumerate(comparison.folds, 1):
        yield tag("p", f"Fold {number} held out these {groups}: {', '.join(fold)}.")
    for name, entry in entries.items():
        settings = "".join(f", {key} {value}" for key, value in entry.settings.items())
        yield tag("small", f"{name}: {entry.recipe} on {features[name]} features{settings}")


def tag(name: str, text: str) -> str:
    """Return an HTML element that holds `text`, escaped."""
    return f"<{name}>{escape(text)}</{name}>"


def _matrix(seconds: pd.DataFrame) -> str:
    return html_table(seconds.rename_axis(index=None, columns="label \\ answer"))


def html_table(table: pd.DataFrame, index: bool = True) -> str:
    """Return a table as HTML, with each column's numbers rounded to suit it."""
    coarse = ("flicker a minute", "delay s", "training s", "size kB")
    formats = dict.fromkeys(coarse, "{:.1f}".format) | {
        "changes noticed": "{:.0%}".format,
        "p": lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}",
    }
    options = {"border": 0, "na_rep": "-", "float_format": "{:.3f}".format, "formatters": formats}
    return table.to_html(index=index, **options)
