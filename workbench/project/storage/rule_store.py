"""Stores each attitude's triggers and scores.

A stored rule refers to a value by its index, so that the value can be renamed.
"""

import json
from collections.abc import Sequence

from workbench.errors import StorageError
from workbench.live.rules import Rule, rules_from_json, rules_to_json
from workbench.project.storage.database import Database


def load_rules(database: Database, attitude: int, values: Sequence[str]) -> tuple[Rule, ...]:
    """Return the rules of the attitude with this id, given the current names of its values."""
    rows = database.rows_if_table("rules", "SELECT rules FROM rules WHERE attitude = ?", attitude)
    try:
        return rules_from_json(
            rule | {"when": values[rule["when"]]} if isinstance(rule["when"], int) else rule
            for rule in (json.loads(rows[0][0]) if rows else [])
        )
    except (ValueError, LookupError, TypeError) as error:
        raise StorageError(f"The saved triggers are damaged. Set them again. {error}") from error


def save_rules(
    database: Database, attitude: int, values: Sequence[str], rules: Sequence[Rule]
) -> None:
    """Replace all the rules of the attitude with this id."""
    stored = [
        rule | {"when": values.index(rule["when"])} if rule["when"] in values else rule
        for rule in rules_to_json(rules)
    ]
    with database.writing("attitudes") as connection:
        connection.execute("REPLACE INTO rules VALUES (?, ?)", (attitude, json.dumps(stored)))
