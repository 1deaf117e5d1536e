"""The commands that run a virtual audience, and fit its model."""

import time
from argparse import Namespace
from contextlib import ExitStack, suppress

from workbench.characters.audience.codes import STEP_SECONDS
from workbench.characters.audience.run import VirtualAudience
from workbench.cli.console import echo, pick
from workbench.errors import InputError, number_text
from workbench.formats.delimited import check_destination, write_table
from workbench.formats.files import check_output_path
from workbench.live.live_audience import LiveAudience
from workbench.live.server import Server
from workbench.progress import Progress, with_progress
from workbench.project.plurals import counted
from workbench.project.project import Project


def run(options: Namespace, progress: Progress) -> str:
    """Run a virtual audience, writing its postures to a file or sending them over OSC."""
    outputs = [*filter(None, (options.out, options.clips, options.schedule))]
    if not (outputs or options.send_to):
        raise InputError(
            "Say where the postures go: --out CSV, --send-to PORT, or --clips GLB --schedule JSON."
        )
    for path, ending in ((options.clips, ".glb"), (options.schedule, ".json")):
        if path:
            check_output_path(path, [ending])
    for path in filter(None, (options.out, options.log)):
        check_destination(path)
    if options.out and options.log and options.out.resolve() == options.log.resolve():
        raise InputError("--out and --log name the same file.")
    chosen = pick(options, "members", "room", "seed", "model")
    audience = VirtualAudience(options.preset, **chosen)
    steps = audience.count_steps(options.minutes)
    if options.schedule:
        from workbench.characters.audience.as_clips import check_schedule_size

        check_schedule_size(audience.members, steps)
    events = sorted(map(_parse_event, options.event), reverse=True)
    for second, event in events:
        if second > (steps - 1) * STEP_SECONDS:
            raise InputError(
                f"{event[0]}@{number_text(second)} is after the last step. Raise --minutes."
            )
        # Trying the event on a spare audience refuses an unknown one before the run starts.
        _apply_event(VirtualAudience(**chosen), 0, *event)
    if options.then:
        audience.plan({0: options.preset, **dict(map(_parse_timed, options.then))})
    in_real_time = bool(options.send_to or options.follow)
    with ExitStack() as stack, suppress(*[KeyboardInterrupt] * in_real_time):
        live = stack.enter_context(LiveAudience(audience, options.send_to))
        if options.follow:
            live.follow(server := stack.enter_context(Server(options.follow, port=options.port)))
            echo(f"Listening for the speaker's poses on {server.host}:{server.port} (UDP).")
        began = time.perf_counter()
        for _ in with_progress(range(steps), "Running", progress):
            if in_real_time:
                time.sleep(max(began + audience.time - time.perf_counter(), 0))
            while events and events[-1][0] <= audience.time:
                second, what = events.pop()
                _apply_event(audience, second, *what)
            live.step()
            live.new_turns()
    for path, table in ((options.out, audience.postures), (options.log, audience.log)):
        if path:
            write_table(table(), path)
    for path in filter(None, (options.clips, options.schedule)):
        audience.export(path)
    return (
        f"Ran {counted(audience.members, 'member')} for {number_text(audience.time)} s."
        + "".join(f" Wrote {path}." for path in outputs)
        + " The model was fitted on simulated listeners." * audience.model.simulated
    )


def fit(options: Namespace, progress: Progress) -> str:
    """Fit an audience's model to a corpus, and write the model and its report."""
    from workbench.characters.audience.corpus import Corpus
    from workbench.characters.audience.fitting import fit_corpus

    check_output_path(options.out, [".json"])
    result = fit_corpus(Corpus.read(options.corpus), options.seed, progress)
    result.model.save(options.out)
    result.to_html(report := options.out.with_suffix(".html"))
    return f"{result}\nWrote {options.out}, and its report, {report}."


def sample(options: Namespace, progress: Progress) -> str:
    """Write the corpus of simulated listeners."""
    from workbench.simulation.listeners import simulate_listeners

    simulate_listeners().write(options.folder)
    return f"Wrote the simulated corpus to {options.folder}."


def postures(options: Namespace, progress: Progress) -> str:
    """Write the postures that were coded in a project, as a corpus's `postures.csv`."""
    write_table(table := Project.open(options.project).coded_postures(), options.out)
    return f"Wrote {counted(len(table), 'coded posture')} to {options.out}."


def _apply_event(
    audience: VirtualAudience, second: float, event: str, place: str | None = None
) -> None:
    if event in ("silence", "speech"):
        audience.silence(event == "silence")
    else:
        audience.happen(event, place, time=second)


def _parse_timed(text: str) -> tuple[float, str]:
    """Return the second and the name in a text such as `door@30`."""
    name, _, seconds = text.rpartition("@")
    if not (name and seconds.replace(".", "", 1).isdecimal()):
        raise InputError(
            f"Give a name and its second, such as door@30 or bored@300 (found {text!r})."
        )
    return float(seconds), name


def _parse_event(text: str) -> tuple[float, list[str]]:
    """Return the second, and the name with any place, in a text such as `phone:left@90`."""
    second, name = _parse_timed(text)
    return second, name.split(":", 1)
