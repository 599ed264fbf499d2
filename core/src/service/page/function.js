// What the server says of this function.
import { byId } from "page/dom.js";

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
 * @property {boolean} isReadable whether it has readable defaults
 * @property {Record<"surface" | "elements", string[]>} extensions of the files that hold each
 */

/** @type {Facts} */
export const FUNCTION = JSON.parse(byId("function-data", HTMLElement).textContent ?? "");
