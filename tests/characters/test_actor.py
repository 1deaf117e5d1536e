"""The browser's actor, run in Node on the poses that ship."""

import json
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from workbench.characters.audience.codes import seated_repertoire
from workbench.characters.teaching.vocabulary import DEFAULT_FILE, Vocabulary
from workbench.characters.tracking import tracked

STANDING = Vocabulary.parse(DEFAULT_FILE.read_text("utf-8"), DEFAULT_FILE).repertoire


@pytest.fixture(scope="module", params=[STANDING, seated_repertoire()], ids=["standing", "seated"])
def acted(request, unavailable):
    if not shutil.which("node"):
        unavailable("Node is needed to run the browser's actor.")
    script, given = Path(__file__).with_name("act.mjs"), json.dumps(asdict(request.param))
    done = subprocess.run(["node", script], input=given, text=True, capture_output=True, check=True)
    return request.param, json.loads(done.stdout)


def test_the_paper_s_classes_are_all_there():
    assert [len(poses) for poses in STANDING.classes] == [19, 5, 5, 3, 3]


def test_no_hand_or_forearm_passes_through_the_body_in_any_change_of_pose(acted):
    assert acted[1]["changes"] == 1500 and acted[1]["deepest"] < 0.025, acted[1]["where"]


def test_elbows_and_hands_go_round_the_desk_and_not_through_it(acted):
    # Each change is sampled ten times, at three points of each arm.
    assert acted[1]["inDesk"] < 0.003 * acted[1]["changes"] * 10 * 6


def test_a_saved_performance_is_what_the_browser_draws(acted):
    repertoire, found = acted
    for choices, drawn in found["held"]:
        parts = tracked(repertoire, np.array([choices]), 10, np.zeros(3), 0)
        for name, position in drawn.items():
            assert_allclose(
                parts[name].position[0],
                position,
                atol=0.08 if "hand" in name else 0.015,
                err_msg=f"{name} {choices}",
            )
