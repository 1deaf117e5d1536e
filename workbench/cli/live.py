"""The commands that take a model into a game, and try it without one."""

import signal
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from workbench.characters.attention import GazeStyle
from workbench.cli.wording import counted, say
from workbench.errors import InputError
from workbench.live import osc
from workbench.live.intake import DROPS
from workbench.live.player import play as play_out
from workbench.live.server import Server
from workbench.logs.reading import read_recording
from workbench.progress import Progress
from workbench.project.project import Project
from workbench.project.storage.database import FILE_NAME

GAZES = {"natural": GazeStyle(), "plain": GazeStyle(plain=True), "off": None}
_LOOK_SECONDS = 0.5


def export(options: Namespace, progress: Progress) -> str:
    from workbench.live.exporting import caution_of

    graph, card, trace = Project.open(options.project).export_model(
        options.model,
        options.out,
        axes=options.axes,
        sensor_height=options.sensor_height,
        sensor_tilt=options.sensor_tilt,
        progress=progress,
    )
    return (
        f"Wrote {graph} ({graph.stat().st_size / 1000:.0f} kB), for poses in {options.axes} axes.\n"
        f"Its card is {card}, and {trace} has frames to test an integration with.\n"
        f"{caution_of(trace.read_bytes())}"
    ).strip()


def serve(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.record) if options.record else None
    if options.participant and not project:
        raise InputError("--participant names whom a recording is of. Give --record PROJECT too.")
    given = {
        k: getattr(options, k) for k in ("host", "port", "send_to", "axes", "character", "window")
    }
    with Server(options.model, gaze=_gaze(options), **given) as server, ExitStack() as stack:
        capture = project and project.capture(server, participant=options.participant)
        assert server.stream
        detector = server.stream.detector
        say(
            f"Listening on {server.host}:{server.port} (UDP) with {detector.title}, for poses in "
            f"{options.axes or detector.axes.name} axes. Answers go to "
            f"{options.send_to or 'the sender'}. Ctrl+C stops."
        )
        stack.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        said: set[str] = set()
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(_LOOK_SECONDS)
                for news in [*server.warnings(), capture.problem if capture else ""]:
                    if news and news not in said and len(said) < 20:
                        say(news)
                        said.add(news)
                if capture and capture.problem:
                    capture.stop()
        saved = capture and capture.stop()
    counts = server.counts
    return (
        f"Took {counted(counts['poses'], 'pose')}, and dropped "
        f"{', '.join(f'{counts[why]} {why}' for why in DROPS)}."
        + (f" Recorded {saved}. {capture.gaps}".rstrip() if capture and saved else "")
    )


def play(options: Namespace, progress: Progress) -> str:
    if options.recording:
        recording = Project.open(options.source).recordings[options.recording]
    elif (options.source / FILE_NAME).exists():
        raise InputError(f"Name the recording to play, such as: {_first(options.source)}")
    else:
        recording = read_recording(options.source, axes=options.axes, mapping=options.mapping)
    answers, target = 0, ""

    def heard(address: str, arguments: list[Any]) -> None:
        nonlocal answers, target
        answers += address == osc.VALUE
        if address == osc.TRIGGER and len(arguments) == 3:
            say("{1:7.1f} s  {0}: {2}".format(*arguments))
        if address == osc.GAZE and len(recording.people) > 1 and arguments[0] != target:
            target, moment = arguments[:2]
            say(f"{moment:7.1f} s  she looks at {target or 'nobody'}")

    place = f"port {options.to}" if str(options.to).isdigit() else options.to
    say(f"Playing {recording.name} ({recording.duration:.0f} s) to {place}. Ctrl+C stops.")
    with suppress(KeyboardInterrupt):
        play_out(recording, options.to, speed=options.speed, loop=options.loop, heard=heard)
    if answers:
        return f"{counted(answers, 'value')} came back."
    return "No values came back. Is `workbench serve` listening there, and answering the sender?"


def _gaze(options: Namespace) -> GazeStyle | None:
    style = GAZES[options.gaze]
    for setting in options.gaze_style:
        name, _, number = setting.partition("=")
        try:
            style = style and replace(style, **{name: float(number)})  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            why = error if isinstance(error, InputError) else "Give one such as dwell=2."
            raise InputError(f"--gaze-style cannot take {setting!r}. {why}") from None
    return style


def _first(project: Any) -> str:
    return next(iter(Project.open(project).recordings), "(it has none yet)")
