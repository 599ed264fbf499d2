// A mesh, with its hits or its located points.

DRAWINGS.intersect_ray_mesh = {
  draw(scene, given, result) {
    /** @type {any[]} */
    const hits = result?.hits ?? [];
    const [struck, coplanar] = [new Set(hits.map((hit) => hit.face_index)), new Set(result?.coplanar_faces)];
    scene.mesh(previewMesh(given), (face) => (struck.has(face) ? "hit" : coplanar.has(face) ? "bad" : "solid"));
    scene.ray(given);
    for (const hit of hits.filter((hit, at) => hit.t !== hits[at - 1]?.t))
      scene.dot(hit.point, `t = ${briefly(hit.t)}`);
  },
  verdict({ hit_count, nearest_hit, coplanar_faces }) {
    const first = nearest_hit ? `, first at t = ${briefly(nearest_hit.t)}` : "";
    const coplanar = coplanar_faces.length ? ` It lies in the plane of ${counted(coplanar_faces.length, "face")}.` : "";
    return `The ray hits ${counted(hit_count, "face")}${first}.${coplanar}`;
  },
};

DRAWINGS.cast_rays_at_mesh = {
  draw(scene, { mesh, rays }, result) {
    /** @type {{hits: any[], inside?: any[]}[]} */
    const results = result?.results ?? [];
    const struck = new Set(results.flatMap(({ hits }) => hits.flatMap((hit) => hit.faces)));
    scene.mesh(previewMesh(mesh), (face) => (struck.has(face) ? "hit" : "solid"));
    for (const [at, ray] of rays.entries()) {
      scene.ray(ray);
      for (const stretch of results[at]?.inside ?? []) scene.stretch(ray, stretch);
      for (const { t, point, overlap_end } of results[at]?.hits ?? []) {
        if (overlap_end) scene.stretch(ray, { start: t, end: overlap_end.t });
        scene.dot(point, `t = ${briefly(t)}`);
      }
    }
  },
  verdict: ({ results }) =>
    `${results.filter((/** @type {any} */ it) => it.hit).length} of ${counted(results.length, "ray")} hit the mesh.`,
};

DRAWINGS.locate_points = {
  draw(scene, { mesh, points }, result) {
    /** @type {Record<string, Tone>} */
    const tones = { inside: "hit", boundary: "bad" };
    scene.mesh(previewMesh(mesh));
    for (const [at, point] of points.entries()) {
      const location = result?.locations[at] ?? "";
      scene.dot(point, location, tones[location] ?? "ray");
    }
  },
  verdict({ locations }) {
    const count = (/** @type {string} */ wanted) =>
      locations.filter((/** @type {string} */ it) => it === wanted).length;
    return `${count("inside")} inside, ${count("boundary")} on the boundary and ${count("outside")} outside.`;
  },
};
