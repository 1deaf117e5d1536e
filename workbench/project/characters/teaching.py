"""`Project`'s calls for characters who learn from ratings."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError, check_seed, checked_name, not_found
from workbench.formats.files import PathLike
from workbench.formats.section import read_toml_text
from workbench.project.storage.character_store import Character, CharacterStore
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    from workbench.project.characters.taught_character import TaughtCharacter


class TeachingCalls(Stores):
    def characters(self) -> list[str]:
        """Those who have been taught here, oldest first."""
        return CharacterStore(self._database).names()

    def last_taught(self) -> str | None:
        """Return the character who was rated last or, if none has a rating, made last."""
        return CharacterStore(self._database).last_taught()

    def teach(
        self,
        name: str = "My character",
        *,
        learner: str | None = None,
        settings: Mapping[str, Any] | None = None,
        vocabulary: PathLike | None = None,
        seed: int | None = None,
    ) -> "TaughtCharacter":
        """Start on a character, or go on with one. What is given is kept as hers from now on.

        Her ratings stay whatever else changes, and the `learner` is fitted to them afresh.
        """
        from workbench.characters.teaching.vocabulary import USUAL_FILE, Vocabulary
        from workbench.project.characters.taught_character import TaughtCharacter

        store, name = CharacterStore(self._database), checked_name("character", name)
        check_seed(seed or 0)
        if not isinstance(settings or {}, Mapping):
            raise InputError(f"Give the settings as a dict (found {settings!r:.60}).")
        old = store.find(name) or Character(name, "factored", {}, 0, read_toml_text(USUAL_FILE))
        character = Character(
            name,
            learner or old.learner,
            dict(
                (old.settings if learner in (None, old.learner) else {})
                if settings is None
                else settings
            ),
            old.seed if seed is None else int(seed),
            old.vocabulary if vocabulary is None else read_toml_text(Path(vocabulary)),
        )
        source = Path(Path(vocabulary).name if vocabulary else "Her vocabulary")
        pupil = TaughtCharacter(store, character, Vocabulary.parse(character.vocabulary, source))
        if any(given is not None for given in (learner, settings, vocabulary, seed)):
            store.save(character)
        return pupil

    def rename_character(self, character: str, name: str) -> None:
        self._having(character).rename(character, checked_name("character", name))

    def remove_character(self, character: str) -> None:
        """With all her ratings, for good."""
        self._having(character).remove(character)

    def _having(self, character: str) -> CharacterStore:
        if character not in (names := self.characters()):
            raise not_found("character", character, names)
        return CharacterStore(self._database)
