"""The `quick` recipe: behaviour cloning that is fast enough to run after every label edit.

Its memory is in the features' running averages, so frames can be drawn independently and a fit
takes a fraction of a second. A heavily regularised network learns what holds across people, and
local units (see corrections.py) learn the corrections that it cannot follow.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.detectors import ordinal
from workbench.detectors.corrections import Frames, correction_logits, fit_corrections
from workbench.detectors.decision import Decision, fit_decision, fit_decision_for_all_frames
from workbench.detectors.network import Adam, Network, schedule, softmax
from workbench.detectors.recipe import Fitted, Recipe, Run, Weights
from workbench.detectors.scaling import scaled, scaling_for
from workbench.detectors.settings import Setting
from workbench.detectors.training_set import TrainingSet
from workbench.labels.attitude import SCALE
from workbench.progress import Update

_BATCH_SIZE = 512
_MAX_FRAMES = 60_000
"""At most this many frames take part in one training, so that its time stays bounded."""
_OUTLIER_PROBABILITY = 0.2
_RARE_CORRECTIONS_SHARE = 0.1
_RECORDING_BALANCE = 0.4
"""At 0, all frames of a value are drawn equally often. At 1, all recordings that have it are."""
_CHANGE_SECONDS = 0.4
_SLOW_SECONDS = 4.0
_PLENTY_SECONDS, _FEW_SECONDS = 3600, 780
_SECONDS_PER_CHANGE = 3
"""A change of label teaches about as much as this many more seconds of the same label."""
_UNDERFIT_MARGIN = 0.1
"""A fit that beats chance by less than this, on its own labels, was regularised too strongly."""
_MAX_DECAY_FACTOR = 30
"""Weight decay is this many times stronger with few labels than with plenty."""


def fit(run: Run) -> Fitted:
    """Train the network, its threshold, and then the units for corrections that it misses."""
    data, settings, frames = run.data, run.settings, len(run.data.values)
    scarcity = _scarcity(data)
    # With few labels, each new clip may change which features matter, and a cold start is cheap.
    weights, warm = scaling_for(data, run.start if scarcity < 1 else None)
    # Neighbouring frames are much alike, so even spacing loses less than a random draw.
    pool = np.linspace(0, frames - 1, min(frames, _MAX_FRAMES)).astype(np.intp)
    pool = np.union1d(pool, np.unique(data.values, return_index=True)[1])
    x, values = scaled(weights, data.rows(pool)), data.values[pool]
    train = partial(_clone, x, values, _sampling_weights(data, pool), _outlier_floors(data, pool))

    if run.start is not None and warm:
        network = Network(run.start)
        train(network, settings["warm_steps"], 0.3 * settings["learning_rate"], scarcity, run)
    else:
        shares = (np.bincount(data.values, minlength=len(data.attitude.values)) + 0.1) / frames
        network = Network.initialised(x.shape[1], settings["units"], shares, run.random)
        train(network, settings["steps"], settings["learning_rate"], scarcity, run)
    chance = 1 / len(np.unique(values))
    if scarcity > 0.5 and _balanced_recall(network(x), values) < chance + _UNDERFIT_MARGIN:
        # No simple rule fits even these few labels, so start again with the usual weight decay.
        counts = np.bincount(values, minlength=len(data.attitude.values)) + 0.1
        shares = counts / counts.sum()
        network = Network.initialised(x.shape[1], settings["units"], shares, run.random)
        quiet = replace(run, progress=lambda update: run.progress(Update("Training", 0.9)))
        train(network, settings["steps"], settings["learning_rate"], 0, quiet)
    if data.attitude.kind == SCALE:
        ordinal.calibrate(network, data.attitude.values, x, values)
    pooled = Frames(x, values, network(x))
    weights |= network.parts
    decision = _fit_threshold(data, weights, pooled)

    corrected = np.flatnonzero(data.corrections)
    if len(corrected):
        x = scaled(weights, data.rows(corrected))
        ordinary = np.flatnonzero(data.corrections[pool] == 0)
        weights |= fit_corrections(
            Frames(x, data.values[corrected], network(x)),
            data.corrections[corrected],
            pooled[ordinary[:: 1 + len(ordinary) // (_MAX_FRAMES // 3)]],
            decision,
            data.rate,
        )
    return Fitted(weights, decision)


def probabilities(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return the probabilities [frames, values] for unscaled features [frames, features]."""
    x = scaled(weights, features)
    logits = Network(weights)(x)
    if "corrections.output" in weights:
        logits = logits + correction_logits(weights, x)
    return softmax(logits)


def _fit_threshold(data: TrainingSet, weights: Weights, pooled: Frames) -> Decision:
    """Fit the threshold on the labelled frames, or for all frames if most are unlabelled."""
    labelled, tracked = softmax(pooled.logits), sum(int(e.tracked.sum()) for e in data.examples)
    if len(data.attitude.values) > 2 or 2 * len(data.values) > tracked:
        return fit_decision(labelled, pooled.values)
    stride = 1 + tracked // (_MAX_FRAMES // 2)
    rows = np.concatenate([e.features[np.flatnonzero(e.tracked)[::stride]] for e in data.examples])
    return fit_decision_for_all_frames(labelled, pooled.values, probabilities(weights, rows))


def _sampling_weights(data: TrainingSet, pool: np.ndarray) -> np.ndarray:
    """Return how often to draw each frame of `pool`, as relative weights.

    More of the same from one recording teaches less and less, and would let a few people's habits
    pass for rules. Frames near a change of label count double, as they show what made the change.
    """
    values = data.values[pool]
    example = np.cumsum([len(e.usable) for e in data.examples]).searchsorted(pool, "right")
    group = example * len(data.attitude.values) + values
    changes, reach = np.flatnonzero(np.diff(data.values)), round(_CHANGE_SECONDS * data.rate)
    near_change = changes.searchsorted(pool + reach) > changes.searchsorted(pool - reach)
    weights = np.bincount(group)[group] ** -_RECORDING_BALANCE * (1 + near_change)
    # Rare values are drawn more often. The threshold, fitted afterwards, makes up for it.
    return weights * np.sqrt(np.bincount(values))[values] / np.bincount(values, weights)[values]


def _slowness_penalty(x: np.ndarray, lag: float) -> np.ndarray:
    """Return factors on weight decay [features, 1], higher for features that change slowly.

    A feature that changes by a typical amount in `lag` rows gets 1. A slow feature gives few
    independent samples, and can identify the person, so it invites overfitting.
    """
    rows = np.arange(0, len(x), 1 + len(x) // (_MAX_FRAMES // 10))
    change = x[rows] - x[rows - min(max(round(lag), 1), len(x) // 2)]
    return _relative_slowness(np.sqrt((change * change).mean(axis=0) / 2)) ** 2


def _relative_slowness(pace: np.ndarray) -> np.ndarray:
    """Return the mean pace of change over each feature's own, at most 10, as [features, 1]."""
    typical = pace[pace > 0].mean() if pace.any() else 1.0
    return (typical / np.maximum(pace, typical / 10))[:, None]


def _scarcity(data: TrainingSet) -> float:
    """Return how scarce labels are, from 0 for plenty to 1 for few enough to be memorised."""
    changes = np.count_nonzero(np.diff(data.values))
    seconds = len(data.values) / data.rate + _SECONDS_PER_CHANGE * changes
    scarcity = np.log(_PLENTY_SECONDS / seconds) / np.log(_PLENTY_SECONDS / _FEW_SECONDS)
    return float(np.clip(scarcity, 0, 1))


def _balanced_recall(logits: np.ndarray, values: np.ndarray) -> float:
    """Return the mean per-class recall at the best threshold."""
    predicted = fit_decision(softmax(logits), values)(softmax(logits))
    return float(np.mean([np.mean(predicted[values == v] == v) for v in np.unique(values)]))


def _short_clip_penalty(data: TrainingSet) -> np.ndarray:
    """Return factors like `_slowness_penalty`'s, for when the labelled clips are short.

    It compares each labelled frame with the frame a second earlier, whether labelled or not.
    """
    lag = max(round(data.rate), 1)
    then = np.concatenate([e.features[np.maximum(e.usable - lag, 0)] for e in data.examples])
    change = np.sqrt(((data.features - then) ** 2).mean(axis=0))
    return _relative_slowness(change / np.maximum(data.features.std(axis=0), 1e-4))


def _irrelevance_penalty(x: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return factors on weight decay [features, 1], higher for features unrelated to the labels.

    The feature that best separates the values by itself gets 1, and the others get up to 7.
    """
    means = np.array([x[values == value].mean(axis=0) for value in np.unique(values)])
    explained = means.var(axis=0) / np.maximum(x.var(axis=0), 1e-6)
    return np.maximum(explained / max(explained.max(), 1e-9), 0.02)[:, None] ** -0.5


def _outlier_floors(data: TrainingSet, pool: np.ndarray) -> np.ndarray:
    """Return, for each frame, the predicted probability below which its gradient fades out.

    It is 0 except for corrections. One that many other labels make very unlikely is an exception,
    and is left to the local units. While labels are few, it may be the first example of a rule, so
    it keeps its whole gradient.
    """
    corrected = data.corrections[pool] > 0
    rarity = max(0.0, 1 - corrected.mean() / _RARE_CORRECTIONS_SHARE)
    return (corrected * _OUTLIER_PROBABILITY * rarity).astype(np.float32)


def _clone(
    x: np.ndarray,
    values: np.ndarray,
    sampling: np.ndarray,
    floors: np.ndarray,
    network: Network,
    steps: int,
    peak: float,
    scarcity: float,
    run: Run,
) -> None:
    """Train `network` in place, to minimise the cross-entropy with the labels `values`.

    Args:
        x: Scaled features, [frames, features].
        values: The label of each frame.
        sampling: How often to draw each frame, from `_sampling_weights`.
        floors: Each frame's result from `_outlier_floors`.
        network: The network to train.
        steps: The number of batches.
        peak: The highest learning rate.
        scarcity: From 0 to 1. Weight decay rises with it.
        run: The training's data, settings, random generator and progress callback.
    """
    hidden, direct = run.settings["hidden_decay"], run.settings["direct_decay"]
    factor = _slowness_penalty(x, _SLOW_SECONDS * run.data.rate * len(x) / len(run.data.values))
    if scarcity:
        hidden, direct = (decay * _MAX_DECAY_FACTOR**scarcity for decay in (hidden, direct))
        when_scarce = _short_clip_penalty(run.data) * _irrelevance_penalty(x, values)
        factor = factor ** (1 - scarcity) * when_scarce**scarcity
    decays = {"hidden": hidden * factor, "output": hidden, "direct": direct * factor}
    adam, cumulative, loss = Adam(network.parts, decays), np.cumsum(sampling), 0.0
    one_hot = np.eye(len(run.data.attitude.values), dtype=np.float32)
    for step in range(steps):
        batch = cumulative.searchsorted(run.random.random(_BATCH_SIZE) * cumulative[-1])
        inputs, labels = x[batch], values[batch]
        activations, logits = network.forward(inputs)
        predicted = softmax(logits)
        likelihood = predicted[np.arange(_BATCH_SIZE), labels] + 1e-7
        weights = likelihood / (likelihood + floors[batch]) / _BATCH_SIZE
        gradient = (predicted - one_hot[labels]) * weights[:, None]
        adam.step(network.gradients(inputs, activations, gradient), peak * schedule(step, steps))
        if run.data.attitude.kind == SCALE:
            ordinal.keep_in_order(network, run.data.attitude.values)
        loss -= float(np.log(likelihood).mean())
        if step % 10 == 9:
            run.progress(Update("Training", 0.9 * (step + 1) / steps, {"cloning loss": loss / 10}))
            loss = 0.0


QUICK = Recipe(
    "quick",
    fit,
    probabilities,
    settings={
        "units": 32,
        "steps": 600,
        "warm_steps": 200,
        "learning_rate": 0.01,
        "hidden_decay": 0.015,
        "direct_decay": 0.01,
    },
    about="Copies your labels in under a second, and follows your corrections",
    guide={
        "units": Setting("The number of units in the network's hidden layer", most=4096),
        "steps": Setting("The number of batches in a first training"),
        "warm_steps": Setting("The number of batches when training starts from the last model"),
        "learning_rate": Setting("How far each batch moves the weights"),
        "hidden_decay": Setting("Higher makes the network simpler"),
        "direct_decay": Setting("Higher makes the linear part rely less on any one feature"),
    },
)
