"""The real recordings that the benchmarks and some tests run on."""

import os
from dataclasses import replace
from pathlib import Path

from workbench import Project
from workbench.project.importing.label_import import import_spans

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


def repeated(source: Project, folder: Path, copies: int) -> Project:
    """Create a project with several copies of another's recordings and labels.

    Each copy has its own participants, and a slightly slower clock so that its content differs.
    """
    project, spans = Project.create(folder, rate=source.rate), source.spans()
    for copy in range(copies):
        project.add_recordings(
            replace(
                recording,
                name=f"{copy}{name}",
                time=recording.time * (1 + copy * 1e-5),
                metadata={
                    **recording.metadata,
                    "participant": f"{copy}{recording.metadata['participant']}",
                },
            )
            for name, recording in source.recordings.items()
        )
        import_spans(project._stores, [replace(s, recording=f"{copy}{s.recording}") for s in spans])
    return project
