"""Each attitude's triggers and scores. They refer to a value by its place, so it can be renamed."""

import json
from collections.abc import Sequence

from workbench.errors import StorageError
from workbench.live.rules import Rule, described, rules_from
from workbench.project.storage.database import Database


def load_rules(database: Database, attitude: int, values: Sequence[str]) -> tuple[Rule, ...]:
    rows = database.rows_if_table("rules", "SELECT rules FROM rules WHERE attitude = ?", attitude)
    try:
        return rules_from(
            rule | {"when": values[rule["when"]]} if isinstance(rule["when"], int) else rule
            for rule in (json.loads(rows[0][0]) if rows else [])
        )
    except (ValueError, LookupError, TypeError) as error:
        raise StorageError(f"The saved triggers are damaged. Set them again. {error}") from error


def save_rules(
    database: Database, attitude: int, values: Sequence[str], rules: Sequence[Rule]
) -> None:
    stored = [
        rule | {"when": values.index(rule["when"])} if rule["when"] in values else rule
        for rule in described(rules)
    ]
    with database.writing("attitudes") as connection:
        connection.execute("REPLACE INTO rules VALUES (?, ?)", (attitude, json.dumps(stored)))
