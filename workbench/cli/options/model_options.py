"""The options of the commands that train, run and compare models."""

from typing import Any

from workbench.cli import (
    models,
)
from workbench.cli.options.shared_options import MODEL_HELP, SEED_OPTION, project_command
from workbench.detectors.registry import all_recipes
from workbench.evaluation.folds import GROUPINGS

_RECIPES = ", ".join(f"`{recipe.name}`" for recipe in all_recipes())
_FEATURES = (
    "The built-in sets are `social`, `movement`, `posture`, `derived`, `raw` and `cues`. By "
    "default, the workbench chooses a set that suits the attitude and the recordings."
)
_ATTITUDE = "The attitude, which is the thing to detect, such as `engagement`."


def add_commands(group: Any) -> None:
    """Add these commands to the parser's group of commands."""
    add = project_command(
        group,
        "train",
        models.train,
        "Train a model on the current labels. The same labels and the same `--seed` give the same "
        "model.",
        "reference/methods",
    )
    add("--attitude", required=True, metavar="A", help=_ATTITUDE)
    add(
        "--recipe",
        metavar="R",
        help=f"The training method. The default is `quick`. The recipes are {_RECIPES}.",
    )
    add(
        "--features",
        metavar="F",
        help=f"The feature set, which is the list of measurements that the model sees. {_FEATURES}",
    )
    add(
        "--signals",
        nargs="+",
        metavar="S",
        help="Give the model these signals as extra inputs. A signal is a logged column such as a "
        "heart rate, a game event, or `gaze`. See docs/guides/signals.md.",
    )
    add(
        "--zones",
        nargs="+",
        metavar="Z",
        help="Let the model see whether the person is in, near or looking at these zones or "
        "objects. See docs/guides/zones.md.",
    )
    add(
        "--partner",
        metavar="ACTOR",
        help="Measure how near each player is to this person, and whether they face this person. "
        "By default, both are measured to the virtual character. `nearest` means the nearest "
        "other person.",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="Change one of the recipe's settings, as in `--set units=64`. Repeat the option to "
        "change several settings.",
    )
    add(
        "--name",
        metavar="N",
        help="Keep the model under this name. A model with no name is a draft, called `draft-N`. "
        "Old drafts are deleted automatically.",
    )
    add("--seed", **SEED_OPTION)

    add = project_command(
        group,
        "predict",
        models.predict,
        "Run a model on every recording, and write its predictions as a table.",
        "reference/formats",
    )
    add("model", metavar="MODEL", help=MODEL_HELP)
    add(
        "--on",
        metavar="OTHER_PROJECT",
        help="Run the model on the recordings of this other project instead.",
    )
    add(
        "--events",
        action="store_true",
        help="Write a row for each detected event, such as a nod, instead of a row for each frame.",
    )
    add("--all-values", action="store_true", help="Add a column for each value's probability.")
    add("--out", required=True, metavar="CSV", help="The table to write.")

    add = project_command(
        group,
        "compare",
        models.compare,
        "Score recipes and saved models on people whom they have not seen. The command divides "
        "the people into groups, called folds. It scores each fold with a model that was trained "
        "on the other folds. Simple rules, called baselines, are scored in the same way. The "
        "`--seed` decides both the folds and the training.",
        "guides/comparing",
    )
    add("--attitude", required=True, metavar="A", help=_ATTITUDE)
    add(
        "--recipes",
        nargs="+",
        metavar="R",
        help="The training methods to compare. With no `--models`, the default is `quick`. The "
        f"recipes are {_RECIPES}.",
    )
    add(
        "--features",
        nargs="+",
        metavar="F",
        help=f"Try each recipe on each of these feature sets. {_FEATURES}",
    )
    add(
        "--models",
        nargs="+",
        default=[],
        metavar="MODEL",
        help="The names of saved models to compare.",
    )
    add(
        "--by",
        choices=list(GROUPINGS),
        default="participant",
        help="What is kept together when the data is divided into folds. The default is "
        "`participant`. With any other choice, the same person may be in the training and the "
        "test data.",
    )
    add("--seed", **SEED_OPTION)
    add(
        "--jobs",
        type=int,
        metavar="N",
        help="How many folds to train at once. By default, the `paper` recipes use one process "
        "for each core, up to four. The other recipes use a single process, which is quicker for "
        "them.",
    )
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="Train the folds on the Dask cluster at this address. This computer needs the `dask` "
        'extra (`pip install ".[dask]"`), and the workers need the same version of the workbench. '
        "The cluster receives your features and labels, so use only a cluster that you trust. If "
        "you cancel, folds that have not begun are dropped, and the others run to their end.",
    )
    add(
        "--statistics",
        action="store_true",
        help="Add the ANOVAs and the Tukey test that docs/reference/methods.md describes.",
    )
    add("--csv", metavar="OUT", help="Write the scores to this file.")
    add("--recordings-csv", metavar="OUT", help="Write each recording's scores to this file.")
    add("--report", metavar="OUT.html", help="Write a report that opens without the internet.")
    add("--json", action="store_true", help="Print JSON instead of tables.")
