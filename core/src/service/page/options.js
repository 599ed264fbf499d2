// Controls for the common options. They hold no state of their own: each reads and edits the JSON.
import { byId, make, onTyping, refill } from "page/dom.js";
import { drawingOf } from "page/drawings.js";

import { Literal, isObject, valueAt } from "page/json.js";

/** @import { Draft } from "page/draft.js" */
/** @import { Tool } from "page/function.js" */
/** @import { Given, Joint } from "page/types.js" */

/**
 * @typedef {object} Option
 * @property {string} path
 * @property {string} label
 * @property {string} [empty] for a number or a vector: what leaving it out means
 * @property {boolean} [isVector]
 * @property {string[]} [choices] the first is the default
 * @property {string[]} [rivals] the keys that it takes the place of
 */

const PLANES = ["x", "y", "z", "plane"];

/** @type {Option[]} */
const OPTIONS = [
  { path: "density", label: "Density", empty: "1", rivals: ["mass"] },
  { path: "density_unit", label: "in", choices: ["", "g/cm3", "kg/m3"] },
  { path: "below", label: "Walls thinner than", empty: "auto" },
  { path: "gaps", label: "Gaps instead" },
  ...PLANES.slice(0, 3).map((path) => ({ path, label: `Cut at ${path}`, empty: "–", rivals: PLANES })),
  { path: "slide", label: "Slide by", empty: "x, y, z", isVector: true, rivals: ["turn"] },
  { path: "turn.degrees", label: "or turn by degrees", empty: "–", rivals: ["slide"] },
  { path: "turn.axis", label: "about the axis", empty: "x, y, z", isVector: true, rivals: ["slide"] },
  { path: "turn.point", label: "through", empty: "x, y, z", isVector: true, rivals: ["slide"] },
  { path: "joint", label: "Move the joint", choices: [] },
  { path: "to", label: "to", empty: "rad or m" },
  { path: "up", label: "Up is", empty: "or: best", isVector: true },
  { path: "degrees", label: "Steepest lean", empty: "45" },
  { path: "bed", label: "Printer", empty: "x, y, z", isVector: true },
  { path: "align", label: "Align them first" },
  { path: "thicker_than", label: "Changes over", empty: "auto" },
  { path: "quality_below", label: "Quality below", empty: "none" },
  { path: "within", label: "Within", empty: "any" },
  { path: "deeper_than", label: "Deeper than", empty: "0" },
  { path: "format", label: "Format", choices: ["stl", "3mf", "obj", "ply"] },
  { path: "max_listed", label: "List up to", empty: "some" },
  { path: "significant_digits", label: "Digits", empty: "auto" },
  { path: "mesh.scale", label: "Scale", empty: "1" },
  { path: "mesh.weld_tolerance", label: "Weld within", empty: "none" },
  { path: "union", label: "Union: overlaps count once" },
  { path: "solid", label: "Solid" },
  { path: "mesh.repair", label: "Repair" },
];

/** @param {unknown} value */
export function shown(value) {
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

/** @param {string} text */
function numberIn(text) {
  return /^(0|-?[1-9]\d*)$/.test(text) ? new Literal(text) : text || undefined;
}

/** @param {string} text */
export function vectorIn(text) {
  if (text === "best") return text;
  return text.match(/[^\s,;[\]()]+/g)?.map(numberIn);
}

/** @param {string} path */
function isOnByDefault(path) {
  return path === "union";
}

/**
 * @param {Given} given
 * @param {Option} option
 * @param {unknown} value undefined leaves it out
 * @returns {Given}
 */
function withOption(given, { path, rivals = [] }, value) {
  const [key, inner] = path.split(".");
  const others = Object.fromEntries(rivals.filter(() => value !== undefined).map((rival) => [rival, undefined]));
  if (!inner) return { ...given, ...others, [key]: value };
  const [zero, one] = [new Literal("0"), new Literal("1")];
  const fresh =
    key === "turn" ? { point: [zero, zero, zero], axis: [zero, zero, one], degrees: new Literal("360") } : {};
  const holder = given[key];
  return { ...given, ...others, [key]: { ...(isObject(holder) ? holder : fresh), [inner]: value } };
}

/**
 * @param {Option} option
 * @param {(value: unknown, isDone: boolean) => void} onValue
 */
function control({ path, label, empty, isVector, choices }, onValue) {
  if (choices) {
    const options = choices.map((value) => make("option", { value }, value || "any unit"));
    const select = make("select", { name: path }, ...options);
    select.addEventListener("change", () => onValue(select.value || undefined, true));
    return make("label", {}, label, select);
  }
  if (!empty) {
    const box = make("input", { type: "checkbox", name: path, autocomplete: "off" });
    box.addEventListener("change", () => onValue(box.checked === isOnByDefault(path) ? undefined : box.checked, true));
    return make("label", {}, box, label);
  }
  const attributes = { type: "text", name: path, placeholder: empty, autocomplete: "off" };
  const input = make("input", { ...attributes, class: isVector ? "vector" : "" });
  onTyping(input, (text, isDone) => onValue((isVector ? vectorIn : numberIn)(text.trim()), isDone));
  return make("label", {}, label, input);
}

/**
 * The end of a joint's travel that is further from where it stands.
 * @param {Joint} joint
 * @param {unknown} posed its value, if the user has set one
 */
export function farEndOf({ limits, is_turn, value }, posed = value) {
  const [low, high] = limits ?? [Number(posed), Number(posed) + (is_turn ? 6.28 : 1)];
  return String(high - Number(posed) >= Number(posed) - low ? high : low);
}

/**
 * @param {Tool} tool
 * @param {Draft} draft
 * @param {() => Joint[]} joints of the robot that it asks about
 * @param {(given: Given, isDone: boolean) => void} onChange it comes for each key that is typed, and once they are done
 */
export function showOptions(tool, draft, joints, onChange) {
  const applies = (/** @type {Option} */ { path }) =>
    path.split(".")[0] in tool.inputSchema.properties &&
    (!path.startsWith("mesh.") || drawingOf(tool).takes === "surface");
  const controls = OPTIONS.filter(applies).map((option) =>
    control(option, (value, isDone) => {
      const given = withOption(draft.given ?? {}, option, value);
      const joint = option.path === "joint" && joints().find(({ name }) => name === value);
      if (joint) given.to = farEndOf(joint, given.assembly?.joints?.[joint.name]);
      draft.noteTyped([option.path.split(".")[0]]);
      onChange(given, isDone);
    }),
  );
  refill(byId("options", HTMLElement), controls);
}

/**
 * @param {Given | undefined} given
 * @param {Joint[]} joints
 */
export function syncOptions(given, joints) {
  const holder = byId("options", HTMLElement);
  const names = joints.length ? joints.map((it) => it.name) : [shown(given?.joint)];
  const chooser = holder.querySelector('[name="joint"]');
  if (chooser && chooser.textContent !== names.join(""))
    chooser.replaceChildren(...names.map((it) => make("option", {}, it)));
  for (const input of [...holder.querySelectorAll("input"), ...holder.querySelectorAll("select")]) {
    const value = valueAt(given, input.name);
    if (input.parentElement)
      input.parentElement.hidden = (given?.assembly ? /^(slide|turn)/ : /^(joint|to)$/).test(input.name);
    input.disabled = !given || (input.name.startsWith("mesh.") && !isObject(given.mesh));
    if (input instanceof HTMLInputElement && input.type === "checkbox")
      input.checked = (value ?? isOnByDefault(input.name)) === true;
    else if (input !== document.activeElement) input.value = shown(value);
  }
}
