// One part, with its holes or its overhangs.
import { ONE_SURFACE, define } from "page/drawings.js";
import { exactPoint } from "page/view/model.js";
import { cross, dot, normalized, plus, times } from "page/view/vector.js";
import { inUnit, roughly } from "page/words.js";

/** @import { Hole } from "page/types.js" */
/** @import { Scene } from "page/view/scene.js" */
/** @import { Vector } from "page/view/vector.js" */

/**
 * Two unit vectors that are square to it and to each other.
 * @param {Vector} axis
 */
function across(axis) {
  const least = axis.map(Math.abs).indexOf(Math.min(...axis.map(Math.abs)));
  const first = normalized(cross(axis, [0, 0, 0].with(least, 1)));
  return [first, cross(axis, first)];
}

/**
 * @param {Scene} scene
 * @param {Hole} hole
 * @returns {Vector[]} the points of the rims that it drew
 */
function drawRims(scene, { axis, steps }) {
  const [{ model }, [first, second]] = [scene, across(axis.map(Number))];
  const turns = Array.from({ length: 33 }, (_, at) => (at * Math.PI) / 16);
  return steps.flatMap(({ diameter, ends }) =>
    ends.flatMap((end) => {
      const [center, radius] = [model.local(exactPoint(end)), Number(diameter) / model.longest.toFloat() / 2];
      const rim = turns.map((it) =>
        [times(first, radius * Math.cos(it)), times(second, radius * Math.sin(it))].reduce(plus, center),
      );
      scene.outline(rim, ["hit", "rim of a hole"]);
      return rim;
    }),
  );
}

define("find_holes", {
  ...ONE_SURFACE,
  draw(scene, _, result) {
    scene.outlinesFaces = false;
    scene.headings = ["Hole", "Diameter", "Pin", "Depth", "Kind", "At"];
    const labelled = new Set();
    for (const [at, hole] of (result?.holes.listed ?? []).entries()) {
      const { diameter, clear_diameter, depth, through, steps, ends } = hole;
      const length = (/** @type {string} */ number) => inUnit(roughly(number), result);
      const diameters = inUnit(`⌀${steps.map((it) => roughly(it.diameter)).join(" / ")}`, result);
      const place = `(${ends[0].map((it) => roughly(String(it))).join(", ")})`;
      const cells = [diameters, length(clear_diameter), length(depth), through ? "through" : "blind", place];
      scene.findingAround(String(at + 1), "hit", drawRims(scene, hole), cells);
      if (labelled.size < labelled.add(length(diameter)).size)
        scene.tag([ends[1], ends[1]], `⌀${length(diameter)}`, "hit");
    }
    scene.noteIfCut(result?.holes, "holes");
  },
  verdict: ({ summary }) => summary,
});

/**
 * Paints as the tool decides, but in floats, and stands the part on a sheet.
 * @param {Scene} scene
 * @param {Vector} up
 * @param {number} degrees
 */
function drawOnBed(scene, up, degrees) {
  const [{ model }, axes] = [scene, [...across(up), up]];
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (let triangle = 0; triangle < model.length; triangle++)
    for (const corner of model.corners(triangle))
      axes.forEach((axis, at) => {
        low[at] = Math.min(low[at], dot(axis, corner));
        high[at] = Math.max(high[at], dot(axis, corner));
      });
  const [level, least] = [low[2] + 1e-5 * Math.hypot(...model.extent), Math.sin(((degrees + 0.1) * Math.PI) / 180)];
  const isOnBed = (/** @type {number} */ triangle) => model.corners(triangle).every((it) => dot(it, up) <= level);
  scene.pick((triangle) => -dot(model.normal(triangle), up) > least && !isOnBed(triangle), ["bad", "overhang"]);
  scene.pick(isOnBed, ["good", "on the bed"]);
  const corner = (/** @type {number} */ bits) =>
    [0, 1]
      .map((at) => times(axes[at], (bits >> at) & 1 ? high[at] + 0.08 : low[at] - 0.08))
      .reduce(plus, times(up, low[2]));
  scene.outline([0, 1, 3, 2, 0].map(corner), ["ray", "the bed"]);
  scene.up = up;
  scene.isSeenFromBelow = true;
}

define("find_overhangs", {
  takes: "surface",
  shapes: ({ mesh }, result) => ({ meshes: [result ? { ...mesh, union: true } : mesh] }),
  question: () => ({ up: "best", max_listed: 30 }),
  draw(scene, { degrees }, result) {
    scene.outlinesFaces = false;
    if (!result) return;
    // Bodies of an outline may share an edge, which is no fault.
    scene.faultyEdges = [];
    scene.legend.clear();
    drawOnBed(scene, normalized(result.up.map(Number)), Number(roughly(String(degrees ?? 45))));
    for (const [at, { area, steepest_degrees, bounds }] of result.places.listed.entries())
      scene.finding(`${at + 1}. ${inUnit(roughly(area), result, 2)}, to ${roughly(steepest_degrees)}°`, "bad", bounds);
  },
  verdict: ({ summary }) => summary,
});
