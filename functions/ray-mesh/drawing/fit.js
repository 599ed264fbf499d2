// Two or more parts, with their clashes, their motion or their changes.
import { define } from "page/drawings.js";
import { fileNameOf } from "page/files.js";
import { listOf, valueAt } from "page/json.js";
import { Fraction } from "page/numbers.js";
import { plus } from "page/view/vector.js";
import { briefly, inUnit, least, roughly } from "page/words.js";

/** @import { Given, Pair } from "page/types.js" */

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
        scene.dot(deepest_point, `${inUnit(roughly(depth), result)} deep`, ["bad", "deepest point"]);
        scene.finding(`${namesOf(pair)}: ${inUnit(roughly(depth), result)} deep`, "bad", overlap_bounds);
      } else if (!points) continue;
      else if (distance === "0") scene.dot(points[0], relation, ["odd", "where faces meet"]);
      else if (relation === "apart" && pairs.length <= 6)
        scene.line(points, inUnit(briefly(distance), result), ["hit", "shortest gap"]);
    }
    if (meshes) scene.numbers("mesh", listOf(meshes).map(nameOf));
  },
  verdict(result, { meshes }) {
    const { pairs } = result;
    if (pairs.length === 0) return "No pair of meshes is left to list.";
    const those = (/** @type {string} */ relation) => pairs.filter((it) => it.relation === relation);
    const [overlapping, touching] = [those("overlapping"), those("touching")];
    const pair = overlapping[0] ?? touching[0] ?? least(pairs, (it) => it.squared_distance ?? "0");
    const { relation, distance, overlap_volume, depth } = pair;
    const amount = overlap_volume ? ` by a volume of ${inUnit(briefly(overlap_volume), result, 3)}` : "";
    const words = {
      overlapping: `overlap${amount}${depth ? `, and ${inUnit(roughly(depth), result)} deep` : ""}`,
      touching: "touch",
      apart: `are ${distance ? `${inUnit(briefly(distance), result)} ` : ""}apart`,
    };
    const names = pair.meshes.map((mesh, at) => pair.names[at] ?? nameOf(listOf(meshes)[mesh]) ?? null);
    const tally = ` Of ${pairs.length} pairs, ${overlapping.length} overlap and ${touching.length} touch.`;
    return `${namesOf({ ...pair, names })} ${words[relation]}.${pairs.length > 1 ? tally : ""}`;
  },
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
    if (closest) scene.line(closest.points, inUnit(briefly(closest.distance), result), ["hit", "least gap"]);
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
      scene.finding(`${kind} ${inUnit(roughly(volume), result, 3)}`, kind === "added" ? "good" : "bad", bounds);
    if (deviation && deviation.distance !== "0")
      scene.dot(deviation.point, `moved ${inUnit(roughly(deviation.distance), result)}`, ["hit", "furthest move"]);
  },
  verdict: ({ summary }) => summary,
});
