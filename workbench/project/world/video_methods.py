"""Methods of `Project`, which move into project.py."""

import os
from pathlib import Path

from workbench.errors import warn
from workbench.formats.files import PathLike
from workbench.progress import Progress, silent
from workbench.project.conversions import path_list
from workbench.project.storage.stores import Stores
from workbench.project.world import videos
from workbench.project.world.videos import SHOW_VIDEO, Video


class VideoMethods:
    """Methods of `Project`."""

    _stores: Stores
    _shows_video: bool | None = None

    @property
    def videos(self) -> dict[str, Video]:
        """The videos by their recordings' names. Each has its `offset` and its `path`."""
        return videos.all_videos(self._stores)

    @property
    def shows_video(self) -> bool:
        """Whether replays play the videos. You can set it, and it is not saved.

        Videos show faces, so it is False at first for a read-only project, unless the environment
        variable WORKBENCH_VIDEO is set.
        """
        if self._shows_video is None:
            return not self._stores.database.read_only or bool(os.environ.get(SHOW_VIDEO))
        return self._shows_video

    @shows_video.setter
    def shows_video(self, shows: bool) -> None:
        self._shows_video = bool(shows)

    def set_video(
        self,
        recording: str,
        path: PathLike,
        offset: float | None = None,
        *,
        progress: Progress = silent,
    ) -> Video:
        """Copy a video into the project, to play in step with a recording's replay.

        It replaces any video that the recording has. A video that browsers cannot play is refused,
        with the command that converts it.

        Args:
            recording: The recording's name.
            path: An MP4, MOV, WebM or MKV file of up to 20 GB.
            offset: The video's time at the recording's start, in seconds. It is negative if the
                video starts later. By default it is 0, or stays as it is if the file has the name
                of the video that it replaces.
            progress: Receives progress reports.

        Returns:
            The video.

        Example:
            >>> project.set_video("P01", "P01.mp4", offset=2.5)
        """
        file = Path(*path_list([path])).expanduser()
        video = videos.set_video(self._stores, recording, file, offset, progress)
        for note in video.notes:
            warn(note)
        return video

    def set_video_offset(self, recording: str, offset: float) -> None:
        """Line a recording's video up with its poses.

        Args:
            recording: The recording's name.
            offset: A moment's time in the video, less its time in the recording, in seconds.
        """
        videos.set_video_offset(self._stores, recording, offset)

    def remove_video(self, recording: str) -> None:
        """Delete a recording's video from the project. The file that it came from is not touched.

        Args:
            recording: The recording's name.
        """
        videos.remove_video(self._stores, recording)

    def sound_offset(self, recording: str) -> float:
        """Return the time of a recording's sound file at the recording's start.

        Args:
            recording: The recording's name.

        Returns:
            The offset in seconds, which is 0 until it is set.
        """
        return videos.sound_offset(self._stores, recording)

    def set_sound_offset(self, recording: str, offset: float) -> None:
        """Line a recording's sound file up with its poses.

        Args:
            recording: The recording's name.
            offset: A moment's time in the sound, less its time in the recording, in seconds.
        """
        videos.set_sound_offset(self._stores, recording, offset)
