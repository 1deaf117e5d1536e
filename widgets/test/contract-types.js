// Only tsc runs this test. It fails if a mistake marked below is no longer an error.

import { remoteOf } from "../src/kernel/remote.js";
import { linked } from "../src/kernel/widget-models.js";

/** @import { Answers, Ask, WidgetModel } from "../src/kernel/contract.js" */

/**
 * Use a page's state rightly and wrongly.
 * @param {WidgetModel<"Import">} view
 * @param {AbortSignal} signal
 */
export async function useState(view, signal) {
  const remote = remoteOf(await linked(view, "_logs"));
  /** @type {Ask<"LogImportState", undefined>} */
  const ask = (action, ...rest) => remote.link.ask(action, ...rest).catch(() => undefined);
  /** @type {Answers<"UploadState", "begin"> & Answers<"UploadState", "slice">} */
  const uploads = remote.link;
  await uploads.ask("begin", { sizes: [1] });
  (await ask("save mapping"))?.byteLength.toFixed();
  remote.watch("logs shown", () => {}, signal);
  const report = remote.get("report");
  if (report.first) report.notes.join();

  // @ts-expect-error The view has no such trait.
  await linked(view, "_log");
  // @ts-expect-error There is no such request.
  await remote.link.ask("shw", { log: "a", mapping: {} });
  // @ts-expect-error An argument is misnamed.
  await ask("show", { name: "a", mapping: {} });
  // @ts-expect-error The arguments are missing.
  await ask("show");
  // @ts-expect-error The result is bytes.
  (await remote.link.ask("save mapping")).trim();
  // @ts-expect-error The second trait is misnamed.
  remote.watch("logs show", () => {}, signal);
  // @ts-expect-error The report may be empty.
  remote.get("report").notes.join();
  // @ts-expect-error There is no such field.
  remote.get("reading").isBusy;
  // @ts-expect-error A model must have a type.
  remoteOf(/** @type {any} */ (view)).get("logs");
}
