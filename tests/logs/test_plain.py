import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from tests.recordings import EXAMPLES, wandering
from workbench import WorkbenchError, read_recording
from workbench.formats.delimited import write_table

GREETING = EXAMPLES / "recordings" / "greeting.csv"
HEAD = "time,user.head.px,user.head.py,user.head.pz"


@pytest.fixture
def read(save):
    def read(content, axes="unity", **options):
        return read_recording(save(content, "walk.csv"), axes, **options)

    return read


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def in_header(text, change):
    header, rows = text.split("\n", 1)
    return f"{change(header)}\n{rows}"


def test_the_example_reads_as_worked_out_by_hand():
    table = read_recording(GREETING, axes="unity").to_frame().set_index("time")
    assert table.index.tolist() == [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4]
    turned_right = [0, -(0.5**0.5), 0, 0.5**0.5]
    assert_allclose(table.filter(like="user.head").loc[3], [0, 1.6, -1, *turned_right], atol=1e-12)
    assert table.filter(like="left_hand").loc[1.5:2.5].isna().all(axis=None)
    assert table["user.trigger"].tolist() == [0] * 7 + [0.5, 1]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_a_written_table_reads_back_the_same(tmp_path, suffix):
    table = wandering().to_frame()
    write_table(table, tmp_path / f"take{suffix}")
    assert_frame_equal(read_recording(tmp_path / f"take{suffix}").to_frame(), table, atol=1e-15)


AS_SAVED = {
    "by Excel": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "by an old Mac": lambda text: text.replace("\n", "\r"),
    "as Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "with decimal commas": lambda text: in_header(
        text.translate(str.maketrans(",.", ";,")), lambda header: header.replace(",", ".")
    ),
    "under a title": lambda text: "Pilot study, time trial\n\n" + text,
    "with empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "with trailing commas": lambda text: text.replace("\n", ",\n"),
    "with spaces": lambda text: text.replace(",", " , "),
    "all quoted": lambda text: each_line(text, lambda line: '"' + line.replace(",", '","') + '"'),
    "with row numbers": lambda text: each_line(text, lambda line: "7," + line)[1:],
    "with the header again": lambda text: text.replace("\n2,", f"\n{text.split()[0]}\n2,"),
    "with NA for untracked": lambda text: text.replace(",,,,,,,", ",NA,nan,N/A,NaN,null,,"),
    "with true minus signs": lambda text: text.replace("-", "\N{MINUS SIGN}"),
    "in capitals": lambda text: text.upper(),
    "with spaces in names": lambda text: text.replace("_", " "),
    "in camel case": lambda text: text.replace("left_hand", "LeftHand"),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    text = GREETING.read_text()
    assert_frame_equal(read(AS_SAVED[way](text)).to_frame(), read(text).to_frame())


@pytest.mark.parametrize("stem", ["velocity_", "Velocity_", "Velocity"])
def test_logged_velocities_are_converted_with_the_poses(read, stem):
    header = HEAD + "".join(f",user.{stem}{axis}" for axis in "xyz")
    table = read(f"{header}\n0,0,0,0,100,0,0\n1,100,0,0,100,0,0", "unreal").to_frame()
    assert table.filter(like="user.velocity_").iloc[1].tolist() == [0, 0, -1]


def test_unknown_parts_and_channels_are_kept(read):
    extra = ",Ann.head.px,Ann.head.py,Ann.head.pz,Ann.HeartRate,user.speaking"
    recording = read(f"{HEAD}{extra}\n0,0,0,0,1,1,1,60,TRUE\n1,0,0,0,1,1,1,61,false")
    assert recording.people == ("user", "Ann")
    assert recording.actors["Ann"].channels["HeartRate"].tolist() == [60, 61]
    assert recording.actors["user"].channels["speaking"].tolist() == [1, 0]
    assert np.isnan(recording.actors["Ann"].parts["head"].rotation).all()


def test_what_was_assumed_or_left_out_is_reported(read):
    notes = []
    recording = read(f"{HEAD},frame\n100,0,0,0,1\n100.5,0,0,0,2", note=notes.append)
    assert recording.time.tolist() == [0, 0.5]
    for remark in ("starts at 100 s", "Left out of walk.csv: frame", "no character.head"):
        assert remark in " ".join(notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "walk.csv is empty"),
        (b"PK\x03\x04\x14\x00\x06\x00", "walk.csv is not a text table"),
        ("x,y,z\n1,2,3\n2,3,4", "walk.csv has no time column"),
        (f"{HEAD}\n0,0,0,0", "fewer than two rows"),
        (f"{HEAD}\n0,0,0,0\n\n1,0,1.6 m,0", "line 4: user.head.py holds '1.6 m'"),
        (f"Title\n{HEAD}\n0,0,0,0\n,0,0,0", "line 4: this row has no time"),
        (f"{HEAD}\n0,0,0,0\n1,0,1,6,0", "line 3: .*decimal comma"),
        (f'{HEAD}\n0,0,0,0\n1,"1,234",0,0', "line 3: user.head.px holds '1,234'"),
        (f"{HEAD}\n0,0,0,0\n1,1_5,0,0", "line 3: user.head.px holds '1_5'"),
        (f'{HEAD}\n0,0,0,0\n1,"0,0,0\n2,0,0,0', "quotation mark"),
        (f"{HEAD},user.head.px\n0,0,0,0,0", "more than one column called user.head.px"),
        (f"{HEAD},user.head.qx\n0,0,0,0,0\n1,0,0,0,0", "Add user.head.qy, user.head.qz"),
        (f"{HEAD},user.head.yaw\n0,0,0,0,0\n1,0,0,0,0", "user.head.yaw is not part of a pose"),
        (f"{HEAD}\n0,0,0,0\n1,3.4e38,0,0", "Leave untracked cells empty"),
        ("time,x\n0,0\n1,0", "no poses"),
        (f"{HEAD}\n0,0,0,0" + "," * 2000, "over 1,000 more cells"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_faulty_table_is_refused_with_the_line_and_the_cause(read, content, message):
    with pytest.raises(WorkbenchError, match=message):
        read(content)


def test_a_huge_file_and_a_missing_one_are_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(501_000_000)
    for name, message in (("huge.csv", "limit is 500 MB"), ("gone", "no file")):
        with pytest.raises(WorkbenchError, match=message):
            read_recording(tmp_path / name)
    (tmp_path / "huge.csv").unlink()
