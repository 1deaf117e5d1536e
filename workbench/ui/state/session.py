"""What the views of one page share: the choice of recording and attitude, and their data."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Literal
from weakref import WeakSet

import traitlets

from workbench.errors import DamagedDatabase, InputError, WorkbenchError, case_warnings, not_found
from workbench.features.registry import feature_set
from workbench.labels.pieces import BLIND, TEST
from workbench.motion.recording import choose_person
from workbench.project.capture.journalled_recording import recover
from workbench.project.labelling.blind_codes import blind_codes
from workbench.project.project import Project
from workbench.project.storage.backups import NO_BACKUP, check_not_replaced
from workbench.project.storage.label_store import annotator_or_default
from workbench.ui.bridge.background import explained, repeat
from workbench.ui.bridge.browser import SharedState, linked, synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.requests import answer_requests
from workbench.ui.bridge.visitors import guest_name, new_guest_name
from workbench.ui.state import snapshots
from workbench.ui.state.guide_state import GuideState
from workbench.ui.state.playback import Playback
from workbench.ui.state.train_state import TrainState

_WATCH_SECONDS = 0.5


def checked_project(project: object) -> Project:
    if not isinstance(project, Project):
        raise InputError(f"Give a project, as in Project.open(path) (found {project!r}).")
    return project


def project_of(source: "Project | Session") -> Project:
    return source.project if isinstance(source, Session) else checked_project(source)


class Session(SharedState):
    """Views that are given the same session play, select and label together.

    `recipe` and `features` are what the Train button uses. By default it uses what was last chosen
    for the attitude, or else the latest model's.
    `recording`, `actor`, `attitude` and `annotator` say what is on show, and `select` changes them.
    `blind` may be set to `blind`, or to `test` to set the new labels aside as well.
    """

    auto = synced(traitlets.Bool(False))
    blind = synced(traitlets.Enum(["", BLIND, TEST], ""))
    _guide = linked(GuideState)
    _playback = linked(Playback)
    _train_state = linked(TrainState)
    _overview = synced(traitlets.Dict())
    _changes = synced(traitlets.Dict())
    _labels = synced(traitlets.Dict())
    _coverage = synced(traitlets.Dict())
    _annotators = synced(traitlets.Dict())
    _damaged = synced(traitlets.Bool(False))
    _model = synced(traitlets.Dict())
    _lanes = synced(traitlets.Dict())
    _problem = synced(traitlets.Unicode())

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
        checked_project(project)
        self._stop_watching: Callable[[], None] = lambda: None
        super().__init__(
            _playback=Playback(), _train_state=TrainState(project, recipe, features, self.refresh)
        )
        self.project = project
        self.recording: str | None = None
        self.actor: str | None = None
        self.attitude: str | None = None
        self.annotator = annotator_or_default(guest_name())
        self._erasable: WeakSet[ErasableState] = WeakSet()
        self._lock = threading.RLock()
        self._resuming = False
        self._attitude_id: int | None = None
        self._features_shown: list[str] = []
        self._file_shown: str | None = None
        self._changes_shown: object = None
        self._stroke: tuple[str, int] | None = None
        self._in_use = False
        self._views = 0
        self._recovering: set[str] = set()
        self.select(recording=recording, attitude=attitude, actor=actor, annotator=annotator)
        actions: dict[str, Callable[..., Any]] = {
            "select": self._select,
            "edit": self._edit,
            "reverse": self._reverse,
            "attitude": self._save_attitude,
            "resume": self._resume,
            "choose": partial(self._change_training, self._train_state.choices.choose),
            "learn from": partial(self._change_training, self._train_state.choices.learn_from),
            "clear choice": partial(self._change_training, self._train_state.choices.clear),
            "restore": lambda: str(Project.restore(project.path)),
            "train": self.train,
            "cancel": self.cancel,
            "shown": self._shown,
            "hidden": self._hidden,
        }
        answer_requests(self, actions)
        self._guide = GuideState(self)
        self._erasable.update([self._guide, self._train_state])
        self.observe(lambda _: self._turn_blind(), "blind")
        self._watch()

    def select(
        self,
        *,
        recording: str | None = None,
        attitude: str | None = None,
        actor: str | None = None,
        annotator: str | None = None,
        lanes: str | list[str] | None = None,
    ) -> None:
        """Change what is on show. `lanes` names the features that the timeline draws."""
        lanes = [lanes] if isinstance(lanes, str) else lanes
        with self._lock:
            if not recording:
                self._settle_choice()
            name = recording or self.recording
            if name is not None:
                choose_person(name, (people := self._people(name)), actor or people[0])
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

    def train(self) -> None:
        """What the Train button does. It returns at once; see `wait`."""
        if self.attitude is None:
            raise InputError("Make an attitude and label it first, then train.")
        self._in_use = True
        self._train_state.train(self.attitude)

    def cancel(self) -> None:
        self._train_state.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """Block until training and scoring are over. False if they outlast `seconds`."""
        return bool(self._train_state.wait(seconds))

    def refresh(self) -> None:
        """Show the project as it is now. This happens by itself when any process changes it."""
        with self._lock, self.hold_sync():
            self._changes = self._changes_shown = self.project.changes()
            for state in list(self._erasable):
                state.check_for_erasure()
            self._settle_choice()
            self._overview = snapshots.overview(self.project, blind=bool(self.blind))
            self._show_labels()
            self._settle_recipe()
            problems: list[str] = []
            for show in (self._show_recording, self._show_model):
                try:
                    show()
                except Exception as error:
                    problems.append(explained(error))
            if fault := self.project._database.backup_fault:
                self._damaged |= isinstance(fault, DamagedDatabase)
                problems.append(f"{NO_BACKUP} {fault}")
            if self.project._opening_warning:
                problems.append(self.project._opening_warning)
            self._problem = self._without_names(problems[0]) if problems else ""

    def close(self) -> None:
        if hasattr(self, "project") and self.comm is not None:
            self._stop_watching()
            self._train_state.cancel()
            self._train_state.close()
            self._playback.close()
            if self._guide:
                self._guide.close()
        super().close()

    def _keep_training_choice(self) -> None:
        """Make Train stay as it is now, though a model of another recipe is about to be saved."""
        if self.attitude:
            self._train_state.choices.keep(self.attitude)

    def _select(self, **choice: Any) -> str | None:
        """Return a warning if the name that was typed is another annotator's, in another case."""
        self.select(**choice)
        if "annotator" not in choice:
            return None
        with self.project._labels.reading() as history:
            names = [*history.annotators, self.annotator]
        return next(iter(case_warnings("annotator", names, [self.annotator])), None)

    def _turn_blind(self) -> None:
        """Blind labelling starts at the first of the shuffled recordings, not at a known one."""
        with self._lock:
            if not self._resuming:
                self.select(recording=self._first_blind_recording())

    def _first_blind_recording(self) -> str | None:
        if not self.blind:
            return None
        return next(iter(blind_codes(self.project.recordings.listings().values())), None)

    def _resume(
        self, blind: str, annotator: str | None, recording: str | None, **choice: Any
    ) -> None:
        """Take up a tab's choices in one step. With no `annotator`, it has yet to give a name."""
        with self._lock, self.hold_sync():
            self._resuming = True
            try:
                self.blind = blind
            finally:
                self._resuming = False
            recording = recording or self._first_blind_recording()
            try:
                self.select(annotator=annotator or new_guest_name(), recording=recording, **choice)
            except WorkbenchError:
                # What was remembered has gone, and the page must still be blind if it was.
                self.select(annotator=new_guest_name(), recording=self._first_blind_recording())

    def _without_names(self, text: str) -> str:
        """In blind mode, a message calls the recording on show by its code."""
        if not (self.blind and self.recording):
            return text
        code = blind_codes(self.project.recordings.listings().values()).get(self.recording, "")
        return text.replace(f"recording {self.recording}", f"recording {code}")

    def _people(self, recording: str) -> tuple[str, ...]:
        return self.project.recordings.listing(recording).people

    def _settle_choice(self) -> None:
        """Follow what was renamed, and fall on the first of anything removed or not chosen yet."""
        attitudes = self.project.attitudes.by_id()
        self._attitude_id = self._attitude_id or next(iter(attitudes), None)
        self.attitude = attitudes[self._attitude_id].name if self._attitude_id else None
        listings = self.project.recordings.listings()
        if self.recording not in listings:
            renamed = (name for name, found in listings.items() if found.file == self._file_shown)
            self.recording, self._file_shown = next(renamed, next(iter(listings), None)), None
            self._playback.show(None)
        if self.recording and self.actor not in (people := self._people(self.recording)):
            spans = self.project.spans(self.attitude, recording=self.recording)
            self.actor = next((span.actor for span in spans if span.actor in people), people[0])

    def _settle_recipe(self) -> None:
        self._train_state.show(self.attitude)
        known = feature_set(self._train_state.features).names
        self._features_shown = [name for name in self._features_shown if name in known]

    def _show_labels(self) -> None:
        project, rows = self.project, []
        if self.attitude:
            spans = project.spans(self.attitude, annotator=self.annotator if self.blind else None)
            spans = [span for span in spans if span.mark in (BLIND, TEST) or not self.blind]
            self._coverage = snapshots.coverage(project, self.attitude, spans)
            self._annotators = snapshots.annotators(project, self.attitude, self.annotator)
            own = [s for s in spans if (s.recording, s.actor) == (self.recording, self.actor)]
            rows = snapshots.label_rows(project, self.attitude, own)
        self._labels = {
            "recording": self.recording,
            "actor": self.actor,
            "attitude": self.attitude,
            "annotator": self.annotator,
            "spans": rows,
            "tracks": []
            if self.blind
            else snapshots.tracks(project, self.attitude, self.recording, self.actor),
            "canUndo": project.can("undo", self.annotator, mark=self.blind),
            "canRedo": project.can("redo", self.annotator, mark=self.blind),
        }

    def _show_recording(self) -> None:
        if self.recording is None:
            return
        names = feature_set(self._train_state.features).names
        file = self.project.recordings.listing(self.recording).file
        lanes = []
        try:
            with self._playback.hold_sync():
                self._playback.person = self.actor
                if file != self._file_shown:
                    self._file_shown = None
                    self._playback.show(None)
                    self._playback.show(self.project.recordings[self.recording], file)
                    self._file_shown = file
            for name in self._features_shown:
                seen = self.project.features(
                    self.recording, self._train_state.features, actor=self.actor
                )
                lanes.append({"name": name, "data": seen[:, names.index(name)].tobytes()})
        finally:
            self._lanes = {"names": names, "rate": self.project.rate, "shown": lanes}

    def _show_model(self) -> None:
        project, model, shown = self.project, None, {}
        try:
            model = (
                project.models.latest(self.attitude) if self.attitude and not self.blind else None
            )
            if model and self.recording and self.actor:
                shown = snapshots.model_facts(project, model)
                shown["now"] = snapshots.predictions(project, model, self.recording, self.actor)
                shown["disagreements"] = project.disagreements(
                    model, self.recording, actor=self.actor
                )
                with suppress(WorkbenchError):
                    if last := project.models.latest(model.attitude, before=model):
                        shown["last"] = snapshots.predictions(
                            project, last, self.recording, self.actor
                        )
        finally:
            self._model = shown
            if self._in_use:
                self._train_state.score(model)

    def _shown(self) -> None:
        """Work that can wait starts once the page is up, so that it does not slow its loading."""
        self._views += 1
        self._watch()
        if not self._in_use:
            self._in_use = True
            self.refresh()
            if self.attitude and not self._model:
                self._train_state.prepare(self.attitude)

    def _hidden(self) -> None:
        """Running a cell again leaves its old session behind, which need do nothing more."""
        self._views -= 1
        if self._views <= 0:
            self._in_use = False
            self._stop_watching()

    def _watch(self) -> None:
        self._stop_watching()
        self._stop_watching = repeat(self._catch_up, _WATCH_SECONDS)

    def _catch_up(self) -> None:
        try:
            if self.project.changes() != self._changes_shown and not self.project.read_only:
                check_not_replaced(self.project._database)
            if self._damaged:
                self.project._database.check_integrity()
                self._damaged, self.project._database.backup_fault = False, None
            if not self.project.read_only:
                recover(self.project, self._recovering)
            if self.project.changes() != self._changes_shown:
                self.refresh()
        except Exception as error:
            self._changes_shown = None
            self._damaged = isinstance(error, DamagedDatabase)
            self._problem = explained(error)

    def _change_training(self, change: Callable[..., None], **details: Any) -> None:
        with self._lock:
            change(self.attitude, **details)
            self.refresh()

    def _edit(
        self,
        recording: str,
        actor: str,
        attitude: str,
        changes: list[dict[str, Any]],
        stroke: str | None = None,
        unfinished: bool = False,
    ) -> list[str]:
        """Return the other annotators whose labels it covers, unless it is blind.

        A held key sends its `stroke` again as it grows, and it stays one step to undo.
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
        return snapshots.covered_annotators(others, named)

    def _reverse(self, action: Literal["undo", "redo"]) -> dict[str, Any] | None:
        """Goes to what was undone, so that nothing changes out of sight."""
        if not self.project.can(action, self.annotator, mark=self.blind):
            return None
        with self.changing_labels(retrain=True):
            origin = snapshots.next_step_origin(self.project, action, self.annotator)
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

    def _save_attitude(self, old: str | None, name: str, values: list[str]) -> None:
        if old is None:
            self.project.add_attitude(name, values)
        else:
            self.project.change_attitude(old, name=name, values=values)
        self.select(attitude=name.strip())

    @contextmanager
    def changing_labels(self, retrain: bool) -> Iterator[None]:
        """Shows what the block changed, and with `retrain` trains again if `auto` is on."""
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
