"""Finds the recordings for the videos that were dropped with logs.

The browser keeps those videos until the logs are imported, and then sends one at a time. So a
study's folder is previewed at once, and its videos do not count towards the limit of a drop.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from workbench.logs.readers.sources import Source
from workbench.project.importing.video_import import VideoPlan, plan_videos
from workbench.project.project import Project


def plan_held_videos(
    project: Project,
    recordings: Sequence[str],
    sources: Sequence[Source],
    held: Mapping[Path, int],
    replacing: bool,
) -> VideoPlan:
    """Match the files that the browser holds with the `recordings` that `sources` just gave.

    `held` has each file's size in bytes, by the path that it would have among the logs.
    """
    checksums = [(source.checksum(), source) for source in sources] if held else []
    logs = {}
    for row in map(project.recordings.listing, recordings):
        # Two logs may be copies of each other, so a name decides between them.
        alike = [source for checksum, source in checksums if checksum == row.source]
        if alike:
            logs[row.name] = next((s for s in alike if s.name == row.first_name), alike[0])
    return plan_videos(project._stores, logs, sources, held, replacing)
