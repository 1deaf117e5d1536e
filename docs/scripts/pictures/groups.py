"""The list of pictures. The pictures of a group are taken one after another, in one tab."""

from collections.abc import Callable, Iterator

from PIL.Image import Image

from docs.scripts.pictures import (
    animation,
    characters,
    detecting,
    notebooks,
    recording,
    tutorial,
    world,
)
from docs.scripts.pictures.workspace import Workspace

Group = Callable[[Workspace], Iterator[Image | list[Image]]]
"""Yields its pictures in the order of their names. An animation is a list of frames."""

GROUPS: dict[Group, tuple[str, ...]] = {
    tutorial.first_detector: (
        "start-page.png",
        "import-page.png",
        "detect-dialog.png",
        "first-labels.png",
        "first-model.png",
        "export-dialog.png",
        "web-example.png",
    ),
    animation.loop: ("loop.gif",),
    detecting.sample_pages: (
        "labelling-page.png",
        "gestures-page.png",
        "guide-page.png",
        "compare-page.png",
    ),
    detecting.crowd: ("crowd-page.png",),
    recording.live_and_record: ("live-page.png", "record-page.png"),
    recording.headset: ("vr-labelling.png",),
    world.import_tabs: (
        "zones-page.png",
        "video-tab.png",
        "level-tab.png",
        "avatar-tab.png",
        "teach-clips.png",
    ),
    characters.teach: ("teach-page.png", "poses-standing.png"),
    characters.audience: ("audience-page.png", "audience-extremes.png", "poses-seated.png"),
    notebooks.jupyterlab: ("lesson-page.png", "notebook-page.png"),
}
NAMES = [name for names in GROUPS.values() for name in names]
