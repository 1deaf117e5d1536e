"""Every runtime plays a taught character's policy."""

import json

import pytest

from workbench import Project


@pytest.fixture(scope="module")
def policy_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    character = Project.create(folder / "project").teach("shy")
    for n in range(12):
        character.rate(character.next(), 1 + n % 5)
    character.export(folder / "shy.json")
    return folder / "shy.json"


def test_a_situation_gives_one_of_its_best_actions_with_their_clips(engine, policy_file):
    policy = json.loads(policy_file.read_text())
    script, expected, held = [("policy", policy_file)], [], {}
    for step, row in enumerate(policy["policy"][::7]):
        share = step * 0.37 % 1
        script += [("situation", *item) for item in row["state"].items()]
        # It keeps each action for a whole step.
        script += [
            ("random", share),
            ("advance", 3 * step),
            ("random", 0),
            ("advance", 3 * step + 2),
        ]
        action = row["actions"][int(share * len(row["actions"]))]
        changed = [item for item in action.items() if held.get(item[0]) != item[1]]
        expected += [(name, choice, policy["clips"][name][choice]) for name, choice in changed]
        held = action
    lines = engine.play(script)
    assert len(expected) > len(held) and lines["behaviour"] == expected and not lines["error"]


def test_a_wrong_situation_or_file_is_refused_with_the_reason(engine, policy_file, tmp_path):
    policy = json.loads(policy_file.read_text())
    name, choices = next(iter(policy["states"].items()))
    texts = [json.dumps(policy | change) for change in ({"format": 2}, {"policy": []})]
    policy["policy"][3]["actions"][0]["head"] = "unheard of"
    for number, text in enumerate([*texts, texts[0][:99], json.dumps(policy)]):
        (tmp_path / f"{number}.json").write_text(text)
    script = [("policy", policy_file), ("situation", "mood", "x"), ("situation", name, "x")]
    errors = engine.play([*script, *(("policy", tmp_path / f"{n}.json") for n in range(4))])[
        "error"
    ]
    reasons = [name, choices[-1], "newer", "damaged", "damaged", "damaged"]
    assert [reason in line[0] for line, reason in zip(errors, reasons, strict=True)] == [True] * 6
