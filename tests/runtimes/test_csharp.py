"""What only the C# core has to show: it allocates nothing, and every culture suits it."""

import json
from base64 import b64encode

import pytest

from tests.runtimes.csharp import CORE, DRIVERS, compile_csharp
from tests.runtimes.scripts import Engine, commands_of, moments_of
from tests.runtimes.studies import excerpt
from tests.runtimes.test_conformance import prepared
from tests.runtimes.test_policy import policy_file  # noqa: F401
from workbench.games.model_file import checksum
from workbench.live import osc
from workbench.motion.axes import AXES

HEAD = (0.5, 1.6, -1, 0, 0, 0, 1)
ANSWERS = [
    (osc.VALUE, "user", 1.0, 0.25, "live", 0.5),
    (osc.EVENT, "user", 0.5, "nod", 0.75),
    (osc.LEVEL, "user", 1.0, 2.5),
    (osc.SCORE, "user", 1.0, "trust", 2.5),
    (osc.TRIGGER, "user", 1.0, "theirs"),
    (osc.RELEASE, "user", 1.0, "theirs"),
    (osc.GAZE, "user", 1.0, "attending", 1.0, 2.0, 3.0, 4.0, 5.0),
]


@pytest.fixture(scope="module")
def csharp(engines):
    return engines("csharp")


@pytest.fixture(scope="module")
def allocations(tmp_path_factory, unavailable):
    folder, sources = tmp_path_factory.mktemp("allocations"), [*CORE, DRIVERS / "Allocations.cs"]
    return Engine(compile_csharp(folder / "allocations.exe", sources, unavailable), folder)


def test_nothing_is_allocated_after_warming_up(allocations, studies, policy_file):  # noqa: F811
    _, (_, (_, model), *alone), _ = prepared("signals", studies)
    moments = []
    for n, (command, key, *numbers) in enumerate(alone):
        moments.append((command, key, *numbers))
        # A second person comes and goes, so that the gaze has a choice.
        if str(key).startswith("user.") and n % 2000 > 700:
            moments.append((command, key.replace("user.", "bo."), *numbers))
    answers = [("answer", b64encode(osc.message(*one)).decode()) for one in ANSWERS]
    lines = allocations.play([("model", model), ("policy", policy_file), *answers, *moments])
    allocated = {subject: size for subject, size, events in lines["allocated"] if events}
    assert allocated.pop("control") > 0
    assert allocated == {"detector": 0, "recorder": 0, "link": 0, "policy": 0}


def test_german_and_turkish_players_get_the_same_answers_and_files(csharp, studies, tmp_path):
    _, (_, detector, *_), _ = prepared("signals", studies)
    moments = moments_of(excerpt(studies.visit, 2), AXES["unity"])

    def under(culture, trigger):
        script = commands_of([(time, given | {f"user.{trigger}": [1]}) for time, given in moments])
        recording = [("recorder", tmp_path / "a.csv", "unity"), *script, ("flush",)]
        lines = csharp.play([("culture", culture), detector, *script, *recording])
        assert not lines["error"]
        return lines["culture"][0], lines["reading"], (tmp_path / "a.csv").read_bytes()

    english, german, turkish = (under(name, "TRIGGER") for name in ("en-US", "de-DE", "tr-TR"))
    assert (english[0], german[0], turkish[0]) == ((1.5, "i"), ("1,5", "i"), ("1,5", "\u0131"))
    assert english[1:] == german[1:] == turkish[1:]
    assert english[1] == under("en-US", "trigger")[1] != under("en-US", "other")[1]


def test_a_program_that_makes_no_sense_is_refused_despite_its_checksum(csharp, studies, tmp_path):
    content = json.loads(studies.quick_file.read_text())
    del content["checksum"]
    program, loop = content["program"], {"a": [0], "b": [0], "c": [0], "roots": [0]}
    steps = [
        {"op": "Sinh", "count": 1, "a": [0]},
        {"op": "Abs", "count": 1, "a": [program["registers"]]},
        {"op": "MatMul", "count": 2, "a": [0], "numbers": [1]},
        {"op": "Delay", "count": 1, "a": [0], "frames": 0},
        {"op": "Trees", "count": 1, "numbers": [0], "leaves": [], **loop},
    ]
    changes = [{"program": program | {"steps": [step]}} for step in steps]
    changes += [{"program": program | {"registers": 2e9}}, {"rate": 0}, {"values": []}]
    for number, change in enumerate(changes):
        changed = content | change
        text = json.dumps(changed | {"checksum": checksum(changed)})
        (tmp_path / f"{number}.json").write_text(text)
    errors = csharp.play([("detector", tmp_path / f"{n}.json") for n in range(len(changes))])
    assert ["damaged" in message for (message,) in errors["error"]] == [True] * len(changes)
