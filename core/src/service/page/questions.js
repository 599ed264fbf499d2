// A tool's arguments about the user's files.
import { drawingOf } from "page/drawings.js";
import { fileNameOf } from "page/files.js";
import { listOf } from "page/json.js";
import { Shelf, meshesIn, standsAlone } from "page/shelf.js";

/** @import { Draft } from "page/draft.js" */
/** @import { Tool } from "page/function.js" */
/** @import { Part } from "page/shelf.js" */
/** @import { Given, MeshArgument } from "page/types.js" */
/** @import { Model } from "page/view/model.js" */

/** Arguments that stand in for a file, or that fit only one mesh. */
const BOUND_TO_A_MESH = [
  "vertices",
  "tetrahedra",
  "values",
  "densities",
  "field",
  "meshes",
  "assembly",
  "moving",
  "fixed",
  "skip",
  "joint",
  "to",
];
/** Each of these stands in for the others. */
const ALTERNATIVES = [
  ["x", "y", "z", "plane"],
  ["slide", "turn"],
];

/**
 * The keys that name these files.
 * @param {Tool} tool
 * @param {Part[]} parts
 * @param {MeshArgument[]} partners what stands in for a second file
 * @returns {Given}
 */
function sourcesOf(tool, parts, partners) {
  const [{ pair }, meshes] = [drawingOf(tool), parts.map((part) => part.mesh)];
  if (parts.length === 1 && standsAlone(tool, parts[0])) return { assembly: { ...meshes[0], part: undefined } };
  if (pair) return { [pair[0]]: meshes[0], [pair[1]]: meshes[1] };
  if ("meshes" in tool.inputSchema.properties) return { meshes: parts.length > 1 ? meshes : [...meshes, ...partners] };
  return { mesh: meshes[0] };
}

/**
 * What the user typed stays, unless it fits only the mesh that it was typed for.
 * @param {Tool} tool
 * @param {Draft} draft
 * @param {Part[]} parts
 * @param {Model | undefined} model of the first
 * @returns {Given}
 */
export function argumentsFor(tool, draft, parts, model) {
  const given = draft.given ?? {};
  const names = meshesIn(given).map(fileNameOf);
  if (names.length > 0 && names.join() === parts.map((part) => part.name).join()) return withSettings(given, parts);
  const { meshes: partners = [], ...question } = (model && drawingOf(tool).question?.(model, parts.length)) ?? {};
  const sources = sourcesOf(tool, parts, partners);
  const rivals = (/** @type {string} */ key) => ALTERNATIVES.find((keys) => keys.includes(key)) ?? [key];
  const stays = (/** @type {string} */ key) =>
    draft.typedKeys.includes(key) &&
    !BOUND_TO_A_MESH.includes(key) &&
    !(sources.assembly && rivals(key).includes("slide"));
  const kept = Object.fromEntries(Object.entries(given).filter(([key]) => stays(key)));
  const asked = Object.entries(question).filter(([key]) => !rivals(key).some((it) => it in kept));
  return { ...sources, ...Object.fromEntries(asked), ...kept, ...sources };
}

/**
 * The same arguments, with each of these files as it is now set. Only its first mention changes.
 * @param {Given} given
 * @param {Part[]} parts
 * @returns {Given}
 */
export function withSettings(given, parts) {
  const named = [...new Set(meshesIn(given).map(fileNameOf))];
  const used = named.flatMap((name) => parts.filter((part) => part.name === name));
  const waiting = new Map(used.map(({ mesh }) => [fileNameOf(mesh), mesh]));
  const renewed = (/** @type {unknown} */ value) => {
    const mesh = waiting.get(fileNameOf(value));
    waiting.delete(fileNameOf(value));
    return mesh ?? value;
  };
  const entry = (/** @type {[string, unknown]} */ [key, value]) => [
    key,
    key === "meshes" && Array.isArray(value) ? value.map(renewed) : renewed(value),
  ];
  return Object.fromEntries(Object.entries(given).map(entry));
}

/**
 * What the user should know about the meshes that these arguments name.
 * @param {Tool} tool
 * @param {Draft} draft
 * @param {Shelf} shelf
 */
export function noticeFor(tool, { given, example }, shelf) {
  const used = shelf.usedIn(given);
  const broken = shelf.parts.filter((part) => part.isUnreadable && !used.includes(part)).map((part) => part.name);
  if (used.length > 0 && !given?.mesh && broken.length)
    return `Left out, as it cannot be read: ${broken.join(", ")}. Ask for its faults to see why.`;
  if (drawingOf(tool).pair && shelf.parts.length === 1 && example >= 0)
    return `This is an example. To ask about ${shelf.parts[0].name}, drop a second file.`;
  if (used.length === 1 && listOf(given?.meshes).some((mesh) => mesh?.name === "example plate"))
    return `${used[0].name} is measured against an example plate, until you drop a second file.`;
  return used.length > 1 ? Shelf.doubtAboutUnits(used) : undefined;
}
