"""A frame's cost in each of the games' runtimes, beside stable-baselines3's `predict`."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from benchmarks.live import microseconds, stock_predict
from tests.runtimes.csharp import CORE
from tests.runtimes.scripts import commands_of, moments_of, script_bytes
from tests.runtimes.studies import at_times
from workbench import Recording, Score, Trigger
from workbench.motion.axes import AXES

_DRIVERS = Path(__file__).parent.resolve() / "drivers"
_SECONDS, _TURNS = 30, 5


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure a `quick` frame from its poses to its answer, with triggers, a score and gaze."""
    import torch

    torch.set_num_threads(1)
    cafe = cafe_project(scratch / "cafe")
    rules = [Trigger("opens", "high"), Score("trust", "high"), Trigger("tells", "trust", 20)]
    cafe.set_triggers(ATTITUDE, rules)  # type: ignore[arg-type]
    file = cafe.export_package(cafe.train(ATTITUDE), scratch / "quick.json", engine="unity").path
    visit = max(cafe.recordings.values(), key=_frames_with_hands)
    # Each moment falls between two model frames, so every frame is interpolated, as in a game.
    times = np.r_[0, (np.arange(_SECONDS * cafe.rate) + 0.5) / cafe.rate]
    script = scratch / "script.txt"
    script.write_bytes(script_bytes(commands_of(moments_of(at_times(visit, times), AXES["unity"]))))
    compiled = scratch / "frame.exe"
    subprocess.run(["mcs", f"-out:{compiled}", *CORE, _DRIVERS / "Frame.cs"], check=True)
    commands: dict[str, list[str | Path]] = {
        "C#": ["mono", compiled],
        "JavaScript": ["node", _DRIVERS / "frame.mjs"],
        "GDScript": ["godot3-server", "-s", _DRIVERS / "frame.gd"],
    }
    peers = [stock_predict(cafe, cafe.train(ATTITUDE, recipe=r)) for r in ("paper", "paper-plain")]

    def timed(command: list[str | Path]) -> float:
        done = subprocess.run(
            [*command, file, script], cwd=scratch, capture_output=True, check=True
        )
        return float(done.stdout.split()[-1])

    turns = [[*microseconds(peers), *map(timed, commands.values())] for _ in range(_TURNS)]
    lstm, plain, *found = np.median(turns, axis=0).tolist()
    yield Figure("the model file, kB", file.stat().st_size / 1000)
    yield Figure("SB3's predict for the paper's policy, microseconds", lstm)
    yield Figure("SB3's predict for a policy with no memory, microseconds", plain)
    for language, own in zip(commands, found, strict=True):
        if language == "GDScript":
            yield Figure(f"{language}: microseconds a frame", own, at_most=2000)
            yield Figure("  times faster than the paper's policy", lstm / own)
        else:
            yield Figure(f"{language}: microseconds a frame", own)
            yield Figure("  times faster than the paper's policy", lstm / own, at_least=20)


def _frames_with_hands(recording: Recording) -> int:
    parts, early = recording.actors["user"].parts, recording.time <= _SECONDS
    return sum(int(parts[hand].tracked[early].sum()) for hand in ("left_hand", "right_hand"))
