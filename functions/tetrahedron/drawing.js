// Tetrahedra and solids, with their centres of mass and their flawed elements.

/**
 * @param {Scene} scene
 * @param {any} result
 */
function drawCenterOfMass(scene, result) {
  if (result?.center_of_mass) scene.dot(result.center_of_mass, "centre of mass", ["hit", "centre of mass"]);
}

DRAWINGS.measure_tetrahedron = {
  noun: "element",
  shapes: ({ vertices }) => ({ elements: { vertices, tetrahedra: [[0, 1, 2, 3]] } }),
  draw(scene, { vertices }, result) {
    scene.flawedElements("");
    [..."ABCD"].forEach((name, at) => scene.dot(vertices[at], name, ["ray", "vertex"]));
    const middle = result?.degenerate ? "vertex mean" : "centroid";
    if (result) scene.dot(result.vertex_mean, middle, ["hit", middle]);
  },
  verdict: ({ degenerate, volume, orientation }) =>
    degenerate
      ? "The four points lie exactly in one plane."
      : `The volume is ${figure(volume)}, and the orientation is ${orientation}.`,
};

DRAWINGS.measure_tetrahedra = {
  takes: "elements",
  noun: "element",
  shapes: ({ vertices, tetrahedra, mesh, quality_below }) => ({
    elements: { vertices, tetrahedra, mesh },
    quality_below,
  }),
  draw(scene, _, result) {
    scene.flawedElements("element of poor quality");
    drawCenterOfMass(scene, result);
    scene.numbers("element");
  },
  verdict({ volume, negative_tetrahedra, degenerate_tetrahedra, poor_tetrahedra, flattest }) {
    const flaws = `${counted(negative_tetrahedra.count, "inverted element")} and ${counted(degenerate_tetrahedra.count, "flat one")}`;
    const poor = poor_tetrahedra ? `, and ${counted(poor_tetrahedra.count, "element")} below the limit` : "";
    const quality = flattest ? ` The least quality is ${briefly(flattest.quality)}${poor}.` : "";
    return `The volume is ${figure(volume)}, with ${flaws}.${quality}`;
  },
};

DRAWINGS.measure_solid = {
  takes: "surface",
  shapes: ({ mesh }) => ({ meshes: [mesh] }),
  draw: (scene, _, result) => drawCenterOfMass(scene, result),
  verdict({ volume, mass, area, shell_count }, { density }) {
    const weight = `The mass is ${figure(mass)}, and the volume`;
    const rest = `${area ? `, with an area of ${briefly(area)}` : ""}, in ${counted(shell_count, "shell")}`;
    return `${density == null ? "The volume" : weight} is ${figure(volume)}${rest}.`;
  },
};

DRAWINGS.locate_in_tetrahedra = {
  takes: "elements",
  noun: "element",
  shapes: ({ vertices, tetrahedra, mesh }, result) => ({
    elements: { vertices, tetrahedra, mesh },
    marked: result?.results.flatMap((/** @type {any} */ it) => it?.index ?? []),
  }),
  question: (model) => ({ points: [pointAt(plainestSpot(model), -0.005)] }),
  click: addsPoint(-0.005),
  draw(scene, { points }, result) {
    scene.flawedElements("element that holds a point");
    for (const [at, point] of points.entries()) {
      const found = result?.results[at];
      const label = `point ${at}${found?.value ? `: ${briefly(found.value)}` : ""}`;
      scene.dot(point, label, found ? ["hit", "point in an element"] : ["ray", "point in none"]);
    }
    scene.numbers("element");
  },
  verdict({ results }) {
    const only = results.length === 1 && results[0];
    if (only)
      return `The point is in element ${only.index}${only.value ? `, and its value is ${figure(only.value)}` : ""}.`;
    return `Of ${counted(results.length, "point")}, the elements hold ${countOf(results, Boolean)}.`;
  },
};
