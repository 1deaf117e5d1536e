"""Finds the models that saw a participant, and takes the participant out of their descriptions."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from workbench.detectors.model import model_title
from workbench.detectors.training_set import DAMAGE_NOTE
from workbench.project.storage.recording_rows import Listing


def models_that_saw(connection: sqlite3.Connection, theirs: Sequence[Listing]) -> dict[int, str]:
    """Return the models' titles by their ids."""
    marks: dict[str, set[object]] = {
        "people": {found.participant for found in theirs},
        "digests": {found.digest for found in theirs},
        "keys": {found.key for found in theirs},
    }
    return {
        key: model_title(key, name)
        for key, name, info in connection.execute("SELECT id, name, info FROM models ORDER BY id")
        if any(own & set(json.loads(info).get(field, ())) for field, own in marks.items())
    }


def forget_in_models(
    connection: sqlite3.Connection, theirs: Sequence[Listing], others: Sequence[Listing]
) -> None:
    """The models keep their weights, but nothing that names the participant."""
    seen = models_that_saw(connection, theirs)
    for key, text in connection.execute("SELECT id, info FROM models").fetchall():
        info = json.loads(text)
        if key in seen:
            info |= _without(info, theirs, others)
        # This note names recordings that the model did not see, perhaps by an earlier name.
        info["notes"] = [
            "Some recordings were damaged, and were left out."
            if note.startswith(DAMAGE_NOTE)
            else note
            for note in info.get("notes", ())
        ]
        connection.execute("UPDATE models SET info = ? WHERE id = ?", (json.dumps(info), key))


def _without(
    info: dict[str, Any], theirs: Sequence[Listing], others: Sequence[Listing]
) -> dict[str, Any]:
    """List only what is known to be someone else's, as theirs may be there under an old name."""
    keys, digests = set(info.get("keys", ())), set(info["digests"])

    def was_seen(found: Listing) -> bool:
        return (
            found.key in keys
            if keys
            else found.digest in digests or found.name in info["recordings"]
        )

    kept = {found.key: found for found in others if was_seen(found)}
    used = [
        (key, digest, kept[key].participant)
        for key, digest, _ in info.get("used", ())
        if key in kept
    ]
    gone = [found for found in theirs if was_seen(found)]
    other_digests = {found.digest for found in others} | {digest for _, digest, _ in used}
    return {
        "people": sorted({found.participant for found in kept.values()}),
        "recordings": sorted({found.name for found in kept.values()}),
        "digests": sorted(digests & other_digests),
        "keys": sorted(keys & kept.keys()),
        "used": used,
        "saw_erased": True,
        "erased_people": info.get("erased_people", 0) + 1,
        "erased_recordings": info.get("erased_recordings", 0) + len(gone),
    }
