// The parts of the mapping form that say which columns are which body part, and what else to keep.

import { openNarrowDialog } from "../../controls/dialog.js";
import { button, icon, make } from "../../controls/dom.js";
import { choice, field } from "../../controls/fields.js";
import { openOnArrowKeys } from "../../controls/focus.js";
import { countText } from "../../controls/formatting.js";

/** @import { LogPreview } from "../../kernel/messages.js" */
/** @import { Mapping } from "./log-import.js" */
/** @typedef {{shown: Required<LogPreview>, mapping: Mapping, change: (changes: Mapping) => void, unfolded: Set<string>, root: HTMLElement}} Form */

/** @type {Record<string, string>} */
const PART_NAMES = {
  "user.head": "Head",
  "user.left_hand": "Left hand",
  "user.right_hand": "Right hand",
  "user.torso": "Torso",
  "user.root": "Rig or root",
  "character.head": "Character's head",
};
/** What a rotation that has three columns can mean. */
const THREE_COLUMN_ROTATIONS = [
  ["degrees", "Euler degrees"],
  ["radians", "Euler radians"],
  ["direction", "a direction"],
  ["quaternion-xyz", "a quaternion with no w"],
];
const PICK = "pick";
const MAX_PARTS = 14;

/** @param {{position: string[], rotation?: string[]}} [part] */
const hasColumns = (part) => [...(part?.position ?? []), ...(part?.rotation ?? [])].some(Boolean);

/**
 * Return a folding row for each body part, which chooses its position and rotation columns.
 * @param {Form} form
 */
export function partRows(form) {
  const { mapping, change, unfolded } = form;
  const parts = { ...mapping.parts, ...form.shown.mapping.parts };
  const hasOtherActors = Object.keys(parts).some((key) => !/^(user|character)\./.test(key));
  const keys = new Set([...(hasOtherActors ? [] : Object.keys(PART_NAMES)), ...Object.keys(parts)]);
  return [...keys].slice(0, MAX_PARTS).map((key) => {
    const [part, name] = [hasColumns(parts[key]) ? parts[key] : undefined, PART_NAMES[key] ?? key];
    /** @param {object | null} changes */
    const set = (changes) => {
      // A part with no columns is left out. The parts replace any tracker that was chosen by name.
      const edited = changes ? { ...part, ...changes } : { position: [] };
      change({ parts: { ...parts, [key]: edited }, head: null, left_hand: null, right_hand: null });
    };
    const position = vectorChoice(form, `${name} position`, "position", part?.position, (columns) =>
      // The new tracker's own rotation is then found by its name.
      set(
        columns.length
          ? { position: columns, rotation: null, rotation_as: null, tracked: null }
          : null,
      ),
    );
    const rotation = vectorChoice(form, `${name} rotation`, "rotation", part?.rotation, (columns) =>
      set({ position: part?.position ?? [], rotation: columns, rotation_as: null }),
    );
    const kind = choice(
      `${name} rotation as`,
      THREE_COLUMN_ROTATIONS,
      part?.rotation_as,
      (rotation_as) => set({ rotation_as }),
    );
    const others = Object.keys(parts).filter((other) => other !== key && hasColumns(parts[other]));
    const parents = [
      ["", "the room"],
      ...others.map((other) => [other, PART_NAMES[other] ?? other]),
    ];
    const relative = choice(`${name} relative to`, parents, part?.relative_to ?? "", (to) =>
      set({ relative_to: to || null }),
    );
    const [x, y, z, w] = part?.rotation ?? [];
    const orders = [
      ["", `w is ${w}`],
      ["first", `w is ${x}`],
      ["last", `w is ${z}`],
    ];
    const order = choice(`${name} order`, orders, "", (end) =>
      set({ rotation: end === "first" ? [y, z, w, x] : [w, x, y, z] }),
    );
    const source = make(
      "span",
      "wb-soft",
      (part?.position.length ? position : rotation).selectedOptions[0].text,
    );
    const element = make(
      "details",
      "wb-body-part",
      { open: unfolded.has(key) || (key === "user.head" && !form.shown.recordings.length) },
      make("summary", "", make("span", "", name), source),
      field("Position", position),
      (part || key === "user.head") && field("Rotation", rotation),
      part?.rotation?.length === 3 && part.rotation.some(Boolean) && field("Which is", kind),
      w && field("Order", order),
      part && field("Relative to", relative),
    );
    element.ontoggle = () => (element.open ? unfolded.add(key) : unfolded.delete(key));
    return element;
  });
}

/**
 * Build the list that chooses the columns of one position or rotation.
 * @param {Form} form
 * @param {string} name
 * @param {"position" | "rotation"} kind
 * @param {string[] | undefined} given
 * @param {(columns: string[]) => void} chosen
 */
function vectorChoice({ shown, root }, name, kind, given, chosen) {
  const columns = given?.some(Boolean) ? given : [];
  const found = shown.choices[kind];
  const options = found.map(([title, vector]) => [JSON.stringify(vector), title]);
  const current = JSON.stringify(columns);
  if (columns.length && !options.some(([value]) => value === current)) {
    options.push([current, columns.map((column) => column || "0").join(", ")]);
  }
  const all = [["[]", "none"], ...options, [PICK, "Pick columns…"]];
  const select = choice(name, all, current, (value) => {
    if (value !== PICK) return chosen(JSON.parse(value));
    select.value = current;
    pickColumns(root, name, kind === "position" ? "xyz" : "xyzw", shown.columns, columns, chosen);
  });
  return select;
}

/**
 * Open a dialog that chooses a column for each letter in `axes`.
 * @param {HTMLElement} root
 * @param {string} name
 * @param {string} axes
 * @param {string[]} columns
 * @param {string[]} current
 * @param {(columns: string[]) => void} chosen
 */
function pickColumns(root, name, axes, columns, current, chosen) {
  const options = [["", "none"], ...columns.map((column) => [column])];
  const selects = [...axes].map((axis, i) =>
    choice(axis, options, current[i] ?? "", (value) => {
      // The next axes are nearly always the next columns.
      const at = columns.indexOf(value);
      if (i > 0 || at < 0 || selects[1].value) return;
      selects.slice(1, 3).forEach((next, step) => (next.value = columns[at + step + 1] ?? ""));
    }),
  );
  const use = () => {
    const picked = selects.map((select) => select.value);
    chosen(picked.some(Boolean) ? picked.slice(0, picked[3] ? 4 : 3) : []);
    dialog.close();
  };
  const hint =
    "If the rotation is a quaternion, pick all four columns. If it is three angles, pick the angles about x, y and z.";
  const rows = selects.map((select, i) => field(axes[i], select));
  const note = axes.length > 3 && make("small", "", hint);
  const confirm = button("Use these", "", use, "wb-primary");
  const dialog = openNarrowDialog(root, name, ...rows, note, confirm);
}

/**
 * Return a row for each column that is kept as a channel, events or labels, and one to add another.
 * @param {Form} form
 */
export function otherColumns({ shown, mapping, change }) {
  const labels = Object.entries(mapping.labels ?? {});
  // With `keep`, only the kernel knows which channels that comes to.
  const { channels: chosen, gaze } = mapping.keep ? shown.mapping : mapping;
  /** @type {{column: string, use: string}[]} */
  const kept = [
    ...Object.entries(chosen ?? {}).flatMap(([use, column]) => (column ? [{ column, use }] : [])),
    ...(mapping.events ?? []).map((/** @type {string} */ column) => ({ column, use: "events" })),
    ...labels.map(([name, column]) => ({ column, use: `labels:${name}` })),
  ];
  /** @param {string} column */
  const short = (column) => column.replace(/.*\//, "").replaceAll(".", "_");
  /** @param {{column: string, use: string}[]} rows */
  const set = (rows, keptGaze = gaze ?? null) => {
    const isLabels = (/** @type {{use: string}} */ { use }) => use.startsWith("labels:");
    const channels = rows.filter((row) => row.use !== "events" && !isLabels(row));
    const labels = rows.filter(isLabels).map(({ use, column }) => [use.slice(7), column]);
    change({
      // A channel with no column is left out, and is not guessed again.
      channels: Object.fromEntries([
        ...Object.keys(chosen ?? {}).map((use) => [use, ""]),
        ...channels.map(({ use, column }) => [use, column]),
      ]),
      events: rows.filter(({ use }) => use === "events").map(({ column }) => column),
      labels: Object.fromEntries(labels),
      gaze: keptGaze,
      keep: null,
    });
  };
  /** @param {string} column */
  const uses = (column) => [
    [`labels:${short(column)}`, "labels"],
    ["events", "events"],
    ["user.trigger", "trigger"],
    ["user.speaking", "is speaking"],
    ["character.speaking", "the character is speaking"],
    [`user.${short(column)}`, "a signal"],
  ];
  const rows = kept.slice(0, 2 * MAX_PARTS).map((row) => {
    const others = kept.filter((other) => other !== row);
    const options = uses(row.column).filter(
      ([use], i, all) => all.findIndex(([u]) => u === use) === i,
    );
    if (!options.some(([use]) => use === row.use)) options.push([row.use]);
    const select = choice(`Use of ${row.column}`, options, row.use, (use) =>
      set([...others, { ...row, use }]),
    );
    const remove = button(icon("close"), `Leave out ${row.column}`, () => set(others), "wb-quiet");
    return make("div", "wb-row wb-tight", field(row.column, select, row.column), remove);
  });
  const allColumns = shown.columns.map((column) => [column]);
  /** @param {string} column */
  const add = (column) => set([...kept, { column, use: `user.${short(column)}` }]);
  const leaveGaze = button(icon("close"), "Leave out eye gaze", () => set(kept, null), "wb-quiet");
  const keepAll = button(
    `Keep the other ${countText(shown.unused.length, "column")} as signals`,
    `You can then show these columns on the timeline, or let a model use them: ${shown.unused.slice(0, 20).join(", ")}`,
    () => change({ keep: ["all"] }),
    "wb-small",
  );
  return [
    ...rows,
    gaze && make("div", "wb-row wb-tight", make("span", "wb-grow", "Eye gaze is kept"), leaveGaze),
    openOnArrowKeys(choice("Keep another column", [["", "Keep another…"], ...allColumns], "", add)),
    shown.unused.length > 0 && !mapping.keep && keepAll,
  ];
}
