"""Reads one parsed log into recordings, and collects the guesses and warnings about it."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from workbench.errors import listing, number_text
from workbench.formats.annotations.tier import Tier
from workbench.formats.context_file import with_context_files
from workbench.logs import plausibility
from workbench.logs.assembly.assembling import assemble
from workbench.logs.candidates import candidates_recording
from workbench.logs.columns.long_layout import split_streams
from workbench.logs.columns.rotations import rotation_columns
from workbench.logs.columns.vectors import LogVector, find_vectors
from workbench.logs.findings import Findings, Guess, Question
from workbench.logs.inference.infer_mapping import infer_mapping, mapping_axes
from workbench.logs.inference.signals import unused_columns
from workbench.logs.likely_axes import ask_axes
from workbench.logs.log import Log, NotALog
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.parsing import refuse_labels
from workbench.logs.readers.sources import Source
from workbench.motion.axes import AXES, Axes
from workbench.motion.recording import Recording


@dataclass(frozen=True, repr=False)
class Inspection:
    """The result of reading one log: its recordings, and what was guessed or is still needed.

    Attributes:
        name: The log's name.
        path: The log's file or folder.
        mapping: The settings for reading the log: those that you gave, and those that were guessed.
        recordings: The log's recordings. They are only a preview until all the `questions` are
            answered.
        guesses: What the workbench guessed about the log, with the evidence for each guess.
        questions: What the user must answer before the log can be imported.
        warnings: Signs that the log was misread.
        notes: What was left out or repaired.
        axes: The conversion from the log's coordinates. This attribute and those below it are for
            the workbench's internal use.
        tiers: A dict from a recording's name to the labels that were read from the log's columns.
        columns: A dict that says, for each column of the log, whether the column is numeric.
        choices: The groups of columns that could hold a `position` or a `rotation`. The Import page
            offers each group under a title.
        source: The files or the DataFrame that the log was read from.
        unused: The keys in `columns` of the columns that were not read.
        signature: A text that is the same for all logs with the same columns. It is empty for a
            plain table.
        remembered: The parts of the mapping that were reused from an earlier import of logs with
            the same columns.
        head_is_doubtful: Whether the motion suggests that the wrong tracker was chosen as the head.
        candidates: A function for when the user must choose between trackers. It returns a
            recording that previews those trackers.
    """

    name: str
    path: Path
    mapping: LogMapping
    recordings: list[Recording]
    guesses: list[Guess]
    questions: list[Question]
    warnings: list[str]
    notes: list[str]
    axes: Axes | None = None
    tiers: dict[str, tuple[Tier, ...]] = field(default_factory=dict)
    columns: dict[str, bool] = field(default_factory=dict)
    choices: dict[str, list[tuple[str, tuple[str, ...]]]] = field(default_factory=dict)
    source: Source | None = None
    unused: list[str] = field(default_factory=list)
    signature: str = ""
    remembered: dict[str, Any] = field(default_factory=dict)
    head_is_doubtful: bool = False
    candidates: Callable[[], Recording | None] | None = None

    def __repr__(self) -> str:
        lines = [str(self.path)]
        for found in self.summary()["recordings"]:
            lines.append(
                f"  {found['name']}: {found['duration']:,.1f} s, {found['frames']:,} frames at "
                f"{number_text(found['rate'], 3)} Hz"
            )
            tracked = [f"{part} {share:.0%}" for part, share in found["tracked"].items()]
            lines.append(f"    Tracked: {listing(tracked)}")
        lines += [f"  Guessed: {guess.what} ({guess.evidence})." for guess in self.guesses]
        questions = list(map(str, self.questions))
        sections = {"Note": self.notes, "Warning": self.warnings, "Needed": questions}
        for title, texts in sections.items():
            lines += [f"  {title}: {text}" for text in texts]
        return "\n".join(lines)

    def summary(self) -> dict[str, Any]:
        """Describe the inspection in plain values.

        Returns:
            A dict for JSON, with the name, path, guesses, questions, warnings, notes and mapping,
            and an outline of each recording.
        """
        return {
            "name": self.name,
            "path": str(self.path),
            "recordings": list(map(_summarise_recording, self.recordings)),
            "guesses": list(map(asdict, self.guesses)),
            "questions": list(map(_summarise_question, self.questions)),
            "warnings": self.warnings,
            "notes": self.notes,
            "mapping": self.mapping.as_dict(),
        }

    def checked_recordings(self) -> list[Recording]:
        """Return the recordings, provided that no question is left to answer.

        Returns:
            The list `recordings`.

        Raises:
            Question: The log needs something that was not given, such as its axes.
        """
        if self.questions:
            first, *others = self.questions
            rest = "".join(f" {question}" for question in others)
            raise Question(first.topic, first.problem, first.answers, rest)
        return self.recordings

    settled = checked_recordings


def inspect(log: Log, given: LogMapping) -> Inspection:
    """Infer what the `given` mapping leaves out, build the log's recordings and check them."""
    signature = "" if log.plain else log.signature
    log = _with_stated_columns(log, given)
    findings = deepcopy(log.findings)
    mapping = _with_defaults(log, given, findings)
    log, split_by = split_streams(log, mapping.split_by, findings)
    mapping, stated, vectors = replace(mapping, split_by=split_by), mapping, find_vectors(log)
    about_axes = None
    if mapping.axes is None and not log.plain:
        likely, about_axes = ask_axes(log, vectors, mapping)
        mapping = replace(mapping, axes=likely)
    built = []
    try:
        for inferred in infer_mapping(log, vectors, mapping, findings):
            mapping = inferred
        if not any(question.topic == "head" for question in findings.questions):
            built = assemble(log, mapping, findings)
    except (Question, NotALog) as problem:
        if log.path.is_file() and not mapping.parts:
            refuse_labels(log.path)
        if not isinstance(problem, Question):
            raise
        findings.ask(problem)
    recordings = [found.recording for found in built]
    if len(recordings) == 1 and log.path.is_file():
        recordings = [with_context_files(recordings[0], log.path)]
    if recordings:
        _report_problems(log, mapping, recordings, findings)
    choosing = next((q for q in findings.questions if q.answers and q.answers[0].part), None)
    if about_axes:
        findings.ask(about_axes)
    return Inspection(
        log.name,
        log.path,
        _without_provisional(mapping, stated, findings.questions),
        recordings,
        findings.guesses if recordings or not choosing else [],
        findings.questions,
        findings.warnings,
        findings.notes,
        mapping_axes(mapping),
        {found.recording.name: found.tiers for found in built},
        {key: log.streams[s].is_numeric(column) for key, (s, column) in log.keys.items()},
        _pose_choices(log, vectors, AXES[mapping.axes or "openxr"]),
        unused=unused_columns(log, mapping),
        signature=signature,
        head_is_doubtful=findings.head_is_doubtful,
        candidates=partial(candidates_recording, log, mapping, choosing) if choosing else None,
    )


def _with_stated_columns(log: Log, given: LogMapping) -> Log:
    """Return a known format's log as a home-made table, if the mapping was written for that."""
    columns = [key for part in (given.parts or {}).values() for key in part.position]
    if log.as_table and not all(map(log.has, columns)):
        table = replace(log.as_table(), name=log.name)
        is_split = bool(given.split_by) and all(map(table.has, given.split_by or ()))
        if is_split or sum(map(table.has, columns)) > sum(map(log.has, columns)):
            return table
    return log


def _with_defaults(log: Log, given: LogMapping, findings: Findings) -> LogMapping:
    """Return the `given` mapping, with the keys that the log's format fixes and it leaves out.

    The format's parts and channels are added later, one by one.
    """
    stated = {key: value for key, value in vars(given).items() if value is not None}
    if log.defaults.axes not in (None, given.axes or log.defaults.axes):
        problem = f"{log.path.name} is in a format that has {log.defaults.axes} axes"
        # A saved mapping was made for this format, but a bare choice may be for a whole batch.
        if log.fixed_axes and not given.lists_everything:
            is_sensor = AXES[str(log.defaults.axes)].is_sensor
            for key in ("axes", *["sensor_height", "sensor_tilt"] * (not is_sensor)):
                stated.pop(key, None)
            findings.note(
                f"{problem}, so it was read with those axes, and not with {given.axes} axes."
            )
        else:
            findings.warn(f"{problem}, not {given.axes}.")
    if log.plain and not (given.axes or log.defaults.axes):
        findings.note(
            "Plain tables were read as OpenXR axes. If the tables use a game engine's axes, "
            "import them again with --axes and --replace."
        )
    return replace(log.defaults, **{"parts": None, "channels": None, **stated})


def _without_provisional(
    mapping: LogMapping, stated: LogMapping, questions: list[Question]
) -> LogMapping:
    """Return `mapping` without what was assumed for a preview, which must not be saved."""
    if any(question.answers for question in questions):
        return stated
    return replace(mapping, axes=stated.axes)


def _pose_choices(
    log: Log, vectors: list[LogVector], axes: Axes
) -> dict[str, list[tuple[str, tuple[str, ...]]]]:
    """Return the title and columns of each vector that could be a `position` or a `rotation`."""
    rotations = [(v, rotation_columns(log, v, axes, Findings())) for v in vectors if v.is_rotation]
    return {
        "position": [(vector.title, vector.xyz) for vector in vectors if vector.is_position],
        "rotation": [(vector.title, columns) for vector, columns in rotations],
    }


def _report_problems(
    log: Log, mapping: LogMapping, recordings: list[Recording], findings: Findings
) -> None:
    """Add to `findings` the signs of a misreading, what is missing, and the unused columns."""
    axes = mapping_axes(mapping)
    floor_known = not axes.is_sensor or bool(mapping.sensor_height)
    for recording in recordings:
        for warning in plausibility.misreading_warnings(
            recording, floor_known=floor_known, axes=axes
        ):
            findings.warn(f"{recording.name} {warning}")
    for note in plausibility.data_notes(recordings[0]):
        findings.note(f"{log.name} {note}")
    if advice := plausibility.euler_order_warning(log, mapping, axes):
        findings.warn(advice)
    if unused := unused_columns(log, mapping):
        advice = "Columns are named ACTOR.PART.px and so on, or ACTOR.CHANNEL. " * log.plain
        advice += "To use any as signals, give --keep with their names"
        advice += "." if "all" in (mapping.keep or ()) else ", or with all."
        findings.note(f"Left out of {log.path.name}: {listing(unused)}. {advice}")


def _summarise_question(question: Question) -> dict[str, Any]:
    answers = [
        {"title": a.title, "option": a.option, "mapping": a.mapping} for a in question.answers
    ]
    return {
        "topic": question.topic,
        "text": str(question),
        "problem": question.problem,
        "answers": answers,
    }


def _summarise_recording(recording: Recording) -> dict[str, Any]:
    return {
        "name": recording.name,
        "duration": recording.duration,
        "frames": len(recording.time),
        "rate": recording.rate,
        "people": list(recording.people),
        "tracked": {
            f"{name}.{part}": float(track.tracked.mean())
            for name, actor in recording.actors.items()
            for part, track in actor.parts.items()
        },
        "channels": [f"{n}.{c}" for n, actor in recording.actors.items() for c in actor.channels],
        "events": len(recording.events),
        "metadata": dict(recording.metadata),
    }
