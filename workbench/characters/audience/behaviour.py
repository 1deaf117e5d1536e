"""Runs the audience's perceive, decide and act cycle, for all the members at once."""

from typing import NamedTuple

import numpy as np

from workbench.characters.audience.codes import ASIDE, CLUSTERED, GAZE, HEAD, PARTS, TURNED
from workbench.characters.audience.member_states import MemberStates
from workbench.characters.audience.model import AudienceModel, draw_indices, head_turn
from workbench.characters.audience.rooms import Seating

_NEW_GAZE = 0.25
"""This is the probability of drawing a new gaze while the head and attributes are unchanged."""
_GLANCE_SECONDS, _REPLY_SECONDS = 1.0, 0.5
_NOTICED_SILENCE = 4.0
"""A silence of this many seconds counts as a one-second noise from straight ahead."""


class HeadTurn(NamedTuple):
    """One member's turn of the head towards an event or a neighbour.

    Attributes:
        time: When the turn starts, in seconds.
        member: The member's index, counted from 0.
        degrees: The angle of the turn, positive to the member's left.
        seconds: How long the head stays turned.
        cause: The name of the event, or "neighbour".
    """

    time: float
    member: int
    degrees: float
    seconds: float
    cause: str


class Behaviour:
    """Chooses every member's posture, one step at a time.

    Attributes:
        states: The members' attributes.
        postures: The codes [members, parts] of the latest step.
        rightward: Whether each member's head and gaze are mirrored to the right, as [members].
        newly_distracted: The indices of the members whom a silence distracted in the latest step.
    """

    def __init__(self, model: AudienceModel, seating: Seating, seed: int) -> None:
        self.model, self._seating, count = model, seating, len(seating.seats)
        self._neighbours = seating.neighbours()
        self._random = np.random.default_rng([seed, 0])
        self.states = MemberStates(count, self._neighbours, np.random.default_rng([seed, 1]))
        self.postures, self.rightward = np.zeros((count, len(PARTS)), int), np.zeros(count, bool)
        self._base = self.postures.copy()
        self._indices: np.ndarray | None = None
        self._turned_until, self._turned_right = np.zeros(count), np.zeros(count, bool)
        self._base_right = self.rightward.copy()
        self.newly_distracted: list[int] = []
        self._to_speaker = seating.bearings(*seating.speaker[::2])

    def act(self, time: float, silence: float) -> list[HeadTurn]:
        """Choose the postures at `time`, and return the head turns that answer a neighbour's look.

        `silence` is the number of seconds for which the speaker has said nothing.
        """
        model, states, before = self.model, self.states, self._base.copy()
        draws, first = self._random.random((4, len(before))), self._indices is None
        reacts = model.reacts(states.attributes, silence / _NOTICED_SILENCE, 0)
        lost = (silence >= _NOTICED_SILENCE) & reacts
        self.newly_distracted = np.flatnonzero(lost & ~states.distracted).tolist()
        states.distracted = (states.distracted | lost) & (silence > 0)
        moved = states.update(time)
        categories = model.category_of(states.attributes)
        self._indices = model.next_postures(self._indices, categories, draws[0])
        self._base[:, CLUSTERED] = model.postures[self._indices]
        new_head = (self._base[:, HEAD] != before[:, HEAD]) | first
        weights = model.gaze_weights(self._base[:, HEAD], states.attributes)
        gazes = draw_indices(weights, draws[1])
        again = new_head | (moved > 0.4) | (draws[2] < _NEW_GAZE)
        self._base[again, GAZE] = gazes[again]
        # At a table the speaker is to one side, so a head that turns away goes to the other.
        away = np.where(np.abs(self._to_speaker) > 30, self._to_speaker > 0, draws[3] < 0.5)
        self._base_right = np.where(new_head, away, self._base_right)
        lookers = np.flatnonzero(new_head & (self._base[:, HEAD] == TURNED))
        turns = self._return_looks(time, lookers)
        self.postures = self._base.copy()
        turned = self._turned_until > time
        self.postures[turned, : GAZE + 1] = TURNED, ASIDE
        self.rightward = np.where(turned, self._turned_right, self._base_right)
        return turns

    def notice(
        self, time: float, cause: str, place: tuple[float, float], seconds: float
    ) -> list[HeadTurn]:
        """Return the head turns towards an event that lasts `seconds` at `place` (X and Z)."""
        degrees = self._seating.bearings(*place)
        members = np.flatnonzero(self.model.reacts(self.states.attributes, seconds, degrees))
        return self._turn(time, cause, members, degrees[members])

    def _return_looks(self, time: float, lookers: np.ndarray) -> list[HeadTurn]:
        """Return the head turns of the neighbours who look back at the members in `lookers`."""
        rightward = self._base_right[lookers]
        seen = self._neighbours[lookers, rightward.astype(int)]
        free = (seen >= 0) & (self._base[seen, HEAD] != TURNED) & (self._turned_until[seen] <= time)
        seen, degrees = seen[free], np.where(rightward[free], 90.0, -90.0)
        returned = self.model.reacts(self.states.attributes[seen], _GLANCE_SECONDS, degrees)
        return self._turn(time + _REPLY_SECONDS, "neighbour", seen[returned], degrees[returned])

    def _turn(
        self, time: float, cause: str, members: np.ndarray, degrees: np.ndarray
    ) -> list[HeadTurn]:
        """Turn the heads of `members` towards something that is `degrees` to their left."""
        angles, lengths = head_turn(degrees)
        turning = lengths > 0
        members, angles, lengths = members[turning], angles[turning], lengths[turning]
        self._turned_until[members] = np.maximum(self._turned_until[members], time + lengths)
        self._turned_right[members] = angles < 0
        turns = zip(members.tolist(), angles.tolist(), lengths.tolist(), strict=True)
        return [HeadTurn(time, *turn, cause) for turn in turns]
