// The skin, hair and clothes of the audience's members.

import { HAIRCUTS, OUTFITS } from "../../scene/figure.js";

/** @import { Appearance } from "../../scene/figure.js" */

/**
 * The options for each feature of a look, by name.
 * @type {Record<keyof Appearance, Record<string, string>>}
 */
export const LOOK_OPTIONS = {
  skin: { pale: "#fbdcc4", fair: "#f0c29e", tan: "#d6a074", brown: "#ab7650", dark: "#7d5338" },
  hair: {
    black: "#26211f",
    brown: "#4a3229",
    auburn: "#8a4526",
    blond: "#c9a35c",
    grey: "#a9a7a4",
  },
  cut: Object.fromEntries(Object.keys(HAIRCUTS).map((cut) => [cut, cut])),
  outfit: Object.fromEntries(Object.keys(OUTFITS).map((outfit) => [outfit, outfit])),
  top: {
    red: "#b8506b",
    teal: "#2f9c8f",
    blue: "#4a78b5",
    yellow: "#d9a93f",
    green: "#6d935b",
    purple: "#8468ad",
    navy: "#39466b",
    grey: "#8d97a5",
  },
  legs: { slate: "#474b63", denim: "#4f6785", brown: "#6b5a48", black: "#33353b" },
};

/**
 * Return `count` random looks, in which each option appears about as often as any other.
 * @param {number} count
 * @param {number} seed
 * @returns {Appearance[]}
 */
export function randomLooks(count, seed) {
  let state = (seed % 1e6) * 7919 + 104729;
  const random = () => (state = (state * 16807) % 2147483647);
  const features = Object.entries(LOOK_OPTIONS).map(([key, choices]) => {
    const values = Object.values(choices);
    const options = Array.from({ length: count }, (_, n) => ({
      value: values[(n + seed) % values.length],
      order: random(),
    }));
    return options.sort((a, b) => a.order - b.order).map(({ value }) => [key, value]);
  });
  return Array.from({ length: count }, (_, n) =>
    Object.fromEntries(features.map((feature) => feature[n])),
  );
}
