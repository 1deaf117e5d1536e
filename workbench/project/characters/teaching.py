"""Opens a project's taught characters, which learn from ratings."""

import os
from collections.abc import Mapping, Sequence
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
    vocabulary: PathLike | Sequence[str] | Mapping[str, str] | None = None,
    seed: int | None = None,
) -> "TaughtCharacter":
    """Return a new or saved character, and save the options that are given. See `Project.teach`."""
    from workbench.characters.teaching.vocabulary import DEFAULT_FILE, Vocabulary, with_clips
    from workbench.project.characters.own_clips import AVATAR, POSES, chosen_clips
    from workbench.project.characters.taught_character import TaughtCharacter

    store, name = stores.characters, checked_name("character", name)
    check_seed(seed or 0)
    if not isinstance(settings or {}, Mapping):
        raise InputError(f"Give the settings as a dict (found {settings!r:.60}).")
    old = store.find(name) or StoredCharacter(name, "factored", {}, 0, read_toml_text(DEFAULT_FILE))
    old_settings = old.settings if learner in (None, old.learner) else {}
    text, source = old.vocabulary, Path("The character's vocabulary")
    if isinstance(vocabulary, str | os.PathLike) and vocabulary not in (AVATAR, POSES):
        text, source = read_toml_text(Path(vocabulary)), Path(Path(vocabulary).name)
    elif vocabulary is not None:
        earlier = Vocabulary.parse(text, source).clips
        text = with_clips(text, chosen_clips(stores, vocabulary, earlier))
    character = StoredCharacter(
        name,
        learner or old.learner,
        dict(old_settings if settings is None else settings),
        old.seed if seed is None else int(seed),
        text,
    )
    taught = TaughtCharacter(stores, character, Vocabulary.parse(text, source))
    if any(given is not None for given in (learner, settings, vocabulary, seed)):
        store.save(character)
    return taught
