"""The feature sets by name: the built-in ones, and any that a user registers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from workbench.errors import InputError, checked_name, listing, not_found, warn
from workbench.features.body_frame import HEAD_AND_HANDS
from workbench.features.cues import STORED_NAMES, cue_of, cues_of, display_name, zone_cues
from workbench.features.dobre import derived, raw
from workbench.features.feature_set import Features, FeatureSet, names_in
from workbench.features.inputs.signals import signal_features
from workbench.features.inputs.zones import zone_features
from workbench.features.movement import movement
from workbench.features.naming import FeatureName
from workbench.features.posture import posture
from workbench.features.scene import PARTNER, Scene
from workbench.features.social import social
from workbench.features.synchrony import synchrony
from workbench.features.yumak import cues as yumak_cues
from workbench.motion.recording import CHARACTER
from workbench.world.zones import Zone

MAX_ZONES_READ = 16
_OF_PARTS = {"movement": movement, "posture": posture}
_FOR_ANY_PARTS = {
    name: FeatureSet(name, partial(compute, parts=HEAD_AND_HANDS), mirrors=True)
    for name, compute in _OF_PARTS.items()
}
"""A program may register a set of its own under one of these names, as they were once free."""
_BUILT_IN = (
    FeatureSet("social", social),
    FeatureSet("derived", derived),
    FeatureSet("raw", raw, scaling="range"),
    FeatureSet("cues", yumak_cues),
    *_FOR_ANY_PARTS.values(),
)
_SETS = {features.name: features for features in _BUILT_IN}


def feature_set(name: str) -> FeatureSet:
    """Look up a feature set.

    Args:
        name: `social`, `movement`, `posture`, `derived`, `raw`, `cues`, the name of a registered
            set, or `model.features`. You can join sets, as in `social + movement`. You can also
            leave out cues (groups of features), as in `social without trigger, speech`.

    Returns:
        The feature set.

    Example:
        feature_set("social").of(recording, rate=10)
    """
    if isinstance(name, str) and name in _SETS:
        return _SETS[name]
    parsed = read_name(str(name))
    names = [parsed.base] if parsed.base in _SETS else parsed.bases
    if not set(names) <= _SETS.keys():
        raise not_found("feature set", name, _SETS)
    sets = _SETS | _FOR_ANY_PARTS if parsed.parts else _SETS
    whole = _joined(tuple(sets[base] for base in names), replace(parsed, off=()))
    return _switched_off(whole, parsed.off) if parsed.off else whole


def read_name(features: str) -> FeatureName:
    """Return the parts of a feature set's name, with the stored names of the cues that are off."""
    if features in _SETS:
        return FeatureName(features)
    name = FeatureName.read(features)
    return replace(name, off=tuple(STORED_NAMES.get(cue, cue) for cue in name.off))


def split_name(features: str) -> tuple[str, list[str]]:
    """Split a feature set's name into its base set and the stored names of cues that are off."""
    name = read_name(features)
    return replace(name, off=()).short, list(name.off)


def name_without(features: str, cues: str | Sequence[str]) -> str:
    """Return the name of the feature set `features` with one or more further cues switched off."""
    name = read_name(features)
    more = [STORED_NAMES.get(cue, cue) for cue in ([cues] if isinstance(cues, str) else cues)]
    return str(replace(name, off=tuple(sorted({*name.off, *more})))) if cues else features


def reads_parts(name: FeatureName) -> bool:
    """Return whether a set describes whichever body parts its name lists."""
    names = [name.base] if name.base in _SETS else name.bases
    return any(_SETS.get(base) in _FOR_ANY_PARTS.values() for base in names)


@lru_cache(64)
def _joined(bases: tuple[FeatureSet, ...], name: FeatureName) -> FeatureSet:
    """Return the features of `bases`, with the parts and the further inputs in `name`."""
    if name == FeatureName(bases[0].name):
        return bases[0]
    computes: list[Callable[[Scene], Features]] = [
        partial(_OF_PARTS[base.name], parts=name.parts)
        if base.name in _OF_PARTS and name.parts
        else base.compute
        for base in bases
    ]
    if name.partner and "social" in name.bases:
        computes.append(synchrony)
    computes.append(partial(signal_features, signals=name.signals))
    zones = _checked_zones(name)
    computes.append(partial(zone_features, zones=zones, brief="cues" in name.bases))

    def compute(plain: Scene) -> Features:
        other = PARTNER if name.partner else CHARACTER
        scene = Scene(plain.read, plain.memory, plain.rate, other, name.grips)
        return {key: values for part in computes for key, values in part(scene).items()}

    mirrors = any(base.mirrors for base in bases)
    scaling = bases[0].scaling
    return FeatureSet(str(name), compute, scaling, name.partner, name.signals, mirrors, zones)


def _checked_zones(name: FeatureName) -> tuple[Zone, ...]:
    """Return a name's zones, or raise if they are too many or their features would be confused."""
    if len(name.zones) > MAX_ZONES_READ:
        raise InputError(
            f"A model reads up to {MAX_ZONES_READ} zones, and these are {len(name.zones)}. "
            "Choose fewer."
        )
    cues = [zone_cues(zone) for zone in name.zones]
    if alike := [zone for zone in name.zones if cues.count(zone_cues(zone)) > 1]:
        raise InputError(f"The zones {listing(alike)} differ only in punctuation. Rename one.")
    return name.shaped_zones()


@lru_cache(32)
def _switched_off(base: FeatureSet, cues: tuple[str, ...]) -> FeatureSet:
    """Return `base` with the features of `cues` set to 0.

    Their columns stay, so that code which reads a feature by name still finds it.
    """
    known = cues_of(base.names)
    for cue in cues:
        if cue not in known:
            raise not_found(
                f"cue of {display_name(base.name)}", cue, map(display_name, known), most=20
            )
    if known.keys() <= set(cues):
        raise InputError("At least one cue must stay on.")

    def compute(scene: Scene) -> Features:
        return {
            key: values * np.array([float(cue_of(n) not in cues) for n in names_in(key)])
            for key, values in base.compute(scene).items()
        }

    return replace(base, name=str(replace(read_name(base.name), off=cues)), compute=compute)


def user_feature_names(features: FeatureSet) -> list[str]:
    """Return the names of the set's features that are not built in, or all if there are none."""
    built_in_names = {name for built_in in _BUILT_IN for name in built_in.names}
    return [name for name in features.names if name not in built_in_names] or list(features.names)


def user_columns(features: FeatureSet) -> list[str]:
    """Return the plain-table columns that a registered set reads and that no built-in set does."""
    built_in_columns = {column for built_in in _BUILT_IN for column in built_in.columns}
    own = _SETS.get(read_name(features.name).base)
    return [column for column in (own.columns if own else ()) if column not in built_in_columns]


def feature_set_names() -> list[str]:
    """Return the names of the built-in feature sets, followed by the registered ones."""
    return list(_SETS)


def register_features(
    name: str, compute: Callable[[Scene], Features], *, extends: str | None = None
) -> FeatureSet:
    """Add a feature set for this Python session.

    Args:
        name: The name to give as `features=`.
        compute: A function that takes a `Scene` and returns a dict from each feature's name to an
            array [frames, 1].
        extends: The name of an existing feature set to add the new features to. With None, the new
            set has only the features from `compute`.

    Returns:
        The new feature set.

    Example:
        def head_height(scene):
            return {"height": scene.user.head.position[:, 1:2]}

        register_features("social and height", head_height, extends="social")
    """
    name = checked_name("feature set", name)
    if name not in _OF_PARTS and any(name == features.name for features in _BUILT_IN):
        raise InputError(f"The feature set {name!r} is built in. Choose another name.")
    if not callable(compute):
        raise InputError(f"Give a function that takes a scene (found {compute!r:.60}).")
    features = FeatureSet(name, compute)
    names = features.names
    for note in features.notes:
        warn(note)
    if extends is not None:
        base = feature_set(extends)
        if clash := set(names) & set(base.names):
            raise InputError(f"{extends} already has a feature called {min(clash)!r}.")
        features = replace(base, name=name, compute=lambda s: {**base.compute(s), **compute(s)})
    _SETS[name] = features
    return features
