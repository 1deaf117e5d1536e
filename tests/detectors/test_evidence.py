"""What the quick recipe learns from, and what corrections teach it about other people."""

from dataclasses import replace

import numpy as np
import pytest

from tests.recordings import toy_task
from workbench.detectors import evidence
from workbench.detectors.corrections import without_corrections
from workbench.detectors.evidence import evidence_of
from workbench.detectors.quick import QUICK
from workbench.detectors.training import fit_model
from workbench.labels.pieces import UNLABELLED


def slow_task(people):
    """The first feature decides the label, and all change over about two seconds."""
    data, random = toy_task(lambda x: x[:, 0] > 0, people=people), np.random.default_rng(0)
    examples = []
    for example in data.examples:
        frames = np.arange(len(example.values)) / 20
        knots = random.standard_normal((3, int(frames[-1]) + 2))
        x = np.column_stack([np.interp(frames, np.arange(len(k)), k) for k in knots])
        values = (x[:, 0] > 0).astype(np.int8)
        examples.append(replace(example, features=x.astype(np.float32), values=values))
    return replace(data, examples=examples)


def with_one_correction(example, first, last, other=0):
    values = np.full(len(example.values), UNLABELLED, np.int8)
    corrections, agreed = np.zeros(len(values), np.int32), values.copy()
    agreed[first - 30 : last + 30] = 0
    values[first:last], corrections[first:last], agreed[first:last] = 1, 1, UNLABELLED
    values[-1] = other
    return replace(example, values=values, corrections=corrections, agreed=agreed)


def test_agreement_counts_less_than_a_label_and_fades_with_distance():
    data = slow_task(1)
    found = evidence_of(replace(data, examples=[with_one_correction(data.examples[0], 50, 70)]))
    before, correction = found.weights[:30], found.weights[30:50]
    assert found.values.tolist() == [0] * 30 + [1] * 20 + [0] * 31
    assert (np.diff(before) > 0).all()
    assert before.max() < correction.min()
    assert found.is_selected[:-1].all()


def test_a_correction_four_times_as_long_counts_twice_as_much():
    data = slow_task(1)
    short, long = (
        evidence_of(replace(data, examples=[with_one_correction(data.examples[0], 50, last)]))
        for last in (70, 130)
    )
    assert long.weights @ long.values == pytest.approx(2 * short.weights @ short.values)


def test_a_small_sample_keeps_the_weight_of_every_value_in_every_recording(monkeypatch):
    whole = evidence_of(slow_task(4))
    monkeypatch.setattr(evidence, "_MAX_FRAMES", 200)
    small = evidence_of(slow_task(4))
    assert len(small.values) < len(whole.values) / 4
    totals = [np.bincount(2 * one.examples + one.values, one.weights) for one in (small, whole)]
    np.testing.assert_allclose(*totals)
    assert small.seconds == whole.seconds


def test_a_correction_that_no_rule_explains_is_remembered_and_not_learned():
    data = slow_task(4)
    first = data.examples[0]
    frames = np.flatnonzero(first.features[:, 0] > 1)[:5]
    values, corrections = first.values.copy(), first.corrections.copy()
    values[frames], corrections[frames] = 0, 1
    examples = [replace(first, values=values, corrections=corrections), *data.examples[1:]]
    model = fit_model(replace(data, examples=examples), QUICK)

    def answers(weights, example):
        return model.decision(QUICK.probabilities(weights, example.features))

    learned = without_corrections(model.weights)
    assert not answers(model.weights, first)[frames].any()
    assert answers(learned, first)[frames].all()
    for other in data.examples[1:]:
        assert np.mean(answers(model.weights, other) == answers(learned, other)) > 0.98


def test_agreement_alone_does_not_teach_a_value():
    data = slow_task(1)
    example = with_one_correction(data.examples[0], 50, 70, other=UNLABELLED)
    assert evidence_of(replace(data, examples=[example])).values.tolist() == [1] * 20


def test_a_correction_takes_where_only_an_earlier_ones_unit_was_wrong():
    data = slow_task(4)
    first = data.examples[0]
    x, values, corrections = first.features.copy(), first.values.copy(), first.corrections.copy()
    x[:40] = [2.5, 3, 3] + 0.1 * np.random.default_rng(0).standard_normal((40, 3))
    x[25:40] = [2.5, 3, 3]
    values[:25], corrections[:25], values[25:40], corrections[25:40] = 0, 1, 1, 2
    examples = [replace(first, features=x, values=values, corrections=corrections)]
    model = fit_model(replace(data, examples=[*examples, *data.examples[1:]]), QUICK)
    assert model.decision(QUICK.probabilities(model.weights, x[25:40])).all()
