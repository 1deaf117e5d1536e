// The example's figures, which are built from simple shapes.

import { BoxGeometry, CapsuleGeometry, Group, Object3D, SphereGeometry } from "three";
import { addShape } from "./room.js";

/**
 * @typedef {object} CharacterFigure A figure that faces +Z.
 * @property {Object3D} root
 * @property {Object3D} face The point between the eyes, which is reported as the head.
 * @property {Object3D} torso
 * @property {Object3D} body
 * @property {Object3D} head
 * @property {Object3D[]} eyes
 */

const [SKIN, SHIRT, TROUSERS, HAIR] = [0xf0c5a2, 0xc2566b, 0x39405a, 0x45302a];
const [PLAYER, HEADSET] = [0x7fb0d0, 0x1c1f26];

/**
 * @param {Object3D} parent
 * @param {[x: number, y: number, z: number]} position
 */
function addJoint(parent, position) {
  const joint = new Group();
  joint.position.set(...position);
  parent.add(joint);
  return joint;
}

/** @returns {CharacterFigure} The character's figure when no taught one is named. */
export function simpleFigure() {
  const root = new Group();
  const body = addJoint(root, [0, 0, 0]);
  const torso = addJoint(body, [0, 1.12, 0]);
  const head = addJoint(torso, [0, 0.36, 0]);
  addShape(torso, new CapsuleGeometry(0.18, 0.32, 8, 24), SHIRT, [0, 0, 0]).scale.z = 0.72;
  addShape(head, new SphereGeometry(0.15, 32, 24), SKIN, [0, 0.12, 0]);
  addShape(head, new SphereGeometry(0.156, 32, 24), HAIR, [0, 0.15, -0.032]);
  addShape(head, new SphereGeometry(0.022, 16, 12), SKIN, [0, 0.09, 0.148]);
  const eyes = [-1, 1].map((side) => {
    addShape(body, new CapsuleGeometry(0.075, 0.75, 8, 16), TROUSERS, [0.085 * side, 0.46, 0]);
    const shoulder = addJoint(torso, [0.19 * side, 0.22, 0]);
    shoulder.rotation.z = 0.13 * side;
    addShape(shoulder, new CapsuleGeometry(0.05, 0.42, 8, 16), SHIRT, [0, -0.22, 0]);
    addShape(shoulder, new SphereGeometry(0.052, 16, 12), SKIN, [0, -0.52, 0]);
    const eye = addJoint(head, [0.055 * side, 0.135, 0.118]);
    addShape(eye, new SphereGeometry(0.033, 16, 12), 0xffffff, [0, 0, 0]);
    addShape(eye, new SphereGeometry(0.017, 16, 12), HEADSET, [0, 0, 0.021]);
    return eye;
  });
  return { root, face: addJoint(head, [0, 0.135, 0.1]), torso, body, head, eyes };
}

/**
 * @param {Object3D} root The scene of a .glb file that the workbench exported.
 * @returns {CharacterFigure}
 */
export function exportedFigure(root) {
  const bone = (/** @type {string} */ name) => root.getObjectByName(name) ?? new Object3D();
  root.traverse((object) => (object.castShadow = true));
  const [body, torso, head, ...eyes] = ["Root", "Chest", "Head", "LeftEye", "RightEye"].map(bone);
  return { root, face: addJoint(head, [0, 0.1, 0.1]), torso, body, head, eyes };
}

/** Build the player's head, hands and torso, which face -Z as a headset does. */
export function playerFigure() {
  const [head, leftHand, rightHand, torso] = [0, 1, 2, 3].map(() => new Group());
  head.rotation.order = "YXZ";
  const shapes = [
    addShape(head, new SphereGeometry(0.135, 32, 24), PLAYER, [0, 0, 0.05]),
    addShape(head, new BoxGeometry(0.21, 0.1, 0.12), HEADSET, [0, 0.01, -0.06]),
    addShape(torso, new CapsuleGeometry(0.17, 0.34, 8, 24), PLAYER, [0, -0.52, 0.07]),
    ...[leftHand, rightHand].map((hand) =>
      addShape(hand, new CapsuleGeometry(0.045, 0.06, 8, 16).rotateX(1.2), PLAYER, [0, 0, 0]),
    ),
  ];
  shapes[2].scale.z = 0.72;

  /** @param {boolean} isSeen Whether the figure is seen from outside. */
  function update(isSeen) {
    // An invisible part counts as not tracked, so only the shapes inside the parts are hidden.
    for (const shape of shapes) shape.visible = isSeen;
    torso.position.copy(head.position);
    torso.rotation.y = head.rotation.y;
  }
  return { head, leftHand, rightHand, torso, update };
}
