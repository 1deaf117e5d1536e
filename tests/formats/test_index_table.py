import pytest

from workbench import WorkbenchError
from workbench.formats.index_table import read_index


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "index.csv").write_text(text)
        return read_index(tmp_path / "index.csv")

    return read


def test_heights_are_numbers_all_else_is_text_and_empty_cells_are_left_out(read):
    assert read("Recording;Participant;Height;Headset\n01;007;1,7;Quest\n02;NA;;") == {
        "01": {"participant": "007", "height": 1.7, "Headset": "Quest"},
        "02": {"participant": "NA"},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,participant\na,P1", "no recording column"),
        ("recording,participant\na,P1\n,P2", "line 3: this row names no recording"),
        ("recording,participant\na,P1\na,P2", "line 3: a is listed twice"),
        ("recording,height\na,tall", "line 2: height holds 'tall'"),
    ],
)
def test_a_faulty_index_is_refused_with_the_line_and_the_cause(read, text, message):
    with pytest.raises(WorkbenchError, match=message):
        read(text)
