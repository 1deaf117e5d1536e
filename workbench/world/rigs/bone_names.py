"""Reads what a bone's name says about it, in the usual tools' vocabularies."""

import re
from typing import NamedTuple

_WORDS = {
    "hips": "hips hip pelvis",
    "spine": "spine chest upperchest torso abdomen waist ribcage belly",
    "neck": "neck",
    "head": "head",
    "eye": "eye faceeye eyeball",
    "clavicle": "clavicle collar collarbone clav",
    "shoulder": "shoulder shldr",
    "upper_arm": "upperarm uparm armupper humerus",
    "arm": "arm",
    "lower_arm": "forearm lowerarm lowarm armlower elbow",
    "hand": "hand wrist fist",
    "upper_leg": "upleg upperleg legupper thigh femur",
    "leg": "leg",
    "lower_leg": "calf shin knee lowerleg lowleg leglower",
    "foot": "foot ankle",
    "toes": "toe toes toebase ball",
    "thumb": "thumb",
    "index": "index",
    "middle": "middle mid",
    "ring": "ring",
    "little": "little pinky pinkie",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_FINGERS = ("thumb", "index", "middle", "ring", "little")
_SIDES = {"l": "left", "left": "left", "lf": "left", "r": "right", "right": "right", "rt": "right"}
_HELPER = re.compile(
    "twist|roll|ik|fk|end|leaf|nub|tip|top|pole|target|ctrl|control|helper|mch|sec|share|tweak"
    "|corrective|socket|attach|weapon|prop|dummy|lid|brow|lash|hair|skirt|armor|armour|pad"
)


class BoneName(NamedTuple):
    """What a name says.

    Attributes:
        kind: A key of `_WORDS`, or an empty string. `arm`, `leg` and `shoulder` mean different
            bones in different tools.
        side: `left`, `right` or an empty string.
        other_words: How many of its words say neither, such as a prefix.
        is_helper: Whether it names a twist, IK, end or other bone that is no joint of the body.
    """

    kind: str
    side: str
    other_words: int
    is_helper: bool


def read_bone_name(name: str) -> BoneName:
    """Return what a name such as `mixamorig1:LeftForeArm` or `DEF-shin.R` says."""
    own = re.split("[:|]", name[-200:])[-1]
    # 3ds Max numbers the fingers from the thumb, and adds a second digit for the joint.
    if "bip" in name.lower():
        own = re.sub(r"Finger([0-4])", lambda found: f" {_FINGERS[int(found[1])]} ", own)
    words = [word.lower() for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", own)]
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES]
    runs = [
        (_KINDS[text], size, start)
        for size in (1, 2)
        for start in range(len(words) - size + 1)
        if (text := "".join(words[start : start + size])) in _KINDS
    ]
    # Mixamo's fingers also say "hand", and Character Creator's toes have the names of fingers.
    kind, size, _ = max(
        runs,
        key=lambda run: (run[0] == "toes", run[0] in _FINGERS and bool(side), *run[1:]),
        default=("", 0, 0),
    )
    # A hand may be called a palm, but numbered palms are the roots of single fingers.
    if words == ["palm"] and not re.search(r"\d", own):
        return BoneName("hand", side, 0, is_helper=False)
    is_palm = kind != "thumb" and not {"metacarpal", "palm"}.isdisjoint(words)
    # Character Creator's only neck bones are called twists.
    is_helper = is_palm or (kind != "neck" and any(_HELPER.fullmatch(word) for word in words))
    return BoneName(kind, side, len(words) - size, is_helper)
