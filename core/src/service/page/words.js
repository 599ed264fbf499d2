// Numbers as a sentence or a label has them: the decimal first.
import { Fraction } from "page/numbers.js";

/** @import { Part } from "page/shelf.js" */
/** @import { Repairs, Result } from "page/types.js" */

/** @type {Record<string, string>} The short name of each. */
export const UNITS = { micron: "um", millimeter: "mm", centimeter: "cm", meter: "m", inch: "in", foot: "ft" };

/**
 * A length, or with a power an area or a volume, in the unit of its result if that has one.
 * @param {string} digits
 * @param {{unit?: string | null} | undefined} result
 */
export function inUnit(digits, result, power = 1) {
  return result?.unit ? `${digits} ${UNITS[result.unit]}${["", "²", "³"][power - 1]}` : digits;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} isCounted
 */
export function countOf(items, isCounted) {
  return items.filter(isCounted).length;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} measure
 */
export function least(items, measure) {
  return items.reduce((a, b) => (Fraction.of(measure(b)).minus(Fraction.of(measure(a))).above < 0n ? b : a));
}

/**
 * Four digits, or as many as reach the first place after the point, for a label.
 * @param {string} number
 */
export function roughly(number) {
  const exact = Fraction.of(number);
  const digits = Math.floor(Math.log10(Math.abs(exact.toFloat()))) + 2;
  return exact.toShortDecimal(digits > 4 && digits < 9 ? digits : 4);
}

/**
 * A short decimal, with "≈" before it unless it is the same number.
 * @param {string} number
 */
export function briefly(number) {
  if (number.length <= 12 && !number.includes("/")) return number;
  const exact = Fraction.of(number);
  const decimal = exact.toShortDecimal();
  const isSame = exact.above === 0n || (Math.abs(exact.magnitude) < 300 && !Fraction.of(decimal).minus(exact).above);
  return isSame ? decimal : `≈${decimal}`;
}

/**
 * Like "t = 2" or "t ≈ 0.3333".
 * @param {string} name
 * @param {string} number
 */
export function equals(name, number) {
  const short = roughly(number);
  return `${name} ${briefly(number) === short ? "=" : "≈"} ${short}`;
}

/**
 * The decimal, and beside it a fraction that is short enough to read.
 * @param {string} number
 */
export function figure(number) {
  return number.includes("/") && number.length <= 24 ? `${briefly(number)} (${number})` : briefly(number);
}

/**
 * @param {Result & {repairs: Repairs}} result
 * @param {Part} [part] the one that was repaired
 */
export function describeRepairs(result, part) {
  const { weld_tolerance, removed_faces, flipped_faces, filled_holes, filled_area } = result.repairs;
  const done = [
    weld_tolerance && `welded cracks within ${inUnit(briefly(weld_tolerance), result)}`,
    removed_faces && `removed ${counted(removed_faces, "doubled face")}`,
    flipped_faces && `turned ${counted(flipped_faces, "face")} over`,
    filled_holes && `filled ${counted(filled_holes, "hole")}, of area ${inUnit(briefly(filled_area), result, 2)}`,
  ].filter(Boolean);
  const doubt = filled_holes ? " Where a hole was curved, the result is an estimate." : "";
  const found = Number(part?.holeCount ?? filled_holes);
  const why =
    found > filled_holes
      ? "the rest were cracks or doubled faces, or lay within one flat patch"
      : "borders that touch count as one there, and each got a patch";
  const tally = found === filled_holes ? "" : ` Inspection found ${counted(found, "open border")}: ${why}.`;
  return done.length || tally
    ? `Repair ${done.join(", and ") || "closed the mesh"}.${tally}${doubt}`
    : "Repair found nothing to close or to turn. It leaves faces that cross as they are.";
}

/**
 * @param {{hit: boolean}[]} results
 * @param {string} what
 */
export function raysThatHit(results, what) {
  if (results.length === 1) return `The ray ${results[0].hit ? "hits" : "does not hit"} ${what}.`;
  return `${countOf(results, (it) => it.hit).toLocaleString("en")} of ${counted(results.length, "ray")} hit ${what}.`;
}
