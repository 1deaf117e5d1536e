"""The recording, person, attitude and model of a session, kept valid as the project changes."""

from workbench.detectors.model import Model
from workbench.errors import InputError, checked_name
from workbench.motion.recording import choose_person
from workbench.project.project import Project
from workbench.ui.bridge.visitors import is_shared, new_guest_name
from workbench.ui.state.label_edits import LabelStep, latest_step


class SessionSubject:
    """The values behind a `Session`'s traits of the same names.

    `model` has its weights, and is None while none is on show.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self.recording: str | None = None
        self.actor: str | None = None
        self.attitude: str | None = None
        # Nobody on a shared dashboard may label under its host's name.
        self.annotator = project._stores.annotator(new_guest_name() if is_shared() else None)
        self.model: Model | None = None
        self.last_edit: LabelStep | None = None
        self.last_trained: Model | None = None
        self._attitude_id: int | None = None
        self._file: str | None = None
        # The id of an earlier model that was chosen, and that of the latest model at the time.
        self._chosen_model: tuple[int | None, int | None] | None = None
        self._newest_model = self._newest_model_id()
        with project._stores.labels.reading() as history:
            self._revision = history.revision

    def choose(
        self, recording: str | None, attitude: str | None, actor: str | None, annotator: str | None
    ) -> None:
        """Change those that are given, or raise and change none."""
        if not recording:
            self.repair()
        name = recording or self.recording
        if name is not None:
            people = self._project.recordings.listing(name).people
            choose_person(name, people, actor or people[0])
        key = self._project.attitudes.find(attitude)[0] if attitude else self._attitude_id
        if annotator is not None:
            self.annotator = checked_name("annotator", annotator)
        self.recording, self.actor, self._attitude_id = name, actor or self.actor, key
        self.repair()

    def unset(self, name: str) -> None:
        """Go back to the first `recording`, `attitude` or `actor`."""
        setattr(self, {"attitude": "_attitude_id"}.get(name, name), None)
        self._file = None
        self.repair()

    def choose_model(self, model: Model | str | None) -> None:
        """Show a saved model and its attitude until another is trained, or with None the latest."""
        if model is None:
            self._chosen_model = None
            return
        if not isinstance(model, Model | str):
            raise InputError(
                f"Give one of the project's models, or its name (found {model!r:.60})."
            )
        models = self._project.models
        key, attitude = models.id_of(model), models.with_current_names(model).attitude
        self.choose(None, attitude, None, None)
        self._chosen_model = key, models.without_weights(attitude)[-1].id

    def repair(self) -> None:
        """Follow any rename, and select the first item in place of one that is removed or unset."""
        project = self._project
        attitudes = project.attitudes.by_id()
        self._attitude_id = self._attitude_id or next(iter(attitudes), None)
        self.attitude = attitudes[self._attitude_id].name if self._attitude_id else None
        listings = project.recordings.listings()
        if self.recording not in listings:
            renamed = (name for name, one in listings.items() if one.file == self._file)
            self.recording = next(renamed, next(iter(listings), None))
        if self.recording is None:
            self.actor = None
            return
        self._file, people = listings[self.recording].file, listings[self.recording].people
        if self.actor not in people:
            spans = project.spans(self.attitude, recording=self.recording)
            self.actor = next((span.actor for span in spans if span.actor in people), people[0])

    def load_model(self, hidden: bool) -> None:
        """Read the chosen or the latest model. If that fails, or it is `hidden`, there is none."""
        loaded = None
        try:
            loaded = None if hidden else self._read_model()
        finally:
            if not (loaded and self.model and loaded.info == self.model.info):
                self.model = loaded

    def note_changes(self) -> None:
        """Update `last_edit` and `last_trained`, if any process has edited or trained since."""
        if step := latest_step(self._project, self._revision):
            self.last_edit, self._revision = step, step.revision
        known, self._newest_model = self._newest_model, self._newest_model_id()
        if self._newest_model > known:
            newest = self._project.models[list(self._project.models)[-1]]
            self.last_trained = self.last_trained if newest.restored_from else newest

    def _read_model(self) -> Model | None:
        described = self._project.models.without_weights(self.attitude)
        if not described:
            return None
        by_id = {model.id: model for model in described}
        chosen, latest_then = self._chosen_model or (None, None)
        if chosen not in by_id or latest_then != described[-1].id:
            chosen, self._chosen_model = described[-1].id, None
        return self._project.models[by_id[chosen].title]

    def _newest_model_id(self) -> int:
        titles = list(self._project.models)
        return self._project.models.id_of(titles[-1]) if titles else 0
