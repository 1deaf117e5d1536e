import json
import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from workbench import VirtualAudience, WorkbenchError
from workbench.characters.audience.attributes import ATTRIBUTES, rescaled
from workbench.characters.audience.codes import FOLDER, name_of
from workbench.characters.audience.corpus import AFTER, Corpus
from workbench.characters.audience.fitting import (
    clustered,
    coder_agreement,
    common_postures,
    fit_corpus,
    transitions_of,
)
from workbench.characters.audience.model import AudienceModel, default_model
from workbench.cli import main
from workbench.simulation.listeners import STYLES, simulate_listeners, suitability


def test_rescaling_matches_a_hand_worked_case():
    assert_allclose(rescaled(np.array([[7, 3], [88, 3], [34, 3]])), [[0, 5], [10, 5], [10 / 3, 5]])


def test_a_posture_stays_by_how_often_it_is_entered_and_not_by_how_long_it_is_held():
    samples = np.array([0, 1] * 6 + [2] * 50 + [3, 0] * 5)[:, None]
    follows = np.ones(len(samples) - 1, dtype=bool)
    postures, numbers = common_postures(samples, follows)
    assert postures.ravel().tolist() == [0, 1] and set(numbers[12:62]) == {-1}


def test_transitions_count_repeats_and_skip_breaks_and_rare_postures():
    numbers, follows = np.array([0, 0, 0, 1, -1, 0, 1, 1]), np.array([1, 1, 1, 1, 1, 0, 1], bool)
    assert_allclose(transitions_of(numbers, follows, 2), [[2 / 3, 1 / 3], [0, 1]])


def test_clustering_matches_the_papers_table_5_worked_by_hand():
    tree, categories = clustered(np.array([[0.73, 0.27, 0], [0.69, 0.31, 0], [0.02, 0.03, 0.95]]))
    first = (0.04**2 + 0.04**2) / 2
    second = 2 / 3 * (0.69**2 + 0.26**2 + 0.95**2)
    assert_allclose(tree[:, 2], [25 * first / (first + second), 25])
    assert categories[0] == categories[1] != categories[2]


def test_kappa_matches_a_hand_worked_case():
    heads = [0, 0, 1, 1, 0, 0, 0, 1]
    rows = {
        "talk": "t",
        "member": "m",
        "time": [0, 2, 4, 6] * 2,
        "coder": list("aaaabbbb"),
        "head": heads,
    }
    found = coder_agreement(
        pd.DataFrame(rows | dict.fromkeys(("gaze", "arms", "torso", "legs"), 0))
    )
    assert found.loc["a and b", "head"] == pytest.approx((0.75 - 0.5) / (1 - 0.5))


@pytest.fixture(scope="module")
def fit():
    return fit_corpus(simulate_listeners())


def test_fitting_recovers_the_generating_model(fit):
    model = fit.model
    styles = [frozenset(style.postures.split()) for style in STYLES]
    found = [frozenset(names.split()) for names in fit.accuracy.postures]
    assert set(found) == set(styles)
    order = np.array([styles.index(names) for names in found])
    staying = np.diag(model.transitions)
    expected = [1 - STYLES[order[c]].changes_a_minute / 30 for c in model.categories]
    assert_allclose(staying, expected, atol=0.03)
    fresh = simulate_listeners(100, 0.1, seed=1)
    attributes = fresh.attributes_at(fresh.postures)
    assert (
        order[model.category_of(attributes)] == suitability(attributes).argmax(axis=1)
    ).mean() > 0.6
    assert model.reacting[1 + len(ATTRIBUTES)] == pytest.approx(1.8, abs=0.4)
    paper, unseen = fit.accuracy[["paper's hold-out", "unseen members"]].mean()
    assert paper > unseen > 0.5


def test_the_default_model_is_that_fit_and_says_that_it_is_simulated(fit):
    assert default_model().simulated and "simulated" in repr(fit)
    assert_allclose(default_model().transitions, fit.model.transitions, atol=1e-4)
    assert_allclose(default_model().choosing, fit.model.choosing, atol=0.2)


@pytest.fixture(scope="module")
def original_folder(tmp_path_factory):
    simulate_listeners(24, 3, seed=2).write(folder := tmp_path_factory.mktemp("corpus"))
    return folder


@pytest.fixture
def folder(original_folder, tmp_path):
    return shutil.copytree(original_folder, tmp_path / "corpus")


def test_mood_goes_in_a_line_across_each_talk(folder):
    corpus = Corpus.read(folder)
    own = corpus.postures.query("talk == 'boring' and member == 'listener3'")
    energy = corpus.attributes_at(own)[:, -1]
    both = corpus.scores[["energy", AFTER[-1]]].to_numpy()
    ends = corpus.scores.query("talk == 'boring' and member == 'listener3'")[["energy", AFTER[-1]]]
    assert_allclose(
        energy, np.linspace(*(10 * (ends.iloc[0] - both.min()) / np.ptp(both)), len(own))
    )


def test_headings_may_be_written_as_people_write_them(folder):
    before = Corpus.read(folder).scores
    headings, rows = (folder / "scores.csv").read_text().split("\n", 1)
    (folder / "scores.csv").write_text(headings.replace("_", " ").title() + "\n" + rows)
    assert Corpus.read(folder).scores.equals(before)


def test_a_corpus_becomes_a_model_a_report_and_an_audience(folder, tmp_path, capsys):
    (folder / "events.csv").unlink()
    assert main(["corpus", "fit", str(folder), "--out", str(tmp_path / "ours.json")]) == 0
    said = capsys.readouterr().out
    assert "on unseen members" in said and "so they are the simulated model's" in said
    assert "simulator and second simulator" in (tmp_path / "ours.html").read_text("utf-8")
    audience = VirtualAudience(model=tmp_path / "ours.json")
    known = set(map(name_of, audience.model.postures))
    assert set(audience.run(1)[["head", "arms", "torso", "legs"]].sum(axis=1)) <= known | {
        "H2" + name[2:] for name in known
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("postures.csv", ",A", ",B", "postures.csv, line 2: arms must be a code from A01 to A17"),
        ("postures.csv", "listener1,", "stranger,", "line 2: scores.csv has no row"),
        ("postures.csv", ",2.0,", ",0.0,", "line 3: this moment is coded already"),
        ("scores.csv", "interest", "curiosity", "lacks the columns interest"),
        ("scores.csv", "listener2,", "listener1,", "line 3: this member has scores"),
    ],
)
def test_a_fault_in_a_corpus_is_named_with_its_line(folder, file, old, new, message):
    (folder / file).write_text((folder / file).read_text().replace(old, new, 1))
    with pytest.raises(WorkbenchError, match=message):
        Corpus.read(folder)


def test_too_small_a_corpus_says_so():
    with pytest.raises(WorkbenchError, match="Code more members"):
        fit_corpus(simulate_listeners(2, 0.2))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"audience_format": 2}, "newer workbench"),
        ({"postures": ["H9"]}, "written like"),
        ({"reacting": [1]}, "wrong shape"),
        ({"counts": None}, "wrong shape"),
    ],
)
def test_a_damaged_model_is_refused(change, message):
    saved = json.loads((FOLDER / "model.json").read_text()) | change
    with pytest.raises(WorkbenchError, match=message):
        AudienceModel.parse(json.dumps(saved).encode(), "model.json")
