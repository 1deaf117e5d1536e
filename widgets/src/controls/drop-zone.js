// Lets the user choose or drop files and folders, and uploads them to the kernel.

import { button, icon, make, setText } from "./dom.js";
import { sizeText } from "./formatting.js";

/** @import { Answers } from "../kernel/contract.js" */
/** @typedef {Answers<"UploadState", "begin"> & Answers<"UploadState", "slice">} UploadLink */
/** @typedef {{path: string, file: File, isHandedOver?: boolean}} DroppedFile It is handed over if it was dropped somewhere else. */
/**
 * @typedef {object} UploadHandlers
 * @property {(files: DroppedFile[]) => Promise<DroppedFile[]> | DroppedFile[]} filter Return the files to upload.
 * @property {() => void} onUploaded Called when every file has reached the kernel.
 * @property {(problem: string) => void} onError Called with the reason if the upload fails.
 */

// The server silently drops a message of over 10 MB.
const SLICE_BYTES = 4_000_000;
const HANDED_OVER = "wb-files";

/**
 * Give files to the drop zone of `area`, as if they had been dropped there.
 * @param {HTMLElement} area
 * @param {DroppedFile[]} files
 */
export function dropOn(area, files) {
  area.dispatchEvent(
    new CustomEvent(HANDED_OVER, { detail: files.map((one) => ({ ...one, isHandedOver: true })) }),
  );
}

/**
 * Upload files to the kernel in slices, waiting for each slice to be acknowledged.
 * @param {UploadLink} link
 * @param {DroppedFile[]} files
 * @param {(sent: number, total: number) => void} progress
 * @param {AbortSignal} signal
 */
export async function upload(link, files, progress, signal) {
  const sizes = files.map(({ file }) => file.size);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  let sent = 0;
  await link.ask("begin", { sizes });
  for (const { path, file } of files) {
    for (let offset = 0; offset === 0 || offset < file.size; offset += SLICE_BYTES) {
      const data = await file.slice(offset, offset + SLICE_BYTES).arrayBuffer();
      signal.throwIfAborted();
      await link.ask("slice", { path, offset }, data.byteLength ? data : undefined);
      progress((sent += data.byteLength), total);
    }
  }
}

/**
 * Return every file in a dropped file or folder, each with its path inside the drop.
 * @param {FileSystemEntry} entry
 * @returns {Promise<DroppedFile[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const one = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((done, fail) => one.file(done, fail));
    return [{ path: entry.fullPath.replace(/^\//, ""), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // The browser lists a folder a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesUnder(inner)));
  }
}

/**
 * Create buttons for choosing files and a progress bar for the upload. Files can also be dropped
 * anywhere in `area`. Hidden files and Office's lock files are left out.
 * @param {HTMLElement} area
 * @param {UploadLink} link
 * @param {UploadHandlers} handlers
 */
export function dropZone(area, link, { filter, onUploaded, onError }) {
  let sending = new AbortController();
  const [bar, amount] = [make("progress", "wb-grow", { "aria-label": "Sent" }), make("small")];
  const cancel = button("Cancel", "Cancel", () => sending.abort(), "wb-quiet wb-small");
  const status = make("div", "wb-row", { hidden: true }, bar, amount, cancel);

  /** @param {DroppedFile[] | Promise<DroppedFile[]>} given */
  async function uploadAll(given) {
    sending.abort();
    const { signal } = (sending = new AbortController());
    try {
      const visible = (await given).filter(({ path }) => !/(^|\/)(\.|~\$)/.test(path));
      const files = await filter(visible);
      if (!files.length) return;
      Object.assign(bar, { value: 0, max: 1 });
      status.hidden = false;
      /** @type {(sent: number, total: number) => void} */
      const show = (sent, total) => {
        bar.value = sent / (total || 1);
        setText(amount, `of ${sizeText(total)}`);
      };
      await upload(link, files, show, signal);
      onUploaded();
    } catch (error) {
      if (!signal.aborted) onError(/** @type {Error} */ (error).message);
    } finally {
      if (signal === sending.signal) status.hidden = true;
    }
  }

  /** @type {(name: string, webkitdirectory: boolean) => HTMLElement[]} */
  const chooser = (name, webkitdirectory) => {
    const options = { type: "file", multiple: true, hidden: true, webkitdirectory };
    const input = make("input", "", { ...options, "data-chooses": name });
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      uploadAll(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      input.value = "";
    };
    const choose = () => input.click();
    return [
      button(
        [icon("upload"), name],
        `Choose ${webkitdirectory ? "a folder" : "files"} on this computer`,
        choose,
        "wb-grow",
      ),
      input,
    ];
  };

  for (const name of ["dragenter", "dragover", "dragleave", "drop"]) {
    area.addEventListener(name, (event) => {
      event.preventDefault();
      event.stopPropagation();
      area.classList.toggle("wb-dropping", name === "dragenter" || name === "dragover");
    });
  }
  area.addEventListener("drop", ({ dataTransfer }) => {
    const found = [...(dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesUnder(entry) : file ? [{ path: file.name, file }] : [];
    });
    uploadAll(Promise.all(found).then((lists) => lists.flat()));
  });
  area.addEventListener(HANDED_OVER, (event) =>
    uploadAll(/** @type {CustomEvent} */ (event).detail),
  );
  const buttons = make("div", "wb-row", ...chooser("Files", false), ...chooser("Folder", true));
  return make("div", "wb-stack", buttons, status);
}
