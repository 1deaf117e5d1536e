"""Lists the signals, partners and zones that features can read, and checks that they exist."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial

from workbench.errors import DamagedRecording, InputError, listing, not_found
from workbench.features.cues import keeping_zones
from workbench.features.feature_set import FeatureSet
from workbench.features.inventory import combined, lacked_inputs
from workbench.features.poses import NEAREST, supplies_channel
from workbench.features.registry import read_name, user_columns
from workbench.features.scene import USER
from workbench.motion.recording import CHARACTER
from workbench.motion.signals import EVENT_PREFIX, channel_name, split_text_channel
from workbench.project.modelling.inventory import inventories
from workbench.project.storage.stores import Stores
from workbench.project.world.zones import all_zones, present_names
from workbench.world.zones import Zone

MAX_SIGNALS = 128


def check_inputs(stores: Stores, features: FeatureSet) -> None:
    """Refuse features that read a channel or a part which no recording has."""
    if problem := missing_input(stores, features):
        raise InputError(problem)


def missing_input(stores: Stores, features: FeatureSet) -> str:
    """Return a message that names a channel or part which would be zeros everywhere, or ""."""
    # Each is a role, such as `user`, whether it is a `part` or a `channel`, and its name.
    missing = {
        (role, "part" if field else "channel", name): set[str]()
        for role, name, *field in (column.split(".") for column in user_columns(features))
    }
    is_any_read = False
    for listed in stores.recordings.listings().values():
        if not missing:
            return ""
        with suppress(DamagedRecording):
            recording, is_any_read = stores.recordings.motion(listed), True
            for role, kind, name in list(missing):
                names = recording.people if role == USER else {role} & recording.actors.keys()
                actors = [recording.actors[actor] for actor in names]
                present = {n for a in actors for n in (a.parts if kind == "part" else a.channels)}
                missing[role, kind, name] |= present
                supplied = kind == "channel" and any(supplies_channel(n, name) for n in present)
                if supplied or name in present:
                    del missing[role, kind, name]
    if not (missing and is_any_read):
        return ""
    (role, kind, name), present = next(iter(missing.items()))
    advice = not_found(f"{kind} of the {role}", name, sorted(present), most=20)
    return f"The features {features.title!r} read something that no recording has. {advice}"


def signal_choices(signals: Iterable[str]) -> list[str]:
    """Return the names by which signals are chosen, where one stands for a whole text channel."""
    names = {split_text_channel(signal)[0] for signal in signals}
    return sorted(names, key=lambda name: (name.startswith(EVENT_PREFIX), name.casefold()))


def partner_choices(stores: Stores) -> list[str]:
    """Return `nearest` and the people who share a recording with another, if there are any."""
    people = [listed.people for listed in stores.recordings.listings().values()]
    names = sorted({name for names in people if len(names) > 1 for name in names})
    return list(dict.fromkeys([NEAREST, *names])) if names else []


def checked_partner(stores: Stores, partner: str) -> str:
    """Return a partner as a feature set's name has it, or raise if no recording has that actor."""
    if partner and partner not in (known := [CHARACTER, *partner_choices(stores)]):
        if partner == NEAREST:
            raise InputError("No recording has two people, so nobody has a nearest partner.")
        raise not_found("partner", partner, known)
    return "" if partner == CHARACTER else partner


def checked_signals(stores: Stores, wanted: Sequence[str]) -> tuple[str, ...]:
    """Return the signals that these names stand for, or raise if no recording has one of them."""
    if not wanted:
        return ()
    each = list(inventories(stores, stores.recordings.listings().values()))
    held = combined(each).signals
    found: set[str] = set()
    for name in wanted:
        for typed in (name, EVENT_PREFIX + name, name.partition(".")[2]):
            spelling = channel_name(typed).casefold()
            if own := {s for s in held if spelling in (s.casefold(), _channel_of(s))}:
                found |= own
                break
        else:
            raise not_found("signal", name, signal_choices(held), most=20)
    # Channels are read whatever their case, so one spelling of each is enough.
    for both in (found & one.signals for one in each):
        if alike := sorted(s for s in both if sum(s.lower() == t.lower() for t in both) > 1):
            raise InputError(f"The signals {listing(alike)} differ only in case. Rename one.")
    signals = tuple({signal.casefold(): signal for signal in sorted(found)}.values())
    if len(signals) > MAX_SIGNALS:
        raise InputError(
            f"These are {len(signals)} signals, counting each text of a text channel, and a model "
            f"takes up to {MAX_SIGNALS}. Choose fewer."
        )
    return signals


def _channel_of(signal: str) -> str:
    return split_text_channel(signal)[0].casefold()


def checked_zones(stores: Stores, wanted: Sequence[str]) -> list[Zone]:
    """Return the zones of these names as they are now, or raise if the project lacks one."""
    zones = all_zones(stores) if wanted else {}
    for name in wanted:
        if name not in zones:
            raise not_found("zone", name, zones, most=20)
    return [zones[name] for name in sorted(set(wanted))]


def with_renamed_zones(stores: Stores, features: str) -> str:
    """Return a set's name with its zones' present names and no shapes. A removed zone stays."""
    name = read_name(features)
    if not name.zones:
        return features
    return str(keeping_zones(name, {zone: zone for zone in name.zones} | present_names(stores)))


def zone_changes(stores: Stores, zones: Mapping[str, Zone]) -> list[str]:
    """Return a sentence for each of a model's zones that the project has changed or removed."""
    now, names = (all_zones(stores), present_names(stores)) if zones else ({}, {})
    sentences = []
    for name, zone in zones.items():
        if not (present := now.get(names.get(name, ""))):
            sentences.append(f"The zone {name} has been removed since the model was trained.")
        elif (present.corners, present.heights) != (zone.corners, zone.heights):
            sentences.append(f"The zone {present.name} has changed since the model was trained.")
    return sentences


def notes_on_lacking(stores: Stores, features: FeatureSet, recordings: Iterable[str]) -> list[str]:
    """Return a note if some of the named recordings lack something that a model reads."""
    name, listings = read_name(features.name), stores.recordings.listings()
    lacked_by = cache(partial(lacked_inputs, name))
    lacking = {
        recording: lacked
        for recording in (recordings if name.parts or name.signals or name.partner else ())
        for held in inventories(stores, [listings[recording]])
        if (lacked := lacked_by(held))
    }
    if not lacking:
        return []
    what = listing(dict.fromkeys(one for lacked in lacking.values() for one in lacked), 6)
    return [
        f"The model reads {what}, which some labelled recordings lack ({listing(lacking, 4)}). "
        "Missing data counts as 0, which may mislead the model."
    ]
