"""Tells the browser where to stream a recording's video from, and sends its sound's waveform."""

import threading
from pathlib import Path
from typing import NotRequired, TypedDict

from workbench.errors import InputError, StorageError
from workbench.formats.media import WAVEFORM_RATE, conversion_advice, read_waveform
from workbench.motion.recording import Recording
from workbench.progress import Progress
from workbench.project.project import Project
from workbench.project.storage.paths import is_inside, trying_to
from workbench.project.world.videos import Video, video_of
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.shared_state import SharedState
from workbench.ui.bridge.traits import Synced
from workbench_jupyter.grants import VideoGrants

_KEPT_WAVEFORMS = 16
_LEFT_OUT = (
    "Video is left out, as the project is read-only. Whoever runs the workbench can show it with "
    "--with-video, or by setting project.shows_video."
)
_MISSING = (
    "The video's file is missing from the project. Add it again, or remove it, on the Import page."
)


class ShownVideo(TypedDict):
    """A video as the browser plays it. Nothing here has its name, which blind mode must hide.

    Attributes:
        address: Where to stream it from, after the server's base URL.
        advice: What to say if this browser cannot play it.
    """

    address: str
    offset: float
    duration: float
    rate: float
    hasSound: bool
    advice: str


class ShownMedia(TypedDict):
    """What plays with one recording.

    Attributes:
        poses: The start of the key of the poses that it belongs to.
        problem: Why the recording's video is not sent, if it has one.
        isLeftOut: Whether that is only because the project is read-only.
    """

    poses: str
    soundOffset: float
    video: ShownVideo | None
    problem: str
    isLeftOut: bool


class Waveform(TypedDict):
    """The loudness of a recording's sound, or else of its video's.

    Attributes:
        poses: As in `ShownMedia`.
        rate: The number of peaks in each second.
        peaks: uint8 [peaks], from the start of the file. It is absent until the file is read.
        note: What to show in place of the peaks.
    """

    poses: str
    isOfVideo: bool
    rate: float
    peaks: NotRequired[bytes]
    note: str


class MediaState(SharedState):
    """State that has a recording's video, and its sound's offset and waveform."""

    shown = Synced[ShownMedia | None]()
    waveform = Synced[Waveform | None]()

    def __init__(self) -> None:
        super().__init__()
        self._grants: VideoGrants | None = None
        self._reading = BackgroundTask(lambda status: None)
        self._lock = threading.RLock()
        # The poses and the file that `waveform` is for.
        self._heard: tuple[str, Path | bytes] | None = None
        self._peaks: dict[Path, bytes] = {}
        self._cleanups += (self._reading.cancel, self._end_grants)

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project and one of its recordings. It is called after every change to either."""
        with self._lock, self.hold_sync():
            # The waveform of a sound that has been erased must not stay in memory.
            self._peaks = {file: peaks for file, peaks in self._peaks.items() if file.exists()}
            if self._grants and not project.shows_video:
                self._end_grants()
            if recording is None or self.comm is None:
                self.shown = None
                self._show_waveform("", None, False)
                return
            listing, video = project.recordings.listing(recording), None
            shown: ShownMedia = {
                "poses": listing.file,
                "soundOffset": project.sound_offset(recording),
                "video": None,
                "problem": "",
                "isLeftOut": False,
            }
            try:
                if video := video_of(project._stores, recording):
                    shown["video"] = self._granted(project, video)
            except StorageError as error:
                shown["problem"], shown["isLeftOut"] = str(error), not project.shows_video
            self.shown = shown
            sound = project.recordings.sound_path(listing)
            track = video.path if video and video.has_sound and shown["video"] else None
            self._show_waveform(listing.file, sound or track, is_of_video=not sound)

    def show_sound_of(self, recording: Recording, poses: str) -> None:
        """Send the waveform of a recording that is in no project, and whose key is `poses`."""
        audio = recording.context.audio
        with self._lock:
            self._show_waveform(poses, audio.data if audio else None, is_of_video=False)

    def _granted(self, project: Project, video: Video) -> ShownVideo:
        """Let the server stream a video, or raise `StorageError` with the reason not to."""
        if not project.shows_video:
            raise StorageError(_LEFT_OUT)
        if not (video.path.is_file() and is_inside(project.path, video.path)):
            raise StorageError(_MISSING)
        with trying_to("let the server stream the video"):
            self._grants = self._grants or VideoGrants()
            address = self._grants.address_of(video.path)
        return {
            "address": address,
            "offset": video.offset,
            "duration": video.duration,
            "rate": video.rate,
            "hasSound": video.has_sound,
            "advice": f"This browser cannot play this {video.codec} video. Convert the file that "
            f"it came from, and add the result on the Import page. {conversion_advice()}",
        }

    def _end_grants(self) -> None:
        if self._grants:
            self._grants.close()
        self._grants = None

    def _show_waveform(self, poses: str, file: Path | bytes | None, is_of_video: bool) -> None:
        """Send a file's waveform unless it is on show. A new file is read in the background."""
        heard = (poses, file) if file else None
        if heard == self._heard:
            return
        self._heard = heard
        self._reading.cancel()
        if file is None:
            self.waveform = None
            return
        empty: Waveform = {
            "poses": poses,
            "isOfVideo": is_of_video,
            "rate": WAVEFORM_RATE,
            "note": "",
        }

        def read(progress: Progress) -> None:
            try:
                waveform = empty | {"peaks": read_waveform(file, progress).tobytes()}
            except (InputError, StorageError):
                waveform = empty | {"note": "The sound could not be read."}
            with self._lock:
                if "peaks" in waveform and isinstance(file, Path):
                    kept = [*self._peaks.items(), (file, waveform["peaks"])]
                    self._peaks = dict(kept[-_KEPT_WAVEFORMS:])
                if self._heard == heard:
                    self.waveform = waveform

        if isinstance(file, Path) and file in self._peaks:
            self.waveform = empty | {"peaks": self._peaks[file]}
        else:
            self.waveform = empty | {"note": "Reading the sound…"}
            self._reading.start(read)
