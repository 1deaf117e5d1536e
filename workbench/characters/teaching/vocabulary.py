"""Reads a vocabulary: the states that a character can be in, and the actions that it can take."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import tomli_w

from workbench.characters.poses import POSE_KEYS, Repertoire, read_pose, read_rest
from workbench.characters.teaching.learner import Choices
from workbench.characters.teaching.planning import Movement
from workbench.errors import InputError, not_found
from workbench.formats.section import TomlSection, parse_toml
from workbench.resources import resource_folder

DEFAULT_FILE = resource_folder("sample_data") / "characters" / "conversation.toml"
TURNS, DISTANCE = ("his turn", "her turn"), "distance"
"""A class of state may follow the partner's turn, the character's turn, or their distance."""
_ROLES = ("speaks", "listens", "does neither")
_CONDITIONS = ("at ease", "unhappy", "very near", "near", "a little way off", "far", "very far")
DISPLAY_NAMES = {
    "his turn": "the partner's turn",
    "his mood": "the partner's mood",
    "her turn": "the character's turn",
    "point at him": "point at the partner",
    "hold him off": "hold the partner off",
    **{f"he {role}": f"the partner {role}" for role in _ROLES},
    **{f"she {role}": f"the character {role}" for role in _ROLES},
    **{f"he is {condition}": f"the partner is {condition}" for condition in _CONDITIONS},
}
"""The text to show for the default vocabulary's names, which stay as keys in projects and games."""
CLIP_CLASS = "animation"
"""This is the one class of action of a character that plays its avatar's own clips."""
MOST_CHOICES, LONGEST_CLIP_NAME = 60, 1000
_MOST_CLASSES, _CLIP_NAME_IN_WORDS = 8, 60
_FIRST_CLIP = re.compile(r"^\[\[clips\]\]", re.MULTILINE)
AllowedChoices = Mapping[int, Choices]
"""The choices that are allowed in some classes of action, by the index of the class."""


def _index(kind: str, name: str, names: Sequence[str]) -> int:
    """Return the index of `name` in `names`, or else among the names that are shown for them."""
    shown = [DISPLAY_NAMES.get(stored, stored) for stored in names]
    if name not in (*names, *shown):
        raise not_found(kind, name, shown)
    return names.index(name) if name in names else shown.index(name)


@dataclass(frozen=True)
class Classes:
    """The named classes that make up a state or an action.

    Attributes:
        names: The name of each class.
        choices: The names of the choices in each class.
    """

    names: tuple[str, ...]
    choices: tuple[tuple[str, ...], ...]

    @property
    def sizes(self) -> Choices:
        """The number of choices in each class."""
        return tuple(map(len, self.choices))

    def named(self, chosen: Sequence[int]) -> dict[str, str]:
        """Convert a state or an action from indices to names.

        Args:
            chosen: The index of a choice in each class.

        Returns:
            The name of each choice, by the name of its class.
        """
        return {n: row[c] for n, row, c in zip(self.names, self.choices, chosen, strict=True)}

    def place_of(self, name: str) -> int:
        """Find a class by its name.

        Args:
            name: The name of the class, as it is stored or as the page shows it.

        Returns:
            Its index.
        """
        return _index("class", name, self.names)

    def numbered(self, named: Mapping[str, str]) -> dict[int, int]:
        """Convert some choices from names to indices.

        Args:
            named: The name of a choice, by the name of its class.

        Returns:
            The index of each choice, by the index of its class.
        """
        if not isinstance(named, Mapping):
            raise InputError(f"Give choices by their class, as a dict (found {named!r:.60}).")
        found = {}
        for name, choice in named.items():
            index = self.place_of(name)
            found[index] = _index(f"choice of {name}", choice, self.choices[index])
        return found

    def recalled(self, named: Mapping[str, str]) -> Choices | None:
        """Convert a stored state or action to indices, although the vocabulary may have changed.

        Args:
            named: The name of each choice, by the name of its class.

        Returns:
            The index of a choice in each class. A class that was added since gets its first choice.
            The result is None if a choice no longer exists, or if one class has gone and another
            has come, since that may be a renamed class.
        """
        if not (set(named) <= set(self.names) or set(named) >= set(self.names)):
            return None
        pairs = zip(self.names, self.choices, strict=True)
        try:
            return tuple(choices.index(named.get(name, choices[0])) for name, choices in pairs)
        except ValueError:
            return None


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The states and actions of a taught character, as read from a TOML file.

    Attributes:
        text: The file's text.
        states: The classes of state.
        actions: The character's classes of action. With `clips`, there is one, which lists them.
        posed: The classes of action that are poses. They are the partner's, and without `clips`
            the character's too.
        clips: Whether each of the avatar's clips that the character plays loops, by its name.
        repertoire: The pose for each choice of `posed`.
        words: The phrase that describes each choice of action, by class.
        shows: What the partner may do in each choice of state, by class.
        rules: What the hand-written rules let the character do in each choice of state, by class.
        follows: The index of the class of state that follows each turn, and the distance.
        metres: The distance that each choice of distance stands for.
        movement: How stepping changes the distance, or None if no action is a step.
    """

    text: str
    states: Classes
    actions: Classes
    posed: Classes
    clips: Mapping[str, bool]
    repertoire: Repertoire
    words: tuple[tuple[str, ...], ...]
    shows: tuple[tuple[AllowedChoices, ...], ...]
    rules: tuple[tuple[AllowedChoices, ...], ...]
    follows: Mapping[str, int]
    metres: tuple[float, ...]
    movement: Movement | None

    display_names = DISPLAY_NAMES

    @classmethod
    def parse(cls, text: str, file: Path) -> "Vocabulary":
        """Read and check a vocabulary.

        Args:
            text: The vocabulary as TOML. docs/reference/vocabularies.md lists the keys.
            file: The path to name in error messages.

        Returns:
            The vocabulary.
        """
        top = TomlSection.parse(text, file, ("rest", "states", "actions", "clips"))
        state_keys = ("shows", "rule", "metres")
        states, state_groups, situations = _read_classes(top, "states", ("follows",), state_keys)
        posed, _, moves = _read_classes(top, "actions", (), ("words", "step", *POSE_KEYS))
        clips, clip_words = _read_clips(top, posed)
        actions = Classes((CLIP_CLASS,), (tuple(clips),)) if clips else posed
        follows: dict[str, int] = {}
        for index, group in enumerate(state_groups):
            if "follows" in group.content:
                what = group.choice("follows", (*TURNS, DISTANCE))
                if follows.setdefault(what, index) != index:
                    raise group.error("follows", f"is {what!r}, as an earlier class's is.")
                if what != DISTANCE and len(situations[index]) != 3:
                    raise group.error("choices", "must be three: speaking, listening and neither.")
        spots = situations[follows[DISTANCE]] if DISTANCE in follows else []
        metres = tuple(spot.number("metres", 0.5, 4) for spot in spots)
        for spot, (nearer, further) in zip(spots[1:], pairwise(metres), strict=True):
            if further <= nearer:
                raise spot.error("metres", "must be more than the one before.")
        shows, rules = (
            tuple(tuple(_read_allowed(one, key, own, posed) for one in row) for row in situations)
            for key, own in (("shows", posed), ("rule", actions))
        )
        poses = tuple(tuple(read_pose(one, one.text("name")) for one in row) for row in moves)
        words = tuple(
            tuple(one.text("words", one.text("name"), 80) for one in row) for row in moves
        )
        repertoire = Repertoire(read_rest(top), poses)
        movement = _read_movement(moves, follows.get(DISTANCE), len(metres))
        if clips:
            words, movement = (clip_words,), None
        classes = states, actions, posed
        return cls(
            text, *classes, clips, repertoire, words, shows, rules, follows, metres, movement
        )


def with_clips(text: str, clips: Mapping[str, bool]) -> str:
    """Return a vocabulary's text with other clips, given as whether each loops, by its name.

    A clip that the vocabulary already has keeps its `words`.
    """
    content = parse_toml("The vocabulary", text)
    old = {table["name"]: table for table in content.pop("clips", [])}
    kept = _FIRST_CLIP.split(text)[0]
    # Cutting the text keeps its comments, but is right only if the clips are what it ends with.
    if parse_toml("The vocabulary", kept) != content:
        kept = tomli_w.dumps(content)
    tables = (old.get(name, {}) | {"name": name, "loop": loop} for name, loop in clips.items())
    return kept.rstrip() + "\n" + "".join(f"\n[[clips]]\n{tomli_w.dumps(one)}" for one in tables)


def shortened(clip_name: str) -> str:
    """Return a clip's name in quotation marks for a sentence, without its middle if it is long."""
    half = _CLIP_NAME_IN_WORDS // 2
    is_long = len(clip_name) > _CLIP_NAME_IN_WORDS
    return f"“{clip_name[:half]}…{clip_name[-half:]}”" if is_long else f"“{clip_name}”"


def _read_clips(top: TomlSection, posed: Classes) -> tuple[dict[str, bool], tuple[str, ...]]:
    """Return whether each clip loops, by its name, and the phrase that describes each."""
    clips, words = {}, []
    for table in top.sections("clips", ("name", "loop", "words"), needed=False, most=MOST_CHOICES):
        # A game plays the clip by this name, so it is not trimmed.
        table.text("name", most=LONGEST_CLIP_NAME)
        if (name := table.content["name"]) in clips:
            raise table.error("name", f"is {name!r}, as an earlier one is. Remove one.")
        clips[name] = table.flag("loop")
        words.append(table.text("words", f"play {shortened(name)}", 80))
    if clips and CLIP_CLASS in posed.names:
        raise top.error("actions", f"has a class called {CLIP_CLASS}, as the clips are. Rename it.")
    return clips, tuple(words)


def _read_classes(
    top: TomlSection, key: str, class_keys: Sequence[str], choice_keys: Sequence[str]
) -> tuple[Classes, list[TomlSection], list[list[TomlSection]]]:
    """Read the classes under `key`, and return them with the classes' and the choices' tables."""
    groups = top.sections(key, ("name", "choices", *class_keys), needed=True, most=_MOST_CLASSES)
    keys = ("name", *choice_keys)
    choices = [group.sections("choices", keys, needed=True, most=MOST_CHOICES) for group in groups]
    return Classes(_read_names(groups), tuple(map(_read_names, choices))), groups, choices


def _read_names(sections: Sequence[TomlSection]) -> tuple[str, ...]:
    """Return the name in each table, and refuse a name that is used twice."""
    names = tuple(section.text("name", most=60) for section in sections)
    for index, section in enumerate(sections):
        if names[index] in names[:index]:
            raise section.error("name", f"is {names[index]!r}, as an earlier one is. Change one.")
    return names


def _read_allowed(
    choice: TomlSection, key: str, actions: Classes, posed: Classes
) -> AllowedChoices:
    """Read the choices of `actions` that a choice of state allows under `key`.

    Rules for the `posed` classes are passed over if the character plays clips instead.
    """
    if key not in choice.content:
        return {}
    section, allowed = choice.section(key, {*actions.names, *posed.names}), {}
    for name in (name for name in section.content if name in actions.names):
        known = actions.choices[index := actions.place_of(name)]
        if not (wanted := section.texts(name)) or not set(wanted) <= set(known):
            raise section.error(name, f"must list some of: {', '.join(known)}.")
        allowed[index] = tuple(map(known.index, wanted))
    return allowed


def _read_movement(
    moves: list[list[TomlSection]], along: int | None, count: int
) -> Movement | None:
    """Return the transition that the actions' `step` keys describe, or None if there are none.

    `along` is the index of the class of state that holds the distance, and `count` is its size.
    """
    found = None
    for index, row in enumerate(moves):
        steps = tuple(round(one.number("step", -1, 1, 0)) for one in row)
        if stepping := next((one for one, step in zip(row, steps, strict=True) if step), None):
            if found or along is None:
                problem = "can be in one class only, and needs a state that follows the distance."
                raise stepping.error("step", problem)
            found = Movement(along, count - 1, index, steps)
    return found
