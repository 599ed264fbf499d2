// Fewer triangles in place of a large model's, for as long as the view moves.
import { Model } from "page/view/model.js";

/** @import { Camera } from "page/view/camera.js" */

export class Sketch {
  /** Along the longest side. */
  static #CELLS = 80;
  static #LEAST_TRIANGLES = 50000;
  /** In pixels. Closer in, the cells would show. */
  static #LARGEST_CELL = 16;
  /** @type {WeakMap<Model, Uint32Array>} */
  static #made = new WeakMap();

  /**
   * Four numbers for each triangle: the model's own that it stands for, and where three corners are among its floats.
   * @param {Model} model
   * @param {Camera} camera
   * @returns {Uint32Array | undefined} nothing if the whole model should be drawn
   */
  static of(model, camera) {
    if (model.length < Sketch.#LEAST_TRIANGLES || camera.scale > Sketch.#LARGEST_CELL * Sketch.#CELLS) return undefined;
    if (!Sketch.#made.has(model)) Sketch.#made.set(model, Sketch.#clustered(model));
    return Sketch.#made.get(model);
  }

  /**
   * All corners in one cell of a grid become the first of them, and the triangles that this collapses go.
   * @param {Model} model
   */
  static #clustered({ length, floats }) {
    const side = Sketch.#CELLS + 1;
    const firsts = new Int32Array(side ** 3).fill(-1);
    const kept = [];
    const step = (/** @type {number} */ at) => Math.round(floats[at] * Sketch.#CELLS);
    const merged = (/** @type {number} */ at) => {
      const cell = (step(at) * side + step(at + 1)) * side + step(at + 2);
      if (firsts[cell] < 0) firsts[cell] = at;
      return firsts[cell];
    };
    for (let triangle = 0, at = 0; triangle < length; triangle++, at += Model.WORDS) {
      const a = merged(at);
      const b = merged(at + 3);
      const c = merged(at + 6);
      if (a !== b && b !== c && c !== a) kept.push(triangle, a, b, c);
    }
    return Uint32Array.from(kept);
  }
}
