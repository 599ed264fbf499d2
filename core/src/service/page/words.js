// Numbers as a sentence or a label has them: the decimal first.
/* exported counted, briefly, equals, figure, countOf, raysThatHit */

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
}

/**
 * @param {any[]} items
 * @param {(item: any) => unknown} isCounted
 */
function countOf(items, isCounted) {
  return items.filter(isCounted).length;
}

/**
 * A short decimal, with "≈" before it unless it is the same number.
 * @param {string} number
 */
function briefly(number) {
  if (number.length <= 12 && !number.includes("/")) return number;
  const exact = Fraction.of(number);
  const decimal = exact.toShortDecimal();
  const isSame = exact.above === 0n || (Math.abs(exact.magnitude) < 300 && !Fraction.of(decimal).minus(exact).above);
  return isSame ? decimal : `≈${decimal}`;
}

/**
 * Like "t = 2" or "t ≈ 0.333333".
 * @param {string} name
 * @param {string} number
 */
function equals(name, number) {
  return `${name} = ${briefly(number)}`.replace("= ≈", "≈ ");
}

/**
 * The decimal, and beside it a fraction that is short enough to read.
 * @param {string} number
 */
function figure(number) {
  return number.includes("/") && number.length <= 24 ? `${briefly(number)} (${number})` : briefly(number);
}

/**
 * @param {{hit: boolean}[]} results
 * @param {string} what
 */
function raysThatHit(results, what) {
  if (results.length === 1) return `The ray ${results[0].hit ? "hits" : "does not hit"} ${what}.`;
  return `${countOf(results, (it) => it.hit).toLocaleString("en")} of ${counted(results.length, "ray")} hit ${what}.`;
}
