// Tetrahedra and solids, with their centres of mass and their flawed elements.
import { ONE_SURFACE, define } from "page/drawings.js";

import { addsPoint, latestFirst, plainestSpot, pointAt } from "page/view/aim.js";
import { briefly, countOf, counted, figure, inUnit, roughly } from "page/words.js";

/** @import { Point } from "page/types.js" */
/** @import { Scene } from "page/view/scene.js" */

/**
 * @param {Scene} scene
 * @param {{center_of_mass: Point | null} | undefined} result
 */
function drawCenterOfMass(scene, result) {
  if (result?.center_of_mass) scene.dot(result.center_of_mass, "centre of mass", ["hit", "centre of mass"]);
}

define("measure_tetrahedron", {
  noun: "element",
  shapes: ({ vertices }) => ({ elements: { vertices, tetrahedra: [[0, 1, 2, 3]] } }),
  draw(scene, { vertices = [] }, result) {
    scene.flawedElements("");
    [..."ABCD"].forEach((name, at) => scene.dot(vertices[at], name, ["ray", "vertex"]));
    const middle = result?.degenerate ? "vertex mean" : "centroid";
    if (result) scene.dot(result.vertex_mean, middle, ["hit", middle]);
  },
  verdict: ({ degenerate, volume, orientation }) =>
    degenerate
      ? "The four points lie exactly in one plane."
      : `The volume is ${figure(volume)}, and the orientation is ${orientation}.`,
});

define("measure_tetrahedra", {
  takes: "elements",
  noun: "element",
  shapes: ({ vertices, tetrahedra, mesh, quality_below }, result) => ({
    elements: { vertices, tetrahedra, mesh },
    quality_below,
    marked: result?.flattest ? [result.flattest.index] : [],
  }),
  question: () => ({ inspect: true }),
  needs: ({ inspect, max_listed }) => (inspect && String(max_listed) !== "0" ? {} : { inspect: true, max_listed: 1 }),
  draw(scene, { quality_below }, result) {
    scene.flawedElements(quality_below ? "element of poor quality" : "");
    const [worst] = result?.worst ?? [];
    if (worst) {
      const { negative_tetrahedra: inverted, degenerate_tetrahedra: flat } = result ?? {};
      // Those faults have colours of their own.
      if (!inverted?.count && !flat?.count) scene.faces([worst.index], ["hit", "worst element"]);
      scene.dot(worst.centroid, `worst: element ${worst.id ?? worst.index}`, ["hit", ""]);
    }
    drawCenterOfMass(scene, result);
    scene.numbers("element");
  },
  verdict(result) {
    const { volume, negative_tetrahedra, degenerate_tetrahedra, poor_tetrahedra, flattest } = result;
    const flaws = `${counted(negative_tetrahedra.count, "inverted element")} and ${counted(degenerate_tetrahedra.count, "flat one")}`;
    const poor = poor_tetrahedra ? `, and ${counted(poor_tetrahedra.count, "element")} below the limit` : "";
    const quality = flattest ? ` The least quality is ${briefly(flattest.quality)}${poor}.` : "";
    return `The volume is ${inUnit(figure(volume), result, 3)}, with ${flaws}.${quality}`;
  },
});

define("measure_solid", {
  ...ONE_SURFACE,
  question: ({ unit }) => (unit ? { density_unit: "g/cm3" } : {}),
  draw: (scene, _, result) => drawCenterOfMass(scene, result),
  verdict(result, { density, density_unit, mass: weighed }) {
    const { volume, mass, area, shell_count, mass_unit } = result;
    const start =
      density_unit && weighed == null ? `At ${density ?? 1} ${String(density_unit).replace("3", "³")}, the` : "The";
    const weight = `${start} mass is ${mass_unit ? `${roughly(mass)} ${mass_unit}` : figure(mass)}, and the volume`;
    const advice = density != null && !mass_unit ? " For grams, choose the units of the file and of the density." : "";
    const rest = `${area ? `, with an area of ${inUnit(briefly(area), result, 2)}` : ""}, in ${counted(shell_count, "shell")}`;
    return `${density == null && !mass_unit ? "The volume" : weight} is ${inUnit(figure(volume), result, 3)}${rest}.${advice}`;
  },
});

define("locate_in_tetrahedra", {
  takes: "elements",
  noun: "element",
  shapes: ({ vertices, tetrahedra, mesh }, result) => ({
    elements: { vertices, tetrahedra, mesh },
    marked: result?.results.flatMap((it) => it?.index ?? []),
  }),
  question: (model) => ({ points: [pointAt(plainestSpot(model), -0.005)] }),
  click: addsPoint(-0.005),
  draw(scene, { points }, result) {
    scene.flawedElements("element that holds a point");
    for (const [at, point] of latestFirst(points)) {
      const found = result?.results[at];
      const label = `point ${at}${found?.value ? `: ${[found.value].flat().map(roughly).join(", ")}` : ""}`;
      scene.dot(
        point,
        label,
        found
          ? ["hit", found.distance && found.distance !== "0" ? "point near an element" : "point in an element"]
          : ["ray", "point in none"],
      );
    }
    scene.numbers("element");
  },
  verdict(result) {
    const { results } = result;
    const isNear = (/** @type {{distance?: string} | null} */ found) =>
      Boolean(found?.distance && found.distance !== "0");
    const only = results.length === 1 && results[0];
    if (!only) {
      const near = countOf(results, isNear);
      return `Of ${counted(results.length, "point")}, the elements hold ${countOf(results, Boolean) - near}${near ? `, and ${near} more lie within reach` : ""}.`;
    }
    const where = isNear(only) ? `lies ${inUnit(roughly(only.distance ?? "0"), result)} outside` : "is in";
    const value = only.value ? `, and its value is ${[only.value].flat().map(figure).join(", ")}` : "";
    return `The point ${where} element ${only.id ?? only.index}${value}.`;
  },
});
