"""Chooses the features that suit an attitude and its recordings, and fills in what they read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.detectors.external.recipes import SCIKIT_LEARN
from workbench.detectors.quick import QUICK
from workbench.detectors.recipe import Recipe
from workbench.errors import InputError
from workbench.features.body_frame import HANDS, ROTATION, TRUNK, TURNING_PARTS
from workbench.features.cues import cues_of, keeping_zones
from workbench.features.inventory import Inventory, combined
from workbench.features.mirroring import other_side
from workbench.features.naming import FeatureName
from workbench.features.poses import NEAREST, supplies_channel
from workbench.features.registry import (
    feature_set,
    feature_set_names,
    name_without,
    read_name,
    reads_parts,
)
from workbench.features.scene import PARTNER
from workbench.labels.attitude import EVENT, STATE
from workbench.labels.bouts import has_brief_value
from workbench.labels.pieces import Piece
from workbench.motion.recording import CHARACTER
from workbench.project.modelling.examples import NO_ATTITUDE, training_labels
from workbench.project.modelling.feature_inputs import (
    checked_partner,
    checked_signals,
    checked_zones,
)
from workbench.project.modelling.inventory import sampled_inventories
from workbench.project.storage.stores import Stores
from workbench.world.zones import Zone

AUTOMATIC = "auto"
MAX_PARTS = 100
_GRIPS = ("grip", *(hand.replace("hand", "grip") for hand in HANDS))


def asked_features(
    features: str | None,
    recipe: Recipe,
    signals: Sequence[str] | None = None,
    partner: str | None = None,
    zones: Sequence[str | Zone] | None = None,
) -> FeatureName:
    """Return the features that were asked for, whose base is `auto` if training is to choose it.

    Its zones have no shapes, since training takes them as they are then.
    """
    name = replace(read_name(str(features or usual_features(recipe))), shapes=())
    if not is_automatic(name) and name.zones:
        feature_set(str(keeping_zones(name, {})))
    elif not is_automatic(name):
        name = read_name(feature_set(features or recipe.features).name)
    if zones is not None:
        names = [zone.name if isinstance(zone, Zone) else str(zone).strip() for zone in zones]
        kept = dict(zip(names, names, strict=True))
        name = replace(keeping_zones(name, kept), zones=tuple(sorted(kept)))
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

    name = replace(asked, signals=checked_signals(stores, asked.signals), off=())
    name = name.with_zones(checked_zones(stores, asked.zones))
    if is_automatic(asked):
        suited = read_name(recipe.features)
        if _may_choose(recipe, definition.kind):
            suited = _suited(definition.kind, sample, labels.values(), asked.partner)
        name = replace(name, base=suited.base, partner=asked.partner or suited.partner)
    name = replace(name, partner=checked_partner(stores, name.partner))
    if reads_parts(name) and not name.parts:
        name = replace(name, parts=_parts(sample))
    has_grips = any(supplies_channel(own, grip) for own in held.signals for grip in _GRIPS)
    if has_grips and _reads_triggers(name):
        name = replace(name, grips=True)

    chosen = feature_set(str(name))
    if name.partner and not any(column.startswith(PARTNER) for column in chosen.columns):
        raise InputError(
            f"The {name.base} features do not use a partner. Use {name.base} + social, or choose "
            "no partner."
        )
    # A cue that was switched off may have gone with an earlier choice.
    known = cues_of(chosen.names) if is_automatic(asked) else asked.off
    return str(replace(name, off=tuple(cue for cue in asked.off if cue in known)))


def cues_to_switch_off(asked: FeatureName, chosen: str, without: str | Sequence[str]) -> list[str]:
    """Return the cues in `without`, less any of `social` that training chose not to read anyway."""
    cues = list(read_name(name_without(AUTOMATIC, without)).off)
    if not (cues and is_automatic(asked)):
        return cues
    unread = cues_of(feature_set("social").names).keys() - cues_of(feature_set(chosen).names).keys()
    return [cue for cue in cues if cue not in unread]


def with_tracked_parts(stores: Stores, features: str, attitude: str | None = None) -> str:
    """Return a name as training would complete it, unless it is a whole name already."""
    name = read_name(str(features))
    lacks_shapes = name.zones and not name.shapes
    is_open = is_automatic(name) or (reads_parts(name) and not name.parts) or lacks_shapes
    return chosen_features(stores, attitude, features) if is_open else features


def _may_choose(recipe: Recipe, kind: str) -> bool:
    """Return whether a recipe copes with any features. Others may need `social` by position."""
    is_classifier = recipe.learner is not None and recipe.learner["library"] == SCIKIT_LEARN
    is_general = recipe is QUICK or is_classifier or kind == EVENT
    return is_general and usual_features(recipe) == AUTOMATIC


def _suited(
    kind: str, sample: Sequence[Inventory], labels: Iterable[list[Piece]], partner: str
) -> FeatureName:
    """Return the sets that suit an attitude, by the rules in docs/reference/methods.md."""
    if kind == EVENT:
        return FeatureName("movement + social" if partner else "movement")
    with_character = 2 * sum(CHARACTER in one.actors for one in sample) >= len(sample)
    with_others = 2 * sum(len(one.actors - {CHARACTER}) > 1 for one in sample) >= len(sample)
    gestures = ["movement"] * (kind == STATE and has_brief_value(labels))
    if not (partner or with_character or with_others):
        return FeatureName(" + ".join(["posture", *gestures]))
    has_limbs = any(p.removesuffix(ROTATION) not in TURNING_PARTS for p in _usual_parts(sample))
    bases = ["social", *["posture"] * has_limbs, *gestures]
    return FeatureName(" + ".join(bases), partner="" if with_character else NEAREST)


def _usual_parts(sample: Sequence[Inventory]) -> set[str]:
    """Return the parts that most recordings have, with their twins, so that mirror images count.

    All other parts are measured from the trunk, so that is read only if every recording has it.
    """
    counts = Counter(part for one in sample for part in {*one.parts, *map(other_side, one.parts)})
    return {"head"} | {
        part
        for part, count in counts.items()
        if count >= len(sample) * (1 if part.removesuffix(ROTATION) in TRUNK else 0.5)
    }


def _parts(sample: Sequence[Inventory]) -> tuple[str, ...]:
    """Return the parts to read, or raise if they are too many."""
    parts = sorted(_usual_parts(sample))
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
