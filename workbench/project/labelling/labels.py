"""`Project`'s calls on attitudes and labels."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from workbench.errors import InputError, WorkbenchError, case_warnings, listing, not_found, warn
from workbench.formats.annotations.elan import eaf_bytes
from workbench.formats.delimited import write_table
from workbench.formats.files import PathLike, check_place
from workbench.formats.label_table import labels_frame
from workbench.formats.outputs import write_output
from workbench.labels.attitude import DEFAULT_VALUES, Attitude
from workbench.labels.history import Subject
from workbench.labels.pieces import MARKS
from workbench.labels.spans import Span
from workbench.motion.recording import choose_person
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_import import checked_spans, seconds_covered
from workbench.project.importing.label_reading import LabelOptions, LabelPreview, LabelReading
from workbench.project.labelling import editing
from workbench.project.labelling.overview import label_overview
from workbench.project.storage.label_store import annotator_or_default
from workbench.project.storage.stores import Stores, as_list

if TYPE_CHECKING:
    import pandas as pd


class LabelCalls(Stores):
    def add_attitude(self, name: str, values: Sequence[str] = DEFAULT_VALUES) -> None:
        self.attitudes.save(Attitude(name, values))

    def change_attitude(
        self, attitude: str, *, name: str | None = None, values: Sequence[str] | None = None
    ) -> None:
        """Rename an attitude, rename its values where they stand, or add values at the end."""
        key, old = self.attitudes.find(attitude)
        new = Attitude(old.name if name is None else name, old.values if values is None else values)
        self.attitudes.save(new, key)

    def label(
        self,
        recording: str,
        attitude: str,
        start: float,
        end: float,
        value: str | None,
        *,
        annotator: str | None = None,
        actor: str | None = None,
        mark: str = "",
        rough: bool = False,
    ) -> None:
        """Give `start` up to `end` seconds a value, or clear it with None.

        Labelling `low` or `high` makes the attitude if it is new, and is no likely misspelling.
        `mark` may be `blind`, or `test` to keep the stretch from all training. A clear with
        either mark removes only the annotator's own labels. A `rough` label may be wrong in places,
        so it is never a correction, which a model follows frame by frame.
        """
        changes = [(start, end, value)]
        self.edit(
            recording, attitude, changes, annotator=annotator, actor=actor, mark=mark, rough=rough
        )

    def edit(
        self,
        recording: str,
        attitude: str,
        changes: Sequence[editing.Change],
        *,
        annotator: str | None = None,
        actor: str | None = None,
        continues: int | None = None,
        mark: str = "",
        rough: bool = False,
        keep_sighted: bool = False,
    ) -> int:
        """Make several changes as one step to undo. Gives the step, which `continues` can join.

        With `keep_sighted`, a blind clear also spares the annotator's own labels that were not
        made blind. The page uses it, since blind mode hides those too.
        """
        if mark and mark not in MARKS:
            raise not_found("mark", mark, MARKS)
        found, annotator = self.recordings.listing(recording), annotator_or_default(annotator)
        subject = Subject(recording, choose_person(recording, found.people, actor))
        if attitude not in self.attitudes and self._is_new_attitude(attitude, changes):
            editing.check_changes(changes, Attitude(attitude), found)
            self.add_attitude(attitude)
        key, described = self.attitudes.find(attitude)
        editing.check_changes(changes, described, found)

        def predicted() -> np.ndarray | None:
            model = self.models.latest(attitude)
            if model is None:
                return None
            return model.decision(self.probabilities(model, recording, actor=actor))

        with self._labels.reading() as history:
            # A step that grows is judged against what was there before it began.
            before = history.pieces(key, subject, revision=continues and continues - 1)
            if annotator not in history.annotators:
                for text in case_warnings(
                    "annotator", [*history.annotators, annotator], [annotator]
                ):
                    warn(text)
        edits = editing.as_edits(changes, key, described, subject, annotator)
        if mark:
            edits = [editing.with_mark(edit, mark, keep_sighted) for edit in edits]
        elif not rough:
            edits = editing.with_corrections_marked(edits, before, self.rate, predicted)
        return self._labels.append(edits, annotator, continues)

    def undo(self, annotator: str | None = None) -> list[editing.Reversed]:
        """Take back the annotator's latest step. Gives its changes; none if there was no step."""
        edits = self._labels.reverse("undo", annotator_or_default(annotator))
        return editing.as_reversed(edits, self.attitudes.by_id())

    def redo(self, annotator: str | None = None) -> list[editing.Reversed]:
        edits = self._labels.reverse("redo", annotator_or_default(annotator))
        return editing.as_reversed(edits, self.attitudes.by_id())

    def can(
        self, action: Literal["undo", "redo"], annotator: str | None = None, *, mark: str = ""
    ) -> bool:
        """With a `mark`, only if the step is of labels that have it."""
        with self._labels.reading() as history:
            step = history.next_step(action, annotator_or_default(annotator))
            return step is not None and all(mark in ("", e.mark) for e in history.edits_of(step))

    def labels(
        self,
        attitude: str | None = None,
        *,
        recording: str | None = None,
        annotator: str | None = None,
    ) -> "pd.DataFrame":
        """The spans in force, or one annotator's own, as the Labels table."""
        return self._table(self.spans(attitude, recording=recording, annotator=annotator))

    def spans(
        self,
        attitude: str | None = None,
        *,
        recording: str | None = None,
        annotator: str | None = None,
    ) -> list[Span]:
        """The rows of `labels`, by attitude, recording, person and time."""
        if recording is not None:
            self.recordings.listing(recording)
        with self._labels.reading() as history:
            found = (
                self.attitudes.by_id()
                if attitude is None
                else dict([self.attitudes.find(attitude)])
            )
            return [
                Span(*subject, a.name, p.start, p.end, a.values[p.value], p.annotator, p.mark)
                for key, a in found.items()
                for subject in sorted(history.subjects(key))
                if recording in (None, subject.recording)
                for p in history.pieces(key, subject, annotator=annotator)
            ]

    def import_labels(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        recording: str | None = None,
        annotator: str | None = None,
        add_values: bool = False,
        **options: Any,
    ) -> ImportReport:
        """Add labels from tables, ELAN, BORIS, Praat or Audacity, as one step to undo.

        `recording` and `annotator` stand in where a file names none, and `recording` also leaves
        out other recordings' rows. New attitudes are made; new values need `add_values`. Options:

        - `source`: the file's own name for `recording`, where it has several.
        - `attitude`, `actor`: for labels that name none.
        - `tiers`: only these, each to an attitude, or to a dict of attitude, actor and annotator.
        - `offset`: seconds to add. `time_unit`: `s` or `ms`, for a table that does not say.
        - `gaps`: `unlabelled`, `low` between spans, or `low-throughout` the recording.
        - `label_columns`: of a log, whose `rate` is needed if it counts frames.
        """
        reading = self._reading({**options, "recording": recording})
        spans = reading.spans([Path(path) for path in as_list(paths)])
        report = self._import_spans(spans, annotator, add_values)
        return replace(
            report, notes=(*reading.notes, *report.notes), warnings=tuple(reading.warnings)
        )

    def preview_labels(
        self, paths: PathLike | Iterable[PathLike], *, add_values: bool = False, **options: Any
    ) -> LabelPreview:
        """What `import_labels` would add, or the `problem` that it would raise."""
        reading, spans, problem = self._reading(options), list[Span](), ""
        warnings: list[str] = []
        try:
            read = reading.spans([Path(path) for path in as_list(paths)])
            spans, _, warnings = checked_spans(
                read, reading.listings, reading.attitudes, add_values
            )
            if covered := seconds_covered(spans, self.attitudes, self._labels):
                warnings.append(f"This would change {covered:,.1f} s that has other labels.")
        except WorkbenchError as error:
            problem = str(error)
        return LabelPreview(
            spans,
            problem,
            reading.notes,
            reading.warnings + warnings,
            reading.tiers,
            list(reading.sources),
        )

    def _reading(self, options: dict[str, Any]) -> LabelReading:
        for name in options:
            if name not in (known := [field.name for field in fields(LabelOptions)]):
                raise not_found("option", name, known, most=len(known))
        if options.get("recording") is not None:
            self.recordings.listing(options["recording"])
        return LabelReading(
            self.recordings.listings(), dict(self.attitudes), LabelOptions(**options)
        )

    def export_labels(self, path: PathLike, *, recording: str | None = None) -> int:
        """Write the labels in force as `.csv`, `.tsv` or ELAN's `.eaf`. Gives how many."""
        check_place(path, [".csv", ".tsv", ".eaf"])
        if Path(path).suffix.lower() != ".eaf":
            table = self._table([*self._covered_tests(recording), *self.spans(recording=recording)])
            write_table(table, path)
            return len(table)
        spans = self.spans(recording=recording)
        names = [recording] if recording else sorted({span.recording for span in spans})
        if len(names) != 1:
            have = f"{listing(names)} have labels" if names else "none has labels"
            raise InputError(
                f"An ELAN file holds one recording, and {have}. Name one with --recording."
            )
        values = {attitude.name: attitude.values for attitude in self.attitudes.values()}
        # ELAN counts in whole milliseconds, and allows no span of none.
        spans = [span for span in spans if round(span.end * 1000) > round(span.start * 1000)]
        write_output(Path(path), eaf_bytes(names[0], spans, values))
        return len(spans)

    def label_overview(self, attitude: str, by: str | None = "stage") -> "pd.DataFrame":
        """Minutes labelled and each value's share, by stage, batch, participant or recording.

        With `by=None`, one row for them all.
        """
        values, listings = self.attitudes[attitude].values, self.recordings.listings()
        return label_overview(self.spans(attitude), values, listings, by)

    def _table(self, spans: list[Span]) -> "pd.DataFrame":
        several = any(len(found.people) > 1 for found in self.recordings.listings().values())
        return labels_frame(spans, with_actor=several)

    def _covered_tests(self, recording: str | None) -> list[Span]:
        """Test labels under later edits. Without them, an export's moments would be trained on."""
        with self._labels.reading() as history:
            return [
                Span(*who, a.name, p.start, p.end, a.values[p.value], p.annotator, p.mark)
                for key, a in self.attitudes.by_id().items()
                for who in sorted(history.subjects(key))
                if recording in (None, who.recording)
                for p in history.test_set(key, who)
                if p not in history.pieces(key, who)
            ]

    def _is_new_attitude(self, name: str, changes: Sequence[editing.Change]) -> bool:
        alike = get_close_matches(
            str(name).lower(), [a.lower() for a in self.attitudes], cutoff=0.8
        )
        return not alike and all(change[-1] in DEFAULT_VALUES for change in changes)
