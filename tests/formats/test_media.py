import shutil

import numpy as np
import pytest

from tests.videos import click_wav, write_video
from workbench import WorkbenchError
from workbench.formats import media
from workbench.formats.media import conversion_advice, read_video_format, read_waveform
from workbench.progress import silent


@pytest.mark.parametrize(
    ("name", "codec", "title", "ending"),
    [
        ("a.mp4", "libx264", "H.264", ".mp4"),
        ("a.MOV", "libx264", "H.264", ".mp4"),
        ("a.webm", "libvpx", "VP8", ".webm"),
    ],
)
def test_a_playable_video_is_described(tmp_path, name, codec, title, ending):
    found = read_video_format(write_video(tmp_path / name, 0.5, codec=codec))
    assert (found.codec, found.ending, found.rate) == (title, ending, 30)
    assert found.duration == pytest.approx(0.5, abs=0.04)
    assert not found.has_sound and not found.notes


@pytest.mark.parametrize(
    ("name", "codec", "why"), [("old.avi", "libx264", "AVI"), ("old.mp4", "mpeg4", "mpeg4")]
)
def test_a_format_that_no_browser_plays_is_refused_with_the_way_to_convert(
    tmp_path, name, codec, why
):
    expected = rf'(?s)format is {why}.*ffmpeg -i "{name}" .* "old-converted.mp4".*HandBrake'
    with pytest.raises(WorkbenchError, match=expected):
        read_video_format(write_video(tmp_path / name, 0.2, codec=codec))


def test_a_format_that_only_some_browsers_play_gets_a_note(tmp_path):
    [note] = read_video_format(write_video(tmp_path / "a.mkv", 0.2, pixels="yuv444p")).notes
    assert "H.264 in an MKV file and the pixel format yuv444p" in note and "ffmpeg -i" in note


@pytest.mark.parametrize("name", ['a"; b.avi', "$(b).avi", "-i.avi", "`b`.avi", "%b%.avi"])
def test_a_name_that_a_shell_would_interpret_stays_out_of_the_command(name):
    assert conversion_advice(name) == conversion_advice()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile real.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_in_disguise_opens_no_other_file(tmp_path, name, text):
    import av

    real = write_video(tmp_path / "real.ts", clicks=[0.5])
    (tmp_path / name).write_text(text.format(real))
    with av.open(tmp_path / name) as unguarded:
        assert unguarded.streams.video and unguarded.streams.audio
    with pytest.raises(WorkbenchError, match="is not a video"):
        read_video_format(tmp_path / name)
    with pytest.raises(WorkbenchError, match="unknown format"):
        read_waveform(tmp_path / name, silent)


def test_a_damaged_video_is_read_or_refused_but_never_crashes(tmp_path):
    whole = write_video(tmp_path / "a.mp4", 0.3, clicks=[0.1]).read_bytes()
    random, refusals = np.random.default_rng(0), 0
    for cut in [0, 8, len(whole) // 2, *[len(whole)] * 30]:
        data = np.frombuffer(whole[:cut], np.uint8).copy()
        data[random.integers(cut or 1, size=6 * bool(cut))] = random.integers(256)
        (tmp_path / "b.mp4").write_bytes(data.tobytes())
        try:
            assert read_video_format(tmp_path / "b.mp4").duration > 0
            read_waveform(tmp_path / "b.mp4", silent)
        except WorkbenchError:
            refusals += 1
    assert refusals >= 3


def test_a_sound_or_a_file_over_the_limit_is_not_taken_as_a_video(tmp_path, monkeypatch):
    (tmp_path / "a.wav").write_bytes(click_wav(1, 0.5))
    with pytest.raises(WorkbenchError, match="has no pictures"):
        read_video_format(shutil.copy(tmp_path / "a.wav", tmp_path / "a.mp4"))
    monkeypatch.setattr(media, "MAX_VIDEO_BYTES", 100)
    with pytest.raises(WorkbenchError, match="the limit is 100 bytes"):
        read_video_format(tmp_path / "a.mp4")


def test_a_waveform_has_its_peak_where_the_click_is(tmp_path):
    (tmp_path / "a.wav").write_bytes(click_wav(2.5, 1.7))
    for file in (tmp_path / "a.wav", write_video(tmp_path / "a.mp4", 2.5, clicks=[1.7])):
        peaks = read_waveform(file, silent)
        assert len(peaks) == pytest.approx(250, abs=8) and peaks.max() == 255
        assert np.flatnonzero(peaks > 127).tolist() == [170, 171, 172, 173, 174]
