"""The list of the known formats of poses, which are tried before a log's columns are guessed."""

from typing import Protocol

from workbench.logs.formats import (
    azure_kinect,
    azure_kinect_json,
    bvh,
    c3d,
    game_recorder,
    kinect,
    kinect_rows,
    mediapipe,
    motive,
    openface,
    trc,
    vicon,
    xdf,
)
from workbench.logs.formats.log_file import LogFile
from workbench.logs.log import Log


class PoseFormat(Protocol):
    """The two functions that each format's module has."""

    def recognise(self, file: LogFile) -> bool:
        """Return whether a file is in this format. It is asked of every log, so it is quick."""

    def read(self, file: LogFile) -> Log:
        """Return the log in a recognised file, or raise an `InputError` that says what to do."""


FORMATS: tuple[PoseFormat, ...] = (
    # These are recognised by their ending, and must come first because they are not text.
    c3d, xdf,
    # These are recognised by how their text starts.
    game_recorder, bvh, trc, motive, vicon, azure_kinect_json,
    # These are recognised by the columns of their table.
    openface, mediapipe, azure_kinect, kinect_rows, kinect,
)  # fmt: skip
ENDINGS = (".bvh", ".trc", ".c3d", ".xdf")
"""The endings of the known formats' files, other than those of tables and JSON."""


def read_known(file: LogFile) -> Log | None:
    """Read a file with the first format that recognises it.

    Args:
        file: The file.

    Returns:
        The log, or None if the file is in no known format.
    """
    return next((known.read(file) for known in FORMATS if known.recognise(file)), None)
