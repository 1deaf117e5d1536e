"""Runs the GDScript runtime under headless Godot 3."""

import shutil
from pathlib import Path


def godot_command(unavailable):
    if not shutil.which("godot3-server"):
        unavailable("The GDScript runtime's tests need Debian's godot3-server.")
    return ["godot3-server"]


def driver_command(folder, unavailable):
    return [*godot_command(unavailable), "-s", str(Path(__file__).parent / "drivers/driver.gd")]
