"""Groups features into cues that a designer would name, and puts each cue into words.

Some feature and cue names say "her" for the character. Saved models and choices hold those names,
so they stay as they are, and `display_name` gives what to show instead.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from workbench.errors import number_text
from workbench.features.naming import FeatureName
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY

FAR_METRES = 10
"""A model cannot tell distances to a zone apart beyond this."""
_MEMBERS = {
    "facing her": (
        "head angle", "head sideways", "looking at her", "looking near her", "turning to her",
        "turned to her", "torso angle", "she is to the left", "facing",
    ),
    "distance": ("distance", "nearness", "closeness"),
    "approach": ("approach speed",),
    "head height": ("height over her",),
    "looking up or down": ("head pitch", "head up-down"),
    "her attention": ("angle in her view", "her head angle", "she is there"),
    "head movement": ("head speed", *VELOCITY),
    "head turning": ("head turning", "angle change", *ANGULAR_VELOCITY),
    "hand movement": ("hand motion",),
    "hand position": ("hands tracked", "hand height", "hand reach", "hands near her"),
    "trigger": ("trigger", "left_trigger", "right_trigger"),
    "speech": ("speaking", "she is speaking"),
}  # fmt: skip
_CUE_OF_FEATURE = {feature: cue for cue, features in _MEMBERS.items() for feature in features}
# A cue is described by the first of its features that is listed here. The formulas for speeds undo
# the log scale of the social features.
_DESCRIPTIONS = {
    "head angle": lambda x: f"{x:.0f} degrees off",
    "facing": lambda x: f"{180 - 180 * x:.0f} degrees from face to face",
    "distance": lambda x: f"{x:.1f} m away",
    "approach speed": lambda x: (
        "coming nearer" if x > 0.1 else "moving away" if x < -0.1 else "none"
    ),
    "height over her": lambda x: f"{abs(x):.2f} m {'above' if x > 0 else 'below'} the character's",
    "head pitch": lambda x: f"{abs(x):.0f} degrees {'up' if x > 0 else 'down'}",
    "her head angle": lambda x: f"the character looks {x:.0f} degrees away",
    "head speed": lambda x: f"{0.05 * (2.718**x - 1):.2f} m a second",
    "head turning": lambda x: f"{5 * (2.718**x - 1):.0f} degrees a second",
    "nodding": lambda x: f"{5 * (2.718**x - 1):.0f} degrees a second",
    "hand motion": lambda x: f"{0.05 * (2.718**x - 1):.2f} m a second",
    "hand height": lambda x: f"{1 - x:.2f} m below the head" if x else "not tracked",
    "trigger": lambda x: "pulled" if x > 0.5 else "not pulled",
    "she is speaking": lambda x: f"the character is {'speaking' if x > 0.5 else 'silent'}",
    "following her pointing": lambda x: "yes" if x > 0.5 else "no",
}
_ZONE_CUES: dict[str, Callable[[float], str]] = {
    "in zone ": lambda x: "yes" if x > 0.5 else "no",
    "distance to zone ": lambda x: f"{'over ' * (x >= FAR_METRES)}{x:.1f} m away",
    "looking at zone ": lambda x: "yes" if x > 0.5 else "no",
}
"""How each of a zone's cues begins, and its description."""
_DISPLAY_NAMES = {
    name: re.sub(r"\b(she|her)\b", "the character", re.sub(r"\bher ", "the character's ", name))
    for name in (*_MEMBERS, *_CUE_OF_FEATURE, *_DESCRIPTIONS)
}
STORED_NAMES = {shown: stored for stored, shown in _DISPLAY_NAMES.items()}
"""The stored name of each built-in feature and cue, by the name that is shown for it."""


def display_name(name: str) -> str:
    """Return the name of a feature, cue or feature set as it is shown to the user.

    For example, "social without facing her" becomes "social without facing the character". Only
    built-in features and cues are reworded.
    """
    parts = re.split(r"(, | without )", FeatureName.read(name).in_words())
    return about_partner("".join(_DISPLAY_NAMES.get(part, part) for part in parts), name)


def about_partner(text: str, features: str) -> str:
    """Return shown text with the partner in place of the character, if `features` have one."""
    has_partner = FeatureName.read(features).partner
    return text.replace("the character", "the partner") if has_partner else text


def cue_of(feature: str) -> str:
    """Return the name of the cue that a feature belongs to.

    A running average belongs with what it averages, and a body part's seven numbers form one cue.
    """
    stem = feature.partition(",")[0]
    if is_of_zone(stem):
        return stem
    return _CUE_OF_FEATURE.get(stem) or (stem.rpartition(".")[0] if stem.count(".") == 2 else stem)


def zone_cues(zone: str) -> list[str]:
    """Return the cues of being in a zone, of the distance to it, and of looking at it.

    Whatever in its name would end a cue's, or that of a feature set, is replaced.
    """
    plain = re.sub(r"\bwithout ", "without-", zone).translate(str.maketrans(",[]", ";()"))
    return [start + plain for start in _ZONE_CUES]


def is_of_zone(name: str) -> bool:
    """Return whether a feature or a cue is about a zone."""
    return name.startswith(tuple(_ZONE_CUES))


def keeping_zones(name: FeatureName, kept: Mapping[str, str]) -> FeatureName:
    """Return a set's name with only the zones in `kept`, under the names that it gives them.

    It has no shapes. The cues that are switched off follow their zones.
    """
    zones = [zone for zone in name.zones if zone in kept]
    cues = {cue: "" for zone in name.zones for cue in zone_cues(zone)}
    for zone in zones:
        cues.update(zip(zone_cues(zone), zone_cues(kept[zone]), strict=True))
    off = tuple(filter(None, (cues.get(cue, cue) for cue in name.off)))
    return replace(name, zones=tuple(dict.fromkeys(kept[z] for z in zones)), shapes=(), off=off)


def cues_of(features: Sequence[str]) -> dict[str, list[int]]:
    """Return the column indices of each cue, by name, given the features' names."""
    cues: dict[str, list[int]] = {}
    for column, feature in enumerate(features):
        cues.setdefault(cue_of(feature), []).append(column)
    return cues


def describe_cue(cue: str, values: Mapping[str, float]) -> str:
    """Return a cue's state in words, such as "1.2 m away", given one moment's features by name."""
    own = {name: value for name, value in values.items() if cue_of(name) == cue}
    name = next((name for name in _DESCRIPTIONS if name in own), None)
    if name:
        return _DESCRIPTIONS[name](own[name])
    if is_of_zone(cue) and cue in own:
        return next(say for start, say in _ZONE_CUES.items() if cue.startswith(start))(own[cue])
    # No single number stands for the path of a body part.
    return number_text(next(iter(own.values())), 3) if any("," not in name for name in own) else ""
