"""The verdicts and the paper's tests, against hand-worked cases and second libraries."""

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.evaluation.anova import mixed_anova, repeated_anova, tukey
from workbench.evaluation.scoring import DetectorScore, f1_of_each
from workbench.evaluation.verdicts import Verdict, paired_interval


def people(skills, random):
    """A confusion matrix for each person, who is answered rightly with the given chance."""
    matrices = np.zeros((len(skills), 3, 3), dtype=int)
    for matrix, skill in zip(matrices, skills, strict=True):
        right = random.binomial([300, 100], np.clip(skill, 0, 1))
        matrix[:2, :2] = [[right[0], 300 - right[0]], [100 - right[1], right[1]]]
    return matrices


def f1_of_high(matrices):
    return f1_of_each(matrices)[..., 1]


def call(first, second):
    return Verdict("a", "b", "F1", 0, *paired_interval(first, second, f1_of_high), len(first)).call


def test_the_interval_is_scipys_paired_bootstrap_at_the_widened_level():
    random = np.random.default_rng(0)
    first, second = people(random.normal(0.8, 0.08, 12), random), people([0.75] * 12, random)

    def gap(drawn):
        def f1(matrices):
            [[_, false], [missed, hit]] = matrices[drawn].sum(axis=0)[:2, :2]
            return 2 * hit / (2 * hit + false + missed)

        return f1(first) - f1(second)

    # For 12 people: t is 2.201, which times the root of 12/11 is 2.299, or 97.85% of a normal.
    theirs = stats.bootstrap(
        [np.arange(12)], gap, confidence_level=0.9785, method="percentile", rng=random
    ).confidence_interval
    assert paired_interval(first, second, f1_of_high) == pytest.approx(theirs, abs=0.006)


def test_a_small_steady_lead_is_called_though_people_differ_far_more():
    random = np.random.default_rng(1)
    skills = random.uniform(0.55, 0.9, 10)
    first, second = people(skills + 0.05, random), people(skills, random)
    assert (call(first, second), call(second, first)) == ("better", "worse")
    assert call(first, second[np.argsort(skills)]) == call(first, first) == "too close to call"


@pytest.mark.parametrize("count", [5, 13])
def test_equals_are_seldom_told_apart(count):
    random = np.random.default_rng(count)
    calls = [
        call(*(people(random.normal(0.8, 0.06, count), random) for _ in range(2)))
        for _ in range(300)
    ]
    assert 0.01 < np.mean(np.array(calls) != "too close to call") < 0.1


def test_four_people_are_too_few_whatever_the_gap():
    random = np.random.default_rng(0)
    first, second = people([0.99] * 4, random), people([0.5] * 4, random)
    verdict = Verdict("a", "b", "F1 of high", 0.6, *paired_interval(first, second, f1_of_high), 4)
    assert verdict.call == "too close to call"
    assert "needs labels for 5 participants, and there are 4" in str(verdict)


@pytest.mark.parametrize(
    ("labels", "indices", "name"),
    [
        ([0, 0, 0, 0, 1, 1, 4], [1], "F1 of b"),
        ([1, 1, 1, 1, 0, 0, 4], [0], "F1 of a"),
        ([0, 0, 1, 2, 2, 2, 4], [0, 1, 2], "mean F1"),
    ],
)
def test_the_headline_is_of_the_rarer_value_or_the_mean_of_those_labelled(labels, indices, name):
    said, matrix = [0, 1, 1, 2, 1, 0, 0], np.zeros((5, 5), dtype=int)
    np.add.at(matrix, (labels, said), 1)
    score = DetectorScore(tuple("abcd"), {"recording": matrix})
    assert score.headline == pytest.approx(f1_score(labels, said, labels=indices, average="macro"))
    assert score.headline_name == name
    assert score.headline_values == score.judged == indices


def scores(factor, levels):
    """38 recordings in stages of 13, 13 and 12, as in the paper."""
    random = np.random.default_rng(2)
    rows = [
        (f"R{n}", f"S{n % 3}", level, own + 0.03 * k + 0.02 * (n % 3) * k + random.normal(0, 0.05))
        for n, own in enumerate(random.normal(0.7, 0.1, 38))
        for k, level in enumerate(levels)
    ]
    return pd.DataFrame(rows, columns=["recording", "stage", factor, "score"])


def column(table, *names):
    return table[next(name for name in names if name in table)].to_numpy(float)


def assert_same(ours, theirs):
    for mine, names in {
        "F": ["F"],
        "df": ["ddof1", "DF1"],
        "error df": ["ddof2", "DF2"],
        "p": ["p_unc", "p-unc"],
        "partial eta squared": ["np2"],
    }.items():
        assert ours[mine].to_numpy() == pytest.approx(column(theirs, *names), rel=1e-6)


def test_the_repeated_measures_anova_is_pingouins():
    table = scores("recipe", list(CONFIGURATIONS))
    table[["lstm", "cloned"]] = [CONFIGURATIONS[name] for name in table["recipe"]]
    theirs = pingouin.rm_anova(table, "score", ["lstm", "cloned"], "recording", effsize="np2")
    assert_same(repeated_anova(table), theirs)


@pytest.mark.parametrize("levels", [["derived", "raw"], ["derived", "raw", "social"]])
def test_the_mixed_anova_is_pingouins(levels):
    table = scores("features", levels)
    theirs = pingouin.mixed_anova(table, "score", "features", "recording", "stage")
    assert_same(mixed_anova(table), theirs)


def test_tukeys_test_is_scipys():
    table = scores("features", ["derived", "raw"])
    means = table.groupby(["stage", "recording"])["score"].mean()
    theirs = stats.tukey_hsd(*(means[stage] for stage in ("S0", "S1", "S2")))
    for _, row in tukey(table).iterrows():
        pair = int(row["stage"][1]), int(row["against"][1])
        assert row["difference"] == pytest.approx(theirs.statistic[pair])
        assert row["p"] == pytest.approx(theirs.pvalue[pair], abs=1e-6)


@pytest.mark.filterwarnings("ignore")
def test_scores_that_do_not_vary_give_no_result():
    four, two = scores("recipe", list(CONFIGURATIONS)), scores("features", ["derived", "raw"])
    alike = four.assign(score=four.groupby("recording")["score"].transform("first"))
    for table in (
        repeated_anova(four.assign(score=1.0)),
        repeated_anova(alike),
        mixed_anova(two.assign(score=0.7)),
        tukey(two.assign(score=0.7)),
    ):
        assert table["p"].isna().all()
