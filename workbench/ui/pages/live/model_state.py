"""The state behind the Live page's choice of model and its triggers."""

from collections.abc import Sequence
from typing import Literal, Required, TypedDict

from workbench.detectors.model import Model
from workbench.errors import InputError
from workbench.live.rules import rules_from_json, rules_to_json
from workbench.ui.bridge.shared_state import ProjectState, request
from workbench.ui.bridge.traits import to_plain
from workbench.ui.pages.live.stream_feed import pack_readings
from workbench.ui.state.session import Session
from workbench.ui.state.shown_model import Seen, level_range, seen_in_training


class RuleFields(TypedDict, total=False):
    """The fields of a trigger or of a running score, as `live/rules.py` describes them."""

    kind: Required[Literal["trigger", "score"]]
    name: Required[str]
    when: Required[str]
    reaches: float
    seconds: float
    release: float | None
    cooldown: float
    gain: float
    loss: float
    most: float
    start: float


class LiveModel(TypedDict):
    """What the Live page shows of a `Model`.

    Attributes:
        delay: The seconds from an event to its report, or 0 for a model of another kind.
        levels: A scale's lowest and highest level.
    """

    title: str
    rate: float
    threshold: float | None
    values: Sequence[str]
    attitude: str
    kind: str
    delay: float
    levels: tuple[float, float] | None


def live_model(model: Model) -> LiveModel:
    """Return what the Live page shows of a model."""
    return {
        "title": model.title,
        "rate": model.rate,
        "threshold": model.threshold,
        "values": model.values,
        "attitude": model.attitude,
        "kind": model.kind,
        "delay": model.picker.delay / model.rate if model.picker else 0,
        "levels": level_range(model),
    }


class ModelChoice(TypedDict):
    """The selected attitude's models and rules.

    Attributes:
        models: Each model's id and title, the newest first.
        chosen: The id of the chosen model, or None to follow the latest.
        seen: Whether the model was trained on the selected recording or its participant.
    """

    attitude: str | None
    models: list[tuple[int, str]]
    chosen: int | None
    model: LiveModel | None
    seen: Seen | None
    rules: list[RuleFields]


class ModelState(ProjectState):
    """State that chooses the Live page's model, and saves and previews its triggers."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.project)
        self._session = session
        self._chosen_id: int | None = None

    def chosen_model(self) -> Model | None:
        """Return the chosen model, or else the attitude's latest, without its weights."""
        models = self._project.models.without_weights(self._session.attitude)
        return next((m for m in models if m.id == self._chosen_id), models[-1] if models else None)

    def _model_with_weights(self) -> Model:
        if (model := self.chosen_model()) is None:
            raise InputError("There is no model yet. Label some moments, and press Train.")
        return self._project.models[model.title]

    @request("describe")
    def _describe(self) -> ModelChoice:
        project, model = self._project, self.chosen_model()
        attitude, recording = self._session.attitude, self._session.recording
        models = project.models.without_weights(attitude)
        return {
            "attitude": attitude,
            "models": [(m.id or 0, m.title) for m in reversed(models)],
            "chosen": self._chosen_id if model and model.id == self._chosen_id else None,
            "model": live_model(model) if model else None,
            "seen": seen_in_training(project, model, recording) if model and recording else None,
            "rules": to_plain(rules_to_json(project.triggers(attitude))) if attitude else [],
        }

    @request("choose")
    def _choose_model(self, model: int | None) -> None:
        self._chosen_id = model

    @request("triggers")
    def _save_rules(self, attitude: str, rules: list[RuleFields]) -> None:
        self._project.set_triggers(attitude, rules_from_json(rules))

    @request("preview")
    def _preview_rules(self, recording: str, actor: str, rules: list[RuleFields]) -> bytes:
        """Run the model and `rules` over a recording, and return the result of `pack_readings`."""
        model, triggers = self._model_with_weights(), rules_from_json(rules)
        table = self._project.preview_triggers(model, recording, actor=actor, triggers=triggers)
        return pack_readings(table.itertuples(), model.values, model.kind, triggers)
