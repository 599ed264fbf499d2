// Shows a result: its warnings and repairs, and then every value.
/* exported showResult */

/**
 * A long run of digits shows its start until it is clicked or tabbed to. A fraction keeps its stroke in view.
 * @param {string} number
 */
function renderDigits(number) {
  const clip = (/** @type {string} */ digits) =>
    digits.length > 14 ? make("span", { class: "clipped" }, digits) : digits;
  const parts = number.split(/(\/)/);
  return number.length > 30
    ? make("span", { class: "long", tabindex: "0" }, ...parts.map(clip))
    : make("span", {}, number);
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
      shown.push([make("span", { class: "hint" }, `and ${value.length - MOST_ITEMS} more in the JSON`)]);
    if (Array.isArray(value[0])) return shown.map((row) => make("div", {}, ...row));
    if (typeof value[0] === "object")
      return [make("div", { class: "items" }, ...shown.map((item) => make("div", {}, ...item)))];
    return ["[", ...shown.flatMap((item, at) => (at ? [", ", ...item] : item)), "]"];
  }
  if (value !== null && typeof value === "object") {
    if ("count" in value && value.count === 0) return ["none"];
    const rows = Object.entries(value).flatMap(([key, item]) => [
      make("dt", {}, key),
      make("dd", {}, ...renderValue(item)),
    ]);
    return [make("dl", {}, ...rows)];
  }
  if (typeof value !== "string" || !/^-?(\d+\/[1-9]\d*|\d{18,})$/.test(value)) return [String(value)];
  // The style sheet puts the decimal first.
  const [exact, decimal] = [renderDigits(value), briefly(value)];
  const sign = make("span", {}, `\u00a0${decimal.startsWith("≈") ? "≈" : "="}\u00a0`);
  return [make("span", { class: "number" }, exact, sign, make("b", {}, decimal.replace("≈", "")))];
}

/** @param {any} repairs */
function describeRepairs({ weld_tolerance, removed_faces, flipped_faces, filled_holes, filled_area }) {
  const done = [
    weld_tolerance && `welded cracks within ${briefly(weld_tolerance)}`,
    removed_faces && `removed ${counted(removed_faces, "doubled face")}`,
    flipped_faces && `turned ${counted(flipped_faces, "face")} over`,
    filled_holes && `filled ${counted(filled_holes, "hole")}, of area ${briefly(filled_area)}`,
  ].filter(Boolean);
  const doubt = filled_holes ? " Where a hole was curved, the result is an estimate." : "";
  return done.length ? `Repair ${done.join(", and ")}.${doubt}` : "The mesh needed no repair.";
}

/**
 * @param {string} verdict
 * @param {any} [result]
 */
function showResult(verdict, result) {
  const { warnings = [], repairs, skipped_cells, ignored_arguments } = result ?? {};
  /** @type {string[]} */
  const doubts = [
    ...warnings.map((/** @type {any} */ { code, message }) => `Warning (${code}): ${message}.`),
    skipped_cells && `The file's ${counted(skipped_cells, "other solid cell")} are left out.`,
    ignored_arguments && `Unknown keys were ignored: ${ignored_arguments.join(", ")}.`,
  ].filter(Boolean);
  const warning = doubts.map((doubt) => make("span", { class: "doubt" }, ` ${doubt}`));
  const repaired = repairs ? [make("span", { class: "note" }, ` ${describeRepairs(repairs)}`)] : [];
  byId("verdict", HTMLElement).replaceChildren(verdict, ...warning, ...repaired);
  byId("result", HTMLElement).replaceChildren(...(result ? renderValue(result) : []));
  byId("outcome", HTMLElement).classList.toggle("empty", !result);
  showText("result-json", result ? formatJson(result) : "");
}

byId("download", HTMLElement).addEventListener("click", () => {
  const json = new Blob([`${byId("result-json", HTMLElement).textContent}\n`], { type: "application/json" });
  const href = URL.createObjectURL(json);
  make("a", { href, download: `${byId("outcome", HTMLElement).dataset.tool}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
});
