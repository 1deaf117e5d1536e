"""The commands that pack, merge and restore a project, and erase a participant."""

from argparse import Namespace

from workbench.cli.wording import counted
from workbench.errors import InputError, listing
from workbench.progress import Progress
from workbench.project.project import Project


def pack(options: Namespace, progress: Progress) -> str:
    missing = Project.open(options.project).pack(options.out, progress=progress)
    lacking = f" It lacks {counted(len(missing), 'missing or damaged file')}." * bool(missing)
    return f"Wrote {options.out}. Unzip it anywhere, and open the folder.{lacking}"


def restore(options: Namespace, progress: Progress) -> str:
    return str(Project.restore(options.project))


def merge(options: Namespace, progress: Progress) -> str:
    report = Project.open(options.project).merge_labels(options.copies, progress=progress)
    return "\n".join([f"Added {counted(report.added, 'span')}.", *report.notes])


def erase(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.project)
    found = project.erase_participant(options.participant, dry_run=not options.for_good)
    if not found.recordings:
        return "\n".join(found.notes)
    what = f"{listing(found.recordings, 40)}, and {counted(found.edits, 'label edit')}"
    notes = "".join(f"\n{note}" for note in found.notes)
    if found.models:
        titles = ", ".join(found.models)
        notes = f"\nThese models saw them. Train again, then delete them: {titles}.{notes}"
    if not options.for_good:
        raise InputError(
            f"This would erase {what}, and cannot be undone. Add --for-good to do it.{notes}"
        )
    return (
        f"Erased {what}.{notes}\n"
        "The project's own backups were made afresh. Exports and other copies are not touched."
    )
