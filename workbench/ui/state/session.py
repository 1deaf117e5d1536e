"""`Session`: the selected recording, person and attitude, which the views of one page share."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypedDict, Unpack
from weakref import WeakSet

import traitlets

from workbench.errors import DamagedDatabase, InputError, WorkbenchError, case_warnings, not_found
from workbench.features.registry import feature_set
from workbench.labels.pieces import BLIND, TEST
from workbench.motion.recording import choose_person
from workbench.project.project import Project
from workbench.project.storage.label_store import annotator_or_default
from workbench.ui.bridge.background import error_message
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, linked, synced
from workbench.ui.bridge.visitors import is_shared, new_guest_name
from workbench.ui.state import blind_mode, label_edits, shown_labels
from workbench.ui.state.guide_state import GuideState
from workbench.ui.state.label_edits import ReversedStep, SpanEdit, UndoOrRedo
from workbench.ui.state.overview import Overview, overview
from workbench.ui.state.playback import Playback
from workbench.ui.state.project_watcher import ProjectWatcher
from workbench.ui.state.shown_labels import AnnotatorCount, ShownLabels
from workbench.ui.state.shown_model import ShownModel, model_summary, pack_predictions
from workbench.ui.state.train_state import TrainState


class SelectOptions(TypedDict, total=False):
    """The arguments of `Session.select`."""

    recording: str
    attitude: str
    actor: str
    annotator: str
    lanes: list[str]


class FeatureLane(TypedDict):
    """One feature of the selected person. `data` is float32 [frames]."""

    name: str
    data: bytes


class FeatureLanes(TypedDict):
    """The names of all features, their frame rate, and those that the timeline draws."""

    names: Sequence[str]
    rate: float
    shown: list[FeatureLane]


class Session(ProjectWatcher):
    """The state that views share. Views with the same session play, select and label together.

    Args:
        project: The project to show.
        recording: The name of the recording to show. By default it is the first.
        attitude: The name of the attitude to label. By default it is the first.
        actor: The person to label, in a recording of several people.
        annotator: The name under which labels are saved. By default it is your login, or a guest's
            name on a shared dashboard.
        recipe: The recipe that the Train button uses. By default it is what was last chosen for the
            attitude, or else the latest model's.
        features: The feature set that the Train button uses, with the same default as `recipe`.

    Attributes:
        project: The project on show.
        recording: The name of the recording on show. `select` changes it, and the next three.
        actor: The name of the person who is being labelled.
        attitude: The name of the attitude on show.
        annotator: The name under which labels are saved.
        auto: Whether to train again after each edit. You can set it.
        blind: Set it to "blind" to hide names, predictions and other labels, to "test" to also keep
            the new labels out of training as a test set, or to "" to leave blind mode.

    Example:
        session = Session(project, attitude="engagement")
        display(Replay(session), Timeline(session), TrainPanel(session))
    """

    auto = synced(traitlets.Bool(False))
    blind = synced(traitlets.Enum(["", BLIND, TEST], ""))
    _guide = linked(GuideState)
    _playback = linked(Playback)
    _train_state = linked(TrainState)
    _overview = Synced[Overview]()
    _labels = Synced[ShownLabels]()
    _coverage = Synced[dict[str, str]]({})
    _annotators = Synced[dict[str, AnnotatorCount]]({})
    _model = Synced[ShownModel | None]()
    _lanes = Synced[FeatureLanes | None]()

    def __init__(
        self,
        project: Project,
        *,
        recording: str | None = None,
        attitude: str | None = None,
        actor: str | None = None,
        annotator: str | None = None,
        recipe: str | None = None,
        features: str | None = None,
    ) -> None:
        if not isinstance(project, Project):
            raise InputError(f"Give a project, as in Project.open(path) (found {project!r}).")
        train_state = TrainState(project, recipe, features, self.refresh)
        super().__init__(project, _playback=Playback(), _train_state=train_state)
        self._cleanups += (self._playback.close, train_state.close)
        self.recording: str | None = None
        self.actor: str | None = None
        self.attitude: str | None = None
        # Nobody on a shared dashboard may label under its host's name.
        self.annotator = annotator_or_default(new_guest_name() if is_shared() else None)
        self._erasable: WeakSet[ErasableState] = WeakSet()
        self._lock = threading.RLock()
        self._resuming = False
        self._attitude_id: int | None = None
        self._features_shown: list[str] = []
        self._file_shown: str | None = None
        # The id of the latest held key's stroke, and the undo step that it is saved in.
        self._stroke: tuple[str, int] | None = None
        self._in_use = False
        self._open_views = 0
        self.select(recording=recording, attitude=attitude, actor=actor, annotator=annotator)
        self._guide = GuideState(self)
        self._erasable.update([self._guide, train_state])
        self.observe(self._on_blind_change, "blind")
        self._start_watching()
        self._cleanups += (self._guide.close, lambda: self._stop_watching())

    def select(
        self,
        *,
        recording: str | None = None,
        attitude: str | None = None,
        actor: str | None = None,
        annotator: str | None = None,
        lanes: str | list[str] | None = None,
    ) -> None:
        """Change what is on show. Whatever is not given stays as it is.

        Args:
            recording: The name of the recording to show.
            attitude: The name of the attitude to label.
            actor: The person to label.
            annotator: The name under which labels are saved from now on.
            lanes: The name or names of the features that the timeline draws.
        """
        lanes = [lanes] if isinstance(lanes, str) else lanes
        with self._lock:
            if not recording:
                self._repair_selection()
            name = recording or self.recording
            if name is not None:
                people = self.project.recordings.listing(name).people
                choose_person(name, people, actor or people[0])
            key = self.project.attitudes.find(attitude)[0] if attitude else self._attitude_id
            known = feature_set(self._train_state.features).names
            if unknown := [lane for lane in lanes or () if lane not in known]:
                raise not_found("feature", unknown[0], known)
            self.annotator = annotator_or_default(
                self.annotator if annotator is None else annotator
            )
            self.recording, self.actor, self._attitude_id = name, actor or self.actor, key
            self._features_shown = self._features_shown if lanes is None else list(lanes)
            self.refresh()

    @request("train")
    def train(self) -> None:
        """Start training a model in the background, as the Train button does. See also `wait`."""
        if self.attitude is None:
            raise InputError("Make an attitude and label it first, then train.")
        self._in_use = True
        self._train_state.train(self.attitude)

    @request("cancel")
    def cancel(self) -> None:
        """Stop any training or scoring that is under way or waiting to start."""
        self._train_state.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """Block until training and scoring are over.

        Args:
            seconds: The longest time to wait. By default there is no limit.

        Returns:
            True if they are over, or False if the time ran out.
        """
        return self._train_state.wait(seconds)

    def refresh(self) -> None:
        """Show the project as it is now. This happens by itself when any process changes it."""
        with self._lock, self.hold_sync():
            super().refresh()
            for state in list(self._erasable):
                state.check_for_erasure()
            self._repair_selection()
            self._overview = overview(self.project, blind=bool(self.blind))
            self._show_labels()
            self._train_state.show(self.attitude)
            known = feature_set(self._train_state.features).names
            self._features_shown = [name for name in self._features_shown if name in known]
            problems: list[str] = []
            for show in (self._show_recording, self._show_model):
                try:
                    show()
                except Exception as error:
                    problems.append(error_message(error))
            problem, *_ = *problems, self._check_storage()
            if problem and self.blind and self.recording:
                problem = blind_mode.hide_recording_name(self.project, problem, self.recording)
            self._problem = problem

    @contextmanager
    def changing_labels(self, retrain: bool) -> Iterator[None]:
        """Wrap a block that changes labels, so that the views show the change as soon as it ends.

        Args:
            retrain: Whether to train again afterwards, if `auto` is on and blind mode is off.

        Returns:
            A context manager, which keeps other threads from changing the session meanwhile.
        """
        with self._lock:
            try:
                yield
            except DamagedDatabase:
                self._damaged = True
                raise
            try:
                self.refresh()
            except WorkbenchError as error:
                # The edit is on disk, so it must not be reported as having failed.
                self._problem = str(error)
            if retrain and self.auto and not self.blind:
                self.train()

    def _repair_selection(self) -> None:
        """Follow any rename, and select the first item in place of one that is removed or unset."""
        attitudes = self.project.attitudes.by_id()
        self._attitude_id = self._attitude_id or next(iter(attitudes), None)
        self.attitude = attitudes[self._attitude_id].name if self._attitude_id else None
        listings = self.project.recordings.listings()
        if self.recording not in listings:
            renamed = (name for name, one in listings.items() if one.file == self._file_shown)
            self.recording, self._file_shown = next(renamed, next(iter(listings), None)), None
            self._playback.show(None)
        if self.recording and self.actor not in (people := listings[self.recording].people):
            spans = self.project.spans(self.attitude, recording=self.recording)
            self.actor = next((span.actor for span in spans if span.actor in people), people[0])

    def _show_labels(self) -> None:
        project, attitude, rows, tracks = self.project, self.attitude, [], []
        if attitude:
            if self.blind:
                spans = blind_mode.own_blind_spans(project, attitude, self.annotator)
            else:
                spans = project.spans(attitude)
            self._coverage = shown_labels.coverage_strips(project, attitude, spans)
            self._annotators = shown_labels.annotator_counts(project, attitude, self.annotator)
            selected = [s for s in spans if (s.recording, s.actor) == (self.recording, self.actor)]
            rows = shown_labels.label_rows(project, attitude, selected)
        if attitude and self.recording and not self.blind:
            tracks = shown_labels.annotator_tracks(project, attitude, self.recording, self.actor)
        self._labels = {
            "recording": self.recording,
            "actor": self.actor,
            "attitude": attitude,
            "annotator": self.annotator,
            "spans": rows,
            "tracks": tracks,
            "canUndo": project.has_step_to("undo", self.annotator, mark=self.blind),
            "canRedo": project.has_step_to("redo", self.annotator, mark=self.blind),
        }

    def _show_recording(self) -> None:
        """Send the selected recording's poses, unless they are on show, and its feature lanes."""
        if self.recording is None or self.actor is None:
            return
        features = self._train_state.features
        names = feature_set(features).names
        file = self.project.recordings.listing(self.recording).file
        lanes: list[FeatureLane] = []
        try:
            with self._playback.hold_sync():
                self._playback.person = self.actor
                if file != self._file_shown:
                    # If the new recording cannot be read, the old one must not stay on show.
                    self._file_shown = None
                    self._playback.show(None)
                    self._playback.show(self.project.recordings[self.recording], file)
                    self._file_shown = file
            for name in self._features_shown:
                values = self.project.features(self.recording, features, actor=self.actor)
                lanes.append({"name": name, "data": values[:, names.index(name)].tobytes()})
        finally:
            self._lanes = {"names": names, "rate": self.project.rate, "shown": lanes}

    def _show_model(self) -> None:
        """Send as much of the latest model as can be read, and have it scored if it is new."""
        project, recording, actor = self.project, self.recording, self.actor
        model, shown = None, None
        try:
            if self.attitude and not self.blind:
                model = project.models.latest(self.attitude)
            if model and recording and actor:
                shown = model_summary(project, model)
                shown["now"] = pack_predictions(project, model, recording, actor)
                shown["disagreements"] = project.disagreements(model, recording, actor=actor)
                with suppress(WorkbenchError):
                    if previous := project.models.latest(model.attitude, before=model):
                        shown["last"] = pack_predictions(project, previous, recording, actor)
        finally:
            self._model = shown
            if self._in_use:
                self._train_state.score(model)

    def _starting_recording(self) -> str | None:
        """Return where blind labelling starts, or None outside blind mode.

        It does not start at the recording on show, because the annotator knows which that is.
        """
        return blind_mode.first_blind_recording(self.project) if self.blind else None

    def _on_blind_change(self, _: object) -> None:
        with self._lock:
            if not self._resuming:
                self.select(recording=self._starting_recording())

    @request("resume")
    def _resume(
        self,
        blind: str,
        annotator: str | None,
        recording: str | None,
        actor: str | None = None,
        attitude: str | None = None,
    ) -> None:
        """Apply a browser tab's remembered choices in one step. No `annotator` means a guest."""
        with self._lock, self.hold_sync():
            self._resuming = True
            try:
                self.blind = blind
            finally:
                self._resuming = False
            annotator = annotator or new_guest_name()
            recording = recording or self._starting_recording()
            try:
                self.select(
                    annotator=annotator, recording=recording, actor=actor, attitude=attitude
                )
            except WorkbenchError:
                # What was remembered has gone, and the page must still be blind if it was.
                self.select(annotator=new_guest_name(), recording=self._starting_recording())

    @request("select")
    def _select(self, **options: Unpack[SelectOptions]) -> str | None:
        """Call `select`, and return a warning if two annotators' names differ only in case."""
        self.select(**options)
        if "annotator" not in options:
            return None
        with self.project._stores.labels.reading() as history:
            names = [*history.annotators, self.annotator]
        return next(iter(case_warnings("annotator", names, [self.annotator])), None)

    @request("view opened")
    def _view_opened(self) -> None:
        """Start the work that was put off so that the page could load quickly, such as scoring."""
        self._open_views += 1
        self._start_watching()
        if not self._in_use:
            self._in_use = True
            self.refresh()
            if self.attitude and not self._model:
                self._train_state.prepare(self.attitude)

    @request("view closed")
    def _view_closed(self) -> None:
        """Stop polling when the last view closes, as it does when its cell is run again."""
        self._open_views -= 1
        if self._open_views <= 0:
            self._in_use = False
            self._stop_watching()

    @request("choose")
    def _choose_training(self, recipe: str, features: str | None, settings: dict[str, Any]) -> None:
        with self._lock:
            self._train_state.choices.choose(self.attitude, recipe, features, settings)
            self.refresh()

    @request("adjust choice")
    def _adjust_training_choice(
        self, features: str | None = None, settings: dict[str, Any] | None = None
    ) -> None:
        with self._lock:
            self._train_state.choices.adjust(self.attitude, features, settings or {})
            self.refresh()

    @request("learn from")
    def _choose_training_annotator(self, annotator: str | None) -> None:
        with self._lock:
            self._train_state.choices.learn_from(self.attitude, annotator)
            self.refresh()

    @request("clear choice")
    def _clear_training_choice(self, text: str) -> None:
        with self._lock:
            self._train_state.choices.clear(self.attitude, text)
            self.refresh()

    @request("save attitude")
    def _save_attitude(self, old: str | None, name: str, values: list[str]) -> None:
        """Change the attitude called `old`, or add one if that is None, and select it."""
        if old is None:
            self.project.add_attitude(name, values)
        else:
            self.project.change_attitude(old, name=name, values=values)
        self.select(attitude=name.strip())

    @request("edit")
    def _edit(
        self,
        recording: str,
        actor: str,
        attitude: str,
        changes: list[SpanEdit],
        stroke: str | None = None,
        unfinished: bool = False,
    ) -> list[str]:
        """Save an edit, and return the other annotators whose labels it covers, unless it is blind.

        A held key sends its growing span again with the same `stroke`, and with `unfinished` until
        the key is released. All edits of one stroke are one step to undo.
        """
        with self.changing_labels(retrain=not unfinished):
            values = self.project.attitudes[attitude].values
            named = [
                (c["start"], c["end"], None if c["value"] is None else values[c["value"]])
                for c in changes
            ]
            before = [] if self.blind else self.project.spans(attitude, recording=recording)
            step = self.project.edit(
                recording,
                attitude,
                named,
                keep_sighted=True,
                annotator=self.annotator,
                actor=actor,
                mark=self.blind,
                continues=self._stroke[1] if self._stroke and self._stroke[0] == stroke else None,
            )
            self._stroke = (stroke, step) if stroke else None
        others = [s for s in before if s.actor == actor and s.annotator != self.annotator]
        return label_edits.covered_annotators(others, named)

    @request("undo or redo")
    def _undo_or_redo(self, action: UndoOrRedo) -> ReversedStep | None:
        """Undo or redo a step, and select where it was, so that nothing changes out of sight."""
        if not self.project.has_step_to(action, self.annotator, mark=self.blind):
            return None
        with self.changing_labels(retrain=True):
            origin = label_edits.next_step_origin(self.project, action, self.annotator)
            edits = (self.project.undo if action == "undo" else self.project.redo)(self.annotator)
            if not edits:
                return None
            last = edits[-1]
            self.recording, self.actor = last.recording, last.actor
            self._attitude_id = self.project.attitudes.find(last.attitude)[0]
        return {
            "origin": origin,
            "spans": len(edits),
            "recordings": sorted({edit.recording for edit in edits}),
            "actor": last.actor,
            "start": min(edit.start for edit in edits),
            "end": max(edit.end for edit in edits),
        }
