"""Exports recordings as plain tables, with their context, their sound and an index."""

import json
import re
from collections.abc import Iterable, Iterator

from workbench.formats.context_file import context_file
from workbench.formats.delimited import table_bytes
from workbench.motion.context import AUDIO_TYPES
from workbench.motion.recording import Recording

INDEX_NAME = "index.csv"
TRUE_NAME = "true name"
"""The index's column that holds a recording's name if that cannot be a file's name."""
_RESERVED = re.compile(
    r"(con|prn|aux|nul|com\d|lpt\d|index|readme|licen[cs]e)(\W|$)", re.IGNORECASE
)
_MAX_NAME_BYTES = 200


def plain_files(recordings: Iterable[Recording]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file that exports `recordings`, with the index last."""
    import pandas as pd

    rows, taken = [], set[str]()
    for recording in recordings:
        stem = new_stem(recording.name, taken)
        true = {TRUE_NAME: recording.name} if stem != recording.name else {}
        rows.append({"recording": stem, **recording.metadata, **true})
        yield f"{stem}.csv", table_bytes(recording.to_frame())
        if context := context_file(recording):
            yield f"{stem}.context.json", json.dumps(context, indent=1).encode()
        if audio := recording.context.audio:
            suffix = next(end for end, kind in AUDIO_TYPES.items() if kind == audio.media_type)
            yield stem + suffix, audio.data
    yield INDEX_NAME, table_bytes(pd.DataFrame(rows))


def new_stem(name: str, taken: set[str]) -> str:
    """Return a safe file name for `name` that differs from those `taken`, and add it to them."""
    stem = safe_stem(name)
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return stem


def safe_stem(name: str) -> str:
    """Return `name` changed, if necessary, into a file name that is safe on every system."""
    stem = re.sub(r'[<>:"/\\|?*]|^[.~]|[. ]$', "_", name)
    stem = stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return f"_{stem}" if _RESERVED.match(stem) else stem
