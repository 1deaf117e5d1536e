import numpy as np
import pytest

from workbench.evaluation.plain_scores import against_others, how_often, in_ten
from workbench.evaluation.scoring import DetectorScore


def words(values, *rows):
    """Each row counts the seconds of one label by the answer. Nothing is mixed."""
    return DetectorScore(values, {"one": np.pad(rows, (0, 1))}).in_words()


@pytest.mark.parametrize(
    ("share", "amount", "occasions"),
    [
        (0.68, "7 in 10", "7 times in 10"),
        (0.12, "1 in 10", "1 time in 10"),
        (0.999, "more than 9 in 10", "more than 9 times in 10"),
        (0.001, "fewer than 1 in 10", "fewer than 1 time in 10"),
    ],
)
def test_a_share_is_never_rounded_to_all_or_none(share, amount, occasions):
    assert (in_ten(share), how_often(share)) == (amount, occasions)


def test_a_state_is_described_by_the_value_to_detect():
    assert words(("bored", "engaged"), [853, 47], [30, 70]) == (
        "It finds 7 in 10 of the “engaged” moments, and is right 6 times in 10 when it says "
        "“engaged”."
    )


@pytest.mark.parametrize(("high", "tenths"), [(30, 3), (50, 5), (66, 7), (90, 9)])
def test_a_model_that_always_gives_one_value_is_not_flattered(high, tenths):
    text = words(("low", "high"), [0, 100 - high], [0, high])
    assert text.startswith(f"It finds all of the “high” moments, and is right {tenths} times in 10")
    assert text.endswith("It finds none of the “low” moments.")


def test_of_many_values_the_weakest_is_named():
    assert words(("a", "b", "c"), [40, 0, 0], [16, 4, 0], [0, 0, 40]) == (
        "It gives the right value 8 times in 10. Its weakest value is “b”. "
        "It finds 2 in 10 of the “b” moments, and is right every time when it says “b”."
    )


def test_the_model_is_set_against_the_last_model_and_the_best_baseline():
    merits = {"this model": 0.6, "last model": 0.59, "head-angle": 0.7, "majority": 0.1}
    assert against_others(merits, 5) == (
        "It scores about the same as the last model, and worse than a simple rule that only "
        "checks where the head points. More labels, on more people, usually help."
    )
    assert against_others({"this model": -0.4, "majority": -1.1}, 5).startswith("It scores better")
    assert against_others({"this model": 0.6}, 5) == ""


def test_a_score_that_could_not_be_measured_is_not_compared():
    assert against_others({"this model": np.nan, "majority": 0.1}, 5) == ""
    assert "last model" not in against_others({"this model": 0.6, "last model": np.nan}, 5)


def test_a_lead_on_few_people_is_said_to_be_uncertain():
    assert against_others({"this model": 0.6, "majority": 0.1}, 4).endswith("not reliable.")
    assert against_others({"this model": 0.1, "majority": 0.6}, 4).endswith("usually help.")
