"""Finds the bones that names did not give, from the hierarchy and the shape of a model."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from workbench.world.rigs.bind_pose import BindPose
from workbench.world.rigs.humanoid import BODY_SIDES, LIMB_BONES, SPINE

# Where a limb's three joints usually are, as shares of the way from the trunk to its tip.
_SHARES = {"arm": (0.15, 0.46, 0.77), "leg": (0.02, 0.43, 0.84)}
_LONGEST_CHAIN = 24
# A model with no more bones than this may have only one in each limb.
_SIMPLE_RIG = 12


class GapFiller:
    """Completes a partial match.

    Args:
        pose: The model.
        usable: The nodes that may be joints of the body, with parents first.
        trunk: Those of them that are named as part of the spine or the neck.
    """

    def __init__(self, pose: BindPose, usable: Sequence[int], trunk: Sequence[int]) -> None:
        self._pose, self._places, self._trunk = pose, pose.places, trunk
        self._usable = [n for n in usable if n in pose.joints or not pose.joints]
        self._size = float(np.ptp(self._places[self._usable or [0]], axis=0).max())

    def filled(self, known: Mapping[str, int]) -> dict[str, int]:
        """Return the known bones that are plausible, and whichever others can be found."""
        bones = dict(known)
        tips = self._limb_tips() if self._pose.joints else {}
        # The lowest bones of a model without legs may be in its hands.
        hands = [node for bone, node in known.items() if bone.endswith("hand")]
        tips = {
            key: n for key, n in tips.items() if not any(self._pose.is_under(n, h) for h in hands)
        }
        for limb, parts in LIMB_BONES.items():
            names = {side: [f"{side}_{part}" for part in parts] for side in BODY_SIDES}
            for chain in names.values():
                self._drop_misplaced(bones, chain)
            seeds = {
                side: next((bones[b] for b in chain if b in bones), tips.get((limb, side)))
                for side, chain in names.items()
            }
            left, right = seeds.values()
            if left is not None and right is not None and left != right:
                for side, seed, other in (("left", left, right), ("right", right, left)):
                    nodes = self._chain(seed, other, bones)
                    # In a flat hierarchy, a lone tip is a hand or a foot, and not a whole limb.
                    if len(nodes) > 1 or len(self._usable) <= _SIMPLE_RIG:
                        self._fill_limb(bones, limb, side, nodes)
        self._fill_trunk(bones)
        return bones

    def _distance(self, first: int, second: int) -> float:
        return float(np.linalg.norm(self._places[first] - self._places[second]))

    def _drop_misplaced(self, bones: dict[str, int], chain: Sequence[str]) -> None:
        """Forget a limb's middle joint if it is not between the other two, as a pole is not."""
        if bones.keys() >= set(chain):
            upper, lower, end = (bones[bone] for bone in chain)
            lengths = self._distance(upper, lower), self._distance(lower, end)
            if min(lengths) < 0.2 * max(lengths) or sum(lengths) > 2 * self._distance(upper, end):
                del bones[chain[1]]

    def _limb_tips(self) -> dict[tuple[str, str], int]:
        """Return a node near the end of each limb, if the model stands up and is symmetrical."""
        pose = self._pose
        moving = np.array([n for n in self._usable if pose.load[n]], int)
        if len(moving) < 6:
            return {}
        # The saved pose may lean, but the mesh was modelled upright.
        axes = np.r_[pose.mesh_axes.T, -pose.mesh_axes.T]
        up = axes[axes[:, 1].argmax()]
        centre = self._places[moving].mean(0)
        places, points = self._places[moving] - centre, pose.points - centre
        heights = places @ up
        is_upper = heights > heights.min() + 0.35 * np.ptp(heights)
        level = places - np.outer(heights, up)
        right = np.linalg.svd(level[heights >= heights.mean()], full_matrices=False)[2][0]
        # Feet reach further forwards than backwards from the legs.
        above = points @ up - (points @ up).min()
        soles = points[above <= 0.04 * above.max()] @ np.cross(up, right)
        shins = np.median(places[~is_upper] @ np.cross(up, right))
        right *= 1 if (soles.min() + soles.max()) / 2 > shins else -1
        tips = {}
        for side, out in zip(BODY_SIDES, (-places @ right, places @ right), strict=True):
            depth = np.where((out > 0.01 * self._size) & ~is_upper, -heights, -np.inf)
            width = np.where(is_upper, out, -np.inf)
            if np.isfinite(depth.max()):
                tips["leg", side] = int(moving[depth.argmax()])
            if width.max() > 0.1 * self._size:
                tips["arm", side] = int(moving[width.argmax()])
        return tips

    def _chain(self, seed: int, other_side: int, bones: Mapping[str, int]) -> list[int]:
        """Return the nodes from the trunk, through `seed`, to the furthest end of a limb."""
        pose = self._pose
        below = [n for n in self._usable if pose.is_under(n, seed)] or [seed]
        tip = max(below, key=lambda n: self._distance(n, seed))
        trunk = [other_side, *(bones[bone] for bone in ("head", "hips") if bone in bones)]
        chain = [
            n
            for n in (*pose.ancestors[tip][::-1], tip)
            if n in self._usable and not any(pose.is_under(other, n) for other in trunk)
        ]
        return chain[:_LONGEST_CHAIN]

    def _fill_limb(self, bones: dict[str, int], limb: str, side: str, chain: list[int]) -> None:
        """Give a limb's missing joints the nodes of `chain` that are nearest their usual places."""
        if not chain:
            return
        names = [f"{side}_{part}" for part in LIMB_BONES[limb]]
        before, after = (f"{side}_shoulder", "") if limb == "arm" else ("", f"{side}_toes")
        steps = np.linalg.norm(np.diff(self._places[chain], axis=0), axis=1)
        end = self._pose.points[self._pose.owners == chain[-1]] - self._places[chain[-1]]
        length = steps.sum() + np.linalg.norm(end, axis=1).max(initial=1e-12)
        shares = dict(zip(chain, np.r_[0, steps.cumsum()] / length, strict=True))
        roles = {node: bone for bone, node in bones.items()}
        others = {node for node, bone in roles.items() if bone not in names}
        free = [node for node in chain if node not in others]
        choices = [
            choice
            for choice in combinations(free, min(3, len(free)))
            if all(
                (bones.get(bone, node), roles.get(node, bone)) == (node, bone)
                for bone, node in zip(names, choice, strict=False)
            )
        ]
        if not free or not choices:
            return
        best = min(
            choices,
            key=lambda nodes: sum(
                abs(shares[n] - usual) for n, usual in zip(nodes, _SHARES[limb], strict=False)
            ),
        )
        bones.update(zip(names, best, strict=False))
        for bone, at in ((before, chain.index(best[0]) - 1), (after, chain.index(best[-1]) + 1)):
            if bone and len(best) == 3 and 0 <= at < len(chain) and chain[at] not in others:
                bones.setdefault(bone, chain[at])

    def _fill_trunk(self, bones: dict[str, int]) -> None:
        """Find the hips, the head and the bones between them."""
        pose = self._pose
        arms, legs = (
            [bones[name] for side in BODY_SIDES if (name := f"{side}_upper_{limb}") in bones]
            for limb in LIMB_BONES
        )
        ends = [
            nodes or [node for bone, node in bones.items() if bone == stand_in]
            for nodes, stand_in in ((legs, "hips"), (arms, "head"))
        ]
        if not all(ends):
            return
        low, high = (self._places[np.array(nodes)].mean(0) for nodes in ends)
        # The height is 0 at the top of the legs, and 1 at the shoulders.
        height = (self._places - low) @ (high - low) / max((high - low) @ (high - low), 1e-24)
        free = [n for n in self._usable if n not in bones.values()]
        named = sorted((n for n in self._trunk if n in free), key=lambda n: height[n])

        if "hips" not in bones:
            forks = [n for n in free[::-1] if all(pose.is_under(leg, n) for leg in legs)]
            near = [n for n in forks[:1] + named[:1] if abs(height[n]) < 0.5]
            bones.update(("hips", n) for n in (near or forks)[:1])
        if "head" not in bones:
            above = [n for n in free if height[n] > 1.05 and not self._is_in_arm(n, bones)]
            tops = [n for n in named[-1:] if n in above and height[n] > 1.15]
            largest = sorted((n for n in above if pose.load[n]), key=self._bulk, reverse=True)
            bones.update(("head", n) for n in (tops or largest)[:1])
        if not {"hips", "head"} <= bones.keys():
            return

        hips, head = bones["hips"], bones["head"]
        path = [n for n in free if pose.is_under(head, n) and pose.is_under(n, hips)]
        between = sorted({*path, *named} - {*bones.values()}, key=lambda n: (height[n], n))
        between = [n for n in between if height[n] < height[bones.get("neck", head)]]
        necks = [n for n in between if height[n] > 0.97 and not self._holds_any(n, arms)]
        if necks and "neck" not in bones:
            bones["neck"], between = necks[0], between[: between.index(necks[0])]
        if bones.keys().isdisjoint(SPINE):
            spread = [between[0], between[len(between) // 2], between[-1]] if between else []
            bones.update(zip(SPINE, dict.fromkeys(spread), strict=False))

    def _bulk(self, node: int) -> float:
        """Return the volume of the box around the vertices that a node moves most."""
        points = self._pose.points[self._pose.owners == node]
        return float(np.ptp(points, axis=0).prod()) if len(points) else 0.0

    def _holds_any(self, node: int, others: Sequence[int]) -> bool:
        return any(self._pose.is_under(other, node) for other in others)

    def _is_in_arm(self, node: int, bones: Mapping[str, int]) -> bool:
        starts = [n for bone, n in bones.items() if bone.endswith(("shoulder", "upper_arm"))]
        return any(self._pose.is_under(node, start) for start in starts)
