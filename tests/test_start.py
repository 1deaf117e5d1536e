import ast
import os
import shutil
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import start
from start import Computer, SetUpError

LINUX = Computer("Linux", (2, 36), "x86_64", (3, 11))
WINDOWS = Computer("Windows", (), "amd64", (3, 13))


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """Runs the set-up on a copy of its inputs, noting each step's command instead of running it."""
    for name in ("pyproject.toml", start.LOCK.name):
        shutil.copy(start.ROOT / name, tmp_path)
    places = {"ROOT": tmp_path, "LOCK": tmp_path / start.LOCK.name, "WHEELS": tmp_path / "wheels"}
    for name, value in places.items():
        monkeypatch.setattr(start, name, value)
    noted = []

    def step(title, command, if_not_found=""):
        noted.append(command)
        if "venv" in command:
            shutil.rmtree(command[-1], ignore_errors=True)
            (command[-1] / "bin").mkdir(parents=True)
            (command[-1] / "bin/python").touch()

    monkeypatch.setattr(start, "step", step)
    monkeypatch.setattr(start, "succeeds", lambda command: command[0].exists())
    monkeypatch.setattr(start, "this_computer", lambda: LINUX)
    with_free_gigabytes(monkeypatch, 100)
    return noted


def with_free_gigabytes(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=free * 1e9))


def targets(steps):
    return [command[-1] for command in steps]


def test_libraries_are_installed_again_only_when_they_change(steps):
    start.set_up(LINUX, for_tests=False)
    start.set_up(LINUX, for_tests=False)
    assert targets(steps).count(".") == 1
    start.set_up(LINUX, for_tests=True)
    start.set_up(LINUX, for_tests=True)
    assert targets(steps).count(".[dev]") == 1
    start.LOCK.write_text("numpy==2.2.0")
    start.set_up(LINUX._replace(python=(3, 15)), for_tests=False)
    assert targets(steps).count(".") == 2
    assert targets(steps).count(start.ROOT / ".venv") == 1
    assert all("--only-binary" in command for command in steps if "pip" in command)


def test_a_broken_environment_is_made_again(steps):
    start.set_up(LINUX, for_tests=False).unlink()
    start.set_up(LINUX, for_tests=False)
    assert targets(steps).count(start.ROOT / ".venv") == 2


def test_a_folder_of_wheels_is_gathered_and_then_used_instead_of_any_index(steps):
    assert start.main(["wheels"]) == 0 and start.WHEELS.is_dir()
    steps.clear()
    (start.ROOT / ".venv/installed").unlink()
    start.set_up(LINUX, for_tests=False)
    assert len(steps) == 2 and all("--no-index" in command for command in steps)


def test_arguments_are_passed_on(steps, monkeypatch):
    monkeypatch.setattr(start, "hand_over", lambda python, arguments: arguments)
    monkeypatch.chdir(os.curdir)
    assert start.main(["mine", "--lab"])[-4:] == ["workbench", "open", "mine", "--lab"]
    assert start.main(["workbench", "doctor"])[-3:] == ["-m", "workbench", "doctor"]
    assert start.main(["test", "-x"]) == ["-m", "pytest", *start.ON_ALL_CORES, "-x"]


def test_python_3_7_can_read_the_file():
    ast.parse(Path(start.__file__).read_text(), feature_version=(3, 7))


def test_the_tests_own_environment_is_found_suitable():
    assert start.succeeds([sys.executable, "-c", start.CHECK_ENVIRONMENT])


@pytest.mark.parametrize(
    ("computer", "said"),
    [
        (LINUX._replace(python=(3, 9)), "3.11 to 3.14, and this is 3.9"),
        (WINDOWS._replace(python=(3, 15)), "py -3.13 start.py"),
        (WINDOWS._replace(processor="win32", build="32-bit"), "installer (64-bit)"),
        (WINDOWS._replace(processor="arm64"), "also runs the x64 build"),
        (LINUX._replace(build="free-threaded"), "a free-threaded Python"),
        (LINUX._replace(processor="riscv64"), "does not run on Linux for riscv64"),
        (LINUX._replace(system="FreeBSD"), "does not run on FreeBSD"),
        (LINUX._replace(release=(2, 17)), "glibc 2.28 or later, and this one has 2.17"),
        (LINUX._replace(release=()), "has no glibc"),
        (Computer("macOS", (11, 7), "x86_64", (3, 12)), "macOS 12 or later, and this is 11.7"),
        (Computer("macOS", (12, 7), "x86_64", (3, 13)), "python3.12 start.py"),
        (Computer("macOS", (15, 1), "x86_64", (3, 14)), "3.11 to 3.13, and this is 3.14"),
    ],
)
def test_an_unsuitable_computer_is_told_so_before_any_step(
    steps, monkeypatch, capsys, computer, said
):
    monkeypatch.setattr(start, "this_computer", lambda: computer)
    monkeypatch.setattr(start, "allows_long_paths", lambda: True)
    assert start.main([]) == 1
    assert said in capsys.readouterr().err and not steps


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"system": "Windows", "machine": "ARM64"}, ("Windows", (), "amd64")),
        ({"mac_ver": ("13.6.1", "", "")}, ("macOS", (13, 6), "arm64")),
        ({"mac_ver": ("10.16", "", ""), "release": "21.6.0"}, ("macOS", (12,), "arm64")),
        ({"system": "Linux", "libc_ver": ("musl", "1.2.5")}, ("Linux", (), "arm64")),
    ],
)
def test_a_computer_is_described_as_pip_sees_it(monkeypatch, answers, expected):
    for name, answer in ({"system": "Darwin", "machine": "arm64"} | answers).items():
        monkeypatch.setattr(start.platform, name, lambda answer=answer: answer)
    monkeypatch.setattr(start.sysconfig, "get_platform", lambda: "win-amd64")
    assert start.this_computer() == Computer(*expected, sys.version_info[:2])


def test_a_full_disk_a_missing_venv_module_and_a_locked_folder_are_found_first(steps, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(SetUpError, match="Nothing can be written"):
        start.set_up(LINUX, for_tests=False)
    with_free_gigabytes(monkeypatch, 1.5)
    with pytest.raises(SetUpError, match=r"needs 4 GB .* has 1\.5 GB free"):
        start.set_up(LINUX, for_tests=False)
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SetUpError, match=r"apt install python3\.\d+-venv"):
        start.set_up(LINUX, for_tests=False)
    assert not steps


def test_a_computer_without_the_papers_libraries_is_told_so_and_set_up(steps, capsys):
    start.set_up(Computer("macOS", (13, 6), "arm64", (3, 13)), for_tests=False)
    assert "`paper` cannot be trained" in capsys.readouterr().out and targets(steps)[-1] == "."


def test_on_windows_a_deep_folder_gets_its_environment_in_the_home_folder(monkeypatch):
    def environment(root, home="C:/Users/designer", computer=WINDOWS, long_paths=False):
        monkeypatch.setattr(start, "ROOT", Path(root))
        monkeypatch.setattr(Path, "home", lambda: Path(home))
        monkeypatch.setattr(start, "allows_long_paths", lambda: long_paths)
        return start.environment_folder(computer)

    deep = "C:/Users/designer/Downloads/body-language-workbench-main/body-language-workbench-main"
    assert environment("C:/workbench") == Path("C:/workbench/.venv")
    assert environment(deep).parent == Path("C:/Users/designer/.venvs")
    assert environment(deep) != environment(f"{deep} (2)")
    assert environment(deep, long_paths=True) == Path(deep, ".venv")
    assert environment(deep, computer=LINUX) == Path(deep, ".venv")
    with pytest.raises(SetUpError, match="too long"):
        environment(deep, home=deep)


def test_the_limit_on_windows_leaves_room_for_the_longest_installed_path():
    libraries = Path(start.sysconfig.get_path("purelib"))
    lines = (line for f in libraries.glob("*/RECORD") for line in f.read_text("utf-8").splitlines())
    longest = max(len(line.split(",")[0]) for line in lines if ".pyc," not in line)
    assert start.LONGEST_WINDOWS_ENVIRONMENT + len("/Lib/site-packages/") + longest <= 259


RETRYING = "WARNING: Retrying (Retry(total=0)) after connection broken by "
NOT_FOUND = "\nERROR: ResolutionImpossible: for help visit"
OS_ERROR = "ERROR: Could not install packages due to an OSError: "


@pytest.mark.parametrize(
    ("errors", "cause"),
    [
        (f"{RETRYING}'ReadTimeoutError(\"Read timed out.\")'{NOT_FOUND}", "could not reach"),
        (f"{RETRYING}'ProxyError('Cannot connect to proxy.'{NOT_FOUND}", "proxy did not let"),
        (f"{RETRYING}'OSError('Tunnel connection failed: 407{NOT_FOUND}", "proxy did not let"),
        (f"{RETRYING}'SSLError(SSLCertVerificationError(1, {NOT_FOUND}", "certificate"),
        (f"{RETRYING}'NewConnectionError(\n{OS_ERROR}[Errno 28] No space left on", "disk is full"),
        (f"{OS_ERROR}[Errno 13] Permission denied: 'numpy'", "could not be written"),
        (f"{OS_ERROR}[WinError 32] The process cannot access the file", "could not be written"),
        (f"{OS_ERROR}[Errno 2]\nHINT: does not have Windows Long Path support", "too long"),
        ("ERROR: Something else", "in the lines above"),
    ],
)
def test_the_cause_is_read_from_pips_errors(errors, cause):
    assert cause in start.cause_of(errors)


def test_the_real_pip_tells_no_connection_from_no_wheel_and_builds_nothing(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or "PIP_" in name]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    [pin] = [line for line in start.LOCK.read_text().splitlines() if line.startswith("segno==")]
    (tmp_path / f"{pin.replace('==', '-')}.tar.gz").touch()
    download = [*start.pip(Path(sys.executable), "download"), "segno", "--dest", tmp_path]
    with pytest.raises(SetUpError, match="no ready-made package"):
        start.step("1", [*download, "--no-index", "--find-links", tmp_path])
    with socket.socket() as closed, pytest.raises(SetUpError, match="could not reach"):
        closed.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{closed.getsockname()[1]}"
        start.step("1", [*download, "--index-url", index, "--retries", "1"])
