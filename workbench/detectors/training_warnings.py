"""Warns of labels and features that a model can be trained on, but will learn little from."""

from collections.abc import Iterator

import numpy as np

from workbench.detectors.training_set import TrainingSet
from workbench.errors import listing
from workbench.features.cues import FAR_METRES, cue_of, display_name, zone_cues
from workbench.features.feature_set import FeatureSet
from workbench.features.registry import read_name
from workbench.labels.attitude import SCALE

_SAMPLED_FRAMES = 2000
_LEAST_CHANGE = 1e-4


def training_warnings(data: TrainingSet) -> Iterator[str]:
    """Yield warnings of values with no labels, of features that never vary, and of far zones."""
    if not data.examples:
        return
    values, counts = data.attitude.values, data.counts
    if missing := [value for value, count in zip(values, counts, strict=True) if not count]:
        effect = "is unlikely to" if data.attitude.kind == SCALE else "cannot"
        answers = "that answer" if len(missing) == 1 else "those answers"
        names = " or ".join(filter(None, [listing(missing[:-1]), missing[-1]]))
        yield f"Nothing is labelled {names}, so the model {effect} give {answers}."

    # A power of two seldom changes with an edit, so the examples have these rows from last time.
    stride = 1 << int(counts.sum() // _SAMPLED_FRAMES).bit_length()
    rows = np.concatenate([e.rows(e.usable[::stride]) for e in data.examples])
    off, cues = read_name(data.feature_set.name).off, map(cue_of, data.feature_set.names)
    varies = zip(cues, np.ptp(rows, axis=0) > _LEAST_CHANGE, strict=True)
    features = [(cue, is_varying) for cue, is_varying in varies if cue not in off]
    constant = [cue for cue, is_varying in features if not is_varying]
    varying = {cue for cue, is_varying in features if is_varying}
    idle = [display_name(cue) for cue in dict.fromkeys(constant) if cue not in varying]
    if 2 * len(constant) > len(features):
        yield (
            f"{len(constant)} of the {len(features)} features are constant in the labelled time"
            + f", including all of {listing(idle, 4)}" * bool(idle)
            + ". These features need something that the recordings lack, such as a character "
            "or hands. Choose other features, or a partner."
        )
    elif signals := [cue for cue in idle if cue.endswith(" signal") or cue == "eye gaze"]:
        yield (
            "These signals never change in the labelled time, so they do not help: "
            f"{listing(signals)}."
        )
    if far := list(_far_zones(data.feature_set, rows)):
        yield (
            f"Nobody comes within {FAR_METRES} m of {listing(far)} in the labelled time. Check "
            "that each zone is in the right place, in the recordings' coordinates."
        )


def _far_zones(features: FeatureSet, rows: np.ndarray) -> Iterator[str]:
    """Yield the name of each zone that is far away in all the `rows` [frames, features]."""
    nearest = dict(zip(features.names, rows.min(axis=0), strict=True))
    for zone in features.zones:
        if nearest.get(zone_cues(zone.name)[1], 0) >= FAR_METRES:
            yield zone.name
