"""`Project`'s calls on who labelled what, and when."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.quick import QUICK
from workbench.errors import InputError
from workbench.evaluation.folds import answers_of, fit_folds, score_answers, split
from workbench.evaluation.windows import Moment
from workbench.features.registry import feature_set
from workbench.labels.agreement import cohens_kappa, krippendorffs_alpha
from workbench.labels.differences import differences
from workbench.labels.history import Subject
from workbench.labels.pieces import BLIND, TEST, UNLABELLED, Piece, values_at
from workbench.labels.spans import Span
from workbench.motion.recording import choose_person
from workbench.motion.resampling import frame_times
from workbench.progress import Progress, silent
from workbench.project.labelling.blind_codes import blind_codes
from workbench.project.modelling.guidance import as_frame
from workbench.project.storage.label_store import annotator_or_default
from workbench.project.storage.recording_rows import IS_PRESENT
from workbench.project.storage.schema import later_columns
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Agreement:
    """Krippendorff's `alpha` over all, Cohen's kappa for the `pairs`, and their `differences`."""

    annotators: list[str]
    alpha: float
    pairs: "pd.DataFrame"
    differences: "pd.DataFrame"


class AnnotatorCalls(Stores):
    def annotators(self, attitude: str) -> list[str]:
        """Those who have judgements of their own."""
        return sorted({name for tracks in self._tracks(attitude).values() for name in tracks})

    def annotator_spans(
        self, attitude: str, recording: str, *, actor: str | None = None
    ) -> dict[str, list[Span]]:
        """Each annotator's own judgements of one person."""
        (key, described), people = (
            self.attitudes.find(attitude),
            self.recordings.listing(recording).people,
        )
        who = Subject(recording, choose_person(recording, people, actor))
        with self._labels.reading() as history:
            tracks = history.tracks(key, who)
        return {
            name: [
                Span(*who, attitude, p.start, p.end, described.values[p.value], name, p.mark)
                for p in pieces
            ]
            for name, pieces in tracks.items()
        }

    def blind_list(self, attitude: str) -> "pd.DataFrame":
        """Return the recordings in blind mode's order: `code`, `recording` and `annotators`.

        A code comes from the recording's content, so it is the same for every annotator and in
        every copy of the project, and it reveals nothing. `annotators` counts those who have
        labelled the recording.
        """
        import pandas as pd

        labelled = self._annotators_by_recording(attitude)
        codes = blind_codes(self.recordings.listings().values())
        rows = [(code, name, len(labelled.get(name, ()))) for name, code in codes.items()]
        return pd.DataFrame(rows, columns=["code", "recording", "annotators"])

    def agreement(self, attitude: str) -> Agreement:
        """Frame by frame, where at least two have labelled. Differences come longest first."""
        import pandas as pd

        tracks, values = self._tracks(attitude), self.attitudes[attitude].values
        names = sorted({name for own in tracks.values() for name in own})
        shared = {subject: own for subject, own in tracks.items() if len(own) > 1}
        frames = [np.full((len(names), 0), UNLABELLED)]
        for subject, own in shared.items():
            times = frame_times(self.recordings.listing(subject.recording).duration, self.rate)
            frames.append(np.array([values_at(own.get(name, []), times) for name in names]))
        said = dict(zip(names, table := np.hstack(frames), strict=True))
        pairs = [
            (
                a,
                b,
                both.sum() / self.rate / 60,
                np.mean((said[a] == said[b])[both]),
                cohens_kappa(said[a], said[b]),
            )
            for a, b in combinations(names, 2)
            if (both := (said[a] != UNLABELLED) & (said[b] != UNLABELLED)).any()
        ]
        moments = [
            Moment(*subject, start, end, f"{a}: {values[first]}; {b}: {values[second]}")
            for subject, own in shared.items()
            for a, b in combinations(own, 2)
            for start, end, first, second in differences(own[a], own[b])
            if first is not None and second is not None
        ]
        return Agreement(
            names,
            krippendorffs_alpha(table),
            pd.DataFrame(pairs, columns=["first", "second", "minutes", "same", "kappa"]),
            as_frame(sorted(moments, key=lambda m: m.start - m.end), Moment),
        )

    def compare_annotators(
        self, attitude: str, first: str, second: str, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """The `quick` model of each one's labels (rows), scored on each one's (columns), by F1.

        Scores are on unseen people. `same answer` is the share of frames on which the two agree.
        """
        import pandas as pd

        if first == second:
            raise InputError("Name two different annotators.")
        social = feature_set("social")
        sets = {
            name: self._examples.training_set(
                attitude, social, annotator=name, accepted=False, progress=progress
            )[0]
            for name in (first, second)
        }
        folds = {
            name: fit_folds(own, QUICK, split(own), progress=progress) for name, own in sets.items()
        }
        said = {(by, on): answers_of(sets[on], folds[by]) for by in sets for on in sets}
        scores = {
            on: [score_answers(sets[on], said[by, on]).headline for by in sets] for on in sets
        }
        same = {
            e.subject: np.equal(*(said[by, on][e.subject].values for by in (first, second)))[
                e.tracked
            ]
            for on in sets
            for e in sets[on].examples
        }
        table = pd.DataFrame(scores, pd.Index(list(sets), name="model of"))
        return table.assign(**{"same answer": np.concatenate(list(same.values())).mean()})

    def label_history(self, attitude: str) -> "pd.DataFrame":
        """A row for each step, undo and redo, the latest first. `go_back` takes its `revision`."""
        import pandas as pd

        key, described = self.attitudes.find(attitude)
        with self._database.reading() as connection:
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
            label = None if value is None or spans > 1 else described.values[value]
            details[step] = (*(where if recordings == 1 else [None] * 4), label, spans)
            rows.append((revision, at, author, origin, *details[step]))
        reversals = "SELECT revision, at, author, action, step FROM history WHERE action != 'edit'"
        rows += [
            (*row, *details[step])
            for *row, step in self._database.rows(reversals)
            if step in details
        ]
        columns = "revision at author action recording actor start end value spans"
        return pd.DataFrame(sorted(rows, key=lambda row: -row[0]), columns=columns.split())

    def go_back(self, attitude: str, revision: int, *, annotator: str | None = None) -> int:
        """Put an attitude's labels as they were at `revision`, as one more step that can be undone.

        0 is before any. Gives how many edits that took.
        """
        key, _ = self.attitudes.find(attitude)
        with self._database.writing("labels") as connection:
            with self._labels.reading() as history:
                if not (isinstance(revision, Integral) and 0 <= revision <= history.revision):
                    raise InputError(
                        f"A revision is from 0 to {history.revision} (found {revision!r})."
                    )
                edits = history.way_back(key, revision)
            self._labels.write(connection, edits, annotator_or_default(annotator), "restore")
        return len(edits)

    def _annotators_by_recording(self, attitude: str) -> dict[str, dict[str, bool]]:
        """Return who has labelled each recording, and whether they labelled any of it blind."""
        found: dict[str, dict[str, bool]] = defaultdict(dict)
        for subject, tracks in self._tracks(attitude).items():
            own = found[subject.recording]
            for name, pieces in tracks.items():
                own[name] = own.get(name, False) or any(p.mark in (BLIND, TEST) for p in pieces)
        return found

    def _tracks(self, attitude: str) -> dict[Subject, dict[str, list[Piece]]]:
        key, _ = self.attitudes.find(attitude)
        with self._labels.reading() as history:
            return {who: history.tracks(key, who) for who in sorted(history.subjects(key))}
