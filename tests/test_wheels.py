"""The package and the lock file need no compiler on any system that start.py accepts."""

import subprocess
import sys
import tomllib
from itertools import product

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

import start
from workbench.detectors.optional_libraries import OPTIONAL_LIBRARIES

PYPROJECT = tomllib.loads((start.ROOT / "pyproject.toml").read_text())
DECLARED = PYPROJECT["project"]["dependencies"] + PYPROJECT["dependency-groups"]["installer"]
LOCKED = [line for line in start.LOCK.read_text().splitlines() if not line.startswith("#")]

SYSTEMS = {
    "Linux": ("Linux", (2, 28), "x86_64"),
    "Linux on ARM": ("Linux", (2, 28), "aarch64"),
    "Windows": ("Windows", (), "amd64"),
    "Apple silicon 14": ("macOS", (14, 0), "arm64"),
    "Apple silicon 13": ("macOS", (13, 0), "arm64"),
    "Apple silicon 12": ("macOS", (12, 0), "arm64"),
    "Intel Mac 15": ("macOS", (15, 0), "x86_64"),
    "Intel Mac 13": ("macOS", (13, 0), "x86_64"),
    "Intel Mac 12": ("macOS", (12, 0), "x86_64"),
}
PYTHONS = [(3, 11), (3, 12), (3, 13), (3, 14)]
LEFT_OUT = {
    *product(["Apple silicon 13", "Intel Mac 15", "Intel Mac 13"], [(3, 14)]),
    *product(["Apple silicon 12", "Intel Mac 12"], [(3, 13), (3, 14)]),
}
"""Where onnxruntime has no wheel. docs/guides/installing.md has the same table."""


def applies(marker, computer):
    system, release, processor, python, _ = computer
    kernel = release[0] + 9 if system == "macOS" else 0
    values = {
        "sys_platform": {"Linux": "linux", "Windows": "win32", "macOS": "darwin"}[system],
        "os_name": "nt" if system == "Windows" else "posix",
        "platform_machine": "AMD64" if processor == "amd64" else processor,
        "platform_version": f"Darwin Kernel Version {kernel}.6.0: Mon Jul 29" if kernel else "",
        "python_version": start.dotted(python),
        "python_full_version": f"{start.dotted(python)}.9",
    }
    return not marker or marker.evaluate(values)


def applying(lines, computer):
    """Return the requirements that apply to a computer, without their markers."""
    wanted = (r for r in map(Requirement, lines) if applies(r.marker, computer))
    return [f"{r.name}{r.specifier}" for r in wanted]


def wheel_tags(computer):
    """Return the tags of the wheels that a computer can install."""
    system, release, processor, python, _ = computer
    if system == "macOS":
        platforms = list(tags.mac_platforms(release, processor))
    elif system == "Linux":
        kinds = ["1", "2010", "2014", *(f"_2_{minor}" for minor in range(release[1] + 1))]
        platforms = [f"manylinux{kind}_{processor}" for kind in kinds]
    else:
        platforms = [f"win_{processor}"]
    name = f"cp3{python[1]}"
    return {
        *tags.cpython_tags(python, [name], platforms),
        *tags.compatible_tags(python, name, platforms),
    }


@pytest.fixture
def resolved(unavailable):
    """Each library's pin, marker and wheels' tags, from resolving the ranges within the lock file.

    One resolution serves all systems. It is quicker than one for each, and uv's made-up platforms
    have no `platform_version`, by which the markers tell the releases of macOS apart.
    """
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"]
    command += ["--group", "installer", "--constraints", start.LOCK.name, "--universal"]
    command += ["--python", sys.executable, "--python-version", "3.11", "--format", "pylock.toml"]
    answer = subprocess.run(command, cwd=start.ROOT, capture_output=True, text=True)
    if "Failed to fetch" in answer.stderr or "network was disabled" in answer.stderr:
        unavailable(f"uv cannot reach the package index: {answer.stderr}")
    assert answer.returncode == 0, answer.stderr
    libraries = []
    for library in tomllib.loads(answer.stdout)["packages"]:
        files = [w.get("name") or w["url"].split("/")[-1] for w in library.get("wheels", [])]
        offered = {tag for file in files for tag in parse_wheel_filename(file)[3]}
        marker = Marker(library["marker"]) if "marker" in library else None
        libraries.append((f"{library['name']}=={library['version']}", marker, offered))
    return libraries


def test_the_ranges_and_the_lock_file_resolve_to_wheels(resolved):
    for name, python in product(SYSTEMS, PYTHONS):
        computer = start.Computer(*SYSTEMS[name], python)
        needed = {pin: offered for pin, marker, offered in resolved if applies(marker, computer)}
        assert set() < needed.keys() <= set(applying(LOCKED, computer)), (name, python)
        usable = wheel_tags(computer)
        lacking = {pin.split("==")[0] for pin, offered in needed.items() if not offered & usable}
        if (name, python) in LEFT_OUT:
            assert "onnxruntime" in lacking, (name, python)
        else:
            assert not lacking, (name, python)


@pytest.mark.parametrize("name", SYSTEMS)
def test_start_py_knows_what_each_system_gets(name):
    for python in [(3, 10), *PYTHONS, (3, 15)]:
        computer = start.Computer(*SYSTEMS[name], python)
        if python not in PYTHONS or (name, python) in LEFT_OUT:
            with pytest.raises(start.SetUpError, match="needs Python"):
                start.check_computer(computer)
            continue
        start.check_computer(computer)
        wanted = {Requirement(line).name for line in applying(DECLARED, computer)}
        missing = set(OPTIONAL_LIBRARIES.values()) - wanted
        if name in ("Linux", "Linux on ARM", "Windows", "Apple silicon 14"):
            assert missing == ({"imitation"} if python == (3, 14) else set())
        else:
            assert missing == set(OPTIONAL_LIBRARIES.values())
        assert start.has_paper_recipes(computer) == (not missing)


def test_the_lock_file_meets_every_declared_requirement():
    declared = DECLARED + PYPROJECT["project"]["optional-dependencies"]["dev"]
    for system, python in product(SYSTEMS.values(), PYTHONS):
        computer = start.Computer(*system, python)
        pins = [line.split("==") for line in applying(LOCKED, computer)]
        locked = dict(pins)
        assert len(locked) == len(pins)
        for wanted in map(Requirement, applying(declared, computer)):
            assert locked[canonicalize_name(wanted.name)] in wanted.specifier


def test_no_marker_compares_a_kernels_release():
    """Some releases of pip crash on Linux when they do, since its release is no version number."""
    assert not [line for line in DECLARED + LOCKED if "platform_release" in line]
