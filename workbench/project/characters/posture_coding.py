"""`Project`'s calls for coding listeners' postures on the timeline."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.characters.audience.codes import CODES, STEP_SECONDS, seated
from workbench.errors import InputError
from workbench.labels.history import Subject
from workbench.labels.pieces import UNLABELLED, values_at
from workbench.project.labelling.labels import LabelCalls

if TYPE_CHECKING:
    import pandas as pd

ATTITUDES = {part: f"posture: {part}" for part in CODES}


class AudienceCalls(LabelCalls):
    def add_posture_attitudes(self) -> None:
        """One for each part of the posture code, unless it is here already."""
        for (part, name), poses in zip(ATTITUDES.items(), seated().classes, strict=True):
            if name not in self.attitudes:
                self.add_attitude(name, [pose.name for pose in poses[: len(CODES[part])]])

    def coded_postures(self) -> "pd.DataFrame":
        """A corpus's `postures.csv`: every 2 s that one annotator has coded, gaze or not."""
        import pandas as pd

        from workbench.characters.audience.corpus import coded

        listings, tables = self.recordings.listings(), []
        known = all(name in self.attitudes for name in ATTITUDES.values())
        keys = [self.attitudes.find(name)[0] for name in ATTITUDES.values()] if known else []
        with self._labels.reading() as history:
            subjects = [
                Subject(name, who) for name, found in listings.items() for who in found.people
            ]
            for subject in subjects if known else ():
                found = listings[subject.recording]
                times = np.arange(0, found.duration, STEP_SECONDS)
                alone = len(found.people) == 1
                about = {
                    "talk": found.name,
                    "member": found.participant if alone else subject.actor,
                    "time": times,
                }
                tracks = [history.tracks(key, subject) for key in keys]
                for coder in tracks[0]:
                    parts = {
                        p: values_at(own.get(coder, ()), times)
                        for p, own in zip(CODES, tracks, strict=True)
                    }
                    whole = np.all(
                        [own != UNLABELLED for p, own in parts.items() if p != "gaze"], axis=0
                    )
                    tables.append(pd.DataFrame(about | parts | {"coder": coder})[whole])
        if not sum(map(len, tables)):
            raise InputError(
                "No moment is labelled for head, arms, torso and legs by one annotator. "
                "Add the posture attitudes, and label those four."
            )
        return coded(pd.concat(tables, ignore_index=True))
