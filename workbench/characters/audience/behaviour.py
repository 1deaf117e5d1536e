"""The perceive, decide and act cycle, for all the members at once."""

from typing import NamedTuple

import numpy as np

from workbench.characters.audience.codes import (
    ASIDE,
    CLUSTERED,
    GAZE,
    HEAD,
    PARTS,
    STEP_SECONDS,
    TURNED,
)
from workbench.characters.audience.member_states import MemberStates
from workbench.characters.audience.model import AudienceModel, drawn, head_turn
from workbench.characters.audience.rooms import Seating

_NEW_GAZE = 0.25
"""The chance that a gaze is drawn again while head and mind stay as they are."""
_GLANCE_SECONDS = 1.0
_NOTICED_SILENCE = 4.0
"""Seconds. A silence so long counts as a noise of one second, from straight ahead."""


class HeadTurn(NamedTuple):
    """A member, counted from 0, turns so many `degrees` to their left."""

    time: float
    member: int
    degrees: float
    seconds: float
    cause: str


class Behaviour:
    """After `act`, `postures` is [members, parts], and `rightward` the way that each head leans."""

    def __init__(self, model: AudienceModel, seating: Seating, seed: int) -> None:
        self.model, self._seating, count = model, seating, len(seating.seats)
        self._neighbours = seating.neighbours()
        self._random = np.random.default_rng([seed, 0])
        self.minds = MemberStates(count, self._neighbours, np.random.default_rng([seed, 1]))
        self.postures, self.rightward = np.zeros((count, len(PARTS)), int), np.zeros(count, bool)
        self._own = self.postures.copy()
        self._numbers: np.ndarray | None = None
        self._turned_until, self._turned_right = np.zeros(count), np.zeros(count, bool)
        self._own_right = self.rightward.copy()
        self.newly_distracted: list[int] = []
        self._to_speaker = seating.bearings(*seating.speaker[::2])

    def act(self, time: float, silence: float) -> list[HeadTurn]:
        """`silence` is the seconds for which the speaker has said nothing."""
        model, minds, before = self.model, self.minds, self._own.copy()
        chances, first = self._random.random((4, len(before))), self._numbers is None
        lost = (silence >= _NOTICED_SILENCE) & model.reacts(
            minds.attributes, silence / _NOTICED_SILENCE, 0
        )
        self.newly_distracted = np.flatnonzero(lost & ~minds.distracted).tolist()
        minds.distracted = (minds.distracted | lost) & (silence > 0)
        moved = minds.think(time)
        self._numbers = model.next_postures(
            self._numbers, model.category_of(minds.attributes), chances[0]
        )
        self._own[:, CLUSTERED] = model.postures[self._numbers]
        new_head = (self._own[:, HEAD] != before[:, HEAD]) | first
        gazes = drawn(model.gaze_chances(self._own[:, HEAD], minds.attributes), chances[1])
        again = new_head | (moved > 0.4) | (chances[2] < _NEW_GAZE)
        self._own[again, GAZE] = gazes[again]
        # At a table, one way leads to the speaker, and turning away means the other.
        away = np.where(np.abs(self._to_speaker) > 30, self._to_speaker > 0, chances[3] < 0.5)
        self._own_right = np.where(new_head, away, self._own_right)
        turns = self._return_looks(time, np.flatnonzero(new_head & (self._own[:, HEAD] == TURNED)))
        self.postures = self._own.copy()
        turned = self._turned_until > time
        self.postures[turned, : GAZE + 1] = TURNED, ASIDE
        self.rightward = np.where(turned, self._turned_right, self._own_right)
        return turns

    def notice(
        self, time: float, cause: str, place: tuple[float, float], seconds: float
    ) -> list[HeadTurn]:
        degrees = self._seating.bearings(*place)
        members = np.flatnonzero(self.model.reacts(self.minds.attributes, seconds, degrees))
        return self._turn(time, cause, members, degrees[members])

    def _return_looks(self, time: float, lookers: np.ndarray) -> list[HeadTurn]:
        seen = self._neighbours[lookers, self._own_right[lookers].astype(int)]
        free = (seen >= 0) & (self._own[seen, HEAD] != TURNED) & (self._turned_until[seen] <= time)
        seen, degrees = seen[free], np.where(self._own_right[lookers[free]], 90.0, -90.0)
        returned = self.model.reacts(self.minds.attributes[seen], _GLANCE_SECONDS, degrees)
        return self._turn(time + STEP_SECONDS / 4, "neighbour", seen[returned], degrees[returned])

    def _turn(
        self, time: float, cause: str, members: np.ndarray, degrees: np.ndarray
    ) -> list[HeadTurn]:
        angles, lengths = head_turn(degrees)
        self._turned_until[members] = np.maximum(
            self._turned_until[members], (time + lengths) * (lengths > 0)
        )
        self._turned_right[members[lengths > 0]] = angles[lengths > 0] < 0
        found = zip(members.tolist(), angles.tolist(), lengths.tolist(), strict=True)
        return [
            HeadTurn(time, member, angle, length, cause)
            for member, angle, length in found
            if length
        ]
