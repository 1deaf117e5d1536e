"""Works out, once, all that the browser needs to pose a model whose bones are matched.

The figure's space has the model in its bind pose, standing on the origin, facing -Z and 1 high. The
browser gives each humanoid bone a position, and a rotation away from that pose. So it never has to
know a bone's own axes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from workbench.errors import InputError
from workbench.world.rigs.bind_pose import BindPose, composed, quaternion_of, rotation_of
from workbench.world.rigs.humanoid import BODY_SIDES, FINGER_NAMES, LIMB_BONES, parent_among

_RIGHT, _UP, _BACK = np.eye(3)
# A model without legs is taken to have its hips at this share of its height.
_USUAL_HIPS = 0.54
# The eyes are this share of the way from the head's joint to its top.
_USUAL_EYES = 0.45
# A joint that is within this share of the height from a bone lies on that bone.
_ON_BONE = 0.008


@dataclass(frozen=True)
class DrivenNode:
    """How one node follows a humanoid bone.

    Attributes:
        node: The node's index.
        bone: The bone that it moves with.
        carrier: The bone that its parent moves with, or an empty string if its parent stays still.
        origin: Its position in the figure's space.
        to_parent: Three rows of four, which take a point from the figure's space to its parent's.
        before: With `after`, the quaternions that turn the rotation `q` of `bone` relative to
            `carrier` into the node's own, as `before * q * after`.
        after: See `before`.
    """

    node: int
    bone: str
    carrier: str
    origin: list[float]
    to_parent: list[list[float]]
    before: list[float]
    after: list[float]


@dataclass(frozen=True)
class Knuckle:
    """A finger's joint: the `axis` that it curls about, and the radians that it is `curled` by."""

    bone: str
    parent: str
    axis: list[float]
    curled: float


@dataclass(frozen=True)
class AvatarRig:
    """The measurements that the browser needs to pose an avatar.

    The measurements are in standard coordinates, in which the avatar is in its bind pose, stands on
    the origin, faces -Z and is 1 unit tall.

    Attributes:
        placement: The 4 x 4 matrix from the file's coordinates to the standard coordinates, as 16
            numbers in column order.
        rest_placement: The same kind of matrix as `placement`, but for the pose in which the file
            was saved.
        bind_pose: Each node's position, quaternion and scale relative to its parent.
        joints: Each bone's position. If an arm or a leg has no hand or foot bone, the entry for
            that bone, such as `left_hand`, holds the position of the limb's tip.
        parents: For each bone in `joints`, the nearest humanoid bone above it in the skeleton.
        frames: A quaternion for each bone of a limb. After this rotation, the -Z axis runs along
            the bone. The +Y axis points the way that the elbow or knee sticks out, or out of the
            back of the hand.
        knuckles: The joints of the fingers. Each parent comes before its children.
        viewpoint: A point in the head, at the height of the eyes. The replay puts this point at the
            tracked position of the head.
        head_width: The width of the head.
        girth: How far a hanging hand must be from the body's centre, so that it does not touch the
            body.
        foot_length: The distance along the floor from the ankle to the ball of the foot.
        eye_range: How far the eye bones turn, as a fraction of the angle of the gaze.
        driven: The nodes that the browser moves. Each parent comes before its children.
    """

    placement: list[float]
    rest_placement: list[float]
    bind_pose: list[list[float]]
    joints: dict[str, list[float]]
    parents: dict[str, str]
    frames: dict[str, list[float]]
    knuckles: list[Knuckle]
    viewpoint: list[float]
    head_width: float
    girth: float
    foot_length: float
    eye_range: float
    driven: list[DrivenNode]


def attached_nodes(pose: BindPose, bones: Mapping[str, int]) -> np.ndarray:
    """Return whether each node is a bone or hangs from one. A backdrop, for example, does not."""
    moving = pose.joints | set(bones.values())
    return np.array([not moving.isdisjoint([n, *up]) for n, up in enumerate(pose.ancestors)])


def measure_rig(pose: BindPose, bones: Mapping[str, int], *, is_vrm: bool) -> AvatarRig:
    """Return the measurements of a model that has none of `missing_bones`."""
    is_drawn = attached_nodes(pose, bones)[pose.owners]
    placement = _standing(pose.places, pose.points[is_drawn], bones, pose.mesh_axes)
    saved = np.array([node.world for node in pose.nodes])
    saved_points = pose.vertices(saved)[0][is_drawn]
    scale = float(np.linalg.norm(placement[:3, 0]))
    rest_placement = _standing(saved[:, :3, 3], saved_points, bones, np.eye(3), scale)
    body = _PlacedBody(pose, bones, placement, is_drawn)
    frames = body.frames()
    return AvatarRig(
        placement=placement.T.ravel().tolist(),
        rest_placement=rest_placement.T.ravel().tolist(),
        bind_pose=pose.local.tolist(),
        joints={bone: place.tolist() for bone, place in body.joints.items()},
        parents={bone: parent_among(bone, body.joints) for bone in body.joints},
        frames={bone: quaternion_of(frame).tolist() for bone, frame in frames.items()},
        knuckles=[one for side in BODY_SIDES for one in body.knuckles(side, frames)],
        viewpoint=body.viewpoint().tolist(),
        head_width=body.head_width(),
        girth=body.girth(),
        foot_length=body.foot_length(),
        # The large, flat eyes of most VRM models leave their sockets if they turn far.
        eye_range=0.3 if is_vrm else 1.0,
        driven=body.driven(),
    )


def _standing(
    places: np.ndarray,
    points: np.ndarray,
    bones: Mapping[str, int],
    axes: np.ndarray,
    scale: float | None = None,
) -> np.ndarray:
    """Return the transform [4, 4] that stands a model on the origin, facing -Z.

    It probably stands along one of `axes` [3, 3]. Without `scale`, it is made 1 high.
    """
    pairs = [
        places[[bones[f"left_{part}"], bones[f"right_{part}"]]]
        for part in ("foot", "upper_leg", "upper_arm", "hand")
        if {f"left_{part}", f"right_{part}"} <= bones.keys()
    ]
    has_legs, hips = "left_upper_leg" in bones, places[bones["hips"]]
    base = pairs[0].mean(0) if has_legs else hips
    up = _unit(places[bones["head"]] - base)
    lines = np.r_[axes.T, -axes.T, np.eye(3), -np.eye(3)]
    up = next((line for line in lines if line @ up > 0.85), up)
    across = sum((b - a for a, b in (pairs[-3:-1] or pairs)), np.zeros(3))
    right = _unit(across - up * (across @ up))
    heights = points @ up
    top, floor = heights.max(initial=-np.inf), heights.min(initial=np.inf)
    if not has_legs:
        floor = top - (top - hips @ up) / (1 - _USUAL_HIPS)
    if not (right.any() and up.any() and 0 < top - floor < np.inf):
        raise InputError(
            "Its bones do not make a body: the head must be apart from the hips, and the left side "
            "from the right. Correct the bones."
        )
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([right, up, np.cross(right, up)]) * (scale or 1 / (top - floor))
    matrix[:3, 3] = -matrix[:3, :3] @ (base + up * (floor - base @ up))
    return matrix


class _PlacedBody:
    """A matched model in the figure's space.

    Attributes:
        joints: Each bone's position, and the tip of any limb that has no hand or foot.
    """

    def __init__(
        self, pose: BindPose, bones: Mapping[str, int], placement: np.ndarray, is_drawn: np.ndarray
    ) -> None:
        self._pose, self._bones, self._placement = pose, bones, placement
        self._world = placement @ pose.world
        self._points = pose.points[is_drawn] @ placement[:3, :3].T + placement[:3, 3]
        self._owners = pose.owners[is_drawn]
        self.joints = {bone: self._world[node, :3, 3] for bone, node in bones.items()}
        self._leaders, self._moves_with = self._find_leaders()
        for side in BODY_SIDES:
            for limb in LIMB_BONES:
                self._add_tip(side, limb)

    def frames(self) -> dict[str, np.ndarray]:
        """Return `AvatarRig.frames`, as matrices."""
        frames, joints = {}, self.joints
        for side, sign in zip(BODY_SIDES, (-1, 1), strict=True):
            for limb, parts in LIMB_BONES.items():
                chain = [name for part in parts if (name := f"{side}_{part}") in joints]
                ways = [_unit(joints[end] - joints[start]) for start, end in pairwise(chain)]
                bend = _BACK if limb == "arm" else -_BACK
                hinge = np.cross(ways[0], bend) if ways else _UP
                if limb == "arm" and len(ways) == 2 and ways[0] @ ways[1] < 0.9:
                    hinge = np.cross(ways[1], ways[0])
                for bone, way in zip(chain, ways, strict=False):
                    frames[bone] = _frame(way, np.cross(hinge, way))
                if limb == "arm":
                    along = ways[-1] if ways else sign * _RIGHT
                    frames[chain[-1]] = self._hand_frame(side, sign, along)
        return frames

    def knuckles(self, side: str, frames: Mapping[str, np.ndarray]) -> list[Knuckle]:
        """Return the joints of one hand's fingers."""
        found, joints = [], self.joints
        across, back, behind = frames[f"{side}_hand"].T
        for finger in FINGER_NAMES:
            chain = [name for n in "123" if (name := f"{side}_{finger}_{n}") in joints]
            ways = [_unit(joints[end] - joints[start]) for start, end in pairwise(chain)]
            ways = [*ways, *ways[-1:]] or [-behind]
            inwards = -back
            if finger == "thumb":
                inwards = inwards + across * (1 if side == "right" else -1)
            axis = _unit(np.cross(ways[0], inwards), -across)
            flat = ways[0] if finger == "thumb" else _unit(np.cross(axis, back))
            for bone, before, way in zip(chain, (flat, *ways), ways, strict=False):
                curled = float(np.arctan2(np.cross(before, way) @ axis, before @ way))
                found.append(Knuckle(bone, parent_among(bone, joints), axis.tolist(), curled))
        return found

    def viewpoint(self) -> np.ndarray:
        """Return `AvatarRig.viewpoint`."""
        joint, points = self.joints["head"], self._points_of("head")
        eyes = [self.joints[name] for s in BODY_SIDES if (name := f"{s}_eye") in self.joints]
        if eyes:
            return np.mean(eyes, 0) - [0, 0, (np.mean(eyes, 0) - joint)[2] / 2]
        if not len(points):
            return joint + _USUAL_EYES * (1 - joint[1]) * _UP
        low, high = points.min(0), points.max(0)
        # A tall hat or long ears do not raise the eyes.
        height = np.clip(high[1] - joint[1], 0, 1.6 * (high[0] - low[0]))
        ahead = np.clip(joint[2] - (low[2] + high[2]) / 2, 0, 0.2 * height)
        return joint + _USUAL_EYES * height * _UP - ahead * _BACK

    def head_width(self) -> float:
        """Return `AvatarRig.head_width`. A few strands of hair that stick out do not count."""
        across = self._points_of("head")[:, 0]
        return float(np.ptp(np.percentile(across, [5, 95]))) if len(across) else 0.0

    def girth(self) -> float:
        """Return `AvatarRig.girth`."""
        body = self._points_of("hips", "spine", "left_upper_leg", "right_upper_leg")
        width = np.abs(body[np.abs(body[:, 1] - self.joints["hips"][1]) < 0.08, 0]).max(initial=0)
        arm = self._points_of(
            "left_lower_arm" if "left_lower_arm" in self.joints else "left_upper_arm"
        )
        return float(width + (np.ptp(arm[:, 2]) / 2 if len(arm) else 0))

    def foot_length(self) -> float:
        """Return `AvatarRig.foot_length`, which is 0 for a model without feet."""
        if "left_foot" not in self._bones:
            return 0.0
        toes = self._points_of("left_foot", "left_toes")[:, 2]
        ankle = self.joints["left_foot"][2]
        ball = (
            self.joints["left_toes"][2] if "left_toes" in self.joints else toes.min(initial=ankle)
        )
        return float(max(ankle - ball, 0))

    def driven(self) -> list[DrivenNode]:
        """Return `AvatarRig.driven`."""
        found = []
        for node in (n for n in self._pose.order if n in self._leaders):
            parent = self._pose.nodes[node].parent
            above = self._placement if parent is None else self._world[parent]
            # A mirror changes the axes that a rotation is about, but so does its negative.
            turn = rotation_of(above * np.sign(np.linalg.det(above)))
            own = composed(np.r_[self._pose.local[node, :7], 1, 1, 1])[:3, :3]
            found.append(
                DrivenNode(
                    node,
                    bone=self._leaders[node],
                    carrier="" if parent is None else self._moves_with[parent],
                    origin=self._world[node, :3, 3].tolist(),
                    to_parent=np.linalg.pinv(above)[:3].tolist(),
                    before=quaternion_of(turn.T).tolist(),
                    after=quaternion_of(turn @ own).tolist(),
                )
            )
        return found

    def _find_leaders(self) -> tuple[dict[int, str], list[str]]:
        """Return the bone of each node that must be posed, and the bone that each node moves with.

        In a flat hierarchy nothing carries a twist bone or a jaw, so it follows the nearest bone.
        A twist bone that is beside its limb's bone in the hierarchy, as in 3ds Max, follows it too.
        """
        pose, bones = self._pose, self._bones
        leaders = {node: bone for bone, node in bones.items()}
        is_flat = any(
            name in bones and not pose.is_under(bones[name], bones[parent_among(name, bones)])
            for name in ("left_lower_arm", "left_lower_leg")
        )
        moves_with, is_carried = [""] * len(pose.nodes), [False] * len(pose.nodes)
        for node in pose.order:
            parent = pose.nodes[node].parent
            if node in leaders:
                is_carried[node] = not (is_flat and leaders[node] == "hips")
            elif parent is not None and is_carried[parent]:
                is_carried[node] = True
                if (limb := self._limb_through(node)) not in ("", moves_with[parent]):
                    leaders[node] = limb
            elif pose.load[node] and (node in pose.joints or node in self._owners):
                own = self._points[self._owners == node]
                leaders[node] = self._nearest(own.mean(0) if len(own) else self._world[node, :3, 3])
            moves_with[node] = leaders.get(node, "" if parent is None else moves_with[parent])
        return leaders, moves_with

    def _limb_through(self, node: int) -> str:
        """Return the long bone of an arm or a leg that a joint of the skin lies on, if any."""
        if node not in self._pose.joints or not self._pose.total_load[node]:
            return ""
        for side, parts in product(BODY_SIDES, LIMB_BONES.values()):
            chain = [name for part in parts if (name := f"{side}_{part}") in self.joints]
            for bone, end in pairwise(chain):
                along = 0.85 * (self.joints[end] - self.joints[bone])
                if _distance_from(self._world[node, :3, 3] - self.joints[bone], along) < _ON_BONE:
                    return bone
        return ""

    def _nearest(self, point: np.ndarray) -> str:
        """Return the bone that passes nearest to a point."""
        joints = {b: p for b, p in self.joints.items() if not b.endswith("eye")}
        parents = {bone: parent_among(bone, joints) for bone in joints}
        lines = [(parent, joints[bone]) for bone, parent in parents.items() if parent]
        for bone in (bone for bone in joints if bone not in parents.values()):
            onwards = 0.4 * (joints[bone] - joints[parents[bone] or bone])
            lines.append((bone, joints[bone] + (_UP - 0.03 * _BACK if bone == "head" else onwards)))
        return min((_distance_from(point - joints[b], end - joints[b]), b) for b, end in lines)[1]

    def _points_of(self, *bones: str) -> np.ndarray:
        return self._points[np.isin(self._moves_with, bones)[self._owners]]

    def _add_tip(self, side: str, limb: str) -> None:
        """Give a limb that has no hand or foot a point for one, at the end of its mesh."""
        *chain, end = (f"{side}_{part}" for part in LIMB_BONES[limb])
        if end in self.joints or not (last := [bone for bone in chain if bone in self.joints]):
            return
        start = self.joints[last[-1]]
        if limb == "leg":
            self.joints[end] = start * [1, 0, 1]
            return
        offsets = self._points_of(last[-1]) - start
        out = _unit(offsets.mean(0) if len(offsets) else start * _RIGHT, _RIGHT)
        self.joints[end] = start + out * 0.75 * (offsets @ out).max(initial=0.1)

    def _hand_frame(self, side: str, sign: int, forearm: np.ndarray) -> np.ndarray:
        """Return a hand's frame. Unless its fingers show otherwise, its thumb is to the front."""
        roots = [self.joints[n] for f in FINGER_NAMES[1:] if (n := f"{side}_{f}_1") in self.joints]
        along = _unit(np.mean(roots, 0) - self.joints[f"{side}_hand"]) if roots else forearm
        to_little = roots[-1] - roots[0] if len(roots) > 1 else _BACK
        return _frame(along, sign * np.cross(to_little, along))


def _distance_from(point: np.ndarray, end: np.ndarray) -> float:
    """Return the distance of a point from the line that runs from the origin to `end`."""
    share = np.clip(point @ end / max(end @ end, 1e-12), 0, 1)
    return float(np.linalg.norm(point - share * end))


def _frame(along: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Return the rotation [3, 3] that turns -Z to `along`, and +Y as near as it can to `up`."""
    back = _unit(-along, _BACK)
    right = _unit(np.cross(up, back), _unit(np.cross([0.6, 0.7, 0.39], back)))
    return np.c_[right, np.cross(back, right), back]


def _unit(vector: np.ndarray, fallback: np.ndarray | None = None) -> np.ndarray:
    """Return a vector scaled to length 1. One with no length gives `fallback`, or else zeros."""
    if (length := np.linalg.norm(vector)) > 1e-12:
        return vector / length
    return np.zeros(3) if fallback is None else fallback
