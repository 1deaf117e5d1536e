"""Reads NOVA's annotations, each of which is a pair of files.

`NAME.annotation` is XML that describes the scheme. `NAME.annotation~` holds the entries, as lines
with semicolons or as binary records. A discrete entry is a start, an end, a label's id and a
confidence. A free one has a text in place of the id. A continuous one is a score and a confidence.
"""

import re
import struct
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from workbench.errors import InputError, number_text
from workbench.formats.annotations.label_column import tier_from_frames
from workbench.formats.annotations.label_file import LabelFile, LabelFormat
from workbench.formats.annotations.tier import MAX_LABEL_BYTES, Mark, Tier, check_span_count
from workbench.formats.files import read_bytes
from workbench.formats.text import read_utf8

ENTRIES_ENDING = ".annotation~"
_GARBAGE_ID = "-1"
_LEVELS = 5
_TEXT_ENTRY = re.compile(r"([^;]+);([^;]+);(.*?)(?:;[-\d.,Ee]+|;NaN)?(?:;color=#\w+)?;?")


def scheme_path(path: Path) -> Path:
    """Return the `.annotation` file for a file of NOVA's entries, and any other path as it is."""
    if path.suffix.lower() != ENTRIES_ENDING or not path.exists():
        return path
    scheme = path.with_name(path.name[:-1])
    if not scheme.is_file():
        raise _missing_half(path, scheme, "the names of its labels")
    return scheme


def _missing_half(given: Path, other: Path, content: str) -> InputError:
    return InputError(
        f"{given.name} is one of the two files of a NOVA annotation, and {other.name} has "
        f"{content}. Put both in one folder, or drop both on the page together."
    )


def _recognise(file: LabelFile) -> bool:
    return file.xml_tag == "annotation" and b"<scheme" in file.text.data


def _read(file: LabelFile) -> list[Tier]:
    root = file.xml()
    [scheme] = root.findall("scheme")
    info, meta = (next((e.attrib for e in root.iterfind(tag)), {}) for tag in ("info", "meta"))
    name, kind = scheme.attrib["name"], scheme.attrib["type"].upper()
    if kind not in ("DISCRETE", "FREE", "CONTINUOUS") or "num" in scheme.attrib:
        raise InputError(
            f"{file.name} is a NOVA annotation of points or shapes in a picture. Only discrete, "
            "free and continuous schemes hold labels over time, so import one of those."
        )
    assert file.path
    path = file.path.with_name(file.path.name + "~")
    if not path.is_file():
        raise _missing_half(file.path, path, "its times")
    binary = info.get("ftype", "").upper() == "BINARY"
    if kind == "CONTINUOUS":
        scores = _scores(path, binary)
        marks, count = _as_levels(file, scheme, scores), len(scores)
    else:
        entries = _binary_entries(path, kind) if binary else _text_entries(path)
        marks = _with_names(file, scheme, entries) if kind == "DISCRETE" else entries
        count = len(entries)
    if count < int(info.get("size") or 0):
        file.notes.append(
            f"{path.name} may be cut short: it has {count} of its {info.get('size')} entries."
        )
    role, annotator = (meta.get(key, "").strip() or None for key in ("role", "annotator"))
    return [Tier(name, tuple(marks), name, role, annotator)]


def _lines(path: Path) -> list[tuple[int, str]]:
    """Return the lines of a file of entries that are not blank, each with its number."""
    data = read_utf8(path, MAX_LABEL_BYTES)
    check_span_count(path.name, data.count(b"\n"))
    return [
        (n, line.strip()) for n, line in enumerate(data.decode().split("\n"), 1) if line.strip()
    ]


def _number(path: Path, line: int, cell: str) -> float:
    """Return a cell's number. NOVA writes the decimal mark of the computer that it runs on."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise InputError(f"{path.name}, line {line}: {cell[:40]!r} is not a number.") from None


def _text_entries(path: Path) -> list[Mark]:
    marks = []
    for number, line in _lines(path):
        if not (found := _TEXT_ENTRY.fullmatch(line)):
            raise InputError(f"{path.name}, line {number}: it is not a start, an end and a label.")
        start, end = (_number(path, number, found[n]) for n in (1, 2))
        marks.append(Mark(start, end, found[3].strip()))
    return marks


def _binary_entries(path: Path, kind: str) -> list[Mark]:
    data, marks, at = read_bytes(path, MAX_LABEL_BYTES), list[Mark](), 0
    while at < len(data):
        check_span_count(path.name, len(marks) + 1)
        # The third field is a discrete label's id, or the length of a free label's text.
        start, end, number = struct.unpack_from("<ddi", data, at)
        length = abs(number) if kind == "FREE" else 0
        text, _ = struct.unpack_from(f"<{length}sf", data, at + 20)
        marks.append(Mark(start, end, text.decode() if kind == "FREE" else str(number)))
        at += 24 + length
    return marks


def _with_names(file: LabelFile, scheme: Element, entries: list[Mark]) -> list[Mark]:
    """Return discrete entries with their labels' names for ids, without those marked as garbage."""
    names = {item.attrib["id"]: item.attrib["name"].strip() for item in scheme.iterfind("item")}
    kept = [mark for mark in entries if mark.text in names or mark.text != _GARBAGE_ID]
    if unknown := next((mark for mark in kept if mark.text not in names), None):
        raise InputError(
            f"{file.name} has no label with the id {unknown.text[:40]!r}, which its entries use. "
            "Save the annotation again from NOVA."
        )
    if garbage := len(entries) - len(kept):
        file.notes.append(f"Entries of {file.name} that are garbage were left out: {garbage}.")
    return [mark._replace(text=names[mark.text]) for mark in kept]


def _scores(path: Path, binary: bool) -> np.ndarray:
    """Return a continuous annotation's score in each frame [frames], or NaN where it has none."""
    if not binary:
        return np.array([_number(path, n, line.split(";")[0]) for n, line in _lines(path)])
    scores = np.frombuffer(read_bytes(path, MAX_LABEL_BYTES), "<f4").reshape(-1, 2)[:, 0]
    check_span_count(path.name, len(scores))
    return scores


def _as_levels(file: LabelFile, scheme: Element, scores: np.ndarray) -> list[Mark]:
    """Return a span for each run of scores in the same fifth of the scheme's range."""
    rate, low, high = (float(scheme.attrib[key].replace(",", ".")) for key in ("sr", "min", "max"))
    if not (rate > 0 and high > low):
        raise InputError(f"{file.name} has no sample rate or no range. Save it again from NOVA.")
    levels = np.digitize(scores, np.linspace(low, high, _LEVELS + 1)[1:-1]) + 1
    cells = np.where(np.isfinite(scores), levels.astype(str), "").tolist()
    file.notes.append(
        f"The scores in {file.name} are continuous. Their range, {number_text(low)} to "
        f"{number_text(high)}, was divided into {_LEVELS} equal steps, which are the values 1 to "
        f"{_LEVELS}."
    )
    return list(tier_from_frames("", np.arange(len(scores)) / rate, cells).marks)


NOVA = LabelFormat("a NOVA annotation", "NOVA", _recognise, _read)
