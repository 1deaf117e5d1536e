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
    """A folder of recordings, labels and models.

    Get a project from `Project.open` or `Project.create`.

    Each method saves its changes to disk before it returns. Any number of processes may have the
    project open. A mistake raises a subclass of `WorkbenchError`, whose message says what to do.

    Slow methods take a callback, `progress`. Each call gives it one report, with the attributes
    `task` (what is being done) and `fraction` (0 to 1). If the callback raises `Cancelled`, the
    method stops and saves nothing.

    Args:
        database: The project's open database. `open` and `create` supply it.

    Attributes:
        path: The project's folder.
        title: The name that the workbench's pages show, which is usually the folder's name.
        rate: The frame rate at which the project's models run, in frames per second.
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
        recorded, and sets `partial` to True in that recording's metadata.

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
            rate: The frame rate at which the project's models will run, in frames per second.
            sample: False for an empty project, True for a simulated study with labels, or
                "reception" for a simulated reception desk with several people.
            title: The project's name on the workbench's pages. By default this is the folder's
                name.
            progress: A callback for progress reports, such as `progress=print`.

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
            A dict with a count for each kind of content, such as `recordings`, `labels` or
            `models`. A count rises whenever that kind of content changes.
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
        """Add recordings from pose tables or game logs. If any recording fails, none is added.

        Args:
            paths: One or more files, folders or zips, or a dict of DataFrames by recording name.
            axes: The logs' coordinate system: `openxr`, `unity`, `unreal`, `godot`, `threejs`,
                `z_up`, `kinect` or `azure_kinect`. A game's log needs `axes`, unless the project
                remembers the axes of an earlier log with the same columns.
            mapping: A dict or a TOML file that says what the logs' columns mean. For example, if
                the import stops to ask which tracker is the head, give `{"head": "Tracker1"}`. The
                keys are in docs/reference/mappings.md.
            index: A file or DataFrame of metadata, such as the participant, with a row for each
                recording.
            details: Metadata by log name, such as `{"walk": {"participant": "P01"}}`. To rename the
                recording, add a `name` beside `participant`.
            sensor_height: A Kinect's height above the floor, in metres.
            sensor_tilt: A Kinect's upward tilt, in degrees.
            replace: Whether a new recording may replace an existing recording that has the same
                name but different poses. The existing labels are kept.
            add_values: Whether labels in the logs may add new values to an attitude. The `mapping`
                says which columns hold labels.
            keep: The names of extra columns to import, such as `heart_rate`. Give `gaze` for eye
                tracking, or `all` for every unused column. `train` can then use them as `signals`.
            progress: A callback for progress reports, such as `progress=print`.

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
        """Add recordings that are already in memory. If any recording fails, none is added.

        Args:
            recordings: One or more `Recording` objects, such as `read_recording` returns.
            replace: Whether a new recording may replace an existing recording that has the same
                name but different poses. The existing labels are kept.
        """
        several = [recordings] if isinstance(recordings, Recording) else recordings
        self._stores.warn_of_participant_case(self.recordings.add(several, replacing=replace))

    def rename_recording(self, recording: str, name: str) -> None:
        """Rename a recording.

        The recording keeps its labels. Models still know that they were trained on the recording.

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
            **metadata: The fields to set, such as `participant="P01"`. None removes a field.

        Example:
            >>> project.set_recording_metadata("walk", participant="P01", stage=None)
        """
        self.recordings.describe(recording, metadata)
        if "participant" in metadata:
            self._stores.warn_of_participant_case([recording])

    def remove_recordings(self, recordings: str | Iterable[str]) -> None:
        """Take recordings and their labels out of use, but keep them on disk.

        `restore_recording` brings a removed recording back.

        Args:
            recordings: One or more recordings' names.
        """
        self.recordings.remove(as_list(recordings))

    def removed_recordings(self) -> list[str]:
        """List the removed recordings, and the old versions of recordings that imports replaced.

        Returns:
            The names that `restore_recording` and `purge_recordings` take.
        """
        return list(self.recordings.removed())

    def restore_recording(self, recording: str) -> str:
        """Bring back a removed recording and its labels, or a version that an import replaced.

        Args:
            recording: A name from `removed_recordings`.

        Returns:
            The restored recording's name. If its old name is now taken, a number is added, as in
            `walk (2)`.
        """
        return self.recordings.put_back(recording)

    def purge_recordings(self, recordings: str | Iterable[str]) -> None:
        """Delete the poses of removed recordings permanently, to free disk space.

        The labels are kept, and come back if you import the same files again.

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
        """Write recordings as tables of poses, with one more table that lists their metadata.

        Args:
            path: A `.zip` file, or a new or empty folder.
            recordings: One or more recordings' names. By default, all of them.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            How many recordings were written. Damaged recordings are skipped, with a warning.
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
            values: The values that its labels can have. Put the value that you want to detect last,
                because the `probability` in a model's predictions is for the last value.
            kind: `state` for something that lasts, `scale` for a state whose values are in order,
                or `event` for gestures. An event attitude gets an extra first value, `none`, which
                means that no event happens. If you give no `values`, an event attitude called `nod`
                has the values `none` and `nod`.
            sided: Whether left and right differ, as between "swipe left" and "swipe right". With
                False, a model of movement also learns from a mirror image of each labelled example.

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
            values: The full list of values, if you want to change any. You can rename a value or
                add one at the end, but you cannot reorder or remove values.
            kind: `state` or `scale`, to change from one to the other. A scale's values are ranked
                in the order listed. But if every value starts with a number, as in `1 calm` and
                `2 lively`, they are ranked by those numbers.
            sided: Whether left and right differ, if that changes. See `add_attitude`.
        """
        key, old = self.attitudes.find(attitude)
        changes: dict[str, Any] = {"name": name, "values": values, "kind": kind, "sided": sided}
        given = {field: value for field, value in changes.items() if value is not None}
        self.attitudes.save(replace(old, **given), key)

    def saved_choices(self, attitude: str) -> dict[str, Any]:
        """Return an attitude's settings from the browser, such as the training options.

        Only the workbench's pages use these choices. A method such as `train` uses its own
        arguments.

        Args:
            attitude: The attitude's name.

        Returns:
            A dict of the choices, with keys such as `training` and `annotator`.
        """
        return choice_store.load_choices(self._stores.database, self.attitudes.find(attitude)[0])

    def save_choices(self, attitude: str, /, **choices: Any) -> None:
        """Change some of an attitude's `saved_choices`, and keep the rest.

        Args:
            attitude: The attitude's name.
            **choices: The choices to set, such as `annotator="sam"`. Each must be
                JSON-serialisable. None removes a choice.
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
            attitude: The attitude's name. If no attitude has this name and `value` is `low` or
                `high`, the attitude is created. However, a new name that is very close to an
                existing one is refused as a typo.
            start: The start of the stretch, in seconds.
            end: The end of the stretch, in seconds. The end itself is not included. For an event
                attitude, `end` may equal `start`, to mark a single moment.
            value: One of the attitude's values, or None to clear. For an event attitude, the string
                `"none"` records that you watched the stretch for events. Any events labelled in it
                are kept.
            annotator: Who is labelling. The default is your name, usually your login name.
            actor: The labelled person's name, if the recording has several people.
            mark: `blind` for a label made without seeing the model's answers or other people's
                labels. `test` for a blind label that is kept out of all training, for `test_score`.
                With either mark, labelling or clearing changes only this annotator's own labels.
            rough: Whether parts of the label may be wrong. Normally, a label that contradicts the
                latest model is a correction, and training trusts every frame of it. With True, the
                label is never treated as a correction.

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
        """Make several changes to one person's labels, as one step that `undo` can reverse.

        Args:
            recording: The recording's name.
            attitude: The attitude's name, as in `label`.
            changes: A list of `(start, end, value)` tuples, such as `[(12.0, 30.5, "high")]`.
            annotator: Who is labelling. The default is your name, usually your login name.
            actor: The labelled person's name, if the recording has several people.
            continues: The step number that an earlier `edit` returned. If that step is still the
                annotator's latest, these changes are added to that step, so one `undo` reverses
                them all.
            mark: `blind` or `test`, as in `label`.
            rough: Whether parts of the labels may be wrong, as in `label`.
            keep_sighted: With True, clearing with `mark="blind"` removes only the annotator's blind
                labels, and keeps their ordinary labels. The labelling page passes True in blind
                mode, where ordinary labels are hidden.

        Returns:
            The step's number, which a later call can give as `continues`.
        """
        stores, who = self._stores, self._stores.subject(recording, actor)
        return labels.edit_labels(
            stores, who, attitude, changes, annotator, continues, mark, rough, keep_sighted
        )

    def undo(self, annotator: str | None = None) -> list[editing.LabelChange]:
        """Undo an annotator's latest step, such as one call of `label` or `edit`.

        Args:
            annotator: Whose step to undo. The default is your name, usually your login name.

        Returns:
            The changes that were undone. The list is empty if there was no step.
        """
        edits = self._stores.labels.reverse("undo", self._stores.annotator(annotator))
        return editing.as_label_changes(edits, self.attitudes.by_id())

    def redo(self, annotator: str | None = None) -> list[editing.LabelChange]:
        """Redo the step that an annotator last undid.

        Args:
            annotator: Whose step to redo. The default is your name, usually your login name.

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
            annotator: Whose steps to look at. The default is your name, usually your login name.
            mark: `blind` or `test`, as in `label`. If given, the result is True only if every label
                in the step to undo or redo was made with that mark.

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
        """List every change to an attitude's labels, including each undo and redo.

        Args:
            attitude: The attitude's name.

        Returns:
            A row for each change, the latest first: `revision` (for `restore_labels`), `at` (the
            date and time), `author`, `action`, `recording`, `actor`, `start`, `end`, `value` and
            `spans` (how many labels changed).
        """
        return revisions.label_history(self._stores, attitude)

    def restore_labels(self, attitude: str, revision: int, *, annotator: str | None = None) -> int:
        """Restore an attitude's labels to an earlier state. You can undo this step too.

        Args:
            attitude: The attitude's name.
            revision: A `revision` from `label_history`, or 0 for the time before any label.
            annotator: Who is restoring the labels. The default is your name, usually your login
                name.

        Returns:
            How many label edits it took to restore that state.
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
            annotator: Only this annotator's own labels, including those that another annotator has
                since replaced.

        Returns:
            A row for each span (a labelled stretch of time), sorted by attitude, recording, person
            and time.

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
        """Return the same labels as `Project.labels`, but as a list of `Span` objects.

        Args:
            attitude: Only this attitude's labels. By default, every attitude's.
            recording: Only this recording's labels. By default, every recording's.
            annotator: Only this annotator's own labels, including those that another annotator has
                since replaced.

        Returns:
            The spans, sorted by attitude, recording, person and time.
        """
        return labels.current_spans(self._stores, attitude, recording, annotator)

    def label_overview(self, attitude: str, by: str | None = "stage") -> "pd.DataFrame":
        """Summarise how much time is labelled for an attitude, and with which values.

        Args:
            attitude: The attitude's name.
            by: Group by `recording`, or by the metadata field `stage`, `batch` or `participant`.
                None gives a single row.

        Returns:
            A row for each group, with the labelled `minutes` and the fraction of that time that has
            each value.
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
        """Add labels from tables or from annotation tools' files. One `undo` reverses the import.

        The supported tools are ELAN, BORIS, NOVA, Label Studio, ANVIL, The Observer XT, Praat and
        Audacity. SRT and WebVTT files are read too. Attitudes that the project does not have yet
        are created.

        Args:
            paths: One or more files or DataFrames.
            recording: The name of the recording to label, for files that do not say. If a row names
                a different recording, that row is skipped.
            annotator: Who made the labels, for files that do not say.
            add_values: Whether the files may add values to an existing attitude.
            **options: How to read the files.

                - `source`: which recording's labels to take from a file that has several. They are
                  added to `recording`.
                - `attitude`, `actor`: the attitude and the person to use if a label does not name
                  them.
                - `tiers`: which tiers (named tracks of labels) to read. Give a dict from each
                  tier's name to an attitude, or to a dict of `attitude`, `actor` and `annotator`.
                - `offset`: seconds to add to every time.
                - `time_unit`: `s`, `ms` or `frames`, for a table that does not say.
                - `gaps`: how to fill the time between the file's labels. `unlabelled` leaves it
                  empty, and `low` labels it as low. `low-throughout` also fills the time before the
                  first label and after the last.
                - `label_columns`: the columns of a game's log that hold labels.
                - `rate`: the frames per second, if the file gives times as frame numbers.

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
        """Add subtitles from SRT or WebVTT files to recordings, replacing any earlier subtitles.

        The replay shows the subtitles. Labels and models are not affected.

        Args:
            paths: One or more files, each named after its recording.
            recording: The recording's name, if the file is not named after the recording.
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
            The `spans` that the import would add, or the `problem` that would stop the import.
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
        """Return the labels that each annotator gave to one person in a recording.

        Args:
            attitude: The attitude's name.
            recording: The recording's name.
            actor: The person's name, if the recording has several people.

        Returns:
            A dict from each annotator's name to a list of their labels, as `Span` objects.
        """
        subject = self._stores.subject(recording, actor)
        return annotators.annotator_spans(self._stores, attitude, subject)

    def blind_list(self, attitude: str) -> "pd.DataFrame":
        """List the recordings in the order that blind mode shows them, each with its code.

        Blind mode is a setting of the labelling page that shows a code instead of each recording's
        name.

        Each code is computed from the recording's content. The code is therefore the same for every
        annotator and in every copy of the project. The code tells an annotator nothing about the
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
            An object with `alpha` (Krippendorff's alpha for all the annotators), `pairs` (Cohen's
            kappa for each two annotators) and `differences` (the stretches where they disagree).
        """
        return annotators.agreement(self._stores, attitude)

    def compare_annotators(
        self, attitude: str, first: str, second: str, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Compare two annotators by training a model on each annotator's labels.

        Both models use the default training method, `quick`. Each model is scored against both sets
        of labels.

        Args:
            attitude: The attitude's name.
            first: One annotator's name.
            second: The other annotator's name.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            F1 on people left out of training, with a row for each model and a column for each
            annotator's labels. The column `same answer` is the share of frames on which the two
            models agree.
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
        """Suggest short clips to label next. The clips differ from what is already labelled.

        For an event attitude, the suggestions are instead the likeliest events. They come from
        parts of the recordings that nobody has labelled as watched (the value `none`).

        Args:
            attitude: The attitude's name.
            model: A model or its name. If you give a model, the suggestions favour clips that the
                model is unsure about.
            count: How many clips to suggest.
            seconds: The length of each clip.
            skip: Clips to leave out. Give an earlier result of `suggest`, or a list of
                `(recording, actor, start, end)` tuples.
            steady: With True, prefer clips in which `model`'s output is steady, so that one label
                is likely to fit. With False, prefer clips in which its answer changes, which teach
                it the most.
            seed: The seed of the random choices.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each clip: `recording`, `actor`, `start`, `end` and `reason`. For an event
            attitude, each row also has the event's `time`, `value` and `probability`.

        Example:
            >>> project.suggest("engagement", model, count=6, seconds=5)
        """
        return guidance.suggest(
            self._stores, attitude, model, count, seconds, skip, steady, seed, progress
        )

    def propose(
        self, model: Model | str, recording: str, *, actor: str | None = None
    ) -> "pd.DataFrame":
        """Propose labels for the unlabelled parts of a recording. Call `accept` to save them.

        Args:
            model: A model or its name.
            recording: The recording's name.
            actor: The person's name, if the recording has several people.

        Returns:
            A row for each proposed label: `start`, `end`, `value`, the model's `confidence` from
            0.5 to 1, and `doubtful` (True if the confidence is low). A model of events proposes
            single moments, and their confidence may be below 0.5.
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
        """Save proposed labels, without replacing any existing label. One `undo` removes them.

        Each new label's `mark` is `accepted`, to show that it came from a model.

        Args:
            recording: The recording's name.
            attitude: The attitude's name.
            proposed: Rows from `propose`, or a list of `(start, end, value)` tuples.
            actor: The person's name, if the recording has several people.
            annotator: Who accepts them. The default is your name, usually your login name.

        Example:
            >>> proposed = project.propose(model, "P01_S2")
            >>> project.accept("P01_S2", "engagement", proposed[proposed.confidence > 0.9])
        """
        subject = self._stores.subject(recording, actor)
        guidance.accept(self._stores, subject, attitude, proposed, annotator)

    def check_labels(
        self, attitude: str, count: int = 20, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Find labels that may be mistakes.

        A label is suspect if a model that was not trained on that label gives a different answer.

        Args:
            attitude: The attitude's name.
            count: The largest number of labels to return.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each suspect label, the likeliest mistake first: `recording`, `actor`,
            `start`, `end`, its `value`, what the model `says`, the model's `confidence`, and a
            `reason`.
        """
        return guidance.check_labels(self._stores, attitude, count, progress)

    def look_alikes(
        self, attitude: str, count: int = 10, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Find pairs of moments that look alike but are labelled differently.

        Args:
            attitude: The attitude's name.
            count: The largest number of pairs to return.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each moment: `recording`, `actor`, `start`, `end`, `value` and `pair`. The two
            moments of a pair have the same `pair` number.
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
            end: The end of the stretch, in seconds. To search from a single moment, give the same
                time as `start`.
            count: The largest number of moments to return.
            attitude: An attitude's name. If given, moments are compared on the features that its
                model uses. The `reason` column then gives each moment's label.
            against: A value of `attitude`. If given, only moments that are labelled with a
                different value are returned. For example, after you correct the stretch to `high`,
                give `high` to find similar moments whose labels disagree.
            actor: The person's name, if the recording has several people.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each moment, the most alike first: `recording`, `actor`, `start`, `end`,
            `reason` and `distance` (smaller is more alike).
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
            recipe: The name of the training method. The default is `quick`, or `quick-events` for
                an event attitude. You can instead give a scikit-learn classifier or pipeline, or a
                torch module. Training copies that object, and leaves yours unchanged.
            features: The name of the set of inputs for the model, such as `social` or `movement`.
                By default, or with `auto`, the workbench chooses a set that suits the recipe, the
                attitude and the recordings. Afterwards, `model.features` gives the chosen name.
            name: The model's name. A model without a name is a draft. Old drafts are deleted
                automatically.
            seed: The seed of the random choices. By default, 0.
            start_from: A model to continue training from. The new model inherits that model's seed,
                annotator, recipe, features and settings, except for those that you give as
                arguments. If you give a different recipe, the features and settings are not
                inherited.
            annotator: Train only on this annotator's labels. Give `"majority"` to use the value
                that most annotators gave at each moment.
            settings: A dict of the recipe's settings to change, such as `{"units": 8}` for `quick`.
            without: One or more cues (groups of features) to leave out, such as `distance`.
                `cue_importance` lists a model's cues.
            signals: Extra inputs for the model, such as a heart rate. Give one or more names from
                `Project.signals`.
            partner: A person's name, or `nearest` for the nearest other person. Features such as
                distance are then measured to this partner, instead of to the game's character. A
                partner also adds features that measure how the two people mirror each other and
                move in time together.
            zones: The names of up to 16 areas or objects from `Project.zones`. The model sees
                whether the person is in each zone, how far away the zone is, and whether the person
                looks at it. The model keeps its own copy of the zones.
            progress: A callback for progress reports, such as `progress=print`.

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
        """Return the name of the feature set that `train` would use, without training.

        Args:
            attitude: The attitude's name.
            features: The feature set to add the extra inputs to, such as `social`. By default, the
                workbench chooses a suitable set.
            signals: Extra inputs for the model, as in `train`.
            partner: The person to measure distance and facing to, as in `train`.
            zones: Zones to use as extra inputs, as in `train`.

        Returns:
            One name for the feature set and its extra inputs. Give it as `features` to `train`,
            `compare` or `feature_table`.

        Example:
            >>> with_pulse = project.choose_features("stress", signals=["heart_rate"])
            >>> project.compare("stress", features=["auto", with_pulse])
        """
        inputs = list_or_none(signals)
        places = list_or_none(zones)
        asked = asked_features(features, as_recipe(DEFAULT_RECIPE), inputs, partner, places)
        return chosen_features(self._stores, attitude, str(asked))

    def signals(self) -> list[str]:
        """List the extra inputs that you can give to `train` as its `signals` argument.

        Returns:
            A list of names. The list has each extra number or text that was logged for a person,
            such as `heart_rate`, and `event:NAME` for each kind of game event. It also has `gaze`
            if eyes were tracked.
        """
        listings = self.recordings.listings().values()
        return signal_choices(combined(inventories(self._stores, listings)).signals)

    def predict(
        self, model: Model, *, all_values: bool = False, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Run a model on every recording. A damaged recording is left out, with a warning.

        Args:
            model: A model from this project or from another project.
            all_values: Whether to add a column for each value's probability, such as
                `probability high`.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each person and frame (10 a second by default): `recording`, `actor`, `time`,
            the predicted `value`, and the `probability` of the attitude's last value, such as
            `high`.
        """
        return models.predict(self._stores, model, all_values, progress)

    def events(self, model: Model | str, *, progress: Progress = silent) -> "pd.DataFrame":
        """Run a model on every recording, and list the events that it detects, such as nods.

        Damaged recordings are skipped, with a warning.

        Args:
            model: A model of an event attitude, or its name.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each event, with the same columns as `Model.events`.
        """
        return models.events(self._stores, self.models.with_current_names(model), progress)

    def features(
        self, recording: str, features: str = "social", *, actor: str | None = None
    ) -> np.ndarray:
        """Return the numbers that a model would get as input for one person, frame by frame.

        Args:
            recording: The recording's name.
            features: The name of the feature set. To get the inputs of a model, give that model's
                `features`.
            actor: The person's name, if the recording has several people.

        Returns:
            A read-only array of shape [frames, features], with `project.rate` frames a second.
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
            attitude: The attitude whose labels to include. With None, the table has no `label`
                column.
            features: The name of the feature set, or `auto` for the set that `train` would choose.
            recordings: One or more recordings' names. By default, all undamaged recordings.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each person and frame (10 a second by default): `recording`, `actor`, `time`,
            `participant`, `label` (missing where there is none), whether the head is `tracked`, and
            the features.

        Example:
            >>> project.feature_table("engagement").groupby("label")["distance"].mean()
        """
        names = list_or_none(recordings)
        chosen = feature_set(with_tracked_parts(self._stores, features, attitude))
        return feature_table(self._stores, attitude, chosen, names, progress)

    def probabilities(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> np.ndarray:
        """Return a model's probability of each value, for one person at each frame.

        The model's inputs are cached for later calls.

        Args:
            model: A model from this project or from another project.
            recording: The recording's name.
            actor: The person's name, if the recording has several people.

        Returns:
            An array of shape [frames, values], with `model.rate` frames a second.
        """
        model = model if isinstance(model, Model) else self.models.with_current_names(model)
        return models.probabilities(self._stores, model, recording, actor)

    def disagreements(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> list[tuple[float, float]]:
        """Find the stretches where a model's answer, smoothed over time, differs from the label.

        Args:
            model: A model of one of the project's attitudes.
            recording: The recording's name.
            actor: The person's name, if the recording has several people.

        Returns:
            The start and the end of each stretch, in seconds. For a model of events, the result
            lists the missed events and the false alarms. Each of these is a single moment, so its
            end equals its start.
        """
        model = self.models.with_current_names(model)
        return models.disagreements(self._stores, model, self._stores.subject(recording, actor))

    def environment(
        self, attitude: str, features: str = "derived", *, annotator: str | None = None
    ) -> "ReplayEnv":
        """Make a Gymnasium environment that replays the labelled recordings, in order of name.

        Args:
            attitude: The attitude to predict. On each frame, the correct action is that frame's
                label.
            features: The name of the feature set that the agent observes.
            annotator: Use only this annotator's labels. Give `"majority"` to use the value that
                most annotators gave at each moment.

        Returns:
            An environment in which an episode is one person's recording. The reward is 1 when the
            action equals the frame's label.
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
        """Report how your corrections made a model differ from the model before it.

        A correction is a label that disagrees with the answer that a model gave. The two models are
        compared on the corrected recordings and up to 20 others, however large the project is.
        Labels marked `test` are left out.

        Args:
            model: One of the project's models, or its name.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A report of how well the model learned the corrections, and how many other moments have
            a new answer. The report also lists labels that contradict the corrections. The result
            is None for an event attitude, or if no label was corrected between the two trainings.
            Corrections count only where the person was tracked.

        Example:
            print(project.correction_effect(project.train("engagement", start_from=model)))
        """
        return correction_effect(self._stores, model, progress)

    def label_changes(self, old: Model | str, new: Model | str | None = None) -> "pd.DataFrame":
        """List how the labels changed between the training of two models.

        Args:
            old: One of the project's models, or its name.
            new: Another model of the same attitude. By default, the labels that `old` was trained
                on are compared with the current labels.

        Returns:
            A row for each stretch that differs: `recording`, `actor`, `start`, `end`, and its
            value `before` and `after`.
        """
        return models.label_changes(self._stores, old, new)

    def rename_model(self, model: Model | str, name: str | None) -> None:
        """Name or rename a model.

        Old drafts (unnamed models) are deleted automatically, but named models are always kept.

        Args:
            model: One of the project's models, or its name.
            name: Its new name, or None to make it a draft again.
        """
        self.models.rename(model, name)

    def star_model(self, model: Model | str, starred: bool = True) -> None:
        """Mark a model with a star, so that it is never deleted automatically, even if unnamed.

        Args:
            model: One of the project's models, or its name.
            starred: False removes the star.
        """
        self.models.star(model, starred)

    def restore_model(self, model: Model | str) -> Model:
        """Go back to an earlier model, by saving a copy of it as the newest model.

        The labelling page then shows the copy. The Train button continues training from the copy,
        with the same recipe, features and annotator. The labels do not change.

        Args:
            model: One of the project's models, or its name.

        Returns:
            The copy, which is a draft (a model without a name).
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
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A `Comparison`, with scores for `this model`, `last model` (the previous model) and the
            baselines. A baseline is a simple rule that a useful model should beat.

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
        """Cross-validate recipes (training methods), saved models and simple baseline rules.

        All are scored on the same folds and the same labels.

        Args:
            attitude: The attitude's name.
            recipes: A list such as `["quick", RandomForestClassifier()]`. Each item is a `recipe`
                as in `train`, or a `Contender`. To choose the names in the results, give a dict
                from name to recipe. If you give neither `recipes` nor `models`, the `quick` recipe
                is scored.
            features: One or more feature sets to try each recipe on. By default, the workbench
                chooses a set, as `train` does.
            models: Saved models, or their names. Each model is trained again for each fold, on the
                labels that the model was first trained on.
            by: What to keep together in one fold: each `participant`, `recording`, `batch` or
                `stage`. With `each-recording`, every recording is a fold of its own.
            seed: The seed of the folds and of the recipes' training.
            annotator: Use only this annotator's labels. Give `"majority"` to use the value that
                most annotators gave at each moment.
            jobs: How many processes to train in. By default, only slow recipes use more than one
                process.
            scheduler: The address of a Dask cluster to train on, instead of local processes.
            progress: A callback for progress reports, such as `progress=print`.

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
        """Score each of an attitude's models against the current labels, by cross-validation.

        Each score is for people who were left out of training.

        Args:
            attitude: The attitude's name.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each model, oldest first, with how it was made and its F1 for each value.
            Where a model cannot be scored, `note` says why.
        """
        return scoring.model_history(self._stores, attitude, progress)

    def test_score(self, model: Model | str, *, seen: bool = False) -> DetectorScore:
        """Score a saved model on the labels made with `mark="test"`, without training again.

        If a moment also had an ordinary label when the model was trained, it is not scored, because
        the model may have learned the answer.

        Args:
            model: One of the project's models, or its name.
            seen: By default, the score covers only people whom the model was not trained on. With
                True, the score covers the people whom the model was trained on instead. That score
                may overstate how well the model does on new people.

        Returns:
            The model's score.
        """
        return scoring.score_on_test_set(self._stores, saved_model(self._stores, model), seen)

    # ---- Explaining models ----

    def explain_answer(
        self, model: Model | str, recording: str, time: float, *, actor: str | None = None
    ) -> "pd.DataFrame":
        """Show which cues, such as distance or nodding, led to a model's answer at one moment.

        Args:
            model: One of the project's models, or its name.
            recording: The recording's name.
            time: The moment, in seconds.
            actor: The person's name, if the recording has several people.

        Returns:
            A row for each `cue`, the strongest first, with a description in `words`, the cue's
            `push` and the model's `answer`. The push measures how strongly the cue supports the
            answer. If the cue were set to its average over the project, the answer's log odds would
            fall by `push`.
        """
        model = saved_model(self._stores, model)
        return explaining.explain_answer(self._stores, model, recording, time, actor)

    def cue_importance(self, model: Model | str, *, progress: Progress = silent) -> "pd.DataFrame":
        """Measure how much a model depends on each cue, such as distance or nodding.

        Args:
            model: One of the project's models, or its name.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each `cue`. To measure a cue, the workbench replaces the cue's values with
            values from other moments. The `loss` column is how far F1 then falls, for people left
            out of training. A larger loss means that the cue matters more.
        """
        return explaining.cue_importance(self._stores, saved_model(self._stores, model), progress)

    def room_check(self, model: Model | str, *, progress: Progress = silent) -> RoomCheck:
        """Check whether a model depends on where in the room things happen.

        Args:
            model: One of the project's models, or its name.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            The model's scores before and after the whole scene is moved and turned.
            `depends_on_room` says whether the move changed the model's answers.
        """
        return explaining.room_check(self._stores, saved_model(self._stores, model), progress)

    def learning_curve(self, model: Model | str, *, progress: Progress = silent) -> LearningCurve:
        """Estimate whether more labels would help, by training with fewer of the current labels.

        Args:
            model: One of the project's models, or its name. Its recipe and features are used.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            An object with the score for each amount of labels. Its `reading` is a sentence that
            says whether more labels are likely to help.
        """
        model = saved_model(self._stores, model)
        return explaining.model_learning_curve(self._stores, model, progress)

    # ---- Into a game ----

    def triggers(self, attitude: str) -> tuple[Rule, ...]:
        """Return the rules that turn a model's answers into game events and points.

        A `Trigger` fires an event, and a `Score` counts points. All of an attitude's models share
        the same rules.

        Args:
            attitude: The attitude's name.

        Returns:
            The saved `Trigger` and `Score` objects.
        """
        return rule_store.load_rules(self._stores, attitude)

    def set_triggers(self, attitude: str, triggers: Iterable[Rule]) -> None:
        """Replace all of an attitude's rules for game events (`Trigger`) and points (`Score`).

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
            actor: The person's name, if the recording has several people.
            triggers: `Trigger` and `Score` objects to try. By default, the saved ones.

        Returns:
            A row for each frame, with the attributes of a `Reading` as columns. For example,
            `fired` names the triggers that fire on that frame.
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

        Before writing anything, the workbench checks that the exported model gives the same
        predictions as the project's model.

        Args:
            model: One of the project's models, or its name.
            path: The file to write, `NAME.onnx`.
            axes: The coordinate system of the game's poses: `openxr`, `unity`, `unreal`, `godot`,
                `threejs`, `z_up`, `kinect` or `azure_kinect`.
            sensor_height: A Kinect's height above the floor, in metres.
            sensor_tilt: A Kinect's upward tilt, in degrees.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            The paths of three files: `NAME.onnx`, the model card `NAME.card.md`, and
            `NAME.trace.json`. The trace holds example inputs and outputs, for testing the model in
            your game.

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

        The package has the code that runs the model in the engine, and any characters that you
        taught with `teach`. Its file `detector.json` holds the model, its `triggers` and its
        `gaze_style`. If the model fails the export's checks, nothing is written.

        Args:
            model: One of the project's models, or its name. With None, the package has no model. A
                game can then still record poses, and stream them to a running workbench.
            path: Where to write. Give a folder or a `.zip` file for the whole package, or a `.json`
                file for only the model.
            engine: `unity`, `godot` or `web`.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            Where the package was written, the steps to take in the engine, and any cautions.

        Example:
            >>> project.export_package(model, "body-language", engine="web")
        """
        saved = None if model is None else saved_model(self._stores, model)
        return packaging.export_package(self._stores, saved, Path(path), engine, progress)

    # ---- Recording live ----

    def capture(self, server: Server, name: str | None = None, **metadata: Any) -> Capture:
        """Start recording the poses that a `Server` receives.

        Args:
            server: A running `workbench.Server`, to which your game sends poses.
            name: The recording's name. By default, it is made from the date and time.
            **metadata: The recording's metadata, such as `participant="P01"`.

        Returns:
            The running `Capture`. To end the recording, call its `stop`, or use it in a `with`
            block.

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
        """List the scenarios (scripts for a recording session) that the Record page offers.

        Returns:
            A dict from each scenario's name to its file. The project's own scenarios come before
            the built-in scenarios.
        """
        return scenario_files.list_scenarios(self._stores)

    def add_scenario(self, path: PathLike) -> str:
        """Check a script for a recording session, and copy it and its sounds into the project.

        Args:
            path: The scenario's `.toml` file. It replaces any scenario of the same name.

        Returns:
            The scenario's name.
        """
        return scenario_files.add_scenario(self._stores, Path(path))

    # ---- Crowds: who wants to talk, and where the character looks ----

    def add_reception_sample(self) -> list[str]:
        """Add sample recordings of several simulated people at a reception desk.

        The attitude `wants to talk` is added too.

        Returns:
            The names of the new recordings.
        """
        return imports.import_reception_sample(self._stores)

    def cue_weights(self, model: Model | str) -> dict[str, float]:
        """Return the weight that a model gives to each sign of engagement, such as speaking.

        These signs are called cues. The Crowd page shows the same weights.

        Args:
            model: A model trained with `recipe="weighted-cues"` or `"chosen-cues"`, or its name.

        Returns:
            A dict with each cue's weight. One more key, `needed`, is the threshold: a person counts
            as engaged when the weighted sum of their cues reaches it.
        """
        return crowds.cue_weights(self._stores, model)

    def crowd_scores(self, model: ModelOrWeights, recording: str) -> "pd.DataFrame":
        """Score how engaged each person in a recording is, over time.

        Args:
            model: A model, a model's name, or a dict of weights such as `cue_weights` returns. A
                cue that the dict leaves out gets the default weight, which is listed in
                docs/reference/crowd-model.md.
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
            style: A `GazeStyle`, which sets how the character shares attention between people.

        Returns:
            A row for each `time`: the `target` (the person looked at), the `reason` (such as
            `glancing`), and the angles of the character's eyes, head and body. Angles are in
            degrees, relative to the room. A yaw of 0 faces -Z, and the yaw increases to the left.

        Example:
            >>> project.gaze({"speaking": 3}, "reception_2", GazeStyle(dwell=2))
        """
        return crowds.gaze(self._stores, model, recording, style)

    def gaze_style(self, attitude: str) -> GazeStyle:
        """Return the settings, saved on the Crowd page, for choosing whom the character looks at.

        Exported packages include these settings.

        Args:
            attitude: The attitude's name.

        Returns:
            The saved style, or the default style if none was saved.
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
        """Compare a gaze style with a simple rule: always look at the person with the top score.

        Args:
            model: A model, its name, or cue weights, as in `crowd_scores`.
            attitude: The attitude whose labels say who is really engaged. Its last value, such as
                `high`, means engaged. With None, nobody counts as engaged.
            style: A `GazeStyle`, which sets how the character shares attention between people.
            recordings: The recordings' names. By default, every recording that has labels.

        Returns:
            A table with two rows: `controller` gives the results of `style`, and `plain rule` those
            of the simple rule. The columns say how often the gaze `switches` between people, and
            how many seconds the character looks at engaged people and at other people.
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
            time: The moment, in seconds. Each moved person stands still, in the pose that they had
                at that moment.
            moves: A dict from a person's name to three numbers: the metres to move along X, the
                metres to move along Z, and the degrees to turn to the person's left.
            style: A `GazeStyle`, which sets how the character shares attention between people.

        Returns:
            A dict. `cues` and `scores` hold each person's cue values and engagement score. The
            other keys are `target`, `reason` and the angles, as in `gaze`.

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

        The options that you give are saved with the character. Changing an option never deletes the
        character's ratings. The character learns from those ratings again, with the new options.

        Args:
            name: The character's name.
            learner: The name of the learning method. The default for a new character is `factored`.
            settings: A dict of the learner's settings to change. See docs/reference/learners.md.
            vocabulary: What the character can do. The default for a new character is `"poses"`, the
                built-in poses. For your own situations and poses, give a TOML file. For the
                animation clips of the character's avatar, give `"avatar"` or a list of clip names.
                You can also give a dict from each clip's name to `loop` (repeat the clip) or `hold`
                (keep its last pose).
            seed: The seed of the learner's random choices. The default for a new character is 0.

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
        """Return the posture labels as a table, for training a virtual audience.

        The columns are those of `postures.csv` in docs/reference/audience-model.md.

        Returns:
            A row for each person and annotator, every 2 s. A row is included only if that annotator
            labelled the head, arms, torso and legs. The gaze label is optional.
        """
        return posture_coding.coded_postures(self._stores)

    # ---- Levels and avatars ----

    @property
    def levels(self) -> dict[str, Level]:
        """A dict of 3D game levels by name. A `Level` has `recordings`, `placement` and `notes`."""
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
        """Copy a 3D game level (glTF or GLB) into the project, and draw it in the replay.

        To update a level, give a file of the same name for the same recordings. The new version
        keeps the old version's position, rotation and scale. Any other file adds a new level, and
        the old level stays in the project.

        You get a warning if a texture is missing, or if the people do not stand on the level's
        floor.

        Args:
            path: The file. Textures are read only from the file's folder and its subfolders.
            axes: The engine that the level and the recordings both came from: `unity`, `unreal`,
                `godot`, `threejs`, `z_up` or `openxr`. By default, the engine's name is read from
                the file. If the file names no engine, the default is `openxr`, which leaves the
                level's coordinates unchanged.
            recordings: The recordings that took place in this level. By default, the level is used
                for every recording that has no level of its own, including recordings that you add
                later.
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
        """Move, turn or scale a level to fit the recordings. Omitted settings stay as they are.

        Args:
            name: The level's name, which you can omit if the project has only one.
            axes: As in `set_level`.
            scale: The factor by which to multiply the level's size.
            turn: The degrees to turn the level around its origin, anticlockwise as seen from above.
            move: How far to move the level, as (x, y, z) in metres. x is right, y is up and -z is
                forward, as in OpenXR. The level is moved after it is scaled and turned.

        Returns:
            The level.
        """
        placing = without_nones(axes=axes, scale=scale, turn=turn, move=move)
        return levels.place_level(self._stores, name, placing)

    def fit_level(self, name: str | None = None) -> Level:
        """Move a level, without turning it, so that the recorded people stand on its floor.

        If possible, the level moves only up or down. Otherwise the level also moves sideways, until
        its floor has room for the people's paths. You can then adjust the level by hand with
        `place_level`.

        Args:
            name: The level's name, which you can omit if the project has only one.

        Returns:
            The level.
        """
        return level_fitting.fit_level(self._stores, name)

    def assign_level(self, name: str, recordings: str | Iterable[str] | None) -> Level:
        """Choose the recordings that a level is drawn in.

        Args:
            name: The level's name.
            recordings: The recordings' names, or None for every recording that has no level of its
                own.

        Returns:
            The level.
        """
        return levels.assign_level(self._stores, name, list_or_none(recordings))

    def remove_level(self, name: str | None = None) -> None:
        """Delete a level from the project. The original file is not changed.

        Args:
            name: The level's name, which you can omit if the project has only one.
        """
        levels.remove_level(self._stores, name)

    @property
    def avatars(self) -> dict[str, Avatar]:
        """A dict of the avatars (3D figures that people and characters are drawn as) by name.

        Each `Avatar` has `actors`, `height`, `bone_names` and `problem`.
        """
        return avatars.all_avatars(self._stores)

    def set_avatar(
        self,
        path: PathLike,
        actor: str | Iterable[str] = CHARACTER,
        *,
        bones: Mapping[str, str | int | None] | None = None,
        height: float | Literal["auto"] | None = None,
    ) -> Avatar:
        """Copy a 3D avatar into the project, and draw the game's character or a person with it.

        The avatar must be a rigged humanoid in a glTF, GLB or VRM file. If `actor` already has a
        different avatar, that old avatar is not deleted from the project.

        If the workbench cannot identify all the bones that it needs, it saves the avatar and gives
        a warning. The avatar is not drawn until you name those bones with `change_avatar`.

        Args:
            path: The file. Textures are read only from the file's folder and its subfolders.
            actor: Who is drawn as this avatar. Give `character`, a person's name, `people`,
                `partner` or `audience`, or a list of these. `people` means everyone who has no
                avatar of their own. `partner` is the figure that the character talks with on the
                Teach page. `audience` is the virtual audience, which can use several avatars at
                once.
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
        """Change which actors use an avatar, or change the avatar's bones or height.

        An omitted argument changes nothing.

        Args:
            name: The avatar's name, which you can omit if the project has only one.
            actors: Everyone to draw as this avatar, such as `["character", "people"]`. `set_avatar`
                lists the choices. With an empty list, nobody is drawn as this avatar.
            bones: Which node of the avatar's file is which bone, such as
                `{"left_upper_arm": "Bone.007"}`. Give a node's name or index, or None if the avatar
                lacks that bone. Bones that you set earlier are kept. Give `"auto"` instead of a
                dict to have every bone found automatically again.
            height: The avatar's height in metres, from the soles to the top of the head. With
                `auto`, the avatar is scaled to fit each actor.

        Returns:
            The avatar.
        """
        names = list_or_none(actors)
        return avatars.change_avatar(self._stores, name, actors=names, bones=bones, height=height)

    def remove_avatar(self, name: str | None = None) -> None:
        """Delete an avatar from the project. The original file is not changed.

        Args:
            name: The avatar's name, which you can omit if the project has only one.
        """
        avatars.remove_avatar(self._stores, name)

    def avatar_clips(self) -> "pd.DataFrame":
        """List the animation clips of the character's avatar, for `teach`'s `vocabulary`.

        Returns:
            A row for each clip, with its `name`, its length in `seconds`, and `loop` (whether it
            repeats by default). `suggested` says whether `teach(vocabulary="avatar")` uses the
            clip. `note` says why a clip is not suggested, or how its name was changed.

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
        """A dict of zones (floor areas or objects) by name. Each has `corners` and `heights`."""
        return zone_store.all_zones(self._stores)

    def add_zone(
        self,
        name: str,
        corners: Sequence[Sequence[float]],
        heights: Sequence[float] | None = None,
    ) -> Zone:
        """Add a zone, which is an area of the floor or a solid object, for all recordings.

        Adding exactly the same zone again changes nothing.

        Args:
            name: The zone's name.
            corners: A list of 3 to 32 `(x, z)` points, in order around the zone's outline. They are
                in metres, in OpenXR coordinates (x is right, and -z is forward). The outline may be
                concave, but may not cross itself.
            heights: For a solid object, its `(bottom, top)` heights in metres. Without `heights`,
                the zone is an area of the floor.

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
        """Rename, move or reshape a zone. An omitted argument changes nothing.

        A model that was trained with this zone keeps its own, unchanged copy of the zone.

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
        """Add up how long each person was inside each zone, and how long they looked at the zone.

        Time in which the head was not tracked is left out. Leaving a zone for less than a second
        does not end a visit.

        Args:
            recordings: The recordings' names. By default, all of them.
            attitude: If given, the times are split by this attitude's labels. The `value` column
                then holds the label, or `(unlabelled)`. A visit to a zone counts under the label
                that the person had on entering.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each `recording`, `actor` and `zone`, with `seconds_inside`, `share_inside`
            (`seconds_inside / seconds_tracked`), `visits`, `seconds_looking` and `seconds_tracked`.
        """
        names = list_or_none(recordings)
        return zone_times(self._stores, names, attitude, progress)

    def object_names(self, recording: str | None = None) -> list[str]:
        """List the objects that `add_object` can find by name.

        Args:
            recording: The name of the recording whose 3D level or room to search. The default is
                the level that all recordings share, or else the first recording's level or room.

        Returns:
            The names of the nodes in the level's file. For a recording with no level, the result
            names the furniture in the recording's room instead. Names that are repeated are
            numbered, as in `chair 2`.
        """
        return objects.scenery_of(self._stores, recording).names()

    def add_object(
        self,
        name: str,
        source: str | Sequence[float] | None = None,
        *,
        recording: str | None = None,
    ) -> Zone:
        """Add a zone that fits closely around a piece of furniture or an object in a 3D level.

        The zone stays where it is if the level is moved afterwards, so align the level first.

        Args:
            name: The zone's name.
            source: Which object to enclose, as a name from `object_names`. The default is `name`.
                You can instead give a point (x, y, z) on the object, which works even if the whole
                level is one mesh.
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
        """List where each person's head was on each frame. Untracked time is left out.

        Args:
            recordings: The recordings' names. By default, all of them.
            attitude: If given, a `value` column holds this attitude's labels. The value is missing
                where there is no label.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each `recording`, `actor` and `time` (10 a second by default), with `x`, `y`
            and `z` in metres, `seconds` (the frame's duration) and `place` (the name of the level
            or room).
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
        """List what each person looked at on each frame. Untracked time is left out.

        Args:
            recordings: As in `trails`.
            attitude: As in `trails`.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A table with the columns of `trails`. Here `x`, `y` and `z` give the first point that
            the line of sight hits. `target` says what was hit: `level`, `room`, or the name of an
            object or an actor. The target and the point are missing if the line of sight hits
            nothing. `source` is `eyes` where eye gaze was logged, and otherwise `head`.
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
        """Add up how long people stood in each square of floor, or looked at each cube of space.

        Args:
            kind: `stood` for where people stood, or `looked` for where they looked.
            recordings: The recordings' names. By default, all of them.
            attitude: Split the time by this attitude's labels, in a `value` column. Unlabelled time
                is then left out.
            cell: The side of a square or cube, in metres.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            A row for each square or cube that was stood in or looked at, with the total `seconds`.
            `x` and `z` give its centre, and a cube also has `y`. Each level or room is counted
            separately, and the `place` column names it.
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
            show: `trails` for the paths that people took, or `stood` or `looked` for a `heatmap`.
            recordings: The recordings' names. By default, all of them.
            attitude: If given, the figure has a panel for each value of this attitude. Unlabelled
                time is left out.
            cell: The side of a heatmap's squares, in metres.
            progress: A callback for progress reports, such as `progress=print`.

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
        """A dict from a recording's name to its `Video`, which has `offset` and `path`."""
        return videos.all_videos(self._stores)

    @property
    def shows_video(self) -> bool:
        """Whether replays play the videos. You can set this property, but it is not saved.

        Videos show faces, so a read-only project starts with this property set to False. To show
        videos there too, set the environment variable WORKBENCH_VIDEO.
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
        """Copy a video into the project, to play in sync with a recording's replay.

        The new video replaces any video that the recording has. A file that browsers cannot play is
        refused, and the error message gives a command to convert it.

        Args:
            recording: The recording's name.
            path: An MP4, MOV, WebM or MKV file of up to 20 GB.
            offset: The time in the video at which the recording starts, in seconds. It is negative
                if the video starts after the recording. The default is 0. If the new video has the
                same file name as the old video, the default is the old offset.
            progress: A callback for progress reports, such as `progress=print`.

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
        """Synchronise a recording's video with the recording's poses.

        Args:
            recording: The recording's name.
            offset: The time in the video at which the recording starts, in seconds. For example,
                give 2 if a clap comes at 5 s in the video and at 3 s in the recording.
        """
        videos.set_video_offset(self._stores, recording, offset)

    def remove_video(self, recording: str) -> None:
        """Delete a recording's video from the project. The original file is not changed.

        Args:
            recording: The recording's name.
        """
        videos.remove_video(self._stores, recording)

    def sound_offset(self, recording: str) -> float:
        """Return the time in a recording's sound file at which the recording starts.

        Args:
            recording: The recording's name.

        Returns:
            The offset in seconds, which is 0 until it is set.
        """
        return videos.sound_offset(self._stores, recording)

    def set_sound_offset(self, recording: str, offset: float) -> None:
        """Synchronise a recording's sound file with the recording's poses.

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
            progress: A callback for progress reports, such as `progress=print`.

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

        Only labels that were changed in a copy are merged. If two people both labelled as `sam`,
        the one in a copy called `laptop` becomes `sam (laptop)`.

        Where a copy disagrees with a label that you made in this project, your label normally wins.
        The copy wins only if it already had your label, and someone then changed that label there.

        Args:
            projects: One or more copies, as folders or zips.
            progress: A callback for progress reports, such as `progress=print`.

        Returns:
            How many spans were added, with notes on who labelled them and on what was left out.
        """
        return merging_copies.merge_labels(self._stores, projects, progress)

    def participants(self) -> list[str]:
        """List the people who were recorded, including those whose recordings were removed.

        Returns:
            The sorted names, which `erase_participant` takes.
        """
        return sorted({listing.participant for listing in self.recordings.all_listings()})

    def erase_participant(self, participant: str, *, dry_run: bool = False) -> erasing.Erasure:
        """Delete a participant's recordings, labels and label history. This cannot be undone.

        This includes any of their recordings that you removed with `remove_recordings`. The
        project's backups are replaced with new ones that leave the participant out.

        Args:
            participant: A name from `participants`.
            dry_run: With True, nothing is deleted, and the report says what would be.

        Returns:
            A report of the deleted `recordings` and the number of deleted `edits`. The report also
            lists the `models` that were trained on the participant, and has `notes` on any of the
            participant's data that may remain.
        """
        database = self._stores.database
        return erasing.erase(database, participant, not dry_run, self._finished_an_erasure)

    def models_to_retrain(self) -> list[str]:
        """List the models that learned from someone whom `erase_participant` has since deleted.

        Returns:
            The models' names. Train new models, and then delete the listed models.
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
            A report of what was restored, and how many label edits were lost.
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
