"""Writes an exported model's card: what it learned from, how well it does, and its limits."""

import re
from collections.abc import Mapping

import numpy as np

from workbench.detectors.model import Model
from workbench.errors import listing, number_text
from workbench.evaluation import comparison_text
from workbench.evaluation.comparison import Comparison
from workbench.features.cues import display_name
from workbench.features.poses import NEAREST
from workbench.labels.attitude import EVENT, SCALE, STATE, scale_levels
from workbench.live.detector import Detector
from workbench.live.exporting import CheckedExport, export_cautions
from workbench.live.rules import in_words
from workbench.motion.axes import Axes
from workbench.world.zones import Zone

_BASELINES = (
    "The baseline head-angle uses only the head's direction, and majority always gives the same "
    "answer."
)


def model_card(
    model: Model,
    export: CheckedExport,
    labels: Mapping[str, str],
    scores: Comparison | str,
    cautions: list[str],
) -> str:
    """Return the model card as Markdown.

    Args:
        model: The model.
        export: Its exported file, after checking.
        labels: Further facts about the training labels, by their heading.
        scores: Its scores on unseen people, or the reason that there are none.
        cautions: Further limits to list.
    """
    detector, minutes = export.detector, model.labelled_seconds / 60
    cut = "the largest of log(probability) + offsets"
    if model.threshold is not None:
        cut = f"{model.values[1]} from a probability of {model.threshold:.3f}"
    learned = {
        "Made": f"{model.recipe} on {display_name(model.features)} features, "
        f"seed {model.seed}, {model.created}",
        **({"Learner": model.learner["text"]} if model.learner else {}),
        "Labels": f"{minutes:.1f} minutes of {_recordings(model)}",
        **labels,
        "People": _people(model),
    }
    inputs = dict.fromkeys(".".join(column.split(".")[:2]) for column in detector.columns)
    calling = {
        "Rate": f"{number_text(model.rate)} calls a second, with a state for each person",
        "Axes": f"{detector.axes.name}; user.height is always in metres",
        "poses": f"{len(detector.columns)} numbers, zeros where unknown: {', '.join(inputs)}",
        "state_in": f"{detector.fresh_state().shape[1]} numbers: zeros, then the last state_out",
        "probability": ", ".join(model.values),
        "Answer": "read the output that is called event" if model.picker else cut,
        **_further_calling(model, detector),
        "Checked": f"within {export.worst:.1e} of the project, on {export.frames:,} frames",
    }
    limits = [
        *cautions,
        *export_cautions(export.worst, export.unity_lacks),
        "It imitates the labels that it was trained on. It does not know what anyone feels.",
        "Other people, scenes, characters and trackers may score lower. Test it on your own.",
        "Ignore its answer while the head is not tracked.",
        "The file was run in onnxruntime. It was not run in a game engine.",
    ]
    triggers = {rule.name: in_words(rule, model.values, model.kind) for rule in detector.rules}
    sections = [
        f"# {_escape(model.title)}: a detector of {_escape(model.attitude)}",
        "## What it learned from",
        _bullets(learned),
        "## On people it has not seen",
        _escape(f"It has no score. {scores}") if isinstance(scores, str) else _scores(scores),
        "## Limits",
        "\n".join(f"- {_escape(limit)}" for limit in limits),
        "## Calling it",
        _bullets(calling),
        "The trace beside this card lists the columns in order, with frames to test against.",
        *["## Triggers and scores", _bullets(triggers)] * bool(triggers),
    ]
    return "\n\n".join(sections) + "\n"


def _further_calling(model: Model, detector: Detector) -> dict[str, str]:
    """Return what a caller must know of events, a scale and further inputs, by heading."""
    facts = {}
    if model.picker:
        facts["event"] = (
            "a number for each value, all 0 except on a frame that reports an event. There the "
            "event's number is its probability, and it happened "
            f"{model.picker.delay / model.rate:.2f} s ago"
        )
    if model.kind == SCALE:
        levels = scale_levels(model.values)
        facts["level"] = (
            f"the graded level, from {number_text(min(levels))} to {number_text(max(levels))}"
        )
    if detector.signals:
        facts["Signals"] = (
            "give each channel's last value. A text's column is 1 while its channel has that text, "
            "and a game event's is 1 on the first call after it"
        )
    if detector.partner:
        whose = "the nearest other person" if detector.partner == NEAREST else detector.partner
        facts["Partner"] = f"the partner columns take the poses of {whose}"
    for name, zone in model.zones.items():
        facts[f"Zone {name}"] = zone_place(zone, detector.axes)
    return facts


def zone_place(zone: Zone, axes: Axes) -> str:
    """Return where a zone is in a game's own axes and units, so that a developer can check it."""
    bottom, top = zone.heights or (0, 0)
    points = axes.source_point(np.insert(np.array(zone.corners), 1, bottom, axis=1))
    corners = ", ".join(
        f"({', '.join(number_text(n, commas=False) for n in point)})" for point in points.round(3)
    )
    kind = f"an object {number_text(top - bottom)} m high" if zone.heights else "on the floor"
    return f"{kind}, with its corners at {corners} in these axes"


def _people(model: Model) -> str:
    """Return the number and the names of the people trained on, counting any since erased."""
    names = listing(model.people, 40)
    if not model.saw_erased:
        return f"{len(model.people)}: {names}"
    erased = model.erased_people or 1
    total = f"{'' if model.erased_people else 'At least '}{len(model.people) + erased}"
    return f"{total}: {names + ', and ' if names else ''}{erased} since erased"


def _recordings(model: Model) -> str:
    """Return the number of recordings trained on, in words, counting any since erased."""
    # A model that continues from an earlier one lists a renamed recording under both its names.
    count = len(model.keys or model.recordings)
    if not model.saw_erased:
        return f"{count} recordings"
    if not model.erased_recordings:
        return f"{count} recordings, and of others that have since been erased"
    total = count + model.erased_recordings
    return f"{total} recordings, {model.erased_recordings} of them since erased"


def _scores(comparison: Comparison) -> str:
    """Return the table of scores, with its explanation and verdict, as Markdown."""
    figures = {
        name: {f"F1 {value}": f1 for value, f1 in score.f1.items()} | {"Accuracy": score.accuracy}
        if comparison.kind == STATE
        else score.measures
        for name, score in comparison.scores.items()
        if name != "last model"
    }
    header = ["", *figures["this model"]]
    rows = [[name, *(f"{x:.2f}" for x in own.values())] for name, own in figures.items()]
    lines = header, ["---"] * len(header), *rows
    table = [f"| {' | '.join(map(_escape, line))} |" for line in lines]
    how = (
        f"The same training was repeated in {len(comparison.folds)} folds, each without the people "
        "whom it was scored on. "
    ) + (comparison.scores["this model"].in_words() if comparison.kind == EVENT else _BASELINES)
    rules = [name for name, entry in comparison.entries.items() if entry.baseline]
    verdicts = [str(comparison.verdict("this model", name)) for name in rules[:1]]
    verdicts = [text[:1].upper() + text[1:] for text in verdicts]
    remarks = verdicts + comparison_text.notes(comparison)
    return "\n\n".join(["\n".join(table), how, *map(_escape, remarks)])


def _bullets(facts: Mapping[str, str]) -> str:
    """Return `facts` as a Markdown list, with each name in bold."""
    return "\n".join(f"- **{_escape(name)}:** {_escape(fact)}" for name, fact in facts.items())


def _escape(text: str) -> str:
    """Escape `text` and put it on one line, so that a user's name is not read as Markdown."""
    return re.sub(r"[\\`*\[\]<>|&]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
