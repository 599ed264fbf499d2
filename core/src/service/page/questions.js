// A tool's arguments about the user's files.
import { drawingOf } from "page/drawings.js";
import { fileNameOf } from "page/files.js";
import { listOf } from "page/json.js";
import { Shelf, meshesIn } from "page/shelf.js";

/** @import { Draft } from "page/draft.js" */
/** @import { Tool } from "page/function.js" */
/** @import { Part } from "page/shelf.js" */
/** @import { Given } from "page/types.js" */
/** @import { Model } from "page/view/model.js" */

/** Arguments that stand in for a file, or that fit only one mesh. */
const BOUND_TO_A_MESH = ["vertices", "tetrahedra", "values", "densities", "field", "meshes", "assembly", "skip"];
/** Each of these stands in for the others. */
const ALTERNATIVES = [
  ["x", "y", "z", "plane"],
  ["slide", "turn"],
];

/**
 * What the user typed stays, unless it was aimed at other files.
 * @param {Tool} tool
 * @param {Draft} draft
 * @param {Part[]} parts
 * @param {Model | undefined} model of the first
 * @returns {Given}
 */
export function argumentsFor(tool, draft, parts, model) {
  const { question: ask, pair } = drawingOf(tool);
  const given = (draft.example < 0 && draft.given) || {};
  const { meshes: partners = [], ...question } = (model && ask?.(model)) ?? {};
  const names = meshesIn(given).map(fileNameOf);
  const isSame = names.length > 0 && names.join() === parts.map((part) => part.name).join();
  const rivals = (/** @type {string} */ key) => ALTERNATIVES.find((keys) => keys.includes(key)) ?? [key];
  const isStale = (/** @type {string} */ key) =>
    BOUND_TO_A_MESH.includes(key) ||
    draft.isFromExample(key, given[key]) ||
    (names.length > 0 && rivals(key).some((it) => it in question));
  const kept = Object.fromEntries(Object.entries(given).filter(([key]) => isSame || !isStale(key)));
  const asked = Object.entries(question).filter(([key]) => !rivals(key).some((it) => it in kept));

  const meshes = parts.map((part) => part.mesh);
  /** @type {Given} */
  let sources = { mesh: meshes[0] };
  if (pair) sources = { [pair[0]]: meshes[0], [pair[1]]: meshes[1] };
  else if ("meshes" in tool.inputSchema.properties)
    sources = { meshes: parts.length > 1 ? meshes : [...meshes, ...partners] };
  return isSame ? withSettings(given, parts) : { ...sources, ...Object.fromEntries(asked), ...kept, ...sources };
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
  if (drawingOf(tool).pair && shelf.parts.length === 1 && example >= 0)
    return `This is an example. To ask about ${shelf.parts[0].name}, drop a second file.`;
  if (used.length === 1 && listOf(given?.meshes).some((mesh) => mesh?.name === "example plate"))
    return `${used[0].name} is measured against an example plate, until you drop a second file.`;
  return used.length > 1 ? Shelf.doubtAboutUnits(used) : undefined;
}
