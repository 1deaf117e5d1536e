import pytest

from workbench.simulation.study import simulate_study

SMALL = """
title = "A small room"

[attitudes]
warmth = ["cold", "mild", "warm"]
engagement = ["away", "attentive"]

[simulation]
engaged = { only = 0.4 }
batches = [{ name = "all", people = 2, spot = "middle" }]

[[stages]]
name = "only"
seconds = 90

[room]
size = [5, 2.5, 5]
entrance = [0, 2]

[[spots]]
name = "middle"
position = [0, -1]
turn = 180

[[furniture]]
name = "desk"
kind = "table"
position = [1.5, 0, 0.5]
size = [1, 0.75, 0.6]
turn = 30

[[props]]
name = "cup"
shape = "cylinder"
position = [1.5, 0.75, 0.5]
size = [0.08, 0.1, 0.08]

[[script]]
start = 1
end = 5
text = "That is my cup."
point = "cup"

[[script]]
start = 6
end = 9
text = "Sit anywhere."
"""


@pytest.fixture(scope="session")
def study():
    return simulate_study(seed=0)


@pytest.fixture
def small_scenario(tmp_path):
    """Writes a small scenario file, with each `(old, new)` piece of text replaced."""

    def write(*changes):
        text = SMALL
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        file = tmp_path / "small.toml"
        file.write_text(text, encoding="utf-8")
        return file

    return write
