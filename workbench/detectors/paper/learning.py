"""One training: cloning first, then rounds of PPO and GAIL, on either engine."""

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
from workbench.errors import TrainingError
from workbench.progress import Update

_COST_OF_ROUND = 3
"""In steps of cloning, so that the progress bar moves evenly."""


def fit(run: Run, memory: bool) -> Fitted:
    """Always from scratch: carrying on, time after time, overfits to the people it has seen."""
    settings, scaling = run.settings, fit_scaling(run.data)
    steps, rounds = settings["cloning_steps"], settings["rounds"]
    if not steps + rounds:
        raise TrainingError("With cloning_steps and rounds both 0, nothing would be learned.")
    cloned = steps / (steps + _COST_OF_ROUND * rounds)
    episodes = Episodes.of(run.data, scaling, run.random)
    with networks.one_thread(), torch.enable_grad():
        engine = _new_engine(episodes, memory, run)
        _repeat(engine.clone, steps, settings["cloning_rate"], "Cloning", (0, cloned), run)
        began = time.perf_counter()
        _repeat(engine.play, rounds, settings["learning_rate"], "PPO and GAIL", (cloned, 1), run)
        effort = {"rl_frames": rounds * STEPS * LANES, "rl_seconds": time.perf_counter() - began}
        decision = _decision(engine.policy, scaling, run)
    return Fitted(scaling | networks.weights_of(engine.policy), decision, effort if rounds else {})


def _new_engine(episodes: Episodes, memory: bool, run: Run) -> Engine:
    with networks.seeded(run.random):
        policy = networks.new_policy(episodes, memory, run.settings["units"])
        discriminator = networks.new_discriminator(episodes)
    if run.settings["engine"] == "stock":
        from workbench.detectors.paper.stock_engine import StockEngine

        return StockEngine(policy, discriminator, episodes, run.settings, run.random)
    return TunedEngine(policy, discriminator, episodes, run.settings, run.random)


def _repeat(
    step: Callable[[float], Mapping[str, float]],
    count: int,
    peak: float,
    task: str,
    fractions: tuple[float, float],
    run: Run,
) -> None:
    first, last = fractions
    for done in range(count):
        measures = step(peak * schedule(done, count))
        if not all(map(math.isfinite, measures.values())):
            raise TrainingError(f"{task} broke down. Try the default settings.")
        run.progress(Update(task, 0.98 * (first + (last - first) * (done + 1) / count), measures))


@torch.no_grad()
def _decision(policy: ActorCriticPolicy, scaling: Weights, run: Run) -> Decision:
    """Fitted on whole recordings, as the model will meet them."""
    chances = []
    for example in run.data.examples:
        if len(example.usable):
            x = torch.from_numpy(scaled(scaling, example.features[: example.usable[-1] + 1]))
            logits = networks.run_policy(policy, x[:, None], None)[0][:, 0]
            chances.append(softmax(logits.numpy()[example.usable]))
    return fit_decision(np.concatenate(chances), run.data.values)
