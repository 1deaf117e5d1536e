"""ELAN's `.eaf` files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import PureWindowsPath
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from workbench.errors import InputError
from workbench.formats.annotations.tier import Mark, Tier
from workbench.labels.spans import Span

_PER_SECOND = {"milliseconds": 1000.0, "PAL-frames": 25.0, "NTSC-frames": 30000 / 1001}
_RECORDING = "workbench.recording"
# A tier's id must be unique, so the attitude is named by its type.
_TYPE = "attitude:"
_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def read_eaf(name: str, data: bytes) -> list[Tier]:
    """Nothing outside the file is ever fetched: no vocabulary, schema or entity."""
    try:
        root = fromstring(data, forbid_dtd=True)
    except DefusedXmlException:
        raise InputError(f"{name} declares a DTD or XML entities, which ELAN never does.") from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name} is not well-formed XML ({error}).") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{name} is XML, but not from ELAN: it starts with {root.tag[:40]}.")
    try:
        return _tiers(root)
    except KeyError as error:
        raise InputError(f"{name} lacks {error}, which another part of it needs.") from None
    except ValueError as error:
        raise InputError(f"{name} has a time that cannot be read ({error}).") from None


def eaf_bytes(recording: str, spans: Sequence[Span], values: Mapping[str, Sequence[str]]) -> bytes:
    """A tier for each attitude, person and annotator, with the attitude's `values` to pick from."""
    tiers: dict[tuple[str, str, str], list[tuple[int, int, str]]] = defaultdict(list)
    for span in spans:
        times = round(span.start * 1000), round(span.end * 1000)
        tiers[span.attitude, span.actor or "", span.annotator or ""].append((*times, span.value))
    made = datetime.now(UTC).isoformat(timespec="seconds")
    root = Element(
        "ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="", DATE=made, FORMAT="3.0", VERSION="3.0"
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    SubElement(header, "PROPERTY", NAME=_RECORDING).text = recording
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(spans))
    order, used = SubElement(root, "TIME_ORDER"), set[str]()
    slots: list[tuple[int, int]] = []
    for (attitude, actor, annotator), marks in tiers.items():
        shared = sum(other[0] == attitude for other in tiers) > 1
        title = f"{attitude}@{actor}@{annotator}" if shared else attitude
        while title in used:
            title += "+"
        used.add(title)
        about = {"PARTICIPANT": actor, "ANNOTATOR": annotator, "TIER_ID": title}
        tier = SubElement(root, "TIER", about, LINGUISTIC_TYPE_REF=_TYPE + attitude)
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
    return bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True))


def _add_vocabularies(root: Element, values: Mapping[str, Sequence[str]]) -> None:
    for attitude in values:
        about = {"LINGUISTIC_TYPE_ID": _TYPE + attitude, "CONTROLLED_VOCABULARY_REF": attitude}
        SubElement(
            root, "LINGUISTIC_TYPE", about, GRAPHIC_REFERENCES="false", TIME_ALIGNABLE="true"
        )
    SubElement(root, "LANGUAGE", LANG_ID="und", LANG_LABEL="undetermined (und)")
    for attitude, names in values.items():
        vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=attitude)
        for place, value in enumerate(names):
            entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=f"v{place}")
            SubElement(entry, "CVE_VALUE", LANG_REF="und").text = value


def _tiers(root: Element) -> list[Tier]:
    times, tiers = _times(root), []
    for tier in root.iter("TIER"):
        marks = [
            Mark(*times[a.attrib["ANNOTATION_ID"]], a.findtext("ANNOTATION_VALUE", "").strip())
            for a in tier.iterfind("ANNOTATION/*")
        ]
        title, kind = tier.attrib["TIER_ID"].strip(), tier.get("LINGUISTIC_TYPE_REF", "")
        person, annotator = (
            tier.get(key, "").strip() or None for key in ("PARTICIPANT", "ANNOTATOR")
        )
        attitude = kind.removeprefix(_TYPE) if kind.startswith(_TYPE) else title
        tiers.append(Tier(title, tuple(marks), attitude, person, annotator, _recording(root)))
    return tiers


def _recording(root: Element) -> str | None:
    """Ours name it. In others it may be the linked file's name."""
    linked = [media.get("MEDIA_URL", "") for media in root.iter("MEDIA_DESCRIPTOR")]
    named = root.findtext(f"HEADER/PROPERTY[@NAME='{_RECORDING}']")
    return named or next((PureWindowsPath(unquote(url)).stem for url in linked if url), None)


def _times(root: Element) -> dict[str, tuple[float, float]]:
    """By annotation. Those that refer to another share its time, in equal parts and in order."""
    slots = _slot_seconds(root)
    times = {
        found.attrib["ANNOTATION_ID"]: (
            slots[found.attrib["TIME_SLOT_REF1"]],
            slots[found.attrib["TIME_SLOT_REF2"]],
        )
        for found in root.iter("ALIGNABLE_ANNOTATION")
    }
    children: dict[str, dict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for place, tier in enumerate(root.iter("TIER")):
        for found in tier.iter("REF_ANNOTATION"):
            children[found.attrib["ANNOTATION_REF"]][place].append(found)
    parents = list(times)
    while parents:
        start, end = times[parent := parents.pop()]
        for siblings in children.pop(parent, {}).values():
            edges = np.linspace(start, end, len(siblings) + 1).tolist()
            for place, key in enumerate(_in_order(siblings)):
                times[key] = edges[place], edges[place + 1]
                parents.append(key)
    return times


def _in_order(siblings: list[Element]) -> list[str]:
    after = {found.get("PREVIOUS_ANNOTATION"): found.attrib["ANNOTATION_ID"] for found in siblings}
    chain: list[str] = []
    while (key := after.pop(chain[-1] if chain else None, None)) is not None:
        chain.append(key)
    return chain if len(chain) == len(siblings) else [s.attrib["ANNOTATION_ID"] for s in siblings]


def _slot_seconds(root: Element) -> dict[str, float]:
    """A slot with no time lies evenly between the timed ones before and after it on its tier."""
    header = root.find("HEADER")
    units = "milliseconds" if header is None else header.get("TIME_UNITS", "milliseconds")
    if units not in _PER_SECOND:
        raise ValueError(f"its TIME_UNITS are {units}")
    origin = next((float(m.get("TIME_ORIGIN", 0)) for m in root.iter("MEDIA_DESCRIPTOR")), 0.0)
    known = {
        slot.attrib["TIME_SLOT_ID"]: (float(slot.get("TIME_VALUE") or "nan") + origin)
        / _PER_SECOND[units]
        for slot in root.iter("TIME_SLOT")
    }
    tiers = [tier.iter("ALIGNABLE_ANNOTATION") for tier in root.iter("TIER")]
    chains = [[a.attrib[f"TIME_SLOT_REF{n}"] for a in tier for n in (1, 2)] for tier in tiers]
    for chain in map(dict.fromkeys, (*chains, list(known))):
        seconds = np.array([known[slot] for slot in chain])
        if len(timed := np.flatnonzero(np.isfinite(seconds))):
            filled = np.interp(np.arange(len(chain)), timed, seconds[timed], np.nan, np.nan)
            known |= dict(zip(chain, filled.tolist(), strict=True))
    return known
