"""`Model`, a trained detector with its weights and a record of how it was trained."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench import notebook_html
from workbench.detectors.decision import Decision
from workbench.detectors.event_picker import EventPicker, time_as_reported
from workbench.detectors.optional_libraries import OPTIONAL_LIBRARIES, check_libraries
from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.detectors.recipe import Recipe, Weights
from workbench.detectors.registry import recipe_to_run, recipe_to_train
from workbench.errors import InputError, NotFoundError, listing, warn
from workbench.features.compact import FeatureSource
from workbench.features.cues import display_name
from workbench.features.feature_set import FeatureSet
from workbench.features.inventory import inventory_of, lacked_inputs
from workbench.features.registry import feature_set, read_name
from workbench.labels.attitude import SCALE, STATE, scale_levels
from workbench.motion.recording import Recording
from workbench.motion.resampling import TOLERANCE, frame_times
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd
    from stable_baselines3.common.policies import ActorCriticPolicy


EVENT_COLUMNS = {
    "recording": str, "actor": str, "time": float, "value": str, "probability": float,
    "reported": float,
}  # fmt: skip


def new_uid() -> str:
    """Return a new identifier that no model in any project has."""
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model:
    """A trained detector. A model never changes, so training again makes a new model.

    Attributes:
        attitude: The name of the attitude that the model detects.
        values: The attitude's values, in the order of the probabilities' columns.
        recipe: The name of the recipe that trained the model.
        features: The name of the model's feature set. If the model uses zones (named areas or
            objects in the room), the name also contains their outlines.
        feature_names: The name of each input column.
        feature_fingerprint: A checksum of the features' formulas, which shows whether a formula has
            changed since training.
        settings: The recipe's settings.
        seed: The random seed that training used.
        rate: The frame rate at which the model runs, in frames per second.
        offsets: A number for each value. The model adds these numbers to the log probabilities, and
            then answers with the value that has the highest sum.
        people: The participants whose labels trained this model, or trained an earlier model that
            this model continued from.
        recordings: The names of the recordings that trained this model, or trained an earlier model
            that this model continued from.
        digests: A checksum of the content of each of `recordings`.
        labelled_seconds: The total length of the labels that the model was trained on.
        training_seconds: How long the training took.
        keys: The ID of each of `recordings` in the project. Renaming a recording does not change
            its ID. This may be empty for a model from an old project (version 1 of the project
            format).
        used: The ID, checksum and participant of each recording that this training read. Unlike
            `recordings`, it leaves out what only earlier models read. Like `keys`, it may be empty
            for a model from an old project.
        effort: Measures of how much work the training did. For example, `rl_frames` is the number
            of frames played in reinforcement learning (PPO), and `rl_seconds` is the time that they
            took.
        notes: Messages from the training, such as which cues it dropped.
        uid: An identifier that no model in any other project has.
        revision: The version number of the labels that the model was trained on.
            `Project.label_history` lists the versions.
        annotator: The annotator's name, if the model learned from only one annotator's labels.
        id: The model's number in its project, or None until the model is saved.
        name: The model's name, or None if it has not been named. Such a model is called a draft.
        starred: Whether the model is marked as a favourite.
        saw_erased: Whether the model learned from a participant whose data has since been erased.
            An erased person is no longer listed in `people`.
        parent: The `id` of the earlier model that this model's training started from.
        restored_from: If `Project.restore_model` made this model, the title of the original model.
        created: The date and time at which the model was saved.
        weights: The fitted arrays, by name.
        erased_people: How many of the model's participants have been erased. The count misses
            erasures in old projects (before version 5 of the project format).
        erased_recordings: How many of the model's recordings have been erased. Like
            `erased_people`, the count misses erasures in old projects.
        saw_lost_edits: Whether the model was trained after label edits that are now lost, because
            `Project.restore` could not recover them.
        learner: A description of the scikit-learn classifier or torch module, if one was used as
            the recipe. `learner["text"]` is that object as Python prints it.
        kind: The kind of the model's attitude: `state`, `event` (a gesture) or `scale` (a level).
        mirrored: Whether the model also learned from the mirror image of each example.
        picking: For a model of events, the settings of its `picker`, which turns peaks of
            probability into events.
        asked_features: If training chose the feature set itself, this is what you asked for, such
            as `auto`. The set that was chosen is in `features`.

    Example:
        model = project.train("engagement")
        model.predict(project.recordings["P01_S2"])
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
    learner: Mapping[str, Any] | None = None
    kind: str = STATE
    mirrored: bool = False
    picking: Mapping[str, Any] | None = None
    asked_features: str = ""

    def __repr__(self) -> str:
        return f"<Model {self.title}: {self.recipe} for {self.attitude}>"

    def _repr_html_(self) -> str:
        facts = {
            "Detects": f"{self.attitude}: {listing(self.values)}",
            "Recipe": self.learner["text"] if self.learner else self.recipe,
            "Features": f"{display_name(self.features)} ({len(self.feature_names)})",
            "Settings": listing((f"{name} {value}" for name, value in self.settings.items()), 20),
            "Learned from": f"{self.labelled_seconds / 60:.1f} minutes of labels",
            "People": listing(self.people),
            "Threshold": "" if self.threshold is None else f"{self.threshold:.3f}",
            "Trained": f"{self.created or ''} in {self.training_seconds:.1f} s, seed {self.seed}",
        }
        parts = notebook_html.facts(facts), notebook_html.paragraphs(self.notes)
        return notebook_html.card(f"Model {self.title}", *parts)

    @property
    def title(self) -> str:
        """The model's key in `project.models`: its name, or `draft-N` if it has no name."""
        return model_title(self.id, self.name)

    @property
    def decision(self) -> Decision:
        """The `Decision`, which picks one of the attitude's values from a frame's probabilities."""
        return Decision(self.offsets)

    @property
    def threshold(self) -> float | None:
        """The lowest probability at which the answer is the second value, such as `high`.

        For a model of events such as nods, a peak in the probability counts as an event only if it
        reaches this threshold. A model of a state or a scale has a threshold only if it has exactly
        two values. Otherwise this is None.
        """
        return self.picker.threshold if self.picker else self.decision.threshold

    @property
    def picker(self) -> EventPicker | None:
        """The `EventPicker` that finds events in the probabilities. None for a state or a scale."""
        return EventPicker(**self.picking) if self.picking else None

    @property
    def zones(self) -> dict[str, Zone]:
        """The zones that the model uses as inputs, as a dict from name to `Zone`.

        Each zone has the shape that it had when the model was trained.
        """
        return {zone.name: zone for zone in read_name(self.features).shaped_zones()}

    @property
    def info(self) -> dict[str, Any]:
        """Every attribute but the weights, as a dict that is ready for JSON."""
        info = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "weights"}
        return dict(json.loads(json.dumps({**self.effort, **info, "threshold": self.threshold})))

    @property
    def size(self) -> int:
        """The size of the weights, in bytes."""
        return sum(part.nbytes for part in self.weights.values())

    @classmethod
    def from_info(cls, info: Mapping[str, Any], weights: Weights) -> Self:
        """Rebuild a model from its saved parts.

        Args:
            info: A model's `info`. Unknown keys are ignored.
            weights: That model's `weights`.

        Returns:
            The model.
        """
        given = {f.name: info[f.name] for f in fields(cls) if f.name in info}
        frozen: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
        return cls(**frozen, weights=weights)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """Compute the probability of each value on each frame.

        Args:
            features: One person's features, [frames, features], as `FeatureSet.of` returns them.
                The first row must be the recording's first frame.

        Returns:
            The probabilities, [frames, values].
        """
        if np.ndim(features) == 2 and (found := np.shape(features)[1]) != len(self.feature_names):
            raise InputError(
                f"{self.title} reads {len(self.feature_names)} features, and was given {found}. "
                "Compute its own, as in project.features(RECORDING, model.features)."
            )
        return self.features_and_recipe()[1].probabilities(self.weights, features)

    def run(self, source: FeatureSource) -> np.ndarray:
        """Compute the same result as `probabilities`, but faster if the log has long gaps.

        Args:
            source: One person's features, as `FeatureSet.compact` returns them. In a recipe's `fit`
                function, you can also give `run.data.examples[i].source`.

        Returns:
            The probabilities, [frames, values].
        """
        return self.features_and_recipe()[1].run(self.weights, source)

    def features_and_recipe(self) -> tuple[FeatureSet, Recipe]:
        """Look up the code that the model needs in order to run.

        Returns:
            The model's feature set and recipe.

        Raises:
            WorkbenchError: The feature set or the recipe is not registered, or the features have
                changed.
        """
        try:
            features, recipe = feature_set(self.features), recipe_to_run(self.recipe, self.learner)
        except NotFoundError:
            name = read_name(self.features).short
            raise NotFoundError(
                f"The model {self.title} ({self.recipe} on {name}) needs code that was "
                "registered in a notebook. Register that again in Python, or train a new model."
            ) from None
        if not self.was_trained_on(features):
            raise InputError(
                f"The {display_name(self.features)} features have changed since {self.title} was "
                "trained. Train a new model."
            )
        return features, recipe

    parts = features_and_recipe

    def coefficients(self) -> "pd.DataFrame":
        """Tabulate the regression weights of a model trained with the recipe `weighted-cues`.

        Returns:
            A row for the intercept and each cue, with `cue`, `weight`, `error`, `z` and `p`.
        """
        table = self.features_and_recipe()[1].coefficients
        if table is None:
            raise InputError(f"{self.title} is a {self.recipe} model. Train weighted-cues instead.")
        return table(self.weights, self.feature_names)

    def to_policy(self) -> "ActorCriticPolicy":
        """Convert the model to a stable-baselines3 policy.

        The model's recipe must be `paper`, or one of its variants such as `paper-no-memory`.

        Returns:
            A policy that takes unscaled features. Its likeliest action is the model's answer. To
            train the policy further, create a `PPO` or `RecurrentPPO` agent with the policy's
            `policy_kwargs`. Then load the policy's weights into the agent's own policy.
        """
        if self.recipe not in CONFIGURATIONS:
            raise InputError(
                f"{self.title} is a {self.recipe} model, which is not a policy. "
                f"Train one of: {listing(CONFIGURATIONS)}."
            )
        check_libraries("Making a policy", OPTIONAL_LIBRARIES)
        from workbench.detectors.paper.sb3_policy import as_policy

        return as_policy(self.weights, self.decision)

    def was_trained_on(self, features: FeatureSet) -> bool:
        """Check that a feature set is the same as when the model was trained.

        Args:
            features: The feature set as it is now.

        Returns:
            Whether the features' names and formulas are the same as in training.
        """
        same = abs(features.fingerprint - self.feature_fingerprint) < 1e-6
        return same and features.names == self.feature_names

    def predict(self, recording: Recording, *, all_values: bool = False) -> "pd.DataFrame":
        """Run the model over everyone in a recording.

        Args:
            recording: A recording, such as `project.recordings[NAME]`.
            all_values: Whether to add a column for each value's probability, such as
                `probability high`.

        Returns:
            A table of predictions, which are not smoothed over time. The table has a row for each
            person and model frame, with `recording`, `actor`, `time` in seconds, `probability` and
            the predicted `value`. `probability` is that of the attitude's last value, such as
            `high`. A model of a scale adds `level`, a position on the scale that can lie between
            two values, such as 3.4.
        """
        import pandas as pd

        tables = []
        for person, probabilities in self._of_everyone("predict", recording).items():
            columns = {
                "recording": recording.name,
                "actor": person,
                "time": frame_times(recording.duration, self.rate),
                "probability": probabilities[:, -1].astype(float),
                "value": np.array(self.values)[self.decision(probabilities)],
            }
            if self.kind == SCALE:
                columns["level"] = probabilities @ np.array(scale_levels(self.values))
            if all_values:
                names = (f"probability {value}" for value in self.values)
                columns.update(zip(names, probabilities.T.astype(float), strict=True))
            tables.append(pd.DataFrame(columns))
        return pd.concat(tables, ignore_index=True)

    def events(self, recording: Recording) -> "pd.DataFrame":
        """Find everyone's events, such as nods, in a recording. A live `Stream` finds the same.

        Args:
            recording: A recording, such as `project.recordings[NAME]`.

        Returns:
            A row for each event, with `recording`, `actor`, `time`, `value`, `probability` and
            `reported`. `time` is when the event happened, in seconds. `reported` is the later time
            at which a live stream would announce the event. Poses after that time do not affect the
            event.

        Example:
            project.train("gesture").events(project.recordings["P01_S2"])
        """
        import pandas as pd

        if not (picker := self.picker):
            raise InputError(
                f"{self.attitude} is a {self.kind}, so its model gives a prediction for each "
                "frame. Only the model of an event attitude has events."
            )
        rows = []
        for person, probabilities in self._of_everyone("events", recording).items():
            for time, value, height, frame in picker.detections(probabilities, self.rate):
                reported = recording.time[
                    recording.time.searchsorted(frame / self.rate - TOLERANCE)
                ]
                when = time_as_reported(time, reported)
                rows.append((recording.name, person, when, self.values[value], height, reported))
        return pd.DataFrame(rows, columns=list(EVENT_COLUMNS)).astype(EVENT_COLUMNS)

    def _of_everyone(self, method: str, recording: Recording) -> dict[str, np.ndarray]:
        """Return each person's probabilities [frames, values], by name."""
        if not isinstance(recording, Recording):
            raise InputError(
                f"Give {method} a recording, as in project.recordings[NAME] (found {recording!r})."
            )
        features, _ = self.features_and_recipe()
        if lacked := lacked_inputs(read_name(self.features), inventory_of(recording)):
            warn(
                f"{recording.name} lacks {listing(lacked, 6)}, so {self.title} may do badly on it."
            )
        return {
            person: self.run(features.compact(recording, self.rate, person, reuse=True))
            for person in recording.people
        }


def training_recipe(model: Model) -> Recipe:
    """Return the recipe that trains as `model` was trained, or raise if its code is missing."""
    model.features_and_recipe()
    return recipe_to_train(model.recipe, model.learner)


def has_recipe(model: Model, recipe: Recipe) -> bool:
    """Return whether `model` was trained with `recipe`. A learner may have had another name."""
    return model.learner == recipe.learner and (bool(model.learner) or model.recipe == recipe.name)


def model_title(key: int | None, name: str | None) -> str:
    """Return what a model is called: its name or, if it has none, `draft-` and its id."""
    return name or f"draft-{key}"
