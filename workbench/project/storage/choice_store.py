"""The choices that the pages remember for each attitude, such as the Train button's recipe."""

import json
from collections.abc import Mapping
from typing import Any

from workbench.project.storage.database import Database


def load_choices(database: Database, attitude: int) -> dict[str, Any]:
    """Return the saved choices of the attitude with this id, by name."""
    query = "SELECT name, value FROM choices WHERE attitude = ?"
    rows = database.rows_if_table("choices", query, attitude)
    return {name: json.loads(value) for name, value in rows}


def save_choices(database: Database, attitude: int, choices: Mapping[str, Any]) -> None:
    """Save some choices of the attitude with this id, and delete those whose value is None."""
    with database.writing("choices") as connection:
        for name, value in choices.items():
            key = attitude, name
            connection.execute("DELETE FROM choices WHERE attitude = ? AND name = ?", key)
            if value is not None:
                row = *key, json.dumps(value)
                connection.execute("INSERT INTO choices VALUES (?, ?, ?)", row)
