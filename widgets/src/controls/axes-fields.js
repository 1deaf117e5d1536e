// The fields that say which axes a game's or a sensor's poses use.

import { make } from "./dom.js";
import { ENGINES, SENSORS } from "./engines.js";
import { choice, field, numberBox } from "./fields.js";

/** @typedef {{axes: string, sensor_height: number, sensor_tilt: number}} ChosenAxes */

/**
 * Build the list of engines, with a sensor's height and tilt, which show only for a sensor.
 * @param {() => void} [changed] Called after each change.
 * @param {Partial<ChosenAxes>} [first] What is chosen at first.
 * @param {string} [name] The list's label.
 */
export function axesFields(changed, first = {}, name = "Engine") {
  const [axes] = ENGINES.find(([key]) => key === first.axes) ?? ENGINES[0];
  const engine = choice(name, ENGINES, axes, update);
  const height = numberBox("Sensor height", first.sensor_height || null, update, "0");
  const tilt = numberBox("Sensor tilt", first.sensor_tilt || null, update, "0");
  const sensor = make(
    "div",
    "wb-stack wb-tight",
    { hidden: !SENSORS.includes(axes) },
    field("Sensor height", height, "The sensor's height above the floor, in metres"),
    field("Sensor tilt", tilt, "How far the sensor is tilted upwards, in degrees"),
  );
  function update() {
    sensor.hidden = !SENSORS.includes(engine.value);
    changed?.();
  }
  const hint =
    "The engine or sensor that the poses come from. If your game uses a workbench package, the package sends this setting for you";
  return {
    element: make("div", "wb-stack wb-tight", field(name, engine, hint), sensor),
    chosen: () => ({
      axes: engine.value,
      sensor_height: sensor.hidden ? 0 : Number(height.value),
      sensor_tilt: sensor.hidden ? 0 : Number(tilt.value),
    }),
  };
}
