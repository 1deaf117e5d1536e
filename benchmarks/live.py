"""An exported model: its agreement with the project, a frame's cost, and how soon it answers."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from workbench import Model, Project, Score, Stream, Trigger
from workbench.detectors.registry import all_recipes
from workbench.features.poses import pose_rows
from workbench.labels.attitude import STATE
from workbench.live import osc
from workbench.live.detector import Detector
from workbench.live.graph import model_graph
from workbench.live.rows import rows_of
from workbench.motion.axes import AXES

_PEOPLE, _RATE = 6, 90
_MINUTES = float(os.environ.get("WORKBENCH_SERVING_MINUTES", 10))
_ECHO = """
import socket
s = socket.socket(type=socket.SOCK_DGRAM)
s.bind(("127.0.0.1", 0))
print("127.0.0.1:%d" % s.getsockname()[1], flush=True)
while True:
    s.sendto(*s.recvfrom(9999))
"""


def measure_agreement(scratch: Path) -> Iterator[Figure]:
    """Measure how far the exported file's and the stream's answers are from the project's."""
    cafe = cafe_project(scratch / "cafe")
    names = [recipe.name for recipe in all_recipes() if STATE in recipe.kinds]
    models = [cafe.train(ATTITUDE, recipe=name) for name in names]
    files = [Detector(model_graph(model, AXES["unity"])) for model in models]
    worst = np.zeros((len(models), 2))
    for recording in cafe.recordings.values():
        rows = recording.to_frame().to_dict("records")
        for n, (model, file) in enumerate(zip(models, files, strict=True)):
            batch, stream = model.predict(recording).probability, Stream(file, axes="openxr")
            poses = pose_rows(recording, "user", file.columns, model.rate)
            called = file.run(file.conversion.to_source(poses))[:, -1]
            streamed = [r.probability for row in rows for r in stream.push(row["time"], row)]
            worst[n] = np.maximum(worst[n], [abs(batch - x).max() for x in (called, streamed)])
    for model, gaps in zip(models, worst, strict=True):
        for way, gap in zip(("file", "stream"), gaps, strict=True):
            yield Figure(
                f"{model.recipe}, {way}: largest difference, thousandths", 1000 * gap, at_most=1
            )


def measure_frame(scratch: Path) -> Iterator[Figure]:
    """Measure one call of an exported file, beside stable-baselines3's `predict`."""
    import torch

    torch.set_num_threads(1)
    cafe = cafe_project(scratch / "cafe")
    quick = cafe.train(ATTITUDE)
    [file, *_] = cafe.export_model(quick, scratch / "quick.onnx", axes="unity")
    yield Figure("quick: kB", file.stat().st_size / 1000, at_most=200)
    yield Figure(
        "quick: microseconds a frame", microseconds([_exported(cafe, quick)])[0], at_most=100
    )
    for features in ("derived", "social"):
        model = cafe.train(ATTITUDE, recipe="paper", features=features)
        ours, theirs = microseconds([_exported(cafe, model), stock_predict(cafe, model)])
        yield Figure(f"paper on {features}: microseconds a frame", ours, at_most=100)
        yield Figure("  SB3's predict, without features", theirs)
        yield Figure("  the share", ours / theirs, at_most=0.2)


def _exported(project: Project, model: Model) -> Callable[[], None]:
    detector = Detector(model_graph(model, AXES["unity"]))
    poses = pose_rows(next(iter(project.recordings.values())), "user", detector.columns, model.rate)
    rows = cycle(np.array(detector.conversion.to_source(poses)[:, None], np.float32, order="C"))
    state = detector.fresh_state()

    def call() -> None:
        nonlocal state
        _, state = detector.step(next(rows), state)

    return call


def stock_predict(project: Project, model: Model) -> Callable[[], None]:
    """Return a function that gives one more frame's features to the model's SB3 policy."""
    policy, state = model.to_policy(), None
    rows = cycle(project.features(next(iter(project.recordings)), model.features).copy())

    def call() -> None:
        nonlocal state
        _, state = policy.predict(next(rows), state, deterministic=True)

    return call


def microseconds(calls: list[Callable[[], None]]) -> list[float]:
    """Return each call's median time for a frame, over 30 turns of 200 frames."""
    turns = np.empty((30, len(calls)))
    for turn, place in np.ndindex(turns.shape):
        began = time.perf_counter()
        for _ in range(200):
            calls[place]()
        turns[turn, place] = (time.perf_counter() - began) / 200 * 1e6
    return list(np.median(turns, axis=0))


def measure_serving(scratch: Path) -> Iterator[Figure]:
    """Measure the OSC server's delay and memory while six people send poses."""
    cafe = cafe_project(scratch / "cafe")
    rules = [Trigger("opens", "high"), Score("trust", "high"), Trigger("tells", "trust", 20)]
    cafe.set_triggers(ATTITUDE, rules)  # type: ignore[arg-type]
    [file, *_] = cafe.export_model(cafe.train(ATTITUDE), scratch / "quick.onnx")
    longest = sorted(cafe.recordings.values(), key=lambda recording: -recording.duration)
    casts = [[actors for _, actors in rows_of(recording)] for recording in longest[:_PEOPLE]]

    def packets(tick: int) -> list[bytes]:
        """Return one tick's packets. All six people finish frames together: the worst case."""
        now = [cast[tick // 9 % len(cast)] for cast in casts]
        actors = {"character": now[0]["character"]} | {
            f"p{n}": a["user"] for n, a in enumerate(now)
        }
        return [osc.pose_message(name, tick / _RATE, given) for name, given in actors.items()]

    with _started("-c", _ECHO) as (game, process):
        bare, _ = _delays(game, process, packets, 0.5, osc.POSE)
    with _started("-m", "workbench", "serve", str(file), "--port", "0") as (game, process):
        delays, memory = _delays(game, process, packets, _MINUTES, osc.VALUE)
    slow = float(np.percentile(delays, 99))
    yield Figure("model frames answered", len(delays))
    yield Figure("not answered", _MINUTES * 600 * _PEOPLE - len(delays), at_most=0)
    yield Figure("pose to answer, median, ms", float(np.median(delays)))
    yield Figure("99th percentile, ms", slow, at_most=5)
    yield Figure("a bare echo's 99th percentile, ms", float(np.percentile(bare, 99)))
    yield Figure("memory after the first tenth, MB", memory[len(memory) // 10])
    yield Figure("growth from then on, MB", memory[-1] - memory[len(memory) // 10], at_most=1)


@contextmanager
def _started(*arguments: str) -> Iterator[tuple[socket.socket, psutil.Process]]:
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True)
    try:
        [port] = re.findall(r"127.0.0.1:(\d+)", process.stdout.readline())
        with socket.socket(type=socket.SOCK_DGRAM) as game:
            game.connect(("127.0.0.1", int(port)))
            yield game, process
    finally:
        process.kill()
        process.wait()


def _delays(
    game: socket.socket,
    server: psutil.Process,
    packets: Callable[[int], list[bytes]],
    minutes: float,
    answer: str,
) -> tuple[list[float], list[float]]:
    """Return the milliseconds from sending each tick to each answer, and the server's MB."""
    delays, memory, sent = [], [], {}
    ticks, began = round(minutes * 60 * _RATE), time.perf_counter()
    for tick in range(ticks):
        ready = packets(tick)
        sent[tick] = time.perf_counter()
        for packet in ready:
            game.send(packet)
        heard, until = [], began + (tick + 1) / _RATE + (tick == ticks - 1)
        with suppress(TimeoutError):
            while True:
                game.settimeout(max(until - time.perf_counter(), 1e-4))
                heard.append((game.recv(9999), time.perf_counter()))
        for packet, when in heard:
            if osc.address_of(packet) == answer:
                delays.append(1000 * (when - sent[round(osc.arguments_of(packet)[1] * _RATE)]))
        if tick % _RATE == 0:
            memory.append(server.memory_info().rss / 1e6)
    return delays, memory
