"""Exports a project's model for a game, with its model card and a trace to test the game by."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from workbench.detectors.model import Model
from workbench.detectors.training_set import DAMAGE_NOTE
from workbench.errors import Cancelled, StorageError, WorkbenchError, listing
from workbench.evaluation.comparison import Comparison
from workbench.formats.outputs import write_output
from workbench.labels.events import marked_events
from workbench.labels.pieces import ACCEPTED, Piece
from workbench.motion.axes import Axes
from workbench.motion.recording import Recording
from workbench.progress import Progress, with_progress
from workbench.project.modelling.cross_validation import Scorer
from workbench.project.modelling.examples import training_labels
from workbench.project.modelling.feature_inputs import zone_changes
from workbench.project.modelling.models import has_current_labels
from workbench.project.modelling.triggers import model_rules
from workbench.project.storage.stores import Stores

_RECORDINGS_CHECKED = 4


def export_model(
    stores: Stores, model: Model, path: Path, axes: Axes, progress: Progress
) -> list[Path]:
    """Check a saved model's ONNX graph, write it with its card and trace, and return the paths."""
    from workbench.live.exporting import checked_export, trace_of
    from workbench.live.model_card import model_card

    rules = model_rules(stores, model)
    export = checked_export(model, axes, rules, recordings_to_check(stores, progress))
    scores: Comparison | str
    try:
        scores = Scorer.for_model(stores, model, progress).score(model)
    except Cancelled:
        raise
    except WorkbenchError as error:
        scores = str(error)
    card = model_card(
        model, export, _label_facts(stores, model), scores, shipping_cautions(stores, model)
    )
    files = {
        path: export.graph,
        path.with_suffix(".card.md"): card.encode(),
        path.with_suffix(".trace.json"): trace_of(export),
    }
    if folders := [file for file in files if file.is_dir()]:
        raise StorageError(f"Could not write {folders[0]}: it is a folder.")
    for file, data in files.items():
        write_output(file, data)
    return list(files)


def recordings_to_check(stores: Stores, progress: Progress) -> Iterator[Recording]:
    """Return the few longest recordings that can be read, the shortest of them first."""
    listings = sorted(stores.recordings.listings().values(), key=lambda one: one.duration)
    intact = islice(filter(stores.recordings.is_intact, reversed(listings)), _RECORDINGS_CHECKED)
    chosen = list(intact)[::-1] or listings[-1:]
    return map(stores.recordings.motion, with_progress(chosen, "Checking", progress))


def _label_facts(stores: Stores, model: Model) -> dict[str, str]:
    """Return what the model card says about the labels that a model learned from, by heading."""
    key, _ = stores.attitudes.find(model.attitude)
    labels = training_labels(stores, key, model.annotator, model.revision)
    pieces = [piece for track in labels.values() for piece in track]
    total = sum(piece.end - piece.start for piece in pieces) or 1

    def share(chosen: Iterable[Piece]) -> str:
        """Return the percentage of all labelled time that some pieces cover."""
        return f"{sum(piece.end - piece.start for piece in chosen) / total:.0%}"

    shares = [f"{v} {share(p for p in pieces if p.value == n)}" for n, v in enumerate(model.values)]
    if model.picker:
        counts = Counter(event.value for track in labels.values() for event in marked_events(track))
        shares = [f"{value} {counts[n]} times" for n, value in enumerate(model.values) if n]
    facts = {"Values": ", ".join(shares)}
    facts["Labelled by"] = listing(sorted({piece.annotator for piece in pieces}))
    if guesses := [piece for piece in pieces if piece.mark == ACCEPTED]:
        facts["A model's guesses, accepted"] = share(guesses)
    return facts


def shipping_cautions(stores: Stores, model: Model) -> list[str]:
    """Return the model card's warnings for someone who is about to ship a model."""
    cautions = []
    if model.saw_erased:
        cautions.append(
            "The model learned from someone who has since been erased, and its weights still "
            "depend on that person's data. The shares of values and the scores on this card "
            "leave that person out. Train a new model to ship."
        )
    elif not has_current_labels(stores, stores.models.with_current_names(model)):
        cautions.append(
            "The project's labels or recordings have changed since the model was trained."
        )
    if zones := model.zones:
        cautions += zone_changes(stores, zones)
        cautions.append(
            f"The model has its own copy of the zones ({listing(zones, 16)}), so the zones cannot "
            "move in the game. The game must give poses in the level's coordinates, with the "
            "same origin and floor as the recordings, and not relative to the play area."
        )
    cautions += [note for note in model.notes if model.learner or note.startswith(DAMAGE_NOTE)]
    if model.features.startswith("raw"):
        cautions.append(
            "The model uses where people are in the room, so it may fail in another room."
        )
    seen = [one for one in stores.recordings.listings().values() if one.key in model.keys]
    if any(one.metadata.get("simulated") is True for one in seen):
        cautions.append("It learned from simulated people.")
    return cautions
