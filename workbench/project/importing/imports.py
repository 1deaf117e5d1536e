"""Runs the imports that `Project` offers: of recordings, of labels, and of a simulated study."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError, WorkbenchError, not_found
from workbench.formats.files import PathLike
from workbench.labels.attitude import Attitude
from workbench.labels.spans import Span
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.sources import Source, open_sources
from workbench.motion.recording import Metadata
from workbench.progress import Progress, silent, with_progress
from workbench.project.conversions import path_list
from workbench.project.importing import label_import
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_reading import LabelOptions, LabelPreview, LabelReading
from workbench.project.importing.recording_import import RecordingImport
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    from workbench.simulation.study import Study


def import_recordings(
    stores: Stores,
    paths: Any,
    mapping: LogMapping,
    index: PathLike | None,
    details: Mapping[str, Metadata],
    replacing: bool,
    add_values: bool,
    progress: Progress,
) -> ImportReport:
    """Import logs, and then the labels in their label columns. See `Project.import_recordings`."""
    stores.database.check_writable()
    if not all(isinstance(metadata, Mapping) for metadata in details.values()):
        raise InputError('Give details like {"walk": {"participant": "P01"}}.')

    def is_labelled(recording: str, attitude: str) -> bool:
        """Return whether anyone in a recording has labels for an attitude already."""
        if attitude not in stores.attitudes:
            return False
        with stores.labels.reading() as history:
            key, _ = stores.attitudes.find(attitude)
            subjects = [one for one in history.subjects(key) if one.recording == recording]
            return any(history.pieces(key, subject) for subject in subjects)

    listed = path_list(paths)
    job = RecordingImport(
        stores.recordings, mapping, details, replacing, stores.attitudes, is_labelled, add_values
    )
    with open_sources([path for path in listed if not isinstance(path, Source)]) as sources:
        sources += [source for source in listed if isinstance(source, Source)]
        report = job.run(sources, index, progress)
    if not job.spans:
        return report
    labels = label_import.import_spans(stores, job.spans, add_values=add_values)
    notes = *report.notes, f"Spans taken from label columns: {labels.added:,}.", *labels.notes
    return replace(report, notes=notes, attitudes=labels.attitudes)


def import_labels(
    stores: Stores, paths: Any, annotator: str | None, add_values: bool, options: dict[str, Any]
) -> ImportReport:
    """Read files of labels, and save their spans as one step. See `Project.import_labels`."""
    reading = _label_reading(stores, options)
    spans = reading.spans([Path(path) for path in path_list(paths)])
    report = label_import.import_spans(stores, spans, annotator, add_values)
    return replace(report, notes=(*reading.notes, *report.notes), warnings=tuple(reading.warnings))


def preview_labels(
    stores: Stores, paths: Any, add_values: bool, options: dict[str, Any]
) -> LabelPreview:
    """Read files of labels, and return what importing them would add or why it would fail."""
    reading, problem = _label_reading(stores, options), ""
    spans, warnings = list[Span](), list[str]()
    try:
        read = reading.spans([Path(path) for path in path_list(paths)])
        spans, _, warnings = label_import.checked_spans(
            read, reading.listings, reading.attitudes, add_values
        )
        if covered := label_import.seconds_covered(spans, stores.attitudes, stores.labels):
            warnings.append(f"This would change {covered:,.1f} s that has other labels.")
    except WorkbenchError as error:
        problem = str(error)
    warnings, sources = reading.warnings + warnings, list(reading.sources)
    return LabelPreview(spans, problem, reading.notes, warnings, reading.tiers, sources)


def import_study(stores: Stores, study: "Study", progress: Progress = silent) -> None:
    """Add a simulated study's attitudes, recordings and labels."""
    for name, values in study.attitudes.items():
        if name not in stores.attitudes:
            stores.attitudes.save(Attitude(name, values))
        elif tuple(stores.attitudes[name].values) != values:
            raise InputError(f"This project's {name} has other values. Rename it first.")
    added = stores.recordings.add(with_progress(study.recordings, "Saving", progress))
    stores.warn_of_participant_case(added)
    label_import.import_spans(stores, study.spans)


def import_reception_sample(stores: Stores) -> list[str]:
    """Add the simulated reception desk, and return the names of its recordings."""
    from workbench.simulation.reception.sample import simulate_reception

    stores.database.check_writable()
    study = simulate_reception()
    names = [recording.name for recording in study.recordings]
    if taken := [name for name in names if name in stores.recordings]:
        raise InputError(f"This project has a recording called {taken[0]} already.")
    import_study(stores, study)
    return names


def _label_reading(stores: Stores, options: dict[str, Any]) -> LabelReading:
    """Check the options of a label import, and return a reader that follows them."""
    allowed = [field.name for field in fields(LabelOptions)]
    if unknown := [name for name in options if name not in allowed]:
        raise not_found("option", unknown[0], allowed, most=len(allowed))
    if options.get("recording") is not None:
        stores.recordings.listing(options["recording"])
    listings = stores.recordings.listings()
    return LabelReading(listings, dict(stores.attitudes), LabelOptions(**options))
