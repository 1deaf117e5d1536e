"""Finds the models that saw a participant, and takes the participant out of their descriptions."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from workbench.detectors.model import model_title
from workbench.detectors.training_set import DAMAGE_NOTE
from workbench.project.storage.model_store import set_model_info
from workbench.project.storage.recording_rows import Listing

_NAMELESS_NOTE = "Some recordings were damaged, and were left out."


def models_that_saw(connection: sqlite3.Connection, theirs: Sequence[Listing]) -> dict[int, str]:
    """Return the titles, by id, of the models that were trained on any of these recordings."""
    identifiers: dict[str, set[object]] = {
        "people": {listing.participant for listing in theirs},
        "digests": {listing.digest for listing in theirs},
        "keys": {listing.key for listing in theirs},
    }
    return {
        key: model_title(key, name)
        for key, name, info in connection.execute("SELECT id, name, info FROM models ORDER BY id")
        if any(own & set(json.loads(info).get(field, ())) for field, own in identifiers.items())
    }


def forget_in_models(
    connection: sqlite3.Connection, theirs: Sequence[Listing], others: Sequence[Listing]
) -> None:
    """Remove a participant from every model's description. The weights do not change.

    `theirs` are the participant's recordings, and `others` are all the rest.
    """
    seen = models_that_saw(connection, theirs)
    for key, text in connection.execute("SELECT id, info FROM models").fetchall():
        info = json.loads(text)
        if key in seen:
            info |= _fields_without(info, theirs, others)
        # The note on damage names recordings that the model did not see, perhaps by an old name.
        notes = info.get("notes", ())
        info["notes"] = [_NAMELESS_NOTE if note.startswith(DAMAGE_NOTE) else note for note in notes]
        set_model_info(connection, key, info)


def _fields_without(
    info: dict[str, Any], theirs: Sequence[Listing], others: Sequence[Listing]
) -> dict[str, Any]:
    """Return the fields of a model's description that change when a participant is erased.

    They list only what is known to be someone else's, because the participant's recordings may be
    in the description under old names.
    """
    keys, digests = set(info.get("keys", ())), set(info["digests"])

    def was_seen(listing: Listing) -> bool:
        if keys:
            return listing.key in keys
        return listing.digest in digests or listing.name in info["recordings"]

    kept = {listing.key: listing for listing in others if was_seen(listing)}
    old_used = info.get("used", ())
    used = [(key, digest, kept[key].participant) for key, digest, _ in old_used if key in kept]
    gone = [listing for listing in theirs if was_seen(listing)]
    other_digests = {listing.digest for listing in others} | {digest for _, digest, _ in used}
    return {
        "people": sorted({listing.participant for listing in kept.values()}),
        "recordings": sorted({listing.name for listing in kept.values()}),
        "digests": sorted(digests & other_digests),
        "keys": sorted(keys & kept.keys()),
        "used": used,
        "saw_erased": True,
        "erased_people": info.get("erased_people", 0) + 1,
        "erased_recordings": info.get("erased_recordings", 0) + len(gone),
    }
