import assert from "node:assert/strict";
import { test } from "node:test";

import { buildHair, HAIRCUTS } from "../../src/scene/figure/hair.js";
import { buildHead } from "../../src/scene/figure/head.js";
import {
  CHEST,
  JOINT_COUNT,
  NECK,
  placeJoints,
  SIDE_JOINTS,
} from "../../src/scene/figure/joints.js";
import { buildLimbs } from "../../src/scene/figure/limbs.js";
import { MeshBuilder, SKIN } from "../../src/scene/figure/mesh-builder.js";
import { OUTFITS } from "../../src/scene/figure/outfits.js";
import { buildTorso } from "../../src/scene/figure/torso.js";
import { skeletonOf } from "../../src/scene/skeleton.js";
import { MAX_JOINTS, PALETTE_SIZE, Skin } from "../../src/scene/skinning.js";
import { add, distance, dot, fromAngles, rotate, unit } from "../../src/scene/vectors.js";

const at = (...position) => ({ position, rotation: [0, 0, 0, 1] });

function bodyOf(outfit, fine) {
  const mesh = new MeshBuilder(fine);
  buildTorso(mesh, outfit);
  buildLimbs(mesh, outfit);
  return mesh.arrays;
}

function headOf(haircut, fine) {
  const mesh = new MeshBuilder(fine);
  buildHead(mesh);
  buildHair(mesh, haircut);
  return mesh.arrays;
}

/** Return the position and rotation of each joint, for some tracked parts. */
function jointsOf(parts, grip) {
  const [skin, skeleton] = [new Skin([], JOINT_COUNT), skeletonOf((part) => parts[part] ?? null)];
  placeJoints(skin, { ...skeleton, arms: skeleton.arms.map((arm) => ({ ...arm, grip })) });
  return Array.from({ length: JOINT_COUNT }, (_, n) => {
    const values = [...skin.values.slice(4 * PALETTE_SIZE + 8 * n)];
    return { position: values.slice(0, 3), rotation: values.slice(4, 8) };
  });
}

/** Return where the shader puts each vertex. */
function posed({ position, binding }, joints) {
  return Array.from({ length: position.length / 3 }, (_, n) => {
    const [first, second, share] = binding.slice(4 * n, 4 * n + 3);
    const [a, b] = [joints[first], joints[second]];
    const sign = dot(a.rotation, b.rotation) < 0 ? -1 : 1;
    const turn = unit(a.rotation.map((v, i) => v * (1 - share) + sign * share * b.rotation[i]));
    const centre = add(a.position, add(b.position, a.position, -1), share);
    return add(centre, rotate(turn, position.slice(3 * n, 3 * n + 3)));
  });
}

test("every outfit and haircut is a whole mesh, within its share of triangles", () => {
  assert.ok(JOINT_COUNT <= MAX_JOINTS);
  for (const fine of [true, false]) {
    const bodies = Object.values(OUTFITS).map((outfit) => bodyOf(outfit, fine));
    const heads = Object.values(HAIRCUTS).map((haircut) => headOf(haircut, fine));
    for (const arrays of [...bodies, ...heads])
      assert.ok(Object.values(arrays).every((values) => values.every(Number.isFinite)));
    const most = (meshes) => Math.max(...meshes.map(({ index }) => index.length / 3));
    assert.ok(most(bodies) + most(heads) < (fine ? 12000 : 3200));
  }
});

test("a figure of any height stands on the floor, with a neck of a usual length", () => {
  const body = bodyOf(OUTFITS.shirt, false);
  for (const [head, torso, hips] of [
    [1.1, 0.9, 0.65],
    [1.58, 1.27, 0.95],
    [1.6, 1.1, 0.9],
    [1.95, 1.5, 1.05],
  ]) {
    const joints = jointsOf({ head: at(0, head, 0), torso: at(0, torso, 0), hips: at(0, hips, 0) });
    assert.ok(Math.abs(Math.min(...posed(body, joints).map(([, y]) => y))) < 0.005);
    assert.ok(Math.abs(distance(joints[NECK].position, joints[CHEST].position) - 0.25) < 0.021);
  }
});

test("a shoulder rises with its own arm", () => {
  const heights = (parts) => {
    const joints = jointsOf({ head: at(0, 1.58, 0), ...parts });
    return SIDE_JOINTS.map(({ shoulderBlade }) => joints[shoulderBlade].position[1]);
  };
  const [left, right] = add(heights({ right_hand: at(0.3, 1.95, 0) }), heights({}), -1);
  assert.ok(left === 0 && right > 0.05);
});

test("a grip curls the fingers, and the first can stay straight", () => {
  const { arm, index, fingers } = SIDE_JOINTS[1];
  const joints = jointsOf({ head: at(0, 1.58, 0) }, [0, 1]);
  const reach = (finger) => distance(joints[finger[2]].position, joints[arm[7]].position);
  assert.ok(reach(index) > 0.11 && reach(fingers) < 0.06);
});

test("wherever a hand is and however it is turned, the skin is not torn", () => {
  const body = bodyOf(OUTFITS["T-shirt"], false);
  const edges = body.index
    .map((vertex, n) => [vertex, body.index[n % 3 === 2 ? n - 2 : n + 1]])
    .filter(([vertex]) => body.binding[4 * vertex + 3] === SKIN);
  const lengths = (parts) => {
    const points = posed(body, jointsOf({ head: at(0, 1.58, 0), ...parts }));
    return edges.map(([a, b]) => distance(points[a], points[b]));
  };
  const resting = lengths({});
  let seed = 1;
  const any = () => (seed = (seed * 16807) % 2147483647) / 2147483647 - 0.5;
  for (let n = 0; n < 40; n++) {
    const position = [1.4 * any(), 1.4 + 1.4 * any(), 1.4 * any()];
    const right_hand = { position, rotation: fromAngles(6 * any(), 3 * any(), 6 * any()) };
    const stretch = Math.max(...add(lengths({ right_hand }), resting, -1));
    assert.ok(stretch < 0.07, `An edge grew by ${stretch} m, with the hand at ${position}.`);
  }
});
