"""`Project`: everything that a page or a command does, as methods that a script can call too.

This file holds the interface and its documentation, in sections by subject. A method that needs
more than a few lines calls a function in one of the subpackages, and passes it the `Stores`.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from workbench.characters.attention import GazeStyle
from workbench.detectors.model import Model
from workbench.detectors.registry import DEFAULT_RECIPE, RecipeLike, as_recipe
from workbench.errors import InputError, StorageError, checked_name, not_found, warn
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.contender import Contender, contenders
from workbench.evaluation.explaining import RoomCheck
from workbench.evaluation.learning_curve import LearningCurve
from workbench.evaluation.parallel import Workers
from workbench.evaluation.scoring import DetectorScore
from workbench.features.inventory import combined
from workbench.features.registry import feature_set
from workbench.formats.files import PathLike, check_output_path
from workbench.games.engines import PackageReport
from workbench.labels.attitude import DEFAULT_VALUES, STATE, Attitude
from workbench.labels.spans import Span
from workbench.live.rules import Rule
from workbench.live.server import Server
from workbench.logs.mapping import LogMapping, MappingLike
from workbench.logs.readers.sources import Source
from workbench.motion.axes import axes_named
from workbench.motion.recording import CHARACTER, Metadata, Recording
from workbench.progress import Progress, silent
from workbench.project import packaging
from workbench.project.capture import journalled_recording, scenario_files
from workbench.project.capture.stream_capture import Capture
from workbench.project.characters import crowds, posture_coding, teaching
from workbench.project.characters.crowds import ModelOrWeights
from workbench.project.conversions import (
    as_frame,
    as_list,
    list_or_none,
    optional_list,
    path_list,
    without_nones,
)
from workbench.project.importing import exports, imports
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_reading import LabelPreview
from workbench.project.importing.recording_import import RecordingImport
from workbench.project.labelling import annotators, editing, guidance, labels, overview, revisions
from workbench.project.labelling.annotators import Agreement
from workbench.project.maintenance import checkup, erasing, merging_copies, packing, restoring
from workbench.project.modelling import examples, explaining, exporting, models, scoring
from workbench.project.modelling.correction_effect import CorrectionEffect, correction_effect
from workbench.project.modelling.cross_validation import Scorer
from workbench.project.modelling.feature_choice import (
    asked_features,
    chosen_features,
    with_tracked_parts,
)
from workbench.project.modelling.feature_inputs import missing_input, signal_choices
from workbench.project.modelling.feature_table import feature_table
from workbench.project.modelling.inventory import inventories
from workbench.project.modelling.models import saved_model
from workbench.project.modelling.triggers import preview_rules
from workbench.project.plurals import counted
from workbench.project.storage import backups, choice_store, rule_store, scratch
from workbench.project.storage.database import Database
from workbench.project.storage.folder import DEFAULT_RATE, new_database, open_database
from workbench.project.storage.schema import Topic
from workbench.project.storage.stores import Stores
from workbench.project.summary import project_html
from workbench.project.world import avatars, heatmap_tables, level_fitting, levels, objects, videos
from workbench.project.world import zones as zone_store
from workbench.project.world.videos import SHOW_VIDEO, Video
from workbench.project.world.zone_times import zone_times
from workbench.world.avatar import Avatar
from workbench.world.heatmaps import CELL_METRES
from workbench.world.level import Level
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

    from workbench.detectors.paper.environment import ReplayEnv
    from workbench.project.characters.taught_character import TaughtCharacter

    LabelFiles: TypeAlias = PathLike | pd.DataFrame | Iterable[PathLike | pd.DataFrame]

RECEPTION = "reception"
READ_ONLY = "WORKBENCH_READ_ONLY"
_DEFAULT_GAZE = GazeStyle()


class Project:
    """One folder of recordings, labels and models. Get one from `Project.open` or `Project.create`.

    Every change is on disk when its call returns, and any number of processes may have the project
    open. A mistake raises a subclass of `WorkbenchError`, whose message says what to do.

    Slow methods take `progress`, a function that is called with an object whose attributes are the
    `task` and the `fraction` done. It can raise `Cancelled`, and then nothing is saved.

    Args:
        database: The project's open database. `open` and `create` supply it.

    Attributes:
        path: The project's folder.
        title: The name that the pages show, which is usually the folder's.
        rate: The frames a second at which the project's models run.
        recordings: A read-only mapping from a name to a `Recording`.
        attitudes: A read-only mapping from a name to an attitude, which has `name` and `values`.
        models: A read-only mapping from a name to a `Model`, oldest first. A model without a name
            is a draft, and is listed as `draft-N`.

    Example:
        >>> project = Project.create("my-sample", sample=True)
        >>> project.label("P01_S2", "engagement", 12.0, 30.5, "high")
        >>> model = project.train("engagement")
        >>> project.score(model).to_frame()
    """

    # ---- Opening and creating ----

    def __init__(self, database: Database) -> None:
        if not isinstance(database, Database):
            raise InputError("Use Project.open(path), or Project.create(path) for a new one.")
        self._stores = stores = Stores(database)
        self.path, self.title, self.rate = stores.path, stores.title, stores.rate
        self.recordings = stores.recordings
        self.attitudes = stores.attitudes
        self.models = stores.models
        self._shows_video: bool | None = None
        self._finished_an_erasure = False
        """Whether opening the project finished an erasure that had been cut short."""
        self._opening_warning = ""
        """What the pages say if opening the project found its database older than its backup."""

    def __repr__(self) -> str:
        recordings = counted(len(self.recordings), "recording")
        return f"<Project {self.title}: {recordings}, at {self.path}>"

    def _repr_html_(self) -> str:
        return project_html(self._stores)

    @classmethod
    def open(cls, path: PathLike, *, read_only: bool = False) -> Self:
        """Open an existing project.

        If a crash interrupted a live recording, opening the project saves the part that was
        recorded, with `partial` in its metadata.

        Args:
            path: The project's folder.
            read_only: Whether to refuse every change. Setting the environment variable
                WORKBENCH_READ_ONLY does the same.

        Returns:
            The project.

        Example:
            >>> project = Project.open("my-study")
        """
        read_only = read_only or bool(os.environ.get(READ_ONLY))
        project = cls(open_database(Path(path).expanduser(), read_only))
        if not project.read_only:
            project._recover()
        return project

    @classmethod
    def create(
        cls,
        path: PathLike,
        *,
        rate: float = DEFAULT_RATE,
        sample: bool | str = False,
        title: str | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Create a project, and open it.

        Args:
            path: The folder to create it in.
            rate: The frames a second at which its models will run.
            sample: False for an empty project, True for a simulated study with labels, or
                "reception" for a simulated reception desk with several people.
            title: What the pages call it. By default this is the folder's name.
            progress: A function that receives progress reports.

        Returns:
            The new project.

        Example:
            >>> project = Project.create("my-sample", sample=True)
        """
        if isinstance(sample, str) and sample != RECEPTION:
            raise not_found("sample", sample, [RECEPTION])
        title = None if title is None else checked_name("project", title)
        with new_database(Path(path).expanduser(), rate) as database:
            if sample:
                from workbench.simulation.reception.sample import simulate_reception
                from workbench.simulation.study import simulate_study

                study = simulate_reception() if sample == RECEPTION else simulate_study(0, progress)
                imports.import_study(Stores(database), study, progress)
                title = title or study.title
            if title:
                with database.writing() as connection:
                    connection.execute("UPDATE project SET title = ?", (title,))
        return cls.open(path)

    def _recover(self) -> None:
        """Finish what a crash left undone, and start keeping backups."""
        database = self._stores.database
        self._opening_warning = restoring.accept_older_database(database)
        if self._opening_warning:
            warn(self._opening_warning)
        restoring.adopt_newer_files(database)
        backups.keep_backups(database)
        if (notes := erasing.finish_erasure(database)) is not None:
            warn(" ".join([erasing.CUT_SHORT, *notes]))
            self._finished_an_erasure = True
        scratch.remove_abandoned(self.path)
        journalled_recording.recover_recordings(self._stores)

    @property
    def read_only(self) -> bool:
        """Whether the project refuses every change."""
        return self._stores.database.read_only

    def change_counts(self) -> dict[Topic, int]:
        """Return counters that tell whether any process has changed the project.

        Returns:
            A count for each kind of content, such as `recordings`, `labels` or `models`. It rises
            whenever that content changes.
        """
        return self._stores.database.changes()

    # ---- Recordings ----

    def import_recordings(
        self,
        paths: "PathLike | Source | Iterable[PathLike | Source] | Mapping[str, pd.DataFrame]",
        *,
        axes: str | None = None,
        mapping: MappingLike = None,
        index: "PathLike | pd.DataFrame | None" = None,
        details: Mapping[str, Metadata] | None = None,
        sensor_height: float | None = None,
        sensor_tilt: float | None = None,
        replace: bool = False,
        add_values: bool = False,
        keep: str | Sequence[str] | None = None,
        progress: Progress = silent,
    ) -> ImportReport:
        """Add recordings from plain tables or games' logs. If one fails, none is added.

        Args:
            paths: One or more files, folders or zips, or a dict of DataFrames by recording name.
            axes: The logs' coordinate system: `openxr`, `unity`, `unreal`, `godot`, `threejs`,
                `z_up`, `kinect` or `azure_kinect`. A game's log needs it, unless the project
                remembers it from an earlier log with the same columns.
            mapping: How to read the logs' columns, as a TOML file or a dict of its keys. It also
                answers the importer's questions. For example, `{"head": "Tracker1"}` says which
                tracker is the head.
            index: A file or DataFrame of metadata, such as the participant, with a row for each
                recording.
            details: A dict of metadata for each log, keyed by the log's name. The metadata key
                `name` gives the recording another name.
            sensor_height: A Kinect's height above the floor, in metres.
            sensor_tilt: A Kinect's upward tilt, in degrees.
            replace: Whether a new recording may replace an existing recording that has the same
                name but different poses. The existing labels are kept.
            add_values: Whether a mapping's label columns may add values to an attitude.
            keep: Further columns to keep as signals, such as `heart_rate`, or `gaze`, or `all`.
            progress: A function that receives progress reports.

        Returns:
            How many recordings were added, with notes, warnings and what was guessed.

        Example:
            >>> project.import_recordings("logs/", axes="unity", index="participants.csv")
            >>> project.import_recordings({"walk": frame}, axes="unity")
        """
        given = LogMapping.of(
            mapping, axes=axes, sensor_height=sensor_height, sensor_tilt=sensor_tilt, keep=keep
        )
        job = RecordingImport(self._stores, given, details or {}, replace, add_values)
        return job.run(paths, index, progress)

    def add_recordings(
        self, recordings: Recording | Iterable[Recording], *, replace: bool = False
    ) -> None:
        """Add recordings that are already in memory. If one fails, none is added.

        Args:
            recordings: One or more recordings.
            replace: Whether a new recording may replace an existing recording that has the same
                name but different poses. The existing labels are kept.
        """
        several = [recordings] if isinstance(recordings, Recording) else recordings
        self._stores.warn_of_participant_case(self.recordings.add(several, replacing=replace))

    def rename_recording(self, recording: str, name: str) -> None:
        """Rename a recording. It keeps its labels, and models still know that they have seen it.

        Args:
            recording: The recording's current name.
            name: Its new name.
        """
        self.recordings.rename(recording, name)

    def set_recording_metadata(
        self, recording: str, /, **metadata: str | float | bool | None
    ) -> None:
        """Change some of a recording's metadata, and keep the rest.

        Args:
            recording: The recording's name.
            **metadata: The new `participant`, `stage` or any other field. None removes a field.

        Example:
            >>> project.set_recording_metadata("walk", participant="P01", stage=None)
        """
        self.recordings.describe(recording, metadata)
        if "participant" in metadata:
            self._stores.warn_of_participant_case([recording])

    def remove_recordings(self, recordings: str | Iterable[str]) -> None:
        """Take recordings and their labels out of use, until `restore_recording` puts them back.

        Args:
            recordings: One or more recordings' names.
        """
        self.recordings.remove(as_list(recordings))

    def removed_recordings(self) -> list[str]:
        """List the removed recordings, and the poses that imports have replaced.

        Returns:
            The names that `restore_recording` and `purge_recordings` take.
        """
        return list(self.recordings.removed())

    def restore_recording(self, recording: str) -> str:
        """Put back a removed recording with its labels, or the poses that an import replaced.

        Args:
            recording: A name from `removed_recordings`.

        Returns:
            The recording's name, with a number added if another recording has taken the old one.
        """
        return self.recordings.put_back(recording)

    def purge_recordings(self, recordings: str | Iterable[str]) -> None:
        """Delete the poses of removed recordings permanently, to free disk space.

        Their labels still return if the same files are imported again.

        Args:
            recordings: One or more names from `removed_recordings`.
        """
        self.recordings.purge(as_list(recordings))

    def export_recordings(
        self,
        path: PathLike,
        recordings: str | Sequence[str] | None = None,
        *,
        progress: Progress = silent,
    ) -> int:
        """Write recordings as plain tables, with an index of their metadata.

        Args:
            path: A `.zip` file, or a new or empty folder.
            recordings: One or more recordings' names. By default, all of them.
            progress: A function that receives progress reports.

        Returns:
            How many recordings were written. Damaged ones are skipped, with a warning.
        """
        names = as_list(self.recordings if recordings is None else recordings)
        return exports.export_recordings(self._stores, Path(path), names, progress)

    # ---- Attitudes ----

    def add_attitude(
        self,
        name: str,
        values: Sequence[str] = DEFAULT_VALUES,
        *,
        kind: str = STATE,
        sided: bool = False,
    ) -> None:
        """Add an attitude, which is something to label and detect, such as engagement.

        Args:
            name: The attitude's name.
            values: The values that its labels can have. A model's `probability` is the probability
                of the last value.
            kind: `state` for something that lasts, `scale` for a state whose values are in order,
                or `event` for gestures. An event attitude also gets the first value `none`. If you
                give no `values`, an event attitude has a single event, which is named after the
                attitude.
            sided: Whether left and right differ, as between "swipe left" and "swipe right".
                Otherwise a model of movement also learns from each example's mirror image.

        Example:
            >>> project.add_attitude("mood", ["sad", "neutral", "happy"])
            >>> project.add_attitude("gesture", ["nod", "shake", "wave"], kind="event")
        """
        self.attitudes.save(Attitude(name, values, kind, sided))

    def change_attitude(
        self,
        attitude: str,
        *,
        name: str | None = None,
        values: Sequence[str] | None = None,
        kind: str | None = None,
        sided: bool | None = None,
    ) -> None:
        """Rename an attitude, rename its values, or add values. Its labels and models are updated.

        Args:
            attitude: The attitude's current name.
            name: Its new name, if that changes.
            values: All its values, if any change. A value can be renamed in its position or added
                at the end, but not moved or removed.
            kind: `state` or `scale`, to change from one to the other. A scale's values are in the
                order listed. If every value starts with a number, as in `2 mid`, the numbers give
                the order.
            sided: Whether left and right differ, if that changes. See `add_attitude`.
        """
        key, old = self.attitudes.find(attitude)
        changes: dict[str, Any] = {"name": name, "values": values, "kind": kind, "sided": sided}
        given = {field: value for field, value in changes.items() if value is not None}
        self.attitudes.save(replace(old, **given), key)

    def saved_choices(self, attitude: str) -> dict[str, Any]:
        """Return what the pages remember for an attitude, such as how the Train button trains it.

        Only the pages use these choices. A method such as `train` uses its own arguments.

        Args:
            attitude: The attitude's name.

        Returns:
            The choices by name.
        """
        return choice_store.load_choices(self._stores.database, self.attitudes.find(attitude)[0])

    def save_choices(self, attitude: str, /, **choices: Any) -> None:
        """Change some of an attitude's `saved_choices`, and keep the rest.

        Args:
            attitude: The attitude's name.
            **choices: New values that JSON can hold. None removes a choice.
        """
        choice_store.save_choices(self._stores.database, self.attitudes.find(attitude)[0], choices)

    # ---- Editing labels ----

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
        """Label a stretch of a recording with a value, or clear its labels.

        Args:
            recording: The recording's name.
            attitude: The attitude's name. Labelling `low` or `high` creates a new attitude, unless
                its name looks like a misspelling of another.
            start: The start of the stretch, in seconds.
            end: The end of the stretch, in seconds. The end itself is not included. For an event
                attitude it may be the same as `start`, which makes a moment.
            value: One of the attitude's values, or None to clear. For an event attitude, the value
                `none` says that someone watched the stretch. It does not remove the events that are
                marked in the stretch.
            annotator: Who is labelling. By default, the login name.
            actor: The person who is labelled, if the recording has several.
            mark: `blind` to change only the annotator's own labels, or `test` to also keep the
                stretch out of all training. With either mark, clearing removes none of the other
                annotators' labels.
            rough: Whether parts of the label may be wrong. Training follows a correction frame by
                frame, so a rough label never counts as a correction.

        Example:
            >>> project.label("P01_S2", "engagement", 12.0, 30.5, "high", annotator="me")
            >>> project.label("P02_S1", "gesture", 0, 60, "none")
            >>> project.label("P02_S1", "gesture", 12.4, 12.4, "nod")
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
        """Make several changes to one person's labels, as one step to undo.

        Args:
            recording: The recording's name.
            attitude: The attitude's name, as in `label`.
            changes: A start, an end and a value for each change, as in `label`.
            annotator: Who is labelling. By default, the login name.
            actor: The person who is labelled, if the recording has several.
            continues: The number of an earlier step. If that step is still the annotator's latest,
                these changes join it, and one undo takes back both.
            mark: `blind` or `test`, as in `label`.
            rough: Whether parts of the labels may be wrong, as in `label`.
            keep_sighted: Whether clearing with `mark="blind"` keeps the labels that the annotator
                made outside blind mode. The page sets this, because blind mode hides those labels.

        Returns:
            The step's number, which a later call can give as `continues`.
        """
        stores, who = self._stores, self._stores.subject(recording, actor)
        return labels.edit_labels(
            stores, who, attitude, changes, annotator, continues, mark, rough, keep_sighted
        )

    def undo(self, annotator: str | None = None) -> list[editing.LabelChange]:
        """Undo an annotator's latest step.

        Args:
            annotator: Whose step to undo. By default, the login name.

        Returns:
            The changes that were undone. The list is empty if there was no step.
        """
        edits = self._stores.labels.reverse("undo", self._stores.annotator(annotator))
        return editing.as_label_changes(edits, self.attitudes.by_id())

    def redo(self, annotator: str | None = None) -> list[editing.LabelChange]:
        """Redo the step that an annotator last undid.

        Args:
            annotator: Whose step to redo. By default, the login name.

        Returns:
            The changes that were made again. The list is empty if there was no step.
        """
        edits = self._stores.labels.reverse("redo", self._stores.annotator(annotator))
        return editing.as_label_changes(edits, self.attitudes.by_id())

    def has_step_to(
        self, action: Literal["undo", "redo"], annotator: str | None = None, *, mark: str = ""
    ) -> bool:
        """Check whether an annotator has a step to undo, or a step to redo.

        Args:
            action: `undo` or `redo`.
            annotator: Whose steps to look at. By default, the login name.
            mark: If given, the next step counts only if all its labels have this mark.

        Returns:
            Whether there is such a step.

        Example:
            >>> while project.has_step_to("undo", "me"):
            ...     project.undo("me")
        """
        with self._stores.labels.reading() as history:
            step = history.next_step(action, self._stores.annotator(annotator))
            return step is not None and all(mark in ("", e.mark) for e in history.edits_of(step))

    def label_history(self, attitude: str) -> "pd.DataFrame":
        """List every step, undo and redo of an attitude's labels.

        Args:
            attitude: The attitude's name.

        Returns:
            A row for each action, with the latest first: `revision`, `at`, `author`, `action`,
            `recording`, `actor`, `start`, `end`, `value`, and the number of `spans` that it
            changed.
        """
        return revisions.label_history(self._stores, attitude)

    def restore_labels(self, attitude: str, revision: int, *, annotator: str | None = None) -> int:
        """Put an attitude's labels back as they were earlier, as one more step that can be undone.

        Args:
            attitude: The attitude's name.
            revision: A `revision` from `label_history`, or 0 for the time before any label.
            annotator: Who makes this step. By default, the login name.

        Returns:
            The number of edits that were needed.
        """
        return revisions.restore_labels(self._stores, attitude, revision, annotator)

    # ---- Reading, importing and exporting labels ----

    def labels(
        self,
        attitude: str | None = None,
        *,
        recording: str | None = None,
        annotator: str | None = None,
    ) -> "pd.DataFrame":
        """Return the current labels as a DataFrame.

        Args:
            attitude: Only this attitude's labels. By default, every attitude's.
            recording: Only this recording's labels. By default, every recording's.
            annotator: Only this annotator's own labels, even where others have labelled over them.

        Returns:
            A row for each span, sorted by attitude, recording, person and time.

        Example:
            >>> project.labels("engagement", recording="P01_S2")
        """
        spans = self.spans(attitude, recording=recording, annotator=annotator)
        return labels.labels_table(self._stores, spans)

    def spans(
        self,
        attitude: str | None = None,
        *,
        recording: str | None = None,
        annotator: str | None = None,
    ) -> list[Span]:
        """Return the rows of `labels` as objects, instead of a table.

        Args:
            attitude: Only this attitude's labels. By default, every attitude's.
            recording: Only this recording's labels. By default, every recording's.
            annotator: Only this annotator's own labels, even where others have labelled over them.

        Returns:
            The spans, sorted by attitude, recording, person and time.
        """
        return labels.current_spans(self._stores, attitude, recording, annotator)

    def label_overview(self, attitude: str, by: str | None = "stage") -> "pd.DataFrame":
        """Summarise how much time is labelled for an attitude, and with which values.

        Args:
            attitude: The attitude's name.
            by: Group by `stage`, `batch`, `participant` or `recording`. None gives a single row.

        Returns:
            A row for each group, with its labelled `minutes` and each value's share of them.
        """
        definition, listings = self.attitudes[attitude], self.recordings.listings()
        return overview.label_overview(self.spans(attitude), definition, listings, by)

    def import_labels(
        self,
        paths: "LabelFiles",
        *,
        recording: str | None = None,
        annotator: str | None = None,
        add_values: bool = False,
        **options: Any,
    ) -> ImportReport:
        """Add labels from tables or from annotation tools' files, as one step to undo.

        The tools are ELAN, BORIS, NOVA, Label Studio, ANVIL, The Observer XT, Praat and Audacity.
        SRT and WebVTT files are read too.
        Attitudes that the project does not have yet are created.

        Args:
            paths: One or more files or DataFrames.
            recording: The recording to use for labels that name no recording. Rows that name
                another recording are left out.
            annotator: The annotator to use for labels that name no annotator.
            add_values: Whether the files may add values to an existing attitude.
            **options: How to read the files.

                - `source`: the file's own name for `recording`, if the file has several.
                - `attitude`, `actor`: the attitude and the person for labels that name none.
                - `tiers`: read only these tiers. It maps each to an attitude, or to a dict of
                  `attitude`, `actor` and `annotator`.
                - `offset`: seconds to add to every time.
                - `time_unit`: `s`, `ms` or `frames`, for a table that does not say.
                - `gaps`: what time without a span means. It is `unlabelled`, or `low` between
                  spans, or `low-throughout` the recording.
                - `label_columns`: the columns of a game's log that hold labels.
                - `rate`: the frames a second, for spans or a log that count frames.

        Returns:
            How many spans were added, with notes and warnings.

        Example:
            >>> project.import_labels("P01.eaf", recording="P01_S2", tiers={"gaze": "engagement"})
        """
        options["recording"] = recording
        return imports.import_labels(self._stores, paths, annotator, add_values, options)

    def import_subtitles(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        recording: str | None = None,
        offset: float = 0.0,
    ) -> ImportReport:
        """Give recordings the subtitles in SRT or WebVTT files, in place of any that they have.

        The replay shows them. Labels and models are not affected.

        Args:
            paths: One or more files, each named after its recording.
            recording: The recording, for a file that has another name.
            offset: Seconds to add to every time.

        Returns:
            How many subtitles were added, with notes.

        Example:
            >>> project.import_subtitles("interview.srt", recording="P01_S2")
        """
        return imports.import_subtitles(self._stores, paths, recording, offset)

    def preview_labels(
        self, paths: "LabelFiles", *, add_values: bool = False, **options: Any
    ) -> LabelPreview:
        """Show what `import_labels` would add, without changing the project.

        Args:
            paths: One or more files or DataFrames.
            add_values: Whether the files may add values to an existing attitude.
            **options: `recording`, and any of the options of `import_labels`.

        Returns:
            The `spans` that the import would add, or the `problem` that it would raise.
        """
        return imports.preview_labels(self._stores, paths, add_values, options)

    def export_labels(self, path: PathLike, *, recording: str | None = None) -> int:
        """Write the current labels of every attitude to a file.

        Args:
            path: A `.csv` or `.tsv` file, or an ELAN `.eaf` file, which holds one recording.
            recording: Only this recording's labels. By default, every recording's.

        Returns:
            How many spans were written.
        """
        return exports.export_labels(self._stores, path, recording)

    # ---- Several annotators ----

    def annotators(self, attitude: str) -> list[str]:
        """List the annotators who have labels of their own for an attitude.

        Args:
            attitude: The attitude's name.

        Returns:
            Their names, sorted.
        """
        tracks = annotators.annotator_tracks(self._stores, attitude)
        return sorted({name for by_annotator in tracks.values() for name in by_annotator})

    def annotator_spans(
        self, attitude: str, recording: str, *, actor: str | None = None
    ) -> dict[str, list[Span]]:
        """Return each annotator's own labels of one person.

        Args:
            attitude: The attitude's name.
            recording: The recording's name.
            actor: The person, if the recording has several.

        Returns:
            The spans by annotator.
        """
        subject = self._stores.subject(recording, actor)
        return annotators.annotator_spans(self._stores, attitude, subject)

    def blind_list(self, attitude: str) -> "pd.DataFrame":
        """List the recordings in blind mode's order, with the codes that hide their names.

        Each code is computed from the recording's content. The code is therefore the same for every
        annotator and in every copy of the project. It tells an annotator nothing about the
        recording.

        Args:
            attitude: The attitude's name.

        Returns:
            A row for each recording: `code`, `recording`, and how many `annotators` have labelled
            it.
        """
        return annotators.blind_list(self._stores, attitude)

    def agreement(self, attitude: str) -> Agreement:
        """Measure how far annotators agree, on the frames that at least two of them labelled.

        Args:
            attitude: The attitude's name.

        Returns:
            The agreement of all the annotators as Krippendorff's `alpha`, the agreement of their
            `pairs` as Cohen's kappa, and the stretches where they have `differences`.
        """
        return annotators.agreement(self._stores, attitude)

    def compare_annotators(
        self, attitude: str, first: str, second: str, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Train a `quick` model for each of two annotators, and score it on both sets of labels.

        Args:
            attitude: The attitude's name.
            first: One annotator's name.
            second: The other annotator's name.
            progress: A function that receives progress reports.

        Returns:
            F1 on unseen people, with a row for each model and a column for each annotator's labels.
            The column `same answer` is the share of frames on which the two models agree.
        """
        return annotators.compare_annotators(self._stores, attitude, first, second, progress)

    # ---- What to label next, and which labels to check ----

    def suggest(
        self,
        attitude: str,
        model: Model | str | None = None,
        count: int = 6,
        seconds: float = 5,
        *,
        skip: "pd.DataFrame | Iterable[Sequence[Any]]" = (),
        steady: bool = False,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Suggest unlabelled clips to label next, which differ from those that are labelled.

        For an event attitude, the suggestions are instead the likeliest events in the parts of the
        recordings that nobody has watched.

        Args:
            attitude: The attitude's name.
            model: A model or its name. If you give a model, the suggestions favour clips that the
                model is unsure about.
            count: How many clips to suggest.
            seconds: The length of each clip.
            skip: Clips to leave out, as rows that start with recording, actor, start and end.
            steady: Whether to prefer clips that have one value throughout. Otherwise the value may
                change within a clip, and such clips teach a model the most.
            seed: The seed of the random choices.
            progress: A function that receives progress reports.

        Returns:
            A row for each clip: `recording`, `actor`, `start`, `end` and `reason`. Events also
            have their `time`, `value` and `probability`.

        Example:
            >>> project.suggest("engagement", model, count=6, seconds=5)
        """
        return guidance.suggest(
            self._stores, attitude, model, count, seconds, skip, steady, seed, progress
        )

    def propose(
        self, model: Model | str, recording: str, *, actor: str | None = None
    ) -> "pd.DataFrame":
        """Propose labels for the unlabelled parts of a recording. Only `accept` saves them.

        Args:
            model: A model or its name.
            recording: The recording's name.
            actor: The person, if the recording has several.

        Returns:
            A row for each span: `start`, `end`, `value`, the model's `confidence` from 0.5 to 1,
            and whether the span is `doubtful`. A model of events proposes moments, whose
            confidence may be lower.
        """
        model = self.models.with_current_names(model)
        return guidance.propose(self._stores, model, self._stores.subject(recording, actor))

    def accept(
        self,
        recording: str,
        attitude: str,
        proposed: "pd.DataFrame | Iterable[Sequence[Any]]",
        *,
        actor: str | None = None,
        annotator: str | None = None,
    ) -> None:
        """Save proposed labels as one step to undo. They never replace an existing label.

        The new labels have the mark `accepted`.

        Args:
            recording: The recording's name.
            attitude: The attitude's name.
            proposed: Rows from `propose`, or any rows that start with start, end and value.
            actor: The person, if the recording has several.
            annotator: Who accepts them. By default, the login name.

        Example:
            >>> proposed = project.propose(model, "P01_S2")
            >>> project.accept("P01_S2", "engagement", proposed[proposed.confidence > 0.9])
        """
        subject = self._stores.subject(recording, actor)
        guidance.accept(self._stores, subject, attitude, proposed, annotator)

    def check_labels(
        self, attitude: str, count: int = 20, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Find labels that may be mistakes, because models that never saw them contradict them.

        Args:
            attitude: The attitude's name.
            count: The largest number of spans to return.
            progress: A function that receives progress reports.

        Returns:
            A row for each span, the likeliest mistake first: `recording`, `actor`, `start`, `end`,
            its `value`, what the model `says`, the model's `confidence`, and a `reason`.
        """
        return guidance.check_labels(self._stores, attitude, count, progress)

    def look_alikes(
        self, attitude: str, count: int = 10, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Find pairs of moments that look alike but are labelled differently.

        Args:
            attitude: The attitude's name.
            count: The largest number of pairs to return.
            progress: A function that receives progress reports.

        Returns:
            Two rows for each pair: `recording`, `actor`, `start`, `end`, `value` and `pair`.
        """
        return guidance.look_alikes(self._stores, attitude, count, progress)

    def similar_moments(
        self,
        recording: str,
        start: float,
        end: float,
        count: int = 10,
        *,
        attitude: str | None = None,
        against: str | None = None,
        actor: str | None = None,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Find the moments in the whole project that look most like a stretch of one recording.

        Args:
            recording: The recording's name.
            start: The start of the stretch, in seconds.
            end: The end of the stretch, in seconds. For a moment, it is the same as `start`.
            count: The largest number of moments to return.
            attitude: If given, moments are compared by this attitude's features, and each one's
                `reason` says how it is labelled.
            against: A value of `attitude`. If given, only moments that are labelled with a
                different value are returned. Use this to find the labels that contradict a
                correction of the stretch to this value.
            actor: The person, if the recording has several.
            progress: A function that receives progress reports.

        Returns:
            A row for each moment, the most alike first: `recording`, `actor`, `start`, `end`,
            `reason` and `distance`.
        """
        subject = self._stores.subject(recording, actor)
        return guidance.similar_moments(
            self._stores, subject, start, end, count, attitude, against, progress
        )

    # ---- Training and running models ----

    def train(
        self,
        attitude: str,
        *,
        recipe: RecipeLike = None,
        features: str | None = None,
        name: str | None = None,
        seed: int | None = None,
        start_from: Model | None = None,
        annotator: str | None = None,
        settings: Mapping[str, Any] | None = None,
        without: str | Sequence[str] = (),
        signals: str | Sequence[str] | None = None,
        partner: str | None = None,
        zones: str | Sequence[str] | None = None,
        progress: Progress = silent,
    ) -> Model:
        """Train a model on an attitude's current labels, and save it.

        Args:
            attitude: The attitude's name.
            recipe: The name of the training method, or a scikit-learn classifier or pipeline, or a
                torch module. The object is copied, and not changed. By default, `quick`, which
                for an event attitude is `quick-events`.
            features: The name of the feature set. By default, or with `auto`, it is one that suits
                the recipe, the attitude and the recordings. The model's `features` says which.
            name: The model's name. Without one it is a draft, and old drafts are deleted.
            seed: The seed of the random choices. By default, 0.
            start_from: A model to continue training from. The new model inherits that model's seed,
                annotator, recipe, features and settings, except for those that you give as
                arguments. If you give a different recipe, the features and settings are not
                inherited.
            annotator: Train only on this annotator's labels. `majority` uses the value that most
                annotators gave.
            settings: Values for some of the recipe's settings.
            without: One or more cues to leave out, as `cue_importance` names them.
            signals: One or more of the person's `signals`, as further inputs.
            partner: A person who takes the character's place in features such as distance and
                facing. `nearest` means the nearest other person. This adds features of mirroring
                and synchrony.
            zones: The names of up to 16 `zones`. The model sees whether the person is in each zone,
                how far away the zone is, and whether the person looks at it. The model keeps its
                own copy of the zones.
            progress: A function that receives progress reports.

        Returns:
            The saved model.

        Example:
            >>> model = project.train("engagement", name="first")
            >>> project.label("P02_S3", "engagement", 60, 75, "high")
            >>> model = project.train("engagement", start_from=model)
            >>> forest = project.train("engagement", recipe=RandomForestClassifier(max_depth=8))
        """
        options = recipe, features, name, seed, start_from, annotator, settings, without
        inputs = list_or_none(signals), partner
        places = list_or_none(zones)
        return models.train(self._stores, attitude, *options, *inputs, places, progress)

    def choose_features(
        self,
        attitude: str,
        features: str | None = None,
        *,
        signals: str | Sequence[str] | None = None,
        partner: str | None = None,
        zones: str | Sequence[str] | None = None,
    ) -> str:
        """Name the features that `train` would use, without training.

        Args:
            attitude: The attitude's name.
            features: A feature set to start from. By default, one that suits is chosen.
            signals: Further inputs, as in `train`.
            partner: A person who takes the character's place, as in `train`.
            zones: The zones that are further inputs, as in `train`.

        Returns:
            The feature set's whole name, which `train`, `compare` and `feature_table` accept.

        Example:
            >>> with_pulse = project.choose_features("stress", signals=["heart_rate"])
            >>> project.compare("stress", features=["auto", with_pulse])
        """
        inputs = list_or_none(signals)
        places = list_or_none(zones)
        asked = asked_features(features, as_recipe(DEFAULT_RECIPE), inputs, partner, places)
        return chosen_features(self._stores, attitude, str(asked))

    def signals(self) -> list[str]:
        """List what `train` can take as `signals`.

        Returns:
            The names of the people's numeric and text channels, `gaze` if their eyes were tracked,
            and `event:NAME` for each kind of game event.
        """
        listings = self.recordings.listings().values()
        return signal_choices(combined(inventories(self._stores, listings)).signals)

    def predict(
        self, model: Model, *, all_values: bool = False, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Run a model on every recording. A damaged recording is left out, with a warning.

        Args:
            model: A model, which may be another project's.
            all_values: Whether to add a column for each value's probability, such as
                `probability high`.
            progress: A function that receives progress reports.

        Returns:
            The Predictions table, with a row for each person and model frame: `recording`,
            `actor`, `time`, `probability` and `value`.
        """
        return models.predict(self._stores, model, all_values, progress)

    def events(self, model: Model | str, *, progress: Progress = silent) -> "pd.DataFrame":
        """Find a model's events in every recording. Damaged ones are skipped, with a warning.

        Args:
            model: A model of an event attitude, or its name.
            progress: A function that receives progress reports.

        Returns:
            A row for each event, as `Model.events` gives.
        """
        return models.events(self._stores, self.models.with_current_names(model), progress)

    def features(
        self, recording: str, features: str = "social", *, actor: str | None = None
    ) -> np.ndarray:
        """Return one person's features.

        Args:
            recording: The recording's name.
            features: The name of the feature set. To get the inputs of a model, give that model's
                `features`.
            actor: The person, if the recording has several.

        Returns:
            A read-only array [frames, features], at the project's `rate`.
        """
        features = with_tracked_parts(self._stores, features)
        if problem := missing_input(self._stores, feature_set(features)):
            warn(problem)
        return examples.person_features(self._stores, recording, actor, features)

    def feature_table(
        self,
        attitude: str | None = None,
        features: str = "social",
        *,
        recordings: str | Sequence[str] | None = None,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Tabulate features with the labels, for your own analysis.

        Args:
            attitude: The attitude whose labels to give. Without one, there is no `label`.
            features: The name of the feature set, or `auto` for the one that `train` would choose.
            recordings: One or more recordings' names. By default, all that can be read.
            progress: A function that receives progress reports.

        Returns:
            A row for each person and model frame: `recording`, `actor`, `time`, `participant`,
            `label` (missing where there is none), whether the head is `tracked`, and the features.

        Example:
            >>> project.feature_table("engagement").groupby("label")["distance"].mean()
        """
        names = list_or_none(recordings)
        chosen = feature_set(with_tracked_parts(self._stores, features, attitude))
        return feature_table(self._stores, attitude, chosen, names, progress)

    def probabilities(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> np.ndarray:
        """Return a model's probability of each value for one person, from cached features.

        Args:
            model: A model, which may be another project's.
            recording: The recording's name.
            actor: The person, if the recording has several.

        Returns:
            An array [frames, values], at the model's `rate`.
        """
        model = model if isinstance(model, Model) else self.models.with_current_names(model)
        return models.probabilities(self._stores, model, recording, actor)

    def disagreements(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> list[tuple[float, float]]:
        """Find the stretches where a model's smoothed answer differs from the label.

        Args:
            model: A model of one of the project's attitudes.
            recording: The recording's name.
            actor: The person, if the recording has several.

        Returns:
            The start and the end of each stretch, in seconds. For a model of events, the stretches
            are the missed events and the false alarms, and each has an end equal to its start.
        """
        model = self.models.with_current_names(model)
        return models.disagreements(self._stores, model, self._stores.subject(recording, actor))

    def environment(
        self, attitude: str, features: str = "derived", *, annotator: str | None = None
    ) -> "ReplayEnv":
        """Make a Gymnasium environment that replays the labelled recordings, in order of name.

        Args:
            attitude: The attitude whose labels are the right actions.
            features: The name of the feature set that is observed.
            annotator: Use only this annotator's labels. `majority` uses the value that most
                annotators gave.

        Returns:
            An environment in which an episode is one person's recording. The reward is 1 for
            giving a frame's label.
        """
        return models.environment(self._stores, attitude, features, annotator)

    # ---- Keeping models ----

    def is_current(self, model: Model) -> bool:
        """Check whether a model is up to date.

        Args:
            model: A model of one of the project's attitudes.

        Returns:
            True if the labels, the labelled recordings and the model's zones have not changed since
            the model was trained.
        """
        return models.is_current(self._stores, self.models.with_current_names(model))

    def correction_effect(
        self, model: Model | str, *, progress: Progress = silent
    ) -> CorrectionEffect | None:
        """Report how a model was changed by the corrections made since the previous model.

        The check covers the corrected recordings and up to 20 others, however large the project is.
        The test set is left out.

        Args:
            model: One of the project's models, or its name.
            progress: A function that receives progress reports.

        Returns:
            How much of the corrections is learned or only remembered, how many other moments have
            a new answer, and which labels contradict them. It is None if no tracked moment was
            corrected between the two trainings, or if the attitude is of events.

        Example:
            print(project.correction_effect(project.train("engagement", start_from=model)))
        """
        return correction_effect(self._stores, model, progress)

    def label_changes(self, old: Model | str, new: Model | str | None = None) -> "pd.DataFrame":
        """List how the labels changed between the training of two models.

        Args:
            old: One of the project's models, or its name.
            new: Another model of the same attitude. By default, the current labels are used.

        Returns:
            A row for each stretch that differs: `recording`, `actor`, `start`, `end`, and its
            value `before` and `after`.
        """
        return models.label_changes(self._stores, old, new)

    def rename_model(self, model: Model | str, name: str | None) -> None:
        """Name or rename a model. A named model is never deleted with the old drafts.

        Args:
            model: One of the project's models, or its name.
            name: Its new name, or None to make it a draft again.
        """
        self.models.rename(model, name)

    def star_model(self, model: Model | str, starred: bool = True) -> None:
        """Star a model. A starred draft is never deleted with the old drafts.

        Args:
            model: One of the project's models, or its name.
            starred: False removes the star.
        """
        self.models.star(model, starred)

    def restore_model(self, model: Model | str) -> Model:
        """Copy an earlier model as the latest, which the page shows and continues training from.

        The Train button then uses this model's recipe, features and annotator. No label changes.

        Args:
            model: One of the project's models, or its name.

        Returns:
            The copy, which is a draft.
        """
        restored = self.models.restore(model)
        self.save_choices(restored.attitude, training=None, annotator=restored.annotator)
        return restored

    def delete_model(self, model: Model | str) -> None:
        """Delete a model and its files permanently.

        Args:
            model: One of the project's models, or its name.
        """
        self.models.delete(model)

    # ---- Scoring models ----

    def score(self, model: Model | str, *, progress: Progress = silent) -> Comparison:
        """Estimate how well a model does on people whom it has not seen.

        The workbench repeats the model's training without some of the participants, and scores the
        result on those participants.

        Args:
            model: One of the project's models, or its name.
            progress: A function that receives progress reports.

        Returns:
            A comparison of `this model`, the `last model` before it, and the baselines.

        Example:
            >>> project.score(model).scores["this model"].f1
        """
        model = saved_model(self._stores, model)
        return Scorer.for_model(self._stores, model, progress).score(model)

    def compare(
        self,
        attitude: str,
        *,
        recipes: Sequence[RecipeLike | Contender] | Mapping[str, RecipeLike] | None = None,
        features: str | Sequence[str] | None = None,
        models: Sequence[Model | str] = (),
        by: str = "participant",
        seed: int = 0,
        annotator: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Score recipes, saved models and the baselines on the same folds and the same labels.

        Args:
            attitude: The attitude's name.
            recipes: A list of recipes in any form that `train` takes, or of `Contender` objects. To
                choose the names in the results, give a dict from name to recipe. With no `models`,
                the default is `quick`.
            features: One or more feature sets to try each recipe on. By default, as in `train`.
            models: Saved models, or their names. Each is trained again for each fold, on the
                labels that it saw.
            by: What the folds hold out: `participant`, `recording`, `batch` or `stage`, or
                `each-recording` for one recording at a time.
            seed: The seed of the folds and of the recipes' training.
            annotator: Use only this annotator's labels. `majority` uses the value that most
                annotators gave.
            jobs: How many processes to train in. By default, only slow recipes use more than one
                process.
            scheduler: The address of a Dask cluster to train on, instead of `jobs`.
            progress: A function that receives progress reports.

        Returns:
            The scores, with tables, charts and statistical tests.

        Example:
            >>> project.compare("engagement", recipes=["quick"], models=["first"]).to_frame()
        """
        stores, workers = self._stores, Workers(jobs, scheduler)
        definition = self.attitudes[attitude]
        saved = {m.id: m for m in (saved_model(stores, m, attitude) for m in optional_list(models))}
        if isinstance(recipes, Mapping):
            recipes = [Contender(recipe, name=name) for name, recipe in recipes.items()]
        recipes = [DEFAULT_RECIPE] if recipes is None and not saved else optional_list(recipes)
        choose = partial(chosen_features, stores, attitude)
        entered = contenders(recipes, optional_list(features), definition, choose)
        scorer = Scorer(stores, attitude, annotator, progress)
        return scorer.compare(entered, saved.values(), by, seed, workers)

    def model_history(self, attitude: str, *, progress: Progress = silent) -> "pd.DataFrame":
        """Score every saved model of an attitude on the current labels of unseen people.

        Args:
            attitude: The attitude's name.
            progress: A function that receives progress reports.

        Returns:
            A row for each model, oldest first, with how it was made and its F1 for each value.
            Where a model cannot be scored, `note` says why.
        """
        return scoring.model_history(self._stores, attitude, progress)

    def test_score(self, model: Model | str, *, seen: bool = False) -> DetectorScore:
        """Score a model itself on the test set, which is the labels marked `test`.

        A moment is left out if it also had an ordinary label that the model could have learned
        from.

        Args:
            model: One of the project's models, or its name.
            seen: By default, the score covers only people whom the model was not trained on. True
                scores the people whom it was trained on instead, and that score may be too high.

        Returns:
            The model's score.
        """
        return scoring.score_on_test_set(self._stores, saved_model(self._stores, model), seen)

    # ---- Explaining models ----

    def explain_answer(
        self, model: Model | str, recording: str, time: float, *, actor: str | None = None
    ) -> "pd.DataFrame":
        """Show which cues pushed a model towards its answer at one moment.

        Args:
            model: One of the project's models, or its name.
            recording: The recording's name.
            time: The moment, in seconds.
            actor: The person, if the recording has several.

        Returns:
            A row for each `cue`, the strongest first, with a description in `words`, its `push`
            and the model's `answer`. The push is how far the log odds of the answer would fall if
            the cue had its average value over the project.
        """
        model = saved_model(self._stores, model)
        return explaining.explain_answer(self._stores, model, recording, time, actor)

    def cue_importance(self, model: Model | str, *, progress: Progress = silent) -> "pd.DataFrame":
        """Measure how much a model depends on each cue.

        Args:
            model: One of the project's models, or its name.
            progress: A function that receives progress reports.

        Returns:
            A row for each `cue`. Its `loss` is how far F1 on unseen people falls when the cue's
            values are replaced with values from other moments. A larger loss means that the cue
            matters more.
        """
        return explaining.cue_importance(self._stores, saved_model(self._stores, model), progress)

    def room_check(self, model: Model | str, *, progress: Progress = silent) -> RoomCheck:
        """Check whether a model depends on where in the room things happen.

        Args:
            model: One of the project's models, or its name.
            progress: A function that receives progress reports.

        Returns:
            Its scores before and after the whole scene is moved and turned. `depends_on_room` says
            whether that mattered.
        """
        return explaining.room_check(self._stores, saved_model(self._stores, model), progress)

    def learning_curve(self, model: Model | str, *, progress: Progress = silent) -> LearningCurve:
        """Estimate whether more labels would help, by training with fewer of the current labels.

        Args:
            model: One of the project's models, or its name. Its recipe and features are used.
            progress: A function that receives progress reports.

        Returns:
            The score for each amount of labels, and a `reading` of the curve in words.
        """
        model = saved_model(self._stores, model)
        return explaining.model_learning_curve(self._stores, model, progress)

    # ---- Into a game ----

    def triggers(self, attitude: str) -> tuple[Rule, ...]:
        """Return an attitude's triggers and scores, which all its models share.

        Args:
            attitude: The attitude's name.

        Returns:
            The saved `Trigger` and `Score` objects.
        """
        return rule_store.load_rules(self._stores, attitude)

    def set_triggers(self, attitude: str, triggers: Iterable[Rule]) -> None:
        """Replace all of an attitude's triggers and scores.

        Args:
            attitude: The attitude's name.
            triggers: `Trigger` and `Score` objects.

        Example:
            >>> project.set_triggers("engagement", [Trigger("opens_up", "high", 0.8, seconds=5)])
        """
        rule_store.save_rules(self._stores, attitude, triggers)

    def preview_triggers(
        self,
        model: Model | str,
        recording: str,
        *,
        actor: str | None = None,
        triggers: Iterable[Rule] | None = None,
    ) -> "pd.DataFrame":
        """Show when triggers would fire if a recording were streamed live.

        Args:
            model: A model or its name.
            recording: The recording's name.
            actor: The person, if the recording has several.
            triggers: `Trigger` and `Score` objects to try. By default, the saved ones.

        Returns:
            A row for each model frame, with the reading that a `Stream` would give.
        """
        model = self.models.with_current_names(model)
        return preview_rules(self._stores, model, self._stores.subject(recording, actor), triggers)

    def export_model(
        self,
        model: Model | str,
        path: PathLike,
        *,
        axes: str = "openxr",
        sensor_height: float = 0.0,
        sensor_tilt: float = 0.0,
        progress: Progress = silent,
    ) -> list[Path]:
        """Write a model, with its features and triggers, as an ONNX file for a game.

        Nothing is written until the file has been checked against the project's predictions.

        Args:
            model: One of the project's models, or its name.
            path: The file to write, `NAME.onnx`.
            axes: The coordinate system of the game's poses: `openxr`, `unity`, `unreal`, `godot`,
                `threejs`, `z_up`, `kinect` or `azure_kinect`.
            sensor_height: A Kinect's height above the floor, in metres.
            sensor_tilt: A Kinect's upward tilt, in degrees.
            progress: A function that receives progress reports.

        Returns:
            The paths of `NAME.onnx`, the model card `NAME.card.md`, and `NAME.trace.json`, which
            has inputs and outputs to test the game with.

        Example:
            >>> project.export_model(model, "detector.onnx", axes="unity")
        """
        model = saved_model(self._stores, model)
        check_output_path(Path(path), [".onnx"])
        game_axes = axes_named(axes, sensor_height, sensor_tilt)
        return exporting.export_model(self._stores, model, Path(path), game_axes, progress)

    def export_package(
        self,
        model: Model | str | None,
        path: PathLike,
        *,
        engine: str,
        progress: Progress = silent,
    ) -> PackageReport:
        """Write a package that is ready to drop into a game engine.

        The package has the runtime, the model with its triggers and gaze style as `detector.json`,
        and the project's taught characters. Nothing is written until the model has been checked.

        Args:
            model: One of the project's models, or its name. With None the package has no model,
                which is enough to record and to use the live link.
            path: A folder, a `.zip` to hold that folder, or a `.json` file for the model alone.
            engine: `unity`, `godot` or `web`.
            progress: A function that receives progress reports.

        Returns:
            Where it was written, the steps to take in the engine, and any cautions.

        Example:
            >>> project.export_package(model, "body-language", engine="web")
        """
        saved = None if model is None else saved_model(self._stores, model)
        return packaging.export_package(self._stores, saved, Path(path), engine, progress)

    # ---- Recording live ----

    def capture(self, server: Server, name: str | None = None, **metadata: Any) -> Capture:
        """Start recording the poses that a `Server` receives.

        Args:
            server: The server to record from.
            name: The recording's name. By default, it is made from the date and time.
            **metadata: The recording's `participant`, or any other field.

        Returns:
            The running capture. Call its `stop`, or use it in a `with` block.

        Example:
            >>> with project.capture(server, "take 1", participant="P01") as capture:
            ...     capture.hold("engagement", "high")
        """
        if not isinstance(server, Server):
            raise InputError(f"Give a Server to record from (found {server!r:.60}).")
        self._stores.database.check_writable()
        given = {key: value for key, value in metadata.items() if value not in (None, "")}
        return Capture(self._stores, server, name, given)

    def scenarios(self) -> dict[str, Path]:
        """List the scenarios that the Record page offers.

        Returns:
            Each scenario's file by its name: the project's own, and then the built-in ones.
        """
        return scenario_files.list_scenarios(self._stores)

    def add_scenario(self, path: PathLike) -> str:
        """Check a scenario, and copy it and its sounds into the project.

        Args:
            path: The scenario's `.toml` file. It replaces any scenario of the same name.

        Returns:
            The scenario's name.
        """
        return scenario_files.add_scenario(self._stores, Path(path))

    # ---- Crowds: who wants to talk, and where the character looks ----

    def add_reception_sample(self) -> list[str]:
        """Add the simulated reception desk: recordings of several people, with their own attitude.

        Returns:
            The names of the new recordings.
        """
        return imports.import_reception_sample(self._stores)

    def cue_weights(self, model: Model | str) -> dict[str, float]:
        """Return a cue model's weights, as the Crowd page's sliders show them.

        Args:
            model: A `weighted-cues` or `chosen-cues` model, or its name.

        Returns:
            A dict with each cue's weight. The extra key `needed` gives the weighted sum that a
            person must reach to count as engaged.
        """
        return crowds.cue_weights(self._stores, model)

    def crowd_scores(self, model: ModelOrWeights, recording: str) -> "pd.DataFrame":
        """Score how engaged each person in a recording is, over time.

        Args:
            model: A model, its name, or a dict with some of the keys of `cue_weights`. A cue that
                the dict leaves out gets the weight in docs/reference/crowd-model.md.
            recording: The recording's name.

        Returns:
            A column for each person, indexed by time. A score is over 0.5 when the model answers
            with the attitude's last value, such as `high`. The score is NaN while the person is not
            tracked.
        """
        return crowds.crowd_scores(self._stores, model, recording)

    def gaze(
        self, model: ModelOrWeights, recording: str, style: GazeStyle = _DEFAULT_GAZE
    ) -> "pd.DataFrame":
        """Work out where the character would look throughout a recording.

        Args:
            model: A model, its name, or cue weights, as in `crowd_scores`.
            recording: The recording's name.
            style: How the character shares attention between people.

        Returns:
            A row for each `time`: the `target`, the `reason`, and the angles of the eyes, head and
            body. Angles are degrees in the room, with yaw 0 facing -Z and rising to the left.

        Example:
            >>> project.gaze({"speaking": 3}, "reception_2", GazeStyle(dwell=2))
        """
        return crowds.gaze(self._stores, model, recording, style)

    def gaze_style(self, attitude: str) -> GazeStyle:
        """Look up the gaze style that was tuned on the Crowd page. Exported packages include it.

        Args:
            attitude: The attitude's name.

        Returns:
            The style, which is the default one if none was tuned.
        """
        return crowds.saved_gaze_style(self._stores, attitude)

    def compare_gaze(
        self,
        model: ModelOrWeights,
        attitude: str | None,
        style: GazeStyle = _DEFAULT_GAZE,
        *,
        recordings: Sequence[str] | None = None,
    ) -> "pd.DataFrame":
        """Compare a gaze style with the plain rule, which always looks at the highest score.

        Args:
            model: A model, its name, or cue weights, as in `crowd_scores`.
            attitude: People labelled with this attitude's last value count as engaged. With None,
                nobody counts as engaged.
            style: How the character shares attention between people.
            recordings: The recordings' names. By default, every recording that has labels.

        Returns:
            A row for the style (`controller`) and one for the `plain rule`: how often the gaze
            `switches`, and its seconds on engaged people and on others.
        """
        return crowds.compare_gaze(self._stores, model, attitude, style, optional_list(recordings))

    def gaze_if_moved(
        self,
        model: ModelOrWeights,
        recording: str,
        time: float,
        moves: Mapping[str, Sequence[float]],
        style: GazeStyle = _DEFAULT_GAZE,
    ) -> dict[str, Any]:
        """Work out where the character's gaze would settle if some people stood somewhere else.

        Args:
            model: A model, its name, or cue weights, as in `crowd_scores`.
            recording: The recording's name.
            time: The moment, in seconds. The people who are moved stand still as they were then.
            moves: For each person to move: metres along X, metres along Z, and degrees to turn to
                their left.
            style: How the character shares attention between people.

        Returns:
            Everyone's `cues` and `scores`, and the `target`, `reason` and angles, as in `gaze`.

        Example:
            >>> project.gaze_if_moved(model, "reception_2", 20, {"person1": (0, 1.5, 90)})
        """
        return crowds.gaze_if_moved(self._stores, model, recording, time, moves, style)

    # ---- Teaching characters ----

    def teach(
        self,
        name: str = "My character",
        *,
        learner: str | None = None,
        settings: Mapping[str, Any] | None = None,
        vocabulary: PathLike | Sequence[str] | Mapping[str, str] | None = None,
        seed: int | None = None,
    ) -> "TaughtCharacter":
        """Start or continue teaching a character, which learns how to act from your ratings.

        Any option that is given is saved with the character. The character's ratings are kept
        whatever else changes, and the learner is fitted to them again.

        Args:
            name: The character's name.
            learner: The name of the learning method. For a new character, it is `factored`.
            settings: Values for some of the learner's settings.
            vocabulary: A TOML file of the situations that the character meets and the poses that
                it can take. A new character uses the built-in vocabulary, called `poses`. To rate
                the animation clips of the character's avatar instead, give the word `avatar`, or a
                list of clip names, or a dict from each clip's name to `loop` or `hold`.
            seed: The seed of the learner's random choices. For a new character, it is 0.

        Returns:
            The character, ready to act and be rated.

        Example:
            >>> character = project.teach("shy")
            >>> step = character.next()
            >>> character.rate(step, 4)
        """
        return teaching.open_character(self._stores, name, learner, settings, vocabulary, seed)

    def characters(self) -> list[str]:
        """List the characters that have been taught in this project.

        Returns:
            Their names, oldest first.
        """
        return self._stores.characters.names()

    def last_taught(self) -> str | None:
        """Find the character that was rated most recently.

        If no character has a rating, the result is the newest character.

        Returns:
            The character's name, or None if the project has no characters.
        """
        return self._stores.characters.last_taught()

    def rename_character(self, character: str, name: str) -> None:
        """Rename a taught character, which keeps its ratings.

        Args:
            character: The character's current name.
            name: The new name.
        """
        self._stores.characters.rename(character, name)

    def remove_character(self, character: str) -> None:
        """Delete a taught character and all its ratings permanently.

        Args:
            character: The character's name.
        """
        self._stores.characters.remove(character)

    # ---- Coding an audience's postures ----

    def add_posture_attitudes(self) -> None:
        """Add attitudes for labelling listeners' postures: head, gaze, arms, torso and legs.

        An attitude that already exists is left as it is.
        """
        posture_coding.add_posture_attitudes(self._stores)

    def coded_postures(self) -> "pd.DataFrame":
        """Collect the labels of the posture attitudes, as an audience corpus's `postures.csv`.

        Returns:
            A row for every 2 s in which one annotator has labelled a person's head, arms, torso
            and legs. The gaze may be unlabelled.
        """
        return posture_coding.coded_postures(self._stores)

    # ---- Levels and avatars ----

    @property
    def levels(self) -> dict[str, Level]:
        """The levels by name. Each has its `recordings`, its `placement` and any `notes`."""
        return levels.all_levels(self._stores)

    def set_level(
        self,
        path: PathLike,
        *,
        axes: str | None = None,
        recordings: str | Iterable[str] | None = None,
        scale: float | None = None,
        turn: float | None = None,
        move: Sequence[float] | None = None,
    ) -> Level:
        """Copy a glTF or GLB level into the project, and draw it in the replay.

        Giving a file of the same name again, for the same recordings, replaces that level and keeps
        its placement. Any other level that the recordings had stays in the project. You get a
        warning if a texture is missing, or if the people do not stand on the level's floor.

        Args:
            path: The file. Its textures are read only from its own folder and those below it.
            axes: The engine that exported the file and logged the recordings: `unity`, `unreal`,
                `godot`, `threejs`, `z_up` or `openxr`. The default is the engine that the file
                names as its exporter. If the file names none, the default is `openxr`, which leaves
                the level's coordinates unchanged.
            recordings: The recordings that took place in it. By default it is for every recording
                that has no level of its own, including later ones.
            scale: As in `place_level`.
            turn: As in `place_level`.
            move: As in `place_level`.

        Returns:
            The level.

        Example:
            project.set_level("cafe.glb", axes="unity")
        """
        placing = without_nones(axes=axes, scale=scale, turn=turn, move=move)
        return level_fitting.add_and_check(
            self._stores, Path(*path_list([path])), list_or_none(recordings), placing
        )

    def place_level(
        self,
        name: str | None = None,
        *,
        axes: str | None = None,
        scale: float | None = None,
        turn: float | None = None,
        move: Sequence[float] | None = None,
    ) -> Level:
        """Line a level up with the recordings. Whatever is not given stays as it is.

        Args:
            name: The level's name, which is needed if the project has several.
            axes: As in `set_level`.
            scale: The factor by which the file is enlarged.
            turn: Degrees anticlockwise, seen from above, about the file's origin.
            move: Metres along x, y and z, in OpenXR's axes, after scaling and turning.

        Returns:
            The level.
        """
        placing = without_nones(axes=axes, scale=scale, turn=turn, move=move)
        return levels.place_level(self._stores, name, placing)

    def fit_level(self, name: str | None = None) -> Level:
        """Move a level, without turning it, so that its people stand on its floor.

        If possible, the level moves only up or down. Otherwise the level also moves sideways, until
        its floor has room for the people's paths. You can then finish lining it up by eye.

        Args:
            name: The level's name, which is needed if the project has several.

        Returns:
            The level.
        """
        return level_fitting.fit_level(self._stores, name)

    def assign_level(self, name: str, recordings: str | Iterable[str] | None) -> Level:
        """Choose the recordings that a level is drawn in.

        Args:
            name: The level's name.
            recordings: Their names, or None for every recording that has no level of its own.

        Returns:
            The level.
        """
        return levels.assign_level(self._stores, name, list_or_none(recordings))

    def remove_level(self, name: str | None = None) -> None:
        """Delete a level from the project. The file that it came from is not touched.

        Args:
            name: The level's name, which is needed if the project has several.
        """
        levels.remove_level(self._stores, name)

    @property
    def avatars(self) -> dict[str, Avatar]:
        """The avatars by name. Each has its `actors`, `height`, `bone_names` and any `problem`."""
        return avatars.all_avatars(self._stores)

    def set_avatar(
        self,
        path: PathLike,
        actor: str | Iterable[str] = CHARACTER,
        *,
        bones: Mapping[str, str | int | None] | None = None,
        height: float | Literal["auto"] | None = None,
    ) -> Avatar:
        """Copy a rigged humanoid glTF, GLB or VRM file into the project, and draw an actor as it.

        If the workbench cannot identify all the bones that it needs, it keeps the avatar and gives
        a warning. The avatar is drawn after you name those bones with `change_avatar`. Any avatar
        that the actor had stays in the project.

        Args:
            path: The file. Its textures are read only from its own folder and those below it.
            actor: Who is drawn as this avatar. Give `character`, a person's name, `people`,
                `partner` or `audience`, or a list of these. `people` means everyone who has no
                avatar of their own. `partner` is the character's partner on the Teach page. An
                `audience` can have several avatars.
            bones: As in `change_avatar`.
            height: As in `change_avatar`.

        Returns:
            The avatar.

        Example:
            project.set_avatar("waiter.glb", bones={"head": "Bone.004"})
        """
        return avatars.set_avatar(self._stores, Path(path), as_list(actor), bones, height)

    def change_avatar(
        self,
        name: str | None = None,
        *,
        actors: str | Iterable[str] | None = None,
        bones: Mapping[str, str | int | None] | Literal["auto"] | None = None,
        height: float | Literal["auto"] | None = None,
    ) -> Avatar:
        """Change whom an avatar is for, its bones or its height. What is not given stays as it is.

        Args:
            name: The avatar's name, which is needed if the project has several.
            actors: Everyone that it is for, named as in `set_avatar`. With an empty list, nobody is
                drawn as this avatar.
            bones: A dict from a humanoid bone, such as `left_upper_arm`, to the name or index of a
                node in the file. None means that the bone has no node. These choices are added to
                your earlier choices. Give `auto` instead of a dict to remove all your choices.
            height: Metres from its soles to the top of its head. With `auto`, it is fitted to
                whoever it is drawn for.

        Returns:
            The avatar.
        """
        names = list_or_none(actors)
        return avatars.change_avatar(self._stores, name, actors=names, bones=bones, height=height)

    def remove_avatar(self, name: str | None = None) -> None:
        """Delete an avatar from the project. The file that it came from is not touched.

        Args:
            name: The avatar's name, which is needed if the project has several.
        """
        avatars.remove_avatar(self._stores, name)

    def avatar_clips(self) -> "pd.DataFrame":
        """List the animation clips of the character's avatar, which `teach` can use as behaviours.

        Returns:
            A row for each clip, with its `name` and `seconds`, whether it would `loop`, whether it
            is `suggested`, and a `note` that says why not.

        Example:
            >>> clips = project.avatar_clips()
            >>> project.teach("waiter", vocabulary=list(clips.name[clips.seconds > 1]))
        """
        from workbench.project.characters.own_clips import clips_of_avatar

        rows = [vars(clip) for clip in clips_of_avatar(self._stores).summaries]
        return as_frame(rows, ["name", "seconds", "loop", "suggested", "note"])

    # ---- Zones, trails and heatmaps ----

    @property
    def zones(self) -> dict[str, Zone]:
        """The floor zones and objects by name. Each has its `corners` and `heights`."""
        return zone_store.all_zones(self._stores)

    def add_zone(
        self,
        name: str,
        corners: Sequence[Sequence[float]],
        heights: Sequence[float] | None = None,
    ) -> Zone:
        """Add a zone on the floor, or an object, for every recording.

        Adding exactly the same zone again changes nothing.

        Args:
            name: The zone's name.
            corners: The outline's 3 to 32 corners in order, as (x, z) in metres, in the recordings'
                OpenXR coordinates. The outline may be concave, but may not cross itself.
            heights: An object's bottom and top in metres. By default it is a floor zone.

        Returns:
            The zone.

        Example:
            project.add_zone("counter", [(0, 0), (2, 0), (2, -1), (0, -1)])
        """
        return zone_store.add_zone(self._stores, Zone(name, corners, heights))

    def change_zone(
        self,
        name: str,
        *,
        new_name: str | None = None,
        corners: Sequence[Sequence[float]] | None = None,
        heights: Sequence[float] | Literal["unchanged"] | None = "unchanged",
    ) -> Zone:
        """Rename, move or reshape a zone. Whatever is not given stays as it is.

        Models that were trained with it keep the zone as it was then.

        Args:
            name: The zone's name.
            new_name: The name to give it.
            corners: As in `add_zone`.
            heights: As in `add_zone`. None turns an object into a floor zone.

        Returns:
            The zone.
        """
        given = {"name": new_name, "corners": corners}
        changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        if not (isinstance(heights, str) and heights == "unchanged"):
            changes["heights"] = heights
        return zone_store.change_zone(self._stores, name, changes)

    def remove_zone(self, name: str) -> None:
        """Delete a zone. Models that were trained with it keep their own copy, and still work.

        Args:
            name: The zone's name.
        """
        zone_store.remove_zone(self._stores, name)

    def zone_times(
        self,
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Add up the time that each person spent in each zone, and looking at it.

        Time in which the head was not tracked is left out. Leaving a zone for less than a second
        does not end a visit.

        Args:
            recordings: The recordings' names. By default, all of them.
            attitude: Split each row by this attitude's labels, in a `value` column that also has
                `(unlabelled)`. A visit is counted under the label that it had when it began.
            progress: A function that receives progress reports.

        Returns:
            A row for each `recording`, `actor` and `zone`, with `seconds_inside`, `share_inside`
            (of the tracked time), `visits`, `seconds_looking` and `seconds_tracked`.
        """
        names = list_or_none(recordings)
        return zone_times(self._stores, names, attitude, progress)

    def object_names(self, recording: str | None = None) -> list[str]:
        """List the objects that `add_object` can find by name.

        Args:
            recording: The recording whose level or room to look in. By default it is the level for
                all recordings, or else that of the first recording.

        Returns:
            The names of the level's nodes or, without a level, of the room's furniture. Names that
            are repeated are numbered, as in `chair 2`.
        """
        return objects.scenery_of(self._stores, recording).names()

    def add_object(
        self,
        name: str,
        source: str | Sequence[float] | None = None,
        *,
        recording: str | None = None,
    ) -> Zone:
        """Add a zone that fits closely around an object in the level, or a piece of furniture.

        The zone stays where it is if the level is moved afterwards, so line the level up first.

        Args:
            name: The zone's name.
            source: The object's name in `object_names`. The default is the same as `name`. You can
                instead give a point (x, y, z) on the object, which works even if the whole level is
                one mesh.
            recording: As in `object_names`.

        Returns:
            The zone, which is at least 0.1 m thick in every direction.

        Example:
            project.add_object("menu", "MenuBoard_01")
        """
        return objects.add_object(self._stores, name, source, recording)

    def trails(
        self,
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """List where each person's head was, at the project's rate. Untracked time is left out.

        Args:
            recordings: The recordings' names. By default, all of them.
            attitude: Add its labels as a `value` column, which is missing for unlabelled time.
            progress: A function that receives progress reports.

        Returns:
            A row for each `recording`, `actor` and `time`, with `x`, `y` and `z` in metres, the
            `seconds` that the row stands for, and the `place`, which names the level or room.
        """
        names = list_or_none(recordings)
        return heatmap_tables.points_table(self._stores, "stood", names, attitude, progress)

    def gaze_points(
        self,
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """List what each person looked at, at the project's rate. Untracked time is left out.

        Args:
            recordings: As in `trails`.
            attitude: As in `trails`.
            progress: A function that receives progress reports.

        Returns:
            The columns of `trails`, for the first point that the gaze met. `target` is `level`,
            `room`, or the name of an object or an actor. The target and the point are missing if
            the gaze met nothing. `source` is `eyes` where eye gaze was logged, and otherwise
            `head`.
        """
        names = list_or_none(recordings)
        return heatmap_tables.points_table(self._stores, "looked", names, attitude, progress)

    def heatmap(
        self,
        kind: Literal["stood", "looked"] = "stood",
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        cell: float = CELL_METRES,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Add up the time that people stood in each square, or looked at each cube of space.

        Args:
            kind: `stood` or `looked`.
            recordings: The recordings' names. By default, all of them.
            attitude: Split the time by this attitude's labels, in a `value` column. Unlabelled time
                is then left out.
            cell: The side of a square or cube, in metres.
            progress: A function that receives progress reports.

        Returns:
            A row for each cell that has any `seconds`, with its middle as `x`, `z` and, for
            looking, `y`. Each level or room has its own rows, and is named in `place`.
        """
        names = list_or_none(recordings)
        return heatmap_tables.heatmap_table(self._stores, kind, names, attitude, cell, progress)

    def plot_plan(
        self,
        show: Literal["trails", "stood", "looked"] = "trails",
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        cell: float = CELL_METRES,
        progress: Progress = silent,
    ) -> "Figure":
        """Draw trails or a heatmap from above, with the zones and an outline of the level or room.

        Args:
            show: `trails`, or a `kind` of `heatmap`.
            recordings: The recordings' names. By default, all of them.
            attitude: Draw a panel for each of its values. Unlabelled time is left out.
            cell: The side of a heatmap's squares, in metres.
            progress: A function that receives progress reports.

        Returns:
            A plotly figure. Each level or room has its own panels.

        Example:
            project.plot_plan("stood", attitude="engagement")
        """
        from workbench.project.world.plan_figure import plan_figure

        names = list_or_none(recordings)
        return plan_figure(self._stores, show, names, attitude, cell, progress)

    # ---- Video and sound ----

    @property
    def videos(self) -> dict[str, Video]:
        """The videos by their recordings' names. Each has its `offset` and its `path`."""
        return videos.all_videos(self._stores)

    @property
    def shows_video(self) -> bool:
        """Whether replays play the videos. You can set it, and it is not saved.

        Videos show faces, so a read-only project starts with this property set to False. Setting
        the environment variable WORKBENCH_VIDEO makes it start as True.
        """
        if self._shows_video is None:
            return not self._stores.database.read_only or bool(os.environ.get(SHOW_VIDEO))
        return self._shows_video

    @shows_video.setter
    def shows_video(self, shows: bool) -> None:
        self._shows_video = bool(shows)

    def set_video(
        self,
        recording: str,
        path: PathLike,
        offset: float | None = None,
        *,
        progress: Progress = silent,
    ) -> Video:
        """Copy a video into the project, to play in step with a recording's replay.

        The new video replaces any video that the recording has. If browsers cannot play the video,
        it is refused, and the error gives a command that converts it.

        Args:
            recording: The recording's name.
            path: An MP4, MOV, WebM or MKV file of up to 20 GB.
            offset: The video's time at the recording's start, in seconds. It is negative if the
                video starts later. The default is 0. If the new video has the same file name as the
                old video, the default is the old offset.
            progress: A function that receives progress reports.

        Returns:
            The video.

        Example:
            >>> project.set_video("P01", "P01.mp4", offset=2.5)
        """
        file = Path(*path_list([path])).expanduser()
        video = videos.set_video(self._stores, recording, file, offset, progress)
        for note in video.notes:
            warn(note)
        return video

    def set_video_offset(self, recording: str, offset: float) -> None:
        """Line a recording's video up with its poses.

        Args:
            recording: The recording's name.
            offset: The time in the video at which the recording starts, in seconds. For example,
                give 2 if a clap comes at 5 s in the video and at 3 s in the recording.
        """
        videos.set_video_offset(self._stores, recording, offset)

    def remove_video(self, recording: str) -> None:
        """Delete a recording's video from the project. The file that it came from is not touched.

        Args:
            recording: The recording's name.
        """
        videos.remove_video(self._stores, recording)

    def sound_offset(self, recording: str) -> float:
        """Return the time of a recording's sound file at the recording's start.

        Args:
            recording: The recording's name.

        Returns:
            The offset in seconds, which is 0 until it is set.
        """
        return videos.sound_offset(self._stores, recording)

    def set_sound_offset(self, recording: str, offset: float) -> None:
        """Line a recording's sound file up with its poses.

        Args:
            recording: The recording's name.
            offset: The time in the sound file at which the recording starts, in seconds. For
                example, give 2 if a clap comes at 5 s in the sound and at 3 s in the recording.
        """
        videos.set_sound_offset(self._stores, recording, offset)

    # ---- Sharing, erasing and restoring ----

    def pack(
        self, path: PathLike, *, video: bool = False, progress: Progress = silent
    ) -> list[Path]:
        """Write the project as one zip, to unzip and open elsewhere.

        Args:
            path: The `.zip` file to write.
            video: Whether to include the videos, which show faces. If videos are left out, you get
                a warning.
            progress: A function that receives progress reports.

        Returns:
            The files that were left out because they are missing or damaged. A warning names them.
        """
        check_output_path(path, [".zip"])
        missing = packing.pack(self._stores, Path(path), progress, video)
        if left_out := packing.describe_missing(self._stores, missing, video):
            warn(left_out)
        return missing

    def merge_labels(
        self, projects: PathLike | Iterable[PathLike], *, progress: Progress = silent
    ) -> ImportReport:
        """Add each annotator's own labels from other copies of this project.

        The merge takes only the labels that a copy has changed. If different people used the same
        annotator name, each copy's name is added to that annotator name. An edit made in this
        project is kept, unless a copy included that edit and later changed it.

        Args:
            projects: One or more copies, as folders or zips.
            progress: A function that receives progress reports.

        Returns:
            How many spans were added, with notes on whose they are and what was left out.
        """
        return merging_copies.merge_labels(self._stores, projects, progress)

    def participants(self) -> list[str]:
        """List everyone who can be erased, including those whose recordings were removed.

        Returns:
            The participants' names, sorted.
        """
        return sorted({listing.participant for listing in self.recordings.all_listings()})

    def erase_participant(self, participant: str, *, dry_run: bool = False) -> erasing.Erasure:
        """Delete a participant's recordings, labels and label history. This cannot be undone.

        Their removed recordings are deleted too, and the project's backups are made again.

        Args:
            participant: A name from `participants`.
            dry_run: Whether only to report what would be deleted.

        Returns:
            The `recordings` and the number of `edits` that are deleted, the `models` that saw the
            participant, and `notes` on anything of theirs that may be left.
        """
        database = self._stores.database
        return erasing.erase(database, participant, not dry_run, self._finished_an_erasure)

    def models_to_retrain(self) -> list[str]:
        """List the models that learned from someone who has since been erased.

        Returns:
            The models' names. Train new ones, and then delete these.
        """
        return checkup.models_to_retrain(self._stores)

    @staticmethod
    def restore(path: PathLike) -> restoring.Restoration:
        """Replace a project's damaged or missing database with its newest intact backup.

        Recordings and models that are newer than the backup are added again. An intact database
        stays as it is, unless it is older than its backup.

        Args:
            path: The project's folder.

        Returns:
            What was done, and how many edits were lost.
        """
        if os.environ.get(READ_ONLY):
            raise StorageError("The project is open read-only, so it cannot be restored from here.")
        return restoring.restore(Path(path).expanduser())

    # ---- Earlier names, which keep working ----

    can = has_step_to
    changes = change_counts
    describe_recording = set_recording_metadata
    gaze_if = gaze_if_moved
    go_back = restore_labels
    similar = similar_moments
    what_matters = cue_importance
    why = explain_answer
