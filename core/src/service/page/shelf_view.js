// The list of the user's files, with the controls of each.
import { button, byId, make, onTyping, refill } from "page/dom.js";
import { fileNameOf } from "page/files.js";
import { Literal, formatJson } from "page/json.js";
import { shown, vectorIn } from "page/options.js";
import { meshesIn } from "page/shelf.js";
import { UNITS } from "page/words.js";

/** @import { Part, Shelf } from "page/shelf.js" */
/** @import { Given, Joint, MeshArgument } from "page/types.js" */

/**
 * @typedef {object} ShelfHandlers
 * @property {(part: Part) => void} onChoose
 * @property {(part: Part) => void} onRaise
 * @property {(part: Part) => void} onRemove
 * @property {(part: Part, settings: MeshArgument, isDone: boolean) => void} onSet
 */

/**
 * @param {Part} part
 * @param {ShelfHandlers["onSet"]} onSet
 */
function partChooser(part, onSet) {
  const { name, mesh, partNames = [] } = part;
  // A name takes every part that has it, so those that share one go by their indices.
  const values = partNames.map((it, at) =>
    it && partNames.lastIndexOf(it) === partNames.indexOf(it) ? it : new Literal(String(at)),
  );
  const options = partNames.map((it, at) =>
    make("option", {}, values[at] === it ? String(it) : `${it ?? "part"} (${at})`),
  );
  const select = make("select", { "aria-label": `Part of ${name}` }, make("option", {}, "all parts"), ...options);
  select.selectedIndex =
    mesh.part === undefined ? 0 : values.findIndex((it) => String(it) === String(mesh.part)) + 1 || -1;
  select.addEventListener("change", () => onSet(part, { part: values[select.selectedIndex - 1] }, true));
  return select;
}

/**
 * @param {Part} part
 * @param {Joint} joint
 * @param {ShelfHandlers["onSet"]} onSet
 */
function jointSlider(part, { name, is_turn, limits, value }, onSet) {
  const [low, high] = (limits ?? (is_turn ? [-Math.PI, Math.PI] : [-1, 1])).map(Number);
  const slider = make("input", { type: "range", min: `${low}`, max: `${high}`, step: "any", "aria-label": name });
  const reading = make("output", {});
  const read = () => {
    const at = slider.valueAsNumber;
    reading.value = is_turn ? `${Math.round((at * 180) / Math.PI)}°` : `${Number(at.toFixed(3))} m`;
    return String(Math.min(high, Math.max(low, Number(at.toFixed(4)))));
  };
  const joints = () => part.mesh.joints ?? {};
  slider.value = String(joints()[name] ?? value);
  read();
  slider.addEventListener("input", read);
  slider.addEventListener("change", () => onSet(part, { joints: { ...joints(), [name]: read() } }, true));
  return make("label", { class: "joint" }, make("span", { title: name }, name), slider, reading);
}

/**
 * @param {Part} part
 * @param {{isUsed: boolean, isFirst: boolean, hasOthers: boolean, isJoint: boolean}} place
 * @param {ShelfHandlers} handlers
 */
function row(part, { isUsed, isFirst, hasOthers, isJoint }, { onChoose, onRaise, onRemove, onSet }) {
  const { name, mesh, ownUnit, partNames = [], joints = [] } = part;
  const choices = Object.values(UNITS).map((unit) => make("option", {}, unit));
  const own = make("option", { value: "" }, ownUnit ? `${UNITS[ownUnit]}, its own` : "no unit");
  const unit = make("select", { "aria-label": `Unit of ${name}` }, own, ...choices);
  unit.value = UNITS[mesh.unit ?? ""] ?? mesh.unit ?? "";
  unit.addEventListener("change", () => onSet(part, { unit: unit.value || undefined }, true));

  const offset = make("input", {
    type: "text",
    class: "vector",
    placeholder: "0, 0, 0",
    "aria-label": `Move ${name} by`,
  });
  offset.value = shown(mesh.translate);
  onTyping(offset, (text, isDone) => onSet(part, { translate: vectorIn(text) }, isDone));

  const raise = button("↑", () => onRaise(part), { "aria-label": `Move ${name} up the list` });
  raise.disabled = isFirst;
  // A tool for one mesh has this among its options.
  const repair = make("input", { type: "checkbox" });
  repair.checked = mesh.repair === true;
  repair.addEventListener("change", () => onSet(part, { repair: repair.checked || undefined }, true));
  const basics = partNames.length > 1 && !isJoint ? [partChooser(part, onSet), unit] : [unit];
  const sliders =
    isUsed && joints.length
      ? [make("div", { class: "joints" }, ...joints.map((it) => jointSlider(part, it, onSet)))]
      : [];
  const settings = [
    ...basics,
    make("label", {}, "move", offset),
    ...(isJoint ? [make("label", {}, repair, "repair")] : []),
  ];

  const title = button(name, () => onChoose(part), { class: "name", title: name });
  const remove = button("✕", () => onRemove(part), { "aria-label": `Remove ${name}` });
  const cells =
    hasOthers || isJoint ? [title, raise, remove, make("div", {}, ...settings)] : [title, ...basics, remove];
  return make("li", { class: isUsed ? "used" : "" }, ...cells, ...sliders);
}

/**
 * @param {Shelf} shelf
 * @param {Given | undefined} given
 * @param {ShelfHandlers} handlers
 */
export function showShelf({ parts }, given, handlers) {
  const list = byId("shelf", HTMLElement);
  const used = meshesIn(given).map(fileNameOf);
  const isJoint = used.length > 0 && !given?.mesh;
  const key = formatJson([
    parts.map(({ name, mesh, ownUnit }) => [name, mesh.unit, mesh.repair, mesh.part, mesh.joints, ownUnit]),
    used,
    isJoint,
  ]);
  // Making the rows afresh would take the keyboard away from one.
  if (list.dataset.key === key) {
    for (const [at, input] of list.querySelectorAll(".vector").entries())
      if (input instanceof HTMLInputElement && input !== document.activeElement)
        input.value = shown(parts[at].mesh.translate);
    return;
  }
  list.dataset.key = key;
  const hasOthers = parts.length > 1;
  const scrolled = list.querySelector(".joints")?.scrollTop ?? 0;
  refill(
    list,
    parts.map((part, at) =>
      row(part, { isUsed: used.includes(part.name), isFirst: !at, hasOthers, isJoint }, handlers),
    ),
  );
  list.querySelector(".joints")?.scrollTo(0, scrolled);
}
