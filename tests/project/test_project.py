import pytest

from workbench import Project


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("can", "has_step_to"),
        ("changes", "change_counts"),
        ("describe_recording", "set_recording_metadata"),
        ("gaze_if", "gaze_if_moved"),
        ("go_back", "restore_labels"),
        ("similar", "similar_moments"),
        ("what_matters", "cue_importance"),
        ("why", "explain_answer"),
    ],
)
def test_a_method_keeps_working_under_its_earlier_name(old, new):
    assert getattr(Project, old) is getattr(Project, new)
