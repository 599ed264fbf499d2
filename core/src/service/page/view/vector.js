// Vectors of floats, for drawing.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector) => Vector} */
export const plus = (a, b) => a.map((x, axis) => x + b[axis]);
/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => a.map((x, axis) => x - b[axis]);
/** @type {(a: Vector, factor: number) => Vector} */
export const times = (a, factor) => a.map((x) => x * factor);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => Vector} */
export const normalized = (a) => times(a, 1 / (Math.hypot(...a) || 1));
