"""The feature sets by name: the built-in ones, and any that a user registers."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from workbench.errors import InputError, checked_name, not_found, warn
from workbench.features.cues import STORED_NAMES, cue_of, cues_of, display_name
from workbench.features.dobre import derived, raw
from workbench.features.feature_set import Features, FeatureSet, names_in
from workbench.features.scene import Scene
from workbench.features.social import social
from workbench.features.yumak import cues as yumak_cues

_BUILT_IN = (
    FeatureSet("social", social),
    FeatureSet("derived", derived),
    FeatureSet("raw", raw, scaling="range"),
    FeatureSet("cues", yumak_cues),
)
_WITHOUT = " without "
_SETS = {features.name: features for features in _BUILT_IN}


def feature_set(name: str) -> FeatureSet:
    """Look up a feature set.

    Args:
        name: `social`, `derived`, `raw`, `cues`, or the name of a registered set. It may go on to
            switch off cues, as in `social without trigger, speech`.

    Returns:
        The feature set.

    Example:
        feature_set("social").of(recording, rate=10)
    """
    if isinstance(name, str) and name in _SETS:
        return _SETS[name]
    base, off = split_name(str(name))
    if base not in _SETS or not off:
        raise not_found("feature set", name, _SETS)
    return _switched_off(_SETS[base], tuple(off))


def split_name(features: str) -> tuple[str, list[str]]:
    """Split a feature set's name into its base set and the stored names of cues that are off."""
    base, _, off = features.partition(_WITHOUT)
    return base, [STORED_NAMES.get(cue, cue) for cue in off.split(", ")] if off else []


def name_without(features: str, cues: str | Sequence[str]) -> str:
    """Return the name of the feature set `features` with one or more further cues switched off."""
    base, off = split_name(features)
    off += [STORED_NAMES.get(cue, cue) for cue in ([cues] if isinstance(cues, str) else cues)]
    return base + _WITHOUT + ", ".join(sorted(set(off))) if cues else features


@lru_cache(32)
def _switched_off(base: FeatureSet, cues: tuple[str, ...]) -> FeatureSet:
    """Return `base` with the features of `cues` set to 0.

    Their columns stay, so that code which reads a feature by name still finds it.
    """
    known = cues_of(base.names)
    for cue in cues:
        if cue not in known:
            raise not_found(f"cue of {base.name}", cue, map(display_name, known), most=20)
    if known.keys() <= set(cues):
        raise InputError("At least one cue must stay on.")

    def compute(scene: Scene) -> Features:
        return {
            key: values * np.array([float(cue_of(n) not in cues) for n in names_in(key)])
            for key, values in base.compute(scene).items()
        }

    return FeatureSet(base.name + _WITHOUT + ", ".join(cues), compute, base.scaling)


def user_feature_names(features: FeatureSet) -> list[str]:
    """Return the names of the set's features that are not built in, or all if there are none."""
    built_in_names = {name for built_in in _BUILT_IN for name in built_in.names}
    return [name for name in features.names if name not in built_in_names] or list(features.names)


def user_columns(features: FeatureSet) -> list[str]:
    """Return the plain-table columns that the set reads and that no built-in set does."""
    built_in_columns = {column for built_in in _BUILT_IN for column in built_in.columns}
    return [column for column in features.columns if column not in built_in_columns]


def feature_set_names() -> list[str]:
    """Return the names of the built-in feature sets, followed by the registered ones."""
    return list(_SETS)


def register_features(
    name: str, compute: Callable[[Scene], Features], *, extends: str | None = None
) -> FeatureSet:
    """Add a feature set for this Python session.

    Args:
        name: The name to give as `features=`.
        compute: A function that takes a `Scene` and returns a dict of name to array [frames, 1].
        extends: The name of a set whose features come first, or None to use `compute` alone.

    Returns:
        The new feature set.

    Example:
        def head_height(scene):
            return {"height": scene.user.head.position[:, 1:2]}

        register_features("social and height", head_height, extends="social")
    """
    name = checked_name("feature set", name)
    if any(name == features.name for features in _BUILT_IN):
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
        features = FeatureSet(name, lambda s: {**base.compute(s), **compute(s)}, base.scaling)
    _SETS[name] = features
    return features
