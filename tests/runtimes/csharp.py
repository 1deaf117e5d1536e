"""Compiles the C# runtime with Mono's compiler, and runs it."""

import shutil
import subprocess
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "runtimes/csharp"
CORE = sorted((PACKAGE / "Runtime/Core").glob("*.cs"))
DRIVERS = Path(__file__).parent / "drivers"


def compile_csharp(output, sources, unavailable, *options):
    """Compile C# 7.2 to `output` with warnings as errors, and return the command that runs it."""
    if not (shutil.which("mcs") and shutil.which("mono")):
        unavailable("The C# runtime's tests need Mono, which is Debian's mono-mcs.")
    command = ["mcs", "-langversion:7.2", "-warnaserror", f"-out:{output}", *options, *sources]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return ["mono", str(output)]


def driver_command(folder, unavailable):
    return compile_csharp(folder / "driver.exe", [*CORE, DRIVERS / "Driver.cs"], unavailable)
