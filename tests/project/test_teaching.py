import json
from itertools import islice, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from workbench import Project, WorkbenchError
from workbench.characters.teaching.vocabulary import DEFAULT_FILE

LOW = 2


def rate_for_a_low_head(character, count):
    for n in range(count):
        step = character.next()
        if n % 5 != 3:
            character.rate(step, 5 if step.action[2] == LOW else 2)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("teaching") / "studio")
    rate_for_a_low_head(project.teach("shy"), 50)
    return project


@pytest.fixture
def studio(copy_of, original):
    return copy_of(original)


def test_a_character_says_what_it_learned_and_performs_it(original):
    character = original.teach("shy")
    learned = character.learned()
    assert learned.words[0] == "The character likes to keep its head low (sure)."
    assert learned.ratings[0].sum() == 5 * 40 and 0 < learned.covered["situations"] <= 40 / 90
    assert {step.action[2] for step in islice(character.perform(), 30)} == {LOW}
    assert (
        len({step.action[2] for step in islice(character.perform(stand_in="untrained"), 30)}) == 5
    )


def test_both_sides_of_a_comparison_get_the_same_script(original):
    character = original.teach("shy")
    learned, ruled = (
        list(islice(character.perform(4, stand_in=who), 300)) for who in (None, "rules")
    )
    assert [step.state[:3] for step in learned] == [step.state[:3] for step in ruled]
    assert len({step.state[:3] for step in ruled}) >= 14
    for step, after in pairwise(learned):
        apart = step.places[1] - step.places[0]
        assert apart == pytest.approx(character.vocabulary.metres[after.state[3]])
        assert (step.his[2] == LOW) == (step.state[1] == 1)


@pytest.mark.parametrize("learner", ["factored", "table", "sarsa"])
def test_a_refit_is_what_the_lesson_made_and_undo_takes_a_rating_out_of_it(studio, learner):
    character = studio.teach("new", learner=learner)
    rate_for_a_low_head(character, 12)
    character.hold()
    before = character.learner.values().copy()
    assert_allclose(Project.open(studio.path).teach("new").learner.values(), before, atol=1e-4)
    character.rate(character.next(), 1, "head")
    assert character.count == 11 and not np.allclose(character.learner.values(), before)
    assert (
        not character.undo("someone else") and character.undo() and len(character.ratings()) == 10
    )
    assert_allclose(character.learner.values(), before, atol=0.3 if learner == "sarsa" else 1e-2)


@pytest.mark.parametrize("learner", ["factored", "table", "sarsa"])
def test_redo_restores_the_character_even_from_another_process(studio, learner):
    character = studio.teach("new", learner=learner)
    rate_for_a_low_head(character, 12)
    values, ratings = character.learner.values().copy(), character.ratings()
    assert not character.redo() and character.undo() and character.undo()
    assert not np.allclose(character.learner.values(), values, atol=1e-4)
    other = Project.open(studio.path).teach("new")
    assert not other.redo("someone else") and other.redo()
    assert character.ratings().equals(ratings[:-1])
    assert other.redo() and not character.redo() and character.ratings().equals(ratings)
    assert_allclose(character.learner.values(), values, atol=1e-4)


def test_only_an_annotators_own_new_rating_of_that_character_ends_their_redo(studio):
    character, other = studio.teach("new"), studio.teach("other")
    first, second = character.next(), character.next()
    character.rate(first, 1)
    character.undo()
    character.rate(second, 5, annotator="someone else")
    other.rate(other.next(), 3)
    assert character.redo() and character.step_ratings() == [(first.number, None, 1)]
    character.undo()
    character.rate(second, 2, "head")
    assert not character.redo()
    assert character.undo() and character.redo() and not character.redo()
    assert character.step_ratings() == [(second.number, "head", 2)]


def test_one_annotators_undo_and_anothers_redo_both_reach_the_learner(studio):
    character = studio.teach("new")
    character.rate(character.next(), 1, annotator="A")
    character.rate(character.next(), 5, annotator="B")
    character.undo("A")
    before = character.learner.values().copy()
    assert character.undo("B") and character.redo("A")
    assert not np.allclose(character.learner.values(), before)


def test_a_late_rating_finds_its_step_and_a_second_takes_the_place_of_the_first(studio):
    character = studio.teach("new")
    assert studio.characters() == ["shy"]
    first, _ = character.next(), character.next()
    character.rate(first, 1)
    character.rate(first, 4)
    [row] = character.ratings().to_dict("records")
    assert row["rating"] == 4 and character.count == 1
    assert character.vocabulary.actions.named(first.action).items() <= row.items()


def test_two_tabs_teach_one_character(studio):
    one, other = studio.teach("shy"), Project.open(studio.path).teach("shy")
    for character in (one, other, one):
        character.rate(character.next(), 3)
    assert one.count == other.count == 43


@pytest.mark.parametrize(
    "mood", [{"his mood": "he is unhappy"}, {"the partner's mood": "the partner is unhappy"}]
)
def test_a_held_situation_stays(studio, mood):
    character = studio.teach("shy")
    character.hold({**mood, "distance": "he is far"})
    states = {character.next().state for _ in range(25)}
    assert {state[1::2] for state in states} == {(1, 3)} and len(states) > 1
    with pytest.raises(WorkbenchError, match="Did you mean 'the partner is far'"):
        character.hold({"distance": "the partner is farr"})


def test_ratings_wait_unused_while_a_class_has_another_name(studio, tmp_path):
    text = DEFAULT_FILE.read_text("utf-8").replace('name = "head"\n', 'name = "neck"\n')
    (tmp_path / "neck.toml").write_text(text.replace('head = ["', 'neck = ["'), "utf-8")
    character = studio.teach("shy", vocabulary=tmp_path / "neck.toml")
    assert character.count == 0 and "ignores 40 ratings" in character.learned().words[0]
    assert studio.teach("shy", vocabulary=DEFAULT_FILE).count == 40


def test_ratings_outlive_a_change_of_learner_name_and_vocabulary(studio, tmp_path):
    wider = DEFAULT_FILE.read_text("utf-8").replace(
        '{ name = "high"', '{ name = "aside" },\n{ name = "high"'
    )
    wider += '\n[[states]]\nname = "light"\nchoices = [{ name = "day" }, { name = "night" }]\n'
    (tmp_path / "wider.toml").write_text(wider, "utf-8")
    assert studio.teach("shy", learner="table").count == 40
    studio.teach("shy", learner="factored", vocabulary=tmp_path / "wider.toml")
    studio.rename_character("shy", "<b>'../x")
    character = studio.teach("<b>'../x")
    assert character.count == 40 and character.learner.best((0, 0, 0, 0, 1))[2] == LOW + 1
    studio.remove_character(character.name)
    assert studio.characters() == [] and studio.teach(character.name).count == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "shrug"', 'name = "wave"', "as an earlier one is"),
        ("lean = 1", "lean = 101", r"choices\[2\].lean must be a number from -90 to 90"),
        ('head = ["low"]', 'head = ["lowered"]', "must list some of"),
        ("metres = 1.5", "metres = 0.6", "more than the one before"),
        ('follows = "distance"', "", "follows the distance"),
    ],
)
def test_a_wrong_vocabulary_names_its_key_and_changes_nothing(studio, tmp_path, old, new, message):
    (tmp_path / "mine.toml").write_text(DEFAULT_FILE.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(WorkbenchError, match=f"mine.toml.*{message}"):
        studio.teach("shy", vocabulary=tmp_path / "mine.toml")
    assert studio.teach("shy").count == 40


def test_the_policy_and_the_performance_show_the_low_head(studio, tmp_path):
    character = studio.teach("shy")
    character.export(tmp_path / "shy.json")
    policy = json.loads((tmp_path / "shy.json").read_text())["policy"]
    assert len(policy) == 90 and {a["head"] for row in policy for a in row["actions"]} == {"low"}
    studio.add_recordings(character.performance(30))
    performer, partner = studio.recordings["shy performs"].actors.values()
    ahead = Rotation.from_quat(performer.parts["head"].rotation.copy()).apply([0, 0, -1])
    # A nod lifts it, though never near level.
    assert ahead[:, 1].mean() < -0.45 and ahead[:, 1].max() < -0.25
    assert (
        partner.parts["head"].position[:, 2] < performer.parts["head"].position[:, 2] - 0.15
    ).all()


def test_a_character_learns_opposite_tastes_in_two_held_situations_and_performs_in_each(tmp_path):
    character = Project.create(tmp_path / "studio").teach()
    states = character.vocabulary.states
    wanted = {states.choices[1][0]: 1, states.choices[1][1]: LOW}
    for _ in range(2):
        for choice, head in wanted.items():
            character.hold({states.names[1]: choice})
            for _ in range(20):
                step = character.next()
                character.rate(step, 5 if step.action[2] == head else 1)
    for choice, head in wanted.items():
        steps = list(islice(character.perform(situation={states.names[1]: choice}), 30))
        assert np.mean([step.action[2] == head for step in steps]) > 0.9


def test_a_rating_is_refused_for_anothers_step_and_once_the_character_is_renamed(studio):
    character, other = studio.teach("shy"), studio.teach("other")
    step = character.next()
    with pytest.raises(WorkbenchError, match="this character's next"):
        character.rate(other.next(), 4)
    studio.rename_character("shy", "bold")
    with pytest.raises(WorkbenchError, match="renamed or deleted"):
        character.rate(step, 4)
    assert studio.characters() == ["bold"]
