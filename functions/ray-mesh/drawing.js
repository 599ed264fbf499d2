// A mesh, with its faults, its hits, its distances or its thin walls.

/** @type {Pick<Drawing, "takes" | "shapes">} */
const ONE_SURFACE = { takes: "surface", shapes: ({ mesh }) => ({ meshes: [mesh] }) };

/** @type {Record<string, Meaning>} */
const LOCATIONS = { inside: ["hit", "inside"], boundary: ["odd", "on the boundary"], outside: ["ray", "outside"] };

DRAWINGS.intersect_ray_mesh = {
  shapes: ({ vertices, triangles }) => ({ meshes: [{ vertices, triangles }] }),
  click: MOVES_RAY,
  draw(scene, given, result) {
    /** @type {any[]} */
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
};

DRAWINGS.cast_rays_at_mesh = {
  ...ONE_SURFACE,
  question: (model) => ({ rays: [rayAt(plainestSpot(model))], distances: true }),
  click: ADDS_RAY,
  draw(scene, { rays }, result) {
    /** @type {{hits: any[], inside?: any[]}[]} */
    const results = result?.results ?? [];
    scene.faces(
      results.flatMap(({ hits }) => hits.flatMap((hit) => hit.faces)),
      ["pick", "face that is hit"],
    );
    for (const [at, ray] of rays.entries()) {
      scene.ray(ray, `ray ${at}`);
      for (const stretch of results[at]?.inside ?? []) scene.stretch(ray, stretch, ["hit", "in the material"]);
      for (const { t, point, overlap_end } of results[at]?.hits ?? []) {
        if (overlap_end) scene.stretch(ray, { start: t, end: overlap_end.t }, ["good", "slide along faces"]);
        scene.dot(point, equals("t", t), ["hit", "hit"]);
      }
    }
  },
  verdict({ results }) {
    const { distance, t } = (results.length === 1 && results[0].hits[0]) || {};
    if (distance) return `The ray first hits the mesh at a distance of ${briefly(distance)}.`;
    if (t) return `The ray first hits the mesh where t is ${figure(t)}.`;
    return raysThatHit(results, "the mesh");
  },
};

DRAWINGS.locate_points = {
  ...ONE_SURFACE,
  question: (model) => ({ points: [-0.005, 0.1].map((height) => pointAt(plainestSpot(model), height)) }),
  click: addsPoint(-0.005),
  draw(scene, { points }, result) {
    for (const [at, point] of points.entries())
      scene.dot(point, `point ${at}`, LOCATIONS[result?.locations[at]] ?? ["ray", "point"]);
  },
  verdict({ locations }) {
    const count = (/** @type {string} */ wanted) => countOf(locations, (it) => it === wanted);
    return `${count("inside")} inside, ${count("boundary")} on the boundary and ${count("outside")} outside.`;
  },
};

DRAWINGS.inspect_mesh = {
  ...ONE_SURFACE,
  question: () => ({ max_listed: 100 }),
  draw(scene, _, result) {
    if (!result) return;
    const { holes, self_intersections: crossings, duplicate_faces } = result;
    scene.faces(
      crossings.listed.flatMap((/** @type {any} */ it) => it.faces),
      ["pick", "listed face that crosses another"],
    );
    scene.faces(duplicate_faces.indices, ["odd", "listed duplicate face"]);
    for (const [at, { bounds }] of holes.listed.entries()) scene.tag([bounds.min, bounds.max], `hole ${at}`, "bad");
    for (const { point } of crossings.listed) scene.dot(point, "", ["hit", "where they meet"]);
  },
  verdict: ({ summary }) => summary,
};

DRAWINGS.closest_points = {
  ...ONE_SURFACE,
  question: (model) => ({ points: [pointAt(plainestSpot(model), 0.2)] }),
  click: addsPoint(0.2),
  draw(scene, { points }, result) {
    for (const [at, point] of points.entries()) {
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
};

/**
 * @param {any[]} items
 * @param {(item: any) => string} measure
 */
function least(items, measure) {
  return items.reduce((a, b) => (Fraction.of(measure(b)).minus(Fraction.of(measure(a))).above < 0n ? b : a));
}

DRAWINGS.measure_clearance = {
  takes: "surface",
  shapes: ({ meshes, assembly }) => ({ meshes: meshes ?? [assembly] }),
  // Until a second file is dropped, a plate beside the first.
  question: (model) => ({
    meshes: [
      {
        box_min: model.written([model.extent[0] + 0.15, 0, 0]),
        box_max: model.written(plus(model.extent, [0.2, 0, 0])),
      },
    ],
  }),
  draw(scene, _, result) {
    for (const { relation, points, distance, overlap_volume } of result?.pairs ?? []) {
      if (!points) continue;
      if (relation === "overlapping")
        scene.dot(points[0], `overlap ${briefly(overlap_volume ?? "")}`, ["bad", "overlapping"]);
      else if (relation === "touching") scene.dot(points[0], "touching", ["odd", "touching"]);
      else scene.line(points, briefly(distance), ["hit", "shortest gap"]);
    }
    scene.numbers("mesh");
  },
  verdict({ pairs }) {
    if (pairs.length === 0) return "No two meshes are within that distance.";
    const those = (/** @type {string} */ relation) => pairs.filter((/** @type {any} */ it) => it.relation === relation);
    const [overlapping, touching] = [those("overlapping"), those("touching")];
    const { meshes, relation, distance, overlap_volume } =
      overlapping[0] ?? touching[0] ?? least(pairs, (it) => it.squared_distance ?? "0");
    const amount = overlap_volume ? ` by a volume of ${briefly(overlap_volume)}` : "";
    const finding = { overlapping: `overlap${amount}`, touching: "touch" };
    const tally = ` Of ${pairs.length} pairs, ${overlapping.length} overlap and ${touching.length} touch.`;
    const words = finding[/** @type {"touching"} */ (relation)] ?? `are ${distance ? `${briefly(distance)} ` : ""}apart`;
    return `Meshes ${meshes.join(" and ")} ${words}.${pairs.length > 1 ? tally : ""}`;
  },
};

DRAWINGS.measure_thickness = {
  ...ONE_SURFACE,
  question: () => ({ max_listed: 500 }),
  draw(scene, _, result) {
    if (!result?.thinnest) return;
    /** @type {any[]} */
    const [{ point, exit_point, thickness }, thin] = [result.thinnest, result.thin_faces?.listed ?? []];
    scene.faces(
      thin.map((/** @type {any} */ it) => it.face_index),
      ["pick", "listed thin face"],
    );
    scene.line([point, exit_point], "", ["hit", ""]);
    scene.dot(point, `wall ${briefly(thickness)}`, ["hit", "thinnest sample"]);
  },
  verdict({ thinnest, median, thin_faces }, { below }) {
    if (!thinnest) return "No face has material on just one side, so there is no wall to measure.";
    const thin = thin_faces ? ` Thinner than ${below}: ${counted(thin_faces.count, "face")}.` : "";
    const where = `at face ${thinnest.face_index}; the median is ${briefly(median)}`;
    return `The thinnest wall sampled is ${briefly(thinnest.thickness)}, ${where}.${thin}`;
  },
};

DRAWINGS.find_thin_walls = {
  ...ONE_SURFACE,
  question: () => ({ below: "0.8" }),
  draw(scene, _, result) {
    for (const { kind, points, thickness } of result?.places.listed ?? []) {
      scene.line(points, "", ["hit", ""]);
      scene.dot(points[0], `${kind} ${briefly(thickness)}`, ["hit", "thinnest point of a place"]);
    }
  },
  verdict: ({ summary }) => summary,
};

DRAWINGS.section_mesh = {
  ...ONE_SURFACE,
  question: (model) => ({ z: model.written(model.center)[2], points: true }),
  draw(scene, _, result) {
    for (const { points = [], hole } of result?.loops.listed ?? [])
      for (const [at, point] of points.entries())
        scene.line([point, points[(at + 1) % points.length]], "", hole ? ["odd", "hole"] : ["hit", "outer loop"]);
  },
  verdict: ({ summary }) => summary,
};

DRAWINGS.check_motion = {
  shapes: ({ moving, fixed }) => ({ meshes: [moving, fixed] }),
  draw(scene, _, result) {
    if (result?.first_contact) scene.dot(result.first_contact.point, "first contact", ["bad", "first contact"]);
    if (result?.closest) scene.line(result.closest.points, briefly(result.closest.distance), ["hit", "least gap"]);
    scene.numbers("mesh");
  },
  verdict: ({ summary }) => summary,
};

DRAWINGS.compare_meshes = {
  shapes: ({ before, after }) => ({ meshes: [before, after] }),
  draw(scene, _, result) {
    for (const { kind, bounds } of result?.changes?.listed ?? []) scene.tag([bounds.min, bounds.max], kind, "bad");
    if (result) scene.dot(result.deviation.point, briefly(result.deviation.distance), ["hit", "furthest move"]);
    scene.alternates = true;
  },
  verdict: ({ summary }) => summary,
};

DRAWINGS.draw_mesh = {
  ...ONE_SURFACE,
  question: () => ({}),
  draw() {},
  verdict: ({ summary }) => summary,
};

DRAWINGS.export_mesh = {
  ...ONE_SURFACE,
  question: () => ({ format: "stl" }),
  draw() {},
  verdict: ({ summary }) => summary,
};
