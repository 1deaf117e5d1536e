"""The product as a user installs it, with no checkout in sight."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.environments import borrowing_environment, run_commands
from tests.recordings import small_project
from workbench.detectors.optional_libraries import OPTIONAL_LIBRARIES
from workbench.games.engines import GAME_ENGINES

ROOT = Path(__file__).parents[2]
_PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
_OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def installed(source, home, without=()):
    python = borrowing_environment(home, [*without, "body_language_workbench"])
    subprocess.run([*_PIP, "--python", python, "install", *_OFFLINE, source], check=True)
    return python


def check_the_main_job(python, folder):
    source = small_project(folder / "source")
    (folder / "logs").mkdir()
    for name, recording in source.recordings.items():
        recording.to_frame().to_csv(folder / f"logs/{name}.csv", index=False)
    labels = source.labels()
    labels.to_csv(folder / "labels.csv", index=False)

    commands = [
        "new study",
        "import study logs",
        "labels import study labels.csv",
        "train study --attitude engagement --name first",
        "predict study first --out predictions.csv",
        *(f"export --for {name} study first {name}" for name in ("unity", "godot", "web")),
    ]
    for command, (status, said) in zip(
        commands, run_commands(python, folder, commands), strict=True
    ):
        assert status == 0, (command, said)

    predictions = pd.read_csv(folder / "predictions.csv")
    frames = predictions.merge(labels, on="recording", suffixes=("", " labelled"))
    frames = frames.query("start <= time < end")
    assert (frames["value"] == frames["value labelled"]).mean() > 0.9
    for name, engine in GAME_ENGINES.items():
        assert (folder / name / engine.own_file).is_file()
        assert json.loads((folder / name / "detector.json").read_text())["model"] == "first"


def test_a_git_url_runs_the_main_job(tmp_path, unavailable):
    if not (ROOT / ".git").exists():
        unavailable("This copy is not a git checkout.")
    check_the_main_job(installed(f"git+{ROOT.as_uri()}", tmp_path / "environment"), tmp_path)


@pytest.mark.draws_3d
def test_a_wheel_runs_the_main_job_and_every_page_even_without_torch(tmp_path, serve, browser):
    subprocess.run([*_PIP, "wheel", *_OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    packages = {name for name in top_level if not name.endswith((".dist-info", ".data"))}
    assert packages == {"workbench", "workbench_jupyter"}
    runtimes = (file for file in (ROOT / "runtimes").rglob("*") if file.is_file())
    shipped = {f"workbench/{file.relative_to(ROOT).as_posix()}" for file in runtimes}
    assert shipped and shipped <= set(zipfile.ZipFile(wheel).namelist())

    home = tmp_path / "environment"
    python = installed(wheel, home, without=OPTIONAL_LIBRARIES)
    for name in ("voila.py", "jupyter_server_config.d/workbench.json"):
        assert (home / "etc/jupyter" / name).is_file()
    check_the_main_job(python, tmp_path)

    server = serve(
        command=[python.with_name("workbench")],
        environment={"WORKBENCH_SAMPLE": str(tmp_path / "sample"), "PYTHONPATH": ""},
    )
    designer = Designer(browser, server.address)
    try:
        designer.page.goto(server.address)
        designer.button("Try the sample").click()
        designer.sees("P01_S1")
        expect(designer.find(".wb-list")).to_contain_text("38 recordings")
        assert Path(server.kernels()[0].cwd()).is_relative_to(home)
        designer.page.get_by_label("Recipe", exact=True).first.select_option("paper")
        designer.button("Train now").click()
        expect(designer.find(".wb-pages")).to_contain_text("libraries that are not installed")
        for tab in (
            designer.page.get_by_role("navigation", name="Pages").get_by_role("button").all()
        ):
            tab.click()
            designer.find(".wb-pages:visible > :not([hidden]) button:visible").wait_for()
    finally:
        designer.leave()
    assert not designer.complaints
