// Shows a result: its warnings and repairs, and then every value.
import { withLinks } from "page/advice.js";
import { byId, make, showText } from "page/dom.js";
import { fileNameOf } from "page/files.js";
import { formatJson } from "page/json.js";
import { bytesOf, download, fileStem } from "page/saving.js";
import { briefly, counted, describeRepairs } from "page/words.js";

/** @import { Part } from "page/shelf.js" */
/** @import { Given, Result } from "page/types.js" */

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

/**
 * A file or a picture in the result can be saved.
 * @param {Result} result
 * @param {Given} given
 */
function showProduct({ base64, png_base64 }, given) {
  const picture = png_base64 ? [make("img", { src: `data:image/png;base64,${png_base64}`, alt: "The picture" })] : [];
  byId("product", HTMLElement).replaceChildren(...picture);
  const [contents, extension] = [base64 ?? png_base64, png_base64 ? "png" : String(given.format).toLowerCase()];
  const save = byId("save", HTMLElement);
  save.hidden = !contents;
  save.textContent = `Save ${extension.toUpperCase()}`;
  save.onclick = () => download(`${fileStem(fileNameOf(given.mesh))}.${extension}`, bytesOf(contents ?? ""));
}

/**
 * @param {string} verdict
 * @param {Result} [result]
 * @param {Given} [given]
 * @param {Part} [part] the file that it is about, if there is just one
 */
export function showResult(verdict, result, given = {}, part = undefined) {
  const { warnings = [], repairs, skipped_cells } = result ?? {};
  const doubts = [
    ...warnings.map(({ code, message }) => `Warning (${code}): ${message}.`),
    ...(skipped_cells ? [`The file's ${counted(skipped_cells, "other solid cell")} are left out.`] : []),
  ];
  const warning = doubts.map((doubt) => make("span", { class: "doubt" }, " ", ...withLinks(doubt)));
  const repaired = repairs
    ? [make("span", { class: "note" }, ` ${describeRepairs({ ...result, repairs }, part)}`)]
    : [];
  byId("verdict", HTMLElement).replaceChildren(...(result ? withLinks(verdict) : [verdict]), ...warning, ...repaired);
  const values = Object.entries(result ?? {}).filter(([key]) => !key.endsWith("base64"));
  byId("result", HTMLElement).replaceChildren(...(result ? renderValue(Object.fromEntries(values)) : []));
  byId("outcome", HTMLElement).classList.toggle("empty", !result);
  showText("result-json", result ? formatJson(result) : "");
  showProduct(result ?? {}, given);
}

byId("download", HTMLElement).addEventListener("click", () =>
  download(`${byId("outcome", HTMLElement).dataset.tool}.json`, `${byId("result-json", HTMLElement).textContent}\n`),
);
