"""What the reader of a label format is given, and the shape that every such reader has."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from workbench.errors import InputError, number_text
from workbench.formats.annotations.tier import Tier
from workbench.formats.delimited import SEPARATORS, Text, split_line

MAX_XML_TAGS = 4_000_000
_START_BYTES = 20_000
_JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{"\]]|\[\s*-?[\d.]+\s*,)')


class Header(NamedTuple):
    """The line of a table that names its columns. `line` counts from 0."""

    line: int
    separator: str
    names: list[str]


@dataclass(frozen=True, eq=False)
class LabelFile:
    """A file of labels, or one sheet of a workbook, with what the user said about its times.

    Attributes:
        text: The content.
        path: Where the file is, or None for a DataFrame.
        time_unit: `s`, `ms` or `frames`, for times whose unit the file does not give.
        rate: The frames a second, for times that count frames.
        notes: A list to which a reader adds a sentence on anything that it assumed or left out.
        applied: The units and frame rates in which a reader has read times so far.
    """

    text: Text
    path: Path | None = None
    time_unit: str | None = None
    rate: float | None = None
    notes: list[str] = field(default_factory=list)
    applied: set[str | float] = field(default_factory=set)

    @property
    def name(self) -> str:
        """The file's name, for messages."""
        return self.text.name

    @property
    def suffix(self) -> str:
        """The ending of the file's name, in lower case."""
        return self.path.suffix.lower() if self.path else ""

    @cached_property
    def xml_tag(self) -> str:
        """The name of the root element, or an empty string if the content is not XML."""
        start = self.text.data[:_START_BYTES].lstrip()
        if not start.startswith(b"<") or not re.search(rb"^<[?!]|</|/>|^<[^>]*>\s*(<|$)", start):
            return ""
        found = re.search(rb"<([A-Za-z_][\w:.-]*)", re.sub(rb"(?s)<!--.*?(-->|$)", b"", start))
        return found[1].decode() if found else ""

    @property
    def is_json(self) -> bool:
        """Whether the content starts as JSON does."""
        return bool(_JSON_START.match(self.text.data[:_START_BYTES]))

    @cached_property
    def top(self) -> list[str]:
        """The first lines, in which a header is looked for. JSON and XML have none."""
        return [] if self.is_json or self.xml_tag else self.text.top

    def xml(self) -> Element:
        """Return the root of the content as XML. Nothing outside the file is ever fetched."""
        if self.text.data.count(b"<") > MAX_XML_TAGS:
            raise InputError(
                f"{self.name} has more than {MAX_XML_TAGS:,} XML tags, which is the limit."
            )
        try:
            root: Element = fromstring(self.text.data.decode().lstrip(), forbid_dtd=True)
        except DefusedXmlException:
            raise InputError(
                f"{self.name} declares a DTD or XML entities, which annotation tools never do."
            ) from None
        except (ParseError, ValueError) as error:
            raise InputError(
                f"{self.name} is not well-formed XML ({error}). Save it again from its tool."
            ) from None
        return root

    def header(self, word: str, fits: Callable[[list[str]], object]) -> Header | None:
        """Return the first line near the top that matches the pattern `word` and `fits`, or None.

        `fits` is given the line's cells, split at each usual separator in turn.
        """
        for line, content in enumerate(self.top):
            for separator in SEPARATORS if re.search(word, content, re.I) else ():
                if fits(names := [cell.strip() for cell in split_line(content, separator)]):
                    return Header(line, separator, names)
        return None

    def frame_rate(self, advice: str = "") -> float:
        """Return the frames a second for a file that counts frames, or ask the user for them."""
        if self.rate is None:
            raise InputError(f"{self.name} counts frames. Give its frame rate with --rate.{advice}")
        self.notes.append(
            f"The frames in {self.name} were read at {number_text(self.rate)} a second."
        )
        self.applied.add(self.rate)
        return self.rate


@dataclass(frozen=True)
class LabelFormat:
    """A format that an annotation tool writes.

    Attributes:
        title: What a message calls such a file, as in `a BORIS export`.
        tool: Its name in the list of formats that are read.
        recognise: Returns whether a file is of this format. It must be quick, and may be given
            only the start of the file.
        read: Returns the tiers of a file that was recognised.
    """

    title: str
    tool: str
    recognise: Callable[[LabelFile], bool]
    read: Callable[[LabelFile], list[Tier]]


def media_stem(address: str) -> str:
    """Return the name of the file at a path or a URL, without its ending."""
    return PureWindowsPath(unquote(address)).stem
