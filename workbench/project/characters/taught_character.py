"""A character who is being taught. Her learner is always what her saved ratings make it."""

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

from workbench.characters.teaching.conversation import (
    STEP_SECONDS,
    Conversation,
    Step,
    by_rules,
    learned,
    untrained,
)
from workbench.characters.teaching.learner import Learner, checked_rating
from workbench.characters.teaching.learners import make_learner
from workbench.characters.teaching.report import Learned, Rated, learned_by
from workbench.characters.teaching.showing import policy_of, recording_of
from workbench.characters.teaching.vocabulary import Vocabulary
from workbench.errors import InputError, check_seed, not_found
from workbench.formats.files import PathLike, check_place
from workbench.formats.outputs import write_output
from workbench.motion.recording import Recording
from workbench.project.storage.character_store import Character, CharacterStore, KeptStep, Rating
from workbench.project.storage.label_store import annotator_or_default

if TYPE_CHECKING:
    import pandas as pd

STAND_INS = {"untrained": untrained, "rules": by_rules}
_MOST_SECONDS, _MOST_UNRATED = 3600, 200


class TaughtCharacter:
    """Get one from `Project.teach`. A rating is on disk when `rate` returns."""

    def __init__(self, store: CharacterStore, character: Character, vocabulary: Vocabulary) -> None:
        self._store, self._character, self.vocabulary = store, character, vocabulary
        self._unsaved: dict[int, KeptStep] = {}
        self._keys: dict[int, int] = {}
        self._issued: dict[int, Step] = {}
        self._episode = uuid.uuid4().hex
        self._version = (0, 0)
        self._refit()
        self._conversation = Conversation(vocabulary, (character.seed, self._version[0]))

    def __repr__(self) -> str:
        return f"<Pupil {self.name}: {self.learner_name}, with {self.count} ratings>"

    @property
    def count(self) -> int:
        """Of the ratings that she has learned from."""
        self._catch_up()
        return len(self._rated)

    @property
    def name(self) -> str:
        return self._character.name

    @property
    def learner_name(self) -> str:
        return self._character.learner

    @property
    def learner(self) -> Learner:
        """It takes in what other processes have rated, too."""
        self._catch_up()
        return self._learner

    def next(self) -> Step:
        """The next few seconds of the conversation, in which she tries something."""
        learner, vocabulary = self.learner, self.vocabulary
        if vocabulary.movement and vocabulary.movement.along in self._conversation.held:
            self._end_episode()
        step = self._conversation.step(learner.act)
        named = vocabulary.states.named(step.state), vocabulary.actions.named(step.action)
        self._unsaved[step.number] = KeptStep(self._episode, *named)
        self._issued[step.number] = step
        if len(self._unsaved) > _MOST_UNRATED:
            del self._issued[min(self._unsaved)], self._unsaved[min(self._unsaved)]
        return step

    def hold(self, situation: Mapping[str, str] | None = None) -> None:
        """Keep some classes of state as they are, such as `{"his mood": "he is unhappy"}`."""
        self._conversation.held = self.vocabulary.states.numbered(situation or {})
        self._end_episode()

    def rate(
        self, step: Step, rating: float, part: str | None = None, *, annotator: str | None = None
    ) -> None:
        """From 1 to 5. With a `part`, such as `head`, it is of that alone."""
        place = None if part is None else self.vocabulary.actions.place_of(part)
        if not isinstance(step, Step) or self._issued.get(step.number) != step:
            raise InputError("Give one of the recent steps that this pupil's next() gave.")
        learner, numbers = self.learner, list(self._unsaved)
        again = step.number in self._keys and any(
            r.step == self._keys[step.number] for r in self._store.ratings(self.name)
        )
        key = self._keys.get(step.number) or numbers.index(step.number) - len(numbers)
        given = Rating(key, part, checked_rating(rating), annotator_or_default(annotator))
        keys = self._store.add(self._character, list(self._unsaved.values()), given)
        self._keys.update(zip(numbers, keys, strict=True))
        self._unsaved.clear()
        if not again:
            learner.rate(step.state, step.action, rating, place)
            self._rated.append((step.state, step.action, place))
            self._version = self._version[0] + 1, self._version[1]

    def undo(self, annotator: str | None = None) -> bool:
        """Take back this annotator's latest rating. False if there is none."""
        return self._store.undo(self.name, annotator_or_default(annotator)) is not None

    def learned(self) -> Learned:
        found = learned_by(self.learner, self.vocabulary, self._rated)
        unused = f"Ratings unused, since this vocabulary lacks their choices: {self._unused}."
        return replace(found, words=(unused, *found.words)) if self._unused else found

    def ratings(self) -> "pd.DataFrame":
        """Those in force, with a column for each class of state and of action."""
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
        """Steps without end, and with no exploring. The same seed gives him the same script.

        An `untrained` character, or one who follows the vocabulary's `rules`, can stand in.
        A `situation` is held, as by `hold`.
        """
        check_seed(seed)
        if stand_in is not None and stand_in not in STAND_INS:
            raise not_found("stand-in", stand_in, STAND_INS)
        random = np.random.default_rng(seed)
        policy = (
            STAND_INS[stand_in](self.vocabulary, random)
            if stand_in
            else learned(self.learner, random)
        )
        conversation = Conversation(self.vocabulary, (seed,))
        conversation.held = self.vocabulary.states.numbered(situation or {})
        return conversation.performed(policy)

    def performance(
        self, seconds: float = 60, *, name: str | None = None, seed: int = 0
    ) -> Recording:
        """As a recording, which `Project.add_recordings` takes."""
        if not isinstance(seconds, Real) or not STEP_SECONDS <= seconds <= _MOST_SECONDS:
            raise InputError(
                f"A performance lasts {STEP_SECONDS:g} to {_MOST_SECONDS} s (found {seconds!r})."
            )
        steps = list(islice(self.perform(seed), round(seconds / STEP_SECONDS)))
        return recording_of(name or f"{self.name} performs", steps, self.vocabulary)

    def policy(self) -> dict[str, Any]:
        """Her best actions in each state, ready for JSON."""
        about = {"character": self.name, "learner": self.learner_name}
        return policy_of(self.learner, self.vocabulary) | about | {"ratings": self.count}

    def export(self, path: PathLike) -> None:
        check_place(path, [".json"])
        write_output(Path(path), json.dumps(self.policy(), indent=1).encode())

    def _catch_up(self) -> None:
        if (version := self._store.version(self.name))[0] < self._version[0]:
            raise InputError(f"{self.name} has been renamed or deleted. Choose her again.")
        if version != self._version:
            self._refit()

    def _end_episode(self) -> None:
        self._learner.end_episode()
        self._episode = uuid.uuid4().hex

    def _refit(self) -> None:
        store, vocabulary, name = self._store, self.vocabulary, self.name
        version, given = store.version(name), defaultdict(list)
        for rating in store.ratings(name):
            given[rating.step].append(rating)
        episodes = defaultdict(list)
        for key, step in [*store.steps(name).items(), *((0, s) for s in self._unsaved.values())]:
            episodes[step.episode].append((step, given[key]))
        # A seed that moves on with the ratings keeps her from trying the same things again.
        learner = learner_for(
            replace(self._character, seed=self._character.seed + version[0]), vocabulary
        )
        rated: list[Rated] = []
        for episode in episodes.values():
            learner.end_episode()
            for step, ratings in episode:
                state, action = (
                    vocabulary.states.recalled(step.state),
                    vocabulary.actions.recalled(step.action),
                )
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


def learner_for(character: Character, vocabulary: Vocabulary) -> Learner:
    sizes = vocabulary.states.sizes, vocabulary.actions.sizes
    for key in {"name", "states", "actions", "seed", "transition"} & character.settings.keys():
        raise InputError(f"{key} is not one of a learner's settings.")
    return make_learner(
        character.learner, *sizes, character.seed, vocabulary.movement, **character.settings
    )
