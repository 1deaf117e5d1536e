"""Finds the triggers and scores that apply to a model, and previews them on a recording."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from workbench.detectors.model import Model
from workbench.labels.history import Subject
from workbench.live.rules import Rule, checked_rules
from workbench.live.trigger_evaluator import Reading, StreamEvent, TriggerEvaluator
from workbench.project.conversions import as_frame
from workbench.project.modelling.examples import head_tracked
from workbench.project.modelling.models import probabilities
from workbench.project.storage.rule_store import load_rules
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

_WINDOW_SECONDS = 5


def model_rules(stores: Stores, model: Model) -> tuple[Rule, ...]:
    """Return the saved triggers and scores that apply to a model.

    A model that was trained before a value was added never gives that value, so the rules that
    depend on the value are left out.
    """
    rules = load_rules(stores, model.attitude) if model.attitude in stores.attitudes else ()
    inputs = {*model.values, *(rule.name for rule in rules if rule.when in model.values)}
    return checked_rules([rule for rule in rules if rule.when in inputs], model.values, model.kind)


def preview_rules(
    stores: Stores, model: Model, subject: Subject, rules: Iterable[Rule] | None
) -> "pd.DataFrame":
    """Return a `Reading` for each model frame, with `rules` or, for None, the saved rules."""
    rules = (
        model_rules(stores, model)
        if rules is None
        else checked_rules(rules, model.values, model.kind)
    )
    predicted = probabilities(stores, model, *subject)
    recording = stores.recordings.motion(stores.recordings.listing(subject.recording))
    tracked = head_tracked(recording, subject.actor, model.rate).tolist()
    evaluator = TriggerEvaluator(
        subject.actor, model.values, model.rate, _WINDOW_SECONDS, rules, model.kind
    )
    events = {
        frame: StreamEvent(time, model.values[value], height, frame / model.rate)
        for time, value, height, frame in (
            model.picker.detections(predicted, model.rate) if model.picker else ()
        )
    }
    frames = zip(predicted.tolist(), model.decision(predicted).tolist(), tracked, strict=True)
    readings = [evaluator.read(n / model.rate, *own, events.get(n)) for n, own in enumerate(frames)]
    return as_frame(readings, Reading._fields)
