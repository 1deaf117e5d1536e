"""What the page shows of a project, as plain data for the browser."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.recipe import Recipe
from workbench.detectors.registry import BASELINES, all_recipes
from workbench.detectors.settings import Setting
from workbench.evaluation.scoring import smoothed
from workbench.features.registry import feature_set_names
from workbench.labels.pieces import ACCEPTED
from workbench.labels.spans import Span
from workbench.project.labelling.blind_codes import blind_codes
from workbench.project.labelling.editing import Change
from workbench.project.project import Project
from workbench.project.storage.recording_rows import Listing
from workbench.ui.bridge.visitors import is_shared

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

_STRIP_CELLS = 48
_ERASED = "It saw someone who has been erased. Train again, and delete it on the Compare page."


def overview(project: Project, blind: bool = False) -> dict[str, Any]:
    """Someone who labels blind gets the recordings by their codes, and in that order."""
    by_name = project.recordings.listings()
    codes = blind_codes(by_name.values())
    listings = [by_name[name] for name in (codes if blind else by_name)]
    simulated = any(found.metadata.get("simulated") is True for found in listings)
    return {
        "title": project.title,
        "path": project.title if is_shared() else str(project.path),
        "readOnly": project.read_only,
        "simulated": simulated,
        "allSimulated": all(found.metadata.get("simulated") is True for found in listings),
        "unnamed": sum("participant" not in found.metadata for found in listings),
        "toTry": next((a for a in project.attitudes if simulated and not project.spans(a)), None),
        "attitudes": [{"name": a.name, "values": a.values} for a in project.attitudes.values()],
        "recipes": [_described(recipe) for recipe in all_recipes()],
        "featureSets": feature_set_names(),
        "recordings": [_listed(found, codes[found.name], blind) for found in listings],
        "nameWarnings": [] if blind else project._name_warnings(),
    }


def _listed(found: Listing, code: str, blind: bool) -> dict[str, Any]:
    metadata = {} if blind else found.metadata
    return {
        "name": found.name,
        "code": code,
        "shown": code if blind else found.name,
        "duration": found.duration,
        "people": found.people,
        "partial": metadata.get("partial") is True,
        **{key: str(metadata.get(key, "")) for key in ("participant", "stage")},
        "about": ", ".join(f"{k} {v}" for k, v in {**metadata, "blind code": code}.items()),
    }


def annotators(project: Project, attitude: str, annotator: str) -> dict[str, dict[str, Any]]:
    """For each labelled recording: how many have labelled it, and who has done so blind."""
    return {
        recording: {
            "count": len(blind),
            "mine": blind.get(annotator, False),
            "others": any(was for name, was in blind.items() if name != annotator),
        }
        for recording, blind in project._annotators_by_recording(attitude).items()
    }


def covered_annotators(spans: Sequence[Span], changes: Sequence[Change]) -> list[str]:
    """Return the annotators of the spans that `changes` clear, or give another value."""
    covered = {
        str(span.annotator)
        for start, end, value in changes
        for span in spans
        if span.start < end and start < span.end and span.value != value
    }
    return sorted(covered)


def next_step_origin(project: Project, action: Literal["undo", "redo"], annotator: str) -> str:
    """Return what made the step that would be undone or redone: an `Origin`, or `accepted`."""
    with project._labels.reading() as history:
        if (step := history.next_step(action, annotator)) is None:
            return "edit"
        origin, [first, *_] = history.origin_of(step), history.edits_of(step)
    return ACCEPTED if origin == "edit" and first.mark == ACCEPTED else origin


def _described(recipe: Recipe) -> dict[str, Any]:
    guide = {name: recipe.guide.get(name, Setting()) for name in recipe.settings}
    return {
        "name": recipe.name,
        "about": recipe.about,
        "features": recipe.features,
        "baseline": recipe.name in BASELINES,
        "settings": [
            {
                "name": name,
                "value": value,
                "about": guide[name].about,
                "choices": guide[name].choices,
            }
            for name, value in recipe.settings.items()
            if isinstance(value, str | int | float)
        ],
    }


def records(table: "pd.DataFrame") -> dict[str, Any]:
    """JSON has no NaN, so a missing number becomes None."""
    rows = json.loads(table.to_json(orient="values", double_precision=15))
    return {"columns": list(table.columns), "rows": rows}


def plain_figure(figure: "Figure") -> dict[str, Any]:
    return dict(json.loads(figure.to_json()))


def coverage(project: Project, attitude: str, spans: Sequence[Span]) -> dict[str, str]:
    """For each labelled recording, a letter for each slice of it: `A` for the first value.

    Where people differ, the later value shows, since that is the one being looked for.
    """
    values, listings = project.attitudes[attitude].values, project.recordings.listings()
    cells: dict[str, list[str]] = defaultdict(lambda: [" "] * _STRIP_CELLS)
    for span in spans:
        scale = _STRIP_CELLS / listings[span.recording].duration
        strip, letter = cells[span.recording], chr(ord("A") + values.index(span.value))
        first, last = (min(round(time * scale), _STRIP_CELLS) for time in (span.start, span.end))
        strip[first:last] = [max(cell, letter) for cell in strip[first:last]]
        if first == last and strip[cell := min(first, _STRIP_CELLS - 1)] == " ":
            strip[cell] = letter
    return {name: "".join(strip) for name, strip in cells.items()}


def label_rows(project: Project, attitude: str, spans: Sequence[Span]) -> list[dict[str, Any]]:
    values = project.attitudes[attitude].values
    return [
        {
            "start": s.start,
            "end": s.end,
            "value": values.index(s.value),
            "annotator": s.annotator,
            "mark": s.mark,
        }
        for s in spans
    ]


def tracks(
    project: Project, attitude: str | None, recording: str | None, actor: str | None
) -> list[Any]:
    """Each annotator's name and own labels, where a person has been labelled by several."""
    if not (attitude and recording):
        return []
    own = project.annotator_spans(attitude, recording, actor=actor)
    return [[name, label_rows(project, attitude, spans)] for name, spans in own.items()] * (
        len(own) > 1
    )


def model_facts(project: Project, model: Model) -> dict[str, Any]:
    listings = project.recordings.listings().values()
    return {
        "title": model.title,
        "recipe": model.recipe,
        "people": len(model.people) + max(model.erased_people, model.saw_erased),
        "groups": any(len(found.people) > 1 and found.key in model.keys for found in listings),
        "annotator": model.annotator,
        "labelledSeconds": model.labelled_seconds,
        "notes": (*model.notes, *[_ERASED] * model.saw_erased),
        "current": project.is_current(model),
    }


def seen_by(project: Project, model: Model, recording: str) -> str:
    """What the model was trained on: this `recording`, its `person`, or neither."""
    found = project.recordings.listing(recording)
    if found.key in model.keys if model.keys else recording in model.recordings:
        return "recording"
    return "person" if found.participant in model.people else ""


def predictions(project: Project, model: Model, recording: str, actor: str) -> dict[str, Any]:
    """With two values the curve is the second's probability; with more, that of the decision."""
    chances = project.probabilities(model, recording, actor=actor)
    said = smoothed(model.decision(chances), len(model.values), model.rate)
    curve = chances[:, 1] if len(model.values) == 2 else chances[np.arange(len(said)), said]
    return {
        "title": model.title,
        "rate": model.rate,
        "probability": curve.astype(np.float32).tobytes(),
        "decision": said.astype(np.int8).tobytes(),
        "threshold": model.threshold,
        "seen": seen_by(project, model, recording),
    }
