import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from workbench.simulation.geometry import rotation


def rotation_of(track):
    return Rotation.from_quat(track.rotation.copy())


def speed(track):
    return np.linalg.norm(np.diff(track.position, axis=0), axis=1) * 10


def degrees_between(a, b):
    cosine = (a * b).sum(axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def from_middle(piece, points):
    """How far points are from the middle of a piece of furniture, as shares of its half size."""
    half = np.array(piece.size) / 2
    back = Rotation.from_euler("y", -piece.turn, degrees=True)
    return np.abs(back.apply(points - piece.position) - (0, half[1], 0)) / half


def test_the_fast_rotation_is_scipys():
    angles = np.random.default_rng(0).uniform(-7, 7, (50, 3))
    assert rotation(angles).approx_equal(Rotation.from_euler("YXZ", angles)).all()


def test_nobody_passes_through_furniture_the_walls_or_the_character(study):
    for recording in study.recordings:
        room, parts = recording.context.room, recording.actors["user"].parts
        character = recording.actors["character"].parts["torso"].position
        for name, track in parts.items():
            points = track.position[track.tracked]
            assert (np.abs(points[:, ::2]) < np.array(room.size[::2]) / 2).all()
            apart = np.hypot(*(points - character[track.tracked])[:, ::2].T)
            assert apart.min() > (0.5 if name == "head" else 0.2)
            # A hand may pass over a table, but the feet under a head may not.
            axes = [0, 2] if name == "head" else [0, 1, 2]
            for piece in room.furniture:
                if piece.kind != "rug":
                    assert (from_middle(piece, points)[:, axes].max(axis=1) > 1).all()


def test_everyone_moves_at_human_speeds(study):
    for recording in study.recordings:
        for actor in recording.actors.values():
            head = actor.parts["head"]
            assert speed(head).max() < 1.6
            turn = rotation_of(head)
            assert np.degrees((turn[1:] * turn[:-1].inv()).magnitude()).max() < 50
            assert all(np.nanmax(speed(track)) < 4.5 for track in actor.parts.values())


def test_people_mostly_look_the_way_they_walk(study):
    angles = []
    for recording in study.recordings:
        head = recording.actors["user"].parts["head"]
        step = np.diff(head.position, axis=0)
        off = degrees_between(step, rotation_of(head).apply([0, 0, -1])[1:])
        angles.append(off[speed(head) > 0.5])
    assert np.median(np.concatenate(angles)) < 45


def test_people_differ_and_keep_their_height(study):
    heights = {}
    for recording in study.recordings:
        height = recording.height("user")
        assert heights.setdefault(recording.metadata["participant"], height) == height
        measured = np.median(recording.actors["user"].parts["head"].position[:, 1])
        assert measured == pytest.approx(height, abs=0.05)
    assert np.ptp(list(heights.values())) > 0.15


def test_hands_are_lost_now_and_then_but_heads_never(study):
    parts = [recording.actors["user"].parts for recording in study.recordings]
    assert all(part["head"].tracked.all() for part in parts)
    assert 0.97 < np.concatenate([part["left_hand"].tracked for part in parts]).mean() < 1


def test_a_prop_follows_the_hand_that_holds_the_trigger_and_otherwise_rests(study):
    carried = 0
    for recording in study.recordings:
        user = recording.actors["user"]
        for prop in recording.context.props:
            grasps, releases = (
                [round(e.time * 10) for e in recording.events if e.name == f"{verb} {prop.name}"]
                for verb in ("picked up", "put down")
            )
            moved = speed(prop.track)
            assert moved.max() < 3
            for grasp, release in zip(grasps, releases, strict=True):
                held = slice(grasp, release + 1)
                (side,) = (
                    s for s in ("left", "right") if user.channels[f"{s}_trigger"][held].min() == 1
                )
                hand = user.parts[f"{side}_hand"].position[held]
                gap = np.linalg.norm(hand - prop.track.position[held], axis=1)
                assert gap.max() < 0.15
                assert np.ptp(gap) < 0.005
                moved[grasp:release] = 0
                carried += 1
            assert moved.max() < 1e-6
    assert carried > len(study.recordings)


def test_props_end_upright_on_top_of_furniture(study):
    for recording in study.recordings:
        for prop in recording.context.props:
            assert rotation_of(prop.track)[-1].apply([0, 1, 0]) == pytest.approx(
                [0, 1, 0], abs=1e-6
            )
            base = prop.track.position[-1:] - (0, prop.size[1] / 2, 0)
            places = [from_middle(piece, base)[0] for piece in recording.context.room.furniture]
            assert any(x < 1 and z < 1 and y == pytest.approx(1) for x, y, z in places)


def test_the_characters_hands_stay_in_reach_and_outside_its_body(study):
    for recording in study.recordings:
        parts = recording.actors["character"].parts
        back = rotation_of(parts["torso"]).inv()
        for side, name in ((-1, "left_hand"), (1, "right_hand")):
            hand = back.apply(parts[name].position - parts["torso"].position)
            assert np.linalg.norm(hand - (0.18 * side, 0.13, 0), axis=1).max() < 0.56
            assert np.hypot(hand[:, 0], hand[:, 2]).min() > 0.18


def test_the_character_looks_and_points_at_the_prop_that_it_names(study):
    misses = []
    for recording in study.recordings:
        parts = recording.actors["character"].parts
        props = {f"points at {prop.name}": prop for prop in recording.context.props}
        for event in recording.events:
            if event.name in props:
                now = round((event.time + 2) * 10)
                thing = props[event.name].track.position[now]
                head, left, right = (
                    degrees_between(
                        rotation_of(parts[name])[now].apply([0, 0, -1]),
                        thing - parts[name].position[now],
                    )
                    for name in ("head", "left_hand", "right_hand")
                )
                misses.append((head, min(left, right)))
    assert (np.percentile(misses, 90, axis=0) < 15).all()


def test_the_character_speaks_while_a_subtitle_shows(study):
    recording = study.recordings[0]
    time, shown = recording.time + 0.01, np.zeros(len(recording.time))
    for subtitle in recording.context.subtitles:
        shown[(time >= subtitle.start) & (time < subtitle.end)] = 1
    np.testing.assert_array_equal(recording.actors["character"].channels["speaking"], shown)
