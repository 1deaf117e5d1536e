// Poses avatars as the browser does. It reads their rigs and tracked parts from standard input, and
// prints each avatar's height and the position and quaternion of its nodes.

import { readFileSync } from "node:fs";
import { skeletonOf } from "../../widgets/src/scene/skeleton.js";
import { AvatarPose, fittedHeight } from "../../widgets/src/world/avatars/posing.js";

const posed = JSON.parse(readFileSync(0, "utf8")).map(({ rig, parts, eyeHeight, eyes, height }) => {
  height ??= fittedHeight(rig, eyeHeight);
  const skeleton = skeletonOf((part) => parts[part] ?? null, { eyeHeight });
  const nodes = structuredClone(rig.bind_pose);
  new AvatarPose(rig, skeleton, { height, face: { eyes } }).forEachNode(
    (node, position, rotation) => nodes[node].splice(0, 7, ...position, ...rotation),
  );
  return { height, nodes };
});
console.log(JSON.stringify(posed));
