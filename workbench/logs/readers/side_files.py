"""Says what to do with the videos and 3D models that lie among logs."""

from collections.abc import Sequence
from pathlib import Path

from workbench.errors import listing
from workbench.formats.gltf.reading import GLTF_ENDINGS
from workbench.formats.media import is_video

VIDEO_ADVICE = (
    "Give a video to a recording on the Import page's Video tab, with project.set_video, or with "
    "`workbench recordings video`."
)
MODEL_ADVICE = (
    "Add a 3D model with project.set_level or project.set_avatar, or on the Import page's Level or "
    "Avatar tab."
)


def is_side_file(name: str) -> bool:
    """Return whether a file's name is that of a video or a 3D model."""
    return is_video(name) or name.lower().endswith(GLTF_ENDINGS)


def describe_side_files(files: Sequence[Path]) -> str:
    """Return sentences that say that these videos and models are not logs, and how to add them."""
    videos = [file.name for file in files if is_video(file.name)]
    models = [file.name for file in files if not is_video(file.name)]
    return " ".join(
        f"{listing(names)} {'are not logs' if names[1:] else f'is a {kind}, not a log'}. {how}"
        for names, kind, how in (
            (videos, "video", VIDEO_ADVICE),
            (models, "3D model", MODEL_ADVICE),
        )
        if names
    )
