"""Merges the labels from other copies of a project into it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.errors import InputError, StorageError, listing
from workbench.labels.attitude import EVENT
from workbench.progress import Progress, with_progress
from workbench.project.conversions import path_list
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_import import Merge, import_spans
from workbench.project.labelling.merging import (
    ProjectCopy,
    copy_titles,
    corrections_to_keep,
    find_changes,
)
from workbench.project.maintenance.packing import project_folder
from workbench.project.storage.folder import open_database
from workbench.project.storage.stores import Stores


def merge_labels(stores: Stores, projects: Any, progress: Progress) -> ImportReport:
    """Add what the annotators changed in other copies of a project, which are folders or zips."""
    stores.database.check_writable()
    paths = list(dict.fromkeys(Path(path).resolve() for path in path_list(projects)))
    if missing := [str(path) for path in paths if not path.exists()]:
        raise StorageError(f"There is no project at {listing(missing)}, so nothing was merged.")
    copies, notes = {}, []
    for path, title in with_progress(
        list(zip(paths, copy_titles(paths), strict=True)), "Reading", progress
    ):
        with project_folder(path) as folder:
            copies[title] = ProjectCopy(Stores(open_database(folder, read_only=True)), stores)
        if left_out := sorted(copies[title].left_out):
            notes.append(f"{title}: left out recordings that are not here: {listing(left_out)}.")
    for attitude in (one for copy in copies.values() for one in copy.attitudes.values()):
        own = {name.casefold(): known for name, known in stores.attitudes.items()}
        if (same := own.get(attitude.name.casefold())) is None:
            stores.attitudes.save(attitude)
        elif (same.kind == EVENT) != (attitude.kind == EVENT):
            raise InputError(
                f"{same.name} is of the kind {same.kind} here, and {attitude.kind} in a copy. "
                "Rename one of them, and merge again."
            )
    found = find_changes(ProjectCopy(stores, stores), copies)
    added, withdrawn = found.added, found.withdrawn
    if not added and not withdrawn:
        return ImportReport(0, 0, (*notes, "They have no labels that this project lacks."))
    merge = Merge(withdrawn, lambda: corrections_to_keep(ProjectCopy(stores, stores), found))
    report = import_spans(stores, added, add_values=True, merge=merge)
    annotators = listing(dict.fromkeys(span.annotator for span in added + withdrawn), 40)
    return replace(report, notes=(f"Annotators: {annotators}.", *notes, *report.notes))
