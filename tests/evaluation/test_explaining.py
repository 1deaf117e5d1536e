import pytest

from workbench.evaluation.explaining import RoomCheck


@pytest.mark.parametrize(("changed", "depends"), [(0.01, False), (0.03, True)])
def test_a_model_depends_on_the_room_if_over_two_percent_of_its_answers_change(changed, depends):
    check = RoomCheck(0.8, 0.7, changed)
    assert check.depends_on_room is check.leans is depends
