"""The loop on the sample study: relabel against the model, train again, and see it follow."""

from dataclasses import replace
from itertools import product

from workbench.detectors import corrections

OPPOSITE = {"low": "high", "high": "low"}
SECONDS = 15


def contradict(project, model, name):
    """Relabels the stretch where the model is most often of one mind, and returns it."""
    said = predicted(model, project.recordings[name])
    stretches = product(range(0, 240, 5), OPPOSITE)
    start, value = max(stretches, key=lambda s: share(said, s[0], s[0] + SECONDS, s[1]))
    assert share(said, start, start + SECONDS, value) > 0.9
    project.label(name, "engagement", start, start + SECONDS, OPPOSITE[value], annotator="me")
    return start, start + SECONDS, OPPOSITE[value]


def predicted(model, recording):
    table = model.predict(recording)
    return table.time.to_numpy(), table.value.to_numpy()


def share(predictions, start, end, value):
    times, values = predictions
    return (values[(start <= times) & (times < end)] == value).mean()


def test_a_correction_is_followed_and_kept_through_more_edits_at_little_cost(sample):
    name, *others = list(sample.recordings)[1::6][:6]
    recording, model = sample.recordings[name], sample.train("engagement")
    before = sample.score(model).scores["this model"].f1["high"]

    correction = contradict(sample, model, name)
    model = sample.train("engagement", start_from=model)
    assert share(predicted(model, recording), *correction) >= 0.9
    assert sample.score(model).scores["this model"].f1["high"] >= before - 0.02

    for other in others:
        contradict(sample, model, other)
        model = sample.train("engagement", start_from=model)
    assert share(predicted(model, recording), *correction) >= 0.9

    # It is in the weights, so it holds for the same motion under any name.
    assert share(predicted(model, replace(recording, name="another")), *correction) >= 0.9
    # It is in the history, so a cold start follows it too.
    assert share(predicted(sample.train("engagement", seed=1), recording), *correction) >= 0.9


def test_an_undone_correction_is_forgotten(sample):
    name = list(sample.recordings)[1]
    model = sample.train("engagement")
    correction = contradict(sample, model, name)
    model = sample.train("engagement", start_from=model)
    sample.undo("me")
    model = sample.train("engagement", start_from=model)
    assert share(predicted(model, sample.recordings[name]), *correction) < 0.2


def test_more_corrections_than_there_are_units_for_leave_other_people_alone(sample, monkeypatch):
    monkeypatch.setattr(corrections, "MAX_UNITS", 40)
    names = list(sample.recordings)
    unseen = [sample.recordings[name] for name in names if name.startswith(("P12", "P13"))]
    for recording in unseen:
        sample.label(recording.name, "engagement", 0, 999, None)
    first = sample.train("engagement")
    made = [contradict(sample, first, name) for name in names[:24]]
    model = sample.train("engagement", start_from=first)

    assert share(predicted(model, sample.recordings[names[23]]), *made[-1]) >= 0.9
    general = {k: v for k, v in model.weights.items() if not k.startswith("corrections.")}
    for recording in unseen:
        without_units = replace(model, weights=general).predict(recording).value
        assert (model.predict(recording).value == without_units).mean() > 0.97
