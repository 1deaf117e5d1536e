// The axes in which three.js and WebXR give poses: metres, with +Y up and -Z forward.

export const AXES = "threejs";

/**
 * Throw an error if a detector was exported for another engine.
 * @param {{axes: string}} detector
 */
export function checkAxes({ axes }) {
  if (axes === AXES) return;
  throw new Error(
    `This detector was exported for ${axes}, and a web game's axes are ${AXES}. ` +
      "Export it again for the web.",
  );
}
