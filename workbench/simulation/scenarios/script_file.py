"""Reads the parts of a scenario file that are performed or asked: lines, sound and questions."""

from collections.abc import Collection
from pathlib import Path

from workbench.errors import listing, number_text
from workbench.formats.section import TomlSection
from workbench.motion.context import AUDIO_TYPES, MAX_AUDIO_BYTES
from workbench.simulation.gestures import GESTURES
from workbench.simulation.scenarios.scenario import Line, Reaction, SurveyQuestion

LONGEST_STAGE = 3600
_ACTS = ("look", "point", "gesture")
_MOST_ANSWERS, _LONGEST_ANSWER = 11, 40


def by_name(sections: list[TomlSection], taken: Collection[str] = ()) -> dict[str, TomlSection]:
    """Return tables by their `name` key, and refuse a name that is repeated or `taken`."""
    named: dict[str, TomlSection] = {}
    for section in sections:
        name = section.text("name")
        if name in named or name in taken:
            raise section.error("name", f"is {name!r}, which is already in use. Choose another.")
        named[name] = section
    return named


def read_script(owner: TomlSection, targets: Collection[str]) -> tuple[Line, ...]:
    """Read the script of a file or a stage. Lines may look or point at any of `targets`."""
    lines: list[Line] = []
    for section in owner.sections("script", ("start", "end", "text", *_ACTS), needed=False):
        start = section.number("start", 0, LONGEST_STAGE, unit="seconds")
        end = section.number("end", 0, LONGEST_STAGE, unit="seconds")
        if lines and start < lines[-1].end:
            problem = (
                "is before the previous line ends. Make it "
                f"{number_text(lines[-1].end, commas=False)} or later."
            )
            raise section.error("start", problem)
        if end <= start:
            raise section.error(
                "end", f"must be later than the line's start, {number_text(start)}."
            )
        lines.append(_line(section, start, end, targets))
    return tuple(lines)


def read_reactions(top: TomlSection, targets: Collection[str]) -> tuple[Reaction, ...]:
    """Read the lines that triggers can start. They may look or point at any of `targets`."""
    return tuple(
        Reaction(one.text("trigger"), _line(one, 0, one.number("seconds", 0.5, 60, 4), targets))
        for one in top.sections("reactions", ("trigger", "seconds", "text", *_ACTS), needed=False)
    )


def read_audio(owner: TomlSection) -> Path | None:
    """Return the path of the sound file that a file or a stage names, or None.

    Only a bare file name is accepted, so that a stranger's scenario cannot reach other folders.
    """
    if not (name := owner.text("audio", "", most=100)):
        return None
    file = owner.file.parent / name
    if any(mark in name for mark in "/\\:\0") or file.suffix.lower() not in AUDIO_TYPES:
        problem = f"must name a file beside this one ({listing(AUDIO_TYPES)}), with no folder"
        raise owner.error("audio", f"{problem} (found {name!r}).")
    if not file.is_file() or file.is_symlink():
        raise owner.error("audio", f"is {name!r}, which is not beside this file. Add it too.")
    if file.stat().st_size > MAX_AUDIO_BYTES:
        raise owner.error("audio", f"is over the limit of {number_text(MAX_AUDIO_BYTES / 1e6)} MB.")
    return file


def read_questions(stage: TomlSection) -> tuple[SurveyQuestion, ...]:
    """Read the questions that are asked after a stage."""
    sections = stage.sections("questions", ("name", "text", "answers"), needed=False, most=20)
    questions = []
    for section in by_name(sections).values():
        name, answers = section.text("name", most=40), section.texts("answers")
        if not 2 <= len(answers) <= _MOST_ANSWERS or max(map(len, answers)) > _LONGEST_ANSWER:
            limits = f"2 to {_MOST_ANSWERS} answers, of up to {_LONGEST_ANSWER} characters each"
            raise section.error("answers", f"must have {limits}.")
        questions.append(SurveyQuestion(name, section.text("text", most=500), answers))
    return tuple(questions)


def _line(section: TomlSection, start: float, end: float, targets: Collection[str]) -> Line:
    """Read one line's text, and what the character does while saying it."""
    look, point, gesture = (
        section.choice(key, choices) if key in section.content else None
        for key, choices in zip(_ACTS, (targets, targets, GESTURES), strict=True)
    )
    if look and point:
        raise section.error("look", "cannot go with point, which includes looking. Remove one.")
    if gesture and point:
        raise section.error("gesture", "cannot go with point. Remove one.")
    return Line(start, end, section.text("text"), look or point, bool(point), gesture)
