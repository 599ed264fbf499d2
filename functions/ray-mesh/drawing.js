// A mesh, with its faults, its hits, its distances or its thin walls.
import { define } from "page/drawings.js";
import { fileNameOf } from "page/files.js";
import { listOf, valueAt } from "page/json.js";
import { Fraction } from "page/numbers.js";
import { ADDS_RAY, MOVES_RAY, addsPoint, plainestSpot, pointAt, rayAt } from "page/view/aim.js";
import { exactPoint } from "page/view/model.js";
import { dot, minus, normalized, plus, times } from "page/view/vector.js";
import { briefly, countOf, counted, equals, figure, least, raysThatHit, roughly } from "page/words.js";

/** @import { Drawing } from "page/drawings.js" */
/** @import { Given, Loop, Pair } from "page/types.js" */
/** @import { Model } from "page/view/model.js" */
/** @import { Meaning, Slider } from "page/view/scene.js" */

/** @type {Pick<Drawing<unknown>, "takes" | "shapes">} */
const ONE_SURFACE = { takes: "surface", shapes: ({ mesh }) => ({ meshes: [mesh] }) };

/** @type {Record<string, Meaning>} */
const LOCATIONS = { inside: ["hit", "inside"], boundary: ["odd", "on the boundary"], outside: ["ray", "outside"] };

define("intersect_ray_mesh", {
  shapes: ({ vertices, triangles }) => ({ meshes: [{ vertices, triangles }] }),
  click: MOVES_RAY,
  draw(scene, given, result) {
    const hits = result?.hits ?? [];
    scene.faces(
      hits.map((hit) => hit.face_index),
      ["pick", "face that is hit"],
    );
    scene.faces(result?.coplanar_faces ?? [], ["good", "face in the ray's plane"]);
    scene.ray(given);
    for (const hit of hits.filter((hit, at) => hit.t !== hits[at - 1]?.t))
      scene.dot(hit.point, equals("t", hit.t), ["hit", "hit"]);
  },
  verdict({ hit_count, nearest_hit, coplanar_faces }) {
    const first = nearest_hit ? `, first where t is ${figure(nearest_hit.t)}` : "";
    const coplanar = coplanar_faces.length ? ` It lies in the plane of ${counted(coplanar_faces.length, "face")}.` : "";
    return `The ray hits ${counted(hit_count, "face")}${first}.${coplanar}`;
  },
});

define("cast_rays_at_mesh", {
  ...ONE_SURFACE,
  question: (model) => ({ rays: [rayAt(plainestSpot(model))], distances: true, solid: model.isClosed || undefined }),
  click: ADDS_RAY,
  needs: ({ mode }) => (mode === "any" ? { mode: "nearest" } : {}),
  draw(scene, { rays }, result) {
    const results = result?.results ?? [];
    scene.faces(
      results.flatMap(({ hits }) => hits.flatMap((hit) => hit.faces)),
      ["pick", "face that is hit"],
    );
    for (const [at, ray] of listOf(rays).entries()) {
      scene.ray(ray, `ray ${at}`);
      for (const stretch of results[at]?.inside ?? [])
        scene.stretch(ray, stretch, ["hit", "in the material"], stretch.length && `wall ${briefly(stretch.length)}`);
      for (const { t, point, overlap_end } of results[at]?.hits ?? []) {
        if (overlap_end) scene.stretch(ray, { start: t, end: overlap_end.t }, ["good", "slide along faces"]);
        scene.dot(point, equals("t", t), ["hit", "hit"]);
      }
    }
  },
  verdict({ results }) {
    const last = results.at(-1);
    const [{ distance = "", t = "" } = {}, wall] = [last?.hits[0], last?.inside?.[0]?.length];
    const where = distance ? `at a distance of ${briefly(distance)}` : t && `where t is ${figure(t)}`;
    const through = wall ? `, and passes through a wall of ${briefly(wall)}` : "";
    if (!where) return raysThatHit(results, "the mesh");
    if (results.length === 1) return `The ray first hits the mesh ${where}${through}.`;
    return `${raysThatHit(results, "the mesh")} The last first hits it ${where}${through}.`;
  },
});

define("locate_points", {
  ...ONE_SURFACE,
  question: (model) => ({ points: [-0.005, 0.1].map((height) => pointAt(plainestSpot(model), height)) }),
  click: addsPoint(-0.005),
  draw(scene, { points }, result) {
    for (const [at, point] of listOf(points).entries())
      scene.dot(point, `point ${at}`, LOCATIONS[result?.locations[at] ?? ""] ?? ["ray", "point"]);
  },
  verdict({ locations }) {
    const count = (/** @type {string} */ wanted) => countOf(locations, (it) => it === wanted);
    return `${count("inside")} inside, ${count("boundary")} on the boundary and ${count("outside")} outside.`;
  },
});

define("inspect_mesh", {
  ...ONE_SURFACE,
  question: () => ({ max_listed: 500 }),
  draw(scene, _, result) {
    if (!result) return;
    const { holes, self_intersections: crossings, duplicate_faces } = result;
    scene.faces(
      crossings.listed.flatMap((it) => it.faces),
      ["pick", "listed face that crosses another"],
    );
    scene.faces(duplicate_faces.indices, ["odd", "listed duplicate face"]);
    for (const [at, { bounds }] of holes.listed.entries()) {
      scene.tag([bounds.min, bounds.max], `hole ${at}`, "bad");
      scene.finding(`hole ${at}`, "bad", bounds);
    }
    for (const { point } of crossings.listed) scene.dot(point, "", ["hit", "where they meet"]);
    scene.noteIfCut(crossings, "pairs of crossing faces");
    scene.noteIfCut(holes, "holes");
  },
  verdict: ({ summary }) => summary,
});

define("closest_points", {
  ...ONE_SURFACE,
  question: (model) => ({ points: [pointAt(plainestSpot(model), 0.2)] }),
  click: addsPoint(0.2),
  draw(scene, { points }, result) {
    for (const [at, point] of listOf(points).entries()) {
      const nearest = result?.results[at];
      if (nearest) scene.line([point, nearest.point], briefly(nearest.distance), ["hit", "shortest way"]);
      if (nearest) scene.dot(nearest.point, "", ["hit", "closest point"]);
      scene.dot(point, `point ${at}`, ["ray", "given point"]);
    }
  },
  verdict({ results }) {
    if (results.length === 0) return "There are no points.";
    const { distance, face_index, location } = least(results, (it) => it.squared_distance);
    const subject = results.length === 1 ? "The point" : `The nearest of ${counted(results.length, "point")}`;
    const side = location ? `, ${LOCATIONS[location][1]}` : "";
    return `${subject} is ${briefly(distance)} from the mesh, at face ${face_index}${side}.`;
  },
});

/** @param {Pair} pair */
function namesOf({ meshes, names }) {
  const areApt = names.every(Boolean) && names[0] !== names[1];
  return areApt ? names.join(" and ") : `Meshes ${meshes.join(" and ")}`;
}

/**
 * What a mesh argument is called, if anything.
 * @param {unknown} mesh
 */
function nameOf(mesh) {
  const name = valueAt(mesh, "name");
  return typeof name === "string" ? name : fileNameOf(mesh);
}

define("measure_clearance", {
  takes: "surface",
  shapes: ({ meshes, assembly }) => ({ meshes: meshes ?? [assembly] }),
  // Until a second file is dropped, a plate beside the first.
  question: (model) => ({
    detail: "depth",
    meshes: [
      {
        name: "example plate",
        box_min: model.written([model.extent[0] + 0.15, 0, 0]),
        box_max: model.written(plus(model.extent, [0.2, 0, 0])),
      },
    ],
  }),
  needs: ({ detail, deeper_than }) => (detail === "depth" || deeper_than ? {} : { detail: "depth" }),
  draw(scene, { meshes }, result) {
    const pairs = result?.pairs ?? [];
    for (const pair of pairs) {
      const { relation, points, distance = "", overlap_bounds, deepest_point, depth } = pair;
      if (overlap_bounds && deepest_point && depth) {
        scene.frame(overlap_bounds, ["bad", "bounds of an overlap"]);
        scene.dot(deepest_point, `${roughly(depth)} deep`, ["bad", "deepest point"]);
        scene.finding(`${namesOf(pair)}: ${roughly(depth)} deep`, "bad", overlap_bounds);
      } else if (!points) continue;
      else if (distance === "0") scene.dot(points[0], relation, ["odd", "where faces meet"]);
      else if (relation === "apart" && pairs.length <= 6)
        scene.line(points, briefly(distance), ["hit", "shortest gap"]);
    }
    if (meshes) scene.numbers("mesh", listOf(meshes).map(nameOf));
  },
  verdict({ pairs }, { meshes }) {
    if (pairs.length === 0) return "No pair of meshes is left to list.";
    const those = (/** @type {string} */ relation) => pairs.filter((it) => it.relation === relation);
    const [overlapping, touching] = [those("overlapping"), those("touching")];
    const pair = overlapping[0] ?? touching[0] ?? least(pairs, (it) => it.squared_distance ?? "0");
    const { relation, distance, overlap_volume, depth } = pair;
    const amount = overlap_volume ? ` by a volume of ${briefly(overlap_volume)}` : "";
    const words = {
      overlapping: `overlap${amount}${depth ? `, and ${roughly(depth)} deep` : ""}`,
      touching: "touch",
      apart: `are ${distance ? `${briefly(distance)} ` : ""}apart`,
    };
    const names = pair.meshes.map((mesh, at) => pair.names[at] ?? nameOf(listOf(meshes)[mesh]) ?? null);
    const tally = ` Of ${pairs.length} pairs, ${overlapping.length} overlap and ${touching.length} touch.`;
    return `${namesOf({ ...pair, names })} ${words[relation]}.${pairs.length > 1 ? tally : ""}`;
  },
});

define("measure_thickness", {
  ...ONE_SURFACE,
  question: () => ({ max_listed: 500 }),
  draw(scene, _, result) {
    if (!result?.thinnest) return;
    const [{ point, exit_point, thickness }, thin] = [result.thinnest, result.thin_faces?.listed ?? []];
    scene.faces(
      thin.map((it) => it.face_index),
      ["pick", "listed thin face"],
    );
    scene.line([point, exit_point], "", ["hit", ""]);
    scene.dot(point, `wall ${briefly(thickness)}`, ["hit", "thinnest sample"]);
    scene.noteIfCut(result.thin_faces, "thin faces");
  },
  verdict({ thinnest, median, thin_faces }, { below }) {
    if (!thinnest) return "No face has material on just one side, so there is no wall to measure.";
    const thin = thin_faces ? ` Thinner than ${below}: ${counted(thin_faces.count, "face")}.` : "";
    const where = `at face ${thinnest.face_index}; the median is ${briefly(median)}`;
    return `The thinnest wall sampled is ${briefly(thinnest.thickness)}, ${where}.${thin}`;
  },
});

define("find_thin_walls", {
  takes: "surface",
  shapes: ({ mesh, below, gaps }, result) => ({ meshes: [mesh], ...(result?.thin && { thin_below: below, gaps }) }),
  // A nozzle's two lines, unless the part is plainly not in millimetres.
  question({ longest }) {
    const isOrdinary = longest.toFloat() > 4 && longest.toFloat() < 4000;
    return { below: isOrdinary ? "0.8" : longest.over(new Fraction(100n)).toShortDecimal(1), max_listed: 30 };
  },
  draw(scene, { gaps }, result) {
    scene.wholeMesh(1, ["bad", gaps ? "too narrow" : "too thin"]);
    scene.outlinesFaces = false;
    for (const [at, { kind, points, thickness, area, bounds }] of (result?.places.listed ?? []).entries()) {
      const words = `${at + 1}. ${gaps && kind === "wall" ? "gap" : kind} ${roughly(thickness)}`;
      scene.line(points, "", ["hit", ""]);
      scene.dot(points[0], words, ["hit", "thinnest point of a place"]);
      scene.finding(kind === "neck" ? words : `${words}, area ${roughly(area)}`, "bad", bounds);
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
 * It moves a plane along its normal, from one end of the model to the other.
 * @param {Model} model
 * @param {Given} given
 * @returns {Slider}
 */
function planeSlider(model, given) {
  const axis = ["x", "y", "z"].findIndex((key) => given[key] != null);
  const exact = exactPoint(given.plane?.normal ?? [0, 1, 2].map((it) => Number(it === axis)));
  const normal = normalized(exact.map((x) => x.toFloat(Math.max(...exact.map((it) => it.magnitude)))));
  const point = model.local(
    given.plane ? exactPoint(given.plane.point) : model.min.with(axis, Fraction.of(given["xyz"[axis]])),
  );
  const span = dot(normal.map(Math.abs), model.extent) || 1;
  return {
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
    scene.slider = planeSlider(scene.model, given);
    for (const loop of result?.loops.listed ?? []) {
      scene.loop(loop.points ?? [], loop.hole ? ["odd", "hole"] : ["hit", "cut material"]);
      if (loop.hole) scene.tag([loop.center, loop.center], diameters(loop), "odd");
      const words = loop.hole ? `hole ${diameters(loop)}` : `outline, area ${roughly(loop.area)}`;
      scene.finding(words, loop.hole ? "odd" : "hit", loop.bounds);
    }
    scene.noteIfCut(result?.loops, "loops");
  },
  verdict: ({ summary }) => summary,
});

/**
 * The placements that take the moving part that far along its motion.
 * @param {Given} given
 * @param {string} at
 */
function movesTo({ slide, turn }, at) {
  const share = (/** @type {unknown} */ whole, factor = at) => {
    const { above, below } = Fraction.of(whole).times(Fraction.of(factor));
    return `${above}/${below}`;
  };
  if (!turn) return [{ translate: slide?.map((it) => share(it)) }];
  const rotate = { axis: turn.axis, degrees: share(turn.degrees) };
  return [{ translate: turn.point.map((it) => share(it, "-1")) }, { rotate, translate: turn.point }];
}

define("check_motion", {
  takes: "surface",
  pair: ["moving", "fixed"],
  shapes(given, result) {
    const pose = result?.first_contact ?? result?.closest;
    return { meshes: [given.moving, given.fixed], moves: pose ? movesTo(given, pose.at) : undefined };
  },
  question: ({ longest }) => ({ slide: [0, 0, longest.toShortDecimal(1)] }),
  draw(scene, _, result) {
    const { first_contact, closest } = result ?? {};
    const pose = first_contact ?? closest;
    if (first_contact) scene.dot(first_contact.point, "first contact", ["bad", "first contact"]);
    if (closest) scene.line(closest.points, briefly(closest.distance), ["hit", "least gap"]);
    const share = pose && roughly(String(Fraction.of(pose.at).toFloat(-2)));
    scene.numbers("mesh", [pose ? `moving, at ${share}% of its way` : "moving", "fixed"]);
  },
  verdict: ({ summary }) => summary,
});

define("compare_meshes", {
  takes: "surface",
  pair: ["before", "after"],
  shapes: ({ before, after }, result) => ({ meshes: [before, after], changes: Boolean(result?.changes?.count) }),
  draw(scene, _, result) {
    const { changes, deviation } = result ?? {};
    scene.outlinesFaces = false;
    scene.alternates = !changes?.count;
    if (changes?.count) {
      scene.wholeMesh(1, ["bad", "removed"]);
      scene.wholeMesh(2, ["good", "added"]);
    }
    for (const { kind, volume, bounds } of changes?.listed ?? [])
      scene.finding(`${kind} ${roughly(volume)}`, kind === "added" ? "good" : "bad", bounds);
    if (deviation && deviation.distance !== "0")
      scene.dot(deviation.point, `moved ${roughly(deviation.distance)}`, ["hit", "furthest move"]);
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
