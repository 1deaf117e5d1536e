"""What a page is told about a recording's video."""

import json
from dataclasses import replace

import numpy as np
import pytest

from tests.recordings import glancing
from tests.ui.asking import Refused, ask, drop, until
from tests.videos import click_wav, write_video
from workbench import Project
from workbench.motion.context import Audio, Context
from workbench.ui import Import, Session, Timeline
from workbench_jupyter.grants import granted_video


@pytest.fixture
def filmed(project, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    project.set_video("P1_S1", write_video(tmp_path / "P1_S1.mp4", clicks=[0.5]), offset=0.25)
    return project


def granted(media):
    return granted_video(media.shown["video"]["address"].rpartition("/")[2])


def test_a_page_gets_a_waveform_and_a_nameless_grant_that_ends_with_it(filmed, opened):
    session = opened(Session(filmed, recording="P1_S1"))
    media, video = session._playback.media, filmed.videos["P1_S1"]
    until(lambda: "peaks" in media.waveform)
    assert np.argmax(np.frombuffer(media.waveform["peaks"], np.uint8) > 127) == 50
    assert media.shown["video"]["offset"] == 0.25 and granted(media) == video.path
    assert "P1" not in json.dumps(media.shown)
    session.close()
    assert granted(media) is None


def test_a_recording_in_no_project_has_a_waveform_too(opened):
    plain, sound = glancing("walk", seconds=2), Audio(click_wav(2, 1.5), "audio/wav")
    playback = opened(Timeline(replace(plain, context=Context(audio=sound))))._playback
    until(lambda: "peaks" in playback.media.waveform)
    assert playback.media.waveform["peaks"].index(255) == 150
    assert playback.motion["key"].startswith(playback.media.waveform["poses"] + " ")


def test_a_missing_file_is_explained_without_the_recordings_name(filmed, opened):
    filmed.videos["P1_S1"].path.unlink()
    media = opened(Session(filmed, recording="P1_S1"))._playback.media
    assert "is missing" in media.shown["problem"] and "P1" not in json.dumps(media.shown)


def test_a_read_only_project_shows_video_only_if_asked(filmed, opened, monkeypatch):
    published = Project.open(filmed.path, read_only=True)
    session = opened(Session(published, recording="P1_S1"))
    media = session._playback.media
    assert media.shown["isLeftOut"] and not media.shown["video"] and not media.waveform
    published.shows_video = True
    session.refresh()
    assert granted(media)
    monkeypatch.setenv("WORKBENCH_VIDEO", "1")
    assert Project.open(filmed.path, read_only=True).shows_video


def test_an_upload_is_checked_and_then_deleted(filmed, opened):
    page = opened(Import(filmed))
    with pytest.raises(Refused, match="the limit is 20,000 MB"):
        ask(page._video, "begin", sizes=[21_000_000_000])
    drop(page._video, "notes.mp4", b"Not a video")
    ask(page._video, "add", recording="P1_S2")
    until(lambda: not page._video.adding["busy"])
    assert "notes.mp4 is not a video" in page._video.adding["problem"]
    assert list(ask(page._video, "videos")) == ["P1_S1"]
    assert not list((filmed.path / "uploads").iterdir())
