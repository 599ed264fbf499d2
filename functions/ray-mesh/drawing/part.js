// One part, with its faults, its thin places or its section.
import { ONE_SURFACE, define } from "page/drawings.js";
import { Fraction } from "page/numbers.js";
import { exactPoint } from "page/view/model.js";
import { dot, minus, normalized, plus, times } from "page/view/vector.js";
import { inUnit, roughly } from "page/words.js";

/** @import { Given, Loop } from "page/types.js" */
/** @import { Scene } from "page/view/scene.js" */

define("inspect_mesh", {
  ...ONE_SURFACE,
  question: () => ({ max_listed: 500 }),
  draw(scene, _, result) {
    if (!result) return;
    const { holes, self_intersections: crossings, duplicate_faces, degenerate_faces, non_manifold_vertices } = result;
    if (result.inside_out_count) scene.backs(["odd", "inside out"]);
    scene.faces(
      crossings.listed.flatMap((it) => it.faces),
      ["pick", "listed face that crosses another"],
    );
    scene.faces(duplicate_faces.indices, ["odd", "listed duplicate face"]);
    for (const [at, { bounds }] of holes.listed.entries()) {
      scene.tag([bounds.min, bounds.max], `open border ${at + 1}`, "bad");
      scene.finding(`open border ${at + 1}`, "bad", bounds);
    }
    for (const { point } of non_manifold_vertices.listed) {
      scene.dot(point, "", ["good", "non-manifold vertex"]);
      scene.finding("non-manifold vertex", "good", { min: point, max: point });
    }
    scene.specks(degenerate_faces.indices.slice(0, 40), ["odd", "face of no area"]);
    for (const { faces, point } of crossings.listed) {
      scene.dot(point, "", ["hit", "where they meet"]);
      scene.finding(`faces ${faces.join(" and ")} meet`, "hit", { min: point, max: point });
    }
    scene.noteIfCut(crossings, "pairs of crossing faces");
    scene.noteIfCut(holes, "open borders");
  },
  verdict: ({ summary }) => summary,
});

define("find_thin_walls", {
  takes: "surface",
  shapes: ({ mesh, gaps }, result) => ({ meshes: [mesh], ...(result?.thin && { thin_below: result.below, gaps }) }),
  question: () => ({ max_listed: 100 }),
  draw(scene, { gaps }, result) {
    scene.wholeMesh(1, [
      "bad",
      `${gaps ? "narrower" : "thinner"} than ${inUnit(roughly(result?.below ?? "0"), result)}`,
    ]);
    scene.outlinesFaces = false;
    // Feather edges have no thickness to tell them apart, so they come last.
    const places = (result?.places.listed ?? []).toSorted(
      (a, b) => (Number(a.thickness) || 1e308) - (Number(b.thickness) || 1e308),
    );
    for (const [at, { kind, points, thickness, area, bounds }] of places.entries()) {
      const isThinnest = !at && thickness === result?.thinnest_wall;
      const what = `${gaps && kind === "wall" ? "gap" : kind} ${inUnit(roughly(thickness), result)}`;
      const words = isThinnest ? `${gaps ? "narrowest" : "thinnest"}: ${what}` : `${at + 1}. ${what}`;
      scene.line(points, "", ["hit", ""]);
      scene.dot(points[0], at < 6 ? words : "", ["hit", "thinnest point of a place"]);
      scene.finding(
        kind === "neck" ? words : `${words}, area ${inUnit(roughly(area), result, 2)}`,
        isThinnest ? "hit" : "bad",
        bounds,
      );
    }
    scene.noteIfCut(result?.places, "places");
  },
  verdict: ({ summary }) => summary,
});

/**
 * A round loop has one diameter, and any other its least and its greatest.
 * @param {Loop} loop
 */
function diameters({ inner_diameter, outer_diameter }) {
  const [inner, outer] = [inner_diameter, outer_diameter].map(roughly);
  return inner === outer ? `⌀ ${inner}` : `⌀ ${inner} to ${outer}`;
}

/**
 * Cuts the drawing at the plane, with a slider that moves that along its normal from one end of the model to the other.
 * @param {Scene} scene
 * @param {Given} given
 */
function showPlane(scene, given) {
  const { model } = scene;
  const axis = ["x", "y", "z"].findIndex((key) => given[key] != null);
  const exact = exactPoint(given.plane?.normal ?? [0, 1, 2].map((it) => Number(it === axis)));
  const normal = normalized(exact.map((x) => x.toFloat(Math.max(...exact.map((it) => it.magnitude)))));
  const point = model.local(
    given.plane ? exactPoint(given.plane.point) : model.min.with(axis, Fraction.of(given["xyz"[axis]])),
  );
  const span = dot(normal.map(Math.abs), model.extent) || 1;
  scene.cut = { point, normal };
  scene.slider = {
    share: 0.5 + dot(normal, minus(point, model.center)) / span,
    changesAt(share) {
      const moved = model.written(plus(model.center, times(normal, (share - 0.5) * span)));
      return given.plane ? { plane: { ...given.plane, point: moved } } : { ["xyz"[axis]]: moved[axis] };
    },
  };
}

define("section_mesh", {
  ...ONE_SURFACE,
  question: (model) => ({ z: model.written(model.center)[2], max_listed: 100 }),
  needs: ({ max_listed }) => ({ points: true, max_listed: Number(max_listed) >= 100 ? max_listed : 100 }),
  draw(scene, given, result) {
    scene.outlinesFaces = false;
    if (result) showPlane(scene, given);
    const labelled = new Set();
    for (const loop of result?.loops.listed ?? []) {
      scene.loop(loop.points ?? [], loop.hole ? ["odd", "hole"] : ["hit", "outline"]);
      if (loop.hole && labelled.size < labelled.add(diameters(loop)).size)
        scene.tag([loop.inner_center, loop.inner_center], inUnit(diameters(loop), result), "odd");
      const words = loop.hole
        ? `hole ${inUnit(diameters(loop), result)}`
        : `outline, area ${inUnit(roughly(loop.area), result, 2)}`;
      scene.finding(words, loop.hole ? "odd" : "hit", loop.bounds);
    }
    scene.noteIfCut(result?.loops, "loops");
  },
  verdict: ({ summary }) => summary,
});

define("draw_mesh", { ...ONE_SURFACE, draw() {}, verdict: ({ summary }) => summary });

define("export_mesh", {
  ...ONE_SURFACE,
  question: () => ({ format: "stl" }),
  draw() {},
  verdict: ({ summary }) => summary,
});
