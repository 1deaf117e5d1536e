"""Decides which of a log's trackers are people's heads, and says when the evidence is too weak.

A name is the main evidence. The motion only confirms a weak name or contradicts a good one, because
a stray marker or a camera on a tripod can be just where a head would be.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workbench.errors import listing
from workbench.logs.columns.names import GAZE_ORIGIN, parse_name
from workbench.logs.columns.words import words
from workbench.logs.inference.trackers import Tracker, combined
from workbench.logs.readers.grouping import UXF_TRACKER
from workbench.motion.recording import CHARACTER

EYES = ("left_eye", "right_eye")
_NOT_HEAD_FILES = frozenset((
    "hand", "controller", "wrist", "elbow", "foot", "feet", "ankle", "knee", "hips", "torso", "gaze"
))  # fmt: skip
_MIN_RIVAL_SHARE = 0.8
"""A tracker with this share of a head's height is about as high."""
_MIN_SEATED_SHARE = 0.6
"""A seated person's head has at least this share of a standing person's height."""
_MAX_HAND_SHARE = 0.9
"""A hand usually has at most this share of its head's height."""


@dataclass(frozen=True)
class HeadChoice:
    """The trackers that are taken for heads, or else those that the user must choose from.

    Attributes:
        trackers: The heads, or the eyes that stand for them. With a `doubt`, the candidates.
        evidence: Why they were chosen.
        doubt: Why the user must choose, as a clause, or an empty string.
    """

    trackers: list[Tracker]
    evidence: str = "their names"
    doubt: str = ""


def choose_heads(trackers: Sequence[Tracker], *, rows_are_people: bool) -> HeadChoice:
    """Return the people's heads among a log's trackers, or the candidates and the doubt.

    `rows_are_people` says that the log was split by a column that names people.
    """
    own = [t for t in trackers if t.name.actor != CHARACTER and t.name.may_be_pose]
    placed = [tracker for tracker in own if tracker.position]
    hands = [t for t in placed if t.name.part.endswith("hand") and not t.name.custom]
    unnamed = [tracker for tracker in placed if not tracker.name.part and not tracker.is_blank]
    turning = [t for t in own if not t.position and t.name.part == "head"]
    if named := [tracker for tracker in placed if tracker.name.part == "head"]:
        return _among_named(named, unnamed, hands, rows_are_people)

    origins = [t for t in placed if t.name.part == GAZE_ORIGIN and t.at_head_height]
    eyes = [t for t in placed if t.name.part in EYES and not t.is_blank]
    if len(origins) == 1 and not any(t.at_head_height and t.rotation for t in unnamed):
        head = combined(origins[0], turning[0]) if len(turning) == 1 else origins[0]
        return HeadChoice([head], "the gaze starts there, and no head is named")
    if eyes and (eyes[0].at_head_height or not (unnamed or turning)):
        return HeadChoice(eyes)
    if turning and unnamed:
        pairs = [combined(tracker, turning[0]) for tracker in unnamed]
        whole = [tracker for tracker in unnamed if tracker.rotation]
        doubt = "the log names a head's rotation, but no position"
        return HeadChoice([*pairs, *whole, *turning], doubt=doubt)
    if unnamed:
        return _among_unnamed(unnamed, rows_are_people)
    return _by_rotation_alone(turning, trackers)


def alike_heads(candidates: Sequence[Tracker]) -> list[Tracker]:
    """Return the candidates that could each be a person's head: all turn and are about as high."""
    heads = [t for t in candidates if t.rotation and t.at_head_height and t.moves]
    return [
        head
        for head in heads
        if all(_MIN_RIVAL_SHARE * other.height < head.height for other in heads)
    ]


def name_penalty(tracker: Tracker) -> tuple[int, bool, bool]:
    """Return a sort key that puts first the plainest of several names for one part."""
    name = tracker.name
    return len(name.custom), "local" in name.hints, name.is_variant


def _among_named(
    named: list[Tracker], unnamed: list[Tracker], hands: list[Tracker], rows_are_people: bool
) -> HeadChoice:
    """Choose among the trackers that are called a head or a camera."""
    by_owner: dict[object, list[Tracker]] = defaultdict(list)
    for tracker in sorted(named, key=name_penalty):
        by_owner[tracker.owner].append(tracker)
    heads = [alike[0] for alike in by_owner.values()]
    heads = [head for head in heads if not head.name.custom] or heads
    candidates = [*named, *unnamed]
    if len(heads) > 1 and heads[0].name.custom and not rows_are_people:
        if not hands:
            lowest = _MIN_SEATED_SHARE * max(head.height for head in heads)
            are_alike = all(head.moves and head.height > lowest for head in heads)
            are_apart = not any(a.coincides_with(b) for a, b in combinations(heads, 2))
            if are_alike and are_apart and not any(head.name.is_variant for head in heads):
                return HeadChoice(heads, "several heads are named, and each moves on its own")
        heads = [head for head in heads if _has_hands(head, hands)]
        if len(heads) != 1:
            return HeadChoice(candidates, doubt="several trackers are called a head or a camera")
    for head in heads:
        others = named if len(heads) == 1 else by_owner[head.owner]
        if doubt := _doubt_about(head, others, unnamed * (len(heads) == 1), hands):
            return HeadChoice(candidates, doubt=doubt)
    return HeadChoice(heads)


def _doubt_about(
    head: Tracker, named: list[Tracker], unnamed: list[Tracker], hands: list[Tracker]
) -> str:
    """Return what speaks against a tracker that is called a head, or an empty string."""
    if _is_in_pixels(head):
        return f"{head.title} looks like a point in a picture, in pixels"
    is_camera = "camera" in head.name.hints
    for other in named:
        is_still_point = not (other.moves or other.rotation)
        if other is head or "local" in other.name.hints or other.is_blank or is_still_point:
            continue
        as_plain = name_penalty(other) == name_penalty(head)
        is_better = (other.rotation and not head.rotation) or (other.moves and not head.moves)
        if (as_plain or is_better or is_camera) and not head.coincides_with(other):
            if is_camera and not (as_plain or is_better) and _has_hands(head, hands):
                continue
            return f"{head.title} and {other.title} are both called a head or a camera"
    for other in unnamed:
        if head.coincides_with(other) or not other.moves:
            continue
        if _has_hands(other, hands) and other.at_head_height and not _has_hands(head, hands):
            return f"the hands are nearer to {other.title} than to {head.title}"
        is_weak = head.name.custom or head.is_blank or (is_camera and not head.moves)
        is_confirmed = _has_hands(head, hands) and not _has_hands(other, hands)
        if is_weak and _is_rival(other, head) and not is_confirmed:
            return f"{head.title} is named like a head, but {other.title} moves like a head"
    if head.name.custom and is_camera and not (head.at_head_height or _has_hands(head, hands)):
        return f"{head.title} may be a camera that watches from elsewhere"
    if head.name.custom and hands and not hands[0].is_blank and not _has_hands(head, hands):
        return f"the hands are far from {head.title}"
    return ""


def _among_unnamed(unnamed: list[Tracker], are_people: bool) -> HeadChoice:
    """Choose among trackers whose names give no body part."""
    plain = sorted((tracker for tracker in unnamed if not tracker.name.custom), key=name_penalty)
    people = {tracker.owner: tracker for tracker in reversed(plain or unnamed * are_people)}
    if len(people) > 1 and (
        plain or len(people) == len({t.position and t.position.stream for t in unnamed})
    ):
        heads = [tracker for tracker in unnamed if tracker in people.values()]
        return HeadChoice(heads, "each person has only that position")
    if plain:
        head, file = plain[0], plain[0].log.path
        others = [t for t in unnamed if t is not head and "local" not in t.name.hints]
        named_part = _NOT_HEAD_FILES.intersection(words(file.stem))
        if named_part and file.is_file() and parse_name("", file.stem).part != "head":
            return HeadChoice(
                unnamed, doubt=f"the file's name says {min(named_part)}, and not head"
            )
        if (uxf := UXF_TRACKER.fullmatch(file.stem)) and parse_name("", uxf[1]).part != "head":
            return HeadChoice(unnamed, doubt=f"the file's name says {uxf[1]}, and not head")
        if _is_in_pixels(head):
            return HeadChoice(unnamed, doubt="its positions look like pixels in a picture")
        if not any(_is_rival(other, head) and not head.coincides_with(other) for other in others):
            return HeadChoice([head], "no other position could be a head's")
    else:
        highest, *lower = sorted(unnamed, key=lambda tracker: -np.nan_to_num(tracker.height))
        has_header = any(table.has_header for table in highest.log.streams.values())
        if not has_header and len(lower) == 2 and _holds(highest, lower):
            return HeadChoice([highest], "the two other trackers move below it, as hands do")
        # A name such as `Rigid Body 1` says nothing, but `Box` says that it is not a head.
        head, *others = [tracker for tracker in unnamed if tracker.rotation] or unnamed
        has_no_name = all(word.isdigit() or word == "rigidbody" for word in head.name.custom)
        is_alone = not others and all(t is head or "marker" in t.name.custom for t in unnamed)
        if has_no_name and is_alone and head.rotation and head.at_head_height:
            return HeadChoice([head], "nothing else turns, and it is at a head's height")
    return HeadChoice(unnamed, doubt="none is called a head")


def _by_rotation_alone(turning: list[Tracker], trackers: Sequence[Tracker]) -> HeadChoice:
    """Choose a head in a log that has no position for one."""
    own = [tracker for tracker in trackers if tracker.name.actor != CHARACTER]
    bare = [t for t in own if not (t.position or t.name.part or t.name.custom)]
    best = [tracker for tracker in turning if not tracker.name.custom] or turning
    if not best and len(own) == 1 and not _NOT_HEAD_FILES & {*words(own[0].log.path.stem)}:
        best = bare
    if len(best) == 1:
        return HeadChoice(best, "the log has no position for a head")
    candidates = [t for t in own if t.name.may_be_pose and not (t.position and t.is_blank)]
    parts = dict.fromkeys(
        t.name.part.replace("_", " ") for t in candidates if t.name.part not in ("", "root")
    )
    found = f"it has {listing(parts)} and no head. Add the head's file or columns if there are any"
    return HeadChoice(candidates, doubt=found if parts and not best else "none is called a head")


def _has_hands(head: Tracker, hands: list[Tracker]) -> bool:
    return any(map(head.can_reach, hands))


def _holds(head: Tracker, hands: list[Tracker]) -> bool:
    """Return whether a tracker is at a head's height, with `hands` below it and within reach."""
    below = all(hand.height < _MAX_HAND_SHARE * head.height for hand in hands)
    return head.at_head_height and below and all(map(head.can_reach, hands))


def _is_rival(other: Tracker, head: Tracker) -> bool:
    """Return whether `other` is as much like a head as `head` is, apart from its name."""
    turns_too = bool(other.rotation or not head.rotation)
    is_high = other.at_head_height or not other.height < _MIN_RIVAL_SHARE * head.height
    return other.moves and turns_too and is_high


def _is_in_pixels(tracker: Tracker) -> bool:
    """Return whether x and y are large and positive while z is tiny, as a picture's points are."""
    logged = tracker.places @ tracker.axes.basis
    x, y, z = logged[np.isfinite(logged).all(axis=1) & logged.any(axis=1)].T
    if len(x) < 2:
        return False
    is_flat = np.abs(z).max() <= 3 and 0 < 30 * z.std() < max(x.std(), y.std())
    return bool(min(np.median(x), np.median(y)) > 20 and is_flat and not tracker.rotation)
