// The list of the user's files, with the controls of each.
import { button, byId, make, onTyping } from "page/dom.js";
import { fileNameOf } from "page/files.js";
import { formatJson } from "page/json.js";
import { shown, vectorIn } from "page/options.js";
import { meshesIn } from "page/shelf.js";
import { UNITS } from "page/words.js";

/** @import { Part, Shelf } from "page/shelf.js" */
/** @import { Given, MeshArgument } from "page/types.js" */

/**
 * @typedef {object} ShelfHandlers
 * @property {(part: Part) => void} onChoose
 * @property {(part: Part) => void} onRaise
 * @property {(part: Part) => void} onRemove
 * @property {(part: Part, settings: MeshArgument, isDone: boolean) => void} onSet
 */

/**
 * @param {Part} part
 * @param {{isUsed: boolean, isFirst: boolean, hasOthers: boolean, isJoint: boolean}} place
 * @param {ShelfHandlers} handlers
 */
function row(part, { isUsed, isFirst, hasOthers, isJoint }, { onChoose, onRaise, onRemove, onSet }) {
  const { name, mesh, ownUnit } = part;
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
  const settings = [unit, make("label", {}, "move", offset), ...(isJoint ? [make("label", {}, repair, "repair")] : [])];

  const title = button(name, () => onChoose(part), { class: "name", title: name });
  const remove = button("✕", () => onRemove(part), { "aria-label": `Remove ${name}` });
  const cells = hasOthers || isJoint ? [title, raise, remove, make("div", {}, ...settings)] : [title, unit, remove];
  return make("li", { class: isUsed ? "used" : "" }, ...cells);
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
    parts.map(({ name, mesh, ownUnit }) => [name, mesh.unit, mesh.repair, ownUnit]),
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
  list.replaceChildren(
    ...parts.map((part, at) =>
      row(part, { isUsed: used.includes(part.name), isFirst: !at, hasOthers, isJoint }, handlers),
    ),
  );
}
