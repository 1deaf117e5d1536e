"""Opens a project's taught characters, which learn from ratings."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError, check_seed, checked_name
from workbench.formats.files import PathLike
from workbench.formats.section import read_toml_text
from workbench.project.storage.character_store import StoredCharacter
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    from workbench.project.characters.taught_character import TaughtCharacter


def open_character(
    stores: Stores,
    name: str,
    learner: str | None = None,
    settings: Mapping[str, Any] | None = None,
    vocabulary: PathLike | None = None,
    seed: int | None = None,
) -> "TaughtCharacter":
    """Return a new or saved character, and save the options that are given. See `Project.teach`."""
    from workbench.characters.teaching.vocabulary import DEFAULT_FILE, Vocabulary
    from workbench.project.characters.taught_character import TaughtCharacter

    store, name = stores.characters, checked_name("character", name)
    check_seed(seed or 0)
    if not isinstance(settings or {}, Mapping):
        raise InputError(f"Give the settings as a dict (found {settings!r:.60}).")
    old = store.find(name) or StoredCharacter(name, "factored", {}, 0, read_toml_text(DEFAULT_FILE))
    old_settings = old.settings if learner in (None, old.learner) else {}
    character = StoredCharacter(
        name,
        learner or old.learner,
        dict(old_settings if settings is None else settings),
        old.seed if seed is None else int(seed),
        old.vocabulary if vocabulary is None else read_toml_text(Path(vocabulary)),
    )
    source = Path(Path(vocabulary).name if vocabulary else "The character's vocabulary")
    taught = TaughtCharacter(store, character, Vocabulary.parse(character.vocabulary, source))
    if any(given is not None for given in (learner, settings, vocabulary, seed)):
        store.save(character)
    return taught
