// Two or more parts, with their clashes, their motion or their changes.
import { define } from "page/drawings.js";
import { fileNameOf } from "page/files.js";
import { listOf, valueAt } from "page/json.js";
import { Fraction } from "page/numbers.js";
import { farEndOf } from "page/options.js";
import { plus } from "page/view/vector.js";
import { briefly, inUnit, least, roughly } from "page/words.js";

/** @import { Given, Pair } from "page/types.js" */

/**
 * Two that have one name, or none, get their indices too.
 * @param {Pair} pair
 * @param {Given} given
 */
function namesOf({ meshes, names }, given) {
  const found = meshes.map((mesh, at) => names[at] ?? nameOf(listOf(given.meshes)[mesh]));
  const called = (/** @type {string | undefined} */ name, /** @type {number} */ at) =>
    name && found[0] !== found[1] ? name : `${name ?? "mesh"} ${meshes[at]}`;
  return found.map(called).join(" and ");
}

/**
 * The deepest overlaps first, or else the greatest.
 * @param {Pair[]} pairs
 */
function worstFirst(pairs) {
  const harm = (/** @type {Pair} */ { relation, depth, overlap_volume }) =>
    relation === "overlapping" ? Fraction.of(depth ?? overlap_volume ?? 0).toFloat() : -1;
  return pairs.toSorted((a, b) => harm(b) - harm(a));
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
  shapes: ({ meshes, assembly }) => ({ meshes: meshes ?? [assembly], by_part: !meshes }),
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
  draw(scene, given, result) {
    const pairs = worstFirst(result?.pairs ?? []);
    for (const pair of pairs) {
      const { relation, points, distance = "", overlap_bounds, deepest_point, depth } = pair;
      if (relation === "overlapping" && overlap_bounds && deepest_point && depth) {
        scene.frame(overlap_bounds, ["bad", "bounds of an overlap"]);
        scene.dot(deepest_point, `${inUnit(roughly(depth), result)} deep`, ["bad", "deepest point"]);
        scene.finding(`${namesOf(pair, given)}: ${inUnit(roughly(depth), result)} deep`, "bad", overlap_bounds);
      } else if (!points) continue;
      else if (relation !== "apart") scene.dot(points[0], relation, ["odd", "where faces meet"]);
      else if (pairs.length <= 6) scene.line(points, inUnit(roughly(distance), result), ["hit", "shortest gap"]);
    }
    scene.numbers("mesh", given.meshes ? listOf(given.meshes).map(nameOf) : scene.model.partNames);
  },
  verdict(result, given) {
    const pairs = worstFirst(result.pairs);
    if (pairs.length === 0) return "No pair of meshes is left to list.";
    const those = (/** @type {string} */ relation) => pairs.filter((it) => it.relation === relation);
    const [overlapping, touching] = [those("overlapping"), those("touching")];
    const pair = overlapping[0] ?? touching[0] ?? least(pairs, (it) => it.squared_distance ?? "0");
    const { relation, distance, overlap_volume, depth } = pair;
    const amount = overlap_volume ? ` by a volume of ${inUnit(roughly(overlap_volume), result, 3)}` : "";
    const words = {
      overlapping: `overlap${amount}${depth ? `, and ${inUnit(roughly(depth), result)} deep` : ""}`,
      touching: "touch",
      apart: `are ${distance ? `${inUnit(briefly(distance), result)} ` : ""}apart`,
    };

    const tally = ` Of ${pairs.length} pairs, ${overlapping.length} overlap and ${touching.length} touch.`;
    return `${namesOf(pair, given)} ${words[relation]}.${pairs.length > 1 ? tally : ""}`;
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
    if (given.assembly) {
      // Rounded, the value at either end might pass the joint's limit.
      const value = pose?.at === "1" ? given.to : pose?.value;
      const joints = { ...given.assembly.joints, ...(pose && pose.at !== "0" && { [String(given.joint)]: value }) };
      return { meshes: [{ ...given.assembly, joints }], by_part: true };
    }
    return { meshes: [given.moving, given.fixed], moves: pose ? movesTo(given, pose.at) : undefined };
  },
  question: ({ longest, joints: [joint] }, fileCount) =>
    fileCount === 1 && joint
      ? { joint: joint.name, to: farEndOf(joint) }
      : { slide: [0, 0, longest.toShortDecimal(1)] },

  draw(scene, { assembly }, result) {
    const { first_contact, closest } = result ?? {};
    const pose = first_contact ?? closest;
    if (first_contact) scene.dot(first_contact.point, "first contact", ["bad", "first contact"]);
    if (closest) scene.line(closest.points, inUnit(roughly(closest.distance), result), ["hit", "least gap"]);
    const share = pose && roughly(String(Fraction.of(pose.at).toFloat(-2)));
    scene.numbers(
      "mesh",
      assembly ? scene.model.partNames : [pose ? `moving, at ${share}% of its way` : "moving", "fixed"],
    );
  },
  verdict: ({ summary }) => summary,
});

/**
 * Whether a film that is no change may lie all over the part, and would be painted as one.
 * @param {{transform?: unknown, tolerance?: string} | undefined} result
 */
function isBlurred(result) {
  return Boolean(result?.transform ?? result?.tolerance);
}

define("compare_meshes", {
  takes: "surface",
  pair: ["before", "after"],
  shapes: ({ before, after }, result) => ({
    meshes: [before, after],
    moves: result?.transform && [{ transform: result.transform }],
    moved: 1,
    changes: Boolean(result?.changes?.count) && !isBlurred(result),
  }),
  draw(scene, _, result) {
    const { changes, deviation } = result ?? {};
    scene.outlinesFaces = false;
    const isPainted = Boolean(changes?.count) && !isBlurred(result);
    scene.alternates = !isPainted;
    if (isPainted) {
      scene.wholeMesh(1, ["bad", "removed"]);
      scene.wholeMesh(2, ["good", "added"]);
    }
    for (const { kind, volume, bounds } of changes?.listed ?? []) {
      const tone = kind === "added" ? "good" : "bad";
      if (!isPainted) scene.frame(bounds, [tone, kind]);
      scene.finding(`${kind} ${inUnit(roughly(volume), result, 3)}`, tone, bounds);
    }
    if (deviation && deviation.distance !== "0")
      scene.dot(deviation.point, `moved ${inUnit(roughly(deviation.distance), result)}`, ["hit", "furthest move"]);
  },
  verdict: ({ summary }) => summary,
});
