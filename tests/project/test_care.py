import shutil
import zipfile

import pytest

from tests.project.folders import pose_file, traces
from tests.project.shortcuts import BRIEFLY, label_a_second
from tests.recordings import contents, glancing, label_glances
from workbench import Project, WorkbenchError
from workbench.errors import StorageError

WHO = "Zebedee"


@pytest.fixture
def project(small_original, tmp_path):
    return Project.open(shutil.copytree(small_original.path, tmp_path / "étude à deux"))


def test_an_erased_participant_leaves_no_trace_and_the_models_that_saw_them_are_listed(project):
    project.train("engagement", name="before", settings=BRIEFLY)
    project.add_recordings(glancing(f"{WHO}_{n}", 20 + n, participant=WHO) for n in range(2))
    for name in (f"{WHO}_0", f"{WHO}_1"):
        label_glances(project, name, annotator="only for them")
    project.score(project.train("engagement", name="after", settings=BRIEFLY))
    project.rename_recording(f"{WHO}_0", f"{WHO}_renamed")
    project.remove_recordings(f"{WHO}_1")
    other, kept = Project.open(project.path), project.labels().query("annotator == 'example'")
    assert (
        len(other.labels()) > len(kept) and project.erase_participant(WHO, dry_run=True).edits == 12
    )

    erased = project.erase_participant(WHO)
    assert (len(erased.recordings), erased.edits, erased.models) == (2, 12, ("after",))
    assert not traces(project, WHO, "only for them")
    assert len(list(project.path.glob("recordings/*"))) == 6 and other.labels().equals(kept)
    assert other.models_to_retrain() == ["after"] and not other.is_current(other.models["after"])
    again = other.train("engagement", start_from=other.models["after"], settings=BRIEFLY)
    assert again.parent is None and not again.saw_erased and other.undo("example")
    with pytest.raises(WorkbenchError, match="no participant called"):
        project.erase_participant(WHO)


def test_the_command_erases_nothing_unless_told_that_it_is_for_good(project, workbench):
    said = workbench("erase", project.path, "P1", status=1)
    assert "P1_S1, P1_S2, and 12 label edits" in said.err and len(project.recordings) == 6
    workbench("erase --for-good", project.path, "P1")
    assert len(project.recordings) == 4


def test_a_packed_project_opens_elsewhere_without_its_notebooks(project, tmp_path, workbench):
    model = project.train("engagement", name="first", settings=BRIEFLY)
    (project.path / "private.ipynb").write_text("{}")
    workbench("pack", project.path, "study.zip")
    zipfile.ZipFile(tmp_path / "study.zip").extractall(tmp_path / "elsewhere")
    copy = Project.open(tmp_path / "elsewhere" / "study")
    assert copy.labels().equals(project.labels()) and not list(copy.path.glob("*.ipynb"))
    assert copy.predict(copy.models["first"]).equals(project.predict(model))


def test_a_rooms_labels_are_merged_under_names_that_tell_them_apart(project, tmp_path):
    copies = []
    for seat, (annotator, value) in enumerate(
        [("user", "low"), ("user", "high"), ("third", "high")]
    ):
        copy = Project.open(shutil.copytree(project.path, tmp_path / f"seat{seat}" / "practice"))
        copy.label("P1_S1", "wary", 0, 10, value, annotator=annotator)
        copies.append(copy.path)
    copy.add_recordings(glancing("their own", 30))
    copy.label("their own", "wary", 0, 5, "low", annotator="third")
    copy.pack(zipped := tmp_path / "last.zip")
    report = project.merge_labels([*copies[:2], zipped])
    tracks = project.annotator_spans("wary", "P1_S1")
    assert {who: span.value for who, [span] in tracks.items()} == {
        "user (seat0)": "low",
        "user (seat1)": "high",
        "third": "high",
    }
    assert report.added == 3 and "not here: their own" in " ".join(report.notes)
    assert list(project.annotator_spans("engagement", "P1_S1")) == ["example"]
    assert project.merge_labels([*copies[:2], zipped]).added == 0


def test_merging_again_follows_the_same_annotator_through_additions_and_clears(project, copy_of):
    copy = copy_of(project)
    edits = [("P1_S1", 0, 10, "low"), ("P1_S1", 5, 15, "high"), ("P2_S1", 0, 5, "high")]
    for recording, *edit in [*edits, ("P1_S1", 2, 7, None), ("P2_S1", 0, 5, None)]:
        copy.label(recording, "wary", *edit, annotator="ann")
        project.merge_labels(copy.path)
        assert project.labels("wary").equals(copy.labels("wary"))
    copy.undo("ann")
    project.merge_labels(copy.path)
    assert project.labels("wary").equals(copy.labels("wary"))


def test_merging_keeps_corrections_made_since_and_strangers_of_one_name_apart(project, tmp_path):
    copies = [Project.open(shutil.copytree(project.path, tmp_path / name)) for name in "ab"]
    first = project.spans("engagement")[0]
    project.label(first.recording, "engagement", first.start, first.end, None, annotator="example")
    corrected = project.labels("engagement")
    copies[0].label("P1_S1", "wary", 0, 5, "low", annotator="user")
    copies[1].label("P2_S1", "Wary", 0, 5, "high", annotator="user")
    with pytest.raises(WorkbenchError):
        project.merge_labels([copies[0].path, tmp_path / "absent.zip"])
    assert "wary" not in project.attitudes
    for copy in copies:
        project.merge_labels(copy.path)
    assert project.labels("engagement").equals(corrected)
    assert list(project.labels("wary").annotator) == ["user", "user (b)"]


@pytest.mark.parametrize("scoring", [False, True], ids=["training", "scoring"])
def test_work_under_way_does_not_bring_back_someone_who_is_erased(project, scoring):
    project.add_recordings(glancing("theirs", 20, participant=WHO))
    label_glances(project, "theirs")
    other = Project.open(project.path)

    def erase_midway(update):
        if update.fraction > 0.5 and "Reading" not in update.task and "theirs" in other.recordings:
            other.erase_participant(WHO)

    if scoring:
        project.score(project.train("engagement", settings=BRIEFLY), progress=erase_midway)
    else:
        with pytest.raises(WorkbenchError, match="erased while it was training"):
            project.train("engagement", settings=BRIEFLY, progress=erase_midway)
    assert "theirs" not in project.recordings
    assert not traces(project, WHO)


def test_erasing_tells_of_what_may_be_left(project, monkeypatch):
    def full(_):
        raise StorageError("The disk is full.")

    project.add_recordings(glancing("group", people=("P1", "ann"), participant="G1"))
    (stray := project.path / "recordings" / f"{'a' * 32}.parquet").write_bytes(b"PAR1")
    (project.path / "captures").mkdir(exist_ok=True)
    (journal := project.path / "captures" / "lost.notes").write_text("{}")
    with pytest.raises(WorkbenchError, match=r"cut short.*delete captures.lost"):
        project.erase_participant("P1")
    journal.unlink()
    monkeypatch.setattr("workbench.project.storage.database.Database.compact", full)
    group, files, rewriting = project.erase_participant("P1").notes
    assert "erase G1 too" in group and stray.name in files and "disk is full" in rewriting
    assert "group" in project.recordings and "P1_S1" not in project.recordings


def test_weights_that_are_damaged_but_readable_are_refused(project):
    project.train("engagement", name="first", settings=BRIEFLY)
    [file] = project.path.glob("models/*")
    file.write_bytes(file.read_bytes()[:-64] + b"\1" * 64)
    with pytest.raises(WorkbenchError, match="missing or damaged"):
        project.models["first"]


def test_a_project_opened_read_only_refuses_every_change(project):
    project.train("engagement", name="first", settings=BRIEFLY)
    project.teach("shy", seed=1)
    before, shown = contents(project.path), Project.open(project.path, read_only=True)
    character = shown.teach("shy")
    for change in (
        lambda: label_a_second(shown),
        lambda: shown.undo("example"),
        lambda: shown.train("engagement"),
        lambda: shown.delete_model("first"),
        lambda: shown.remove_recordings("P1_S1"),
        lambda: shown.erase_participant("P1"),
        lambda: shown.add_recordings(glancing("new")),
        lambda: character.rate(character.next(), 5),
    ):
        with pytest.raises(WorkbenchError, match="read-only"):
            change()
    assert (
        "this model" in shown.score(shown.models["first"]).scores
        and contents(project.path) == before
    )


def test_the_doctor_names_each_bad_file_and_its_remedy_and_changes_nothing(
    project, monkeypatch, workbench
):
    monkeypatch.setattr("workbench.cli.doctor._IMPORTS", "numpy")
    project.train("engagement", name="first", settings=BRIEFLY)
    assert workbench("doctor", project.path).out.count("all is well") == 2
    pose_file(project, "P2_S1").write_bytes(b"PAR1")
    next(project.path.glob("models/*")).unlink()
    monkeypatch.setattr("workbench.cli.doctor._IMPORTS", "no_such_library")
    monkeypatch.setattr("importlib.metadata.requires", lambda name: ["numpy<1", "absent"])
    before = contents(project.path)
    said = workbench("doctor", project.path, status=1)
    assert contents(project.path) == before
    for text in (
        "P2_S1 is missing or damaged. Import it again",
        "model first cannot be used",
        'pip install "numpy<1"',
        "absent is not installed",
        "does not load",
    ):
        assert text in said.out
    assert "5 faults" in said.err


def test_lessons_are_copied_and_never_overwritten(tmp_path, workbench):
    workbench("lessons", tmp_path)
    first, second, *_ = sorted(tmp_path.glob("*.ipynb"))
    first.write_text("my work")
    second.unlink()
    workbench("lessons", tmp_path)
    assert first.read_text() == "my work" and len(list(tmp_path.iterdir())) == 13
    assert (tmp_path / "dashboard.ipynb").is_file()
