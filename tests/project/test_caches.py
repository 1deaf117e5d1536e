"""What is kept between trainings saves work, stays within its limits and is never out of date."""

import errno
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.project.shortcuts import label_a_second
from tests.recordings import bursts, glancing
from workbench import Model, Project, feature_set
from workbench.detectors.training_set import mirrored
from workbench.features.feature_set import FeatureSet
from workbench.project.modelling import feature_cache, feature_file
from workbench.project.modelling.examples import training_set
from workbench.project.modelling.feature_cache import clear_cached_features

ATTITUDE = "engagement"


@pytest.fixture(autouse=True)
def empty_cache():
    clear_cached_features()


@pytest.fixture
def little_memory(monkeypatch):
    """Leaves room in memory for the features of only one recording, and for one sample."""
    monkeypatch.setattr(feature_cache, "FEATURE_BYTES", 1)
    monkeypatch.setattr(feature_cache, "SAMPLE_BYTES", 1)
    monkeypatch.setattr(feature_file, "_BLOCK_BYTES", 5000)


@pytest.fixture
def calls(monkeypatch):
    """Returns a function that starts to note each call of a method, in the list that it returns."""

    def watch(owner, name):
        original, noted = getattr(owner, name), []
        monkeypatch.setattr(owner, name, lambda *a, **k: noted.append(a) or original(*a, **k))
        return noted

    return watch


def examples(project, attitude=ATTITUDE, features="social", **options):
    return training_set(project._stores, attitude, feature_set(features), **options)[0].examples


def contents(example):
    arrays = example.features, example.tracked, example.values, example.corrections, example.usable
    names = example.subject, example.participant, example.digest, example.key
    return *names, example.metadata, example.counts, *(array.tobytes() for array in arrays)


def label_in_another_process(project):
    code = f"Project.open(sys.argv[1]).label('P2_S1', '{ATTITUDE}', 0, 3, 'low')"
    imports = "import sys; from workbench import Project"
    subprocess.run([sys.executable, "-c", f"{imports}; {code}", project.path], check=True)


def swap_names(project):
    for old, new in (("P1_S1", "spare"), ("P2_S1", "P1_S1"), ("spare", "P2_S1")):
        project.rename_recording(old, new)


def add_a_value(project):
    project.change_attitude(ATTITUDE, values=["none", "much", "more"])
    project.label("P1_S1", ATTITUDE, 0, 1, "more", annotator="example")


CHANGES = {
    "an edit": lambda p: label_a_second(p, "example"),
    "an undo": lambda p: p.undo("example"),
    "a clear": lambda p: p.edit("P1_S1", ATTITUDE, [(0, 30, None)], annotator="example"),
    "another process's edit": label_in_another_process,
    "a test label": lambda p: p.edit("P1_S1", ATTITUDE, [(2, 4, "low")], mark="test"),
    "swapped names": swap_names,
    "other poses": lambda p: p.add_recordings(glancing("P1_S1", 99), replace=True),
    "another height": lambda p: p.set_recording_metadata("P1_S1", height=1.2),
    "another participant": lambda p: p.set_recording_metadata("P1_S1", participant="P3"),
    "a removal": lambda p: p.remove_recordings("P1_S1"),
    "an erasure": lambda p: p.erase_participant("P2"),
    "a new value": add_a_value,
}


@pytest.mark.parametrize("change", CHANGES)
def test_examples_after_a_change_are_those_that_a_new_process_would_make(project, change):
    def read(project):
        views = {}, {"annotator": "example"}, {"annotator": "majority"}, {"everyone": True}
        return [[contents(e) for e in examples(project, **options)] for options in views]

    before = read(project)
    CHANGES[change](project)
    after = read(project)
    clear_cached_features()
    assert before != after == read(Project.open(project.path))


def test_attitudes_and_revisions_do_not_share_labels(project):
    _, revision = training_set(project._stores, ATTITUDE, feature_set("social"))
    project.label("P1_S1", "calm", 0, 2, "low")
    label_a_second(project)
    assert [e.counts for e in examples(project, "calm")] == [(20,)]
    assert examples(project)[0].counts == (160, 140)
    assert examples(project, revision=revision)[0].counts == (150, 150)


def test_an_edit_makes_only_its_own_example_again(project, calls):
    before, computed = examples(project), calls(FeatureSet, "compact")
    label_a_second(project)
    same = [old is new for old, new in zip(before, examples(project), strict=True)]
    assert same == [False, *[True] * 5] and not computed
    with pytest.raises(ValueError, match="read-only"):
        before[1].values[0] = 0


@pytest.mark.usefixtures("little_memory")
def test_features_that_do_not_fit_in_memory_are_not_computed_again(project, calls):
    features, frames = feature_set("movement"), np.array([0, 1, 2, 50, 51, 299])
    expected = [features.of(recording, 10) for recording in project.recordings.values()]
    kept, computed = examples(project, features="movement"), calls(FeatureSet, "compact")
    loaded = calls(feature_file.FeatureFile, "entry")
    for example, whole in zip(kept, expected, strict=True):
        image = replace(mirrored(example, features.mirror), participant="other")
        assert np.array_equal(example.rows(frames), whole[frames])
        assert np.array_equal(image.rows(frames), features.mirror(whole)[frames])
    assert not loaded
    assert all(np.array_equal(e.features, whole) for e, whole in zip(kept, expected, strict=True))
    assert len(loaded) == 6 and not computed


def test_rows_that_were_asked_for_before_are_not_read_again(project, calls, monkeypatch):
    monkeypatch.setattr(feature_cache, "FEATURE_BYTES", 1)
    [e.rows(e.usable[::8]) for e in examples(project)]
    label_a_second(project)
    kept, read = examples(project), calls(feature_file.FeatureFile, "_read")
    rows = [e.rows(e.usable[::8]) for e in kept]
    assert not read
    assert all(np.array_equal(own, e.features[::8]) for own, e in zip(rows, kept, strict=True))


def no_room(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.usefixtures("little_memory")
@pytest.mark.parametrize(
    "fault",
    [
        (tempfile, "TemporaryFile", no_room),
        (shutil, "disk_usage", lambda path: SimpleNamespace(free=1000)),
        (feature_file.FeatureFile, "_read", no_room),
        (feature_file, "MAX_BYTES", 200_000),
    ],
    ids=["cannot write", "nearly full", "cannot read", "at its limit"],
)
def test_trouble_with_the_temporary_file_only_costs_time(project, fault, monkeypatch, calls):
    expected = project.train(ATTITUDE).weights
    clear_cached_features()
    monkeypatch.setattr(*fault)
    computed = calls(FeatureSet, "compact")
    np.testing.assert_equal(dict(project.train(ATTITUDE).weights), dict(expected))
    assert len(computed) > 6


@pytest.mark.usefixtures("little_memory")
def test_an_erasure_deletes_the_temporary_file(project, monkeypatch):
    files, make = [], tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **o: files.append(make(**o)) or files[-1])
    examples(project)
    assert [file.closed for file in files] == [False]
    project.erase_participant("P2")
    assert files[0].closed


@pytest.mark.usefixtures("little_memory")
def test_two_threads_read_the_right_features_while_labels_change(project):
    expected = {name: feature_set("social").of(r, 10) for name, r in project.recordings.items()}

    def work(name):
        for second in range(5):
            project.label(name, ATTITUDE, second, second + 1, "low")
            for e in examples(project):
                whole = expected[e.subject.recording]
                assert np.array_equal(e.rows(e.usable[second::7]), whole[second::7])
                assert np.array_equal(e.features, whole)
                assert e.subject.recording != name or e.counts[0] == 160 + 10 * second

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, ["P1_S1", "P3_S2"]))


def test_the_history_runs_models_only_on_what_changed_and_gives_fresh_scores(trained, calls):
    before = trained.model_history(ATTITUDE)
    trained.label("P1_S1", ATTITUDE, 0, 5, "low")
    runs = calls(Model, "run")
    after = trained.model_history(ATTITUDE)
    assert len(runs) == 1 and not after.equals(before)
    clear_cached_features()
    assert after.equals(trained.model_history(ATTITUDE))
    assert after["F1 high"].item() == trained.score("draft-1").scores["this model"].f1["high"]


def test_a_prediction_reuses_the_features_of_the_same_poses_only(trained, calls):
    model, recording = trained.models["draft-1"], trained.recordings["P1_S1"]
    before, computed = model.predict(recording), calls(FeatureSet, "run")
    assert before.equals(model.predict(trained.recordings["P1_S1"])) and not computed
    assert not before.equals(model.predict(glancing("P1_S1", 99)))


def test_bursts_hours_apart_never_need_the_features_of_every_frame(tmp_path):
    project = Project.create(tmp_path / "bursts")
    project.add_recordings(recording := bursts())
    project.edit("bursts", ATTITUDE, [(0, 5, "high"), (5, 10, "low")])
    tracemalloc.start()
    try:
        model = project.train(ATTITUDE, recipe="head-angle")
        project.label("bursts", ATTITUDE, 3590, 3595, "high")
        probabilities = project.probabilities(model, "bursts")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 0.5 * len(probabilities) * len(model.feature_names) * 4
    assert len(model.predict(recording)) == len(probabilities) == round(recording.duration * 10) + 1


def test_changing_one_copy_of_a_model_changes_no_other(project):
    project.train("engagement", name="first")
    project.models["first"].settings["units"] = 8
    assert project.models["first"].settings["units"] == 32
