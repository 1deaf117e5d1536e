"""Starts the product's server and a browser. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import Browser, BrowserContext, ViewportSize, sync_playwright

_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    os.path.expandvars(r"%ProgramFiles%\Google\Chrome\Application\chrome.exe"),
    os.path.expandvars(r"%LocalAppData%\Google\Chrome\Application\chrome.exe"),
)
HEADLESS_SHELL = "chromium-headless-shell"
"""Chromium without its windows, which opens a tab in half the time."""
# WebGL in software, where there is no graphics card; and no internet, as in a workshop.
_OPTIONS = [
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
NO_BROWSER = "No Chromium or Chrome was found. Install one, or name it in WORKBENCH_BROWSER."
LAPTOP: ViewportSize = {"width": 1366, "height": 768}
_VOILA = """
import sys
from voila.app import Voila
print(f"Open http://127.0.0.1:{sys.argv[-1]}/", flush=True)
Voila.launch_instance([*sys.argv[2:], "--Voila.ip=127.0.0.1"])
"""
PLAIN_VOILA = (sys.executable, "-c", _VOILA)
"""Takes the place of `workbench open`, with the same arguments."""


def write_notebook(folder: Path, *cells: str) -> None:
    """The notebook that `workbench open --lab` opens. The first cell imports what they need."""
    first = f"from workbench import Project\nfrom workbench.ui import *\n{cells[0]}"
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, [first, *cells[1:]])]
    )
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "workbench.ipynb")


def find_browser(*preferred: str) -> str | None:
    named = os.environ.get("WORKBENCH_BROWSER")
    names = [named] if named else [*preferred, *_BROWSERS]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launched_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=_OPTIONS)
        yield browser
        browser.close()


@contextmanager
def browser_with_profile(profile: Path) -> Iterator[BrowserContext]:
    """Launch a browser whose tabs share a cache, so that Jupyter's scripts are compiled once.

    It has half the usual pixels each way, since everything is drawn in software.
    """
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=find_browser(HEADLESS_SHELL),
            args=_OPTIONS,
            viewport=LAPTOP,
            device_scale_factor=0.5,
            ignore_https_errors=True,
        )
        yield context
        context.close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@dataclass(frozen=True)
class Server:
    address: str
    process: psutil.Process
    log: Path

    def kernels(self) -> list[psutil.Process]:
        """Oldest first."""
        found = []
        for child in self.process.children(recursive=True):
            with suppress(psutil.Error):
                if any("ipykernel" in word for word in child.cmdline()):
                    found.append(child)
        return sorted(found, key=lambda kernel: kernel.pid)


@contextmanager
def served(
    *arguments: str | Path,
    command: Sequence[str | Path] = (sys.executable, "-m", "workbench"),
    environment: Mapping[str, str] | None = None,
    port: int | None = None,
) -> Iterator[Server]:
    """Run `workbench open`, with Jupyter's settings in a folder of their own."""
    port = port or free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        own = {f"JUPYTER_{kind}_DIR": home for kind in ("CONFIG", "DATA", "RUNTIME")}
        log = Path(home) / "server.log"
        with log.open("wb") as output:
            process = psutil.Popen(
                [*command, "open", *arguments, "--no-browser", "--port", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=home,
                env={**os.environ, **own, "IPYTHONDIR": home, **(environment or {})},
            )
        program: psutil.Process = process
        try:
            address = _address(process, port, log)
            if forked := re.search(r"Forked process (\d+)", log.read_text()):
                program = psutil.Process(int(forked[1]))
            yield Server(address, program, log)
        finally:
            end_with_children(program)
            process.wait()


def end_with_children(program: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for member in [*program.children(recursive=True), program]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        program.wait()


def _address(process: psutil.Popen, port: int, log: Path) -> str:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            if said := [line for line in log.read_text().splitlines() if line.startswith("Open ")]:
                return said[0].removeprefix("Open ")
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
