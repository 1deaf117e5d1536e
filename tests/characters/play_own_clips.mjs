// Plays each clip of an exported character with the web package, and reports where its head goes.
// Standard input has the .glb file's `path`, the `policy`, and the `seconds` of each wait.

import { readFileSync } from "node:fs";

import { Policy, TaughtCharacter } from "../../runtimes/javascript/body-language.js";
import * as THREE from "../../widgets/node_modules/three/build/three.module.js";
import { GLTFLoader } from "../../widgets/node_modules/three/examples/jsm/loaders/GLTFLoader.js";
import { clone } from "../../widgets/node_modules/three/examples/jsm/utils/SkeletonUtils.js";

const { path, policy, seconds } = JSON.parse(readFileSync(0));
const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const found = {};
for (const animation of policy.actions.animation) {
  const rows = policy.policy.map(({ state }) => ({ state, actions: [{ animation }] }));
  const only = Policy.fromJson(JSON.stringify({ ...policy, policy: rows }));
  const scene = clone(gltf.scene);
  const character = new TaughtCharacter(only, { ...gltf, scene }, THREE);
  found[animation] = seconds.map((wait) => {
    character.update(0, wait);
    return scene.getObjectByName("Head").getWorldPosition(new THREE.Vector3()).toArray();
  });
}
console.log(JSON.stringify(found));
