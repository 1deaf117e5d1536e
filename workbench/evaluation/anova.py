"""Dobre, Gillies and Pan's tests, which take each recording's score as one observation."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multicomp import pairwise_tukeyhsd

from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.detectors.registry import recipe_named
from workbench.evaluation.contender_result import ContenderResult

_MEASURES = ("accuracy", "F1")
_NO_SPREAD = 1e-18
"""An error term below this is rounding, and a ratio to it would mean nothing."""
_COLUMNS = ["effect", "F", "df", "error df", "p"]


def paper_statistics(
    scores: pd.DataFrame, entries: Mapping[str, ContenderResult]
) -> dict[str, pd.DataFrame]:
    """`scores` has a row for each name and recording."""
    names: dict[tuple[str, str, str], str] = {}
    for name, entry in entries.items():
        if not entry.baseline and not entry.saved:
            names.setdefault((entry.recipe, entry.features, _changed_settings(entry)), name)
    made = pd.DataFrame(
        [(*key, name) for key, name in names.items()],
        columns=["recipe", "features", "changed", "name"],
    )
    scores = scores.merge(made, on="name")
    tables: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        for measure in _MEASURES:
            for title, table in _tests(scores.assign(score=scores[measure])):
                tables[title][measure] = table
    return {
        title: pd.concat(parts, names=["measure"]).reset_index(level=0).reset_index(drop=True)
        for title, parts in tables.items()
    }


def _changed_settings(entry: ContenderResult) -> str:
    """Only contenders with the same changes are tested together, or the effects would be mixed."""
    usual = recipe_named(entry.recipe).settings
    changed = [f"{key} {value}" for key, value in entry.settings.items() if value != usual[key]]
    return f" with {', '.join(changed)}" if changed else ""


def _tests(scores: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    papers = scores[scores["recipe"].isin(CONFIGURATIONS)]
    for (features, changed), own in papers.groupby(["features", "changed"]):
        if own["recipe"].nunique() == len(CONFIGURATIONS) and own["recording"].nunique() > 1:
            on = f"on {features} features{changed}"
            yield f"LSTM by pre-training, {on} (repeated-measures ANOVA)", repeated_anova(own)
    for (recipe, changed), own in scores[scores["stage"] != ""].groupby(["recipe", "changed"]):
        recordings, stages = own["recording"].nunique(), own["stage"].nunique()
        if own["features"].nunique() > 1 and recordings > stages > 1:
            yield f"Features by stage, for {recipe}{changed} (mixed ANOVA)", mixed_anova(own)
            yield f"Stage against stage, for {recipe}{changed} (Tukey)", tukey(own)


def repeated_anova(scores: pd.DataFrame) -> pd.DataFrame:
    memory, pretraining = zip(*map(CONFIGURATIONS.get, scores["recipe"]), strict=True)
    table = scores.assign(memory=memory, pretraining=pretraining)
    found = AnovaRM(table, "score", "recording", ["memory", "pretraining"]).fit().anova_table
    effects = ["LSTM", "pre-training", "LSTM by pre-training"]
    signs = 2 * np.array([memory, pretraining, np.equal(memory, pretraining)]) - 1
    errors = [(table["score"] * sign).groupby(table["recording"]).sum().var() for sign in signs]
    rows = [(name, *row) for name, row in zip(effects, found.to_numpy(), strict=True)]
    return _table(rows, errors)


def mixed_anova(scores: pd.DataFrame) -> pd.DataFrame:
    """Features vary within recordings, and stage between them. Sums of squares are type II."""
    from scipy.stats import f

    between = ols("score ~ C(stage)", _recording_means(scores)).fit()
    rows = [("stage", between.fvalue, between.df_model, between.df_resid, between.f_pvalue)]
    # Taking out each recording's mean does what a term for each recording would.
    within = scores.assign(
        score=scores["score"] - scores.groupby("recording")["score"].transform("mean")
    )
    left = [
        ols(f"score ~ {terms}", within).fit().ssr
        for terms in ("1", "C(features)", "C(features) * C(stage)")
    ]
    steps, stages = scores["features"].nunique() - 1, between.df_model
    error_df = steps * between.df_resid
    for name, explained, df in (
        ("features", left[0] - left[1], steps),
        ("features by stage", left[1] - left[2], steps * stages),
    ):
        ratio = (max(explained, 0) / df) / (left[2] / error_df)
        rows.append((name, ratio, df, error_df, f.sf(ratio, df, error_df)))
    return _table(rows, [between.ssr, left[2], left[2]])


def tukey(scores: pd.DataFrame) -> pd.DataFrame:
    means = _recording_means(scores)
    found = pairwise_tukeyhsd(means["score"], means["stage"])
    first, second = (
        found.groupsunique[side] for side in np.triu_indices(len(found.groupsunique), 1)
    )
    return pd.DataFrame(
        {
            "stage": second,
            "against": first,
            "difference": found.meandiffs,
            "p": found.pvalues if found.variance > _NO_SPREAD else np.nan,
        }
    )


def _recording_means(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.groupby(["recording", "stage"], as_index=False)["score"].mean()


def _table(rows: Sequence[tuple[object, ...]], errors: Sequence[float]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"df": int, "error df": int})
    table.loc[np.array(errors) < _NO_SPREAD, ["F", "p"]] = np.nan
    explained = table["F"] * table["df"]
    return table.assign(**{"partial eta squared": explained / (explained + table["error df"])})
