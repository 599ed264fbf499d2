// Where the model's space lands on the screen. The view is parallel.
import { cross, dot, minus, normalized, plus, times } from "page/view/vector.js";

/** @import { Model } from "page/view/model.js" */
/** @import { Vector } from "page/view/vector.js" */

export class Camera {
  yaw = 0.58;
  pitch = 0.48;
  up = [0, 0, 1];
  center = [0, 0, 0];
  /** Pixels for each unit of length. */
  scale = 1;
  width = 1;
  height = 1;

  /** Right, down and away. */
  get axes() {
    const [cos, sin, level, tilt] = [this.yaw, this.pitch].flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
    const seed = Math.abs(this.up[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0];
    const east = normalized(minus(seed, times(this.up, dot(seed, this.up))));
    const frame = [east, cross(this.up, east), this.up];
    return [
      [cos, -sin, 0],
      [-sin * tilt, -cos * tilt, -level],
      [sin * level, cos * level, -tilt],
    ].map((axis) => frame.map((it, at) => times(it, axis[at])).reduce(plus));
  }

  /** Maps a point to x, y and depth in pixels, each `density` of which make one of the page's. */
  projection(density = 1) {
    const middle = [this.width / 2, this.height / 2, 0];
    const rows = this.axes.map((axis) => times(axis, this.scale * density));
    const shift = rows.map((row, at) => middle[at] * density - dot(row, this.center));
    return { rows, shift, of: (/** @type {Vector} */ point) => rows.map((row, at) => dot(row, point) + shift[at]) };
  }

  /** @param {Vector} onScreen */
  unprojected([x, y, depth]) {
    const steps = [x - this.width / 2, y - this.height / 2, depth];
    return this.axes.map((axis, at) => times(axis, steps[at] / this.scale)).reduce(plus, this.center);
  }

  /**
   * Fills the view with the model and these points.
   * @param {Model} model
   * @param {Vector[]} points
   */
  fit(model, points) {
    const [axes, low, high] = [this.axes, Array(3).fill(Infinity), Array(3).fill(-Infinity)];
    const include = (/** @type {Vector} */ point) =>
      axes.forEach((axis, at) => {
        const place = dot(axis, point);
        low[at] = Math.min(low[at], place);
        high[at] = Math.max(high[at], place);
      });
    [model.center, ...points].forEach(include);
    for (let triangle = 0; triangle < model.length; triangle++) model.corners(triangle).forEach(include);
    const [across, down] = minus(high, low).map((span) => Math.max(span, 0.2));
    this.center = axes.map((axis, at) => times(axis, (low[at] + high[at]) / 2)).reduce(plus);
    this.scale = Math.min((0.8 * this.width) / across, (0.72 * this.height) / down);
  }

  /**
   * Centres a box, with room around it.
   * @param {Vector[]} corners
   */
  closeIn([low, high]) {
    this.center = times(plus(low, high), 0.5);
    this.scale = (0.6 * Math.min(this.width, this.height)) / Math.max(Math.hypot(...minus(high, low)), 0.06);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  turn(right, down) {
    this.yaw += right / 110;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + down / 110));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.center = this.unprojected([this.width / 2 - right, this.height / 2 - down, 0]);
  }

  /**
   * Keeps one place of the screen still. The model's floats end at seven digits, and so does the zoom.
   * @param {number} factor
   * @param {number[]} place
   */
  zoom(factor, place = [this.width / 2, this.height / 2]) {
    const [x, y] = place;
    const still = this.unprojected([x, y, 0]);
    this.scale = Math.max(2, Math.min(1e7, this.scale * factor));
    this.center = plus(this.center, minus(still, this.unprojected([x, y, 0])));
  }
}

/**
 * The part of a segment that is on the screen, if any.
 * @param {Vector[]} ends
 * @param {number[]} size
 */
export function clipped([from, to], size) {
  const step = minus(to, from);
  let [first, last] = [0, 1];
  for (const axis of [0, 1]) {
    const [a, b] = [-from[axis] / step[axis], (size[axis] - from[axis]) / step[axis]];
    [first, last] = [Math.max(first, Math.min(a, b)), Math.min(last, Math.max(a, b))];
  }
  return first <= last ? [first, last].map((t) => plus(from, times(step, t))) : undefined;
}
