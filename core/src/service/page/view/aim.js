// Turns a place on the drawing into a ray or a point.
import { listOf } from "page/json.js";
import { Fraction } from "page/numbers.js";
import { Camera } from "page/view/camera.js";
import { dot, minus, plus, times } from "page/view/vector.js";

/** @import { Drawing } from "page/drawings.js" */
/** @import { Model } from "page/view/model.js" */
/** @import { Vector } from "page/view/vector.js" */

/** @typedef {{model: Model, point: Vector, normal: Vector}} Spot a place, with the direction that leads away from it */

/**
 * The middle of the triangle that looks largest in the first view, among the nearer ones.
 * @param {Model} model
 * @returns {Spot}
 */
export function plainestSpot(model) {
  const toEye = times(Object.assign(new Camera(), { up: model.up }).axes[2], -1);
  let [spot, best] = [{ model, point: model.center, normal: toEye }, 0];
  for (let triangle = 0; triangle < model.length; triangle++) {
    const [point, normal] = [model.centroid(triangle), model.normal(triangle)];
    const [facing, nearness] = [dot(normal, toEye), 1 + dot(minus(point, model.center), toEye)];
    const score = model.areas[triangle] * Math.abs(facing) * nearness ** 8;
    if (score > best) [spot, best] = [{ model, point, normal: times(normal, Math.sign(facing)) }, score];
  }
  return spot;
}

/**
 * @param {Spot} spot
 * @param {number} height above the surface, in longest sides
 */
export function pointAt({ model, point, normal }, height) {
  if (height > 0) return model.written(plus(point, times(normal, height)));
  // A thin plate may end before that depth.
  const depth = Math.min(-height, model.distanceToNextFace(point, times(normal, -1)) / 2);
  return model.written(plus(point, times(normal, -depth)), depth / 10);
}

/**
 * A ray that meets the surface squarely. One along the line of sight would be drawn as a dot.
 * @param {Spot} spot
 */
export function rayAt(spot) {
  return {
    origin: pointAt(spot, Math.min(0.3, spot.model.distanceToNextFace(spot.point, spot.normal) / 2)),
    direction: spot.normal.map((x) => Fraction.of((-x).toFixed(4)).toPlaces(4)),
  };
}

/** @type {Drawing["click"]} */
export const MOVES_RAY = { hint: "Click to aim the ray.", place: (_, spot) => rayAt(spot) };

/** @type {Drawing["click"]} */
export const ADDS_RAY = {
  hint: "Click to add a ray.",
  place: ({ rays }, spot) => ({ rays: [...listOf(rays), rayAt(spot)] }),
};

/**
 * @param {number} height
 * @returns {Drawing["click"]}
 */
export function addsPoint(height) {
  return {
    hint: `Click to add a point ${height > 0 ? "above" : "just under"} the surface.`,
    place: ({ points }, spot) => ({ points: [...listOf(points), pointAt(spot, height)] }),
  };
}

/**
 * With their indices. A drawing has room for only so many labels, and the latest click needs its own.
 * @template T
 * @param {T[] | boolean | undefined} list
 */
export function latestFirst(list) {
  return [...listOf(list).entries()].reverse();
}
