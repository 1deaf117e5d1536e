"""Dobre, Gillies and Pan's scoring, against its steps done the slow way with pandas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

from workbench.detectors.decision import smoothed
from workbench.evaluation.scoring import DetectorScore, confusion, disagreements, sections
from workbench.labels.pieces import UNLABELLED

LOW, HIGH, MIX = 0, 1, 2


def runs(random, values, frames=600):
    return np.repeat(random.choice(values, frames), random.integers(1, 25, frames))[:frames]


def by_second(signs):
    mean = pd.Series(signs).groupby(np.arange(len(signs)) // 10).mean(skipna=False)
    return np.select([mean.isna(), mean > 0.49, mean < -0.49], [UNLABELLED, HIGH, LOW], MIX)


def the_papers_sections(labels, predicted):
    smooth = pd.Series(2.0 * predicted - 1).rolling(5, center=True, min_periods=1).mean()
    truth = by_second(np.where(labels == UNLABELLED, np.nan, 2.0 * labels - 1))
    said = by_second(np.where(smooth > 0, 1.0, -1.0))
    return truth[truth != UNLABELLED], said[truth != UNLABELLED]


def test_the_papers_confusion_matrix_gives_its_accuracy():
    matrix = np.array([[145, 2, 21], [2, 0, 2], [21, 1, 97]])
    assert DetectorScore(("low", "high"), {"all": matrix}).accuracy == pytest.approx(
        0.832, abs=5e-4
    )


@given(seed=st.integers(0, 10_000))
def test_sections_are_counted_as_the_paper_counts_them(seed):
    random = np.random.default_rng(seed)
    labels, predicted = runs(random, [LOW, HIGH, UNLABELLED]), runs(random, [LOW, HIGH])
    expected = confusion_matrix(*the_papers_sections(labels, predicted), labels=[LOW, HIGH, MIX])
    assert confusion(labels, predicted, 2, 10).tolist() == expected.tolist()


def test_pooled_and_per_recording_scores_match_scikit_learns():
    random = np.random.default_rng(0)
    takes = [(runs(random, [0, 0, 1], n), runs(random, [0, 1], n)) for n in (300, 900, 2000)]
    score = DetectorScore(
        ("low", "high"), {str(n): confusion(*t, 2, 10) for n, t in enumerate(takes)}
    )
    each = [the_papers_sections(*take) for take in takes]
    pooled = np.hstack(each)
    assert list(score.f1.values()) == pytest.approx(f1_score(*pooled, average=None)[:2])
    assert score.accuracy == pytest.approx(accuracy_score(*pooled))
    assert score.paper_accuracy == pytest.approx(np.mean([accuracy_score(*e) for e in each]))
    assert score.paper_f1 == pytest.approx(
        np.mean([f1_score(*e, average="weighted") for e in each])
    )


def test_with_more_values_a_second_needs_three_quarters_of_one():
    values = np.array([2] * 8 + [0] * 2 + [1] * 7 + [2] * 3 + [0] * 9 + [UNLABELLED] + [1] * 4)
    mix = 3
    assert sections(values, 3, 10).tolist() == [2, mix, UNLABELLED]


def test_below_one_frame_a_second_each_frame_is_a_section_and_none_is_smoothed():
    values = np.array([0, 1, 0, 1, 1])
    assert confusion(values, values, 2, 1 / 3).tolist() == [[2, 0, 0], [0, 3, 0], [0, 0, 0]]


def test_smoothing_spans_half_a_second_at_any_rate():
    flicker = np.array([0] * 20 + [1] * 6 + [0] * 20)
    assert not smoothed(flicker, 2, 30).any()
    assert smoothed(flicker, 2, 10).tolist() == flicker.tolist()


def test_disagreements_leave_out_flickers_and_unlabelled_time():
    labels, predicted = np.zeros(100, dtype=int), np.zeros(100, dtype=int)
    labels[80:] = UNLABELLED
    predicted[10:13] = predicted[30:50] = predicted[70:] = HIGH
    assert disagreements(labels, predicted, 2, 10) == [(3, 5), (7, 8)]
