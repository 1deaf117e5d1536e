"""scikit-learn classifiers and torch modules as recipes."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from torch import nn

from tests.project.conftest import project, small_original  # noqa: F401
from tests.recordings import toy_task
from workbench import Contender, Stream, WorkbenchError, register_recipe
from workbench.detectors import registry
from workbench.detectors.decision import fit_decision
from workbench.detectors.external import estimator_description, estimators, stored_graph
from workbench.detectors.registry import as_recipe
from workbench.detectors.training import fit_model
from workbench.live.exporting import caution_of

# ruff: noqa: F811

BRIEF = {"steps": 60}


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    """Gives a function that forgets every learner, as a new process has."""

    def forget():
        monkeypatch.setattr(registry, "_RECIPES", {r.name: r for r in registry._BUILT_IN})

    forget()
    return forget


def forest(**options):
    return RandomForestClassifier(n_estimators=5, **options)


def network(*ending, values=2):
    return nn.Sequential(nn.LazyLinear(8), nn.ReLU(), nn.Linear(8, values), *ending)


class Recurrent(nn.Module):
    def __init__(self, inputs, layer=nn.LSTM, batch_first=True):
        super().__init__()
        self.memory, self.out = layer(inputs, 8, batch_first=batch_first), nn.Linear(8, 2)

    def forward(self, x):
        return self.out(self.memory(x)[0])


class NeverFitted(ClassifierMixin, BaseEstimator):
    def fit(self, x, y):
        raise AssertionError("It should have been refused before training.")


class ThroughNumpy(nn.Linear):
    def forward(self, x):
        return super().forward(torch.from_numpy(np.tanh(x.numpy())))


def threshold_task(**options):
    return toy_task(lambda x: (x[:, 0] > 0.3).astype(int), **options)


def accuracy(recipe, data, **options):
    model = fit_model(data, recipe, **options)
    example = data.examples[0]
    answers = model.decision(recipe.probabilities(model.weights, example.features))
    return np.mean(answers == example.values)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    "estimator",
    [
        forest(random_state=1),
        HistGradientBoostingClassifier(max_iter=5, random_state=1),
        make_pipeline(StandardScaler(), LogisticRegression()),
        LinearDiscriminantAnalysis(),
        KNeighborsClassifier(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_stored_classifier_gives_scikit_learns_own_probabilities(estimator, count):
    data = toy_task(lambda x: x[:, :count].argmax(axis=1), values=tuple("abc"[:count]), frames=100)
    recipe, unseen = as_recipe(estimator), np.random.default_rng(5).normal(size=(50, 3))
    found = recipe.probabilities(fit_model(data, recipe).weights, unseen)
    own = clone(estimator).fit(data.features, data.values).predict_proba(unseen.astype("f"))
    assert_allclose(found, own, atol=1e-4)
    assert not hasattr(estimator, "classes_")


def test_a_value_that_was_never_labelled_has_a_probability_of_zero():
    data = toy_task(lambda x: 2 * (x[:, 0] > 0), values=("a", "b", "c"))
    recipe = as_recipe(forest())
    found = recipe.probabilities(
        fit_model(data, recipe).weights, np.float32([[-2, 0, 0], [2, 0, 0]])
    )
    assert_allclose(found, [[1, 0, 0], [0, 0, 1]], atol=1e-5)


@pytest.mark.parametrize(
    "learner",
    [
        LinearSVC(),
        network(),
        network(nn.Softmax(1)),
        network(nn.LogSoftmax(1)),
        network(values=1),
        network(nn.Sigmoid(), values=1),
        network(nn.BatchNorm1d(2), nn.Dropout(0.1)),
    ],
    ids=["no probabilities", "logits", "softmax", "log", "one logit", "sigmoid", "dropout"],
)
def test_it_learns_whatever_form_its_output_has(learner):
    settings = {"steps": 200, "learning_rate": 0.02} if isinstance(learner, nn.Module) else None
    assert accuracy(as_recipe(learner), threshold_task(), settings=settings) > 0.95


def test_a_recurrent_module_is_given_the_past_and_learns_from_it():
    data = toy_task(lambda x: np.roll(x[:, 0] > 0, 2).astype(int))
    settings = {"steps": 200, "learning_rate": 0.03}
    assert accuracy(as_recipe(Recurrent(3)), data, settings=settings | {"window": 4}) > 0.9
    assert accuracy(as_recipe(network()), data, settings=settings) < 0.65


@pytest.mark.parametrize("learner", [forest(), network()], ids=["forest", "network"])
def test_the_seed_decides_the_model(learner):
    recipe, settings = as_recipe(learner), BRIEF if isinstance(learner, nn.Module) else None
    first, again, other = (
        fit_model(threshold_task(), recipe, settings=settings, seed=seed).weights["graph"].tobytes()
        for seed in (1, 1, 2)
    )
    assert (first == again, first == other) == (True, False)


def test_a_modules_own_weights_neither_change_nor_reach_a_fold():
    module = nn.Linear(3, 2)
    first = fit_model(threshold_task(), as_recipe(module), settings=BRIEF)
    with torch.no_grad():
        module.weight.fill_(7)
    second = fit_model(threshold_task(), register_recipe(module), settings=BRIEF)
    assert (module.weight == 7).all()
    assert_array_equal(first.weights["graph"], second.weights["graph"])


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (NeverFitted(), "NeverFitted cannot be stored.*no converter for NeverFitted"),
        (make_pipeline(FunctionTransformer(np.tanh), forest()), "cannot be stored.*FunctionTransf"),
        (LinearRegression(), "LinearRegression is not a classifier"),
        (RandomForestClassifier, "not its class"),
        (lambda x: x, "A recipe is a name"),
        (forest(max_depth=-1), "could not be trained.*max_depth"),
        (nn.Linear(10, 2), r"must take \[batch, features\], which is \[batch, 3\] here"),
        (nn.Linear(3, 5), r"a logit for each value, \[batch, 2\]"),
        (nn.ReLU(), "no parameters"),
        (Recurrent(3, batch_first=False), "batch_first=True"),
        (ThroughNumpy(3, 2), "cannot be stored.*other than torch"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_used_is_refused_before_training_with_the_reason(learner, message):
    tasks = []
    with pytest.raises(WorkbenchError, match=message):
        fit_model(threshold_task(), as_recipe(learner), progress=lambda u: tasks.append(u.task))
    assert "Training" not in tasks or "could not be trained" in message


def test_they_are_compared_on_the_same_folds_under_short_names(project):
    given = ["quick", forest(), Contender(network(), settings=BRIEF), DecisionTreeClassifier()]
    comparison = project.compare(
        "engagement", recipes=[*given, DecisionTreeClassifier(max_depth=1)]
    )
    names = ["quick", "RandomForestClassifier", "Sequential", "DecisionTreeClassifier()"]
    assert list(comparison.scores)[:5] == [*names, "DecisionTreeClassifier(max_depth=1)"]
    assert all(comparison.scores[name].f1["high"] > 0.9 for name in names)
    assert comparison.statistics() is not None


def test_one_pipeline_counts_as_one_recipe(project):
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    scores = project.compare("engagement", recipes=pipeline).scores
    assert next(iter(scores)) == "StandardScaler + LogisticRegression"


def test_models_predict_and_export_in_a_process_that_loads_neither_library(project, tmp_path):
    models = [
        project.train("engagement", recipe=forest(), name="a"),
        project.train("engagement", recipe=Recurrent(79), name="b", settings=BRIEF),
    ]
    script = """
import json, sys
from workbench import Project, Stream
project = Project.open(sys.argv[1])
streams = [Stream(model) for model in project.models.values()]
assert not {"torch", "sklearn", "skl2onnx"} & set(sys.modules)
print(json.dumps([project.predict(m).probability.tolist() for m in project.models.values()]))
"""
    said = subprocess.run([sys.executable, "-c", script, project.path], capture_output=True)
    assert not said.returncode, said.stderr.decode()
    assert_allclose(json.loads(said.stdout), [project.predict(m).probability for m in models])


def test_after_a_restart_a_classifier_is_made_again_to_be_scored_and_trained(project, restart):
    stump = project.train("engagement", recipe=forest(max_depth=1))
    restart()
    register_recipe(forest(max_depth=9), stump.recipe)
    assert project.score(stump).scores["this model"].f1["high"] > 0.9
    again = project.train("engagement", start_from=stump)
    assert "max_depth=1" in again.learner["text"]
    assert_array_equal(again.weights["graph"], stump.weights["graph"])


def test_after_a_restart_a_module_is_scored_only_once_it_is_given_again(project, restart):
    model = project.train("engagement", recipe=network(), settings=BRIEF)
    restart()
    register_recipe(network(nn.Tanh()), model.recipe)
    with pytest.raises(WorkbenchError, match="needs the object from its notebook"):
        project.score(model)
    notes = project.compare("engagement", recipes=["quick"], models=[model]).notes
    assert any("needs the object" in note for note in notes)
    register_recipe(network())
    assert project.score(model).scores["this model"].f1["high"] > 0.9


@pytest.mark.parametrize(
    ("learner", "lacking"),
    [
        (make_pipeline(StandardScaler(), LogisticRegression()), None),
        (HistGradientBoostingClassifier(), "TreeEnsembleClassifier"),
        (Recurrent(79), None),
        (Recurrent(79, nn.GRU), "GRU"),
    ],
    ids=["linear", "trees", "LSTM", "GRU"],
)
def test_the_export_streams_the_same_answers_and_says_what_unity_lacks(
    project, learner, lacking, tmp_path
):
    settings = BRIEF if isinstance(learner, nn.Module) else None
    model = project.train("engagement", recipe=learner, settings=settings)
    file, card, trace = project.export_model(model, tmp_path / "detector.onnx")
    onnx.checker.check_model(file)
    recording, stream = project.recordings["P1_S1"], Stream(file)
    rows = recording.to_frame().to_dict("records")
    streamed = [r.probability for row in rows for r in stream.push(row["time"], row)]
    assert_allclose(streamed, model.predict(recording).probability[: len(streamed)], atol=2e-3)
    assert len(streamed) > 290
    for text in (card.read_text(), caution_of(trace.read_bytes())):
        assert (f"cannot run this file, as it lacks {lacking}" in text) == bool(lacking)
        assert ("cannot run" in text) == bool(lacking)


def test_a_description_survives_json_and_makes_the_same_estimator():
    inner = make_pipeline(StandardScaler(with_mean=False), forest(class_weight={0: 1, 1: 2.5}))
    search = GridSearchCV(inner, {"randomforestclassifier__max_depth": (np.int64(2), None)})
    made = estimator_description.rebuild(
        json.loads(json.dumps(estimator_description.describe(search)))
    )
    assert made.param_grid == {"randomforestclassifier__max_depth": (2, None)}
    assert repr(made.estimator) == repr(inner)


def test_a_strangers_description_cannot_name_other_code_or_a_folder(project, restart, tmp_path):
    model = project.train("engagement", recipe=Pipeline([("forest", forest())]))
    restart()
    described = model.learner["estimator"]
    parameters = [*described["parameters"]["dict"], ["memory", str(tmp_path / "cache")]]
    for changed in ({"class": "os.system"}, {"parameters": {"dict": parameters}}):
        learner = {**model.learner, "estimator": described | changed}
        tampered = replace(model, uid="another", learner=learner)
        with pytest.raises(WorkbenchError, match="cannot be made again"):
            project.train("engagement", start_from=tampered)
    assert not (tmp_path / "cache").exists()


def test_a_strangers_graph_cannot_read_another_file(project):
    model = project.train("engagement", recipe=LogisticRegression())
    weights = dict(model.weights)
    graph = onnx.load_model_from_string(weights["graph"].tobytes())
    graph.graph.initializer[0].data_location = onnx.TensorProto.EXTERNAL
    graph.graph.initializer[0].external_data.add(key="location", value="other.bin")
    with pytest.raises(WorkbenchError, match="data in another file"):
        stored_graph.run_graph(graph.SerializeToString(), np.zeros((1, 3)))
    tampered = weights | {"graph": np.frombuffer(graph.SerializeToString(), np.uint8)}
    with pytest.raises(WorkbenchError, match="data in another file"):
        Stream(replace(model, weights=tampered))


def test_a_forest_that_splits_on_tiny_differences_is_stored_exactly(sample_original):
    data = sample_original.feature_table("engagement", recordings=["P01_S2", "P02_S2"]).dropna()
    x, values = data.iloc[:, 6:].to_numpy("f"), data.label.cat.codes.to_numpy()
    trained = forest(random_state=0).fit(x, values)
    found = stored_graph.run_graph(estimators._stored(trained, "forest", x).tobytes(), x)
    assert_allclose(found, trained.predict_proba(x), atol=1e-6)


class Picky(nn.Module):
    def __init__(self, columns, activation=torch.relu):
        super().__init__()
        self.columns, self.activation = columns, activation
        self.weights = nn.Parameter(torch.randn(len(columns), 2))

    def forward(self, x):
        return self.activation(x[:, self.columns]) @ self.weights


def test_modules_that_differ_in_any_option_are_different_recipes():
    modules = [
        Picky([0]),
        Picky([1]),
        Picky([0], torch.tanh),
        Picky([0], lambda x: x + 1),
        Picky([0], lambda x: x + 2),
    ]
    assert len({as_recipe(module).name for module in modules}) == len(modules)
    for make in (lambda: Picky([0]), network, lambda: Recurrent(3)):
        assert as_recipe(make()).name == as_recipe(make()).name


def test_a_parameter_that_no_layer_initialises_forgets_what_it_learned():
    data = toy_task(lambda x: (x[:, 7] > 0).astype(int), names=tuple("abcdefghijklmnopqrst"))
    learned = Picky(list(range(20)), nn.Identity())
    with torch.no_grad():
        learned.weights.zero_()[7, 1] = 50
    scores = [accuracy(as_recipe(learned), data, settings={"steps": 1}, seed=n) for n in range(3)]
    assert np.median(scores) < 0.7


def test_a_pipeline_may_name_its_features_and_values():
    data = threshold_task()
    picked = make_column_transformer(("passthrough", ["a"]))
    pipeline = make_pipeline(picked, LogisticRegression(class_weight={"low": 1, "high": 2}))
    assert accuracy(as_recipe(pipeline), data) > 0.95
    assert picked.transformers[0][2] == ["a"]


def test_a_model_that_keeps_frames_says_so():
    notes = [
        fit_model(threshold_task(), as_recipe(e)).notes for e in (KNeighborsClassifier(), forest())
    ]
    assert ["people's data" in " ".join(texts) for texts in notes] == [True, False]


def test_a_forests_threshold_finds_a_rare_value_in_new_people():
    noise = np.random.default_rng(0)
    data = toy_task(
        lambda x: (x[:, 0] + noise.normal(size=len(x)) > 2).astype(int),
        names=tuple("abcdefghijklmnopqrst"),
        people=8,
    )
    seen, unseen = (replace(data, examples=part) for part in (data.examples[:4], data.examples[4:]))
    recipe = as_recipe(RandomForestClassifier(30))
    model = fit_model(seen, recipe)
    on_own_frames = fit_decision(recipe.probabilities(model.weights, seen.features), seen.values)
    found = recipe.probabilities(model.weights, unseen.features)
    f1, plain = (
        f1_score(unseen.values, decide(found)) for decide in (model.decision, on_own_frames)
    )
    assert f1 > plain + 0.03
