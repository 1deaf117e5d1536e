"""`Session`: the traits and methods that a notebook uses, and the requests that a page makes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypedDict, Unpack

import traitlets

from workbench.detectors.model import Model
from workbench.detectors.registry import RecipeLike, as_recipe
from workbench.errors import DamagedDatabase, InputError, WorkbenchError, case_warnings
from workbench.features.registry import feature_set
from workbench.labels.attitude import STATE
from workbench.labels.history import Subject
from workbench.project.project import Project
from workbench.ui.bridge.observable import Observable
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import linked, synced
from workbench.ui.bridge.visitors import new_guest_name
from workbench.ui.state import blind_mode
from workbench.ui.state.export_state import ExportState
from workbench.ui.state.guide_state import GuideState
from workbench.ui.state.label_edits import (
    LabelEditor,
    LabelStep,
    ReversedStep,
    SpanEdit,
    UndoOrRedo,
)
from workbench.ui.state.lane_data import LaneSubject
from workbench.ui.state.lanes import LaneMethods
from workbench.ui.state.playhead import Place, checked_playhead
from workbench.ui.state.shown_project import SUBJECT_TRAITS, ShownProject
from workbench.ui.state.subject import SessionSubject
from workbench.ui.state.train_state import TrainState


class SelectOptions(TypedDict, total=False):
    """The arguments of `Session.select` that a page gives."""

    recording: str
    attitude: str
    actor: str
    annotator: str


def _reader(name: str) -> Any:
    return lambda session: getattr(session._subject, name)


def _selector(name: str) -> Any:
    """Return the function that sets the trait `name`, which takes a name, or None for the first."""

    def select(session: "Session", value: object) -> None:
        if value is None and name != "annotator":
            with session._changing():
                session._subject.unset(name)
                session.refresh()
        elif value != getattr(session, name):
            if not (value and isinstance(value, str)):
                raise InputError(f"Give the {name}'s name (found {value!r:.60}).")
            session.select(**{name: value})

    return select


class Session(ShownProject, LaneMethods):
    """The state that widgets share, such as the current recording, time and selection.

    If several widgets share a session, they play, select and label together.

    Apart from `project`, every attribute is a trait (from the traitlets library), which you can
    `observe` and `link`. Setting a trait to a value that is not allowed raises an error that is
    both a `WorkbenchError` and a `TraitError`.

    Args:
        project: The project to show.
        recording: The name of the recording to show. By default it is the first.
        attitude: The name of the attitude to label. By default it is the first.
        actor: The person to label, in a recording of several people.
        annotator: The name under which labels are saved. The default is your own name, usually your
            login name. On a shared dashboard, the default is the guest's name.
        recipe: The recipe that the Train button uses, as `Project.train` takes it. This choice
            applies to this session alone. The default is the recipe that was saved for the attitude
            (see `Project.saved_choices`), or else the latest model's recipe.
        features: The feature set that the Train button uses, in this session alone. The default is
            found in the same way as for `recipe`.
        report_rate: How many times a second the browser sends the `time` to Python during playback.

    Attributes:
        project: The project that is shown.
        recording: The name of the recording that is shown. If you set another name, that recording
            is shown paused at 0 s, with no selection.
        actor: The name of the person who is being labelled.
        attitude: The name of the attitude that is shown.
        annotator: The name under which labels are saved.
        model: The `Model` that is shown, or None. Set it to a saved model, or to a model's name, to
            show that model. That model is shown until the attitude changes or a new model is
            trained.
        recipe: The name of the Train button's recipe. You can set it to any recipe that
            `Project.train` takes. Setting it also saves that recipe in the project, as the choice
            for this attitude.
        features: The name of the feature set that the Train button would use. Set it to a feature
            set's name, or to `auto` to let training choose. Like `recipe`, the choice is saved in
            the project.
        time: The position of playback (the playhead), in seconds. If you set a time outside the
            recording, the playhead goes to the recording's start or end.
        playing: Whether the replay is playing.
        speed: The speed of playback as a multiple of real time, from 0.1 to 8.
        selection: The selected stretch, as (start, end) in seconds, or None.
        report_rate: How many times a second the browser sends the `time` to Python during playback,
            from 0 to 30. With 0, the browser sends the time only after a seek or a pause. A widget
            that you link with ipywidgets' `jslink` is updated on every frame, whatever this rate
            is.
        last_edit: The latest change to the project's labels since the session began, from any
            process, or None. It is read-only, and has `action`, `author` and `changes`.
        last_trained: The latest `Model` that any process has trained since the session began, or
            None. It is read-only.
        auto: Whether to train again after each edit.
        blind: What to hide, so that it cannot influence the annotator. "blind" hides names,
            predictions and other people's labels. "test" does the same, and also keeps new labels
            out of training, as a test set. "" turns blind mode off.

    Example:
        session = Session(project, attitude="engagement")
        display(Replay(session), Timeline(session), TrainPanel(session))
        session.recording, session.time = "P01_S2", 30
    """

    recording = synced(Observable[str | None](_reader("recording"), _selector("recording")))
    attitude = synced(Observable[str | None](_reader("attitude"), _selector("attitude")))
    actor = synced(Observable[str | None](_reader("actor"), _selector("actor")))
    annotator = synced(Observable[str](_reader("annotator"), _selector("annotator")))
    model = Observable[Model | None](_reader("model"), lambda self, one: self._select_model(one))
    recipe = Observable[str](
        lambda self: self._train_state.choice.recipe, lambda self, new: self._choose(new, None)
    )
    features = Observable[str](
        lambda self: self._train_state.features, lambda self, new: self._choose(None, new)
    )
    last_edit = Observable[LabelStep | None](_reader("last_edit"))
    last_trained = Observable[Model | None](_reader("last_trained"))
    auto = synced(traitlets.Bool(False))
    _is_observed = False
    _guide = linked(GuideState)
    _export_state = linked(ExportState)

    def __init__(
        self,
        project: Project,
        *,
        recording: str | None = None,
        attitude: str | None = None,
        actor: str | None = None,
        annotator: str | None = None,
        recipe: RecipeLike = None,
        features: str | None = None,
        report_rate: float = 0,
    ) -> None:
        if not isinstance(project, Project):
            raise InputError(f"Give a project, as in Project.open(path) (found {project!r}).")
        subject = SessionSubject(project)
        subject.choose(recording, attitude, actor, annotator)
        checked_playhead({"report_rate": report_rate}, 0)
        train_state = TrainState(project, recipe, features, self.refresh)
        super().__init__(project, subject, train_state)
        self._editor = LabelEditor(project)
        self._resuming = False
        self._open_views = 0
        self.report_rate = report_rate
        self.refresh()
        self._start_announcing(SUBJECT_TRAITS)
        self._guide = GuideState(self)
        self._export_state = ExportState(project, lambda: bool(self.blind))
        self._erasable.update([self._guide, self._export_state])
        self.observe(self._on_blind_change, "blind")
        self._start_watching()
        self._cleanups += (
            self._guide.close,
            self._export_state.close,
            lambda: self._stop_watching(),
        )

    def __repr__(self) -> str:
        return f"<Session of {self.project.title}: pass it to a Replay, a Timeline or a TrainPanel>"

    def select(
        self,
        *,
        recording: str | None = None,
        attitude: str | None = None,
        actor: str | None = None,
        annotator: str | None = None,
        lanes: str | list[str] | None = None,
    ) -> None:
        """Change what is shown. An omitted argument changes nothing.

        Args:
            recording: The name of the recording to show.
            attitude: The name of the attitude to label.
            actor: The person to label.
            annotator: The name under which labels are saved from now on.
            lanes: The extra rows to draw on the timeline, which replace those added so far. Give
                one or more names. Each names a feature, a channel, or a row that `add_lane` added.
        """
        lanes = [lanes] if isinstance(lanes, str) else lanes
        with self._changing():
            if new := [name for name in lanes or () if name not in self.lanes]:
                self._check_signals(new, recording or self.recording or "", actor)
            self._subject.choose(recording, attitude, actor, annotator)
            self.refresh()
            if lanes is not None:
                self._playback.replace_lanes(lanes)

    def observe(self, handler: Any, names: Any = traitlets.All, type: Any = "change") -> None:
        """Call a function whenever a trait changes, as with any widget.

        Args:
            handler: The function, which is given the change with its `name`, `old` and `new`.
            names: The name or names of the traits. By default, all of them.
            type: The kind of notification, as in traitlets.
        """
        super().observe(handler, names, type)
        watched = [names] if isinstance(names, str) or names is traitlets.All else names
        if self.comm is not None and any(n in (traitlets.All, *SUBJECT_TRAITS) for n in watched):
            self._is_observed = True
            self._start_watching()

    def show(self, row: Any, *, play: bool = False) -> None:
        """Jump to the moment that a table's row describes, and select it on the timeline.

        Args:
            row: A Series, a dict, a named tuple or a table of one row, with `time` or with `start`
                and `end`. If the row has a `recording`, an `actor` or an `attitude`, the session
                switches to those too.
            play: Whether to play from there, instead of pausing.

        Example:
            session.show(project.suggest("engagement").iloc[0])
        """
        place = Place.of_row(row)
        with self._changing():
            listing = self.project.recordings.listing(place.recording or self.recording or "")
            changes = place.playhead(listing.name, listing.duration)
            self.select(recording=listing.name, actor=place.actor, attitude=place.attitude)
            self._playback.move(**changes, playing=play)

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

    @contextmanager
    def changing_labels(self, retrain: bool) -> Iterator[None]:
        """Group label changes in a `with` block. The widgets show the changes when the block ends.

        Args:
            retrain: Whether to train again when the block ends. Training starts only if
                `session.auto` is true and `session.blind` is empty.

        Returns:
            A context manager, which keeps other threads from changing the session meanwhile.
        """
        with self._changing():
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

    def _check_signals(self, names: list[str], recording: str, actor: str | None) -> None:
        """Raise unless each name is that of a feature, a zone's lane or a recording's channel."""
        if unknown := [n for n in names if n not in feature_set(self.features).names]:
            read, zones = self.project.recordings[recording], tuple(self.project.zones.values())
            person = next(n for n in (actor, self.actor, read.people[0]) if n in read.people)
            for name in unknown:
                LaneSubject(read, str(person), self.features, zones=zones).signal(name)

    def _choose(self, recipe: RecipeLike, features: str | None) -> None:
        """Choose the Train button's recipe, or else its features."""
        choices = self._train_state.choices
        if recipe is None:
            choices.adjust(self.attitude, features, {})
        elif (name := as_recipe(recipe).name) != self.recipe:
            choices.change_recipe(self.attitude, name, {})
        self.refresh()

    def _select_model(self, model: Model | str | None) -> None:
        with self._changing():
            self._subject.choose_model(model)
            self.refresh()

    def _starting_recording(self) -> str | None:
        """Return where blind labelling starts, or None outside blind mode.

        It does not start at the recording on show, because the annotator knows which that is.
        """
        return blind_mode.first_blind_recording(self.project) if self.blind else None

    def _on_blind_change(self, _: object) -> None:
        with self._changing():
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
        with self._changing():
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
        """Stop polling when the last view closes, unless a trait is being observed."""
        self._open_views -= 1
        if self._open_views <= 0:
            self._in_use = False
            if not self._is_observed:
                self._stop_watching()

    @request("save attitude")
    def _save_attitude(
        self, old: str | None, name: str, values: list[str], kind: str = STATE, sided: bool = False
    ) -> None:
        """Change the attitude called `old`, or add one if that is None, and select it."""
        if old is None:
            self.project.add_attitude(name, values, kind=kind, sided=sided)
        else:
            self.project.change_attitude(old, name=name, values=values, kind=kind, sided=sided)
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
        """Save an edit, and return the other annotators whose labels it covers.

        A held key sends its growing span again with the same `stroke`, and with `unfinished` until
        the key is released.
        """
        with self.changing_labels(retrain=not unfinished):
            subject = Subject(recording, actor)
            return self._editor.save(subject, attitude, changes, self.annotator, self.blind, stroke)

    @request("undo or redo")
    def _undo_or_redo(self, action: UndoOrRedo) -> ReversedStep | None:
        """Undo or redo a step, and select where it was, so that nothing changes out of sight."""
        if not self.project.has_step_to(action, self.annotator, mark=self.blind):
            return None
        with self.changing_labels(retrain=True):
            if step := self._editor.reverse(action, self.annotator):
                with suppress(WorkbenchError):
                    self._subject.choose(step["recording"], step["attitude"], step["actor"], None)
            return step
