"""The state behind the Teach page."""

import json
import secrets
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

from workbench.errors import InputError, checked_name
from workbench.project.project import Project
from workbench.ui.bridge.browser import SharedState, synced
from workbench.ui.bridge.requests import answer_requests
from workbench.ui.state.session import Session

if TYPE_CHECKING:
    from workbench.characters.teaching.conversation import Step
    from workbench.project.characters.taught_character import TaughtCharacter

_REMEMBERED = 100


class TeachState(SharedState):
    """The page has the clock, and asks for each step."""

    names = synced(traitlets.List())
    pupil = synced(traitlets.Dict())
    learned = synced(traitlets.Dict())

    def __init__(self, session: Callable[[], Session]) -> None:
        super().__init__()
        self._session = session
        self._pupil: TaughtCharacter
        self._steps: dict[int, Step] = {}
        self._on_stage: list[Iterator[Step]] = []
        self._her_side = 0
        actions: dict[str, Callable[..., Any]] = {
            "open": self.choose,
            "save": self._save,
            "remove": self._remove,
            "next": self._next,
            "hold": lambda situation: self._pupil.hold(situation),
            "rate": self._rate,
            "undo": self._undo,
            "stage": self._stage,
            "perform": lambda: [asdict(next(steps)) for steps in self._on_stage],
            "reveal": lambda: self._her_side,
            "policy": lambda: json.dumps(self._pupil.policy(), indent=1).encode(),
            "vocabulary": lambda: self._pupil.vocabulary.text.encode(),
            "record": self._record,
        }
        answer_requests(self, actions)

    def choose(self, name: str | None = None) -> None:
        name = name or self._project.last_taught()
        self._show(self._project.teach(name) if name else self._project.teach())

    @property
    def _project(self) -> Project:
        return self._session().project

    def _show(self, pupil: "TaughtCharacter") -> None:
        self._pupil, self._steps, vocabulary = pupil, {}, pupil.vocabulary
        steps = [[0] * size for size in vocabulary.actions.sizes]
        if vocabulary.movement:
            steps[vocabulary.movement.by] = list(vocabulary.movement.steps)
        with self.hold_sync():
            self._show_learned()
            self.pupil = {
                "name": pupil.name,
                "learner": pupil.learner_name,
                "steps": steps,
                "opened": self.pupil.get("opened", 0) + 1,
                **{
                    key: asdict(getattr(vocabulary, key))
                    for key in ("states", "actions", "repertoire")
                },
            }

    def _show_learned(self) -> None:
        found = vars(self._pupil.learned())
        arrays = {key: found[key].round(2).tolist() for key in ("liking", "doubt", "ratings")}
        self.learned = found | arrays | {"count": self._pupil.count}
        self.names = self._project.characters()

    def _save(self, name: str, learner: str, fresh: bool, data: bytes | None = None) -> None:
        project, name = self._project, checked_name("character", name)
        old = name if fresh else self._pupil.name
        if name in project.characters() and (fresh or name != old):
            raise InputError(f"There already is a character called {name}.")
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / "vocabulary.toml").write_bytes(data or b"")
            project.teach(old, learner=learner, vocabulary=None if data is None else file)
        project.rename_character(old, name)
        self.choose(name)

    def _remove(self) -> None:
        if self._pupil.name in self._project.characters():
            self._project.remove_character(self._pupil.name)
        self.choose()

    def _next(self) -> list[dict[str, Any]]:
        step = self._pupil.next()
        self._steps[step.number] = step
        self._steps.pop(step.number - _REMEMBERED, None)
        if self._pupil.count != self.learned["count"]:
            self._show_learned()
        return [asdict(step)]

    def _rate(self, number: int, rating: int, part: str | None) -> bool:
        if number not in self._steps:
            raise InputError("That action is no longer on show, so the rating was not saved.")
        self._pupil.rate(self._steps[number], rating, part, annotator=self._session().annotator)
        self._show_learned()
        return True

    def _undo(self) -> bool:
        undone = self._pupil.undo(self._session().annotator)
        self._show_learned()
        return undone

    def _stage(self, rival: dict[str, str] | None, held: dict[str, str]) -> list[dict[str, Any]]:
        """Her alone, or on a side of her `rival` that the page is not told."""
        seed = secrets.randbelow(2**31)
        cast = [(self._pupil, self._pupil.perform(seed, situation=None if rival else held))]
        if rival:
            other = self._project.teach(rival["character"]) if "character" in rival else self._pupil
            self._her_side = secrets.randbelow(2)
            cast.insert(
                1 - self._her_side, (other, other.perform(seed, stand_in=rival.get("stand_in")))
            )
        self._on_stage = [steps for _, steps in cast]
        return [asdict(pupil.vocabulary.repertoire) for pupil, _ in cast]

    def _record(self) -> str:
        recordings, stem = self._project.recordings, self._pupil.name[:180]
        seed = next(n for n in count(1) if not recordings.has_had(f"{stem} performs {n}"))
        recording = self._pupil.performance(name=f"{stem} performs {seed}", seed=seed)
        self._project.add_recordings(recording)
        return recording.name
