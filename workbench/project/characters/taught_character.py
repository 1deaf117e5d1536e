"""A character that learns from ratings, with a learner that always matches the saved ratings."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.characters.teaching.clip_export import avatar_glb
from workbench.characters.teaching.conversation import (
    STEP_SECONDS,
    Conversation,
    Step,
    best_action_policy,
    random_policy,
    rule_policy,
)
from workbench.characters.teaching.learner import Learner, checked_rating
from workbench.characters.teaching.learners import make_learner
from workbench.characters.teaching.report import Learned, Rated, summarise_learning
from workbench.characters.teaching.showing import clips_of, policy_of, recording_of
from workbench.characters.teaching.vocabulary import Vocabulary
from workbench.errors import InputError, check_seed, not_found, range_text
from workbench.formats.files import PathLike, check_output_path
from workbench.formats.outputs import write_output
from workbench.motion.recording import Recording
from workbench.project.characters.own_clips import (
    MissingClips,
    avatar_file,
    missing_clips,
    playable_clips,
)
from workbench.project.plurals import counted
from workbench.project.storage.character_store import Rating, StoredCharacter, StoredStep
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

_STAND_INS = {"untrained": random_policy, "rules": rule_policy}
_MAX_SECONDS, _MAX_UNRATED_STEPS = 3600, 200


class TaughtCharacter:
    """A character that learns how to behave from ratings. Get one from `Project.teach`.

    Attributes:
        vocabulary: The situations (states) that the character can tell apart, and the actions that
            it can take. See docs/reference/vocabularies.md.

    Example:
        >>> character = project.teach("shy")
        >>> step = character.next()
        >>> character.rate(step, 5)
        >>> character.export("shy.json")
    """

    def __init__(self, stores: Stores, character: StoredCharacter, vocabulary: Vocabulary) -> None:
        self._stores, self._store = stores, stores.characters
        self._character, self.vocabulary = character, vocabulary
        self._unsaved: dict[int, StoredStep] = {}
        self._saved_ids: dict[int, int] = {}
        self._issued: dict[int, Step] = {}
        self._episode = uuid.uuid4().hex
        self._version = (0, frozenset[int]())
        self._refit()
        self._conversation = Conversation(vocabulary, (character.seed, self._version[0]))

    def __repr__(self) -> str:
        ratings = counted(self.rating_count, "rating")
        return f"<TaughtCharacter {self.name}: {self.learner_name}, with {ratings}>"

    @property
    def rating_count(self) -> int:
        """The number of ratings that the character has learned from."""
        self._refit_if_changed()
        return len(self._rated)

    count = rating_count

    @property
    def name(self) -> str:
        """The character's name."""
        return self._character.name

    @property
    def learner_name(self) -> str:
        """The name of the learning algorithm, such as `factored`."""
        return self._character.learner

    @property
    def learner(self) -> Learner:
        """The `Learner`, trained on every saved rating, including ratings from other processes."""
        self._refit_if_changed()
        return self._learner

    @property
    def missing_clips(self) -> MissingClips:
        """The animation clips that the character uses but its avatar no longer has.

        The character does not try these clips when you call `next`.
        """
        return missing_clips(self._stores, self.vocabulary.clips)

    def next(self) -> Step:
        """Play the next few seconds of the conversation, in which the character tries an action.

        Returns:
            A `Step`, which holds the situation and the action that was tried. Pass it to `rate`.
        """
        learner, vocabulary = self.learner, self.vocabulary
        if vocabulary.movement and vocabulary.movement.along in self._conversation.held:
            self._end_episode()
        missing = self.missing_clips.names
        playable = [(n,) for n, name in enumerate(vocabulary.clips) if name not in missing]
        step = self._conversation.step(lambda state: learner.act(state, playable))
        named = vocabulary.states.named(step.state), vocabulary.actions.named(step.action)
        self._unsaved[step.number] = StoredStep(self._episode, *named)
        self._issued[step.number] = step
        if len(self._unsaved) > _MAX_UNRATED_STEPS:
            del self._issued[min(self._unsaved)], self._unsaved[min(self._unsaved)]
        return step

    def hold(self, situation: Mapping[str, str] | None = None) -> None:
        """Keep the conversation in one situation, so that you can teach what to do there.

        Args:
            situation: What to keep fixed, such as
                `{"the partner's mood": "the partner is unhappy"}`. The names come from the
                character's `vocabulary`. None lets everything change again.
        """
        self._conversation.held = self.vocabulary.states.numbered(situation or {})
        self._end_episode()

    def rate(
        self, step: Step, rating: float, part: str | None = None, *, annotator: str | None = None
    ) -> None:
        """Rate what the character did in a step. The rating is on disk when this returns.

        Args:
            step: One of the recent steps that `next` returned.
            rating: A number from 1 (bad) to 5 (good).
            part: One part of the action to rate, such as `head`. The default is the whole action.
            annotator: The person who gives the rating. The default is your own name, usually your
                login name.
        """
        part_index = None if part is None else self.vocabulary.actions.place_of(part)
        if not isinstance(step, Step) or self._issued.get(step.number) != step:
            raise InputError("Give one of the recent steps that this character's next() returned.")
        learner, numbers = self.learner, list(self._unsaved)
        rated_before = step.number in self._saved_ids and any(
            r.step == self._saved_ids[step.number] for r in self._store.ratings(self.name)
        )
        key = self._saved_ids.get(step.number) or numbers.index(step.number) - len(numbers)
        given = Rating(key, part, checked_rating(rating), self._stores.annotator(annotator))
        keys = self._store.add(self._character, list(self._unsaved.values()), given)
        self._saved_ids.update(zip(numbers, keys, strict=True))
        self._unsaved.clear()
        if not rated_before:
            learner.rate(step.state, step.action, rating, part_index)
            self._rated.append((step.state, step.action, part_index))
            self._version = self._version[0] + 1, self._version[1]

    def undo(self, annotator: str | None = None) -> bool:
        """Undo an annotator's latest rating.

        Args:
            annotator: The person whose rating is undone. The default is your own name, usually your
                login name.

        Returns:
            Whether there was a rating to undo.
        """
        return self._store.undo(self.name, self._stores.annotator(annotator))

    def redo(self, annotator: str | None = None) -> bool:
        """Restore the rating that an annotator undid last.

        Undone ratings can be restored until the annotator gives this character a new rating. This
        works even after the project is closed and opened again.

        Args:
            annotator: The person whose rating is restored. The default is your own name, usually
                your login name.

        Returns:
            Whether there was a rating to restore.
        """
        return self._store.redo(self.name, self._stores.annotator(annotator))

    def step_ratings(self, annotator: str | None = None) -> list[tuple[int, str | None, float]]:
        """List an annotator's current ratings of the steps that `next` has returned.

        Args:
            annotator: The person who gave the ratings. The default is your own name, usually your
                login name.

        Returns:
            A tuple for each rating: the step's `number`, the part that was rated, and the rating.
            The part is a name such as `head`, or None for the whole action.
        """
        numbers = {key: number for number, key in self._saved_ids.items()}
        annotator = self._stores.annotator(annotator)
        return [
            (numbers[one.step], one.part, one.rating)
            for one in self._store.ratings(self.name)
            if one.step in numbers and one.annotator == annotator
        ]

    def learned(self) -> Learned:
        """Summarise what the character has learned so far.

        Returns:
            The summary, whose `words` describe it in sentences.
        """
        summary = summarise_learning(self.learner, self.vocabulary, self._rated)
        unused = (
            f"The character ignores {counted(self._unused, 'rating')} of behaviours or situations "
            "that it no longer has."
        )
        return replace(summary, words=(unused, *summary.words)) if self._unused else summary

    def ratings(self) -> "pd.DataFrame":
        """List the ratings that have not been undone.

        Returns:
            A table with a row for each rating. Its first columns describe the situation, such as
            the partner's mood, and the action, such as `head`. The last columns are `rating`,
            `part` (what was rated), `annotator` and `at` (when).
        """
        import pandas as pd

        ratings, steps = self._store.ratings(self.name), self._store.steps(self.name)
        return pd.DataFrame(
            {**steps[r.step].state, **steps[r.step].action}
            | {"rating": r.rating, "part": r.part, "annotator": r.annotator, "at": r.at}
            for r in ratings
        )

    def perform(
        self,
        seed: int = 0,
        *,
        stand_in: str | None = None,
        situation: Mapping[str, str] | None = None,
    ) -> Iterator[Step]:
        """Play a conversation in which the character takes its best actions and does not explore.

        Args:
            seed: The random seed. The same seed gives the partner the same script.
            stand_in: Play a different character instead, for comparison. Give `untrained` for a
                character that has learned nothing, or `rules` for a character that follows the
                hand-written rules in the vocabulary file.
            situation: What to keep fixed, such as the partner's mood. Give a dict, as for `hold`.

        Returns:
            An endless iterator of steps.
        """
        check_seed(seed)
        if stand_in is not None and stand_in not in _STAND_INS:
            raise not_found("stand-in", stand_in, _STAND_INS)
        random = np.random.default_rng(seed)
        if stand_in:
            policy = _STAND_INS[stand_in](self.vocabulary, random)
        else:
            policy = best_action_policy(self.learner, random)
        conversation = Conversation(self.vocabulary, (seed,))
        conversation.held = self.vocabulary.states.numbered(situation or {})
        return conversation.rollout(policy)

    def performance(
        self, seconds: float = 60, *, name: str | None = None, seed: int = 0
    ) -> Recording:
        """Make a recording of a conversation in which the character takes its best actions.

        Args:
            seconds: The length of the recording, up to an hour.
            name: The recording's name. The default is the character's name followed by "performs".
            seed: The random seed, as in `perform`.

        Returns:
            The recording, which `Project.add_recordings` takes.
        """
        if not isinstance(seconds, Real) or not STEP_SECONDS <= seconds <= _MAX_SECONDS:
            raise InputError(
                f"A performance lasts {range_text(STEP_SECONDS, _MAX_SECONDS, 'seconds')} "
                f"(found {seconds!r})."
            )
        steps = list(islice(self.perform(seed), round(seconds / STEP_SECONDS)))
        clips = self.vocabulary.clips
        avatar = playable_clips(self._stores, clips) if clips else None
        return recording_of(name or f"{self.name} performs", steps, self.vocabulary, avatar)

    def policy(self) -> dict[str, Any]:
        """Describe the character's best actions in each state.

        Returns:
            A dict that can be written as JSON.
        """
        about = {"character": self.name, "learner": self.learner_name}
        return policy_of(self.learner, self.vocabulary) | about | {"ratings": self.rating_count}

    def clips(self) -> bytes:
        """Build an animation clip for each behaviour, as docs/reference/clips.md describes.

        Returns:
            The bytes of a .glb file. `policy()["clips"]` lists the clips' names. If the character
            uses its avatar's own clips, the file holds the avatar with those clips.
        """
        if not (clips := self.vocabulary.clips):
            return clips_of(self.vocabulary)
        own = playable_clips(self._stores, clips)
        return avatar_glb(avatar_file(self._stores, own), own, clips)

    def export(self, path: PathLike) -> None:
        """Write a file for a game to read.

        Args:
            path: The file to write. A `.json` file gets the result of `policy`, and a `.glb` file
                gets the result of `clips`.
        """
        check_output_path(path, [".json", ".glb"])
        if Path(path).suffix.lower() == ".glb":
            write_output(Path(path), self.clips())
        else:
            write_output(Path(path), json.dumps(self.policy(), indent=1).encode())

    def _refit_if_changed(self) -> None:
        """Fit the learner again if any process has added, undone or redone a rating."""
        if (version := self._store.version(self.name))[0] < self._version[0]:
            raise InputError(
                f"{self.name} has been renamed or deleted. Choose the character again."
            )
        if version != self._version:
            self._refit()

    def _end_episode(self) -> None:
        self._learner.end_episode()
        self._episode = uuid.uuid4().hex

    def _refit(self) -> None:
        """Fit a new learner by replaying every saved step and rating, one episode at a time."""
        store, vocabulary, name = self._store, self.vocabulary, self.name
        version, given = store.version(name), defaultdict(list)
        for rating in store.ratings(name):
            given[rating.step].append(rating)
        episodes = defaultdict(list)
        for key, step in [*store.steps(name).items(), *((0, s) for s in self._unsaved.values())]:
            episodes[step.episode].append((step, given[key]))
        # The seed changes with the ratings, so that the character does not repeat earlier tries.
        learner = _new_learner(self._character, vocabulary, self._character.seed + version[0])
        rated: list[Rated] = []
        for episode in episodes.values():
            learner.end_episode()
            for step, ratings in episode:
                state = vocabulary.states.recalled(step.state)
                action = vocabulary.actions.recalled(step.action)
                if state is None or action is None:
                    learner.end_episode()
                    continue
                learner.follow(state, action)
                for one in (r for r in ratings if r.part in (None, *vocabulary.actions.names)):
                    part = None if one.part is None else vocabulary.actions.place_of(one.part)
                    learner.rate(state, action, one.rating, part)
                    rated.append((state, action, part))
        if self._episode not in list(episodes)[-1:]:
            learner.end_episode()
        self._learner, self._rated, self._version = learner, rated, version
        self._unused = sum(map(len, given.values())) - len(rated)


def _new_learner(character: StoredCharacter, vocabulary: Vocabulary, seed: int) -> Learner:
    sizes = vocabulary.states.sizes, vocabulary.actions.sizes
    for key in {"name", "states", "actions", "seed", "transition"} & character.settings.keys():
        raise InputError(f"{key} is not one of a learner's settings.")
    settings = dict(character.settings)
    if vocabulary.clips and character.learner in ("table", "sarsa"):
        # Every clip differs from every other in one class, so a rating would move them all alike.
        settings.setdefault("similar", 0)
    return make_learner(character.learner, *sizes, seed, vocabulary.movement, **settings)
