from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench import GazeStyle, WorkbenchError
from workbench.characters import turning
from workbench.characters.gaze import count_switches, looks_of

TIME = np.arange(300) / 10
USUAL, PLAIN = GazeStyle(), GazeStyle(plain=True)


def looks(style=USUAL, **people):
    scores = np.column_stack([np.broadcast_to(own, len(TIME)) for own in people.values()])
    return looks_of(scores, list(people), 10, style)


def stretches(found):
    return [(*look, len(list(frames)) / 10) for look, frames in groupby(found)]


def test_the_gaze_does_not_twitch_between_two_where_the_plain_rule_does():
    a, b = np.random.default_rng(0).normal(0.6, 0.04, (2, 300))
    assert count_switches(looks(a=a, b=b)) == 0 and count_switches(looks(PLAIN, a=a, b=b)) > 100


def test_a_clear_lead_takes_the_gaze_but_not_before_the_dwell_is_up():
    found = looks(GazeStyle(dwell=3), a=0.5, b=np.where(TIME < 1, 0.1, 0.9))
    assert stretches(found) == [("a", "attending", 3), ("b", "attending", 27)]


def test_attention_is_shared_round_an_engaged_group():
    found = stretches(looks(a=0.95, b=0.9, c=0.85, bored=0.3))
    assert [(who, seconds) for who, _, seconds in found] == [
        *zip("abca", (9, 9, 9, 3), strict=True)
    ]


def test_the_character_glances_at_a_newcomer_and_goes_back():
    found = looks(GazeStyle(share=0), a=0.9, b=np.where(TIME < 5, np.nan, 0.6))
    assert stretches(found) == [
        ("a", "attending", 5),
        ("b", "glancing", 0.7),
        ("a", "attending", 24.3),
    ]


def test_a_passer_by_gets_a_glance_only_while_the_character_is_free():
    passing = np.where((TIME >= 5) & (TIME < 9), 0.01, np.nan)
    assert [reason for _, reason, _ in stretches(looks(b=passing))] == ["idle", "glancing", "idle"]
    assert count_switches(looks(a=0.9, b=passing)) == 0


def test_the_gaze_holds_through_a_tracking_dropout_and_idles_when_interest_is_gone():
    score = np.where(TIME < 10, 0.9, 0.001)
    score[50:53] = np.nan
    (_, _, kept), idle = stretches(looks(a=score))
    assert 10 < kept < 14 and idle[:2] == (None, "idle")
    assert looks(PLAIN, a=score)[-1] == ("a", "attending")


def test_eyes_get_there_first_then_the_head_and_last_the_body():
    body = turning.Turning()
    way = [-np.sin(1), 0, -np.cos(1)]
    turns = np.array([body.step(n / 100, "a", "attending", way, 0) for n in range(400)])
    eye, head, chest = (np.argmax(turns[:, k] > 0.9 * turns[-1, k]) / 100 for k in (0, 2, 4))
    assert eye < 0.3 < head < 0.8 < chest < 2.5
    assert turns[-1, [0, 2, 4]] == pytest.approx([57.3, 57.3, 37.3], abs=0.2)


@given(st.lists(st.floats(-np.pi, np.pi), min_size=1, max_size=5), st.booleans())
def test_no_turn_is_faster_or_further_than_a_persons(angles, glancing):
    body, reason = turning.Turning(), "glancing" if glancing else "attending"
    turns = np.array(
        [
            body.step(n / 20, str(n // 20), reason, [np.sin(angle), 0.3, np.cos(angle)], 0)
            for n, angle in enumerate(np.repeat(angles, 20))
        ]
    )
    speeds = 20 * np.abs(np.diff(turns, axis=0)).max(axis=0)
    assert (speeds <= np.array([400, 400, 150, 150, 60]) + 1e-6).all()
    assert np.abs(turns[:, 2] - turns[:, 4]).max() <= 70 + 1e-6
    assert np.abs(turns[:, 0] - turns[:, 2]).max() <= 35 + 1e-6


def test_a_style_that_makes_no_sense_is_refused():
    with pytest.raises(WorkbenchError, match="dwell must be from 0 to 60"):
        GazeStyle(dwell=-1)
