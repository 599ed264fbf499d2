// JSON whose numbers keep their digits.

/** @import { Given } from "page/types.js" */

/** A JSON number, as it was written. */
export class Literal {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/**
 * @param {string} text
 * @returns {unknown} the value with each number as a Literal, or undefined if the text is not JSON
 */
export function parseJson(text) {
  const wrap = (/** @type {string} */ token) => (token.startsWith('"') ? token : `{"#literal":"${token}"}`);
  try {
    JSON.parse(text);
    const wrapped = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, wrap);
    return JSON.parse(wrapped, (_, value) => (value?.["#literal"] ? new Literal(value["#literal"]) : value));
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isObject(value) {
  return value?.constructor === Object;
}

/**
 * @param {string} text
 * @returns {Given | undefined} nothing unless it is a JSON object
 */
export function parseArguments(text) {
  const given = parseJson(text);
  return isObject(given) ? given : undefined;
}

/**
 * The value at a path like "meshes[1].unit".
 * @param {unknown} value
 * @param {string} path
 */
export function valueAt(value, path) {
  for (const step of path.match(/\w+/g) ?? [])
    value = Array.isArray(value) ? value[Number(step)] : isObject(value) ? value[step] : undefined;
  return value;
}

/**
 * @template T
 * @param {T[] | boolean | undefined} list what should be one
 */
export function listOf(list) {
  return Array.isArray(list) ? list : [];
}

/**
 * Indents objects, and keeps whatever is short on one line.
 * @param {unknown} value
 * @returns {string}
 */
export function formatJson(value, indent = "", keyLength = 0) {
  const WIDTH = 54;
  if (value instanceof Literal) return value.text;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const label = (/** @type {string} */ key) => (isList ? "" : `${JSON.stringify(key)}: `);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const parts = entries.map(([key, item]) => label(key) + formatJson(item, inner, label(key).length));
  const [open, close] = isList ? "[]" : "{}";
  const oneLine = parts.join(", ");
  if (indent && indent.length + keyLength + oneLine.length <= WIDTH - 3 && !oneLine.includes("\n"))
    return open + oneLine + close;

  /** @type {string[]} */
  const lines = [];
  for (const part of parts) {
    const last = lines.at(-1);
    const fits = isList && last !== undefined && inner.length + last.length + part.length + 3 <= WIDTH;
    lines.push(fits ? `${lines.pop()}, ${part}` : part);
  }
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}
