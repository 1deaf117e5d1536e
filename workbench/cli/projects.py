"""The commands that make, pack, merge and restore a project, and erase a participant."""

from argparse import Namespace

from workbench.errors import InputError, listing, quote_path
from workbench.progress import Progress
from workbench.project.plurals import counted
from workbench.project.project import RECEPTION, Project


def new(options: Namespace, progress: Progress) -> str:
    """Make a project, either empty or filled with a sample."""
    sample = RECEPTION if options.reception else options.sample
    project = Project.create(options.project, rate=options.rate, sample=sample, progress=progress)
    if sample:
        return f"Made {project.path}, with {len(project.recordings)} simulated recordings."
    command = f"workbench import {quote_path(options.project)} PATH"
    return f"Made {project.path}. Add recordings with: {command}"


def pack(options: Namespace, progress: Progress) -> str:
    """Write a project as one zip."""
    project = Project.open(options.project)
    missing = project.pack(options.out, video=options.with_video, progress=progress)
    lacking = f" It lacks {counted(len(missing), 'missing or damaged file')}." * bool(missing)
    return f"Wrote {options.out}. Unzip it anywhere, and open the folder.{lacking}"


def restore(options: Namespace, progress: Progress) -> str:
    """Put a backup in the place of a damaged database."""
    return str(Project.restore(options.project))


def merge(options: Namespace, progress: Progress) -> str:
    """Add the labels from other copies of a project."""
    report = Project.open(options.project).merge_labels(options.copies, progress=progress)
    return "\n".join([f"Added {counted(report.added, 'span')}.", *report.notes])


def erase(options: Namespace, progress: Progress) -> str:
    """Erase a participant. Without `--for-good`, fail with a list of what would be erased."""
    project = Project.open(options.project)
    erasure = project.erase_participant(options.participant, dry_run=not options.for_good)
    if not erasure.recordings:
        return "\n".join(erasure.notes)
    videos = f"{counted(erasure.videos, 'video')}, " * bool(erasure.videos)
    what = f"{listing(erasure.recordings, 40)}, {videos}and {counted(erasure.edits, 'label edit')}"
    notes = "".join(f"\n{note}" for note in erasure.notes)
    if erasure.models:
        titles = ", ".join(erasure.models)
        notes = (
            f"\nThese models were trained on them. Train again, then delete them: {titles}.{notes}"
        )
    if not options.for_good:
        raise InputError(
            f"This would erase {what}, and cannot be undone. Add --for-good to do it.{notes}"
        )
    return (
        f"Erased {what}.{notes}\n"
        "The project's own backups were made again. Exports and other copies are not changed."
    )
