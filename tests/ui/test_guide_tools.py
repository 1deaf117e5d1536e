"""What the guide's tools say when something that they need is missing."""

import pytest

from workbench.errors import InputError
from workbench.ui.state.guide_tools import ToolInput


@pytest.mark.parametrize(
    ("attitude", "message"),
    [(None, "Make an attitude first"), ("engagement", "Train a model first")],
)
def test_a_tool_without_a_model_names_the_first_step_that_is_missing(attitude, message):
    selected = ToolInput(None, attitude, None, None, None, lambda update: None)
    with pytest.raises(InputError, match=message):
        _ = selected.model
