"""No command's output destroys a file that the workbench did not write."""

from pathlib import Path

import pytest

from tests.game_logs import unity_table
from tests.recordings import small_project

WRITERS = {
    "labels export study raw.csv": "raw.csv",
    "labels export study raw.eaf --recording P1_S1": "raw.eaf",
    "pack study raw.zip": "raw.zip",
    "recordings export study raw.zip": "raw.zip",
    "inspect ../walk.csv --axes unity --save-mapping raw.toml": "raw.toml",
    "predict study first --out raw.csv": "raw.csv",
    "compare study --attitude engagement --recipes majority --csv raw.csv": "raw.csv",
    "compare study --attitude engagement --recipes majority --report raw.html": "raw.html",
    "export study first raw.onnx": "raw.card.md",
    "audience --minutes 0.1 --members 2 --out raw.csv": "raw.csv",
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("outputs") / "study")
    project.train("engagement", name="first", recipe="head-angle")
    unity_table().to_csv(project.path.parent / "walk.csv", index=False)
    return project


@pytest.mark.parametrize(("command", "name"), WRITERS.items())
def test_a_strangers_file_is_kept_and_the_workbenchs_own_is_replaced(
    workbench, trained, command, name
):
    words = command.replace("study", str(trained.path)).replace("..", str(trained.path.parent))
    Path(name).write_text("hours of work")
    said = workbench(words).err
    [kept] = Path().glob("*.kept-*")
    assert kept.read_text() == "hours of work" and f"kept as {kept.name}" in said
    assert Path(name).read_bytes() != b"hours of work"
    assert "kept" not in workbench(words).err and len(list(Path().glob("*.kept-*"))) == 1


def test_a_changed_project_replaces_its_own_export_but_not_one_that_was_edited(
    workbench, trained, copy_of
):
    project = copy_of(trained)
    for number in range(2):
        project.label("P1_S1", "engagement", number, number + 1, "low")
        assert not workbench("labels export", project.path, "a.csv").err
    for number in (1, 2):
        Path("a.csv").write_text(edited := f"{Path('a.csv').read_text()}my own row {number}\n")
        workbench("labels export", project.path, "a.csv")
        assert Path(f"a.kept-{number}.csv").read_text() == edited
