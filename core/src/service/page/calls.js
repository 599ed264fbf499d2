// Calls to the function, at the addresses under this page's own.
import { FUNCTION } from "page/function.js";

/** @import { Tool } from "page/function.js" */

/** A message for the user, with the path of the argument that it is about. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} [path]
   */
  constructor(message, path) {
    super(message);
    this.path = path;
  }
}

/** No answer came, and the arguments are not to blame. */
export class Outage extends Refusal {}

/**
 * The page is at its function's prefix, with or without a last slash.
 * @param {string} route
 */
export function endpoint(route) {
  return `${location.origin}${location.pathname.replace(/\/$/, "")}/${route}`;
}

/** @param {Tool} tool */
export function toolRoute(tool) {
  return tool === FUNCTION.tools[0] ? "call" : `call/${tool.name}`;
}

/**
 * Results hold their numbers as strings, so nothing is rounded here.
 * @param {string} route
 * @param {string | Blob} body a Blob if it has files
 * @param {AbortSignal} cancelled
 * @returns {Promise<unknown>} the result; it throws a Refusal if there is none
 */
export async function post(route, body, cancelled) {
  // The function keeps its own limit. The rest is for a cold start and a slow upload.
  const seconds = Math.ceil(FUNCTION.timeLimitMs / 1000 + 10 + (body instanceof Blob ? body.size : body.length) / 1e5);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), 1000 * seconds);
  try {
    const signal = AbortSignal.any([cancelled, late.signal]);
    const headers = { "Content-Type": "application/json", ...(body instanceof Blob && { "X-Dropped-Files": "1" }) };
    const response = await fetch(endpoint(route), { method: "POST", headers, body, signal });
    const answer = await response.json().catch(() => signal.throwIfAborted());
    if (response.ok && answer) return answer;
    const Kind = response.status >= 500 || [401, 403, 429].includes(response.status) ? Outage : Refusal;
    if (answer?.error?.message) throw new Kind(answer.error.message, answer.error.path);
    const advice = response.status === 413 ? "send less" : "check your access, or try again";
    throw new Kind(`The gateway answered with status ${response.status}; ${advice}.`);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const what = late.signal.aborted ? `gave no answer in ${seconds} seconds` : "could not be reached";
    throw new Outage(`The function ${what}; check that it is running, and try again.`);
  } finally {
    clearTimeout(timer);
  }
}
