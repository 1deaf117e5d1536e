"""Recordings of real people, from import to scores."""

import json

import numpy as np
import pandas as pd
import pytest


def test_on_the_cafe_set_quick_beats_the_head_angle_on_unseen_people(workbench, real_data):
    cafe = real_data / "cafe"
    workbench("new cafe")
    said = workbench("import cafe --axes unity --index", cafe / "index.csv", cafe / "recordings")
    assert "Imported 96 recordings" in said.out
    workbench("labels import cafe", cafe / "labels.csv")
    assert "24 participants" in workbench("train cafe --attitude attention --name first").out

    workbench("predict cafe first --out predictions.csv")
    table = pd.read_csv("predictions.csv")
    assert table.recording.nunique() == 96
    assert len(table) == pytest.approx(177_000, rel=0.01)
    assert table.probability.between(0, 1).all()

    scores = json.loads(workbench("compare cafe --attitude attention --json").out)["scores"]
    f1 = {name: score["f1"]["high"] for name, score in scores.items()}
    assert f1["quick"] >= 0.62
    assert f1["quick"] > f1["head-angle"]
    # Figures from prototypes that share no code with the workbench.
    assert f1["head-angle"] == pytest.approx(0.60, abs=0.02)
    assert scores["majority"]["accuracy"] == pytest.approx(0.867, abs=0.005)


def test_the_crowd_set_trains_at_a_frame_every_three_seconds(workbench, real_data):
    crowd = real_data / "crowd"
    workbench("new crowd --rate 0.3333333333")
    workbench("import crowd --axes unity --index", crowd / "index.csv", crowd / "recordings")
    workbench("labels import crowd", crowd / "labels.csv")
    workbench("train crowd --attitude engagement --name first")
    workbench("predict crowd first --out predictions.csv")

    table, labels = pd.read_csv("predictions.csv"), pd.read_csv(crowd / "labels.csv")
    assert set(table.groupby("recording").actor.nunique()) == {17}
    table["time"] = table.time.round(3)
    assert set(table.time % 3) == {0}
    labelled = pd.merge_asof(
        table.sort_values("time"),
        labels.astype({"start": float}).sort_values("start"),
        left_on="time",
        right_on="start",
        by=["recording", "actor"],
        suffixes=("", "_label"),
    ).query("time < end")
    # Weighing the gaze paper's cues equally gives 0.52.
    assert np.corrcoef(labelled.probability, labelled.value_label == "high")[0, 1] > 0.6
