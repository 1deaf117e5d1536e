"""Lists the steps of an attitude's label history, and restores the labels of an earlier step."""

from numbers import Integral
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError
from workbench.project.conversions import as_frame
from workbench.project.storage.recording_rows import IS_PRESENT
from workbench.project.storage.schema import later_columns
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


def label_history(stores: Stores, attitude: str) -> "pd.DataFrame":
    """Return a row for each step, undo and redo of an attitude's labels, the latest first."""
    key, definition = stores.attitudes.find(attitude)
    with stores.database.reading() as connection:
        # A mark says more than `edit` does. The edits that a merge kept are part of the merge.
        mark = later_columns(connection, "history", "mark")
        steps = connection.execute(
            "SELECT step, max(revision), author, at, CASE origin WHEN 'kept' THEN 'merge' "
            f"WHEN 'edit' THEN coalesce({mark}, 'edit') ELSE origin END, "
            'name, actor, start, "end", value, count(*), count(DISTINCT recording) '
            "FROM history JOIN recordings ON id = recording "
            f"WHERE attitude = ? AND {IS_PRESENT} GROUP BY step",
            (key,),
        ).fetchall()
    rows: list[tuple[Any, ...]] = []
    details = {}
    for step, revision, author, at, origin, *where, value, spans, recordings in steps:
        label = None if value is None or spans > 1 else definition.values[value]
        details[step] = (*(where if recordings == 1 else [None] * 4), label, spans)
        rows.append((revision, at, author, origin, *details[step]))
    query = "SELECT revision, at, author, action, step FROM history WHERE action != 'edit'"
    rows += [
        (*row, *details[step]) for *row, step in stores.database.rows(query) if step in details
    ]
    columns = "revision at author action recording actor start end value spans"
    return as_frame(sorted(rows, key=lambda row: -row[0]), columns.split())


def restore_labels(stores: Stores, attitude: str, revision: int, annotator: str | None) -> int:
    """Save the edits that bring back the labels of `revision`, and return how many there were."""
    key, _ = stores.attitudes.find(attitude)
    with stores.database.writing("labels") as connection:
        with stores.labels.reading() as history:
            latest = history.revision
            if not (isinstance(revision, Integral) and 0 <= revision <= latest):
                raise InputError(f"A revision is from 0 to {latest} (found {revision!r}).")
            edits = history.edits_to_restore(key, revision)
        stores.labels.write(connection, edits, stores.annotator(annotator), "restore")
    return len(edits)
