// Shows text in the headset: cards with buttons, and captions.

import { wrapText } from "../controls/formatting.js";
import { HeadFollower } from "./follower.js";
import { COLOURS, Panel } from "./panel.js";

/** @import { Transform } from "../scene/skeleton.js" */
/** @import { Headset } from "./headset.js" */

/**
 * @typedef {object} Card
 * @property {string} title
 * @property {string} text
 * @property {{name: string, press: () => void}[]} buttons
 * @property {boolean} [even] Whether all buttons look alike. Otherwise the first is highlighted.
 * @property {number} [from] The value of `performance.now()` from which the buttons work.
 * @property {Transform} [fixed] Its pose in the room. Without one, it follows the wearer.
 */
/** @typedef {{text: string, colour?: string, ink?: string}} Caption */

const [MARGIN, TITLE, LINE, BUTTON, GAP] = [48, 76, 50, 80, 16];

/** Shows one card at a time. Long text is split into pages, with the card's buttons on the last. */
export class CardPanel {
  /** @type {Card | null} */
  #card = null;
  #page = 0;
  #count = 0;

  /** @param {Headset} headset */
  constructor(headset) {
    this.panel = new Panel(headset, [1024, 1024], 1.15);
    this.follower = new HeadFollower(headset, 0.8);
  }

  /**
   * Show a card for this frame, or hide the panel if it is null.
   * @param {Card | null} card
   * @param {number} seconds The time since the last frame.
   */
  show(card, seconds) {
    const { panel, follower } = this;
    if (card !== this.#card) {
      [this.#card, this.#page] = [card, 0];
      this.#count += 1;
      follower.reset();
    }
    if (!card) return panel.setPose(null);
    follower.update(seconds);
    const ready = performance.now() >= (card.from ?? 0);
    panel.paint(`${this.#count} ${this.#page} ${ready}`, () => this.#paint(card, ready));
    panel.setPose(card.fixed ?? follower.at([0, -0.08, -1.35], (panel.used * panel.scale) / 2));
  }

  /**
   * Paint the card's current page.
   * @param {Card} card
   * @param {boolean} ready Whether the buttons can be pressed yet.
   */
  #paint(card, ready) {
    const { panel } = this;
    const width = panel.width - 2 * MARGIN;
    const lines = wrapText(card.text, (text) => panel.measure(text, 36) <= width);
    const back = this.#page ? [{ name: "Back", press: () => this.#page-- }] : [];
    const tallest = this.#rows([...card.buttons, { name: "Back", press() {} }]).length;
    const room = panel.height - 2 * MARGIN - TITLE - tallest * (BUTTON + GAP);
    const perPage = Math.max(Math.min(Math.floor(room / LINE), 12), 1);
    const shown = lines.slice(this.#page * perPage, (this.#page + 1) * perPage);
    const more = (this.#page + 1) * perPage < lines.length;
    const own = more ? [{ name: "Read on", press: () => this.#page++ }] : card.buttons;
    const rows = this.#rows([...own, ...back]);

    const top = MARGIN + TITLE + shown.length * LINE + GAP;
    panel.used = top + rows.length * (BUTTON + GAP) + MARGIN - GAP;
    panel.fill([0, 0, panel.width, panel.used], COLOURS.paper, 28);
    panel.write(card.title, [MARGIN, MARGIN - 10, width, 60], 46, { bold: true });
    shown.forEach((line, i) =>
      panel.write(line, [MARGIN, MARGIN + TITLE - 8 + i * LINE, width, LINE], 36),
    );
    rows.forEach((row, i) => {
      const y = top + GAP + i * (BUTTON + GAP);
      for (const { name, press, x, width } of row) {
        const first = name === own[0].name && (more || !card.even);
        const colours = first ? [COLOURS.accent, COLOURS.paper] : [];
        panel.button(name, [x, y, width, BUTTON], ready ? press : null, ...colours);
      }
    });
  }

  /**
   * Lay buttons out in rows that fit the panel, giving each a left edge and a width in pixels.
   * @param {Card["buttons"]} buttons
   */
  #rows(buttons) {
    /** @type {(Card["buttons"][0] & {x: number, width: number})[][]} */
    const rows = [];
    const end = this.panel.width - MARGIN;
    let x = Infinity;
    for (const one of buttons) {
      const width = Math.min(Math.max(this.panel.measure(one.name, 34, true) + 56, 100), 456);
      if (x + width > end) (rows.push([]), (x = MARGIN));
      rows.at(-1)?.push({ ...one, x, width });
      x += width + GAP;
    }
    return rows;
  }
}

/** Shows a few short texts, one under another, that follow the wearer's view. */
export class Captions {
  /**
   * @param {Headset} headset
   * @param {number} height Metres above the eyes. The default is low in the view.
   */
  constructor(headset, height = -0.3) {
    this.panel = new Panel(headset, [1024, 256], 1.1);
    this.follower = new HeadFollower(headset, 0.3);
    this.offset = [0, height, -1.3];
  }

  /**
   * Show these captions for this frame, leaving out the empty ones.
   * @param {(Caption | false | null | "")[]} wanted
   * @param {number} seconds The time since the last frame.
   */
  show(wanted, seconds) {
    const { panel, follower } = this;
    const captions = wanted.flatMap((caption) => (caption && caption.text ? [caption] : []));
    follower.update(seconds);
    panel.setPose(captions.length ? follower.at(this.offset) : null);
    panel.paint(JSON.stringify(captions), () => {
      let top = 0;
      for (const { text, colour = COLOURS.paper, ink = COLOURS.text } of captions) {
        const lines = wrapText(text, (line) => panel.measure(line, 34) <= panel.width - 48);
        const width = Math.max(...lines.map((line) => panel.measure(line, 34))) + 48;
        panel.fill([(panel.width - width) / 2, top, width, lines.length * 42 + 14], colour);
        const style = /** @type {const} */ ({ colour: ink, align: "center" });
        lines.forEach((line, i) =>
          panel.write(line, [0, top + 7 + i * 42, panel.width, 42], 34, style),
        );
        top += lines.length * 42 + 22;
      }
    });
  }
}
