"""The state behind the Teach page."""

import json
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from workbench.errors import InputError, WorkbenchError, checked_name
from workbench.ui.bridge.shared_state import ProjectState, request
from workbench.ui.bridge.traits import Synced, from_attributes, linked
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport

if TYPE_CHECKING:
    from workbench.characters.poses import Repertoire
    from workbench.characters.teaching.avatar_clips import AvatarClips, ClipSummary
    from workbench.characters.teaching.conversation import Step
    from workbench.characters.teaching.vocabulary import Classes, Vocabulary
    from workbench.project.characters.taught_character import TaughtCharacter

_RATEABLE_STEPS = 100
_LEARNED_ARRAYS = ("liking", "doubt", "ratings")


class ShownClip(TypedDict):
    """One of the avatar's clips that a character plays, and whether it loops."""

    name: str
    loop: bool


class Performer(TypedDict):
    """A vocabulary's poses, and the avatar's clips if the character plays those instead."""

    repertoire: "Repertoire"
    clips: list[ShownClip]


class ShownAvatar(TypedDict):
    """The `file` and the `clips` of the character's avatar, which are empty if it has none.

    The `problem` says which of the open character's clips are missing, if any are.
    """

    file: str
    clips: list[str]
    problem: str


class OfferedClips(TypedDict):
    """The avatar's clips, and the `most` that a character can have."""

    summaries: "list[ClipSummary]"
    most: int


class ShownCharacter(Performer):
    """The character that is being taught, and its vocabulary.

    Attributes:
        steps: How many steps each choice of each class of actions moves the character.
        opened: A count that rises whenever a character is opened, even the same one.
        displayNames: The text to show for some classes and choices, by their stored names.
        hasRules: Whether the vocabulary has hand-written rules for the character's behaviours.
    """

    name: str
    learner: str
    steps: list[list[int]]
    opened: int
    displayNames: dict[str, str]
    states: "Classes"
    actions: "Classes"
    hasRules: bool


class LearnedMap(TypedDict):
    """The fields of `Learned`, rounded, with the `count` of the character's ratings."""

    words: Sequence[str]
    situations: Sequence[str]
    behaviours: Sequence[tuple[str, str]]
    liking: list[list[float]]
    doubt: list[list[float]]
    ratings: list[list[float]]
    covered: dict[str, float]
    count: int


class TeachState(ProjectState):
    """The Teach page's state. The page has the clock, and asks for each step."""

    names = Synced[list[str]]([])
    character = Synced[ShownCharacter | None]()
    learned = Synced[LearnedMap | None]()
    # The user's ratings of the steps on the page: the step's number, the part and the rating.
    given = Synced[list[tuple[int, str | None, float]]]([])
    avatar = Synced[ShownAvatar | None]()
    # The preview of clips has a view of its own, which is made when it is first needed.
    _viewport = linked(Viewport)

    def __init__(self, session: Session) -> None:
        super().__init__(session.project)
        self._session = session
        self._character: TaughtCharacter
        self._times_opened = count(1)
        self._steps: dict[int, Step] = {}
        self._performances: list[Iterator[Step]] = []
        self._character_side = 0

    @request("open")
    def open_character(self, name: str | None = None) -> None:
        """Show a character. By default it is the one that was taught last, or else a new one."""
        name = name or self._project.last_taught()
        character = self._project.teach(name) if name else self._project.teach()
        self._character, self._steps, vocabulary = character, {}, character.vocabulary
        steps = [[0] * size for size in vocabulary.actions.sizes]
        if vocabulary.movement:
            steps[vocabulary.movement.by] = list(vocabulary.movement.steps)
        with self.hold_sync():
            self._show_learned()
            self._show_avatar()
            self.character = {
                **_performer(vocabulary),
                "name": character.name,
                "learner": character.learner_name,
                "steps": steps,
                "opened": next(self._times_opened),
                "displayNames": vocabulary.display_names,
                "states": vocabulary.states,
                "actions": vocabulary.actions,
                "hasRules": any(map(any, vocabulary.rules)),
            }

    def _avatar_clips(self) -> "AvatarClips":
        from workbench.project.characters.own_clips import clips_of_avatar

        return clips_of_avatar(self._project._stores)

    @request("check avatar")
    def _show_avatar(self) -> None:
        file, clips = "", []
        with suppress(WorkbenchError):
            own = self._avatar_clips()
            file, clips = own.avatar.file, list(own.animations)
        problem = self._character.missing_clips.message if self.learned else ""
        self.avatar = {"file": file, "clips": clips, "problem": problem}

    @request("offer clips")
    def _offer_clips(self) -> OfferedClips:
        from workbench.characters.teaching.vocabulary import MOST_CHOICES
        from workbench.project.characters.own_clips import offered_clips

        summaries = offered_clips(self._project._stores)
        if self._viewport is None:
            self._viewport = Viewport()
            self._cleanups += (self._viewport.close,)
        return {"summaries": summaries, "most": MOST_CHOICES}

    @request("clip keys")
    def _clip_keys(self, name: str, loop: bool) -> bytes:
        if name not in (own := self._avatar_clips()).animations:
            raise InputError("The avatar has just been changed, and no longer has that clip.")
        return own.packed(name, loop)

    def _show_learned(self) -> None:
        learned = self._character.learned()
        rounded = {key: getattr(learned, key).round(2).tolist() for key in _LEARNED_ARRAYS}
        self.learned = from_attributes(LearnedMap, learned, **rounded, count=self._character.count)
        self.given = self._character.step_ratings(self._session.annotator)
        self.names = self._project.characters()

    @request("save")
    def _save(
        self,
        name: str,
        learner: str,
        fresh: bool,
        clips: list[tuple[str, str]] | None = None,
        data: bytes | None = None,
    ) -> None:
        """Change the open character, or add one if `fresh`. `data` is a vocabulary's TOML file.

        Each of `clips` is a name with `loop` or `hold`. An empty list goes back to poses.
        """
        project, name = self._project, checked_name("character", name)
        old = name if fresh else self._character.name
        if name in project.characters() and (fresh or name != old):
            raise InputError(f"There already is a character called {name}.")
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / "vocabulary.toml").write_bytes(data or b"")
            behaviours: Any = None if clips is None else dict(clips) or "poses"
            project.teach(old, learner=learner, vocabulary=behaviours if data is None else file)
        project.rename_character(old, name)
        self.open_character(name)

    @request("remove")
    def _remove(self) -> None:
        if self._character.name in self._project.characters():
            self._project.remove_character(self._character.name)
        self.open_character()

    @request("next")
    def _next_step(self) -> "list[Step]":
        """Return the character's next step to rate, in a list like the one that `perform` gives."""
        step = self._character.next()
        self._steps[step.number] = step
        self._steps.pop(step.number - _RATEABLE_STEPS, None)
        self._show_avatar()
        if self.learned and self._character.count != self.learned["count"]:
            self._show_learned()
        return [step]

    @request("hold")
    def _hold_situation(self, situation: dict[str, str]) -> None:
        self._character.hold(situation)

    @request("rate")
    def _rate(self, number: int, rating: int, part: str | None) -> bool:
        if number not in self._steps:
            raise InputError(
                "That action is too far back to be rated, so the rating was not saved."
            )
        step, character = self._steps[number], self._character
        if character.vocabulary.actions.choices[0][step.action[0]] in character.missing_clips.names:
            raise InputError("The avatar cannot show that clip, so the rating was not saved.")
        character.rate(step, rating, part, annotator=self._session.annotator)
        self._show_learned()
        return True

    @request("undo")
    def _undo(self) -> bool:
        undone = self._character.undo(self._session.annotator)
        self._show_learned()
        return undone

    @request("redo")
    def _redo(self) -> bool:
        redone = self._character.redo(self._session.annotator)
        self._show_learned()
        return redone

    @request("start performance")
    def _start_performance(
        self, rival: dict[str, str] | None, held: dict[str, str]
    ) -> list[Performer]:
        """Start a performance, and return what each performer can do.

        The character performs alone in the situation `held`, or beside a `rival`, which names
        another `character` or a `stand_in`. The page is not told which side is whose.
        """
        character, seed = self._character, secrets.randbelow(2**31)
        performers = [(character, character.perform(seed, situation=None if rival else held))]
        if rival:
            other = self._project.teach(rival["character"]) if "character" in rival else character
            self._character_side = secrets.randbelow(2)
            performance = other.perform(seed, stand_in=rival.get("stand_in"))
            performers.insert(1 - self._character_side, (other, performance))
        self._performances = [steps for _, steps in performers]
        return [_performer(performer.vocabulary) for performer, _ in performers]

    @request("perform")
    def _perform(self) -> "list[Step]":
        return [next(steps) for steps in self._performances]

    @request("reveal")
    def _reveal_side(self) -> int:
        """Return the side, 0 or 1, on which the open character performs beside its rival."""
        return self._character_side

    @request("policy")
    def _policy_json(self) -> bytes:
        return json.dumps(self._character.policy(), indent=1).encode()

    @request("clips")
    def _clips_glb(self) -> bytes:
        return self._character.clips()

    @request("vocabulary")
    def _vocabulary_toml(self) -> bytes:
        return self._character.vocabulary.text.encode()

    @request("record")
    def _save_recording(self) -> str:
        """Add a new performance to the project as a recording, and return its name."""
        used, stem = self._project.recordings.used_names(), self._character.name[:180]
        seed = next(n for n in count(1) if f"{stem} performs {n}" not in used)
        recording = self._character.performance(name=f"{stem} performs {seed}", seed=seed)
        self._project.add_recordings(recording)
        return recording.name


def _performer(vocabulary: "Vocabulary") -> Performer:
    clips = [ShownClip(name=name, loop=loop) for name, loop in vocabulary.clips.items()]
    return {"repertoire": vocabulary.repertoire, "clips": clips}
