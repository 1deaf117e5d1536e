"""Starting a video of 1 GB, beside one of 2 MB, and the memory that streaming it takes."""

import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import psutil

from benchmarks.figure import Figure
from tests.browser.designer import Designer
from tests.browser.launching import launched_browser, served
from tests.recordings import glancing
from tests.videos import RATE, READ_FRAME_NUMBER, click_samples, numbered_picture
from workbench import Project

_WIDTH, _HEIGHT = 1280, 720
_LOOP_SECONDS, _BITS_A_SECOND = 2, 8_000_000
_SAMPLE_RATE, _AAC_SAMPLES = 16_000, 1024
_SECONDS = 1200
_HAS_PICTURE = f"""() => {{
  const canvas = document.querySelector(".wb-video:not([hidden], .wb-video-waiting) canvas");
  return canvas && ({READ_FRAME_NUMBER})(canvas) !== null;
}}"""


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure how soon a video shows after its recording is chosen, and after a seek."""
    project = Project.create(scratch / "project")
    names = ("a-none", "b-small", "c-large")
    project.add_recordings([glancing(name, seconds=_SECONDS) for name in names])
    project.set_video("b-small", _write_video(scratch / "small.mp4", 2_000_000))
    large = _write_video(scratch / "large.mp4", 1_000_000_000)
    began = time.perf_counter()
    video = project.set_video("c-large", large)
    yield Figure(f"copying {video.size / 1e9:.2f} GB into the project, s", _since(began))

    with launched_browser() as browser, served(project.path) as server:
        designer = Designer(browser, server.address)
        designer.arrive()
        designer.wait_for_silence()
        starts = {}
        for name in names[1:]:
            designer.watch(names[0])
            designer.wait_for_silence()
            processes = {"server": server.process, "kernel": server.kernels()[0]}
            before = {title: _megabytes(process) for title, process in processes.items()}
            row = designer.page.locator(".wb-recording", has_text=name)
            row.hover()
            began = time.perf_counter()
            row.dispatch_event("click")
            designer.page.wait_for_function(_HAS_PICTURE)
            starts[name] = _since(began)
        yield Figure("from choosing a recording to its picture: 2 MB, s", starts["b-small"])
        yield Figure("  1 GB, with its index at the end, s", starts["c-large"], at_most=2)
        yield Figure("  as a multiple of the first", starts["c-large"] / starts["b-small"])

        seeks, growth = [], dict.fromkeys(processes, 0.0)
        for share in (0.7, 0.1, 0.5, 0.3, 0.6):
            began = time.perf_counter()
            designer.click(share, "ruler")
            designer.page.wait_for_function(_HAS_PICTURE)
            seeks.append(_since(began))
        yield Figure("from a click on the timeline to its picture, median, s", np.median(seeks))
        designer.press(" ")
        for _ in range(40):
            designer.page.wait_for_timeout(500)
            for title, process in processes.items():
                growth[title] = max(growth[title], _megabytes(process) - before[title])
        for title in processes:
            yield Figure(f"the {title}'s memory before the large video, MB", before[title])
            yield Figure(
                "  its growth, with those seeks and 20 s of play", growth[title], at_most=100
            )


def _write_video(path: Path, size: int) -> Path:
    """Write an MP4 of at least `size` bytes, at 720p with sound, by repeating two noisy seconds."""
    random, frames = np.random.default_rng(0), _LOOP_SECONDS * RATE
    with av.open(path, "w") as container:
        options = {"preset": "ultrafast", "g": str(RATE), "bf": "0"}
        stream = container.add_stream("libx264", RATE, options)
        stream.width, stream.height, stream.bit_rate = _WIDTH, _HEIGHT, _BITS_A_SECOND
        sound = container.add_stream("aac", _SAMPLE_RATE, layout="mono")
        container.start_encoding()
        pictures = []
        for number in range(frames):
            picture = numbered_picture(number, _WIDTH, _HEIGHT)
            noise = random.integers(256, size=(_HEIGHT // 16, _WIDTH // 8, 3), dtype=np.uint8)
            picture[_HEIGHT // 2 :] = noise.repeat(8, 0).repeat(8, 1)
            pictures += stream.encode(av.VideoFrame.from_ndarray(picture))
        pictures += stream.encode()
        samples = av.AudioFrame.from_ndarray(click_samples(1, [0])[None], "s16", "mono")
        samples.sample_rate = _SAMPLE_RATE
        sounds = sound.encode(samples)
        count = frames * -(-size // sum(packet.size for packet in pictures))
        tracks = (pictures, Fraction(1, RATE)), (sounds, Fraction(_AAC_SAMPLES, _SAMPLE_RATE))
        timed = [
            (number * step, number, step, packets[number % len(packets)])
            for packets, step in tracks
            for number in range(int(count / RATE / step))
        ]
        for _, number, step, original in sorted(timed, key=lambda one: one[0]):
            packet = av.Packet(bytes(original))
            packet.stream, packet.is_keyframe = original.stream, original.is_keyframe
            packet.time_base, packet.pts, packet.dts, packet.duration = step, number, number, 1
            container.mux(packet)
    return path


def _since(began: float) -> float:
    return time.perf_counter() - began


def _megabytes(process: psutil.Process) -> float:
    return float(process.memory_info().rss) / 1e6
