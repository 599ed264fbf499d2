// The user's files. One is too long to edit, so the arguments hold a marker in its place: "@part.stl".
import { Refusal } from "page/calls.js";
import { FUNCTION } from "page/function.js";
import { isObject, parseJson } from "page/json.js";
import { keep, recall } from "page/storage.js";

/** @import { MeshArgument } from "page/types.js" */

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

export class Files {
  static #MARKER = /"base64"\s*:\s*("@[^"\\]*(?:\\.[^"\\]*)*")/g;

  /** @type {Map<string, string>} Base64, by name. */
  #contents = new Map();
  /** Goes up when a marker may have come to stand for other bytes. */
  version = 0;

  /**
   * Another file of the same name gets a number, unless it has the same bytes.
   * @param {File} file
   * @returns {Promise<{format: string, base64: string}>} its `mesh` argument
   */
  async add(file) {
    const ROOM_FOR_THE_REST = 4096;
    const most = 0.75 * (FUNCTION.maxRequestBytes - ROOM_FOR_THE_REST);
    if (file.size > most) throw Files.#tooLarge(`${file.name} is`, file.size, most);
    const reader = new FileReader();
    await new Promise((resolve) => {
      reader.addEventListener("loadend", resolve);
      reader.readAsDataURL(file);
    });
    if (typeof reader.result !== "string") throw new Refusal(`${file.name} could not be read; choose it again.`);
    const base64 = reader.result.split(",")[1] ?? "";
    let name = file.name;
    for (let number = 2; (this.#held(name) ?? base64) !== base64; number++)
      name = file.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
    this.#contents.set(name, base64);
    this.version++;
    Files.#store(name, base64);
    return { format: extensionOf(name), base64: `@${name}` };
  }

  /** @param {string} name */
  remove(name) {
    this.#contents.delete(name);
    keep(`file/${name}`, undefined);
    this.version++;
  }

  /**
   * Older files make room. Bytes take less of it than base64.
   * @param {string} name
   * @param {string} base64
   */
  static #store(name, base64) {
    /** @type {string[]} */
    const stored = JSON.parse(recall("files") ?? "[]");
    const older = stored.filter((it) => it !== name);
    while (!keep(`file/${name}`, atob(base64)) && older.length) keep(`file/${older.shift()}`, undefined);
    keep("files", JSON.stringify([...older, name]));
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
   * The text between the markers, with each file's name in its place: odd entries are names.
   * @param {string} text
   */
  static pieces(text) {
    const pieces = [];
    let from = 0;
    for (const { 0: whole, 1: marker, index } of text.matchAll(Files.#MARKER)) {
      const end = index + whole.length;
      pieces.push(text.slice(from, end - marker.length + 1), String(parseJson(marker)).slice(1));
      from = end - 1;
    }
    return [...pieces, text.slice(from)];
  }

  /**
   * What to send. Text that is no JSON goes as it is, so that the error's line and column are those in the editor.
   * @param {string} text
   */
  body(text) {
    const pieces = parseJson(text) === undefined ? [text] : Files.pieces(text);
    const body = pieces.map((piece, at) => (at % 2 ? this.#base64(piece) : piece)).join("");
    if (pieces.length > 1 && body.length > FUNCTION.maxRequestBytes)
      throw Files.#tooLarge("The files come to", 0.75 * body.length, 0.75 * FUNCTION.maxRequestBytes);
    return body;
  }

  /** @param {string} name */
  #held(name) {
    const stored = this.#contents.has(name) ? undefined : recall(`file/${name}`);
    if (stored !== undefined) this.#contents.set(name, btoa(stored));
    return this.#contents.get(name);
  }

  /** @param {string} name */
  #base64(name) {
    const base64 = this.#held(name);
    if (base64 === undefined) throw new Refusal(`This tab does not hold ${name}; choose the file again.`);
    return base64;
  }
}
