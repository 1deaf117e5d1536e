"""Reads and writes the `.eaf` files of the ELAN annotation tool."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from workbench.errors import InputError, number_text
from workbench.formats.annotations.label_file import LabelFile, LabelFormat, media_stem
from workbench.formats.annotations.tier import Mark, Tier
from workbench.labels.spans import Span

_UNITS_PER_SECOND = {"milliseconds": 1000.0, "PAL-frames": 25.0, "NTSC-frames": 30000 / 1001}
_RECORDING_PROPERTY = "workbench.recording"
# A tier's id must be unique, so the attitude is named by its type.
_TYPE_ID = "attitude:"
_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def _recognise(file: LabelFile) -> bool:
    return file.xml_tag == "ANNOTATION_DOCUMENT" or file.suffix == ".eaf"


def _read(file: LabelFile) -> list[Tier]:
    root = file.xml()
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{file.name} is XML, but not from ELAN. Save it again from ELAN.")
    try:
        tiers = _read_tiers(root)
    except KeyError as error:
        raise InputError(f"{file.name} lacks {error}, which another part of it needs.") from None
    except ValueError as error:
        raise InputError(f"{file.name} has a time that cannot be read ({error}).") from None
    if offset := _media_origin(root) / _units_per_second(root):
        file.notes.append(
            f"{file.name} has a media offset of {number_text(offset)} s, which was added so that "
            "its times are those of the video. To undo that, set --offset to "
            f"{number_text(-offset, commas=False)}."
        )
    return tiers


ELAN = LabelFormat("an ELAN file", "ELAN", _recognise, _read)


def in_milliseconds(spans: Sequence[Span]) -> list[Span]:
    """Return ordered spans as ELAN can hold them, in whole milliseconds and never of no length.

    A moment gets one millisecond, which the span after it gives up.
    """
    fitted, reached = [], dict[tuple[str, str | None], int]()
    for span in spans:
        track = span.attitude, span.actor
        start = max(round(span.start * 1000), reached.get(track, 0))
        end = start + 1 if span.start == span.end else round(span.end * 1000)
        if end > start:
            fitted.append(replace(span, start=start / 1000, end=end / 1000))
            reached[track] = end
    return fitted


def eaf_bytes(recording: str, spans: Sequence[Span], values: Mapping[str, Sequence[str]]) -> bytes:
    """Return an ELAN file with a tier for each attitude, person and annotator in `spans`.

    `values` maps each attitude to its values, which ELAN offers as a controlled vocabulary.
    """
    tiers: dict[tuple[str, str, str], list[tuple[int, int, str]]] = defaultdict(list)
    for span in spans:
        times = round(span.start * 1000), round(span.end * 1000)
        tiers[span.attitude, span.actor or "", span.annotator or ""].append((*times, span.value))
    created = datetime.now(UTC).isoformat(timespec="seconds")
    root = Element(
        "ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="", DATE=created, FORMAT="3.0", VERSION="3.0"
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    SubElement(header, "PROPERTY", NAME=_RECORDING_PROPERTY).text = recording
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(spans))
    order, used = SubElement(root, "TIME_ORDER"), set[str]()
    slots: list[tuple[int, int]] = []
    for (attitude, actor, annotator), marks in tiers.items():
        shared = sum(other[0] == attitude for other in tiers) > 1
        title = f"{attitude}@{actor}@{annotator}" if shared else attitude
        while title in used:
            title += "+"
        used.add(title)
        attributes = {"PARTICIPANT": actor, "ANNOTATOR": annotator, "TIER_ID": title}
        tier = SubElement(root, "TIER", attributes, LINGUISTIC_TYPE_REF=_TYPE_ID + attitude)
        for start, end, value in marks:
            slots += [(start, len(slots) + 1), (end, len(slots) + 2)]
            refs = {f"TIME_SLOT_REF{n}": f"ts{len(slots) - 2 + n}" for n in (1, 2)}
            refs |= {
                "ANNOTATION_ID": f"a{len(slots) // 2}",
                "CVE_REF": f"v{values[attitude].index(value)}",
            }
            annotation = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", refs)
            SubElement(annotation, "ANNOTATION_VALUE").text = value
    for time, number in sorted(slots):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
    _add_vocabularies(root, values)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True)


def _add_vocabularies(root: Element, values: Mapping[str, Sequence[str]]) -> None:
    """Add a tier type and a controlled vocabulary for each attitude to an ELAN document."""
    for attitude in values:
        ids = {"LINGUISTIC_TYPE_ID": _TYPE_ID + attitude, "CONTROLLED_VOCABULARY_REF": attitude}
        SubElement(root, "LINGUISTIC_TYPE", ids, GRAPHIC_REFERENCES="false", TIME_ALIGNABLE="true")
    SubElement(root, "LANGUAGE", LANG_ID="und", LANG_LABEL="undetermined (und)")
    for attitude, names in values.items():
        vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=attitude)
        for index, value in enumerate(names):
            entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=f"v{index}")
            SubElement(entry, "CVE_VALUE", LANG_REF="und").text = value


def _read_tiers(root: Element) -> list[Tier]:
    times, recording, tiers = _annotation_times(root), _recording_name(root), []
    for tier in root.iter("TIER"):
        marks = [
            Mark(*times[a.attrib["ANNOTATION_ID"]], a.findtext("ANNOTATION_VALUE", "").strip())
            for a in tier.iterfind("ANNOTATION/*")
        ]
        # ELAN has no points, so people and programs give them its shortest length.
        marks = [m._replace(end=m.start) if m.end - m.start < 0.0015 else m for m in marks]
        title, kind = tier.attrib["TIER_ID"].strip(), tier.get("LINGUISTIC_TYPE_REF", "")
        person, annotator = (
            tier.get(key, "").strip() or None for key in ("PARTICIPANT", "ANNOTATOR")
        )
        attitude = kind.removeprefix(_TYPE_ID) if kind.startswith(_TYPE_ID) else title
        tiers.append(Tier(title, tuple(marks), attitude, person, annotator, recording))
    return tiers


def _recording_name(root: Element) -> str | None:
    """Return the recording's name as the workbench stored it, or else the linked media's name."""
    linked = [media.get("MEDIA_URL", "") for media in root.iter("MEDIA_DESCRIPTOR")]
    named = root.findtext(f"HEADER/PROPERTY[@NAME='{_RECORDING_PROPERTY}']")
    return named or next((media_stem(url) for url in linked if url), None)


def _annotation_times(root: Element) -> dict[str, tuple[float, float]]:
    """Return each annotation's start and end in seconds, by its id.

    Annotations that refer to a parent divide the parent's time into equal parts, in order.
    """
    slots = _slot_seconds(root)
    times = {
        element.attrib["ANNOTATION_ID"]: (
            slots[element.attrib["TIME_SLOT_REF1"]],
            slots[element.attrib["TIME_SLOT_REF2"]],
        )
        for element in root.iter("ALIGNABLE_ANNOTATION")
    }
    children: dict[str, dict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for index, tier in enumerate(root.iter("TIER")):
        for element in tier.iter("REF_ANNOTATION"):
            children[element.attrib["ANNOTATION_REF"]][index].append(element)
    parents = list(times)
    while parents:
        start, end = times[parent := parents.pop()]
        for siblings in children.pop(parent, {}).values():
            edges = np.linspace(start, end, len(siblings) + 1).tolist()
            for index, key in enumerate(_ordered_ids(siblings)):
                times[key] = edges[index], edges[index + 1]
                parents.append(key)
    return times


def _ordered_ids(siblings: list[Element]) -> list[str]:
    """Return the ids of sibling annotations in linked order, or in file order if links break."""
    after = {s.get("PREVIOUS_ANNOTATION"): s.attrib["ANNOTATION_ID"] for s in siblings}
    chain: list[str] = []
    while (key := after.pop(chain[-1] if chain else None, None)) is not None:
        chain.append(key)
    return chain if len(chain) == len(siblings) else [s.attrib["ANNOTATION_ID"] for s in siblings]


def _units_per_second(root: Element) -> float:
    header = root.find("HEADER")
    units = "milliseconds" if header is None else header.get("TIME_UNITS", "milliseconds")
    if units not in _UNITS_PER_SECOND:
        raise ValueError(f"its TIME_UNITS are {units}")
    return _UNITS_PER_SECOND[units]


def _media_origin(root: Element) -> float:
    """Return the time in the first linked video at which the file's clock starts, in its units."""
    return next((float(m.get("TIME_ORIGIN", 0)) for m in root.iter("MEDIA_DESCRIPTOR")), 0.0)


def _slot_seconds(root: Element) -> dict[str, float]:
    """Return each time slot's time in seconds, by its id.

    Slots with no time are spaced evenly between the timed slots around them on their tier.
    """
    origin, units = _media_origin(root), _units_per_second(root)
    slots = {
        slot.attrib["TIME_SLOT_ID"]: (float(slot.get("TIME_VALUE") or "nan") + origin) / units
        for slot in root.iter("TIME_SLOT")
    }
    tiers = [tier.iter("ALIGNABLE_ANNOTATION") for tier in root.iter("TIER")]
    chains = [[a.attrib[f"TIME_SLOT_REF{n}"] for a in tier for n in (1, 2)] for tier in tiers]
    for chain in map(dict.fromkeys, (*chains, list(slots))):
        seconds = np.array([slots[slot] for slot in chain])
        if len(timed := np.flatnonzero(np.isfinite(seconds))):
            filled = np.interp(np.arange(len(chain)), timed, seconds[timed], np.nan, np.nan)
            slots |= dict(zip(chain, filled.tolist(), strict=True))
    return slots
