// Keeps recordings in IndexedDB, piece by piece, so that they outlast a crash.

/** @import { StoredRecording } from "../body-language.js" */

/**
 * @typedef {StoredRecording & {header: string}} Entry The header is the file's first lines. It is
 *   written with every piece, so a recording that another tab deletes carries on as a valid file.
 */

const DATABASE = "body-language-recordings";
const [ENTRIES, PIECES] = ["entries", "pieces"];

/** The recordings of this site, in this browser. A method that fails throws a clear message. */
export class RecordingStore {
  /** @type {IDBDatabase | null} */
  #database = null;

  /**
   * @param {Omit<Entry, "id">} entry
   * @returns {Promise<Entry>} The entry, with an id that no other recording has had.
   */
  async create(entry) {
    const id = await this.#transact("readwrite", (entries) => entries.add(entry));
    return { ...entry, id: Number(id) };
  }

  /**
   * @param {Entry} entry The recording's details, as they are with this piece.
   * @param {number} index The piece's place in the recording.
   * @param {string} text
   */
  async append(entry, index, text) {
    await this.#transact("readwrite", (entries, pieces) => {
      entries.put(entry);
      return pieces.put(text, [entry.id, index]);
    });
  }

  /** @returns {Promise<StoredRecording[]>} Every recording, with the newest first. */
  async list() {
    /** @type {Entry[]} */
    const entries = await this.#transact("readonly", (entries) => entries.getAll());
    return entries.reverse().map(withoutHeader);
  }

  /**
   * @param {number} id
   * @returns {Promise<File>}
   */
  async file(id) {
    /** @type {Entry | undefined} */
    const entry = await this.#transact("readonly", (entries) => entries.get(id));
    if (!entry) throw new Error("That recording is no longer in this browser.");
    const texts = await this.#transact("readonly", (_, pieces) => pieces.getAll(piecesOf(id)));
    return new File([entry.header, ...texts], entry.name, { type: "text/csv" });
  }

  /** @param {number} id */
  async delete(id) {
    await this.#transact("readwrite", (entries, pieces) => {
      entries.delete(id);
      return pieces.delete(piecesOf(id));
    });
  }

  /**
   * Once the database is open, the work is sent off before this returns, as a closing page needs.
   * @template Result
   * @param {IDBTransactionMode} mode
   * @param {(entries: IDBObjectStore, pieces: IDBObjectStore) => IDBRequest<Result>} work
   * @returns {Promise<Result>} The result of the request, when the transaction is complete.
   */
  async #transact(mode, work) {
    try {
      this.#database ??= await openDatabase();
      const transaction = this.#database.transaction([ENTRIES, PIECES], mode);
      const request = work(transaction.objectStore(ENTRIES), transaction.objectStore(PIECES));
      transaction.commit();
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (cause) {
      // The browser closes the database if the site's data is cleared, so it is opened afresh.
      this.#database = null;
      throw new Error(describeFailure(/** @type {Error | null} */ (cause)), { cause });
    }
  }
}

/**
 * @param {Entry} entry
 * @returns {StoredRecording}
 */
export function withoutHeader({ id, name, seconds, isFinished }) {
  return { id, name, seconds, isFinished };
}

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => {
      request.result.createObjectStore(ENTRIES, { keyPath: "id", autoIncrement: true });
      request.result.createObjectStore(PIECES);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {number} id */
function piecesOf(id) {
  return IDBKeyRange.bound([id, 0], [id, Infinity]);
}

/** @param {Error | null} error */
function describeFailure(error) {
  if (error?.name === "QuotaExceededError") {
    return "The browser's storage is full. Download and delete some recordings.";
  }
  return (
    `The browser refused to store recordings (${error?.name ?? "AbortError"}). ` +
    "Allow this site to store data, and use a window that is not private."
  );
}
