"""The commands that export a model for a game, serve it over OSC, and play recordings to it."""

import gc
import signal
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.characters.attention import GazeStyle
from workbench.cli.console import echo, pick
from workbench.errors import InputError
from workbench.games.engines import GAME_ENGINES
from workbench.live import osc
from workbench.live.packet_receiver import DROPS
from workbench.live.player import play as play_out
from workbench.live.server import Server
from workbench.logs.reading import read_recording
from workbench.progress import Progress
from workbench.project.plurals import counted
from workbench.project.project import Project
from workbench.project.storage.database import FILE_NAME

GAZE_STYLES = {"natural": GazeStyle(), "plain": GazeStyle(plain=True), "off": None}
_POLL_SECONDS = 0.5


def export(options: Namespace, progress: Progress) -> str:
    """Write a model as an engine's package, or as an ONNX file with its card and its trace."""
    from workbench.live.exporting import caution_of

    if options.engine:
        if options.axes or options.sensor_height or options.sensor_tilt:
            raise InputError("--for sets the axes, so leave out --axes and the sensor's options.")
        return package(options, progress)
    if Path(options.out).suffix.lower() in ("", ".zip", ".json"):
        engines = "|".join(GAME_ENGINES)
        raise InputError(
            f"Say which engine {options.out} is for, with --for {engines}. For an ONNX file, the "
            "name must end in .onnx."
        )
    options.axes = options.axes or "openxr"
    graph, card, trace = Project.open(options.project).export_model(
        options.model,
        options.out,
        **pick(options, "axes", "sensor_height", "sensor_tilt"),
        progress=progress,
    )
    return (
        f"Wrote {graph} ({graph.stat().st_size / 1000:.0f} kB), for poses in {options.axes} axes.\n"
        f"Its card is {card}, and {trace} has frames to test an integration with.\n"
        f"{caution_of(trace.read_bytes())}"
    ).strip()


def package(options: Namespace, progress: Progress) -> str:
    """Write an engine's package, with a model if one is named, and say what to do with it."""
    model = getattr(options, "model", None)
    report = Project.open(options.project).export_package(
        model, options.out, engine=options.engine, progress=progress
    )
    steps = [f"{number}. {step}" for number, step in enumerate(report.steps, 1)]
    lack = "" if report.has_model else " It has no model, but it can record and use the live link."
    return "\n".join([f"Wrote {report.path}.{lack}", *steps, *report.cautions])


def serve(options: Namespace, progress: Progress) -> str:
    """Run an exported model on poses that arrive over OSC, until Ctrl+C or SIGTERM."""
    project = Project.open(options.record) if options.record else None
    if options.participant and not project:
        raise InputError("--participant names whom a recording is of. Give --record PROJECT too.")
    given = pick(options, "host", "port", "send_to", "axes", "character", "window")
    given["websocket_port"] = options.websocket
    with Server(options.model, gaze=_gaze_style(options), **given) as server, ExitStack() as stack:
        capture = project and project.capture(server, participant=options.participant)
        assert server.stream
        detector = server.stream.detector
        echo(
            f"Listening on {server.host}:{server.port} (UDP) with {detector.title}, for poses in "
            f"{options.axes or detector.axes.name} axes. Answers go to "
            f"{options.send_to or 'the sender'}. Ctrl+C stops."
        )
        if server.websocket_address:
            echo(f"A game in a browser connects to {server.websocket_address}")
        stack.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # A collection of everything that has been imported would hold up several frames' answers.
        gc.freeze()
        stack.callback(gc.unfreeze)
        printed: set[str] = set()
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(_POLL_SECONDS)
                for warning in [*server.warnings(), capture.problem if capture else ""]:
                    if warning and warning not in printed and len(printed) < 20:
                        echo(warning)
                        printed.add(warning)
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
    """Send a recording over OSC as a game would, and print its triggers and events."""
    if options.recording:
        recording = Project.open(options.source).recordings[options.recording]
    elif (options.source / FILE_NAME).exists():
        first = next(iter(Project.open(options.source).recordings), "(it has none yet)")
        raise InputError(f"Name the recording to play, such as: {first}")
    else:
        recording = read_recording(options.source, axes=options.axes, mapping=options.mapping)
    answers, target = 0, ""

    def heard(address: str, arguments: list[Any]) -> None:
        nonlocal answers, target
        answers += address == osc.VALUE
        if address == osc.TRIGGER and len(arguments) == 3:
            echo("{1:7.1f} s  {0}: {2}".format(*arguments))
        if address == osc.EVENT and len(arguments) == 4:
            echo("{1:7.1f} s  {0}: {2} ({3:.0%})".format(*arguments))
        if address == osc.GAZE and len(recording.people) > 1 and arguments[0] != target:
            target, moment = arguments[:2]
            echo(f"{moment:7.1f} s  the character looks at {target or 'nobody'}")

    place = f"port {options.to}" if str(options.to).isdigit() else options.to
    echo(f"Playing {recording.name} ({recording.duration:.0f} s) to {place}. Ctrl+C stops.")
    with suppress(KeyboardInterrupt):
        play_out(recording, options.to, speed=options.speed, loop=options.loop, heard=heard)
    if answers:
        return f"{counted(answers, 'value')} came back."
    return "No values came back. Is `workbench serve` listening there, and answering the sender?"


def _gaze_style(options: Namespace) -> GazeStyle | None:
    """Return the style that `--gaze` names, with the changes in `--gaze-style`."""
    style = GAZE_STYLES[options.gaze]
    for setting in options.gaze_style:
        name, _, number = setting.partition("=")
        try:
            style = style and replace(style, **{name: float(number)})  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            why = error if isinstance(error, InputError) else "Give one such as dwell=2."
            raise InputError(f"--gaze-style cannot take {setting!r}. {why}") from None
    return style
