"""The attitudes show in the motion, but not so plainly that one threshold finds them."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

CUES = ["angle", "distance", "facing", "head_speed", "hand_speed"]


def cues_of(recording, spans):
    parts = recording.actors["user"].parts
    head = parts["head"]
    offset = recording.actors["character"].parts["head"].position - head.position
    forward = Rotation.from_quat(head.rotation.copy()).apply([0, 0, -1])
    angle = np.degrees(np.arccos((forward * offset).sum(axis=1) / np.linalg.norm(offset, axis=1)))
    hand = parts["left_hand"].position - head.position
    table = pd.DataFrame(
        {
            "angle": angle,
            "distance": np.hypot(offset[:, 0], offset[:, 2]),
            "facing": (angle < 20).astype(float),
            "head_speed": np.linalg.norm(np.gradient(head.position, axis=0), axis=1),
            "hand_speed": np.nan_to_num(np.linalg.norm(np.gradient(hand, axis=0), axis=1)),
        }
    )
    for seconds in (2, 8):
        recent = table[CUES].rolling(10 * seconds, min_periods=1).mean()
        table = table.join(recent.add_suffix(f"_over_{seconds}"))
    for value in ("high", "restless"):
        marked = np.zeros(len(table), dtype=bool)
        for span in spans:
            if span.recording == recording.name and span.value == value:
                marked |= (recording.time >= span.start) & (recording.time < span.end)
        table[value] = marked
    return table.assign(recording=recording.name, batch=recording.metadata["batch"])


@pytest.fixture(scope="module")
def frames(study):
    spans = study.spans + study.withheld
    return pd.concat([cues_of(r, spans) for r in study.recordings], ignore_index=True)


def best_threshold_accuracy(cue, truth):
    truth = truth.to_numpy()[np.argsort(cue.to_numpy())]
    accuracy = (np.cumsum(truth) + (~truth).sum() - np.cumsum(~truth)) / len(truth)
    return max(accuracy.max(), 1 - accuracy.min())


def fitted(frames, value):
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return model.fit(frames.filter(like="_over_"), frames[value])


@pytest.mark.parametrize("cue", ["angle", "distance"])
def test_no_single_threshold_finds_engagement(frames, cue):
    assert best_threshold_accuracy(frames[cue], frames.high) < 0.85


def test_engaged_people_look_away_and_bored_people_stare_and_stand_near(frames):
    engaged, bored = frames[frames.high], frames[~frames.high]
    assert (engaged.angle > 30).mean() > 0.15
    assert (bored.angle < 20).mean() > 0.1
    assert (bored.distance < engaged.distance.median()).mean() > 0.1


def test_cues_over_several_seconds_beat_any_threshold_on_unseen_people(frames):
    seen, unseen = frames[frames.batch == "1"], frames[frames.batch == "2"]
    accuracy = fitted(seen, "high").score(unseen.filter(like="_over_"), unseen.high)
    assert accuracy > best_threshold_accuracy(unseen.angle, unseen.high) + 0.03


def test_restlessness_comes_with_either_value_of_engagement(frames):
    assert frames.groupby("high").restless.mean().between(0.1, 0.5).all()


def test_restlessness_can_be_learned_from_one_recording(frames):
    model = fitted(frames[frames.recording == "P01_S1"], "restless")
    unseen = frames[~frames.recording.str.startswith("P01")]
    guess = model.decision_function(unseen.filter(like="_over_"))
    assert roc_auc_score(unseen.restless, guess) > 0.75
