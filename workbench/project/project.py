"""`Project`: everything that a page or a command does, as calls that a script can make too."""

import os
from pathlib import Path
from typing import Self

from workbench.errors import StorageError, not_found, warn
from workbench.formats.files import PathLike
from workbench.progress import Progress, silent
from workbench.project.capture.journalled_recording import recover
from workbench.project.capture.studies import StudyCalls
from workbench.project.characters.crowds import CrowdCalls
from workbench.project.characters.posture_coding import AudienceCalls
from workbench.project.characters.teaching import TeachingCalls
from workbench.project.labelling.annotators import AnnotatorCalls
from workbench.project.maintenance.erasing import CUT_SHORT, finish_erasure
from workbench.project.maintenance.restoring import (
    Restoration,
    accept_older_database,
    adopt_newer_files,
    restore,
)
from workbench.project.maintenance.sharing import CareCalls
from workbench.project.modelling.explaining import InsightCalls
from workbench.project.modelling.guidance import GuideCalls
from workbench.project.storage.backups import keep_backups
from workbench.project.storage.folder import DEFAULT_RATE, new_database, open_database
from workbench.project.storage.scratch import remove_abandoned

RECEPTION = "reception"
READ_ONLY = "WORKBENCH_READ_ONLY"


class Project(
    CrowdCalls,
    GuideCalls,
    InsightCalls,
    AnnotatorCalls,
    StudyCalls,
    TeachingCalls,
    AudienceCalls,
    CareCalls,
):
    """One folder of recordings, labels and models. Get one from `open` or `create`.

    Every change is on disk when its call returns, and any number of processes may have the
    project open. `recordings`, `attitudes` and `models` are mappings by name.
    """

    def __repr__(self) -> str:
        return f"<Project {self.title}: {len(self.recordings)} recordings, at {self.path}>"

    @classmethod
    def open(cls, path: PathLike, *, read_only: bool = False) -> Self:
        """A live recording that a crash cut short is added now, and marked `partial`.

        With `read_only`, or WORKBENCH_READ_ONLY in the environment, every change is refused.
        """
        read_only = read_only or bool(os.environ.get(READ_ONLY))
        project = cls(open_database(Path(path).expanduser(), read_only))
        if not project.read_only:
            project._recover()
        return project

    @staticmethod
    def restore(path: PathLike) -> Restoration:
        """Put the newest sound backup in the place of a project's damaged or missing database.

        Recordings and models that are newer than the backup are adopted again. A sound database
        stays as it is, unless it is older than its backup. The result says what was done, and how
        many edits were lost.
        """
        if os.environ.get(READ_ONLY):
            raise StorageError("The project is open read-only, so it cannot be restored from here.")
        return restore(Path(path).expanduser())

    @classmethod
    def create(
        cls,
        path: PathLike,
        *,
        rate: float = DEFAULT_RATE,
        sample: bool | str = False,
        progress: Progress = silent,
    ) -> Self:
        """Make a project whose models run at `rate` Hz: empty, or with the simulated `sample`.

        `sample="reception"` is the one with several people.
        """
        if isinstance(sample, str) and sample != RECEPTION:
            raise not_found("sample", sample, [RECEPTION])
        with new_database(Path(path).expanduser(), rate) as database:
            if sample:
                from workbench.simulation.reception.sample import simulate_reception
                from workbench.simulation.study import simulate_study

                project = cls(database)
                study = simulate_reception() if sample == RECEPTION else simulate_study(0, progress)
                project._add_study(study, progress)
                with database.writing() as connection:
                    connection.execute("UPDATE project SET title = ?", (study.title,))
        return cls.open(path)

    def _recover(self) -> None:
        """Finish what a crash left undone, and start keeping backups."""
        self._opening_warning = accept_older_database(self._database)
        if self._opening_warning:
            warn(self._opening_warning)
        adopt_newer_files(self._database)
        keep_backups(self._database)
        if (notes := finish_erasure(self._database)) is not None:
            warn(" ".join([CUT_SHORT, *notes]))
            self._finished_an_erasure = True
        remove_abandoned(self.path)
        recover(self)
