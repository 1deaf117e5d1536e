"""A Gymnasium environment that replays recordings."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from workbench.errors import InputError
from workbench.labels.pieces import UNLABELLED

_FLOAT32_MAX = float(np.finfo(np.float32).max)


def observation_space(columns: int) -> spaces.Box:
    """Return an unbounded space of float32 vectors with `columns` entries."""
    return spaces.Box(-_FLOAT32_MAX, _FLOAT32_MAX, (columns,), np.float32)


class ReplayEnv(gymnasium.Env[np.ndarray, Any]):
    """A Gymnasium environment in which an episode is one person's recording, a frame a step.

    An action is the index of a value. The reward is 1 for giving the frame's label, and otherwise
    0. `info["label"]` is the label of the frame just observed. No action changes what comes next.

    Args:
        episodes: Pairs of features [frames, features] and labels [frames]. A label is a value's
            index, or -1 where there is none.
        values: The number of values that the attitude has.
        about: For each episode, further entries for `info`, such as the recording's name.
    """

    def __init__(
        self,
        episodes: Sequence[tuple[np.ndarray, np.ndarray]],
        values: int,
        about: Sequence[Mapping[str, str]] = (),
    ) -> None:
        if not episodes or any(len(x) != len(labels) or not len(x) for x, labels in episodes):
            raise InputError("Give at least one episode, each with a label for every frame.")
        self.episodes = episodes
        self._about = about or [{}] * len(episodes)
        self.observation_space = observation_space(episodes[0][0].shape[1])
        self.action_space = spaces.Discrete(values)
        self._episode = 0
        self._frame: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start an episode.

        Args:
            seed: Seeds the random choice of episodes.
            options: `{"episode": N}` chooses the episode. Otherwise it is drawn at random.

        Returns:
            The first frame's features [features], and its `info`.
        """
        super().reset(seed=seed)
        count = len(self.episodes)
        episode = (options or {}).get("episode", self.np_random.integers(count))
        if episode not in range(count):
            raise InputError(f"The episodes are numbered 0 to {count - 1} (found {episode!r}).")
        self._episode, self._frame = int(episode), 0
        return self._observe(0)

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Answer the current frame, and move to the next.

        Args:
            action: The index of the value to answer with.

        Returns:
            The next frame's features, the reward, whether the episode has ended, False (it is never
            truncated), and the next frame's `info`. At the end, the last frame is repeated.
        """
        if self._frame is None:
            raise InputError("No episode is under way. Call reset() first.")
        if not self.action_space.contains(action):
            raise InputError(
                f"An action is a value's index, in {self.action_space} (found {action!r})."
            )
        frame, labels = self._frame, self.episodes[self._episode][1]
        reward = float(labels[frame] != UNLABELLED and action == labels[frame])
        ended = frame + 1 == len(labels)
        self._frame = None if ended else frame + 1
        observation, info = self._observe(frame if ended else frame + 1)
        return observation, reward, ended, False, info

    def _observe(self, frame: int) -> tuple[np.ndarray, dict[str, Any]]:
        features, labels = self.episodes[self._episode]
        info = {**self._about[self._episode], "label": int(labels[frame])}
        return features[frame].astype(np.float32), info
