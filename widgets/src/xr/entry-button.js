// The Enter VR button, which explains why when VR is not available.

import { openNarrowDialog } from "../controls/dialog.js";
import { button, make, setText } from "../controls/dom.js";
import { Headset } from "./headset.js";

/** @import { Bridge } from "../scene/three-bridge.js" */

const HOW_TO_ENTER =
  "Open this page in the headset's own browser. To get an address for it, run “workbench open FOLDER --share” with this project's folder. The manual's page on headsets also explains how to use a USB cable.";

/** Return the reason why this browser cannot enter VR, or an empty string if it can. */
async function unavailableReason() {
  if (!isSecureContext) return "VR needs an address that starts with https, or is localhost.";
  if (!navigator.xr) return "This browser has no WebXR, which VR needs.";
  try {
    return (await navigator.xr.isSessionSupported("immersive-vr")) ? "" : "No headset was found.";
  } catch {
    return "This page is inside a frame that is not allowed to use VR.";
  }
}

/**
 * Create the button that enters and leaves VR.
 * @param {HTMLElement} root
 * @param {Bridge} bridge
 * @param {AbortSignal} signal
 * @param {(headset: Headset) => unknown} entered Called once the VR session has started.
 * @param {() => string} [refusal] Return the page's own reason not to enter VR now, or an empty
 *   string.
 */
export function entryButton(root, bridge, signal, entered, refusal = () => "") {
  /** @type {Headset | null} */
  let current = null;
  let entering = false;
  /** @param {string[]} texts */
  function explain(...texts) {
    const lines = texts.map((text) => make("p", "", text));
    openNarrowDialog(root, "VR is not available", ...lines);
  }

  async function enter() {
    const [why, refused] = [await unavailableReason(), refusal()];
    if (why) return explain(why, HOW_TO_ENTER);
    if (refused) return explain(refused);
    if (Headset.current) return explain("Another view on this page is using the headset.");
    try {
      const headset = (current = await Headset.enter(bridge));
      headset.signal.addEventListener(
        "abort",
        () => ((current = null), setText(element, "Enter VR")),
      );
      if (signal.aborted) return headset.leave();
      setText(element, "Leave VR");
      entered(headset);
    } catch (error) {
      current?.leave();
      explain(`The headset did not start: ${/** @type {Error} */ (error).message}`);
    }
  }

  const element = button("Enter VR", "", () => {
    if (current || entering) return current?.leave();
    entering = true;
    enter().finally(() => (entering = false));
  });
  unavailableReason().then(
    (why) => (element.title = why || "Use a VR headset to stand inside the scene"),
  );
  signal.addEventListener("abort", () => current?.leave());
  return element;
}
