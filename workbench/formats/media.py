"""Checks whether browsers can play a video, and measures how loud a sound is over time.

The files are untrusted. FFmpeg is given an open file, may read it only as one of a few containers,
and may use no protocol, so a playlist in disguise cannot make it open anything else.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from workbench.errors import InputError, StorageError
from workbench.formats.files import checked_size
from workbench.progress import Progress, Update

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.video.stream import VideoStream

VIDEO_ENDINGS = (
    ".mp4", ".m4v", ".webm", ".mov", ".mkv", ".ogv", ".avi", ".wmv", ".mpg", ".mpeg", ".mts",
    ".m2ts", ".flv", ".mxf", ".3gp",
)  # fmt: skip
"""The endings of video files. Those that browsers are most likely to play come first."""
MAX_VIDEO_BYTES = 20_000_000_000
WAVEFORM_RATE = 100
"""The number of a waveform's peaks in each second."""

_LONGEST_WAVEFORM_SECONDS = 12 * 3600
_SAMPLE_RATE = 16_000
_PACKETS_TO_FIRST_PICTURE = 300
_OPTIONS = {
    "format_whitelist": "mov,matroska,ogg,avi,asf,mpeg,mpegts,flv,mxf,wav,mp3,aac,flac",
    "protocol_whitelist": "none",
}
_STORED_ENDINGS = {"mov": ".mp4", "matroska": ".webm"}
"""The ending of the project's copy, by FFmpeg's name for each container that browsers read."""
_CODEC_TITLES = {"h264": "H.264", "hevc": "H.265", "vp8": "VP8", "vp9": "VP9", "av1": "AV1"}
_SOUND_CODECS = ("aac", "mp3", "opus", "vorbis", "flac")


@dataclass(frozen=True)
class VideoFormat:
    """What a video file holds.

    Attributes:
        ending: The ending that suits its container.
        codec: The name of its pictures' codec, such as `H.264`.
        duration: Its length in seconds.
        rate: Its frames a second.
        has_sound: Whether it has a sound track.
        notes: Sentences on why some browsers may not play it.
    """

    ending: str
    codec: str
    duration: float
    rate: float
    has_sound: bool
    notes: tuple[str, ...]


def is_video(name: str) -> bool:
    """Return whether a file's name has the ending of a video."""
    return name.lower().endswith(VIDEO_ENDINGS)


def original_stem(name: str) -> str:
    """Return a video's name in lower case, without its ending or what the advised command adds."""
    return Path(name).stem.casefold().removesuffix("-converted")


def conversion_advice(name: str = "INPUT") -> str:
    """Return the sentences that say how to convert a video into one that every browser plays."""
    # The user will paste the command, so a name that a shell or FFmpeg would interpret is left out.
    name = name if re.fullmatch(r"\w[\w .,()+-]*", name) else "INPUT"
    return (
        f'To convert it, run: ffmpeg -i "{name}" -c:v libx264 -pix_fmt yuv420p -g 30 -c:a aac '
        f'-movflags +faststart "{Path(name).stem}-converted.mp4"\n'
        'Or open it in HandBrake, choose the preset "Fast 1080p30", tick "Web Optimized", and '
        "press Start."
    )


def read_video_format(path: Path) -> VideoFormat:
    """Return a video's format. Raise `InputError` if it is too large or no browser can play it."""
    import av

    checked_size(path, MAX_VIDEO_BYTES)
    advice = conversion_advice(path.name)
    damaged = f"{path.name} is not a video, or is damaged. If another program plays it, it needs "
    damaged += f"converting. {advice}"
    with _opened(path, damaged) as (container, _):
        cover = av.stream.Disposition.attached_pic
        stream = next((s for s in container.streams.video if not s.disposition & cover), None)
        if stream is None:
            raise InputError(f"{path.name} has no pictures in it, so it is not a video.")
        codec = stream.codec_context.codec.canonical_name if stream.codec_context else "unknown"
        title, wrapper = _CODEC_TITLES.get(codec, codec), container.format.name.split(",")[0]
        if codec not in _CODEC_TITLES or wrapper not in _STORED_ENDINGS:
            kind = wrapper.upper() if codec in _CODEC_TITLES else title
            raise InputError(f"Browsers cannot play {path.name}, as its format is {kind}. {advice}")
        if not container.duration or container.duration < 0:
            raise InputError(
                f"{path.name} does not say how long it is, so browsers cannot seek in it. {advice}"
            )
        if not (pixels := _pixel_format(container, stream)):
            raise InputError(damaged)
        sounds = [s.codec_context and s.codec.canonical_name for s in container.streams.audio]
        doubts = {
            "H.265": codec == "hevc",
            "H.264 in an MKV file": (codec, wrapper) == ("h264", "matroska"),
            f"the pixel format {pixels}": pixels not in ("yuv420p", "yuvj420p"),
        } | {f"{sound or 'unknown'} sound": sound not in _SOUND_CODECS for sound in sounds[:1]}
        doubt = " and ".join(text for text, applies in doubts.items() if applies)
        return VideoFormat(
            _STORED_ENDINGS[wrapper],
            title,
            container.duration / av.time_base,
            float(stream.average_rate or stream.guessed_rate or 30),
            bool(sounds),
            (f"Only some browsers can play {path.name}, as it has {doubt}. {advice}",)
            * bool(doubt),
        )


def read_waveform(source: Path | bytes, progress: Progress) -> np.ndarray:
    """Return the peaks of a sound file, or of a video's sound track.

    The result is uint8 [peaks], with `WAVEFORM_RATE` peaks a second from the file's start. The
    loudest is 255.
    """
    import av

    step, most = _SAMPLE_RATE // WAVEFORM_RATE, _LONGEST_WAVEFORM_SECONDS * WAVEFORM_RATE
    problem = "The sound is damaged, or is in an unknown format."
    with _opened(source, problem) as (container, file):
        # Before release 16, av crashes if it decodes a stream whose codec it does not know.
        if not container.streams.audio or not container.streams.audio[0].codec_context:
            raise InputError(problem)
        size = source.stat().st_size if isinstance(source, Path) else len(source)
        first = (container.start_time or 0) / av.time_base
        resampler = av.AudioResampler("flt", "mono", _SAMPLE_RATE, frame_size=_SAMPLE_RATE)
        peaks = np.zeros(most, np.float32)
        end: int | None = None
        # Skipping the pictures only saves time, and av cannot do it before release 16.
        if hasattr(av.stream, "Discard"):
            for other in container.streams.video:
                other.discard = av.stream.Discard.all
        for frame in chain(container.decode(audio=0), [None]):
            if end is None:
                # A video's sound may start after its pictures.
                delay = frame.time - first if frame and frame.time else 0
                end = max(round(delay * WAVEFORM_RATE), 0)
            if end >= most:
                break
            for second in resampler.resample(frame):
                progress(Update("Reading the sound", min(file.tell() / size, 1)))
                samples = np.abs(np.nan_to_num(second.to_ndarray()[0], posinf=0, neginf=0))
                own = np.maximum.reduceat(samples, range(0, len(samples), step))[: most - end]
                peaks[end : end + len(own)] = own
                end += len(own)
    peaks = peaks[:end]
    return np.round(peaks / (peaks.max(initial=0) or 1) * 255).astype(np.uint8)


@contextmanager
def _opened(source: Path | bytes, problem: str) -> Iterator[tuple["InputContainer", BinaryIO]]:
    """Open a file with FFmpeg, and raise `InputError` with `problem` if it cannot be read."""
    import av

    try:
        with (
            source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file,
            av.open(file, "r", container_options=_OPTIONS, metadata_errors="ignore") as container,
        ):
            yield container, file
    except InputError:
        raise
    except PermissionError as error:
        raise StorageError(f"Could not read {error.filename}: {error.strerror}.") from error
    except (av.FFmpegError, OSError, ValueError):
        raise InputError(problem) from None


def _pixel_format(container: "InputContainer", stream: "VideoStream") -> str | None:
    """Return the pixel format of a video's first picture, or None if none can be decoded."""
    packets = islice(container.demux(stream), _PACKETS_TO_FIRST_PICTURE)
    return next((frame.format.name for packet in packets for frame in packet.decode()), None)
