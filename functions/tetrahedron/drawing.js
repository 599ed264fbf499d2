// Tetrahedra and solids, with their centres of mass.

/**
 * @param {unknown[][]} vertices
 * @param {unknown[][]} tetrahedra
 * @returns {Preview}
 */
function tetrahedraAsMesh(vertices, tetrahedra) {
  const FACES = [
    [0, 2, 1],
    [0, 1, 3],
    [0, 3, 2],
    [1, 2, 3],
  ];
  return {
    vertices,
    faces: tetrahedra.flatMap((cell) => FACES.map((face) => face.map((corner) => Number(cell[corner])))),
  };
}

DRAWINGS.measure_tetrahedron = {
  draw(scene, { vertices }, result) {
    const tone = result && result.orientation !== "positive" ? "bad" : "solid";
    scene.mesh(tetrahedraAsMesh(vertices, [[0, 1, 2, 3]]), () => tone);
    [..."ABCD"].forEach((name, at) => scene.dot(vertices[at], name, "ray"));
    if (result) scene.dot(result.vertex_mean, result.degenerate ? "vertex mean" : "centroid");
  },
  verdict: ({ degenerate, volume, orientation }) =>
    degenerate
      ? "The four points lie exactly in one plane."
      : `The volume is ${briefly(volume)}, and the orientation is ${orientation}.`,
};

DRAWINGS.measure_tetrahedra = {
  draw(scene, { vertices, tetrahedra }, result) {
    const faulty = new Set(
      result ? [...result.negative_tetrahedra.indices, ...result.degenerate_tetrahedra.indices] : [],
    );
    scene.mesh(tetrahedraAsMesh(vertices, tetrahedra), (face) => (faulty.has(face >> 2) ? "bad" : "solid"));
    if (result?.center_of_mass) scene.dot(result.center_of_mass, "centre of mass");
  },
  verdict: ({ volume, negative_tetrahedra, degenerate_tetrahedra }) =>
    `The volume is ${briefly(volume)}, with ${counted(negative_tetrahedra.count, "inverted element")} and ` +
    `${counted(degenerate_tetrahedra.count, "flat one")}.`,
};

DRAWINGS.measure_solid = {
  draw(scene, { mesh }, result) {
    scene.mesh(previewMesh(mesh));
    if (result?.center_of_mass) scene.dot(result.center_of_mass, "centre of mass");
  },
  verdict: ({ volume, mass, shell_count }) =>
    `The volume is ${briefly(volume)} and the mass is ${briefly(mass)}, in ${counted(shell_count, "shell")}.`,
};
