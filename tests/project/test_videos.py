"""A recording's video and sound offset, from import to erasure."""

import shutil
import tracemalloc
import zipfile
from dataclasses import replace

import pytest

from tests.recordings import contents, glancing
from tests.videos import click_wav, write_video
from workbench import Cancelled, Project, WorkbenchError
from workbench.formats import archive
from workbench.motion.context import Audio
from workbench.project.maintenance import erasing
from workbench.project.storage import backups


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("clip") / "Annika.mp4")


@pytest.fixture
def filmed(tmp_path, clip):
    """Annika's `walk` has a video and a sound, and Bo's `run` has a video."""
    project, walk = (
        Project.create(tmp_path / "filmed"),
        glancing("walk", seconds=3, participant="A"),
    )
    walk = replace(walk, context=replace(walk.context, audio=Audio(click_wav(1, 0), "audio/wav")))
    project.add_recordings([walk, glancing("run", 1, seconds=3, participant="B")])
    project.set_video("walk", clip, offset=2.5)
    project.set_sound_offset("walk", -0.25)
    project.set_video("run", shutil.copy(clip, tmp_path / "Bo.mp4"))
    return project


@pytest.fixture
def study(tmp_path, clip):
    """Writes logs and videos by their paths, and returns the folder."""

    def write(*names):
        for seed, name in enumerate(names):
            file = tmp_path / "study" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.suffix == ".csv":
                glancing("any", seed, seconds=2).to_frame().to_csv(file, index=False)
            else:
                shutil.copy(clip, file)
        return tmp_path / "study"

    return write


@pytest.fixture
def empty(tmp_path):
    return Project.create(tmp_path / "empty")


def stored(project):
    return sorted((project.path / "assets").glob("*"))


def names(project):
    return {recording: video.name for recording, video in project.videos.items()}


def test_a_video_is_copied_and_keeps_its_offset_through_a_rename_and_a_conversion(filmed, clip):
    filmed.rename_recording("walk", "stroll")
    again = Project.open(filmed.path)
    video = again.videos["stroll"]
    assert (video.name, video.offset, video.rate, video.codec) == ("Annika.mp4", 2.5, 30, "H.264")
    assert video.path.read_bytes() == clip.read_bytes() and again.sound_offset("stroll") == -0.25
    filmed.set_video_offset("stroll", -1)
    converted = shutil.copy(clip, filmed.path.parent / "Annika-converted.mp4")
    assert filmed.set_video("stroll", converted).offset == -1
    assert filmed.set_video("stroll", filmed.path.parent / "Bo.mp4").offset == 0
    filmed.remove_video("stroll")
    assert stored(filmed) == [filmed.videos["run"].path]


def test_mistakes_are_explained_and_change_nothing(filmed, clip, tmp_path):
    before = contents(filmed.path / "assets"), filmed.videos
    for call, message in [
        (lambda: filmed.set_video("wakl", clip), "Did you mean 'walk'"),
        (lambda: filmed.set_video("walk", tmp_path / "no.mp4"), "no file at"),
        (lambda: filmed.set_video("walk", tmp_path), "not a file"),
        (lambda: filmed.set_video("walk", None), "Give the path"),
        (lambda: filmed.set_video("walk", clip, offset="2"), "number of seconds"),
        (lambda: filmed.set_video_offset("walk", float("nan")), "number of seconds"),
        (lambda: filmed.set_sound_offset("run", 1), "has no sound file"),
        (lambda: Project.open(filmed.path, read_only=True).remove_video("run"), "read-only"),
    ]:
        with pytest.raises(WorkbenchError, match=message):
            call()
    assert (contents(filmed.path / "assets"), filmed.videos) == before


def test_a_large_video_is_copied_in_pieces_and_can_be_stopped(filmed, clip, tmp_path):
    large, before, fractions = shutil.copy(clip, tmp_path / "large.mp4"), stored(filmed), []
    with large.open("r+b") as file:
        file.truncate(40_000_000)

    def cancel_halfway(update):
        fractions.append(update.fraction)
        if update.fraction >= 0.5:
            raise Cancelled

    tracemalloc.start()
    with pytest.raises(Cancelled):
        filmed.set_video("walk", large, progress=cancel_halfway)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fractions == [0.1, 0.2, 0.3, 0.4, 0.5] and peak < 12_000_000
    assert stored(filmed) == before and filmed.videos["walk"].offset == 2.5


def test_a_video_that_is_being_copied_does_not_outlive_an_erasure(filmed, clip):
    with pytest.raises(WorkbenchError):
        filmed.set_video("walk", clip, progress=lambda _: filmed.erase_participant("A"))
    assert stored(filmed) == [filmed.videos["run"].path]


@pytest.mark.parametrize(
    ("files", "given", "expected", "warning"),
    [
        ("a.csv b.csv A.MP4 b.mov", "", {"a": "A.MP4", "b": "b.mov"}, ""),
        ("a.csv b.csv a.mp4 b.mp4", "a.csv", {"a": "a.mp4"}, ""),
        ("x/a.csv x/cam.mp4 y/b.csv y/cam.mp4", "", {"a": "cam.mp4", "b": "cam.mp4"}, ""),
        ("logs/a.csv logs/b.csv films/b.mp4", "", {"b": "b.mp4"}, ""),
        ("x/a.csv x/a.mp4 y/a.csv", "", {"x_a": "a.mp4"}, ""),
        ("a.csv a.avi a-converted.mp4", "", {"a": "a-converted.mp4"}, ""),
        ("a.csv b.csv cam.mp4", "", {}, "no log has their name: cam.mp4"),
        ("a.csv b.csv cam.mp4", "a.csv", {}, "no log has their name: cam.mp4"),
        ("a.csv front.mp4 side.mp4", "", {}, "front.mp4, side.mp4"),
        ("x/a.csv y/a.csv a.mp4", "", {}, "could belong to any of x_a, y_a"),
    ],
)
def test_videos_beside_logs_are_imported_or_reported(empty, study, files, given, expected, warning):
    report = empty.import_recordings(study(*files.split()) / given)
    assert names(empty) == expected
    assert all(f"{file} for {name}" in report.notes[0] for name, file in expected.items())
    about_videos = [text for text in report.warnings if "set_video" in text]
    assert len(about_videos) == bool(warning) and warning in "".join(about_videos)


def test_a_lone_video_that_is_named_after_someone_else_is_not_taken(filmed, study):
    report = filmed.import_recordings(study("new.csv", "a.mp4"), axes="openxr")
    assert "new" not in filmed.videos and "a.mp4" in " ".join(report.warnings)


def test_a_zip_brings_its_videos_and_a_second_import_keeps_their_offsets(empty, study, tmp_path):
    packed = shutil.make_archive(tmp_path / "packed", "zip", study("a.csv", "a.mp4"))
    empty.import_recordings(packed)
    empty.set_video_offset("a", 3)
    before = empty.videos
    assert "have their videos already: a" in empty.import_recordings(packed).notes[0]
    assert empty.videos == before


def test_a_bad_video_or_a_cancellation_does_not_stop_the_logs(empty, study):
    folder = study("a.csv", "b.csv", "b.mp4", "room.glb")
    write_video(folder / "a.avi", 0.2, codec="mpeg4")

    def cancel(update):
        if update.task == "Copying videos":
            raise Cancelled

    assert "cancelled before" in empty.import_recordings(folder, progress=cancel).warnings[0]
    assert list(empty.recordings) == ["a", "b"] and not stored(empty)
    report = empty.import_recordings(folder)
    assert "a was imported without its video" in report.warnings[0]
    assert 'ffmpeg -i "a.avi"' in report.warnings[0] and names(empty) == {"b": "b.mp4"}
    assert "room.glb is a 3D model" in report.notes[1]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("x.mp4", "set_video"),
        *((f"x.{e}", "set_level or project.set_avatar") for e in ("glb", "GLTF", "vrm")),
    ],
)
def test_a_video_or_a_model_given_as_a_log_says_where_it_belongs(empty, study, name, advice):
    for path in (study(name) / name, study()):
        with pytest.raises(WorkbenchError, match=advice):
            empty.import_recordings(path)


def test_a_video_stays_with_its_log_when_poses_are_replaced_and_put_back(empty, study):
    log = study("a.csv", "a.mp4") / "a.csv"
    empty.import_recordings(log, details={"a": {"participant": "A"}})
    log.with_suffix(".mp4").unlink()
    empty.import_recordings(log, axes="unity", replace=True)
    assert names(empty) == {"a": "a.mp4"}

    glancing("a", 7, seconds=2).to_frame().to_csv(log, index=False)
    report = empty.import_recordings(log, details={"a": {"participant": "B"}}, replace=True)
    assert not empty.videos and any("stays with the old poses" in note for note in report.notes)
    empty.restore_recording("a (earlier poses)")
    assert names(empty) == {"a": "a.mp4"} and empty.erase_participant("B", dry_run=True).videos == 0
    empty.restore_recording("a (earlier poses)")
    assert empty.erase_participant("A").videos == 1
    assert list(empty.recordings) == ["a"] and not stored(empty)


def test_a_removed_recording_keeps_its_video_until_it_is_purged(filmed):
    before = filmed.videos
    filmed.remove_recordings("walk")
    assert list(filmed.videos) == ["run"]
    filmed.restore_recording("walk")
    assert filmed.videos == before
    filmed.remove_recordings("walk")
    filmed.purge_recordings("walk")
    assert stored(filmed) == [before["run"].path]


@pytest.mark.parametrize("way", ["plainly", "removed", "cut short"])
def test_erasing_a_participant_leaves_nothing_of_their_video(filmed, monkeypatch, way):
    kept = filmed.videos["run"]
    if way == "removed":
        filmed.remove_recordings("walk")
    with monkeypatch.context() as patch:
        if way == "cut short":
            patch.setattr(erasing, "finish_erasure", lambda database: None)
        assert filmed.erase_participant("A").videos == 1
    again = Project.open(filmed.path)
    assert again.videos == {"run": kept} and stored(again) == [kept.path]
    assert [asset.kind for asset in again._stores.assets.select()] == ["video"]
    assert not [file for file, data in contents(again.path).items() if b"Annika" in data]


def test_a_restore_forgets_a_deleted_video_and_an_erasure_finds_one_it_lost(filmed, monkeypatch):
    monkeypatch.setattr(backups, "SMALL_BYTES", 0)
    filmed.remove_video("run")
    filmed.set_video("walk", filmed.path.parent / "Bo.mp4")
    (filmed.path / "project.sqlite").unlink()
    Project.restore(filmed.path)
    again = Project.open(filmed.path)
    [lost] = stored(again)
    assert not again.videos
    assert any(lost.name in note for note in again.erase_participant("A", dry_run=True).notes)
    assert any(lost.name in note for note in again.erase_participant("A").notes)
    assert not stored(again)


def test_a_pack_has_videos_only_if_asked(filmed, tmp_path, workbench):
    assert "leaves out 2 videos" in workbench("pack", filmed.path, "plain.zip").err
    filmed.remove_recordings("run")
    assert not workbench("pack --with-video", filmed.path, "whole.zip").err
    for name in ("plain", "whole"):
        shutil.unpack_archive(tmp_path / f"{name}.zip", tmp_path)
    plain, whole = Project.open(tmp_path / "plain"), Project.open(tmp_path / "whole")
    assert not plain.videos and not stored(plain) and plain.sound_offset("walk") == -0.25
    assert b"Annika" not in (plain.path / "project.sqlite").read_bytes()
    assert stored(whole) == [whole.videos["walk"].path] and whole.videos["walk"].offset == 2.5
    assert len(whole._stores.assets.select("video")) == 1

    filmed.videos["walk"].path.unlink()
    assert "the video Annika.mp4" in workbench("pack --with-video", filmed.path, "lacking.zip").err
    shutil.unpack_archive(tmp_path / "lacking.zip", tmp_path)
    assert not Project.open(tmp_path / "lacking").videos


def test_an_export_says_that_it_lacks_videos_and_offsets(filmed, workbench):
    warnings = workbench("recordings export", filmed.path, "out.zip").err
    assert "those of run, walk are left out" in warnings and "sounds of walk are" in warnings


def test_videos_do_not_count_towards_a_zips_limit_unless_they_swell(tmp_path, monkeypatch):
    monkeypatch.setattr(archive.check_unpacked_size, "__defaults__", (1000, 1000))
    for name, method in (("stored", zipfile.ZIP_STORED), ("swelling", zipfile.ZIP_DEFLATED)):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w", method) as packed:
            packed.writestr("assets/a.mp4", bytes(50_000))
    archive.unpack(tmp_path / "stored.zip", tmp_path / "out")
    assert (tmp_path / "out/assets/a.mp4").stat().st_size == 50_000
    with pytest.raises(WorkbenchError, match="would unpack to"):
        archive.unpack(tmp_path / "swelling.zip", tmp_path / "out")


def test_the_commands_import_line_up_and_remove_a_video(empty, study, clip, workbench):
    assert "a.mp4 for a" in workbench("import", empty.path, study("a.csv", "a.mp4")).out
    assert "offset of -1.5 s" in workbench("recordings video --offset -1.5", empty.path, "a").out
    assert "has no video" in workbench("recordings video --remove", empty.path, "a").out
    workbench("recordings video", empty.path, "a", clip, "--offset", "2")
    assert empty.videos["a"].offset == 2
    assert "1 video" in workbench("erase", empty.path, "a", status=1).err
