"""The product as a user installs it, with no checkout in sight."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
_PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
_OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture(params=["folder", "git"])
def wheel(request, tmp_path, unavailable):
    if request.param == "git" and not (ROOT / ".git").exists():
        unavailable("This copy is not a git checkout.")
    source = f"git+{ROOT.as_uri()}" if request.param == "git" else ROOT
    subprocess.run([*_PIP, "wheel", *_OFFLINE, "--wheel-dir", tmp_path, source], check=True)
    return next(tmp_path.glob("*.whl"))


@pytest.mark.draws_3d
def test_an_installed_copy_opens_the_sample(wheel, tmp_path, serve, visit):
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    packages = {name for name in top_level if not name.endswith((".dist-info", ".data"))}
    assert packages == {"workbench", "workbench_jupyter"}
    runtimes = (file for file in (ROOT / "runtimes").rglob("*") if file.is_file())
    shipped = {f"workbench/{file.relative_to(ROOT).as_posix()}" for file in runtimes}
    assert shipped and shipped <= set(zipfile.ZipFile(wheel).namelist())

    # The libraries are borrowed, to save a download. A path file does not pass on the path files
    # in the folder that it names, so the checkout's own editable install stays out of reach.
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    (Path(paths["purelib"]) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (home / "share").symlink_to(Path(sys.prefix) / "share")
    python = Path(paths["scripts"]) / "python"
    subprocess.run([*_PIP, "--python", python, "install", *_OFFLINE, "-I", wheel], check=True)

    for name in ("voila.py", "jupyter_server_config.d/workbench.json"):
        assert (home / "etc/jupyter" / name).is_file()

    server = serve(
        command=[python.with_name("workbench")],
        environment={"WORKBENCH_SAMPLE": str(tmp_path / "sample"), "PYTHONPATH": ""},
    )
    designer = visit(server)
    designer.sees("P01_S1")
    expect(designer.find(".wb-list")).to_contain_text("38 recordings")
    assert Path(server.kernels()[0].cwd()).is_relative_to(home)
