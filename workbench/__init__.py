"""Body Language Workbench: replay, label, train, see, correct.

The names here, and those of `workbench.ui`, are the public interface.
docs/reference/python.md describes it.
"""

from workbench.characters.attention import GazeStyle
from workbench.characters.audience.run import VirtualAudience
from workbench.detectors.model import Model
from workbench.detectors.recipe import Fitted, Recipe
from workbench.detectors.registry import register_recipe
from workbench.errors import Cancelled, WorkbenchError
from workbench.evaluation.contender import Contender
from workbench.features.registry import feature_set, register_features
from workbench.live.live_audience import LiveAudience
from workbench.live.player import play
from workbench.live.rules import Score, Trigger
from workbench.live.server import Server
from workbench.live.stream import Stream
from workbench.logs.reading import inspect_logs, read_recording
from workbench.motion.recording import Actor, Event, Recording
from workbench.motion.track import Track
from workbench.project.project import Project

__all__ = [
    "Actor",
    "Cancelled",
    "Contender",
    "Event",
    "Fitted",
    "GazeStyle",
    "LiveAudience",
    "Model",
    "Project",
    "Recipe",
    "Recording",
    "Score",
    "Server",
    "Stream",
    "Track",
    "Trigger",
    "VirtualAudience",
    "WorkbenchError",
    "feature_set",
    "inspect_logs",
    "play",
    "read_recording",
    "register_features",
    "register_recipe",
]
