"""Sets the workbench up in `.venv`, then opens it or tests it. It needs only Python.

python start.py [PROJECT] [--lab] ...    arguments go to `workbench open`
python start.py test [...]               arguments go to pytest, which uses all cores
python start.py wheels                   fills `wheels`, from which a copy sets up with no internet
"""

# So that an old Python gets as far as being told that it is too old.
from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
LOCK = ROOT / "requirements.lock"
VENV = ROOT / ".venv"
WHEELS = ROOT / "wheels"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

ON_ALL_CORES = ["--numprocesses", "auto", "--dist", "worksteal"]
INSTALLER = ["pip", "hatchling", "editables"]
ADVICE = "Check the internet connection and the free disk space, then run this again."
# On Linux, PyPI's torch brings gigabytes for graphics cards, which nothing here uses.
TORCH_FOR_CPU = [
    *("torch", "--no-deps", "--index-url", "https://download.pytorch.org/whl/cpu"),
    *("--retries", "0", "--timeout", "10"),
]


class SetUpError(Exception):
    """Setting up failed. The message says what to do."""


def main(arguments: list[str]) -> int:
    """Set up, then run what the arguments ask for, and return the exit status."""
    testing = arguments[:1] == ["test"]
    try:
        set_up(for_tests=testing)
        if arguments == ["wheels"]:
            gather_wheels()
            return 0
    except (SetUpError, OSError) as error:
        print(f"start.py: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nstart.py: stopped. Run it again to carry on.", file=sys.stderr)
        return 130
    if testing:
        os.chdir(ROOT)
        return hand_over(["-m", "pytest", *ON_ALL_CORES, *arguments[1:]])
    return hand_over(["-P", "-m", "workbench", "open", *arguments])


def set_up(*, for_tests: bool) -> None:
    """Install whatever is missing. A stamp, written last, lets the next start skip all of it."""
    if sys.version_info < OLDEST_PYTHON:
        raise SetUpError(
            f"The workbench needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
            "Get it from python.org."
        )
    stamp = VENV / ("installed-for-tests" if for_tests else "installed")
    wanted = fingerprint()
    working = succeeds([PYTHON, "-c", ""])
    if working and stamp.is_file() and stamp.read_text() == wanted:
        return

    print("Setting up the workbench. This takes a few minutes, the first time only.", flush=True)
    if not (working and succeeds([PYTHON, "-c", "import pip"])):
        step(
            f"1 of 4: making {VENV}",
            [sys.executable, "-m", "venv", "--clear", VENV],
            "On Debian or Ubuntu, install the python3-venv package first.",
        )
    install, advice, offline = pip("install"), ADVICE, WHEELS.is_dir() and not for_tests
    if offline:
        install += ["--no-index", "--find-links", WHEELS.name]
        advice = (
            f"The files in {WHEELS} suit one system and one version of Python. Get those for "
            "yours, or move that folder away to use the internet."
        )
    step("2 of 4: fetching the installer", [*install, *INSTALLER], advice)
    print("\nStep 3 of 4: fetching PyTorch", flush=True)
    if sys.platform == "linux" and not offline and not succeeds([*install, *TORCH_FOR_CPU]):
        print("Its own site did not answer, so it will come from pip's usual index, and be larger.")
    step(
        "4 of 4: installing the libraries",
        [*install, "--no-build-isolation", "-e", ".[dev]" if for_tests else "."],
        advice,
    )
    for done in {stamp, VENV / "installed"}:
        done.write_text(wanted)


def gather_wheels() -> None:
    """Download every library into `wheels`, for this system and this version of Python.

    The folder appears only when it is complete.
    """
    partial = WHEELS.with_suffix(".part")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    gather = [*pip("wheel"), "--wheel-dir", partial, "--find-links", partial]
    if sys.platform == "linux":
        succeeds([*gather, *TORCH_FOR_CPU])
    step("1 of 1: gathering wheels", [*gather, "--no-build-isolation", *INSTALLER, "."], ADVICE)
    shutil.rmtree(WHEELS, ignore_errors=True)
    partial.rename(WHEELS)
    print(f"Copy {ROOT}, with {WHEELS.name} and without {VENV.name}, to each machine.")


def pip(command: str) -> list[str | Path]:
    """Return a pip command that keeps to the lock file's versions."""
    return [PYTHON, "-m", "pip", command, "--disable-pip-version-check", "-c", LOCK.name]


def fingerprint() -> str:
    """Return a hash that changes when the dependencies do, or when the folder is moved."""
    parts = LOCK.read_bytes(), (ROOT / "pyproject.toml").read_bytes(), os.fsencode(ROOT)
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def succeeds(command: list[str | Path]) -> bool:
    """Run a command silently, and return whether it succeeded."""
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 0
    except OSError:
        return False


def step(title: str, command: list[str | Path], advice: str) -> None:
    """Announce and run one step of the set-up. If it fails, raise an error with `advice`."""
    print(f"\nStep {title}", flush=True)
    if subprocess.run(command, cwd=ROOT).returncode != 0:
        raise SetUpError(f"Step {title} failed, for the reason above. {advice}")


def hand_over(arguments: list[str]) -> int:
    """Become the environment's Python, so that stopping this process stops the server."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    try:
        return subprocess.run(command).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
