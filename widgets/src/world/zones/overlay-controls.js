// The controls that choose a replay's zones, trails and heatmap.

import { button, make, setOptions, setPressed } from "../../controls/dom.js";
import { choice, field, tickBox } from "../../controls/fields.js";
import { HEAT_TITLES } from "./heatmap-legend.js";

/** @import { OverlayChoices, Overlays } from "./overlays.js" */

/**
 * Create a field for each of the choices.
 * @param {Overlays} overlays
 * @param {AbortSignal} signal
 */
export function overlayFields(overlays, signal) {
  const { session } = overlays;
  const zones = tickBox("Zones", true, (on) => overlays.choose({ zones: on }));
  const trails = tickBox("Trails", false, (on) => overlays.choose({ trails: on }));
  const heat = choice("Heatmap", [["", "None"], ...Object.entries(HEAT_TITLES)], "", (kind) =>
    overlays.choose({ heat: /** @type {OverlayChoices["heat"]} */ (kind) }),
  );
  const scopes = [["This recording"], ["All recordings"]];
  const scope = choice("Recordings to count", scopes, "", (name) =>
    overlays.choose({ all: name === scopes[1][0] }),
  );
  const time = choice("Time to count", [], "", () => {
    const index = time.selectedIndex;
    overlays.choose({ time: index > 1 ? index - 2 : index ? "each" : "all" });
  });

  function show() {
    const { choices, canSplit, time: chosen } = overlays;
    zones.input.checked = choices.zones;
    trails.input.checked = choices.trails;
    heat.value = choices.heat;
    scope.selectedIndex = Number(choices.all);
    const labelled = (session?.values ?? []).map((value) => `Labelled ${value}`);
    const split = canSplit ? [`Split by ${session?.labels.attitude}`, ...labelled] : [];
    const options = ["All of it", ...split];
    const index = typeof chosen === "number" ? chosen + 2 : Number(chosen === "each");
    setOptions(time, options, options[index]);
    time.disabled = !canSplit;
  }
  overlays.watch("change", show, signal);
  return {
    ticks: make("div", "wb-row", zones, session && trails),
    heat: field("Heatmap", heat),
    scope: field(
      "Count",
      scope,
      "Which recordings the heatmap counts. Recordings from another game level or room are always left out",
    ),
    time: field(
      "Time",
      time,
      "If you choose a value, only the moments that you labelled with it are counted",
    ),
  };
}

/**
 * Create the replay's Maps button, which opens a small panel of the fields.
 * @param {Overlays} overlays
 * @param {AbortSignal} signal
 */
export function overlayButton(overlays, signal) {
  const { session, remote } = overlays;
  const { ticks, ...others } = overlayFields(overlays, signal);
  const fields = [ticks, ...(session ? Object.values(others) : [])];
  const panel = make("div", "wb-overlay-panel wb-stack", { "aria-label": "Maps" }, ...fields);
  const opener = button("Maps", "Show zones, trails and heatmaps", () => setOpen(!!panel.hidden));
  const element = make("div", "wb-segments wb-overlay-button", opener, panel);

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    panel.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
  }
  setOpen(false);
  const options = { signal, capture: true };
  addEventListener(
    "pointerdown",
    (e) => e.composedPath().includes(element) || setOpen(false),
    options,
  );
  addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false), options);
  overlays.watch("change", () => setPressed(opener, !!overlays.wanted), signal);
  // A replay with no project's recording has only the zones to show.
  remote.watch("zones", () => (element.hidden = !session && !remote.get("zones").length), signal);
  return element;
}
