// The controls for which columns are which part, and for what else is kept.

import { openDialog } from "../../controls/dialog.js";
import { button, icon, make } from "../../controls/dom.js";
import { choice, field } from "../../controls/fields.js";

/** @import { Mapping } from "./log-import.js" */
/** @typedef {{shown: any, mapping: Mapping, change: (changes: Mapping) => void, unfolded: Set<string>, root: HTMLElement}} Form */

/** @type {Record<string, string>} */
const USUAL = {
  "user.head": "Head",
  "user.left_hand": "Left hand",
  "user.right_hand": "Right hand",
  "user.torso": "Torso",
  "user.root": "Rig or root",
  "character.head": "Her head",
};
const OF_THREE = [
  ["degrees", "Euler degrees"],
  ["radians", "Euler radians"],
  ["direction", "a direction"],
  ["quaternion-xyz", "a quaternion with no w"],
];
const PICK = "pick";
const MOST_PARTS = 14;

/** @param {Form} form */
export function partRows(form) {
  const { mapping, change, unfolded } = form;
  const parts = mapping.parts ?? {};
  const several = Object.keys(parts).some((key) => !/^(user|character)\./.test(key));
  const keys = new Set([...(several ? [] : Object.keys(USUAL)), ...Object.keys(parts)]);
  return [...keys].slice(0, MOST_PARTS).map((key) => {
    const [part, name] = [parts[key], USUAL[key] ?? key];
    /** @param {object | null} changes */
    const set = (changes) => {
      const others = Object.fromEntries(Object.entries(parts).filter(([other]) => other !== key));
      change({ parts: changes ? { ...parts, [key]: { ...part, ...changes } } : others });
    };
    const position = vectorChoice(form, `${name} position`, "position", part?.position, (columns) =>
      set(columns.length ? { position: columns } : null),
    );
    const rotation = vectorChoice(form, `${name} rotation`, "rotation", part?.rotation, (columns) =>
      set({ rotation: columns, rotation_as: null }),
    );
    const kind = choice(`${name} rotation as`, OF_THREE, part?.rotation_as, (rotation_as) =>
      set({ rotation_as }),
    );
    const others = Object.keys(parts).filter((other) => other !== key);
    const above = [["", "the room"], ...others.map((other) => [other, USUAL[other] ?? other])];
    const relative = choice(`${name} relative to`, above, part?.relative_to ?? "", (to) =>
      set({ relative_to: to || null }),
    );
    const [x, y, z, w] = part?.rotation ?? [];
    const source = make("span", "wb-soft", {}, part ? position.selectedOptions[0].text : "none");
    const element = make(
      "details",
      "wb-part",
      { open: unfolded.has(key) || (key === "user.head" && !form.shown.recordings.length) },
      make("summary", "", {}, make("span", "", {}, name), source),
      field("Position", position),
      part && field("Rotation", rotation),
      part?.rotation?.length === 3 && field("Which is", kind),
      w &&
        field(
          "Order",
          choice(
            `${name} order`,
            [
              ["", `w is ${w}`],
              ["first", `w is ${x}`],
              ["last", `w is ${z}`],
            ],
            "",
            (end) => set({ rotation: end === "first" ? [y, z, w, x] : [w, x, y, z] }),
          ),
        ),
      part && field("Relative to", relative),
    );
    element.ontoggle = () => (element.open ? unfolded.add(key) : unfolded.delete(key));
    return element;
  });
}

/**
 * @param {Form} form
 * @param {string} name
 * @param {"position" | "rotation"} kind
 * @param {string[] | undefined} columns
 * @param {(columns: string[]) => void} chosen
 */
function vectorChoice({ shown, root }, name, kind, columns = [], chosen) {
  /** @type {[string, string[]][]} */
  const found = shown.choices[kind];
  const options = found.map(([title, its]) => [JSON.stringify(its), title]);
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
  const hint = "For a quaternion pick all four. For angles, pick those about x, y and z.";
  const rows = selects.map((select, i) => field(axes[i], select));
  const content = [
    ...rows,
    axes.length > 3 && make("small", "", {}, hint),
    button("Use these", "", use, "wb-primary"),
  ];
  const dialog = openDialog(root, name, make("div", "wb-form wb-stack", {}, ...content));
}

/**
 * A row for each column that is kept as a channel, events or labels, and one to add another.
 * @param {Form} form
 */
export function otherColumns({ shown, mapping, change }) {
  /** @type {{column: string, use: string}[]} */
  const kept = [
    ...Object.entries(mapping.channels ?? {}).map(([use, column]) => ({ column, use })),
    ...(mapping.events ?? []).map((/** @type {string} */ column) => ({ column, use: "events" })),
    ...Object.entries(mapping.labels ?? {}).map(([name, column]) => ({
      column,
      use: `labels:${name}`,
    })),
  ];
  /** @param {string} column */
  const short = (column) => column.replace(/.*\//, "").replaceAll(".", "_");
  /** @param {{column: string, use: string}[]} rows */
  const set = (rows) => {
    const isLabels = (/** @type {{use: string}} */ { use }) => use.startsWith("labels:");
    const channels = rows.filter((row) => row.use !== "events" && !isLabels(row));
    change({
      channels: Object.fromEntries(channels.map(({ use, column }) => [use, column])),
      events: rows.filter(({ use }) => use === "events").map(({ column }) => column),
      labels: Object.fromEntries(
        rows.filter(isLabels).map((row) => [row.use.slice(7), row.column]),
      ),
    });
  };
  /** @param {string} column */
  const uses = (column) => [
    [`labels:${short(column)}`, "labels"],
    ["events", "events"],
    ["user.trigger", "trigger"],
    ["user.speaking", "is speaking"],
    ["character.speaking", "she is speaking"],
    [`user.${short(column)}`, "a number to keep"],
  ];
  const rows = kept.slice(0, 2 * MOST_PARTS).map((row) => {
    const others = kept.filter((other) => other !== row);
    const options = uses(row.column).filter(
      ([use], i, all) => all.findIndex(([u]) => u === use) === i,
    );
    if (!options.some(([use]) => use === row.use)) options.push([row.use]);
    const select = choice(`Use of ${row.column}`, options, row.use, (use) =>
      set([...others, { ...row, use }]),
    );
    const remove = button(icon("close"), `Leave out ${row.column}`, () => set(others), "wb-quiet");
    return make("div", "wb-row wb-tight", {}, field(row.column, select, row.column), remove);
  });
  const spare = shown.columns.map((/** @type {string} */ column) => [column]);
  /** @param {string} column */
  const add = (column) =>
    set([
      ...kept,
      { column, use: shown.texts.includes(column) ? "events" : `user.${short(column)}` },
    ]);
  return [...rows, choice("Keep another column", [["", "Keep another…"], ...spare], "", add)];
}
