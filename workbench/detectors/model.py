"""A trained detector. It never changes; training again makes another."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.detectors.recipe import Recipe, Weights
from workbench.detectors.registry import recipe_named
from workbench.errors import InputError, NotFoundError, listing
from workbench.features.feature_set import FeatureSet
from workbench.features.registry import feature_set
from workbench.motion.recording import Recording
from workbench.motion.resampling import frame_times

if TYPE_CHECKING:
    import pandas as pd
    from stable_baselines3.common.policies import ActorCriticPolicy


def new_uid() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model:
    """`people` and `recordings` are all that it, or any model that it started from, learned from.

    `digests` identify the content of those recordings, and `keys` are their numbers in the project,
    whatever they are called later. `used` has the key, digest and participant of each that this
    training itself read. Models from format 1 may lack the last two.

    `revision` is the point in the label history that it saw, and `annotator` is set if it learned
    from one person's labels alone. `id` is its number in its project, None until it is saved, and
    `uid` tells it from every other project's models. `effort` counts what training did, such as
    `rl_frames` and `rl_seconds`, the frames played in PPO and the time that they took. `notes`
    are what training had to say, such as which cues it dropped. `saw_erased` says that it learned
    from someone who has since been erased. They are gone from its lists, and are counted in
    `erased_people` and `erased_recordings`, which are 0 if that was before format 5.
    `saw_lost_edits` says that it was trained after label edits that a restore could not bring back.
    """

    attitude: str
    values: tuple[str, ...]
    recipe: str
    features: str
    feature_names: tuple[str, ...]
    feature_fingerprint: float
    settings: Mapping[str, Any]
    seed: int
    rate: float
    offsets: tuple[float, ...]
    people: tuple[str, ...]
    recordings: tuple[str, ...]
    digests: tuple[str, ...]
    labelled_seconds: float
    training_seconds: float
    keys: tuple[int, ...] = ()
    used: tuple[tuple[int, str, str], ...] = ()
    effort: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    uid: str = field(default_factory=new_uid)
    revision: int = 0
    annotator: str | None = None
    id: int | None = None
    name: str | None = None
    starred: bool = False
    saw_erased: bool = False
    parent: int | None = None
    restored_from: str | None = None
    created: str | None = None
    weights: Weights = field(default_factory=dict)
    erased_people: int = 0
    erased_recordings: int = 0
    saw_lost_edits: bool = False

    def __repr__(self) -> str:
        return f"<Model {self.title}: {self.recipe} for {self.attitude}>"

    @property
    def title(self) -> str:
        """Its name, or `draft-N`. Either finds it in its project."""
        return model_title(self.id, self.name)

    @property
    def decision(self) -> Decision:
        return Decision(self.offsets)

    @property
    def threshold(self) -> float | None:
        """With two values, the probability from which it answers the second."""
        return self.decision.threshold

    @property
    def info(self) -> dict[str, Any]:
        """Everything but the weights, ready for JSON."""
        info = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "weights"}
        return dict(json.loads(json.dumps({**self.effort, **info, "threshold": self.threshold})))

    @property
    def size(self) -> int:
        """The bytes in its weights."""
        return sum(part.nbytes for part in self.weights.values())

    @classmethod
    def from_info(cls, info: Mapping[str, Any], weights: Weights) -> Self:
        given = {f.name: info[f.name] for f in fields(cls) if f.name in info}
        frozen: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
        return cls(**frozen, weights=weights)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """A whole recording's features [frames, features] to probabilities [frames, values]."""
        return self.parts()[1].probabilities(self.weights, features)

    def parts(self) -> tuple[FeatureSet, Recipe]:
        """Its features and its recipe, provided that they are here and as they were."""
        try:
            features, recipe = feature_set(self.features), recipe_named(self.recipe)
        except NotFoundError:
            raise NotFoundError(
                f"The model {self.title} ({self.recipe} on {self.features}) needs code that was "
                "registered in a notebook. Register that again in Python, or train a new model."
            ) from None
        if not self.was_trained_on(features):
            raise InputError(
                f"The {self.features} features have changed since {self.title} was trained. "
                "Train a new model."
            )
        return features, recipe

    def coefficients(self) -> "pd.DataFrame":
        """Each cue's weight, with its error and significance."""
        table = self.parts()[1].coefficients
        if table is None:
            raise InputError(f"{self.title} is a {self.recipe} model. Train weighted-cues instead.")
        return table(self.weights, self.feature_names)

    def to_policy(self) -> "ActorCriticPolicy":
        """A stable-baselines3 policy on the model's features, whose likeliest action is its answer.

        The policy's `policy_kwargs` make a PPO or RecurrentPPO that its weights can be loaded into.
        """
        if self.recipe not in CONFIGURATIONS:
            raise InputError(
                f"{self.title} is a {self.recipe} model, which is not a policy. "
                f"Train one of: {listing(CONFIGURATIONS)}."
            )
        from workbench.detectors.paper.sb3_policy import as_policy

        return as_policy(self.weights, self.decision)

    def was_trained_on(self, features: FeatureSet) -> bool:
        same = abs(features.fingerprint - self.feature_fingerprint) < 1e-6
        return same and features.names == self.feature_names

    def predict(self, recording: Recording) -> "pd.DataFrame":
        """The Predictions table: a row for each person and model frame, before smoothing."""
        import pandas as pd

        if not isinstance(recording, Recording):
            raise InputError(
                f"Give predict a recording, as in project.recordings[NAME] (found {recording!r})."
            )
        tables = []
        for person in recording.people:
            chances = self.probabilities(self.parts()[0].of(recording, self.rate, person))
            columns = {
                "recording": recording.name,
                "actor": person,
                "time": frame_times(recording.duration, self.rate),
                "probability": chances[:, -1].astype(float),
                "value": np.array(self.values)[self.decision(chances)],
            }
            tables.append(pd.DataFrame(columns))
        return pd.concat(tables, ignore_index=True)


def model_title(key: int | None, name: str | None) -> str:
    """Return what a model is called: its name or, if it has none, `draft-` and its id."""
    return name or f"draft-{key}"
