import shutil

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from tests.recordings import EXAMPLES
from workbench import WorkbenchError, feature_set, read_recording
from workbench.formats import context_file
from workbench.formats.parquet import read_parquet, to_parquet
from workbench.motion.context import Audio, Furniture, Room, Subtitle
from workbench.motion.recording import Event


@pytest.fixture
def table(tmp_path):
    return shutil.copytree(EXAMPLES / "recordings", tmp_path / "recordings") / "greeting.csv"


def check_is_the_greeting(recording):
    context = recording.context
    assert context.room == Room((5, 2.6, 6), (Furniture("table", (1, 0, -1), (0.6, 0.9, 1.2)),))
    assert context.subtitles == (Subtitle(0.5, 2, "Hello! Come in."),)
    assert recording.events == (Event(3.5, "picks up the cup", "user"),)
    [cup] = context.props
    assert_allclose(cup.track.position, [[0.8, 0.95, -1]] * 8 + [[0.6, 1.25, -1]])


def test_context_beside_a_table_is_read_and_is_in_our_axes_whatever_the_tables(table):
    check_is_the_greeting(read_recording(table, "unity"))


def test_a_recording_and_its_context_survive_parquet_exactly(table):
    recording, file = read_recording(table, "unity"), table.with_suffix(".parquet")
    file.write_bytes(to_parquet(recording))
    loaded = read_parquet(file, "greeting", {})
    assert_frame_equal(loaded.to_frame(), recording.to_frame(), check_exact=True)
    check_is_the_greeting(loaded)


def test_features_never_see_context(table):
    furnished = read_recording(table)
    table.with_suffix(".context.json").unlink()
    social = feature_set("social")
    assert_array_equal(social.of(furnished, 10), social.of(read_recording(table), 10))


def test_audio_beside_a_table_is_read_unless_it_is_too_big(table, monkeypatch):
    table.with_suffix(".mp3").write_bytes(b"a tune")
    assert read_recording(table).context.audio == Audio(b"a tune", "audio/mpeg")
    monkeypatch.setattr(context_file, "MAX_AUDIO_BYTES", 5)
    with pytest.raises(WorkbenchError, match=r"greeting\.mp3 .*limit"):
        read_recording(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"room": }', "line 2"),
        ('{"subtitle": []}', "Did you mean 'subtitles'"),
        ('{"room": {"size": [1, 2]}}', "three numbers"),
        ('{"subtitles": [{"start": 0, "text": "Hi"}]}', "has no 'end'"),
        ('{"events": [{"time": "soon", "name": "bell"}]}', "number of seconds"),
        ('{"props": [{"name": "cup", "path": [[0, 1]]}]}', r"rows of \[time, x, y, z\]"),
        (
            '{"props": [{"name": "a", "path": [[0, 0, 0, 0]], "shape": "cone", "size": 1}]}',
            "'cone'",
        ),
        ("[]", "must hold an object"),
        ('{"room": {"size": [1, 1, 1], "furniture": [{"color": "red"}]}}', "Did you mean 'colour'"),
        ('{"room": {"size": [1, 1, 1], "furniture": [{"kind": "box"}]}}', "has no 'position'"),
    ],
)
def test_faulty_context_is_refused_with_the_file_and_the_cause(table, text, message):
    table.with_suffix(".context.json").write_text(text)
    with pytest.raises(WorkbenchError, match=f"greeting.context.json: .*{message}"):
        read_recording(table)
