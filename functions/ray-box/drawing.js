// Boxes, with the stretch of each ray that is inside them.

/**
 * @param {any[]} boxes
 * @returns {Preview}
 */
function boxesAsMesh(boxes) {
  const SIDES = [
    [0, 2, 6, 4],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 1, 3, 2],
    [4, 5, 7, 6],
  ];
  const cornersOf = (/** @type {any} */ { box_min, box_max, transform }) =>
    Array.from({ length: 8 }, (_, corner) => {
      const local = [0, 1, 2].map((axis) => Fraction.of(((corner >> axis) & 1 ? box_max : box_min)[axis]));
      const placed = (/** @type {unknown[]} */ row) =>
        local.reduce((sum, x, at) => sum.plus(x.times(Fraction.of(row[at]))), Fraction.of(row[3]));
      return transform ? transform.slice(0, 3).map(placed) : local;
    });
  return {
    vertices: boxes.flatMap(cornersOf),
    faces: boxes.flatMap((_, box) => SIDES.map((side) => side.map((at) => 8 * box + at))),
  };
}

/**
 * @param {Scene} scene
 * @param {any} ray
 * @param {any} passage
 */
function drawPassage(scene, ray, { interval, entry_point, exit_point, single_point }) {
  scene.stretch(ray, interval);
  scene.dot(entry_point, `t = ${briefly(interval.start)}`);
  if (!single_point) scene.dot(exit_point, `t = ${briefly(interval.end)}`);
}

DRAWINGS.intersect_ray_box = {
  draw(scene, given, result) {
    scene.mesh(boxesAsMesh([{ box_min: given.box_min, box_max: given.box_max }]));
    scene.ray(given);
    if (result?.hit) drawPassage(scene, given, result);
  },
  verdict({ hit, single_point, interval }) {
    if (!hit) return "The ray misses the box.";
    if (single_point) return `The ray touches the box at one point, at t = ${briefly(interval.start)}.`;
    return `The ray is in the box from t = ${briefly(interval.start)} to t = ${briefly(interval.end)}.`;
  },
};

DRAWINGS.cast_rays_at_boxes = {
  draw(scene, { boxes, rays }, result) {
    scene.mesh(boxesAsMesh(boxes));
    for (const [at, ray] of rays.entries()) {
      scene.ray(ray);
      for (const hit of result?.results[at].hits ?? []) drawPassage(scene, ray, hit);
    }
  },
  verdict: ({ results }) =>
    `${results.filter((/** @type {any} */ it) => it.hit).length} of ${counted(results.length, "ray")} hit a box.`,
};
