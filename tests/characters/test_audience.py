import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benchmarks.audience import ATTITUDES, PAPERS_SHIFTS, behaviour
from workbench import VirtualAudience, WorkbenchError
from workbench.characters.audience.attributes import ATTRIBUTES, PRESETS
from workbench.characters.audience.codes import CODES, facing, touching_head
from workbench.characters.audience.model import head_turn

INTEREST = ATTRIBUTES.index("interest")


def facing_share(audience, steps):
    return facing(np.array([audience.step() for _ in range(steps)])).mean(axis=0)


def test_head_turns_match_hand_worked_cases():
    degrees, seconds = head_turn(np.array([180, -90, 20, 19.9]))
    assert_allclose(degrees, [93.06, -46.53, 10.34, 0])
    assert_allclose(seconds, [2.34, 1.17, 0.26, 0])


def test_the_presets_are_the_papers():
    assert len(PRESETS) == 12 and all(len(values) == 14 for values in PRESETS.values())
    assert list(PRESETS["critical"].values()) == [9, 1, 9, 9, 1] + [5] * 9


def test_from_positive_to_bored_they_face_less_and_fidget_more_at_the_papers_rates():
    found = np.array([behaviour(preset, seed=0) for preset in ATTITUDES])
    assert_allclose(found[:, :4].mean(axis=0), PAPERS_SHIFTS, rtol=0.3)
    assert (np.diff(found[:5, 4]) < -0.03).all() and (np.diff(found[:5, 5]) > 0.03).all()
    arms = [set(VirtualAudience(p).run(3).arms) for p in (ATTITUDES[0], ATTITUDES[4], "critical")]
    assert "A03" in arms[2] - arms[0] - arms[1] and found[4, 4] + 0.3 < found[5, 4] < found[0, 4]


def test_few_of_a_neutral_audience_touch_their_heads_and_many_of_a_bored_one():
    neutral, bored = (
        touching_head(np.array([audience.step() for _ in range(150)])).mean(axis=1)
        for audience in (VirtualAudience("neutral", 48), VirtualAudience("bored", 48))
    )
    assert 0.03 < neutral.mean() < 0.15 and neutral.max() <= 0.25
    assert bored.mean() > 0.4


@settings(max_examples=15)
@given(
    st.integers(0, 99),
    st.integers(1, 24),
    st.sampled_from(["classroom", "meeting", "hall"]),
    st.sampled_from(list(PRESETS)),
)
def test_a_seed_repeats_a_run_in_any_room(seed, members, room, preset):
    one, other = (VirtualAudience(preset, members, room=room, seed=seed) for _ in range(2))
    one.run(0.2), one.run(0.3)
    assert one.postures().equals(other.run(0.5)) and len(one.postures()) == 15 * members
    seats, (width, _, depth) = one.seating.seats, one.seating.room.size
    assert (np.abs(seats[:, ::2]) < (width / 2 - 0.5, depth / 2 - 0.5)).all()
    assert (np.linalg.norm(seats[:, None] - seats, axis=2) + np.eye(members) > 0.7).all()


def test_a_head_that_turns_to_a_noise_stays_on_that_side_and_a_silence_is_logged():
    audience = VirtualAudience("bored", 24)
    audience.step()
    turns = [t for t in audience.happen("door", time=1.5) if t.time + t.seconds > 2]
    audience.step()
    rightward = audience.poses()[-1, :, 0] >= len(CODES["head"])
    assert len(turns) > 8 and all(rightward[t.member] == (t.degrees < 0) for t in turns)
    audience.silence(True)
    audience.run(0.3)
    lost = audience.log().query("kind == 'reaction' and name == 'silence'").member
    assert len(lost) == lost.nunique() > 12


def test_the_earlier_name_of_count_steps_still_works():
    audience = VirtualAudience()
    assert audience.check_room(1) == audience.count_steps(1) == 30


def test_members_never_move_in_step():
    postures = VirtualAudience("bored").run(5).pivot(index="time", columns="member", values="head")
    assert (postures != postures.shift())[1:].mean(axis=1).max() <= 0.5


def test_a_change_starts_within_a_step_and_spreads_over_seconds():
    audience = VirtualAudience("extremely-positive")
    audience.step()
    audience.set("extremely-bored")
    cooled = [(audience.step(), (audience.attributes[:, INTEREST] < 4).sum())[1] for _ in range(16)]
    assert 1 <= cooled[0] <= 4 and cooled == sorted(cooled) and cooled[-1] == 12


@pytest.mark.parametrize("influence", [0, 0.5])
def test_one_member_can_be_set_and_sways_the_neighbours(influence):
    audience = VirtualAudience("extremely-positive")
    audience.vary(variety=0, influence=influence)
    audience.set("extremely-bored", members=2)
    audience.run(1)
    first, second, _, _, behind = audience.attributes[:5, INTEREST]
    assert second < 5 and behind == 9 and (first < 8 if influence else first == 9)


def test_a_plan_goes_from_warm_to_restless_until_a_setting_takes_over():
    audience = VirtualAudience()
    audience.plan({0: "positive", 60: "positive", 300: "bored"})
    assert facing_share(audience, 30).mean() > 0.6
    audience.run(2)
    assert audience.settings[0, INTEREST] == pytest.approx(5, abs=0.1)
    audience.run(2)
    assert facing_share(audience, 30).mean() < 0.3
    audience.set({"interest": 7})
    audience.step()
    assert set(audience.settings[:, INTEREST]) == {7}


@pytest.mark.parametrize(("place", "way"), [("right", 1), ("left", -1)])
def test_heads_turn_towards_an_event(place, way):
    """The speaker's right is the members' left."""
    audience = VirtualAudience()
    turns = audience.happen("phone", place)
    assert len(turns) >= 10 and all(way * turn.degrees > 10 for turn in turns)
    assert {tuple(audience.step()[turn.member][:2]) for turn in turns[:1]} == {(1, 3)}
    assert not VirtualAudience(members=1).happen("phone", "front")


def test_a_neighbours_look_is_returned():
    audience = VirtualAudience("bored")
    postures = audience.run(5).set_index(["time", "member"])["head"]
    assert len(audience.turns) > 3
    for time, member, degrees, _, cause in audience.turns:
        looker = member + (1 if degrees > 0 else -1)
        assert cause == "neighbour" and postures[int(time), looker + 1] == "H2"


def test_a_long_silence_loses_them_and_speech_wins_them_back():
    audience = VirtualAudience("neutral")
    before = facing_share(audience, 30).mean()
    audience.silence(True)
    audience.run(0.4)
    during = facing_share(audience, 15).mean()
    audience.silence(False)
    audience.run(0.4)
    assert during + 0.2 < min(before, facing_share(audience, 30).mean())
    assert audience.log().query("kind == 'event'").name.tolist() == ["silence", "speech"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: VirtualAudience("board"), "Did you mean 'bored'"),
        (lambda: VirtualAudience(members=0), "1 to 500"),
        (lambda: VirtualAudience(members=30, room="meeting"), "seats up to 24"),
        (lambda: VirtualAudience().set({"interest": 11}), "from 0 to 10"),
        (lambda: VirtualAudience().set("bored", [13]), "numbered 1 to 12"),
        (lambda: VirtualAudience().happen("door", "roof"), "no place called"),
        (lambda: VirtualAudience(members=500).run(700), "limit is 333 minutes"),
        (lambda: VirtualAudience().run(float("nan")), "minutes must be"),
        (lambda: VirtualAudience().recording("none"), "Nothing has happened"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(WorkbenchError, match=message):
        call()
