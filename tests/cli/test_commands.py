import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.game_logs import assert_is_the_walk, unity_table
from tests.recordings import EXAMPLES, contents, glancing, is_looking, small_project
from workbench import Project
from workbench.cli.arguments import parser


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("original"))
    project.train("engagement", recipe="majority", name="first")
    return project


@pytest.fixture
def study(original, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    return Project.open(shutil.copytree(original.path, tmp_path / "study"))


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-m", "workbench", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_new_makes_an_empty_project_at_the_given_rate(workbench):
    assert "workbench import" in workbench("new deep/down --rate 30").out
    project = Project.open("deep/down")
    assert (project.rate, len(project.recordings)) == (30, 0)


def test_new_can_fill_a_project_with_the_sample(workbench, sample_original, monkeypatch):
    def create(path, *, rate, sample, progress):
        """Simulating is slow, and `sample_original` was made by this same call."""
        assert (rate, sample) == (sample_original.rate, True)
        return Project.open(shutil.copytree(sample_original.path, path))

    monkeypatch.setattr(Project, "create", create)
    assert "38 simulated recordings" in workbench("new sample --sample").out
    assert set(Project.open("sample").labels().annotator) == {"simulator"}


def test_the_examples_go_in_and_the_labels_come_out_again(workbench, study):
    said = workbench("import study examples/recordings --axes unity --index examples/index.csv")
    assert (said.out, said.err) == ("Imported 1 recording.\n", "")
    assert study.recordings["greeting"].to_frame()["character.head.pz"][0] == -2
    assert "Imported 2 spans" in workbench("labels import study examples/labels.csv").out
    assert "2 were there already" in workbench("labels import study examples/labels.csv").out
    workbench("labels export study out.csv --recording greeting")
    assert pd.read_csv("out.csv").equals(pd.read_csv("examples/labels.csv", dtype={"end": float}))


def test_counts_are_singular_only_for_one(workbench, study):
    Path("one.csv").write_text("recording,attitude,start,end,value\nP1_S1,trust,1,2,low")
    assert workbench("labels import study one.csv").out == "Imported 1 span.\n"
    assert (
        workbench("labels import study one.csv").out == "Imported 0 spans. 1 was there already.\n"
    )


def test_inspect_asks_for_axes_and_saves_a_mapping_that_import_takes(workbench, study):
    unity_table(scale=100).to_csv("walk.csv", index=False)
    said = workbench("inspect walk.csv").out
    assert "Guessed: Lengths are in cm (the hands are usually" in said
    assert "Needed: walk.csv does not say which engine" in said
    assert "--axes" in workbench("import study walk.csv", status=1).err

    options = "--axes unity --character 0 150 300 --save-mapping game.toml --json"
    found = json.loads(workbench(f"inspect walk.csv {options}").out)
    assert (found["warnings"], found["questions"]) == ([], [])
    assert found["recordings"][0]["rate"] == pytest.approx(60, abs=0.01)
    assert workbench("import study walk.csv --mapping game.toml").out == "Imported 1 recording.\n"
    assert_is_the_walk(study.recordings["walk"])
    assert study.recordings["walk"].to_frame()["character.head.pz"][0] == -3
    assert "Warning: walk has heads" in workbench("inspect walk.csv --axes unity --unit m").out


def test_recordings_are_renamed_removed_and_exported(workbench, study):
    workbench("recordings rename study P1_S1 first")
    workbench("recordings remove study P1_S2 P2_S1")
    workbench("recordings export study out --recording first P3_S1")
    assert list(study.recordings) == ["P2_S2", "P3_S1", "P3_S2", "first"]
    assert sorted(file.name for file in Path("out").iterdir()) == [
        "P3_S1.csv",
        "first.csv",
        "index.csv",
    ]


def test_labels_import_passes_on_its_options(workbench, study):
    Path("tiers.txt").write_text(
        "A\t\t1000\t2000\t1000\thigh\nA\t\t3000\t4000\t1000\thigh\nB\t\t0\t9\t9\tx"
    )
    options = "--tier A trust user bo --time-unit ms --offset 0.5 --gaps low"
    workbench(f"labels import study tiers.txt --recording P2_S1 {options}")
    assert [(s.attitude, s.start, s.value) for s in study.spans(annotator="bo")] == [
        ("trust", 1.5, "high"),
        ("trust", 2.5, "low"),
        ("trust", 3.5, "high"),
    ]


def test_import_says_when_it_assumed_the_axes(workbench, study):
    assert "read as OpenXR" in workbench("import study examples/recordings/greeting.csv").out


def test_labels_import_fills_in_what_a_file_leaves_out(workbench, study):
    Path("bare.csv").write_text("attitude,start,end,value\nengagement,1,2,rapt")
    workbench("labels import study bare.csv --recording P2_S1 --annotator bo --add-values")
    [row] = study.labels(annotator="bo").to_numpy().tolist()
    assert row == ["P2_S1", "engagement", 1, 2, "rapt", "bo"]


def test_train_passes_on_its_options(workbench, study):
    workbench("train study --attitude engagement --recipe quick --features raw --name m --seed 4")
    model = study.models["m"]
    assert (model.recipe, model.features, model.seed) == ("quick", "raw", 4)


def test_a_draft_predicts_under_the_name_that_train_printed_here_or_elsewhere(workbench, study):
    draft = workbench("train study --attitude engagement").out.split()[1].rstrip(":")
    Project.create("other").add_recordings([glancing("stranger", seed=99)])
    for option, names in (("", list(study.recordings)), ("--on other", ["stranger"])):
        workbench(f"predict study {draft} {option} --out out.csv")
        table = pd.read_csv("out.csv")
        assert list(table) == ["recording", "actor", "time", "probability", "value"]
        assert table.recording.unique().tolist() == names
        assert ((table.value == "high") == is_looking(table.time)).mean() > 0.98


def test_compare_prints_a_table_with_the_baselines(workbench, study):
    lines = workbench("compare study --attitude engagement").out.splitlines()
    assert "people that the model has not seen" in lines[0]
    assert lines[1].split()[:5] == ["F1", "low", "F1", "high", "accuracy"]
    accuracies = {line.split()[0]: line.split()[3] for line in lines[2:5]}
    assert accuracies == {"quick": "1.000", "head-angle": "1.000", "majority": "0.500"}


def test_compare_by_recording_admits_that_it_flatters(workbench, study):
    said = workbench("compare study --attitude engagement --recipes majority --by recording --json")
    summary = json.loads(said.out)
    assert sorted(name for fold in summary["folds"] for name in fold) == list(study.recordings)
    assert summary["shares_people"]
    assert "may be too high" in summary["notes"][0]


def test_compare_takes_saved_models_and_feature_sets_and_writes_its_files(
    workbench, study, tmp_path
):
    workbench(
        "train study --attitude engagement --name small "
        "--set units=4 --set steps=30 --set learning_rate=1e-2"
    )
    assert study.models["small"].settings["units"] == 4
    said = workbench(
        "compare study --attitude engagement --recipes quick --features social raw --models small "
        "--csv all.csv --recordings-csv each.csv --report report.html --statistics"
    )
    names = ["quick on social", "quick on raw", "small", "head-angle", "majority"]
    assert pd.read_csv(tmp_path / "all.csv")["name"].tolist() == names
    assert len(pd.read_csv(tmp_path / "each.csv")) == len(names) * len(study.recordings)
    assert "too few people" in (tmp_path / "report.html").read_text()
    assert "too few people" in said.out
    assert "The paper's tests need" in said.out


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "COMMAND"),
        ("labels", 2, "ACTION"),
        ("train study", 2, "--attitude"),
        ("import study examples/recordings --axes blender", 2, "unity"),
        ("new study", 1, "already is a project"),
        ("new examples/index.csv", 1, "Could not make a project"),
        ("new other --rate 0", 1, "rate must be"),
        ("new other --rate nan", 1, "rate must be"),
        ("import nowhere examples/recordings", 1, "workbench new nowhere"),
        ("import study gone.csv", 1, "no file at gone.csv"),
        ("import study examples/labels.csv", 1, "reads as a person's head"),
        ("import study study", 1, "no logs in it"),
        ("import study examples/recordings --index gone.csv", 1, "no file at gone.csv"),
        ("import study examples/recordings --axes kinect", 1, "no Euler convention"),
        ("labels import study examples/labels.csv", 1, "not in the project: greeting"),
        ("labels import study examples/index.csv", 1, "no start or end"),
        ("labels export study out.doc", 1, ".tsv or .eaf"),
        ("labels export study out.csv --recording P9", 1, "no recording called 'P9'"),
        ("train study --attitude trust", 1, "Choose from: engagement"),
        ("train study --attitude engagement --features x", 1, "social, derived, raw"),
        ("train study --attitude engagement --name first", 1, "already is a model"),
        ("train study --attitude engagement --seed -1", 1, "seed"),
        ("predict study frist --out out.csv", 1, "Did you mean 'first'"),
        ("predict study first --out no/out.csv", 1, "Could not write"),
        ("predict study first --on nowhere --out out.csv", 1, "no project at nowhere"),
        ("compare study --attitude engagement --recipes slow", 1, "no recipe called 'slow'"),
        ("compare study --attitude engagement --report none/r.html", 1, "there is no folder"),
        ("compare study --attitude engagement --csv a.csv --jobs 0", 1, "jobs must be"),
        ("train study --attitude engagement --set units", 1, "as NAME=VALUE"),
        ("train study --attitude engagement --set units=many", 1, "must be a whole number"),
    ],
)
def test_a_mistake_gives_a_plain_message_and_changes_nothing(
    workbench, study, tmp_path, command, status, message
):
    before = contents(tmp_path)
    said = workbench(command, status=status)
    assert message in said.err
    assert said.out == ""
    assert contents(tmp_path) == before


def test_a_terminal_gets_a_progress_bar_on_standard_error(workbench, study, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    said = workbench("train study --attitude engagement")
    assert "Training" in said.err
    assert "%" in said.err
    assert "%" not in said.out


def test_every_argument_of_every_command_has_help():
    parsers = [parser()]
    for command in parsers:
        assert command.format_help()
        for action in command._actions:
            if isinstance(action.choices, dict):
                parsers += action.choices.values()
            else:
                assert action.help, f"{command.prog} {action.dest}"
    assert len(parsers) > 20


def test_ctrl_c_stops_without_a_traceback(workbench, study, monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(Project, "train", interrupted)
    assert "stopped" in workbench("train study --attitude engagement", status=130).err


def test_the_real_command_exits_with_one_line_and_no_traceback(tmp_path):
    done = in_a_process("train", tmp_path, "--attitude", "engagement")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_a_console_that_lacks_a_names_letters_still_gets_the_message(tmp_path):
    done = in_a_process("new", tmp_path / "視線", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stdout[:4]) == (0, "Made")


def test_merge_expands_a_wildcard_that_the_shell_left(workbench, study, tmp_path):
    for name in ("ana", "bo"):
        copy = Project.open(shutil.copytree(study.path, tmp_path / name))
        copy.label("P1_S1", "engagement", 0, 5, "high", annotator=name)
        (tmp_path / "handed-in").mkdir(exist_ok=True)
        copy.pack(tmp_path / "handed-in" / f"{name}.zip")
    assert "Added 2 spans" in workbench("merge study handed-in/*.zip").out
    assert [len(study.labels(annotator=name)) for name in ("ana", "bo")] == [1, 1]
    assert "*.rar, so nothing was merged" in workbench("merge study handed-in/*.rar", status=1).err


@pytest.mark.parametrize(
    "command, option", [("import p", "paths"), ("labels import p", "files"), ("merge p", "copies")]
)
@pytest.mark.parametrize(
    "typed, meant",
    [
        ("a?.csv", ["a1.csv", "a2.csv"]),
        ("b[1]*", ["b[1].csv"]),
        ("a[1].csv", ["a[1].csv"]),
        ("b?.csv", ["b?.csv"]),
        ("c*", ["c*"]),
    ],
)
def test_lists_of_files_take_wildcards_but_no_other_patterns(
    tmp_path, monkeypatch, command, option, typed, meant
):
    monkeypatch.chdir(tmp_path)
    for name in ("a2.csv", "a1.csv", "b[1].csv", "b1.csv", "b?.csv"):
        Path(name).touch()
    assert getattr(parser().parse_args([*command.split(), typed]), option) == meant
