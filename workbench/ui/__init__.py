"""The labelling page and its parts, as widgets. Their browser side is in `widgets/`."""

from workbench.ui.session import Session
from workbench.ui.views import Replay, Studio, Timeline, TrainPanel

__all__ = ["Replay", "Session", "Studio", "Timeline", "TrainPanel"]
