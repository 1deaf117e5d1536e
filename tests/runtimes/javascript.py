"""Runs the JavaScript runtime under Node."""

import shutil
from pathlib import Path


def driver_command(folder, unavailable):
    if not shutil.which("node"):
        unavailable("The JavaScript runtime's tests need Node.")
    return ["node", str(Path(__file__).parent / "drivers/driver.mjs")]
