// Draws the contents of timeline lanes on a canvas.

import { clockText, wrapText } from "../controls/formatting.js";
import { colourOf, textColourOn } from "../controls/palette.js";
import { isMoment, marksAndWatched } from "./events.js";

/** @import { Theme } from "../controls/canvas.js" */
/** @import { Change, Range, Span } from "./spans.js" */
/** @import { Zoom } from "./zoom.js" */

const LINE_HEIGHT = 13;

/** Draws in one horizontal band of the timeline. Times are in seconds, and sizes in CSS pixels. */
export class LanePainter {
  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Theme} theme
   * @param {Zoom} zoom
   * @param {number} top
   * @param {number} height
   */
  constructor(ctx, theme, zoom, top, height) {
    this.ctx = ctx;
    this.theme = theme;
    this.zoom = zoom;
    this.top = top;
    this.height = height;
    ctx.font = theme.font;
    ctx.textBaseline = "middle";
  }

  /**
   * Return a painter for a narrower band, which starts `offset` pixels below this one's top.
   * @param {number} offset
   * @param {number} height
   */
  part(offset, height) {
    return new LanePainter(this.ctx, this.theme, this.zoom, this.top + offset, height);
  }

  /**
   * Run `paint` with reduced opacity.
   * @param {() => void} paint
   */
  faded(paint, opacity = 0.5) {
    const before = this.ctx.globalAlpha;
    this.ctx.globalAlpha = before * opacity;
    paint();
    this.ctx.globalAlpha = before;
  }

  background() {
    this.#block({ start: this.zoom.start, end: this.zoom.end }, this.theme.lane);
  }

  /** Draw tick marks with their times. */
  ruler() {
    const { every, times } = this.zoom.ticks();
    for (const time of times) {
      const x = Math.round(this.zoom.x(time));
      this.ctx.fillStyle = this.theme.line;
      this.ctx.fillRect(x, this.top + 6, 1, this.height - 6);
      this.#text(clockText(time, every < 1 ? 1 : 0), x + 5, this.theme.soft);
    }
  }

  /**
   * Write a hint at the left of the band.
   * @param {string} text
   */
  note(text) {
    const lines = wrapText(text, (line) => this.ctx.measureText(line).width + 24 < this.zoom.width);
    this.#lines(lines, 12, this.theme.soft);
  }

  /**
   * Draw spans in the colours of their values.
   * @param {Span[]} spans
   * @param {string[]} [names] The values' names, which are written on the spans that have room.
   */
  spans(spans, names) {
    for (const span of spans) {
      const place = this.#block(span, colourOf(span.value), names ? 1 : 0);
      const name = names?.[span.value];
      if (!place || !name) continue;
      const fits = (/** @type {string} */ text) =>
        this.ctx.measureText(text).width + 12 < place.width;
      const lines = name.split(" ").every(fits) ? wrapText(name, fits) : [];
      if (lines.length <= this.#mostLines)
        this.#lines(lines, place.left + 6, textColourOn(span.value));
    }
  }

  /**
   * Draw the labels of an event attitude: a wash where time was watched, and the marks on top.
   * @param {Span[]} spans
   * @param {string[]} [names]
   */
  eventLabels(spans, names) {
    const { marks, watched } = marksAndWatched(spans);
    this.faded(() => this.spans(watched), 0.22);
    this.spans(
      marks.filter((mark) => !isMoment(mark)),
      names,
    );
    this.moments(marks.filter(isMoment), names);
  }

  /**
   * Draw moments as diamonds in the colours of their values.
   * @param {{start: number, value: number | null, hollow?: boolean}[]} moments In order of time.
   * @param {string[]} [names] The values' names, which are written where there is room.
   */
  moments(moments, names) {
    const { ctx, zoom, theme } = this;
    const [middle, radius] = [this.top + this.height / 2, Math.min(this.height / 2, 7)];
    moments.forEach(({ start, value, hollow }, index) => {
      const x = zoom.x(start);
      if (x < -radius || x > zoom.width + radius) return;
      const diamond = new Path2D(
        `M${x} ${middle - radius}l${radius} ${radius}l${-radius} ${radius}l${-radius} ${-radius}z`,
      );
      ctx.fillStyle = colourOf(value);
      ctx.fillRect(x - 1, this.top, 2, this.height);
      ctx.fillStyle = hollow ? theme.paper : colourOf(value);
      ctx.fill(diamond);
      Object.assign(ctx, {
        strokeStyle: hollow ? colourOf(value) : theme.ink,
        lineWidth: hollow ? 2 : 0.75,
      });
      ctx.stroke(diamond);
      const [name, room] = [
        names?.[value ?? -1],
        zoom.x(moments[index + 1]?.start ?? zoom.end) - x,
      ];
      if (name && ctx.measureText(name).width + 20 < room) this.#text(name, x + 10, theme.ink);
    });
  }

  /**
   * Draw changes with stripes, so that they do not look saved.
   * @param {Change[]} changes
   */
  unsaved(changes) {
    this.faded(() => this.moments(changes.filter((one) => isMoment(one) && one.value !== null)));
    for (const change of changes.filter((one) => !isMoment(one))) {
      const place = this.#block(change, colourOf(change.value));
      if (place) this.#stripes(place, 9, this.theme.paper, 3);
    }
  }

  /**
   * Draw fine hatching over whatever is in the ranges.
   * @param {Range[]} ranges
   */
  hatch(ranges) {
    for (const range of ranges) {
      const place = this.#block(range, "transparent");
      if (place) this.#stripes(place, 5, this.theme.ink, 1);
    }
  }

  /**
   * Draw ranges in one colour.
   * @param {Range[]} ranges
   * @param {string} colour
   */
  blocks(ranges, colour) {
    for (const range of ranges) this.#block(range, colour);
  }

  /**
   * Draw ranges as thin bars in the alert colour.
   * @param {Range[]} ranges
   */
  alerts(ranges) {
    this.part(3, this.height - 6).blocks(ranges, this.theme.alert);
  }

  /**
   * Draw the ranges in which a trigger is on, with a line where it fired.
   * @param {Range[]} ranges
   */
  fired(ranges) {
    const { accent } = this.theme;
    for (const range of ranges) {
      this.faded(() => this.#block(range, accent), 0.25);
      this.ctx.fillStyle = accent;
      this.ctx.fillRect(this.zoom.x(range.start) - 1, this.top, 3, this.height);
    }
  }

  /**
   * Draw a mark for each event, with its name if there is room before the next.
   * @param {{time: number, name: string}[]} events
   * @param {string} [colour]
   */
  events(events, colour = this.theme.soft) {
    events.forEach(({ time, name }, index) => {
      const x = this.zoom.x(time);
      this.ctx.fillStyle = colour;
      this.ctx.fillRect(x - 1, this.top + 3, 2, this.height - 6);
      const room = this.zoom.x(events[index + 1]?.time ?? this.zoom.duration) - x;
      if (this.ctx.measureText(name).width + 12 < room) this.#text(name, x + 5, colour);
    });
  }

  /**
   * Draw a value for each frame as a curve from `low` to `high`, with a dashed line at `threshold`.
   * Where frames outnumber pixels, each pixel shows their extremes, so that no spike is lost.
   * @param {Float32Array} data NaN leaves a gap.
   * @param {number} rate Frames a second.
   * @param {number} low
   * @param {number} high
   * @param {number | null} threshold
   */
  curve(data, rate, low, high, threshold) {
    const { ctx, zoom, theme } = this;
    const bottom = this.top + this.height;
    /** @param {number} value */
    const y = (value) => bottom - 2 - ((value - low) / (high - low || 1)) * (this.height - 4);
    const first = Math.max(Math.floor(zoom.start * rate), 0);
    const last = Math.min(Math.ceil(zoom.end * rate), data.length - 1);
    if (last < first) return;
    const stride = Math.max(Math.floor((last - first) / zoom.width), 1);
    const [line, area] = [new Path2D(), new Path2D()];
    /** @type {number | null} Where the last point was, or null after a gap. */
    let lastX = null;
    for (let frame = first; frame <= last; frame += stride) {
      const values = data.subarray(frame, frame + stride).filter((value) => !Number.isNaN(value));
      const x = zoom.x(frame / rate);
      if (!values.length) {
        if (lastX !== null) area.lineTo(lastX, bottom);
        lastX = null;
        continue;
      }
      const heights = [y(Math.min(...values)), y(Math.max(...values))];
      if (lastX === null) (line.moveTo(x - 0.5, heights[0]), area.moveTo(x, bottom));
      for (const height of stride > 1 ? heights : heights.slice(1))
        (line.lineTo(x, height), area.lineTo(x, height));
      lastX = x;
    }
    if (lastX !== null) area.lineTo(lastX, bottom);
    ctx.strokeStyle = ctx.fillStyle = theme.ink;
    Object.assign(ctx, { lineWidth: 1, lineJoin: "round" });
    this.faded(() => ctx.stroke(line), 0.75);
    this.faded(() => ctx.fill(area), 0.1);
    if (threshold === null) return;
    ctx.fillStyle = theme.soft;
    for (let x = 0; x < zoom.width; x += 7) ctx.fillRect(x, Math.round(y(threshold)), 3, 1);
  }

  /**
   * Draw a sound's loudness, mirrored about the middle of the band. Each pixel shows its highest peak.
   * @param {Uint8Array} peaks
   * @param {number} rate Peaks a second.
   * @param {number} offset The sound's time where the timeline's is 0.
   */
  waveform(peaks, rate, offset) {
    const { ctx, zoom } = this;
    /** @param {number} x */
    const peakAt = (x) => Math.floor((zoom.start + (x / zoom.width) * zoom.length + offset) * rate);
    ctx.fillStyle = this.theme.soft;
    for (let x = 0; x < zoom.width; x++) {
      const [first, end] = [peakAt(x), Math.max(peakAt(x + 1), peakAt(x) + 1)];
      if (end <= 0 || first >= peaks.length) continue;
      const peak = peaks.subarray(Math.max(first, 0), end).reduce((a, b) => Math.max(a, b));
      // The root keeps speech visible beside one loud clap.
      const height = Math.max(Math.sqrt(peak / 255) * (this.height - 2), 1);
      ctx.fillRect(x, this.top + (this.height - height) / 2, 1, height);
    }
  }

  /**
   * Write the lowest and the highest value of a curve at the left of the band.
   * @param {number[]} range
   */
  axis([low, high]) {
    this.part(0, 12).#text(String(high), 3, this.theme.soft);
    this.part(this.height - 12, 12).#text(String(low), 3, this.theme.soft);
  }

  /**
   * Highlight the selected range.
   * @param {Range} range
   */
  selection(range) {
    const { accent } = this.theme;
    this.faded(() => this.#block(range, accent), 0.18);
    this.ctx.fillStyle = accent;
    for (const time of [range.start, range.end]) {
      this.ctx.fillRect(this.zoom.x(time) - 1, this.top, 2, this.height);
    }
  }

  /** @param {number} time */
  playhead(time) {
    const { ctx, top, theme } = this;
    const x = this.zoom.x(time);
    ctx.fillStyle = theme.paper;
    ctx.fillRect(x - 1.75, top + 8, 3.5, this.height);
    ctx.fillStyle = theme.ink;
    ctx.fillRect(x - 0.75, top + 4, 1.5, this.height);
    ctx.fill(new Path2D(`M${x - 5} ${top + 2}h10v5l-5 5-5-5z`));
  }

  /**
   * Fill a range, and return its left edge and width in pixels, or null if it is out of view.
   * @param {Range} range
   * @param {string} colour
   * @param {number} [gap] The pixels to leave before the next block.
   */
  #block({ start, end }, colour, gap = 0) {
    if (end < this.zoom.start || start > this.zoom.end) return null;
    const left = Math.max(this.zoom.x(start), 0);
    const width = Math.max(Math.min(this.zoom.x(end), this.zoom.width) - left - gap, 1);
    this.ctx.fillStyle = colour;
    this.ctx.beginPath();
    this.ctx.roundRect(left, this.top, width, this.height, gap * 3);
    this.ctx.fill();
    return { left, width };
  }

  /**
   * Draw diagonal lines across part of the band.
   * @param {{left: number, width: number}} place
   * @param {number} spacing
   * @param {string} colour
   * @param {number} lineWidth
   */
  #stripes({ left, width }, spacing, colour, lineWidth) {
    const { ctx, top, height } = this;
    ctx.save();
    ctx.beginPath();
    ctx.rect(left, top, width, height);
    ctx.clip();
    ctx.beginPath();
    for (let x = left - height; x < left + width; x += spacing) {
      ctx.moveTo(x, top + height);
      ctx.lineTo(x + height, top);
    }
    Object.assign(ctx, { strokeStyle: colour, lineWidth, globalAlpha: 0.55 });
    ctx.stroke();
    ctx.restore();
  }

  /** The number of lines of text that fit in the band. */
  get #mostLines() {
    return Math.max(Math.floor(this.height / LINE_HEIGHT), 1);
  }

  /**
   * Write as many of the lines as fit, in the middle of the band's height.
   * @param {string[]} lines
   * @param {number} x
   * @param {string} colour
   */
  #lines(lines, x, colour) {
    const shown = lines.slice(0, this.#mostLines);
    const margin = (this.height - LINE_HEIGHT * shown.length) / 2;
    shown.forEach((line, i) =>
      this.part(margin + i * LINE_HEIGHT, LINE_HEIGHT).#text(line, x, colour),
    );
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {string} colour
   */
  #text(text, x, colour) {
    this.ctx.fillStyle = colour;
    this.ctx.fillText(text, x, this.top + this.height / 2 + 0.5);
  }
}
