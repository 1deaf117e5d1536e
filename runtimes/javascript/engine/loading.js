// Fetches the package's exported files.

import { Detector } from "../core/detector.js";
import { Policy } from "../core/policy.js";
import { selfTest } from "../core/self-test.js";
import { checkAxes } from "./axes.js";

/** @param {string | URL} url */
export async function loadDetector(url) {
  const detector = Detector.fromJson(await fetchText(url));
  checkAxes(detector);
  return detector;
}

/** @param {string | URL} url */
export async function loadPolicy(url) {
  return Policy.fromJson(await fetchText(url));
}

/** @param {string | URL} url */
export async function runSelfTest(url) {
  return selfTest(await fetchText(url));
}

/** @param {string | URL} url */
async function fetchText(url) {
  // The browser must ask the server each time, or a file that was replaced would go unnoticed.
  const response = await fetch(url, { cache: "no-cache" }).catch((cause) => {
    throw new Error(`${url} could not be fetched. Check that its server is running.`, { cause });
  });
  if (response.status === 404) throw new Error(`There is no ${url}. Export it from the workbench.`);
  if (!response.ok) throw new Error(`The server refused ${url}, with status ${response.status}.`);
  return response.text();
}
