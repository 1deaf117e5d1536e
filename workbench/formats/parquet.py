"""Stores a recording in a project: the plain table as Parquet, with the context in its metadata."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.errors import DamagedRecording
from workbench.formats.context_file import describe_context, with_context
from workbench.motion.recording import Actor, Metadata, Recording, pose_columns
from workbench.motion.track import POSE_FIELDS, Track


def to_parquet(recording: Recording) -> bytes:
    """Return a recording as Parquet. The project stores its name, metadata and sound elsewhere."""
    columns = recording.columns()
    # No actor's name is empty, so a leading dot cannot clash with one.
    for number, prop in enumerate(recording.context.props):
        columns |= pose_columns(f".prop{number}", prop.track)
    layout = {
        "actors": {
            name: {"parts": list(actor.parts), "channels": list(actor.channels)}
            for name, actor in recording.actors.items()
        },
        "context": describe_context(recording),
    }
    table = pa.table(
        {name: np.ascontiguousarray(data, dtype=float) for name, data in columns.items()},
        metadata={"workbench": json.dumps(layout)},
    )
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=False,
        use_byte_stream_split=True,
        write_statistics=False,
        write_page_checksum=True,
    )
    return bytes(sink.getvalue())


def read_parquet(path: Path, name: str, metadata: Metadata) -> Recording:
    """Return the recording that `to_parquet` stored at `path`, or raise `DamagedRecording`."""
    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read(use_threads=False)
        return _build_recording(table, name, metadata)
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError) as error:
        raise DamagedRecording(
            f"The file of recording {name} ({path}) is missing or damaged. "
            "Import the recording again; its labels are safe."
        ) from error


def _build_recording(table: pa.Table, name: str, metadata: Metadata) -> Recording:
    columns = dict(zip(table.column_names, table.columns, strict=True))

    def column(column_name: str) -> np.ndarray:
        # `to_numpy` would import pandas, which the dashboard starts sooner without.
        return np.concatenate([np.from_dlpack(chunk) for chunk in columns[column_name].chunks])

    def track(prefix: str) -> Track:
        poses = np.column_stack([column(f"{prefix}.{field}") for field in POSE_FIELDS])
        return Track(poses[:, :3], poses[:, 3:])

    layout = json.loads(table.schema.metadata[b"workbench"])
    actors = {
        actor: Actor(
            {part: track(f"{actor}.{part}") for part in has["parts"]},
            {channel: column(f"{actor}.{channel}") for channel in has["channels"]},
        )
        for actor, has in layout["actors"].items()
    }
    props = [track(f".prop{number}") for number in range(len(layout["context"]["props"]))]
    recording = Recording(name, column("time"), actors, metadata=metadata)
    return with_context(recording, layout["context"], props)
