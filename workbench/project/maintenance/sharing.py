"""`Project`'s calls that hand it on, join others' labels to it, and erase a participant."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.errors import listing, warn
from workbench.formats.files import PathLike, check_place
from workbench.progress import Progress, each, silent
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_import import Merge
from workbench.project.labelling.merging import Copy, changes, corrections_to_keep, titles
from workbench.project.maintenance.erasing import Erasure, erase
from workbench.project.maintenance.packing import describe_missing, pack, project_folder
from workbench.project.storage.folder import open_database
from workbench.project.storage.stores import Stores, as_list


class CareCalls(Stores):
    _finished_an_erasure = False
    """Whether opening the project finished an erasure that had been cut short."""
    _opening_warning = ""
    """What the pages say if opening the project found its database to be older than its backup."""

    def pack(self, path: PathLike, *, progress: Progress = silent) -> list[Path]:
        """Write the project as a `.zip`, to unzip and open elsewhere.

        Return the files that were left out because they are missing or damaged, and warn of them.
        """
        check_place(path, [".zip"])
        if missing := pack(self, Path(path), progress):
            warn(describe_missing(self, missing))
        return missing

    def participants(self) -> list[str]:
        """Return everyone who can be erased, including those whose recordings were removed."""
        return sorted({found.participant for found in self.recordings.with_removed()})

    def erase_participant(self, participant: str, *, dry_run: bool = False) -> Erasure:
        """Delete their recordings, labels and label history for good. It cannot be undone.

        Their removed recordings go too, and the project's backups are made afresh.
        """
        return erase(self._database, participant, not dry_run, self._finished_an_erasure)

    def models_to_retrain(self) -> list[str]:
        """Those that saw someone who has been erased."""
        described = (model for name in self.attitudes for model in self.models.described(name))
        return [model.title for model in described if model.saw_erased]

    def merge_labels(
        self, projects: PathLike | Iterable[PathLike], *, progress: Progress = silent
    ) -> ImportReport:
        """Add each annotator's own labels from other copies of this project: folders or zips.

        Only what a copy has changed is taken. Where different people have used one name, each
        gets their copy's name too. This project's own edits stay in force, unless a copy had them
        and changed them.
        """
        self._database.check_writable()
        paths = list(dict.fromkeys(Path(path).resolve() for path in as_list(projects)))
        copies, notes = {}, []
        for path, title in each(list(zip(paths, titles(paths), strict=True)), "Reading", progress):
            with project_folder(path) as folder:
                copies[title] = Copy(Stores(open_database(folder, read_only=True)), self)
            if left := sorted(copies[title].left_out):
                notes.append(f"{title}: left out recordings that are not here: {listing(left)}.")
        for attitude in (one for copy in copies.values() for one in copy.attitudes.values()):
            if attitude.name.casefold() not in map(str.casefold, self.attitudes):
                self.attitudes.save(attitude)
        found = changes(Copy(self, self), copies)
        added, withdrawn = found.added, found.withdrawn
        if not added and not withdrawn:
            return ImportReport(0, 0, (*notes, "They have no labels that this project lacks."))
        merge = Merge(withdrawn, lambda: corrections_to_keep(Copy(self, self), found))
        report = self._import_spans(added, add_values=True, merge=merge)
        who = listing(dict.fromkeys(span.annotator for span in added + withdrawn), 40)
        return replace(report, notes=(f"Annotators: {who}.", *notes, *report.notes))
