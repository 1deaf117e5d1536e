"""The names that `stream_state.py` imports from here, which are in `model_state.py`."""

from workbench.ui.pages.live.model_state import LiveModel, RuleFields, live_model

__all__ = ["LiveModel", "RuleFields", "live_model"]
