// Boxes, with the stretch of each ray that is inside them.

/**
 * @param {Scene} scene
 * @param {any} ray
 * @param {any} passage
 */
function drawPassage(scene, ray, { interval, entry_point, exit_point, single_point }) {
  if (!single_point) scene.stretch(ray, interval, ["hit", "inside a box"]);
  scene.dot(entry_point, equals("t", interval.start), ["hit", "entry or exit"]);
  if (!single_point) scene.dot(exit_point, equals("t", interval.end), ["hit", "entry or exit"]);
}

DRAWINGS.intersect_ray_box = {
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
};

DRAWINGS.cast_rays_at_boxes = {
  noun: "box",
  shapes: ({ boxes }) => ({ meshes: boxes }),
  click: ADDS_RAY,
  draw(scene, { rays }, result) {
    for (const [at, ray] of rays.entries()) {
      scene.ray(ray, `ray ${at}`);
      for (const hit of result?.results[at].hits ?? []) drawPassage(scene, ray, hit);
    }
    scene.numbers("box");
  },
  verdict: ({ results }) => raysThatHit(results, "a box"),
};
