// Tells a level, an avatar and a video apart, so that each can be dropped on any of their tabs.

/** @import { DroppedFile } from "../../../controls/drop-zone.js" */

const MODEL = /\.(glb|gltf|vrm|fbx|obj|blend|dae|usdz?)$/i;
/** Matches the name of a video file, including those that a browser cannot play. */
export const VIDEO = /\.(mp4|m4v|mov|webm|mkv|ogv|avi|wmv|mpe?g|m2?ts|flv|mxf|3gp)$/i;
/** A glTF file's description is at its start, and this much is searched. */
const DESCRIPTION_BYTES = 8_000_000;

/**
 * Return the name of the tab that takes these files, or null if they are none of these kinds. A
 * model counts as an avatar if it has a skin.
 * @param {DroppedFile[]} files
 */
export async function tabForFiles(files) {
  const model = files.find(({ path }) => MODEL.test(path));
  if (!model) return files.some(({ path }) => VIDEO.test(path)) ? "Video" : null;
  const description = await model.file.slice(0, DESCRIPTION_BYTES).text();
  return /\.vrm$/i.test(model.path) || /"skins"\s*:\s*\[\s*\{/.test(description)
    ? "Avatar"
    : "Level";
}
