// The user's files. One is too long to edit, so the arguments hold a marker in its place: "@part.stl".
import { Refusal } from "page/calls.js";
import { FUNCTION } from "page/function.js";
import { isObject, parseJson } from "page/json.js";
import { keep, recall } from "page/storage.js";
import { discard, seal, unseal } from "page/vault.js";

/** @import { Bundle } from "page/dropping.js" */

/** @typedef {{name: string, companions: string[]}} Origin what a file and those that it names are called on disk */

/** @param {string} name */
function extensionOf(name) {
  return name.slice(name.lastIndexOf(".") + 1).toLowerCase();
}

/**
 * @param {string} name
 * @returns {"surface" | "elements" | undefined}
 */
export function kindOfFile(name) {
  return /** @type {const} */ (["surface", "elements"]).find((kind) =>
    FUNCTION.extensions[kind].includes(extensionOf(name)),
  );
}

/**
 * The file that a `mesh` argument names, by a marker or by a path.
 * @param {unknown} mesh
 */
export function fileNameOf(mesh) {
  const { base64, path } = isObject(mesh) ? mesh : {};
  if (typeof base64 === "string" && base64.startsWith("@")) return base64.slice(1);
  return typeof path === "string" ? path : undefined;
}

/**
 * The keys that a marker stands for, in pieces.
 * @template T
 * @param {T} contents
 * @param {[string, T][]} companions
 */
export function keysOfFile(contents, companions) {
  const listed = companions.flatMap(([path, inner], at) => [
    `${at ? "," : '"companions":['}{"name":${JSON.stringify(path)},"base64":"`,
    inner,
    at + 1 < companions.length ? '"}' : '"}],',
  ]);
  return [...listed, '"base64":"', contents, '"'];
}

/** A string may be shorter than a file, so long ones go in slices. */
const SLICE = 3 << 24;

/** @param {File} file */
async function base64Of(file) {
  const slices = [];
  for (let at = 0; at < file.size; at += SLICE) {
    const reader = new FileReader();
    await new Promise((resolve) => {
      reader.addEventListener("loadend", resolve);
      reader.readAsDataURL(file.slice(at, at + SLICE));
    });
    if (typeof reader.result !== "string") throw new Refusal(`${file.name} could not be read; choose it again.`);
    slices.push(new Blob([reader.result.slice(reader.result.indexOf(",") + 1)]));
  }
  return new Blob(slices);
}

/**
 * @param {Blob} first
 * @param {Blob} second
 */
async function areSame(first, second) {
  for (let at = 0; at < first.size && first.size === second.size; at += SLICE) {
    const [a, b] = await Promise.all([first, second].map((it) => it.slice(at, at + SLICE).text()));
    if (a !== b) return false;
  }
  return first.size === second.size;
}

export class Files {
  static #MARKER = /"base64"\s*:\s*("@[^"\\]*(?:\\.[^"\\]*)*")/g;

  /** @type {Map<string, Blob>} What each marker stands for, by name. A removed file stays, for Undo. */
  #contents = new Map();
  /** @type {Set<string>} */
  #removed = new Set();
  /** Goes up when a marker may have come to stand for other bytes. */
  version = 0;

  /**
   * Another file of the same name gets a number, unless it has the same bytes.
   * @param {Bundle} bundle
   * @returns {Promise<{format: string, base64: string}>} its `mesh` argument
   */
  async add({ file, companions }) {
    const ROOM_FOR_THE_REST = 4096;
    const most = 0.75 * (FUNCTION.maxRequestBytes - ROOM_FOR_THE_REST);
    const size = companions.reduce((sum, it) => sum + it.file.size, file.size);
    if (size > most) throw Files.#tooLarge(`${file.name} is`, size, most);
    /** @type {[string, Blob][]} */
    const others = await Promise.all(companions.map(async (it) => [it.path, await base64Of(it.file)]));
    const contents = new Blob(keysOfFile(await base64Of(file), others));
    let name = file.name;
    for (let number = 2; ; number++) {
      const held = await this.#held(name);
      if (!held || (await areSame(held, contents))) break;
      name = file.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
    }
    keep(`origin/${name}`, JSON.stringify({ name: file.name, companions: companions.map((it) => it.path) }));
    this.#contents.set(name, contents);
    await this.restore(name);
    return { format: extensionOf(name), base64: `@${name}` };
  }

  /** @param {string} name */
  async remove(name) {
    this.#removed.add(name);
    this.version++;
    await this.#load(name);
    if (this.#removed.has(name)) await discard(name);
  }

  /** @param {string} name */
  async restore(name) {
    const contents = this.#contents.get(name);
    this.#removed.delete(name);
    this.version++;
    if (contents) await seal(name, contents);
  }

  /**
   * @param {string} name
   * @returns {Origin}
   */
  static originOf(name) {
    return JSON.parse(recall(`origin/${name}`) ?? "null") ?? { name, companions: [] };
  }

  /**
   * @param {string} subject
   * @param {number} size
   * @param {number} most
   */
  static #tooLarge(subject, size, most) {
    const megabytes = (/** @type {number} */ bytes) => `${Number((bytes / 1e6).toPrecision(3))} MB`;
    return new Refusal(
      `${subject} ${megabytes(size)}, and one call can carry ${megabytes(most)} of files. Export a smaller format, ` +
        "such as 3MF, or put it under one of the function's mesh roots and give its name as mesh.path.",
    );
  }

  /**
   * The text between the markers and their keys, with each file's name in its place: odd entries are names.
   * @param {string} text
   */
  static pieces(text) {
    const pieces = [];
    let from = 0;
    for (const { 0: whole, 1: marker, index } of text.matchAll(Files.#MARKER)) {
      pieces.push(text.slice(from, index), String(parseJson(marker)).slice(1));
      from = index + whole.length;
    }
    return [...pieces, text.slice(from)];
  }

  /**
   * What to send. Text that is no JSON goes as it is, so that the error's line and column are those in the editor.
   * @param {string} text
   */
  async body(text) {
    const pieces = parseJson(text) === undefined ? [text] : Files.pieces(text);
    if (pieces.length === 1) return text;
    const body = new Blob(await Promise.all(pieces.map((piece, at) => (at % 2 ? this.#needed(piece) : piece))));
    if (body.size > FUNCTION.maxRequestBytes)
      throw Files.#tooLarge("The files come to", 0.75 * body.size, 0.75 * FUNCTION.maxRequestBytes);
    return body;
  }

  /** @param {string} name */
  async #held(name) {
    return this.#removed.has(name) ? undefined : this.#load(name);
  }

  /** @param {string} name */
  async #load(name) {
    const contents = this.#contents.get(name) ?? (await unseal(name));
    if (contents) this.#contents.set(name, contents);
    return contents;
  }

  /** @param {string} name */
  async #needed(name) {
    const contents = await this.#held(name);
    if (!contents) throw new Refusal(`This tab does not hold ${name}; choose the file again.`);
    return contents;
  }
}
