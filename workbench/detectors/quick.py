"""The `quick` recipe: behaviour cloning that is fast enough to run after every label edit.

Its memory is in the features' running averages, so frames can be drawn independently and a fit
takes a fraction of a second. With few labels, weight decay keeps the network close to a linear rule
on the features that best separate the values. It relaxes as the evidence grows. Corrections that
the network still misses are remembered apart from it (see corrections.py).
"""

import math
from dataclasses import replace

import numpy as np

from workbench.detectors import ordinal
from workbench.detectors.corrections import OUTPUT, correction_logits, fit_corrections
from workbench.detectors.decision import Decision, fit_decision, fit_decision_for_all_frames
from workbench.detectors.evidence import Evidence, background_of, evidence_of
from workbench.detectors.network import Adam, Network, schedule, softmax
from workbench.detectors.recipe import Fitted, Recipe, Run, Weights
from workbench.detectors.scaling import scaled, scaling_for
from workbench.detectors.settings import Setting
from workbench.detectors.training_set import TrainingSet
from workbench.labels.attitude import SCALE
from workbench.progress import Update

_BATCH_SIZE = 512
_PLENTY_SECONDS = 3600
_FEW_SECONDS = 300
_DECAY_SECONDS, _CLIPS_DECAY_SECONDS = 500, 1500
"""With few labels, weight decay is multiplied by this over the seconds of evidence per feature."""
_MOST_FEATURES = 80
"""Further features do not raise the decay, as those of a large set mostly repeat each other."""


def fit(run: Run) -> Fitted:
    """Train the network, its threshold, and then the units for corrections that it misses."""
    data = run.data
    evidence = evidence_of(data)
    scarcity = _scarcity(evidence)
    # With few labels, each new one may change which features matter, so training starts afresh.
    start = None if (few := scarcity > 0.5) else run.start
    # A few clips come without their surroundings, so they need a simpler rule on faster cues.
    only_clips = scarcity > 0.8 and evidence.selected_share < 0.5
    background = background_of(data, lag_seconds=1 if only_clips else 4)
    weights, warm = scaling_for(background.features, int(data.counts.sum()), start)
    x, everywhere = scaled(weights, evidence.features), scaled(weights, background.features)

    preference = _pace(everywhere - scaled(weights, background.earlier))
    if scarcity:
        preference = preference * _relevance(x, evidence) ** scarcity
        preference /= preference.mean() ** scarcity
    decay_seconds = _CLIPS_DECAY_SECONDS if only_clips else _DECAY_SECONDS
    strength = (
        max(decay_seconds * min(x.shape[1], _MOST_FEATURES) / evidence.seconds, 1) ** scarcity
    )
    network = _trained(start if warm else None, x, evidence, strength, preference, run)
    if few and (lead := _lead_over_chance(network(x), evidence)) < 0.15:
        network = _flexible_network(x, evidence, lead + 0.25, run) or network

    if data.attitude.kind == SCALE:
        ordinal.calibrate(network, data.attitude.values, x, evidence.values)
    logits = network(x)
    decision = _fit_threshold(data, evidence, logits, network(everywhere))
    if scarcity and data.attitude.kind != SCALE:
        _sharpen(network, decision, logits, evidence)
    weights |= network.parts | {"evidence": np.array([evidence.seconds])}
    weights |= fit_corrections(data, weights, decision, x, evidence)
    return Fitted(weights, decision)


def probabilities(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return the probabilities [frames, values] for unscaled features [frames, features]."""
    x = scaled(weights, features)
    logits = Network(weights)(x)
    if OUTPUT in weights:
        logits = logits + correction_logits(weights, x)
    return softmax(logits)


def _scarcity(evidence: Evidence) -> float:
    """Return how scarce labels are, from 0 for plenty to 1 for few enough to be memorised."""
    shortage = np.log(_PLENTY_SECONDS / evidence.seconds) / np.log(_PLENTY_SECONDS / _FEW_SECONDS)
    return float(np.clip(shortage, 0, 1))


def _pace(change: np.ndarray) -> np.ndarray:
    """Return how fast each feature changes [features], where 1 is usual and 0.1 is the least.

    `change` [frames, features] is how far each scaled feature moved in a fixed time. A slow feature
    gives few independent samples and can identify the person, so it invites overfitting.
    """
    pace = np.sqrt(np.einsum("ij,ij->j", change, change))
    return np.maximum(pace / (pace[pace > 0].mean() if pace.any() else 1), 0.1)


def _relevance(x: np.ndarray, evidence: Evidence) -> np.ndarray:
    """Return how well each feature separates the values by itself [features], from 0.02 to 1."""
    by_value = np.equal.outer(np.unique(evidence.values), evidence.values) * evidence.discounted
    by_value = by_value.astype(np.float32)
    means, squares = by_value @ x, by_value @ (x * x)
    variance = squares.mean(axis=0) - means.mean(axis=0) ** 2
    explained = means.var(axis=0) / np.maximum(variance, 1e-6)
    return np.maximum(explained / max(explained.max(), 1e-9), 0.02)


def _lead_over_chance(logits: np.ndarray, evidence: Evidence) -> float:
    """Return the ordinary labels' mean recall less that of guessing, or NaN for one value."""
    logits, values = logits[~evidence.is_selected], evidence.values[~evidence.is_selected]
    if len(present := np.unique(values)) < 2:
        return math.nan
    answers = fit_decision(softmax(logits), values)(softmax(logits))
    recall = np.mean([np.mean(answers[values == value] == value) for value in present])
    return float(recall - 1 / len(present))


def _flexible_network(
    x: np.ndarray, evidence: Evidence, least_lead: float, run: Run
) -> Network | None:
    """Return a network with the usual weight decay, for when no simple rule fits a few labels.

    Such a network can memorise any few labels. So it is first trained on half of them, and the
    result is None unless its lead over chance on the other half is above `least_lead`.
    """
    quiet = replace(run, progress=lambda update: run.progress(Update("Training", 0.9)))
    # Alternate quarters keep a frame in the same half as its mirror image.
    is_held_out = (4 * np.arange(len(x)) // len(x)) % 2 == 1
    even = np.ones(x.shape[1])
    trial = _trained(None, x[~is_held_out], evidence.part(~is_held_out), 1, even, quiet)
    if _lead_over_chance(trial(x[is_held_out]), evidence.part(is_held_out)) > least_lead:
        return _trained(None, x, evidence, 1, even, quiet)
    return None


def _trained(
    start: Weights | None,
    x: np.ndarray,
    evidence: Evidence,
    strength: float,
    preference: np.ndarray,
    run: Run,
) -> Network:
    """Return a network that is trained to minimise its cross-entropy with the evidence.

    Args:
        start: The weights to continue from, or None to start afresh.
        x: The evidence's features, scaled, [frames, features].
        evidence: The frames' values, and how often to draw each frame.
        strength: The factor on all weight decay.
        preference: What divides each feature's weight decay, [features].
        run: The training's data, settings, random generator and progress callback.
    """
    attitude, settings, loss = run.data.attitude, run.settings, 0.0
    if start is None:
        network = Network.initialised(x.shape[1], settings["units"], evidence.shares, run.random)
        steps, peak = settings["steps"], settings["learning_rate"]
    else:
        # A small edit needs only a few of the batches. A change of 5% gets them all.
        change = abs(1 - float(start.get("evidence", [0])[0]) / evidence.seconds)
        steps = math.ceil(settings["warm_steps"] * np.clip(20 * change, 0.15, 1))
        network, peak = Network(start), 0.3 * settings["learning_rate"]
    factors = (strength / preference)[:, None].astype(np.float32)
    hidden, direct = settings["hidden_decay"], settings["direct_decay"]
    decays = {"hidden": hidden * factors, "output": hidden * strength, "direct": direct * factors}
    adam, one_hot = Adam(network.parts, decays), np.eye(len(attitude.values), dtype=np.float32)
    for step in range(steps):
        batch = evidence.draw_balanced(_BATCH_SIZE, run.random)
        inputs, labels = x[batch], evidence.values[batch]
        activations, logits = network.forward(inputs)
        predicted = softmax(logits)
        gradient = (predicted - one_hot[labels]) / _BATCH_SIZE
        adam.step(network.gradients(inputs, activations, gradient), peak * schedule(step, steps))
        if attitude.kind == SCALE:
            ordinal.keep_in_order(network, attitude.values)
        loss -= float(np.log(predicted[np.arange(_BATCH_SIZE), labels] + 1e-7).mean())
        if step % 10 == 9:
            run.progress(Update("Training", 0.9 * (step + 1) / steps, {"cloning loss": loss / 10}))
            loss = 0.0
    return network


def _fit_threshold(
    data: TrainingSet, evidence: Evidence, logits: np.ndarray, everywhere: np.ndarray
) -> Decision:
    """Fit the decision, given the logits of the evidence and of the background.

    Ordinary labels show which threshold gives the best F1. Corrections do not, as they come only
    from where a model was wrong. They are best served by the threshold that treats all values
    alike. Each of the two counts by its share of the evidence.
    """
    fair = evidence.in_proportion()
    labelled, values = softmax(logits[fair]), evidence.values[fair]
    tracked = sum(np.count_nonzero(example.tracked) for example in data.examples)
    if len(data.attitude.values) > 2 or 2 * data.counts.sum() > tracked:
        best = fit_decision(labelled, values)
    else:
        best = fit_decision_for_all_frames(labelled, values, softmax(everywhere))
    alike = np.where(data.counts > 0, -np.log(evidence.shares), best.offsets)
    selected = evidence.selected_share
    offsets = (1 - selected) * np.array(best.offsets) + selected * alike
    return Decision(tuple((offsets - offsets[data.counts.nonzero()[0][0]]).tolist()))


def _sharpen(network: Network, decision: Decision, logits: np.ndarray, evidence: Evidence) -> None:
    """Spread the probabilities as far as the evidence allows, without changing any answer.

    Strong weight decay finds a sound rule, but leaves every probability near the threshold. This is
    temperature scaling, with a penalty that stops a few clean labels from giving certainty.
    """
    fair, present = evidence.in_proportion(2000), np.unique(evidence.values)
    offsets = np.zeros(len(decision.offsets))
    offsets[present] = np.array(decision.offsets)[present]
    scores = (logits[fair] + offsets)[:, present]
    labels = np.arange(len(fair)), present.searchsorted(evidence.values[fair])
    spread = scores.var(axis=1).mean()

    # Every value counts alike, so that the probabilities are even at the threshold.
    weights = evidence.shares[evidence.values[fair]] ** -2

    def loss(gain: float) -> float:
        cross_entropy = np.average(-np.log(softmax(gain * scores)[labels] + 1e-7), weights=weights)
        return float(cross_entropy + gain**2 * spread / evidence.seconds)

    gain = min(np.geomspace(1, 100, 15), key=loss)
    for name in ("output", "direct", "bias"):
        network.parts[name] *= gain
    network.parts["bias"] += (gain - 1) * offsets


QUICK = Recipe(
    "quick",
    fit,
    probabilities,
    settings={
        "units": 32,
        "steps": 400,
        "warm_steps": 200,
        "learning_rate": 0.01,
        "hidden_decay": 0.015,
        "direct_decay": 0.01,
    },
    about="Learns from your labels in under a second, and follows your corrections",
    guide={
        "units": Setting(
            "The size of the network, in hidden units. A larger network can learn more detail",
            most=4096,
        ),
        "steps": Setting("The number of learning steps in a first training"),
        "warm_steps": Setting(
            "The most learning steps when training continues from the last model"
        ),
        "learning_rate": Setting("How much each learning step changes the model"),
        "hidden_decay": Setting("A higher number makes the network simpler"),
        "direct_decay": Setting(
            "A higher number makes the model's linear part rely less on any one feature"
        ),
    },
)
