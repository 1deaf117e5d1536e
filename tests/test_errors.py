"""How messages write numbers, lengths of time and limits."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

import workbench
from workbench.errors import duration_text, number_text, range_text


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1e6, "1,000,000"),
        (1234567.8, "1,234,568"),
        (1e-6, "0.000001"),
        (0.1 + 0.2, "0.3"),
        (0.3 - 0.1 - 0.2, "0"),
        (np.float32(-2.1), "-2.1"),
        (np.int64(100), "100"),
        (math.inf, "inf"),
        (math.nan, "nan"),
    ],
)
def test_a_number_has_no_exponent_and_no_rounding_noise(number, text):
    assert number_text(number) == text


def test_a_number_can_be_shortened_or_made_fit_to_type():
    assert [number_text(n, 3) for n in (29.97, 0.012345, 1234.5678)] == ["30", "0.0123", "1,235"]
    assert number_text(-1200.5, commas=False) == "-1200.5"


def test_times_and_limits_have_their_units():
    texts = [duration_text(n) for n in (1, 60, 90, 600, 3600)]
    assert texts == ["1 second", "60 seconds", "90 seconds", "10 minutes", "1 hour"]
    assert range_text(0, 43200, "seconds") == "from 0 to 43,200 seconds, which is 12 hours"
    assert range_text(0.5, 90, "seconds") == "from 0.5 to 90 seconds"
    assert range_text(1, math.inf) == "from 1 up"


def test_no_message_uses_the_format_that_writes_exponents():
    """Only stored names and values may use it, since those must never change."""
    stored = {"posture.py", "social.py", "xdf.py", "bvh_body.py"}
    files = Path(workbench.__file__).parent.rglob("*.py")
    found = {f.name for f in files if re.search(r":,?(\.\d+)?g\}", f.read_text("utf-8"))}
    assert found == stored
