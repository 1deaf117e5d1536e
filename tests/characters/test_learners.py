import re
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import Parallel, delayed

from benchmarks.raters import Rater, stepped, time_far
from workbench import WorkbenchError
from workbench.characters.teaching import LEARNERS, make_learner
from workbench.characters.teaching.conversation import Step
from workbench.characters.teaching.report import summarise_learning
from workbench.characters.teaching.vocabulary import DEFAULT_FILE, DISPLAY_NAMES, Vocabulary

HERE, BESIDE, ELSEWHERE = (0, 0, 0, 0), (0, 0, 0, 1), (1, 0, 0, 1)
ACT, ALIKE, UNLIKE = (0, 0, 0, 0, 0), (1, 1, 0, 0, 0), (1, 1, 1, 0, 0)


def value(learner, state, action):
    return learner.action_values(state)[learner.actions.number(action)]


def test_table_matches_hand_worked_updates():
    table = make_learner("table", alpha=0.5, state_alpha=0.25)
    table.rate(HERE, ACT, 5)
    pairs = [(HERE, ACT), (HERE, ALIKE), (BESIDE, ALIKE), (HERE, UNLIKE), (ELSEWHERE, ACT)]
    assert [value(table, *pair) for pair in pairs] == [5, 4, 3.5, 3, 3]
    assert table.coverage() == 299 * 10 / (90 * 4275)
    table.rate(HERE, ALIKE, 1)
    assert [value(table, *pair) for pair in pairs] == [3, 1, 2.875, 2, 3]


def test_sarsa_matches_hand_worked_updates():
    sarsa = make_learner("sarsa", alpha=0.5, state_alpha=0.25, gamma=0.5, k=2)
    for state, action, rating in [(ELSEWHERE, UNLIKE, 5), (HERE, ACT, 4)]:
        sarsa.follow(state, action)
        sarsa.rate(state, action, rating)
    assert value(sarsa, ELSEWHERE, UNLIKE) == 0.5 * 2
    sarsa.follow(ELSEWHERE, UNLIKE)
    assert value(sarsa, HERE, ACT) == 0.5 * (1 + 0.5 * 1)
    assert value(sarsa, HERE, ALIKE) == 0.5 * (1 / 2 + 0.5 * 1)
    sarsa.end_episode()
    assert value(sarsa, ELSEWHERE, UNLIKE) == 1 + 0.5 * (0 - 1)


@pytest.mark.parametrize("exploring", ["epsilon-greedy", "boltzmann"])
def test_table_never_repeats_a_pair_until_all_are_tried(exploring):
    table = make_learner("table", (2,), (4, 3), exploring=exploring)
    table.rate((0,), (0, 0), 5)
    assert len({table.act((0,)) for _ in range(12)}) == 12


@pytest.mark.parametrize("otherwise", [None, 3])
@pytest.mark.parametrize("name", ["sarsa", "factored"])
def test_a_learner_keeps_far_when_only_being_far_is_rewarded(name, otherwise):
    if name == "factored":
        assert (
            time_far(make_learner(actions=(3, 3, 3), transition=stepped), 0, 300, otherwise) > 0.8
        )
    else:
        assert time_far(make_learner(name), 0, 3000, otherwise) > 0.8


def test_factored_learns_in_a_joblib_worker_whose_large_arrays_are_read_only():
    [share] = Parallel(2)([delayed(time_far)(make_learner(transition=stepped), 0, 40)])
    assert share > 0.5


def test_the_favourite_action_is_what_was_rewarded_with_the_other_parts_at_rest():
    learner = make_learner()
    for n in range(60):
        action = learner.act(state := learner.states.choices(7 * n % 90))
        learner.rate(state, action, 2 + (action[1] == 1) + 2 * (action[3] == 1))
    assert set(learner.favourites(HERE)) == {(0, 1, 0, 1, 0)}


def test_without_a_transition_factored_does_not_plan():
    assert time_far(make_learner(actions=(3, 3, 3)), 0, 300, 3) < 0.7


def test_factored_is_well_ahead_of_table_after_sixty_ratings():
    ours, theirs = (
        np.mean(
            [next(Rater("steady", n).teach(make_learner(name, seed=n), [60])) for n in range(2)]
        )
        for name in ("factored", "table")
    )
    assert ours > 0.7 and ours > theirs + 0.15


def test_factored_learns_a_preference_that_depends_on_the_state():
    learner = make_learner(states=(2,), actions=(4, 3))
    for step in range(60):
        state = (step % 2,)
        action = learner.act(state)
        learner.rate(state, action, 5 if action[0] == 1 + 2 * state[0] else 2)
    assert [learner.best((n,))[0] for n in (0, 1)] == [1, 3]


def test_a_rating_of_one_part_moves_only_that_part():
    learner = make_learner()
    learner.rate(HERE, (4, 2, 2, 1, 1), 5, part=2)
    arms, _, head, *_ = np.split(learner.advantages()[0], learner.actions.starts[1:])
    assert head.argmax() == 2 and np.abs(arms).max() < 1e-6


@pytest.mark.parametrize("name", LEARNERS)
def test_the_earlier_names_of_a_learners_methods_still_work(name):
    learner = make_learner(name, (2,), (3,))
    learner.rate((0,), (1,), 5)
    np.testing.assert_equal(
        (learner.worth((0,)), learner.tastes(), learner.doubts(), learner.reached()),
        (
            learner.action_values((0,)),
            learner.advantages(),
            learner.standard_errors(),
            learner.coverage(),
        ),
    )


def test_what_was_learned_is_said_of_the_character_and_the_partner():
    vocabulary = Vocabulary.parse(DEFAULT_FILE.read_text("utf-8"), DEFAULT_FILE)
    learner, rated = make_learner(), []
    for n in range(60):
        state, action = (0, n % 2, 0, 0), (0, 0, n % 5, 0, 0)
        learner.rate(state, action, 5 if action[2] == 1 + state[1] else 1, part=2)
        rated.append((state, action, 2))
    learned = summarise_learning(learner, vocabulary, rated)
    assert re.search(r"When the partner is \w.*, the character would rather", repr(learned))
    assert "he is unhappy" in learned.situations
    names = [*vocabulary.states.names, *learned.situations, *chain(*vocabulary.words)]
    shown = " ".join(DISPLAY_NAMES.get(name, name) for name in names)
    assert not re.search(r"\b(he|him|his|she|her)\b", shown)


def test_a_step_gives_the_partners_action_under_both_names():
    step = Step(1, (0,), (0,), (2,), (0, 1), (False, True))
    assert step.partner_action == step.his == (2,)


@given(st.sampled_from(list(LEARNERS)), st.lists(st.none() | st.integers(1, 5), max_size=12))
def test_a_seed_repeats_a_lesson_and_asking_what_is_best_changes_nothing(name, ratings):
    def lesson(asking):
        learner, done = make_learner(name, (2, 2), (3, 4), seed=3), []
        for n, rating in enumerate(ratings):
            done.append(learner.act(state := (n % 2, 0)))
            learner.rate(state, done[-1], rating)
            if asking:
                best, favourites = learner.best(state), learner.favourites(state)
                rested = [n for n in (0, 1) if not any(action[n] for action in favourites)]
                assert favourites and (best in favourites or any(best[n] for n in rested))
        return done

    assert lesson(True) == lesson(False)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_learner("tabel"), "Did you mean 'table'"),
        (lambda: make_learner(states=(3, 0)), "size of each class"),
        (lambda: make_learner(actions=(99,) * 5), "limit"),
        (lambda: make_learner(transition=3), "function of a state"),
        (lambda: make_learner("table", alpha=2), "alpha must be"),
        (lambda: make_learner().act((0, 0, 0, 5)), "state must have a choice"),
        (lambda: make_learner().rate(HERE, ACT, 6), "from 1 to 5"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(WorkbenchError, match=message):
        call()
