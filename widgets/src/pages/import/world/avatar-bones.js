// The Avatar tab's list of humanoid bones, in which the user corrects the node of each.

import { button, dropdown, make } from "../../../controls/dom.js";

/** @import { AvatarDetails } from "../../../kernel/messages.js" */
/** @typedef {(bones: Record<string, string | null> | "auto") => unknown} Correct */

const isFinger = /_\d$/;

/** @param {string} bone */
const titleOf = (bone) => bone[0].toUpperCase() + bone.slice(1).replaceAll("_", " ");

/**
 * Return the heading and the rows of the list of bones.
 * @param {AvatarDetails} avatar
 * @param {Correct} correct
 * @param {HTMLDetailsElement} fingers It is refilled, so that it stays open or closed.
 */
export function boneList(avatar, correct, fingers) {
  const bones = Object.keys(avatar.bones);
  /** @param {string[]} chosen */
  const rows = (chosen) => chosen.map((bone) => boneRow(avatar, bone, correct));
  const small = bones.filter((bone) => isFinger.test(bone));
  const found = small.filter((bone) => avatar.bones[bone]).length;
  fingers.replaceChildren(make("summary", "", `Fingers (${found} bones found)`), ...rows(small));
  const undo = button(
    "Undo corrections",
    "Let the workbench match every bone again",
    () => correct("auto"),
    "wb-small",
  );
  undo.hidden = !avatar.corrected.length;
  return [
    make("div", "wb-row", make("h3", "wb-grow", "Bones"), undo),
    make(
      "small",
      "",
      "If a body part moves wrongly, choose its bone here. “Left” means the avatar's left, not yours.",
    ),
    ...rows(bones.filter((bone) => !isFinger.test(bone))),
    fingers,
  ];
}

/**
 * @param {AvatarDetails} avatar
 * @param {string} bone
 * @param {Correct} correct
 */
function boneRow({ bones, nodes, missing, corrected }, bone, correct) {
  const select = dropdown(titleOf(bone), (node) => correct({ [bone]: node || null }));
  const options = nodes.map(({ name }) => make("option", "", { value: name }, name));
  select.append(make("option", "", { value: "" }, "none"), ...options);
  select.value = bones[bone];
  const isCorrected = corrected.includes(bone);
  const name = make("span", "", titleOf(bone) + (isCorrected ? " ✎" : ""));
  const title = isCorrected ? "You chose this bone" : "";
  return make(
    "label",
    `wb-field ${missing.includes(bone) ? "wb-needed" : ""}`,
    { title },
    name,
    select,
  );
}
