"""Finds placeholders: fixed poses that a logger writes while it has lost a tracker.

A real tracker always trembles, but a scripted one may stand still. So stillness alone is never
enough: there must also be a jump to the pose, or it must be out of the head's reach.
"""

import numpy as np

from workbench.motion.track import Track

_JUMP_METRES = 0.25
_REACH_METRES = 1.25
_FROZEN_ROWS = 15
_HASH_WEIGHTS = np.array([1, np.pi, np.e])
"""Weights that reduce a position to one number, so that repeated positions are found quickly."""


def placeholder_rows(track: Track, at_origin: np.ndarray) -> np.ndarray:
    """Return a mask [rows] of the placeholders in a part's track, before it is resampled.

    `at_origin` [rows] marks the positions that were logged as 0, 0, 0.
    """
    lost = np.zeros(len(track), dtype=bool)
    rows = np.flatnonzero(track.tracked)
    if len(rows) < 3:
        return lost
    steps, still = _steps(track, rows)
    if still.all() or not steps.any():
        return lost
    usual = np.median(steps[steps > 0])
    jumps = steps > max(_JUMP_METRES, 6 * usual)

    starts = np.r_[0, 1 + np.flatnonzero(jumps)]
    lengths = np.diff(np.r_[starts, len(rows)])
    stills = np.add.reduceat(np.r_[still, False], starts, dtype=int)
    fixed = (lengths > 1) & (stills >= 0.8 * (lengths - 1))
    zeroed = np.logical_and.reduceat(at_origin[rows], starts)
    has_motion = (lengths > 2) & (stills < 0.5 * lengths)
    if has_motion.any():
        # A person who teleports and then stands still stays at the same height, so is kept.
        places = track.position[rows[starts]]
        height = np.median(track.position[rows[np.repeat(has_motion, lengths)], 1])
        odd = (np.abs(places[:, 1] - height) > _JUMP_METRES) | ~places[:, ::2].any(axis=1)
        lost[rows] = np.repeat((fixed & odd) | zeroed, lengths)

    # Some loggers repeat the last good pose, and then jump when tracking returns.
    edges = np.flatnonzero(np.diff(np.r_[False, still, False]))
    first, last = edges[::2], edges[1::2]
    long = last - first >= _FROZEN_ROWS
    moving = np.count_nonzero(~still)
    if moving > _FROZEN_ROWS and (last - first)[~long].sum() < 0.2 * moving:
        final_step = np.r_[steps, 0][last]
        snaps = (final_step > max(0.05, 10 * usual)) & (final_step < _REACH_METRES)
        for start, end in zip(first[long & snaps], last[long & snaps], strict=True):
            lost[rows[start + 1 : end + 1]] = True
    if 1 < at_origin.sum() < len(rows) and np.mean(still[~at_origin[rows[1:]]]) < 0.5:
        lost |= at_origin & (np.r_[at_origin[1:], False] | np.r_[False, at_origin[:-1]])
    return lost


def out_of_reach(hand: Track, head: Track) -> np.ndarray:
    """Return a mask [frames] of a hand's repeated positions that are mostly far from the head."""
    far = np.zeros(len(hand), dtype=bool)
    rows = np.flatnonzero(hand.tracked)
    apart = np.linalg.norm(hand.position[rows] - head.position[rows], axis=1)
    if (too_far := apart > _REACH_METRES).any():
        _, place = np.unique(hand.position[rows] @ _HASH_WEIGHTS, return_inverse=True)
        beyond, within = np.bincount(place, too_far), np.bincount(place, apart <= _REACH_METRES)
        far[rows] = ((beyond > 2) & (beyond > within))[place]
    return far


def mark_untracked(track: Track, lost: np.ndarray) -> Track:
    """Return the track with the frames in the mask `lost` [frames] set to NaN."""
    if not lost.any():
        return track
    return Track(np.where(lost[:, None], np.nan, track.position), track.rotation)


def _steps(track: Track, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the metres moved from each of `rows` to the next, and whether the pose is the same."""
    moves = np.diff(track.position[rows], axis=0)
    steps = np.sqrt(np.einsum("ij,ij->i", moves, moves))
    still = steps < 1e-12
    turns = np.abs(track.rotation[rows[1:][still]] - track.rotation[rows[:-1][still]]) > 1e-9
    still[still] = ~turns.any(axis=1)
    return steps, still
