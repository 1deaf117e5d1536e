"""Renders a comparison as text, as JSON and as a table for a spreadsheet."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from math import isfinite
from typing import TYPE_CHECKING, Any

from workbench.evaluation.comparison_results import ComparisonResults
from workbench.evaluation.contender_result import finite_or_none
from workbench.evaluation.verdicts import Verdict
from workbench.features.cues import display_name
from workbench.labels.attitude import STATE

if TYPE_CHECKING:
    import pandas as pd

REPORT_ENDINGS = [".html"]
SIGNIFICANCE_LEGEND = "* p < 0.05, ** p < 0.01, *** p < 0.001. A dash is a cue that was dropped."


def csv_table(comparison: ComparisonResults, by_recording: bool = False) -> "pd.DataFrame":
    """Return the scores as a table whose every row says how it was scored, as it may be copied."""
    if by_recording:
        table = comparison.by_recording()
    else:
        table = comparison.to_frame().rename_axis("name").reset_index()
    entries = [comparison.entries[name] for name in table["name"]]
    table.insert(1, "recipe", [entry.recipe for entry in entries])
    table.insert(2, "features", [entry.features for entry in entries])
    named = all("participant" in example.metadata for example in comparison.data.examples)
    how = {
        "held out": comparison.by,
        "same people on both sides": comparison.shares_people or (False if named else "unknown"),
        "notes": " ".join(notes(comparison)),
    }
    return table.assign(attitude=comparison.attitude, **how)


def summary(comparison: ComparisonResults) -> dict[str, Any]:
    """Return the whole comparison as a dict that is ready for JSON."""
    return {
        "attitude": comparison.attitude,
        "kind": comparison.kind,
        "by": comparison.by,
        "folds": [list(fold) for fold in comparison.folds],
        "shares_people": comparison.shares_people,
        "classes": comparison.classes,
        "scores": {
            name: entry.summary() | {"confusion": comparison.confusion(name).to_numpy().tolist()}
            for name, entry in comparison.entries.items()
        },
        "verdicts": [_verdict_summary(verdict) for verdict in comparison.verdicts],
        "coefficients": {
            name: json.loads(table.to_json(orient="records"))
            for name, table in comparison.coefficients().items()
        },
        "simulated": comparison.simulated,
        "notes": list(comparison.notes),
    }


def _verdict_summary(verdict: Verdict) -> dict[str, Any]:
    interval = {"low": finite_or_none(verdict.low), "high": finite_or_none(verdict.high)}
    return asdict(verdict) | interval | {"call": verdict.call, "text": str(verdict)}


def text(comparison: ComparisonResults) -> str:
    """Return the scores, weights, verdicts and notes as plain text, for a terminal."""
    table, first = comparison.to_frame(), len(comparison.values) + 4
    explained = [
        "F1 and accuracy count all seconds together. The paper's are means over recordings."
    ]
    if comparison.kind != STATE:
        first, explained = (
            len(next(iter(comparison.scores.values())).measures),
            in_words(comparison),
        )
    lines = [
        comparison.title,
        table.iloc[:, :first].to_string(float_format="{:.3f}".format, na_rep="-"),
        *explained,
        "",
        table.iloc[:, first:].to_string(float_format="{:.2f}".format, na_rep="-"),
        "",
        *(
            f"The weights of {name}\n{weights_table(coefficients).to_string()}\n"
            f"{SIGNIFICANCE_LEGEND}\n"
            for name, coefficients in comparison.coefficients().items()
        ),
        *map(str, comparison.verdicts),
        *notes(comparison),
    ]
    return "\n".join(lines)


def in_words(comparison: ComparisonResults) -> list[str]:
    """Return what each contender's scores mean, apart from the baselines'."""
    entries = comparison.entries.items()
    return [f"{name}: {entry.score.in_words()}" for name, entry in entries if not entry.baseline]


def weights_table(coefficients: "pd.DataFrame") -> "pd.DataFrame":
    """Return the weights as text, a row a fit and a column a cue, with stars for significance."""
    cells = [
        f"{weight:.2f}" + "*" * sum(p < s for s in (0.05, 0.01, 0.001)) if isfinite(weight) else "-"
        for weight, p in zip(coefficients["weight"], coefficients["p"], strict=True)
    ]
    table = coefficients.assign(cell=cells).pivot(index="fit", columns="cue", values="cell")
    ordered = table.loc[coefficients["fit"].unique(), coefficients["cue"].unique()]
    return ordered.rename_axis(index=None, columns=None).rename(columns=display_name)


def notes(comparison: ComparisonResults) -> list[str]:
    """Return the comparison's notes for an exported result, with a warning if it is simulated.

    The pages do not use this, because they mark simulated data themselves.
    """
    simulated = "These people and labels are simulated, so the scores say nothing of real people."
    return [*comparison.notes, *[simulated] * comparison.simulated]


def statistics_note(tests: Mapping[str, object]) -> str:
    """Return the caveat to show under `Comparison.statistics`, or why there are no tests."""
    if tests:
        return (
            "As in the paper, these tests count each recording as independent, though one person "
            "may have given several. That makes p too small. The verdicts resample people instead. "
            "A test has no result where the scores do not vary."
        )
    return (
        "The paper's tests need its four configurations on the same features, or one recipe on "
        "two feature sets and recordings from two or more stages."
    )
