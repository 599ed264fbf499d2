// How each tool is asked and drawn. Each function's own drawing defines its tools here.

/** @import { Tool } from "page/function.js" */
/** @import { Given, Result, Results } from "page/types.js" */
/** @import { Spot } from "page/view/aim.js" */
/** @import { Model } from "page/view/model.js" */
/** @import { Scene } from "page/view/scene.js" */

/**
 * @template [R=Result]
 * @typedef {object} Drawing
 * @property {"surface" | "elements"} [takes] the kind of file that the tool takes
 * @property {[string, string]} [pair] the keys of its meshes, if it takes two
 * @property {"box" | "element"} [noun] what the drawing is made of, unless faces
 * @property {(given: Given, result: R | undefined) => object} shapes the arguments of the drawing route
 * @property {(given: Given) => Given} [needs] the arguments to change, if the drawing needs more than was asked
 * @property {(scene: Scene, given: Given, result: R | undefined) => void} draw marks the question, and any result
 * @property {(result: R, given: Given) => string} verdict the result in a sentence or two
 * @property {(model: Model, fileCount: number) => Given} [question] the other arguments of a first call about new files
 * @property {{hint: string, place: (given: Given, spot: Spot) => Given}} [click] the arguments that a click changes
 */

/** @type {Map<string, object>} */
const DRAWINGS = new Map();

/**
 * @template {keyof Results} Name
 * @param {Name} name
 * @param {Drawing<Results[Name] & Result>} drawing
 */
export function define(name, drawing) {
  DRAWINGS.set(name, drawing);
}

/** @param {Tool} tool */
export function drawingOf({ name }) {
  return /** @type {Drawing} */ (DRAWINGS.get(name));
}

/** @type {Pick<Drawing<unknown>, "takes" | "shapes">} What the tools for one mesh have in common. */
export const ONE_SURFACE = { takes: "surface", shapes: ({ mesh }) => ({ meshes: [mesh] }) };
