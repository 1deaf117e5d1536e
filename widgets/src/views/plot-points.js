// Finds which moment each point of a plotly figure stands for, and which is nearest the playhead.

/** @typedef {{recording?: unknown, actor?: unknown, start: number, end: number, x: unknown, y: unknown, subplot: string}} Point */

/**
 * Return a point's `customdata` as a row with named columns.
 * @param {any} customdata An array, or one value.
 * @param {string[]} columns
 * @returns {Record<string, any>}
 */
export function rowOf(customdata, columns) {
  const cells = typeof customdata === "object" ? (customdata ?? []) : [customdata];
  return Object.fromEntries(columns.map((name, index) => [name, cells[index] ?? null]));
}

/**
 * Return every point that has `customdata`, and x and y axes.
 * @param {any[]} traces The traces as plotly.js has decoded them.
 * @param {string[]} columns
 * @returns {Point[]}
 */
export function pointsOf(traces, columns) {
  const drawn = traces.filter(({ visible, x, y }) => visible === true && x && y);
  return drawn.flatMap(({ customdata = [], x, y, xaxis, yaxis }) =>
    Array.from(customdata, (cells, index) => {
      const row = rowOf(cells, columns);
      const start = Number(row.start ?? row.time);
      const who = { recording: row.recording, actor: row.actor ?? row.person };
      const place = { x: x[index], y: y[index], subplot: `${xaxis}${yaxis}` };
      return { ...who, start, end: Number(row.end ?? start), ...place };
    }),
  );
}

/**
 * Return the point of a recording and a person that is nearest in time, or null if they have none.
 * @param {Point[]} points
 * @param {string | undefined} recording
 * @param {string} actor
 * @param {number} time
 */
export function nearestPoint(points, recording, actor, time) {
  let [nearest, least] = [/** @type {Point | null} */ (null), Infinity];
  for (const point of points) {
    const away = Math.max(point.start - time, time - point.end, 0);
    // Of two spans that meet at the playhead, the one that starts there is meant.
    const isNearer = away < least || (away === least && point.start === time);
    if (!isNearer || String(point.recording ?? recording) !== recording) continue;
    if (String(point.actor ?? actor) === actor) [nearest, least] = [point, away];
  }
  return nearest;
}
