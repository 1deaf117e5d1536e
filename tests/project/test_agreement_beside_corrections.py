"""The model's answers that stand beside a correction are weak evidence, and never labels."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from benchmarks.designers import DESIGNERS
from benchmarks.loop import fold_runs
from workbench import Project, WorkbenchError
from workbench.features.registry import feature_set
from workbench.labels.corrections import agreement_beside
from workbench.labels.history import Edit, Subject
from workbench.project.modelling.examples import training_set

NAME = "P01_S2"


def example(project):
    data, _ = training_set(project._stores, "engagement", feature_set("social"), everyone=True)
    return next(one for one in data.examples if one.subject.recording == NAME)


def agreed_times(project):
    return np.flatnonzero(example(project).agreed >= 0) / project.rate


def sql(project, script):
    with closing(sqlite3.connect(project.path / "project.sqlite")) as connection:
        connection.executescript(script)


@pytest.fixture
def correct(sample):
    """Clears one recording's labels, trains, and gives a function that corrects 50 to 52 s."""
    sample.label(NAME, "engagement", 0, 999, None)
    model = sample.train("engagement")
    said = model.decision(sample.probabilities(model, NAME))[500:520].mean() > 0.5
    return lambda project, **how: project.label(
        NAME, "engagement", 50, 52, "low" if said else "high", **how
    )


def test_agreement_lasts_as_long_as_its_correction_and_is_no_label(sample, correct):
    correct(sample)
    expected = np.r_[440:500, 520:580] / 10
    np.testing.assert_allclose(agreed_times(Project.open(sample.path)), expected)
    assert [(s.start, s.end) for s in sample.spans("engagement", recording=NAME)] == [(50, 52)]
    assert len(example(sample).usable) == 20
    sample.undo()
    assert not len(agreed_times(sample))
    sample.redo()
    np.testing.assert_allclose(agreed_times(sample), expected)


@pytest.mark.parametrize("how", [{"rough": True}, {"mark": "blind"}, {"mark": "test"}])
def test_a_label_that_corrects_nothing_brings_no_agreement(sample, correct, how):
    correct(sample, **how)
    assert not len(agreed_times(sample))


def test_a_label_takes_the_place_of_agreement(sample, correct):
    correct(sample)
    sample.label(NAME, "engagement", 52, 60, "low", rough=True)
    assert agreed_times(sample).max() < 50


def test_the_rest_of_a_long_mistake_is_not_agreed_with():
    shown = np.r_[np.zeros(130, int), np.ones(70, int)]

    def after(start):
        edit = Edit(1, Subject("walk", "user"), start, 11, 1, "me")
        return agreement_beside(edit, shown, 10)[1:]

    assert after(10) == ((11, 13, 0), (13, 17, 1))
    assert after(5) == ((13, 17, 1),)


def test_corrections_from_format_6_open_and_the_first_change_migrates_them(sample, correct):
    correct(sample)
    sql(sample, "ALTER TABLE history DROP COLUMN agreement; PRAGMA user_version = 6")
    old = Project.open(sample.path)
    assert len(example(old).corrected) == 20
    assert not len(agreed_times(old))
    correct(old)
    assert len(agreed_times(Project.open(sample.path))) == 120


@pytest.mark.parametrize("text", ["[[1, 2", "[[1, 2]]", "[[1, 2, 900]]", "7"])
def test_damaged_agreement_is_reported_as_damage(sample, correct, text):
    correct(sample)
    sql(sample, f"UPDATE history SET agreement = '{text}' WHERE agreement IS NOT NULL")
    with pytest.raises(WorkbenchError, match="damaged"):
        Project.open(sample.path).spans()


def test_thirty_corrections_make_the_model_better_for_unseen_people(cafe, tmp_path):
    fold = fold_runs(cafe.path, "attention", tmp_path / "loop", 0, 0, DESIGNERS[:1])
    [run] = fold.runs
    assert run.last > max(run.first, 0.88 * fold.whole)
    assert run.followed > 0.9


def test_a_clear_removes_the_agreement_that_it_covers(sample, correct):
    correct(sample)
    sample.label(NAME, "engagement", 45, 48, "low", rough=True)
    sample.label(NAME, "engagement", 44, 49, None)
    np.testing.assert_allclose(agreed_times(sample), np.r_[490:500, 520:580] / 10)
