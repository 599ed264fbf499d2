// The user's files. Each has its own unit, weld, repair and placement, which follow it from tool to tool.
import { drawingOf } from "page/drawings.js";
import { fileNameOf, kindOfFile } from "page/files.js";
import { formatJson, isObject, listOf, parseJson } from "page/json.js";
import { keep, recall } from "page/storage.js";

/** @import { Tool } from "page/function.js" */
/** @import { Given, Joint, MeshArgument, Typed } from "page/types.js" */

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {MeshArgument} mesh
 * @property {string} [ownUnit] the one that its file names
 * @property {Typed} [length] of its longest side, as the file has it
 * @property {(string | null)[]} [partNames]
 * @property {Joint[]} [joints]
 * @property {boolean} [isUnreadable]
 * @property {Typed} [holeCount] as last inspected without repair
 */

/**
 * Every mesh argument that names a file.
 * @param {Given | undefined} given
 * @returns {MeshArgument[]}
 */
export function meshesIn(given) {
  const keys = ["mesh", "assembly", "moving", "fixed", "before", "after"];
  const all = [...keys.map((key) => given?.[key]), ...listOf(given?.meshes)];
  return all.filter(isObject).filter(fileNameOf);
}

/**
 * Whether a tool for several meshes can ask about this file alone: of its parts, or of a robot's joint.
 * @param {Tool} tool
 * @param {Part} part
 */
export function standsAlone({ inputSchema: { properties } }, { partNames = [], joints = [] }) {
  return "assembly" in properties && ("joint" in properties ? joints.length > 0 : partNames.length > 1);
}

export class Shelf {
  #state = /** @type {{parts: Part[], chosen?: string, version?: string}} */ (
    parseJson(recall("shelf") ?? "") ?? { parts: [] }
  );

  /** It changes with the files, their order and the choice among them. */
  get version() {
    return this.#state.version;
  }

  get parts() {
    return this.#state.parts;
  }

  /** The one that a tool for one mesh takes. */
  get chosen() {
    return this.find(this.#state.chosen) ?? this.parts.at(-1);
  }

  /** @param {string | undefined} name */
  find(name) {
    return this.parts.find((part) => part.name === name);
  }

  /**
   * The files that some arguments name.
   * @param {Parameters<typeof meshesIn>[0]} given
   */
  usedIn(given) {
    return meshesIn(given).flatMap((mesh) => this.find(fileNameOf(mesh)) ?? []);
  }

  /**
   * Those that a tool would be given, in order.
   * @param {Tool} tool
   */
  partsFor(tool) {
    const { takes, pair } = drawingOf(tool);
    const fits = (/** @type {Part} */ { mesh, name }) =>
      takes === "surface" || (takes && kindOfFile(String(mesh.format ?? name)) === takes);
    const readable = this.parts.filter((part) => fits(part) && (!part.isUnreadable || part.mesh.repair));
    if (this.chosen?.joints?.length && standsAlone(tool, this.chosen)) return [this.chosen];
    if (pair) return readable.slice(-2);
    if ("meshes" in tool.inputSchema.properties) return readable.length ? readable : this.parts.slice(-1);
    return this.chosen && fits(this.chosen) ? [this.chosen] : [];
  }

  /**
   * Chooses a file. One that it holds already keeps its settings.
   * @param {MeshArgument} mesh
   */
  add(mesh) {
    const name = String(fileNameOf(mesh));
    const part = this.find(name) ?? { name, mesh };
    if (!this.parts.includes(part)) this.parts.push(part);
    this.choose(part);
    return part;
  }

  /** @param {Part} part */
  choose({ name }) {
    this.#save({ chosen: name, version: String(Math.random()) });
  }

  /** @param {Part} part */
  remove(part) {
    this.#save({ parts: this.parts.filter((it) => it !== part), version: String(Math.random()) });
  }

  /**
   * @param {Part} part
   * @param {number} at
   */
  restore(part, at) {
    if (!this.find(part.name)) this.parts.splice(at, 0, part);
    this.choose(part);
  }

  /** @param {Part} part */
  raise(part) {
    const at = this.parts.indexOf(part);
    this.#save({ parts: this.parts.toSpliced(at - 1, 2, part, this.parts[at - 1]), version: String(Math.random()) });
  }

  /**
   * @param {Part} part
   * @param {Partial<Part>} changes
   */
  update(part, changes) {
    Object.assign(part, changes);
    this.#save({});
  }

  /**
   * Keeps up with the settings that some arguments give its files. A file's first mention counts.
   * @param {Given | undefined} given
   */
  follow(given) {
    for (const mesh of meshesIn(given).reverse()) Object.assign(this.find(fileNameOf(mesh)) ?? {}, { mesh });
    this.#save({});
  }

  /**
   * Why their units may be mixed, if they may.
   * @param {Part[]} parts
   */
  static doubtAboutUnits(parts) {
    const hasUnit = (/** @type {Part} */ { mesh, ownUnit }) => Boolean(mesh.unit ?? ownUnit ?? mesh.scale);
    const unnamed = parts.filter((part) => !hasUnit(part) && Number(part.length) > 0);
    for (const part of unnamed) {
      const isFarFrom = (/** @type {Part} */ other) =>
        Math.abs(Math.log(Number(other.length) / Number(part.length))) >= Math.log(20);
      const other = parts.filter((it) => Number(it.length) > 0).find(isFarFrom);
      if (other)
        return `${part.name} names no unit. It is ${part.length} long, and ${other.name} ${other.length}. If they are in different units, set the unit of each.`;
    }
    return undefined;
  }

  /** @param {object} changes */
  #save(changes) {
    keep("shelf", formatJson(Object.assign(this.#state, changes)));
  }
}
