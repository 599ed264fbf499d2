// Boxes, with the stretch of each ray that is inside them.
import { define } from "page/drawings.js";
import { listOf } from "page/json.js";
import { ADDS_RAY, MOVES_RAY } from "page/view/aim.js";
import { equals, figure, raysThatHit } from "page/words.js";

/** @import { Passage, RayArgument } from "page/types.js" */
/** @import { Scene } from "page/view/scene.js" */

/**
 * @param {Scene} scene
 * @param {RayArgument} ray
 * @param {Passage} passage
 */
function drawPassage(scene, ray, { interval, entry_point, exit_point, single_point }) {
  if (!single_point) scene.stretch(ray, interval, ["hit", "inside a box"]);
  scene.dot(entry_point, equals("t", interval.start), ["hit", "entry or exit"]);
  if (!single_point) scene.dot(exit_point, equals("t", interval.end), ["hit", "entry or exit"]);
}

define("intersect_ray_box", {
  noun: "box",
  shapes: ({ box_min, box_max }) => ({ meshes: [{ box_min, box_max }] }),
  click: MOVES_RAY,
  draw(scene, given, result) {
    scene.ray(given);
    if (result?.hit) drawPassage(scene, given, result);
  },
  verdict({ hit, single_point, interval }) {
    if (!hit) return "The ray misses the box.";
    if (single_point) return `The ray touches the box at one point, where t is ${figure(interval.start)}.`;
    return `The ray is in the box for t from ${figure(interval.start)} to ${figure(interval.end)}.`;
  },
});

define("cast_rays_at_boxes", {
  noun: "box",
  shapes: ({ boxes }) => ({ meshes: boxes }),
  click: ADDS_RAY,
  needs: ({ mode }) => (mode === "any" ? { mode: "nearest" } : {}),
  draw(scene, { rays }, result) {
    for (const [at, ray] of listOf(rays).entries()) {
      scene.ray(ray, `ray ${at}`);
      for (const hit of result?.results[at].hits ?? []) drawPassage(scene, ray, hit);
    }
    scene.numbers("box");
  },
  verdict: ({ results }) => raysThatHit(results, "a box"),
});
