"""Finds the folders that sit beside the package in a checkout and inside it in a wheel."""

from pathlib import Path
from typing import Literal

Resource = Literal["widgets", "notebooks", "sample_data", "runtimes"]


def resource_folder(name: Resource) -> Path:
    """Return the path of a folder of files that ships with the package."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
