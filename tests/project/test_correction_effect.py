from dataclasses import replace

import pytest

from tests.recordings import glancing, label_glances
from workbench.project.modelling import correction_effect
from workbench.project.modelling.correction_effect import CorrectionEffect

ATTITUDE = "engagement"
EFFECT = CorrectionEffect(1, 0.4, 0.5, 12, 0.05, 4, 6, 6, (), ())


def retrain(project, **options):
    return project.train(ATTITUDE, start_from=project.models.latest(ATTITUDE), **options)


def contradict(project):
    """Correct the model to low where the person looks at the character, which is high elsewhere."""
    project.label("P1_S1", ATTITUDE, 11, 14, "low")


def test_there_is_no_effect_without_a_new_correction(trained):
    assert trained.correction_effect("draft-1") is None
    trained.label("P1_S1", ATTITUDE, 11, 14, "high")
    assert trained.correction_effect(retrain(trained)) is None
    contradict(trained)
    trained.undo()
    assert trained.correction_effect(retrain(trained)) is None
    contradict(trained)
    corrected = retrain(trained)
    assert trained.correction_effect(retrain(trained)) is None
    assert trained.correction_effect(corrected).corrections == 1


def test_a_model_of_events_has_no_effect(gestures):
    assert gestures.correction_effect("first") is None


def test_a_correction_against_all_other_labels_is_remembered_and_contradicted(trained):
    contradict(trained)
    effect = trained.correction_effect(retrain(trained))
    assert effect.followed > 0.8 and effect.remembered > effect.learned
    assert "only remembers" in effect.text and not effect.other_causes
    assert 1 <= len(effect.contradictions) <= 3
    for moment in effect.contradictions:
        spans = trained.spans(ATTITUDE, recording=moment.recording)
        [span] = [s for s in spans if s.start <= moment.start and moment.end <= s.end]
        assert span.value == "high" and moment.recording in str(effect)


def test_a_correction_that_fits_the_other_labels_is_learned_and_changes_other_moments(unlabelled):
    label_glances(unlabelled, "P1_S1", values=("low", "high"))
    unlabelled.train(ATTITUDE)
    label_glances(unlabelled, "P1_S1")
    effect = unlabelled.correction_effect(unlabelled.train(ATTITUDE))
    assert effect.corrections == 6 and effect.learned > 0.8 and not effect.contradictions
    assert effect.changed_recordings == 5 and effect.changed_moments >= 5
    assert "in 5 recordings" in effect.text


def test_other_changes_between_the_models_are_named(trained):
    contradict(trained)
    trained.label("P2_S1", ATTITUDE, 0, 10, None)
    assert trained.correction_effect(retrain(trained)).other_causes == ("labels",)
    trained.label("P3_S1", ATTITUDE, 11, 14, "low")
    assert trained.correction_effect(retrain(trained, seed=5)).other_causes == ("settings",)


def test_the_test_set_is_neither_counted_nor_shown(trained):
    others = [name for name in trained.recordings if name != "P1_S1"]
    contradict(trained)
    model = retrain(trained)
    for name in others:
        trained.edit(name, ATTITUDE, [(0, 30, "high")], mark="test")
    effect = trained.correction_effect(model)
    assert {moment.recording for moment in effect.contradictions} <= {"P1_S1"}
    assert effect.changed_recordings <= 1


def test_only_so_many_recordings_are_read_and_the_corrected_one_is_among_them(trained, monkeypatch):
    trained.add_recordings([glancing("Z", 9, participant="P9")])
    trained.label("Z", ATTITUDE, 11, 14, "low")
    model, read, make = retrain(trained), set(), correction_effect.make_example

    def note(stores, listing, *rest):
        read.add(listing.name)
        return make(stores, listing, *rest)

    monkeypatch.setattr(correction_effect, "OTHER_RECORDINGS", 2)
    monkeypatch.setattr(correction_effect, "make_example", note)
    assert "the 3 recordings checked" in trained.correction_effect(model).text
    assert len(read) == 3 and "Z" in read


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "follows 90% of the correction. The model has learned a general rule for 40% of"),
        ({}, "the corrected time, and only remembers another 50%."),
        ({}, "at 12 other moments, in 4 recordings. The changes cover 5% of the time."),
        ({"changed_share": 0.002}, "this small is normal after any training."),
        ({"learned": 1, "remembered": 0}, "follows the correction, and has learned a general rule"),
        ({"learned": 0, "remembered": 1, "corrections": 2}, "but only remembers them"),
        ({"learned": 0, "remembered": 0}, "does not follow the correction."),
        ({"recordings": 60}, "in 4 of the 6 recordings checked."),
        ({"changed_moments": 0}, "The answer changed at no other moment."),
        ({"other_causes": ("labels",)}, "Other labels changed too, and may be the cause."),
    ],
)
def test_the_effect_is_put_in_plain_words(changes, words):
    assert words in replace(EFFECT, **changes).text
