"""The real recordings that the benchmarks and some tests run on."""

import os
from pathlib import Path

from workbench import Project

_DEFAULT = Path(__file__).parents[1] / "../shared/data"
REAL_DATA = Path(os.environ.get("WORKBENCH_REAL_DATA", _DEFAULT)).resolve()
CAFE = REAL_DATA / "cafe"
ATTITUDE = "attention"


def cafe_project(folder: Path) -> Project:
    """Create a project with the café's recordings and labels."""
    project = Project.create(folder)
    project.import_recordings(CAFE / "recordings", axes="unity", index=CAFE / "index.csv")
    project.import_labels(CAFE / "labels.csv")
    return project
