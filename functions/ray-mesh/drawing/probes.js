// Rays and points, with where they meet a mesh.
import { ONE_SURFACE, define } from "page/drawings.js";

import { ADDS_RAY, MOVES_RAY, addsPoint, latestFirst, plainestSpot, pointAt, rayAt } from "page/view/aim.js";
import { briefly, countOf, counted, equals, figure, inUnit, least, raysThatHit, roughly } from "page/words.js";

/** @import { Meaning } from "page/view/scene.js" */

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
    for (const [at, ray] of latestFirst(rays)) {
      scene.ray(ray, `ray ${at}`);
      for (const stretch of results[at]?.inside ?? [])
        scene.stretch(
          ray,
          stretch,
          ["hit", "in the material"],
          stretch.length && `${inUnit(roughly(stretch.length), result)} inside`,
        );
      for (const { t, point, overlap_end } of results[at]?.hits ?? []) {
        if (overlap_end) scene.stretch(ray, { start: t, end: overlap_end.t }, ["good", "slide along faces"]);
        scene.dot(point, equals("t", t), ["hit", "hit"]);
      }
    }
  },
  verdict(result, { solid, distances }) {
    const { results } = result;
    const last = results.at(-1);
    const [{ distance = "", t = "" } = {}, stretch] = [last?.hits[0], last?.inside?.[0]?.length];
    const where = distance ? `at a distance of ${inUnit(briefly(distance), result)}` : t && `where t is ${figure(t)}`;
    const reason = distances && !solid ? ". For a thickness, tick Solid, and Repair too if the mesh is open" : "";
    const through = stretch ? `, and runs ${inUnit(briefly(stretch), result)} through material` : reason;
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
    for (const [at, point] of latestFirst(points))
      scene.dot(point, `point ${at}`, LOCATIONS[result?.locations[at] ?? ""] ?? ["ray", "point"]);
  },
  verdict({ locations }) {
    const count = (/** @type {string} */ wanted) => countOf(locations, (it) => it === wanted);
    return `${count("inside")} inside, ${count("boundary")} on the boundary and ${count("outside")} outside.`;
  },
});

define("closest_points", {
  ...ONE_SURFACE,
  question: (model) => ({ points: [pointAt(plainestSpot(model), 0.2)] }),
  click: addsPoint(0.2),
  draw(scene, { points }, result) {
    for (const [at, point] of latestFirst(points)) {
      const nearest = result?.results[at];
      if (nearest)
        scene.line([point, nearest.point], inUnit(roughly(nearest.distance), result), ["hit", "shortest way"]);
      if (nearest) scene.dot(nearest.point, "", ["hit", "closest point"]);
      scene.dot(point, `point ${at}`, ["ray", "given point"]);
    }
  },
  verdict(result) {
    const { results } = result;
    if (results.length === 0) return "There are no points.";
    const { distance, face_index, location } = least(results, (it) => it.squared_distance);
    const subject = results.length === 1 ? "The point" : `The nearest of ${counted(results.length, "point")}`;
    const side = location ? `, ${LOCATIONS[location][1]}` : "";
    return `${subject} is ${inUnit(briefly(distance), result)} from the mesh, at face ${face_index}${side}.`;
  },
});
