"""A named set of features as a recurrence: `(poses, state) -> (features, state)`."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Literal

import numpy as np

from workbench.errors import InputError, WorkbenchError, listing, users_line
from workbench.features.compact import (
    LONG_GAP_SECONDS,
    PIECE_FRAMES,
    CompactFeatures,
    features_across_gaps,
)
from workbench.features.cues import display_name, is_of_zone
from workbench.features.memory import Array, ArrayMemory, Memory
from workbench.features.mirroring import Mirror, find_mirror
from workbench.features.naming import FeatureName
from workbench.features.poses import pose_rows
from workbench.features.scene import Scene
from workbench.motion.recording import Recording, choose_person
from workbench.motion.resampling import long_gaps
from workbench.world.zones import Zone

Features = Mapping[str | tuple[str, ...], Array]
"""Feature arrays by name. An array of several columns has a tuple of names as its key."""


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """A named set of features, which are computed from poses one frame after another.

    Attributes:
        name: The name to give as `features=`.
        compute: The function that takes a `Scene` and returns the feature arrays by name.
        scaling: How a recipe should scale the features: by their standard deviation (`spread`), or
            to run from -1 to 1 (`range`).
        partner: The person to whom features such as distance are measured, instead of to the
            character. This is an actor's name, or `nearest` for the nearest other person.
        signals: The logged channels, such as a heart rate, that are added as features. On a frame
            where such a channel was not logged, its last value is repeated.
        mirrors: Whether a model may also learn from the mirror image of each example.
        zones: The zones (named areas or objects in the room) that the features use. The set's
            `name` contains their outlines, so editing a zone in the project does not change the
            set.
    """

    name: str
    compute: Callable[[Scene], Features]
    scaling: Literal["spread", "range"] = "spread"
    partner: str = ""
    signals: tuple[str, ...] = ()
    mirrors: bool = False
    zones: tuple[Zone, ...] = ()

    @property
    def title(self) -> str:
        """The set's name for use in messages. Unlike `name`, it omits the outlines of zones."""
        return FeatureName.read(self.name).short if self.zones else self.name

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each feature, in column order."""
        return self._layout[0]

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the input columns, such as `user.head.px`, in the order that `run` needs."""
        return self._layout[1]

    @property
    def state_size(self) -> int:
        """How many numbers `run` keeps as its state between calls, at 10 frames per second.

        For some sets, such as `cues`, the number is different at other frame rates.
        """
        return self._layout[2]

    @cached_property
    def fingerprint(self) -> float:
        """A checksum that changes if the formula of any feature changes.

        The checksum is computed from the features of some fixed, artificial poses.
        """
        with np.errstate(all="ignore"), self._naming_mistakes():
            features = np.nan_to_num(self.apply(self._made_up_poses(), ArrayMemory(), 10.0))
        return float(np.arcsinh(features).mean(axis=0) @ (2 + np.sin(np.arange(len(self.names)))))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """A warning that names any features that cannot be computed live, frame by frame."""
        poses, state, rows = self._made_up_poses(), None, []
        with np.errstate(all="ignore"):
            whole = self.run(poses, None, 10.0)[0]
            for pair in np.split(poses, len(poses) // 2):
                values, state = self.run(pair, state, 10.0)
                rows.append(values)
        same = np.isclose(np.vstack(rows), whole, 1e-3, 1e-4, equal_nan=True).all(axis=0)
        if same.all():
            return ()
        names = listing(repr(name) for name, ok in zip(self.names, same, strict=True) if not ok)
        return (
            f"These features read other frames directly, as rolling, shift or a mean over time "
            f"does: {names}. Their model cannot run live or be exported, and if they read later "
            "frames its scores are too high. Use scene.average and scene.change instead.",
        )

    @cached_property
    def mirror(self) -> Mirror | None:
        """The `Mirror` that swaps left and right in these features, or None if there is none."""
        if not self.mirrors:
            return None
        # A zone stays where it is, so the mirror image keeps the zone's features as they are.
        compared = np.array([not (self.zones and is_of_zone(name)) for name in self.names])
        return find_mirror(self.columns, lambda poses: self.run(poses, None, 10.0)[0] * compared)

    def of(self, recording: Recording, rate: float, actor: str | None = None) -> np.ndarray:
        """Compute one person's features over a whole recording.

        If the log has a gap of over ten minutes, the frames in the middle of the gap repeat the
        last features that were computed.

        Args:
            recording: The recording.
            rate: The model's frame rate, in frames per second.
            actor: The person's name. It can be left out if the recording has only one person.

        Returns:
            The features as float32, [model frames, features].
        """
        return self.compact(recording, rate, actor).whole()

    def compact(
        self, recording: Recording, rate: float, actor: str | None = None, *, reuse: bool = False
    ) -> CompactFeatures:
        """Compute the same features as the method `of`, but use less memory.

        If nothing was logged for a long time, the frames in the middle of that gap are not stored.

        Args:
            recording: The recording.
            rate: The model's frame rate, in frames per second.
            actor: The person's name. It can be left out if the recording has only one person.
            reuse: Whether the result may be cached, and returned again for the same poses. A cached
                result is read-only.

        Returns:
            The features. Call their `rows` method to get the features of chosen frames.
        """
        person = choose_person(recording.name, recording.people, actor)
        gaps = long_gaps(recording, rate, LONG_GAP_SECONDS)
        # Features that have `notes` may read any frame, so they need all the frames at once.
        in_pieces = (len(gaps) or recording.duration * rate > PIECE_FRAMES) and not self.notes
        inputs = self.columns, rate, self.partner, self.signals
        poses = pose_rows(recording, person, *inputs, gaps if in_pieces else None)
        if in_pieces:
            with self._naming_mistakes():
                features = features_across_gaps(partial(self.apply, rate=rate), poses, gaps)
        elif reuse and len(poses) <= PIECE_FRAMES:
            features = recent_features(self, rate, poses.shape, poses.tobytes("F"))
        else:
            features = CompactFeatures(self.run(poses, None, rate)[0])
        if not np.isfinite(features.stored).all():
            name = self.names[int(np.argmin(np.isfinite(features.stored).all(axis=0)))]
            raise InputError(
                f"The feature {display_name(name)!r} is not a number everywhere in "
                f"{recording.name}. It must cope with untracked parts, which are zeros."
                + "".join(f" {note}" for note in self.notes)
            )
        return features

    def run(
        self, poses: np.ndarray, state: np.ndarray | None, rate: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Compute the features of some new frames, continuing from where the last call ended.

        Args:
            poses: An array [frames, columns], with a column for each name in `columns`. Give 0 for
                anything unknown.
            state: The array that the previous call returned as its state. On the first call, give
                None or an array of zeros.
            rate: The frame rate, in frames per second.

        Returns:
            The features as float32 [frames, features], and the state for the next call.
        """
        memory = ArrayMemory(state)
        with self._naming_mistakes():
            return self.apply(poses, memory, rate).astype(np.float32, order="C"), memory.state

    def apply(self, poses: Array, memory: Memory, rate: float) -> Array:
        """Compute the features with a `memory` that you supply. Usually, call `run` instead.

        The workbench uses this method when it exports a model, to record each calculation.

        Args:
            poses: An array [frames, columns], with a column for each name in `columns`.
            memory: A new `workbench.features.memory.ArrayMemory()`. It stores values from earlier
                frames, such as running averages.
            rate: The frame rate, in frames per second.

        Returns:
            The features, [frames, features].
        """
        index = self._column_numbers
        scene = Scene(lambda names: poses[:, [index[name] for name in names]], memory, rate)
        return np.hstack(list(self.compute(scene).values()))

    @cached_property
    def _column_numbers(self) -> dict[str, int]:
        return {column: number for number, column in enumerate(self.columns)}

    def _made_up_poses(self) -> np.ndarray:
        phases = np.array([zlib.crc32(column.encode()) % 997 for column in self.columns])
        return 0.6 + np.sin(phases + np.outer(np.arange(24), 0.05 + phases % 7 / 10))

    @contextmanager
    def _naming_mistakes(self) -> Iterator[None]:
        """Raise an error in `compute` again, with the set's name and the user's line of code."""
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            kind = "" if isinstance(error, WorkbenchError) else f"{type(error).__name__}: "
            raise InputError(
                f"The features {self.title!r} failed{users_line(error)}. {kind}{error}"
            ) from error

    @cached_property
    def _layout(self) -> tuple[tuple[str, ...], tuple[str, ...], int]:
        """The names, columns and state size, found by running `compute` on two empty frames.

        The shapes of its arrays are checked too.
        """
        columns: dict[str, None] = {}

        def note(names: Sequence[str]) -> Array:
            columns.update(dict.fromkeys(names))
            return np.zeros((2, len(names)))

        memory = ArrayMemory()
        with np.errstate(all="ignore"), self._naming_mistakes():
            features = self.compute(Scene(note, memory, 10.0))
        if not isinstance(features, Mapping) or not features:
            raise InputError(f"The features {self.name!r} must return a dict of name to array.")
        for key, values in features.items():
            if np.shape(values) != (2, len(names_in(key))):
                raise InputError(
                    f"The feature {key!r} must have the shape [frames, {len(names_in(key))}], "
                    f"but for 2 frames it has {list(np.shape(values))}. "
                    "Pick a column with x[:, 1:2], and sum with keepdims=True."
                )
        names = tuple(name for key in features for name in names_in(key))
        return names, tuple(columns), len(memory.state)


@lru_cache(4)
def recent_features(
    features: FeatureSet, rate: float, shape: tuple[int, ...], poses: bytes
) -> CompactFeatures:
    """Return the features of poses, whose bytes are in column order. The last few are kept.

    Each new model is run on the recording that is being corrected, so the same poses come again.
    """
    computed = features.run(np.frombuffer(poses).reshape(shape, order="F"), None, rate)[0]
    computed.flags.writeable = False
    return CompactFeatures(computed)


def names_in(key: str | tuple[str, ...]) -> tuple[str, ...]:
    """Return the feature names in a key of `Features`, which is one name or a tuple of them."""
    return (key,) if isinstance(key, str) else key
