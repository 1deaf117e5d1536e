"""The paper's four configurations: with and without an LSTM, with and without pre-training."""

from functools import partial

from workbench.detectors.optional_libraries import OPTIONAL_LIBRARIES, missing_libraries
from workbench.detectors.paper.inference import probabilities, step
from workbench.detectors.recipe import Fitted, Recipe, Run
from workbench.detectors.settings import Setting
from workbench.errors import listing

CONFIGURATIONS = {
    "paper": (True, True),
    "paper-no-memory": (False, True),
    "paper-no-pretraining": (True, False),
    "paper-plain": (False, False),
}
"""For each recipe's name: whether it has an LSTM, and whether it is pre-trained by cloning."""

_ABOUT = {
    "paper": (
        "Imitates your labels, as in Dobre, Gillies and Pan's paper "
        "(PPO and GAIL, with memory and pre-training)"
    ),
    "paper-no-memory": "The paper's method without memory, so each moment is judged by itself",
    "paper-no-pretraining": "The paper's method, without first copying labels (pre-training)",
    "paper-plain": "The paper's method with neither memory nor pre-training",
}
_SETTINGS_GUIDE = {
    "engine": Setting(
        "Which code does the training. “stock” is the libraries' own code, and is far slower",
        choices=("tuned", "stock"),
    ),
    "units": Setting("The number of units in each layer of the network", most=512),
    "cloning_steps": Setting("The number of batches in pre-training", least=0),
    "cloning_rate": Setting("The learning rate in pre-training", most=1),
    "cloning_weight": Setting(
        "How strongly the model keeps copying your labels after pre-training", most=100
    ),
    "rounds": Setting(
        "The number of training rounds after pre-training. Each round has 2,048 frames", least=0
    ),
    "epochs": Setting("How many times PPO learns from each round's frames", most=100),
    "learning_rate": Setting("PPO's learning rate", most=1),
    "discriminator_rate": Setting("The discriminator's learning rate", most=1),
    "discount": Setting("How much later rewards count", most=1),
    "entropy_weight": Setting("The reward for staying undecided", most=100),
}


def _fit(run: Run, memory: bool) -> Fitted:
    """Train the paper's learner. The import is late because it loads torch."""
    from workbench.detectors.paper.learning import fit

    return fit(run, memory)


def _recipe(name: str, memory: bool, pretrained: bool) -> Recipe:
    """Return the recipe for one configuration, with its default settings."""
    settings = {
        "engine": "tuned",
        "units": 32,
        "cloning_steps": 500 if pretrained else 0,
        "cloning_rate": 0.01,
        "cloning_weight": 2.0 if pretrained else 0.0,
        "rounds": 150,
        "epochs": 2,
        "learning_rate": 0.0005 if pretrained else 0.002,
        "discriminator_rate": 0.01,
        # An answer changes nothing that follows it, so a long horizon only adds noise.
        "discount": 0.2,
        "entropy_weight": 0.1,
    }
    about = _ABOUT[name]
    if missing := missing_libraries(OPTIONAL_LIBRARIES):
        about += f". It cannot be trained on this computer, which lacks {listing(missing)}"
    return Recipe(
        name,
        partial(_fit, memory=memory),
        probabilities,
        "derived",
        settings,
        about=about,
        guide=_SETTINGS_GUIDE,
        slow=True,
        step=step if memory else None,
        needs=(*OPTIONAL_LIBRARIES, "workbench.detectors.paper.learning"),
    )


PAPER_RECIPES = tuple(_recipe(name, *switches) for name, switches in CONFIGURATIONS.items())
