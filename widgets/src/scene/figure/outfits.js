// The clothes that the figure can wear.

import { shaded, TOP, WHITE } from "./mesh-builder.js";

/** @import { Paint } from "./mesh-builder.js" */
/**
 * @typedef {object} Outfit
 * @property {number} sleeve The length of a sleeve from the shoulder, in metres.
 * @property {Paint} cuff
 * @property {Paint | null} collar A top without one has a round neck.
 * @property {boolean} tucked Whether the top has buttons, and is tucked into a belt.
 * @property {Paint} shoe
 * @property {Paint} sole
 */

/** @type {Record<string, Outfit>} */
export const OUTFITS = {
  jumper: {
    sleeve: 0.53,
    cuff: shaded(TOP, 0.84),
    collar: [WHITE, 0.97, 0.96, 0.93],
    tucked: false,
    shoe: [WHITE, 0.25, 0.22, 0.22],
    sole: [WHITE, 0.9, 0.88, 0.84],
  },
  shirt: {
    sleeve: 0.4,
    cuff: shaded(TOP, 1.16),
    collar: shaded(TOP, 1.16),
    tucked: true,
    shoe: [WHITE, 0.42, 0.27, 0.17],
    sole: [WHITE, 0.2, 0.16, 0.14],
  },
  "T-shirt": {
    sleeve: 0.17,
    cuff: shaded(TOP, 0.88),
    collar: null,
    tucked: false,
    shoe: [WHITE, 0.9, 0.89, 0.86],
    sole: [WHITE, 0.62, 0.54, 0.44],
  },
};
