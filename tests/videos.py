"""Generates videos whose pictures show their frame number, and sounds with a click."""

import io
import wave
from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np

RATE = 30
BITS = 12
"""A picture has this many upright bars. They are its number in binary, lowest bit first."""
READ_FRAME_NUMBER = f"""(canvas) => {{
  const {{ data }} = canvas.getContext("2d").getImageData(0, canvas.height >> 3, canvas.width, 1);
  const at = (bit) => 4 * Math.floor(((bit + 0.5) * canvas.width) / {BITS});
  const bits = Array.from({{ length: {BITS} }}, (_, bit) => (data[at(bit)] > 127) << bit);
  return data[3] ? bits.reduce((sum, bit) => sum + bit) : null;
}}"""
"""JavaScript that reads the number from a canvas, or gives null if that is blank."""
_SAMPLE_RATE = 16_000


def numbered_picture(number: int, width: int = 96, height: int = 48) -> np.ndarray:
    bars = (number >> np.arange(BITS) & 1).astype(np.uint8) * 255
    row = bars[np.arange(width) * BITS // width]
    return np.ascontiguousarray(np.broadcast_to(row[None, :, None], (height, width, 3)))


def click_samples(seconds: float, clicks: Sequence[float]) -> np.ndarray:
    """Silence, with a tone of 50 ms at each of the times."""
    time = np.arange(round(seconds * _SAMPLE_RATE)) / _SAMPLE_RATE
    is_on = sum((time >= click) & (time < click + 0.05) for click in clicks)
    return (is_on * np.sin(2 * np.pi * 1000 * time) * 20_000).astype(np.int16)


def click_wav(seconds: float, *clicks: float) -> bytes:
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, _SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(click_samples(seconds, clicks).tobytes())
    return sound.getvalue()


def write_video(
    path: Path,
    seconds: float = 1,
    *,
    codec: str = "libx264",
    pixels: str = "yuv420p",
    clicks: Sequence[float] = (),
    first: int = 0,
) -> Path:
    """Write a tiny video whose frames count from `first`. With `clicks` it has a sound track."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, RATE, width=96, height=48, pix_fmt=pixels)
        stream.codec_context.gop_size, stream.codec_context.thread_count = RATE, 1
        if clicks:
            sound = container.add_stream("aac", _SAMPLE_RATE, layout="mono")
            samples = click_samples(seconds, clicks)[None]
            frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="mono")
            frame.sample_rate, frame.pts = _SAMPLE_RATE, 0
            container.mux([*sound.encode(frame), *sound.encode()])
        for number in range(round(seconds * RATE)):
            picture = av.VideoFrame.from_ndarray(numbered_picture(first + number))
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path
