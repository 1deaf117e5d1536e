"""A user's own classifiers and networks run in every runtime, or are refused with the reason."""

from functools import cache

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from torch import nn

from benchmarks.cafe import ATTITUDE
from tests.runtimes.scripts import commands_of, moments_of
from tests.runtimes.studies import excerpt
from workbench import WorkbenchError
from workbench.detectors import registry
from workbench.motion.axes import AXES


def network():
    return nn.Sequential(nn.LazyLinear(8), nn.LayerNorm(8), nn.GELU(), nn.Linear(8, 2))


class OverFrames(nn.Module):
    def __init__(self):
        super().__init__()
        self.convolution = nn.LazyConv1d(4, 3, stride=2, padding=2, dilation=2)
        self.gru, self.lstm = nn.GRU(4, 4, batch_first=True), nn.LSTM(4, 4, batch_first=True)
        self.last = nn.Linear(4, 2)

    def forward(self, frames):
        x = self.convolution(frames.transpose(1, 2)).relu().transpose(1, 2)
        return self.last(self.lstm(self.gru(x)[0])[0][:, -1])


LEARNERS = {
    "forest": lambda: RandomForestClassifier(10, max_depth=6),
    "boosting": lambda: GradientBoostingClassifier(n_estimators=8),
    "logistic": lambda: make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)),
    "support-vectors": lambda: make_pipeline(StandardScaler(), LinearSVC()),
    "network": network,
    "network-over-frames": OverFrames,
}


@pytest.fixture(autouse=True)
def own_recipes(monkeypatch):
    monkeypatch.setattr(registry, "_RECIPES", dict(registry._RECIPES))


@cache
def trained(name, studies):
    settings = {"steps": 60} if "network" in name else {"max_frames": 1000}
    model = studies.cafe.train(ATTITUDE, recipe=LEARNERS[name](), settings=settings)
    return model, studies.file_of(model)


@pytest.fixture(params=LEARNERS)
def learner(request):
    return request.param


def test_a_users_learner_gives_the_projects_answers(learner, engine, studies):
    (model, file), recording = trained(learner, studies), excerpt(studies.visit, 8)
    script = commands_of(moments_of(recording, AXES["unity"]))
    lines = engine.play([("self-test", file), ("detector", file), *script])
    expected = model.predict(recording).probability.to_numpy()
    errors = np.abs([line[2] for line in lines["reading"]] - expected)
    assert lines["self-test"][0][0] == 1 and expected.std() > 0.01
    # Rounding the poses to 32 bits may send a tree down another branch on a frame or two.
    assert (errors > 0.001).sum() <= (2 if learner in ("forest", "boosting") else 0)


def test_a_learner_that_they_cannot_run_is_refused_and_nothing_is_written(studies, tmp_path):
    settings = {"max_frames": 200}
    model = studies.cafe.train(ATTITUDE, recipe=KNeighborsClassifier(), settings=settings)
    with pytest.raises(
        WorkbenchError, match=r"which is a KNeighbors.*: they lack the operator .* ONNX"
    ):
        studies.cafe.export_package(model, tmp_path / "game", engine="web")
    assert not list(tmp_path.iterdir())
