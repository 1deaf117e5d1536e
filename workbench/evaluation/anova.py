"""The ANOVAs and Tukey test of Dobre, Gillies and Pan, with each recording as one observation."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multicomp import pairwise_tukeyhsd

from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.detectors.registry import recipe_named
from workbench.evaluation.contender_result import ContenderResult

_MEASURES = ("accuracy", "F1")
_MIN_VARIANCE = 1e-18
"""An error term below this is only rounding, so a ratio to it would mean nothing."""
_COLUMNS = ["effect", "F", "df", "error df", "p"]


def paper_statistics(
    scores: pd.DataFrame, entries: Mapping[str, ContenderResult]
) -> dict[str, pd.DataFrame]:
    """Return a table for each of the paper's tests that the contenders allow, by title.

    `scores` has a row for each contender and recording, as from `Comparison.by_recording`.
    """
    names: dict[tuple[str, str, str], str] = {}
    for name, entry in entries.items():
        if not entry.baseline and not entry.saved:
            names.setdefault((entry.recipe, entry.features, _changed_settings(entry)), name)
    rows, columns = [(*key, name) for key, name in names.items()], ["recipe", "features", "changed"]
    scores = scores.merge(pd.DataFrame(rows, columns=[*columns, "name"]), on="name")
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
    """Return a phrase such as " with units 8" for the settings that are not the defaults.

    Only contenders with the same changes are tested together, or the effects would be confounded.
    """
    defaults = recipe_named(entry.recipe).settings
    changed = [f"{key} {value}" for key, value in entry.settings.items() if value != defaults[key]]
    return f" with {', '.join(changed)}" if changed else ""


def _tests(scores: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the title and the table of each test that `scores` has enough data for."""
    papers = scores[scores["recipe"].isin(CONFIGURATIONS)]
    for (features, changed), group in papers.groupby(["features", "changed"]):
        if group["recipe"].nunique() == len(CONFIGURATIONS) and group["recording"].nunique() > 1:
            on = f"on {features} features{changed}"
            yield f"LSTM by pre-training, {on} (repeated-measures ANOVA)", repeated_anova(group)
    for (recipe, changed), group in scores[scores["stage"] != ""].groupby(["recipe", "changed"]):
        recordings, stages = group["recording"].nunique(), group["stage"].nunique()
        if group["features"].nunique() > 1 and recordings > stages > 1:
            yield f"Features by stage, for {recipe}{changed} (mixed ANOVA)", mixed_anova(group)
            yield f"Stage against stage, for {recipe}{changed} (Tukey)", tukey(group)


def repeated_anova(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the repeated-measures ANOVA of LSTM by pre-training, over the four configurations."""
    memory, pretraining = zip(*map(CONFIGURATIONS.get, scores["recipe"]), strict=True)
    table = scores.assign(memory=memory, pretraining=pretraining)
    anova = AnovaRM(table, "score", "recording", ["memory", "pretraining"]).fit().anova_table
    effects = ["LSTM", "pre-training", "LSTM by pre-training"]
    signs = 2 * np.array([memory, pretraining, np.equal(memory, pretraining)]) - 1
    errors = [(table["score"] * sign).groupby(table["recording"]).sum().var() for sign in signs]
    rows = [(name, *row) for name, row in zip(effects, anova.to_numpy(), strict=True)]
    return _anova_table(rows, errors)


def mixed_anova(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the ANOVA of features (within recordings) by stage (between them), of type II."""
    between = ols("score ~ C(stage)", _recording_means(scores)).fit()
    rows = [("stage", between.fvalue, between.df_model, between.df_resid, between.f_pvalue)]
    # Taking out each recording's mean does what a term for each recording would.
    means = scores.groupby("recording")["score"].transform("mean")
    within = scores.assign(score=scores["score"] - means)
    models = "1", "C(features)", "C(features) * C(stage)"
    residuals = [ols(f"score ~ {terms}", within).fit().ssr for terms in models]
    features_df, stage_df = scores["features"].nunique() - 1, between.df_model
    error_df = features_df * between.df_resid
    for name, explained, df in (
        ("features", residuals[0] - residuals[1], features_df),
        ("features by stage", residuals[1] - residuals[2], features_df * stage_df),
    ):
        ratio = (max(explained, 0) / df) / (residuals[2] / error_df)
        rows.append((name, ratio, df, error_df, stats.f.sf(ratio, df, error_df)))
    return _anova_table(rows, [between.ssr, residuals[2], residuals[2]])


def tukey(scores: pd.DataFrame) -> pd.DataFrame:
    """Return Tukey's test of each pair of stages, on each recording's mean score."""
    means = _recording_means(scores)
    result = pairwise_tukeyhsd(means["score"], means["stage"])
    first, second = zip(*combinations(result.groupsunique, 2), strict=True)
    p = result.pvalues if result.variance > _MIN_VARIANCE else np.nan
    return pd.DataFrame({"stage": second, "against": first, "difference": result.meandiffs, "p": p})


def _recording_means(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.groupby(["recording", "stage"], as_index=False)["score"].mean()


def _anova_table(rows: Sequence[tuple[object, ...]], errors: Sequence[float]) -> pd.DataFrame:
    """Tabulate the effects with their sizes. One whose error term is zero gets no F or p."""
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"df": int, "error df": int})
    table.loc[np.array(errors) < _MIN_VARIANCE, ["F", "p"]] = np.nan
    explained = table["F"] * table["df"]
    return table.assign(**{"partial eta squared": explained / (explained + table["error df"])})
