"""Runs the benchmarks that are named, or all of them, and prints their figures."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    accuracy,
    attention,
    audience,
    corrections,
    crowds,
    dashboard,
    gesture_loop,
    gestures,
    growth,
    headset,
    importing,
    live,
    loop,
    paper,
    runtimes,
    scale,
    teaching,
    training,
    video,
    world,
    zones,
)
from benchmarks.cafe import CAFE

BENCHMARKS = {
    "accuracy": accuracy.measure,
    "training": training.measure,
    "gestures": gestures.measure,
    "simulated-gestures": gestures.measure_simulated,
    "phases": gestures.measure_phases,
    "gesture-speed": gestures.measure_speed,
    "paper-speed": paper.measure_speed,
    "paper-holding": paper.measure_holding,
    "loop": loop.measure_cafe,
    "loop-others": loop.measure_others,
    "loop-gestures": gesture_loop.measure,
    "corrections": corrections.measure,
    "dashboard": dashboard.measure,
    "suggestions": attention.measure_suggestions,
    "slips": attention.measure_slips,
    "queue": dashboard.measure_queue,
    "importing": importing.measure,
    "agreement": live.measure_agreement,
    "frame": live.measure_frame,
    "runtimes": runtimes.measure,
    "serving": live.measure_serving,
    "headset": headset.measure,
    "crowd-models": crowds.measure_models,
    "gaze": crowds.measure_gaze,
    "crowd-playing": crowds.measure_playing,
    "ratings": teaching.measure_ratings,
    "keeping-far": teaching.measure_keeping_far,
    "teaching-speed": teaching.measure_speed,
    "audience": audience.measure_behaviour,
    "audience-speed": audience.measure_speed,
    "audience-frame": audience.measure_frame,
    "world": world.measure,
    "video": video.measure,
    "zones": zones.measure,
    "growth": growth.measure,
    "scale": scale.measure,
    "extremes": scale.measure_extremes,
    "together": scale.measure_together,
}


def main() -> int:
    """Run the benchmarks, and return 1 if any figure misses its target."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark called {min(unknown)}")
    if not CAFE.is_dir():
        parser.error(f"no real recordings at {CAFE}. Point WORKBENCH_REAL_DATA at them")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = 0
    for name in names:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for figure in BENCHMARKS[name](Path(scratch)):
                print(f"  {figure}", flush=True)
                missed += figure.missed
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
