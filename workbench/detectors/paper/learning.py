"""The training loop of the paper's learner: behaviour cloning, then rounds of PPO and GAIL."""

import math
import time
from collections.abc import Callable, Mapping

import numpy as np
import torch
from stable_baselines3.common.policies import ActorCriticPolicy

from workbench.detectors.decision import Decision, fit_decision
from workbench.detectors.network import schedule, softmax
from workbench.detectors.paper import networks
from workbench.detectors.paper.engine import Engine
from workbench.detectors.paper.episodes import LANES, STEPS, Episodes
from workbench.detectors.paper.tuned_engine import TunedEngine
from workbench.detectors.recipe import Fitted, Run, Weights
from workbench.detectors.scaling import fit_scaling, scaled
from workbench.detectors.torch_globals import one_thread, seeded
from workbench.errors import TrainingError
from workbench.progress import Update

_COST_OF_ROUND = 3
"""A round takes as long as this many steps of cloning. It keeps the progress bar even."""


def fit(run: Run, memory: bool) -> Fitted:
    """Train a policy from scratch, with an LSTM if `memory` is true.

    It never warm-starts, since doing so time after time overfits to the people it has seen.
    """
    settings, scaling = run.settings, fit_scaling(run.data)
    steps, rounds = settings["cloning_steps"], settings["rounds"]
    if not steps + rounds:
        raise TrainingError("With cloning_steps and rounds both 0, nothing would be learned.")
    # The share of the progress bar that cloning takes.
    split = steps / (steps + _COST_OF_ROUND * rounds)
    episodes = Episodes.of(run.data, scaling, run.random)
    with one_thread(), torch.enable_grad():
        engine = _make_engine(episodes, memory, run)
        _run_phase(engine.clone_step, steps, settings["cloning_rate"], "Cloning", (0, split), run)
        began, learning_rate = time.perf_counter(), settings["learning_rate"]
        _run_phase(engine.train_round, rounds, learning_rate, "PPO and GAIL", (split, 1), run)
        effort = {"rl_frames": rounds * STEPS * LANES, "rl_seconds": time.perf_counter() - began}
        decision = _fit_decision(engine.policy, scaling, run)
    return Fitted(scaling | networks.weights_of(engine.policy), decision, effort if rounds else {})


def _make_engine(episodes: Episodes, memory: bool, run: Run) -> Engine:
    """Return the engine that the settings name, with newly initialised networks."""
    with seeded(run.random):
        policy = networks.make_policy(episodes, memory, run.settings["units"])
        discriminator = networks.make_discriminator(episodes)
    if run.settings["engine"] == "stock":
        from workbench.detectors.paper.stock_engine import StockEngine

        return StockEngine(policy, discriminator, episodes, run.settings, run.random)
    return TunedEngine(policy, discriminator, episodes, run.settings, run.random)


def _run_phase(
    step: Callable[[float], Mapping[str, float]],
    count: int,
    peak_rate: float,
    task: str,
    fractions: tuple[float, float],
    run: Run,
) -> None:
    """Call `step` `count` times on a learning rate schedule, as progress runs over `fractions`."""
    first, last = fractions
    for done in range(count):
        measures = step(peak_rate * schedule(done, count))
        if not all(map(math.isfinite, measures.values())):
            raise TrainingError(f"{task} broke down. Try the default settings.")
        run.progress(Update(task, 0.98 * (first + (last - first) * (done + 1) / count), measures))


@torch.no_grad()
def _fit_decision(policy: ActorCriticPolicy, scaling: Weights, run: Run) -> Decision:
    """Fit the threshold on whole recordings, since that is how the model will be used."""
    probabilities = []
    for example in run.data.examples:
        if len(example.usable):
            x = torch.from_numpy(scaled(scaling, example.features[: example.usable[-1] + 1]))
            logits = networks.forward_policy(policy, x[:, None], None)[0][:, 0]
            probabilities.append(softmax(logits.numpy()[example.usable]))
    return fit_decision(np.concatenate(probabilities), run.data.values)
