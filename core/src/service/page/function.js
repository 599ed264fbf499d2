// What the server says of this function, and what each function's own script adds.
/* exported FUNCTION, DRAWINGS */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} title
 * @property {string} description
 * @property {{title: string, arguments: string}[]} examples
 * @property {{properties: Record<string, object>}} inputSchema
 * @property {object} outputSchema
 */

/**
 * @typedef {object} Facts
 * @property {string} name
 * @property {Tool[]} tools
 * @property {number} maxRequestBytes
 * @property {number} timeLimitMs
 * @property {boolean} isOnLambda
 * @property {Record<"surface" | "elements", string[]>} extensions of the files that hold each
 */

/** @type {Facts} */
const FUNCTION = JSON.parse(byId("function-data", HTMLElement).textContent ?? "");

/**
 * @typedef {object} Drawing
 * @property {"surface" | "elements"} [takes] the kind of file that the tool takes
 * @property {"box" | "element"} [noun] what the drawing is made of, unless faces
 * @property {(given: any, result: any) => object} shapes the arguments of the drawing route
 * @property {(scene: Scene, given: any, result: any) => void} draw marks the question, and the result if there is one
 * @property {(result: any, given: any) => string} verdict the result in a sentence or two
 * @property {(model: Model) => object} [question] the other arguments of a first call about a new part
 * @property {{hint: string, place: (given: any, spot: Spot) => object}} [click] the arguments that a click changes
 */

/** @type {Record<string, Drawing>} Each function's own script fills this, by tool name. */
const DRAWINGS = {};
