"""Stores each attitude's triggers and scores.

A stored rule refers to a value by its index, so that the value can be renamed.
"""

import json
from collections.abc import Iterable

from workbench.errors import StorageError
from workbench.live.rules import Rule, checked_rules, rules_from_json, rules_to_json
from workbench.project.storage.stores import Stores


def load_rules(stores: Stores, attitude: str) -> tuple[Rule, ...]:
    """Return an attitude's saved triggers and scores."""
    key, definition = stores.attitudes.find(attitude)
    values = definition.values
    rows = stores.database.rows_if_table("rules", "SELECT rules FROM rules WHERE attitude = ?", key)
    try:
        return rules_from_json(
            rule | {"when": values[rule["when"]]} if isinstance(rule["when"], int) else rule
            for rule in (json.loads(rows[0][0]) if rows else [])
        )
    except (ValueError, LookupError, TypeError) as error:
        raise StorageError(f"The saved triggers are damaged. Set them again. {error}") from error


def save_rules(stores: Stores, attitude: str, rules: Iterable[Rule]) -> None:
    """Check triggers and scores, and save them in the place of all of an attitude's."""
    key, definition = stores.attitudes.find(attitude)
    values = definition.values
    stored = [
        rule | {"when": values.index(rule["when"])} if rule["when"] in values else rule
        for rule in rules_to_json(checked_rules(rules, values, definition.kind))
    ]
    with stores.database.writing("attitudes") as connection:
        connection.execute("REPLACE INTO rules VALUES (?, ?)", (key, json.dumps(stored)))
