"""The pages and their parts, as widgets. Their browser side is in `widgets/`."""

from workbench.ui.pages.audience.page import Audience
from workbench.ui.pages.compare.page import Compare
from workbench.ui.pages.crowd.page import Crowd
from workbench.ui.pages.import_.page import Import
from workbench.ui.pages.label.page import Studio
from workbench.ui.pages.live.page import Live
from workbench.ui.pages.record.page import Record
from workbench.ui.pages.teach.page import Teach
from workbench.ui.state.session import Session
from workbench.ui.views.dashboard_parts import RecordingList, Scores, SuggestionQueue
from workbench.ui.views.playback_view import link_playback
from workbench.ui.views.plot import Plot
from workbench.ui.views.replay import Replay
from workbench.ui.views.timeline import Timeline
from workbench.ui.views.train_panel import TrainPanel

__all__ = [
    "Audience",
    "Compare",
    "Crowd",
    "Import",
    "Live",
    "Plot",
    "Record",
    "RecordingList",
    "Replay",
    "Scores",
    "Session",
    "Studio",
    "SuggestionQueue",
    "Teach",
    "Timeline",
    "TrainPanel",
    "link_playback",
]
