"""The base class of `Session`, which sends the browser whatever is selected in a project."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakSet

import traitlets

from workbench.labels.pieces import BLIND, TEST
from workbench.project.modelling.feature_cache import clear_cached_features
from workbench.project.project import Project
from workbench.project.storage.recording_rows import Listing
from workbench.project.world.zones import present_names
from workbench.ui.bridge.background import error_message
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.observable import log_observer_errors
from workbench.ui.bridge.traits import Synced, linked, synced
from workbench.ui.state import blind_mode, shown_labels
from workbench.ui.state.overview import Overview, overview
from workbench.ui.state.playback import Playback, PlayheadTraits
from workbench.ui.state.project_watcher import ProjectWatcher
from workbench.ui.state.shown_labels import AnnotatorCount, ShownLabels
from workbench.ui.state.shown_model import ShownModel, add_predictions, model_summary
from workbench.ui.state.subject import SessionSubject
from workbench.ui.state.train_state import TrainState

# The traits of a `Session` that a change to the project or to the selection can change.
SUBJECT_TRAITS = (
    "recording",
    "attitude",
    "actor",
    "annotator",
    "model",
    "recipe",
    "features",
    "last_edit",
    "last_trained",
)


class ShownProject(PlayheadTraits, ProjectWatcher):
    """The labels, poses and predictions of a `SessionSubject`, which `refresh` keeps current."""

    blind = synced(traitlets.Enum(["", BLIND, TEST], ""))
    _train_state = linked(TrainState)
    _overview = Synced[Overview]()
    _labels = Synced[ShownLabels]()
    _coverage = Synced[dict[str, str]]({})
    _annotators = Synced[dict[str, AnnotatorCount]]({})
    _model = Synced[ShownModel | None]()

    def __init__(self, project: Project, subject: SessionSubject, train_state: TrainState) -> None:
        self._subject = subject
        super().__init__(project, _playback=Playback(), _train_state=train_state)
        self._cleanups += (self._playback.close, train_state.close)
        self._erasable: WeakSet[ErasableState] = WeakSet([train_state])
        self._erasures = project.change_counts()["erasures"]
        self._strips = shown_labels.CoverageStrips(project)
        self._lock = threading.RLock()
        self._changing_thread: int | None = None
        # The name and the file of the recording that `_playback` shows.
        self._poses_shown: tuple[str, str] | None = None
        # Models are scored only once a view is open, or Train has been used.
        self._in_use = False
        self._playback.add_follower(self)

    def refresh(self) -> None:
        """Update the widgets from the project.

        This happens automatically whenever any process changes the project.
        """
        if self.comm is None:
            return
        with self._changing():
            super().refresh()
            self._discard_erased()
            self._subject.repair()
            self._train_state.show(self._subject.attitude)
            self._overview = overview(self.project, blind=bool(self.blind))
            self._show_labels()
            problems: list[str] = []
            parts = self._show_recording, self._show_world, self._show_model
            for show in (*parts, self._subject.note_changes):
                try:
                    show()
                except Exception as error:
                    problems.append(error_message(error))
            problem, *_ = *problems, self._check_storage()
            if problem and self.blind and self._subject.recording:
                problem = blind_mode.hide_recording_name(
                    self.project, problem, self._subject.recording
                )
            self._problem = problem

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Wrap a block that changes the session, and call the observers when all of it is done.

        They are called without the lock, and each sees the whole of the new state.
        """
        if self._changing_thread == threading.get_ident():
            yield
            return
        with self._playback.announcing_afterwards():
            try:
                with self._lock, self.hold_sync():
                    self._changing_thread = threading.get_ident()
                    try:
                        yield
                    finally:
                        self._changing_thread = None
            finally:
                log_observer_errors(self._announce(SUBJECT_TRAITS))

    def _show_refusal(self, message: str) -> None:
        self._problem = message

    def _discard_erased(self) -> None:
        """Drop whatever may hold the data of a participant who has been erased since."""
        for state in list(self._erasable):
            state.check_for_erasure()
        if self._changes["erasures"] != self._erasures:
            self._erasures, self._subject.last_edit = self._changes["erasures"], None
            self._playback.added_lanes.drop_tables()
            clear_cached_features()

    def _show_labels(self) -> None:
        project, attitude, annotator = self.project, self._subject.attitude, self._subject.annotator
        if attitude:
            self._coverage = self._strips.of(attitude, annotator if self.blind else None)
            self._annotators = shown_labels.annotator_counts(project, attitude, annotator)
        self._labels = shown_labels.selected_labels(project, self._subject, self.blind)

    def _show_recording(self) -> None:
        """Send the selected recording's poses, unless they are on show, and its added lanes."""
        project, subject, playback = self.project, self._subject, self._playback
        values = tuple(project.attitudes[subject.attitude].values) if subject.attitude else ()
        with playback.hold_sync():
            try:
                playback.person = subject.actor or ""
                if subject.recording:
                    self._show_poses(project.recordings.listing(subject.recording))
                elif self._poses_shown:
                    self._poses_shown = None
                    playback.show(None)
            finally:
                features = self._train_state.features
                playback.show_lanes(
                    not self.blind,
                    features=features,
                    rate=project.rate,
                    values=values,
                    zones=tuple(project.zones.values()),
                    zone_names=present_names(project._stores),
                )

    def _show_world(self) -> None:
        self._playback.show_world(self.project, self._subject.recording)

    def _show_poses(self, listing: Listing) -> None:
        playback, shown = self._playback, self._poses_shown
        if shown != (listing.name, listing.file):
            if shown and shown[1] == listing.file:
                playback.added_lanes.rename_recording(shown[0], listing.name)
            # If the new recording cannot be read, the old one must not stay on show.
            self._poses_shown = None
            playback.show(None)
            playback.show(self.project.recordings[listing.name], listing.file)
            self._poses_shown = listing.name, listing.file
        elif playback.recording and playback.recording.metadata != listing.metadata:
            # A person's height is metadata, and their features depend on it.
            playback.recording = replace(playback.recording, metadata=listing.metadata)

    def _show_model(self) -> None:
        """Send as much of the model as can be read, and have it scored if it is new."""
        project, recording, actor, shown = (
            self.project,
            self._subject.recording,
            self._subject.actor,
            None,
        )
        try:
            self._subject.load_model(hidden=bool(self.blind))
            if self._subject.model and recording and actor:
                shown = model_summary(project, self._subject.model)
                add_predictions(shown, project, self._subject.model, recording, actor)
        finally:
            self._model = shown
            self._train_state.describe_corrections(self._subject.model if self._in_use else None)
            if self._in_use:
                self._train_state.score(self._subject.model)
