"""The `quick-events` recipe, which learns gestures from a few examples of each.

The network of `quick` learns to peak a little after each marked moment. To make up for how few
examples there are, each is varied in size, laid over other watched movement, and given noise. The
features that tell gestures apart get less of that noise.
"""

from dataclasses import dataclass

import numpy as np

from workbench.detectors.event_picker import DEFAULT_THRESHOLD, EventPicker
from workbench.detectors.network import Adam, Network, schedule, softmax
from workbench.detectors.quick import probabilities
from workbench.detectors.recipe import Fitted, Recipe, Run
from workbench.detectors.scaling import scaled, spread_scaling
from workbench.detectors.settings import Setting
from workbench.detectors.training_set import Example, TrainingSet
from workbench.labels.attitude import EVENT
from workbench.labels.pieces import UNLABELLED
from workbench.progress import Update

_BATCH_SIZE = 128
_WIDTH_SECONDS = 0.25
"""The standard deviation of the peak that is learned, which allows for marks being a little off."""
_MAX_FRAMES = 30_000
_FEW_EVENTS, _MANY_EVENTS = 100, 3000
_MORE_STEPS = 3
"""With many events there are this many times the steps, and half the noise."""
_SIZE_SPREAD = 0.15
_DECAY = 0.5
_NOISE_ROWS = 1024


@dataclass(frozen=True, eq=False)
class _Frames:
    """The frames to learn from.

    Attributes:
        x: Their features, [frames, features].
        values: The value of the nearest event, [frames].
        heights: The probability to learn for that value, [frames].
    """

    x: np.ndarray
    values: np.ndarray
    heights: np.ndarray

    @property
    def near(self) -> np.ndarray:
        """A mask [frames] of those within three widths of an event."""
        return self.heights > 0.01


def fit(run: Run) -> Fitted:
    """Train the network on the watched frames, and on their mirror images."""
    data, settings = run.data, run.settings
    frames = _frames(data)
    if mirror := data.mirror:
        x = np.vstack([frames.x, mirror(frames.x)])
        frames = _Frames(x, np.tile(frames.values, 2), np.tile(frames.heights, 2))
    weights = spread_scaling(frames.x)
    frames = _Frames(scaled(weights, frames.x), frames.values, frames.heights)
    relevance = _relevance(frames)
    np.multiply(frames.x, relevance, out=frames.x)

    events = sum(len(example.events) for example in data.examples)
    plenty = np.clip(np.log(events / _FEW_EVENTS) / np.log(_MANY_EVENTS / _FEW_EVENTS), 0, 1)
    shares = np.r_[len(data.attitude.values), np.full(len(data.attitude.values) - 1, 0.4)]
    network = Network.initialised(len(relevance), settings["units"], shares, run.random)
    steps = round(settings["steps"] * _MORE_STEPS**plenty)
    _train(network, frames, steps, float(settings["noise"] * 0.5**plenty), run)
    for name in ("hidden", "direct"):
        network.parts[name] *= relevance[:, None]
    return Fitted(weights | network.parts, threshold=settings["threshold"])


def _frames(data: TrainingSet) -> _Frames:
    """Return the frames whose answer is known, or an even sample of them if there are too many."""
    lag = EventPicker.at_rate(data.rate).lag
    targets = [_targets(example, lag, data.rate) for example in data.examples]
    near = sum(np.count_nonzero(heights > 0.01) for _, _, heights in targets)
    far = sum(len(rows) for rows, _, _ in targets) - near
    near_stride, far_stride = (1 + 2 * count // _MAX_FRAMES for count in (near, far))
    parts = []
    for number, (example, (rows, values, heights)) in enumerate(
        zip(data.examples, targets, strict=True)
    ):
        kept = (rows + number) % np.where(heights > 0.01, near_stride, far_stride) == 0
        parts.append((example.rows(rows[kept]), values[kept], heights[kept]))
    return _Frames(*map(np.concatenate, zip(*parts, strict=True)))


def _targets(example: Example, lag: int, rate: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the frames that follow labelled time by `lag`, with their `values` and `heights`."""
    times = (np.arange(len(example.values)) - lag) / rate
    values, heights = np.zeros(len(times), np.intp), np.zeros(len(times), np.float32)
    for event in example.events:
        near = slice(*times.searchsorted(event.time + 3 * _WIDTH_SECONDS * np.array([-1, 1])))
        own = np.exp(-0.5 * ((times[near] - event.time) / _WIDTH_SECONDS) ** 2)
        values[near] = np.where(own > heights[near], event.value, values[near])
        heights[near] = np.maximum(own, heights[near])
    labelled = example.values[np.maximum(np.arange(len(times)) - lag, 0)] != UNLABELLED
    rows = np.flatnonzero((labelled | (heights > 0)) & example.tracked)
    return rows, values[rows], heights[rows]


def _relevance(frames: _Frames) -> np.ndarray:
    """Return a factor for each feature, which is higher the more it stands out in some gesture."""
    at_peak = frames.heights > 0.5
    groups = [frames.x[at_peak & (frames.values == v)] for v in np.unique(frames.values[at_peak])]
    effects = np.array([np.abs(x.mean(axis=0)) / np.sqrt(x.var(axis=0) + 0.3) for x in groups])
    shares = effects / (effects.max(axis=1, keepdims=True) + 1e-9)
    factors = np.sqrt(np.maximum(shares.max(axis=0), 0.1))
    return (factors / np.mean(factors**2) ** 0.25).astype(np.float32)


def _train(network: Network, frames: _Frames, steps: int, noise: float, run: Run) -> None:
    """Train `network` in place, on batches of which half are near an event.

    Part of the way through, the other frames that it takes for events start to be drawn more often,
    so that one rejected suggestion counts even among hours of watched time.
    """
    random, near, count = run.random, frames.near, len(run.data.attitude.values)
    targets = np.zeros((len(near), count), np.float32)
    targets[np.arange(len(near)), frames.values] = frames.heights
    targets[:, 0] = 1 - frames.heights
    jitter = noise * random.standard_normal((_NOISE_ROWS + _BATCH_SIZE, frames.x.shape[1]), "f")
    adam, loss = Adam(network.parts, {}), 0.0
    cumulative = _sampling(near, np.ones(len(near)))
    others = np.flatnonzero(~near) if not near.all() else np.flatnonzero(near)
    for step in range(steps):
        if step == steps // 2:
            cumulative = _sampling(near, 1.01 - softmax(network(frames.x))[:, 0])
        batch = cumulative.searchsorted(random.random(_BATCH_SIZE) * cumulative[-1])
        x = frames.x[batch]
        x *= np.exp(_SIZE_SPREAD * random.standard_normal((_BATCH_SIZE, 1), "f"))
        x += random.random((_BATCH_SIZE, 1), "f") * frames.x[random.choice(others, _BATCH_SIZE)]
        x += jitter[random.integers(_NOISE_ROWS) :][:_BATCH_SIZE]
        activations, logits = network.forward(x)
        predicted = softmax(logits)
        gradients = network.gradients(x, activations, (predicted - targets[batch]) / _BATCH_SIZE)
        learning_rate = run.settings["learning_rate"] * schedule(step, steps)
        adam.step(gradients, learning_rate)
        for name in ("hidden", "output", "direct"):
            network.parts[name] *= 1 - min(learning_rate * _DECAY, 1)
        loss -= float((targets[batch] * np.log(predicted + 1e-7)).sum()) / _BATCH_SIZE
        if step % 20 == 19:
            run.progress(Update("Training", 0.9 * (step + 1) / steps, {"cloning loss": loss / 20}))
            loss = 0.0


def _sampling(near: np.ndarray, difficulty: np.ndarray) -> np.ndarray:
    """Return cumulative weights that draw the `near` frames half the time.

    The other half goes to the other frames, partly evenly and partly by their `difficulty`.
    """
    hard = np.where(near, 0, difficulty)
    parts = (near, 0.5), (~near, 0.35), (hard, 0.15)
    return np.cumsum(sum(share * part / max(part.sum(), 1e-9) for part, share in parts))


QUICK_EVENTS = Recipe(
    "quick-events",
    fit,
    probabilities,
    features="movement",
    settings={
        "units": 160,
        "steps": 450,
        "learning_rate": 0.003,
        "noise": 0.55,
        "threshold": DEFAULT_THRESHOLD,
    },
    about="Learns gestures from a few examples of each, in under a second",
    guide={
        "units": Setting(
            "The size of the network, in hidden units. A larger network can learn more detail",
            most=4096,
        ),
        "steps": Setting("The number of learning steps when there are few examples"),
        "learning_rate": Setting("How much each learning step changes the model"),
        "noise": Setting(
            "A higher number accepts gestures that are less like your examples", most=10
        ),
        "threshold": Setting(
            "A higher number gives fewer false alarms, but misses more gestures", 0.05, 0.95
        ),
    },
    kinds=(EVENT,),
)
