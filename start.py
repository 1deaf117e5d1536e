"""Sets the workbench up in an environment of its own, then opens or tests it. It needs only Python.

python start.py [PROJECT] [--lab] ...    arguments go to `workbench open`
python start.py workbench [...]          runs any other command, as in `workbench doctor`
python start.py test [...]               arguments go to pytest, which uses all cores
python start.py wheels                   fills `wheels`, from which a copy sets up with no internet
"""

# This file keeps to the syntax of Python 3.7, which can then be told that it is too old.
from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
LOCK = ROOT / "requirements.lock"
WHEELS = ROOT / "wheels"
GUIDE = "docs/guides/installing.md"

# tests/test_wheels.py checks these limits against the wheels that the libraries offer.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
BEST_PYTHON = (3, 13)
"""The newest Python for which the paper's recipes have all their libraries."""
OLDEST_MACOS, OLDEST_GLIBC = (12,), (2, 28)
PROCESSORS = {"Windows": ["amd64"], "macOS": ["arm64", "x86_64"], "Linux": ["x86_64", "aarch64"]}

GIGABYTES, GIGABYTES_WITH_CUDA = 4, 10
"""The free space that a first set-up needs, for the libraries and their downloads."""
LONGEST_WINDOWS_ENVIRONMENT = 65
"""Windows allows a path 259 characters, and torch's files go 190 below the environment's folder."""

ON_ALL_CORES = ["--numprocesses", "auto", "--dist", "worksteal"]
CHECK_ENVIRONMENT = "import pip, start; start.check_computer(start.this_computer())"
INSTALLER = ["pip", "hatchling", "editables"]
# On Linux, PyPI's torch brings gigabytes for graphics cards, which nothing here uses.
TORCH_FOR_CPU = [
    *("torch", "--no-deps", "--index-url", "https://download.pytorch.org/whl/cpu"),
    *("--retries", "0", "--timeout", "10"),
]

LONG_PATHS = (
    "A path is too long for this system. Move the workbench to a folder with a short path. On "
    f"Windows, use a folder such as C:\\workbench, or switch on long paths, as {GUIDE} explains."
)
NOT_ALLOWED = (
    "A file could not be written. Close any workbench that is running, and keep the workbench in a "
    "folder of your own. An antivirus program, or a folder that syncs, can also lock files."
)
NO_WHEEL = (
    "The library named above has no ready-made package (wheel) for this Python on this system, in "
    f"the package index that pip uses. {GUIDE} lists the Pythons that suit each system."
)
NO_INDEX = (
    "pip's package index did not offer even pip itself, so something is blocking the index. Sign "
    "in to this network or try another, and check the index that `pip config list` shows."
)
NOT_FOUND = "No matching distribution|ResolutionImpossible"
# pip ends by saying that a library was not found even when the network failed, so the order counts.
CAUSES = {
    r"No space left|not enough space|quota exceeded": (
        "The disk is full. Free some space, on this folder's disk and on the disk that holds "
        "temporary files. Then run this again."
    ),
    r"Long Path|name too long|WinError 206": LONG_PATHS,
    r"OSError: \[(Errno (1|13|30)|WinError (5|32))\]|PermissionError": NOT_ALLOWED,
    r"CERTIFICATE_VERIFY_FAILED|SSLCertVerificationError": (
        "pip does not trust the download site's certificate. Check the computer's date. If this "
        "network inspects traffic, set PIP_CERT to its certificate file, or use another network."
    ),
    r"ProxyError|Tunnel connection failed": (
        "The network's proxy did not let pip through. Set HTTPS_PROXY to the proxy's address, with "
        "your name and password if it needs them, or use another network."
    ),
    r"connection broken|ConnectionError|timed out|incomplete-download|DO NOT MATCH THE HASHES": (
        "pip could not reach the download site, or lost the connection. Check the internet "
        "connection, and HTTPS_PROXY if this network has a proxy. Then run this again."
    ),
}


class SetUpError(Exception):
    """Setting up failed. The message says what to do."""


class Computer(NamedTuple):
    """What decides which wheels can be installed.

    Attributes:
        system: `Windows`, `macOS`, `Linux`, or another system's name.
        release: The version of macOS, or of glibc on Linux. Otherwise it is empty.
        processor: The processor that this Python was built for, which may be an emulated one.
        python: Python's major and minor version.
        build: What is unusual about this Python, such as `32-bit`. Otherwise it is empty.
    """

    system: str
    release: tuple[int, ...]
    processor: str
    python: tuple[int, ...]
    build: str = ""


def main(arguments: list[str]) -> int:
    """Set up, then run what the arguments ask for, and return the exit status."""
    testing = arguments[:1] == ["test"]
    try:
        computer = this_computer()
        python = set_up(computer, for_tests=testing)
        if arguments == ["wheels"]:
            gather_wheels(computer, python)
            return 0
    except (SetUpError, OSError) as error:
        print(f"\nstart.py: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nstart.py: stopped. Run it again to carry on.", file=sys.stderr)
        return 130
    if testing:
        os.chdir(ROOT)
        return hand_over(python, ["-m", "pytest", *ON_ALL_CORES, *arguments[1:]])
    command = arguments[1:] if arguments[:1] == ["workbench"] else ["open", *arguments]
    return hand_over(python, ["-P", "-m", "workbench", *command])


def set_up(computer: Computer, *, for_tests: bool) -> Path:
    """Install whatever is missing, and return the environment's Python.

    A stamp, written last, lets the next start skip all of it. An environment whose Python is
    suitable is kept, whichever Python runs this file.
    """
    venv = environment_folder(computer)
    python = venv / ("Scripts/python.exe" if computer.system == "Windows" else "bin/python")
    stamp, wanted = venv / ("installed-for-tests" if for_tests else "installed"), fingerprint()
    if stamp.is_file() and stamp.read_text() == wanted and succeeds([python, "-c", ""]):
        return python

    suitable = succeeds([python, "-B", "-c", CHECK_ENVIRONMENT])
    if not suitable:
        check_computer(computer)
        check_venv_module()
        check_space(venv, GIGABYTES)
    check_writable(venv)
    print("Setting up the workbench. This takes a few minutes, the first time only.", flush=True)
    if not suitable:
        if not has_paper_recipes(computer):
            print(
                "The recipes called `paper` cannot be trained with this Python on this system, as "
                f"some of their libraries are not made for it. The others work. See {GUIDE}."
            )
        step(f"1 of 4: making {venv}", [sys.executable, "-m", "venv", "--clear", venv])

    install, offline = pip(python, "install"), WHEELS.is_dir() and not for_tests
    no_installer, no_library = NO_INDEX, NO_WHEEL
    if offline:
        install += ["--no-index", "--find-links", WHEELS.name]
        no_installer = no_library = (
            f"The files in {WHEELS} suit one system and one version of Python. Get those for "
            "yours, or move that folder away to use the internet."
        )
    step("2 of 4: fetching the installer", [*install, *INSTALLER], no_installer)
    print("\nStep 3 of 4: choosing PyTorch", flush=True)
    if computer.system == "Linux" and not offline and not succeeds([*install, *TORCH_FOR_CPU]):
        print("Its own site could not be used. It will come from pip's usual index, and be larger.")
        check_space(venv, GIGABYTES_WITH_CUDA)
    install += ["--no-build-isolation", "-e", ".[dev]" if for_tests else "."]
    step("4 of 4: installing the libraries", install, no_library)
    for done in {stamp, venv / "installed"}:
        done.write_text(wanted)
    print(
        f"\nThe workbench is set up in {venv}.\nTo run one of its commands, such as `workbench "
        "doctor`, type: python start.py workbench doctor\n",
        flush=True,
    )
    return python


def gather_wheels(computer: Computer, python: Path) -> None:
    """Download every library into `wheels`, for this system and this version of Python.

    The folder appears only when it is complete.
    """
    partial = WHEELS.with_suffix(".part")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    gather = [*pip(python, "wheel"), "--wheel-dir", partial, "--find-links", partial]
    if computer.system == "Linux":
        succeeds([*gather, *TORCH_FOR_CPU])
    step("1 of 1: gathering wheels", [*gather, "--no-build-isolation", *INSTALLER, "."])
    shutil.rmtree(WHEELS, ignore_errors=True)
    partial.rename(WHEELS)
    print(f"Copy {ROOT}, with {WHEELS.name} and without .venv, to each machine.")


def this_computer() -> Computer:
    """Describe this computer and the Python that is running."""
    system, release, processor = platform.system(), "", platform.machine()
    if system == "Windows":
        # On ARM, `platform.machine` may name the real processor even to an x64 Python.
        processor = sysconfig.get_platform().replace("win-", "")
    elif system == "Darwin":
        # A Python that was built for an old macOS is told that every later one is 10.16.
        system, release = "macOS", platform.mac_ver()[0]
        if release.startswith("10.16"):
            release = str(int(platform.release().split(".")[0]) - 9)
    elif platform.libc_ver()[0] == "glibc":
        release = platform.libc_ver()[1]
    builds = {
        platform.python_implementation(): sys.implementation.name != "cpython",
        "32-bit": sys.maxsize < 2**32,
        "free-threaded": sysconfig.get_config_var("Py_GIL_DISABLED"),
        "MinGW": processor.startswith("mingw"),
    }
    build = next((name for name, applies in builds.items() if applies), "")
    numbers = tuple(map(int, re.findall(r"\d+", release)[:2]))
    return Computer(system, numbers, processor, sys.version_info[:2], build)


def newest_python(computer: Computer) -> tuple[int, ...]:
    """Return the newest Python that has wheels here. On older Macs, onnxruntime sets the limit."""
    if computer.system == "macOS" and computer.release < (13,):
        return (3, 12)
    return (3, 13) if is_older_mac(computer) else NEWEST_PYTHON


def is_older_mac(computer: Computer) -> bool:
    """Return whether this is a Mac that the newest libraries, and torch, have no wheels for."""
    return computer.system == "macOS" and (
        computer.release < (14,) or computer.processor != "arm64"
    )


def has_paper_recipes(computer: Computer) -> bool:
    """Return whether pyproject.toml installs all the libraries of the paper's recipes here."""
    return computer.python <= BEST_PYTHON and not is_older_mac(computer)


def check_computer(computer: Computer) -> None:
    """Refuse a system or a Python for which some library that is needed has no wheel."""
    system, release, processor, python, build = computer
    newest = newest_python(computer)
    best = dotted(min(newest, BEST_PYTHON))
    command = f"py -{best}" if system == "Windows" else f"python{best}"
    kind = ', with the "Windows installer (64-bit)"' if system == "Windows" else ""
    source = "python.org or your system's packages" if system == "Linux" else "python.org"
    advice = f"Install Python {best} from {source}{kind}. Then run: {command} start.py"
    elsewhere = f"{GUIDE} lists the systems that it runs on, and how to share another computer's."
    if build:
        raise SetUpError(f"The libraries are not made for a {build} Python like this. {advice}")
    if (system, processor) == ("Windows", "arm64"):
        raise SetUpError(
            "The libraries are not made for the ARM64 build of Python, but Windows 11 on ARM also "
            f"runs the x64 build. Uninstall this Python. {advice}"
        )
    if processor not in PROCESSORS.get(system, []):
        raise SetUpError(f"The workbench does not run on {system} for {processor}. {elsewhere}")
    if system == "macOS" and release < OLDEST_MACOS:
        raise SetUpError(
            f"The workbench needs macOS {dotted(OLDEST_MACOS)} or later, and this is "
            f"{dotted(release)}. {elsewhere}"
        )
    if system == "Linux" and release < OLDEST_GLIBC:
        raise SetUpError(
            f"The workbench needs a Linux with glibc {dotted(OLDEST_GLIBC)} or later, and this one "
            f"has {dotted(release) or 'no glibc'}. {elsewhere}"
        )
    if not OLDEST_PYTHON <= python <= newest:
        raise SetUpError(
            f"On this computer the workbench needs Python {dotted(OLDEST_PYTHON)} to "
            f"{dotted(newest)}, and this is {dotted(python)}. {advice}"
        )


def check_venv_module() -> None:
    """Refuse a Python that cannot make an environment, as Debian's cannot at first."""
    if not (find_spec("venv") and find_spec("ensurepip")):
        raise SetUpError(
            "This Python lacks its venv module. On Debian or Ubuntu, get it with: "
            f"sudo apt install python{dotted(sys.version_info[:2])}-venv"
        )


def check_writable(venv: Path) -> None:
    """Refuse an environment whose folder cannot be written."""
    folder = nearest_folder(venv)
    # `tempfile` is not used, since on Windows it tries names almost for ever in such a folder.
    trial = folder / f"trial-{os.getpid()}"
    try:
        trial.touch()
        trial.unlink()
    except OSError as error:
        raise SetUpError(
            f"Nothing can be written in {folder} ({error.strerror}). Copy the workbench to a "
            "folder of your own, and run it there."
        ) from error


def check_space(venv: Path, gigabytes: int) -> None:
    """Refuse a disk that has too little room for the environment, or for pip's downloads."""
    downloads = Path(tempfile.gettempdir())
    for folder, needed in (nearest_folder(venv), gigabytes), (downloads, gigabytes // 4):
        free = shutil.disk_usage(folder).free / 1e9
        if free < needed:
            raise SetUpError(
                f"Setting up needs {needed} GB on the disk that holds {folder}, which has "
                f"{free:.1f} GB free. Free some space, then run this again."
            )


def nearest_folder(path: Path) -> Path:
    """Return `path` if it exists, and otherwise the nearest folder above it that does."""
    return next(folder for folder in (path, *path.parents) if folder.is_dir())


def environment_folder(computer: Computer) -> Path:
    """Return `.venv`, or a folder in the user's home if Windows would find its paths too long."""
    beside = ROOT / ".venv"
    if computer.system != "Windows" or allows_long_paths():
        return beside
    # It is not in AppData, which the Microsoft Store's Python redirects to a long path.
    name = f"workbench-{hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:6]}"
    for folder in beside, Path.home() / ".venvs" / name:
        if len(str(folder)) <= LONGEST_WINDOWS_ENVIRONMENT:
            return folder
    raise SetUpError(LONG_PATHS)


def allows_long_paths() -> bool:
    """Return whether Windows has been told to allow paths of over 259 characters."""
    if sys.platform == "win32":
        import winreg

        name = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, name) as key:
                return winreg.QueryValueEx(key, "LongPathsEnabled")[0] == 1
        except OSError:
            pass
    return False


def dotted(version: tuple[int, ...]) -> str:
    """Return a version as it is written, such as `3.13`."""
    return ".".join(map(str, version))


def pip(python: Path, command: str) -> list[str | Path]:
    """Return a pip command that keeps to the lock file's versions, and never compiles a library."""
    options = ["--disable-pip-version-check", "--only-binary", ":all:", "-c", LOCK.name]
    return [python, "-m", "pip", command, *options]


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


def step(title: str, command: list[str | Path], if_not_found: str = NO_WHEEL) -> None:
    """Announce and run one step of the set-up. If it fails, raise an error that gives the cause.

    `if_not_found` is the cause when nothing else explains why pip did not find a library.
    """
    print(f"\nStep {title}", flush=True)
    errors = ""
    # Only the errors are read, so that pip still draws its progress bars.
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, errors="replace") as process:
        for line in process.stderr or ():
            print(line, end="", file=sys.stderr, flush=True)
            errors += line
    if process.returncode != 0:
        raise SetUpError(f"Step {title} failed.\n{cause_of(errors, if_not_found)}")


def cause_of(errors: str, if_not_found: str = NO_WHEEL) -> str:
    """Return the cause of a failure, and what to do about it, from what pip wrote as errors."""
    causes = {**CAUSES, NOT_FOUND: if_not_found}
    found = (cause for pattern, cause in causes.items() if re.search(pattern, errors))
    return next(found, f"The reason is in the lines above. {GUIDE} may help.")


def hand_over(python: Path, arguments: list[str]) -> int:
    """Become the environment's Python, so that stopping this process stops the server."""
    command = [str(python), *arguments]
    if os.name != "nt":
        os.execv(python, command)
    try:
        return subprocess.run(command).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
