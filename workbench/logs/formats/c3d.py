"""Reads the markers and events in C3D, the binary format of Vicon, Qualisys and other systems."""

import io
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.errors import InputError, number_text
from workbench.formats.files import read_bytes
from workbench.formats.table import MAX_TABLE_BYTES, Table, check_size
from workbench.logs.formats.log_file import LogFile
from workbench.logs.formats.motion_capture import capture_log
from workbench.logs.log import Log, NotALog

MAX_FRAMES = 2_000_000
_BLOCK_BYTES = 512
_NOT_POSITIONS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
"""The parameters that list a model's outputs, which are stored as if they were markers."""


def recognise(file: LogFile) -> bool:
    """Return whether a file has C3D's ending."""
    return file.ending == ".c3d"


def read(file: LogFile) -> Log:
    """Return the log of the markers in a C3D file."""
    data = read_bytes(file.path, MAX_TABLE_BYTES)
    if len(data) < 2 * _BLOCK_BYTES or data[1] != 0x50:
        raise _damaged(file, "it does not start as a C3D file does")
    try:
        with warnings.catch_warnings(action="ignore"):
            reader = _open_reader(data)
            time, markers = _read_markers(file, reader, len(data))
            unit, events = "".join(_texts(reader, "POINT:UNITS")), _read_events(file, reader)
            if reader.analog_used:
                file.findings.note(f"The analog channels of {file.name} were left out.")
    except InputError:
        raise
    except Exception as error:  # The library raises errors of every kind for a damaged file.
        raise _damaged(file, "its header and parameters do not agree") from error
    log = capture_log(file, time, unit, markers)
    if not len(events):
        return log
    defaults = replace(log.defaults, events=("events/event",))
    return replace(log, streams={**log.streams, "events": events}, defaults=defaults)


def _open_reader(data: bytes) -> Any:
    """Return the library's reader for a file's content, which only steps over analog samples.

    Its own handling of them rejects sound files, such as those at 59.94 frames a second.
    """
    import c3d

    class MarkerReader(c3d.Reader):
        @property
        def analog_per_frame(self) -> int:
            return int(self.header.analog_per_frame)

        def get_analog_transform(self) -> tuple[int, int]:
            return 1, 0

        def _check_metadata(self) -> None:
            header, analog = self.header, int(self.analog_used) * self.analog_per_frame
            sizes = (header.point_count, header.analog_count, header.scale_factor < 0)
            if sizes != (self.point_used, analog, self.point_scale < 0):
                raise ValueError("The header and the parameters give different sizes of a frame.")

    return MarkerReader(io.BytesIO(data))


def _damaged(file: LogFile, problem: str) -> InputError:
    return InputError(f"{file.name} is damaged: {problem}. Export it again, as C3D or as TRC.")


def _read_markers(
    file: LogFile, reader: Any, size: int
) -> tuple[np.ndarray, list[tuple[str, np.ndarray]]]:
    """Return the frames' times, and each marker's name and positions. The file has `size` bytes."""
    count, rate = int(reader.point_used), float(reader.point_rate)
    if not count:
        raise NotALog(f"{file.name} is a C3D file with no markers. Export it with its markers.")
    if not 0 < rate < 1e5:
        raise _damaged(file, f"it declares {number_text(rate)} frames a second")
    frames = int(reader.last_frame) - int(reader.first_frame) + 1
    words = 4 * count + int(reader.analog_used) * reader.analog_per_frame
    stored = size - (int(reader.header.data_block) - 1) * _BLOCK_BYTES
    room = max(stored, 0) // (words * (4 if reader.point_scale < 0 else 2))
    # Some writers count one frame too many.
    if not 0 < frames <= room + 1:
        raise _damaged(file, f"it declares {frames:,} frames, but has room for {room:,}")
    if frames > MAX_FRAMES:
        raise InputError(f"{file.name} has {frames:,} frames, and the limit is {MAX_FRAMES:,}.")
    check_size(file.name, frames, 3 * count)
    points = np.array([frame[:, :4] for _, frame, _ in reader.read_frames()], dtype=float)
    positions = np.where(points[:, :, 3:] < 0, np.nan, points[:, :, :3])
    groups = ("LABELS", *(f"LABELS{n}" for n in range(2, count // 255 + 2)))
    labels = [label for group in groups for label in _texts(reader, f"POINT:{group}")]
    outputs = {label for group in _NOT_POSITIONS for label in _texts(reader, f"POINT:{group}")}
    markers = zip(labels, positions.swapaxes(0, 1), strict=False)
    time = (int(reader.first_frame) - 1 + np.arange(len(points))) / rate
    return time, [marker for marker in markers if marker[0] not in outputs]


def _read_events(file: LogFile, reader: Any) -> Table:
    """Return a table of the events, such as `Left Foot Strike`, in order of time."""
    labels, stored = _texts(reader, "EVENT:LABELS"), reader.get("EVENT:TIMES")
    # Each time is a count of minutes and a count of seconds.
    times = np.reshape(stored.float_array if labels and stored else [], (-1, 2)) @ [60.0, 1.0]
    contexts = _texts(reader, "EVENT:CONTEXTS") + [""] * len(labels)
    events = sorted(
        (time, f"{context} {label}".strip())
        for time, context, label in zip(times.tolist(), contexts, labels, strict=False)
        if label and np.isfinite(time)
    )
    columns = {"time": pa.array([e[0] for e in events]), "event": pa.array([e[1] for e in events])}
    return Table(file.name, columns, np.arange(len(events)) + 1)


def _texts(reader: Any, key: str) -> list[str]:
    """Return the texts in a parameter, or none if it is absent."""
    parameter = reader.get(key)
    if parameter is None or len(parameter.dimensions) > 2 or not parameter.bytes:
        return []
    return [text.strip(" \0") for text in np.ravel(parameter.string_array).tolist()]
