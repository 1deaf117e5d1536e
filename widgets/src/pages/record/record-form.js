// The form that sets up a run: the scenario, the character's spot, the participant and a model.

import { dropdown, fill, make, setOptions, setText } from "../../controls/dom.js";
import { dropZone } from "../../controls/drop-zone.js";
import { field, textBox } from "../../controls/fields.js";
import { countText, lengthText } from "../../controls/formatting.js";
import { Emitter } from "../../kernel/emitter.js";

/** @import { Link } from "../../kernel/link.js" */
/** @import { ScenarioPlan } from "../../kernel/messages.js" */

/**
 * The Record page's form.
 *
 * Events: "plan" when the scenario or the character's spot changes; and "problem" with an error's
 * text, or with "" to clear it.
 * @extends {Emitter<"plan" | "problem">}
 */
export class RecordForm extends Emitter {
  /** @type {ScenarioPlan | null} */
  plan = null;
  scenario = dropdown("Scenario", () => this.#load());
  spot = dropdown("Character is at", () => this.emit("plan"));
  model = dropdown("Live model");
  participant = textBox("Participant", "", () => {}, "a code, not a name");
  #about = make("p", "wb-soft");

  /**
   * @param {Link<"RecordState">} link
   * @param {HTMLElement} area Where a scenario's files can be dropped.
   */
  constructor(link, area) {
    super();
    this.link = link;
    /** @param {string} text */
    const onError = (text) => this.emit("problem", text);
    const onUploaded = () =>
      link.ask("add").then(
        (name) => this.refresh(name),
        ({ message }) => onError(message),
      );
    const adding = make(
      "details",
      "",
      make("summary", "wb-soft", "Add a scenario"),
      make(
        "p",
        "wb-soft",
        "Choose or drop the scenario's .toml file, with any sounds that it uses.",
      ),
      dropZone(area, link, { filter: (files) => files, onUploaded, onError }),
    );
    const modelHint =
      "A model to try during the run. You see what it detects, and the character can react to its triggers";
    this.element = make(
      "fieldset",
      "wb-stack",
      field("Scenario", this.scenario, "The room, and what the character says and does in it"),
      this.#about,
      adding,
      field("Character is at", this.spot),
      field("Participant", this.participant),
      field("Live model", this.model, modelHint),
    );
  }

  /** The values in the form, as the request that opens a run takes them. */
  get choices() {
    const { scenario, spot, participant, model } = this;
    return {
      scenario: scenario.value,
      spot: spot.value,
      participant: participant.value,
      model: model.value,
    };
  }

  /**
   * List the scenarios and models again, and select the scenario called `chosen` if it is given.
   * @param {string} [chosen]
   */
  async refresh(chosen) {
    try {
      const { scenarios, models } = await this.link.ask("options");
      const [scenario, model] = [chosen ?? this.scenario.value, this.model.value];
      setOptions(this.scenario, scenarios, scenarios.includes(scenario) ? scenario : scenarios[0]);
      const options = [["", "None"], ...models].map(([value, text]) =>
        make("option", "", { value, selected: value === model }, text),
      );
      fill(this.model, ...options);
      // The file may have been edited since it was last read.
      await this.#load();
    } catch (error) {
      this.emit("problem", /** @type {Error} */ (error).message);
    }
  }

  /** Load the selected scenario, and show its spots and its length. */
  async #load() {
    this.emit("problem", "");
    const before = JSON.stringify(this.plan);
    const plan = (this.plan = await this.link
      .ask("plan", { scenario: this.scenario.value })
      .catch(({ message }) => (this.emit("problem", message), null)));
    const { title = "", stages = [], spots = [] } = plan ?? {};
    const names = spots.map(({ name }) => name);
    setOptions(this.spot, names, names.includes(this.spot.value) ? this.spot.value : names[0]);
    /** @type {HTMLElement} */ (this.spot.parentElement).hidden = names.length < 2;
    const length = lengthText(stages.reduce((sum, { seconds }) => sum + seconds, 0));
    const parts = countText(stages.length, "part");
    setText(
      this.#about,
      plan ? `${title}: ${parts}, ${length.replace(" ", "\u00a0")} in all.` : "",
    );
    if (before !== JSON.stringify(plan)) this.emit("plan");
  }
}
