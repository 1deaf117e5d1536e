"""Chooses the features that suit an attitude and its recordings, and fills in what they read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from workbench.detectors.external.recipes import SCIKIT_LEARN
from workbench.detectors.quick import QUICK
from workbench.detectors.recipe import Recipe
from workbench.errors import InputError, not_found
from workbench.features.body_frame import HANDS, ROTATION, TURNING_PARTS
from workbench.features.cues import cues_of
from workbench.features.mirroring import other_side
from workbench.features.naming import FeatureName
from workbench.features.poses import NEAREST, supplies_channel
from workbench.features.registry import feature_set, feature_set_names, read_name, reads_parts
from workbench.features.scene import PARTNER
from workbench.labels.attitude import EVENT, STATE
from workbench.labels.pieces import Piece
from workbench.motion.recording import CHARACTER
from workbench.motion.signals import EVENT_PREFIX, split_text_channel
from workbench.project.modelling.examples import NO_ATTITUDE, training_labels
from workbench.project.modelling.inventory import (
    Inventory,
    combined,
    inventories,
    sampled_inventories,
)
from workbench.project.storage.stores import Stores

AUTOMATIC = "auto"
MAX_PARTS, MAX_SIGNALS = 100, 128
_BRIEF_SECONDS, _FEWEST_BOUTS, _BACKGROUND_SHARE = 2.5, 3, 0.6
_GRIPS = ("grip", *(hand.replace("hand", "grip") for hand in HANDS))


def asked_features(
    features: str | None,
    recipe: Recipe,
    signals: Sequence[str] | None = None,
    partner: str | None = None,
) -> FeatureName:
    """Return the features that were asked for, whose base is `auto` if training is to choose it."""
    name = read_name(str(features or usual_features(recipe)))
    if not is_automatic(name):
        name = read_name(feature_set(features or recipe.features).name)
    name = name if signals is None else replace(name, signals=tuple(map(str, signals)))
    return name if partner is None else replace(name, partner=str(partner))


def usual_features(recipe: Recipe) -> str:
    """Return a recipe's default features, which are `auto` unless it names a set of its own."""
    return AUTOMATIC if recipe.features in ("social", "movement") else recipe.features


def is_automatic(name: FeatureName) -> bool:
    """Return whether a name leaves the choice of features to training."""
    return name.base == AUTOMATIC and AUTOMATIC not in feature_set_names()


def chosen_features(
    stores: Stores, attitude: str | None, features: str | None = None, recipe: Recipe = QUICK
) -> str:
    """Return the whole name of the feature set to train with, given what was asked for."""
    key, definition = NO_ATTITUDE if attitude is None else stores.attitudes.find(attitude)
    labels = training_labels(stores, key, None, None)
    listings, labelled = stores.recordings.listings(), {who.recording for who in labels}
    sample = sampled_inventories(stores, [listings[n] for n in sorted(labelled or listings)])
    held, asked = combined(sample), asked_features(features, recipe)

    name = replace(asked, signals=_checked_signals(stores, asked.signals), off=())
    if is_automatic(asked):
        suited = read_name(recipe.features)
        if _may_choose(recipe, definition.kind):
            suited = _suited(definition.kind, sample, labels.values(), asked.partner)
        name = replace(name, base=suited.base, partner=asked.partner or suited.partner)
    name = replace(name, partner=_checked_partner(stores, name.partner))
    if reads_parts(name) and not name.parts:
        name = replace(name, parts=_parts(held))
    has_grips = any(supplies_channel(own, grip) for own in held.signals for grip in _GRIPS)
    if has_grips and _reads_triggers(name):
        name = replace(name, grips=True)

    chosen = feature_set(str(name))
    if name.partner and not any(column.startswith(PARTNER) for column in chosen.columns):
        raise InputError(
            f"The {name.base} features read no partner. Use {name.base} + social, or leave it out."
        )
    # A cue that was switched off may have gone with an earlier choice.
    known = cues_of(chosen.names) if is_automatic(asked) else asked.off
    return str(replace(name, off=tuple(cue for cue in asked.off if cue in known)))


def with_tracked_parts(stores: Stores, features: str, attitude: str | None = None) -> str:
    """Return a name as training would complete it, unless it is a whole name already."""
    name = read_name(str(features))
    is_open = is_automatic(name) or (reads_parts(name) and not name.parts)
    return chosen_features(stores, attitude, features) if is_open else features


def signal_choices(signals: Iterable[str]) -> list[str]:
    """Return the names by which signals are chosen, where one stands for a whole text channel."""
    names = {split_text_channel(signal)[0] for signal in signals}
    return sorted(names, key=lambda name: (name.startswith(EVENT_PREFIX), name.casefold()))


def partner_choices(stores: Stores) -> list[str]:
    """Return `nearest` and the people who share a recording with another, if there are any."""
    people = [listing.people for listing in stores.recordings.listings().values()]
    names = sorted({name for names in people if len(names) > 1 for name in names})
    return list(dict.fromkeys([NEAREST, *names])) if names else []


def _may_choose(recipe: Recipe, kind: str) -> bool:
    """Return whether a recipe copes with any features. Others may need `social` by position."""
    is_classifier = recipe.learner is not None and recipe.learner["library"] == SCIKIT_LEARN
    is_general = recipe is QUICK or is_classifier or kind == EVENT
    return is_general and usual_features(recipe) == AUTOMATIC


def _suited(
    kind: str, sample: Sequence[Inventory], labels: Iterable[list[Piece]], partner: str
) -> FeatureName:
    """Return the sets that suit an attitude, by the rules in docs/methods.md."""
    if kind == EVENT:
        return FeatureName("movement + social" if partner else "movement")
    with_character = 2 * sum(CHARACTER in one.actors for one in sample) >= len(sample)
    with_others = 2 * sum(len(one.actors - {CHARACTER}) > 1 for one in sample) >= len(sample)
    gestures = ["movement"] * (kind == STATE and _has_brief_value(labels))
    if not (partner or with_character or with_others):
        return FeatureName(" + ".join(["posture", *gestures]))
    has_limbs = any(p.removesuffix(ROTATION) not in TURNING_PARTS for p in combined(sample).parts)
    bases = ["social", *["posture"] * has_limbs, *gestures]
    return FeatureName(" + ".join(bases), partner="" if with_character else NEAREST)


def _has_brief_value(labels: Iterable[list[Piece]]) -> bool:
    """Return whether one value fills most of the time, and another comes only in short bouts.

    The first value is never the one to detect, so short pauses in it do not count.
    """
    enclosed: dict[int, list[float]] = defaultdict(list)
    totals: dict[int, float] = defaultdict(float)
    for pieces in labels:
        bouts = _bouts(pieces)
        for bout in bouts:
            totals[bout.value] += bout.end - bout.start
        for before, bout, after in zip(bouts, bouts[1:], bouts[2:], strict=False):
            if _touch(before, bout) and _touch(bout, after):
                enclosed[bout.value].append(bout.end - bout.start)
    background = max(totals.values(), default=0)
    return background > _BACKGROUND_SHARE * sum(totals.values()) and any(
        len(lengths) >= _FEWEST_BOUTS
        and np.percentile(lengths, 90) <= _BRIEF_SECONDS
        and sum(lengths) > 0.7 * totals[value]
        for value, lengths in enclosed.items()
        if value > 0 and totals[value] < background
    )


def _bouts(pieces: Sequence[Piece]) -> list[Piece]:
    """Return ordered pieces with those that touch and have one value joined."""
    bouts: list[Piece] = []
    for piece in pieces:
        if bouts and bouts[-1].value == piece.value and _touch(bouts[-1], piece):
            bouts[-1] = bouts[-1]._replace(end=piece.end)
        else:
            bouts.append(piece)
    return bouts


def _touch(first: Piece, second: Piece) -> bool:
    return second.start - first.end < 0.1


def _parts(held: Inventory) -> tuple[str, ...]:
    """Return the parts to read, with the twin of each, so that mirrored examples can count."""
    parts = sorted({"head", *held.parts, *map(other_side, held.parts)})
    if (count := sum(not part.endswith(ROTATION) for part in parts)) > MAX_PARTS:
        raise InputError(
            f"These recordings have {count} parts, and features read up to {MAX_PARTS}. Name the "
            'ones that matter, as in features="movement [parts: head, left_hand, right_hand]".'
        )
    return tuple(parts)


def _reads_triggers(name: FeatureName) -> bool:
    """Return whether a set is a built-in one that reads triggers."""
    is_registered = name.base in feature_set_names() and len(name.bases) > 1
    return not is_registered and not {"social", "derived", "raw"}.isdisjoint(name.bases)


def _checked_partner(stores: Stores, partner: str) -> str:
    """Return a partner as a feature set's name has it, or raise if no recording has that actor."""
    if partner and partner not in (known := [CHARACTER, *partner_choices(stores)]):
        raise not_found("partner", partner, known)
    return "" if partner == CHARACTER else partner


def _checked_signals(stores: Stores, wanted: Sequence[str]) -> tuple[str, ...]:
    """Return the signals that these names stand for, or raise if no recording has one of them."""
    if not wanted:
        return ()
    held = combined(inventories(stores, stores.recordings.listings().values())).signals
    found: set[str] = set()
    for name in wanted:
        spellings = [f"{prefix}{name}".strip().casefold() for prefix in ("", EVENT_PREFIX)]
        for spelling in (*spellings, spellings[0].partition(".")[2]):
            if own := {s for s in held if spelling in (s.casefold(), _channel_of(s))}:
                found |= own
                break
        else:
            raise not_found("signal", name, signal_choices(held), most=20)
    # Channels are read whatever their case, so one spelling of each is enough.
    signals = tuple({signal.casefold(): signal for signal in sorted(found)}.values())
    if len(signals) > MAX_SIGNALS:
        raise InputError(
            f"These are {len(signals)} signals, counting each text of a text channel, and a model "
            f"takes up to {MAX_SIGNALS}. Choose fewer."
        )
    return signals


def _channel_of(signal: str) -> str:
    return split_text_channel(signal)[0].casefold()
