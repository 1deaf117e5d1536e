"""Reads a file of labels, and chooses the reader from the file's content."""

from pathlib import Path

from workbench.errors import InputError
from workbench.formats.annotations.elan import read_eaf
from workbench.formats.annotations.praat import is_textgrid, read_textgrid
from workbench.formats.annotations.span_table import NoSpanTable, read_span_table
from workbench.formats.annotations.tier import MAX_LABEL_BYTES, MAX_SPANS, Tier
from workbench.formats.data_frames import NamedFrame
from workbench.formats.delimited import read_texts
from workbench.formats.files import read_bytes


def read_tiers(path: Path | NamedFrame, time_unit: str | None, notes: list[str]) -> list[Tier]:
    """Return the tiers in a label file of any supported format.

    Args:
        path: An ELAN file, a TextGrid, a text table, an Excel workbook or a DataFrame.
        time_unit: `s` or `ms`, for tables that do not name their unit, or None.
        notes: A list that gets a message for anything that was left out.
    """
    if isinstance(path, Path) and path.suffix.lower() in (".eaf", ".xml"):
        tiers = read_eaf(path.name, read_bytes(path, MAX_LABEL_BYTES))
    else:
        tiers, problems = [], []
        texts = read_texts(path, MAX_LABEL_BYTES)
        for text in texts:
            if is_textgrid(text.data):
                tiers += read_textgrid(text.name, text.data)
                continue
            try:
                tiers += read_span_table(text, time_unit, notes)
            except NoSpanTable as error:
                problems.append(error)
                if len(texts) > 1:
                    notes.append(f"The sheet {text.title} of {text.name} has no spans in it.")
        if len(problems) == len(texts):
            raise problems[0]
    if sum(len(tier.marks) for tier in tiers) > MAX_SPANS:
        raise InputError(f"{path.name} has more than {MAX_SPANS:,} spans, which is the limit.")
    return tiers
