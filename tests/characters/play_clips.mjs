// Plays a .glb in three.js with the web package's player, and reports where that puts the body.
// Standard input has the file's `path`, the `times` to measure, and what to play: clips `alone`,
// layers of clips `together`, or a `schedule`.

import { readFileSync } from "node:fs";

import { ClipLayers } from "../../runtimes/javascript/body-language.js";
import * as THREE from "../../widgets/node_modules/three/build/three.module.js";
import { GLTFLoader } from "../../widgets/node_modules/three/examples/jsm/loaders/GLTFLoader.js";
import { clone } from "../../widgets/node_modules/three/examples/jsm/utils/SkeletonUtils.js";
import { Actor } from "../../widgets/src/scene/actor.js";

const {
  path,
  repertoire,
  alone = [],
  together = [],
  schedule,
  times,
} = JSON.parse(readFileSync(0));
const gltf = await new GLTFLoader().parseAsync(
  new Uint8Array(readFileSync(path)).buffer,
  "",
);

/** Return the positions of a figure's joints, and the directions of its face and fingers. */
function measure(figure) {
  figure.updateMatrixWorld(true);
  const at = (bone, ...offset) =>
    figure.getObjectByName(bone).localToWorld(new THREE.Vector3(...offset));
  const along = (bone, ...direction) => at(bone, ...direction).sub(at(bone));
  const found = {
    head: at("Head", 0, 0.09, 0.02),
    face: along("Head", 0, 0, 1),
  };
  for (const [side, x] of [
    ["Left", 1],
    ["Right", -1],
  ]) {
    const joints = {
      hand: "Hand",
      elbow: "LowerArm",
      knee: "LowerLeg",
      foot: "Foot",
    };
    for (const [joint, bone] of Object.entries(joints))
      found[`${side.toLowerCase()}_${joint}`] = at(side + bone);
    found[`${side.toLowerCase()}_fingers`] = along(`${side}Hand`, x, 0, 0);
  }
  return Object.fromEntries(
    Object.entries(found).map(([name, v]) => [name, v.toArray()]),
  );
}

/** Return a copy of the figure that faces -Z, as the workbench's does. */
function turnedFigure() {
  return clone(gltf.scene).rotateY(Math.PI);
}

/** Measure a player's figure at each of `times`. */
function sample(figure, advance) {
  return times.map(
    (time, n) => (advance(time - (times[n - 1] ?? 0)), measure(figure)),
  );
}

function playAlone(name) {
  const figure = turnedFigure();
  const mixer = new THREE.AnimationMixer(figure);
  mixer
    .clipAction(THREE.AnimationClip.findByName(gltf.animations, name))
    .play();
  return sample(figure, (seconds) => mixer.update(seconds));
}

function playTogether(clips) {
  const figure = turnedFigure();
  const player = new ClipLayers(
    figure,
    gltf.animations,
    gltf.scene.userData.body_language.layers,
    THREE,
  );
  for (const [layer, clip] of Object.entries(clips)) player.play(layer, clip);
  return sample(figure, (seconds) => player.update(seconds));
}

function playMember({ position, facing, clips }) {
  const figure = clone(gltf.scene);
  figure.lookAt(...facing);
  figure.position.fromArray(position);
  const player = new ClipLayers(figure, gltf.animations, schedule.layers, THREE);
  let now = 0;
  return sample(figure, (seconds) => {
    now += seconds;
    while (clips[0]?.start <= now) {
      const { layer, clip, blend } = clips.shift();
      player.play(layer, clip, blend);
    }
    player.update(seconds);
  });
}

/** Return the joints of the browser's own figure, which has no idle motion at time 0. */
function drawn(choices) {
  const actor = new Actor(repertoire);
  actor.setPoses(choices, true);
  const [{ head, arms, legs }] = actor.pose();
  const joints = ["left", "right"].map((side, n) => ({
    [`${side}_hand`]: arms[n].end,
    [`${side}_elbow`]: arms[n].middle,
    [`${side}_knee`]: legs[n].middle,
    [`${side}_foot`]: legs[n].end,
  }));
  return Object.assign({ head: head.position }, ...joints);
}

const skin = gltf.scene.getObjectByProperty("isSkinnedMesh", true);
const bounds = new THREE.Box3().setFromObject(gltf.scene, true);
const found = {
  bones: skin.skeleton.bones.map((bone) => bone.name),
  bounds: [bounds.min.toArray(), bounds.max.toArray()],
  t_pose: measure(gltf.scene),
  seconds: Object.fromEntries(
    gltf.animations.map((clip) => [clip.name, clip.duration]),
  ),
  largest_seam: Math.max(
    ...gltf.animations.flatMap((clip) =>
      clip.tracks.flatMap(({ values, times }) => {
        const size = values.length / times.length;
        return [...values.slice(-size)].map((last, n) =>
          Math.abs(last - values[n]),
        );
      }),
    ),
  ),
  alone: alone.map(([name]) => playAlone(name)),
  drawn: alone.map(([, choices]) => drawn(choices)),
  together: together.map(playTogether),
  members: schedule?.members.map(playMember),
};
console.log(JSON.stringify(found));
