// Shows a result: its exact strings, with a decimal beside each long one.
/* exported showResult, briefly */

/** @param {unknown} value */
function isLongNumber(value) {
  return typeof value === "string" && /^-?(\d+\/\d+|\d{16,})$/.test(value) && value.replace("-", "").length > 3;
}

/**
 * A number of a result, short enough for a sentence or a label.
 * @param {string} number
 */
function briefly(number) {
  return number.length > 14 ? `≈${Fraction.of(number).toShortDecimal()}` : number;
}

/**
 * @param {unknown} value
 * @returns {(Node | string)[]}
 */
function renderValue(value) {
  const MOST_ITEMS = 40;
  if (Array.isArray(value)) {
    const shown = value.slice(0, MOST_ITEMS).map(renderValue);
    if (value.length > MOST_ITEMS)
      shown.push([make("span", { class: "approximation" }, `and ${value.length - MOST_ITEMS} more in the JSON`)]);
    if (Array.isArray(value[0])) return shown.map((row) => make("div", {}, ...row));
    if (typeof value[0] === "object") return [make("div", { class: "items" }, ...shown.flat())];
    return ["[", ...shown.flatMap((item, at) => (at ? [", ", ...item] : item)), "]"];
  }
  if (value !== null && typeof value === "object") {
    const rows = Object.entries(value).flatMap(([key, item]) => [
      make("dt", {}, key),
      make("dd", {}, ...renderValue(item)),
    ]);
    return [make("dl", {}, ...rows)];
  }
  if (!isLongNumber(value)) return [String(value)];
  const exact = Fraction.of(value);
  const decimal = exact.toShortDecimal();
  const sign = Math.abs(exact.magnitude) < 300 && Fraction.of(decimal).minus(exact).above === 0n ? "=" : "≈";
  const digits =
    String(value).length > 40 ? make("span", { class: "clipped", tabindex: "0" }, String(value)) : String(value);
  return [digits, make("span", { class: "approximation" }, `\u00a0${sign}\u00a0${decimal}`)];
}

/**
 * @param {string} verdict
 * @param {any} [result]
 */
function showResult(verdict, result) {
  const ignored = result?.ignored_arguments;
  showText("verdict", ignored ? `${verdict} Unknown keys were ignored: ${ignored.join(", ")}.` : verdict);
  byId("result", HTMLElement).replaceChildren(...(result ? renderValue(result) : []));
  byId("raw", HTMLElement).hidden = !result;
  showText("result-json", result ? formatJson(result) : "");
}
