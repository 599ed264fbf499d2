// The box for the arguments, the ways to choose a file, and the refusal beside them.
import { withLinks } from "page/advice.js";
import { Outage } from "page/calls.js";
import { byId, make } from "page/dom.js";
import { chosenFiles, droppedFiles } from "page/dropping.js";
import { fileNameOf } from "page/files.js";
import { parseJson, valueAt } from "page/json.js";

/** @import { Refusal } from "page/calls.js" */
/** @import { Dropped } from "page/dropping.js" */

export class Editor {
  #input = byId("arguments", HTMLTextAreaElement);

  /** @param {{onEdit: (text: string) => void, onRun: () => void, onFiles: (files: Dropped[]) => void}} handlers */
  constructor({ onEdit, onRun, onFiles }) {
    this.#input.addEventListener("input", () => onEdit(this.#input.value));
    this.#input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onRun();
    });
    byId("run", HTMLElement).addEventListener("click", onRun);

    for (const kind of ["file", "folder"]) {
      const chooser = byId(kind, HTMLInputElement);
      byId(`choose-${kind}`, HTMLElement).addEventListener("click", () => chooser.click());
      chooser.addEventListener("change", () => {
        if (chooser.files?.length) onFiles(chosenFiles(chooser.files));
        chooser.value = "";
      });
    }
    for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      document.addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        byId("bench", HTMLElement).classList.toggle("dropping", name === "dragover");
        if (name === "drop" && event.dataTransfer.files.length) droppedFiles(event.dataTransfer).then(onFiles);
      });
    }
  }

  /** @param {string} text */
  set text(text) {
    if (text !== this.#input.value) this.#input.value = text;
  }

  /**
   * A fault in a file is placed by the file's name. An example edge waits behind the advice.
   * @param {Refusal} [refusal]
   * @returns {string} the same in one line
   */
  showRefusal(refusal) {
    const { message = "", path = "" } = refusal ?? {};
    const given = parseJson(this.#input.value);
    const isRepairable = Boolean(path) && /"repair": true|set repair/.test(message);
    const mesh = path.replace(/\.(base64|path|text)$/, "");
    const place = ((isRepairable || path.endsWith(".base64")) && fileNameOf(valueAt(given, mesh))) || path;
    const whole = message.replace(`${path}: `, path ? "" : ": ");
    const [, fault, example] = (isRepairable && /^(.*?), such as (.*)$/.exec(whole)) || [];
    const words = fault ? `${fault}. Repair can mend it, and inspect_mesh lists the faults.` : whole;
    const details = fault ? [make("details", {}, make("summary", {}, "Where"), `At ${example}`)] : [];
    const box = byId("refusal", HTMLElement);
    box.replaceChildren(...(place ? [make("code", {}, place)] : []), ...withLinks(words), ...details);
    box.normalize();
    box.classList.toggle("apart", refusal instanceof Outage);
    Object.assign(byId("remedy", HTMLButtonElement), { hidden: !isRepairable, value: mesh });
    this.#input.setAttribute("aria-invalid", String(Boolean(refusal) && !(refusal instanceof Outage)));
    this.#pointAt(path ? null : /line (\d+) column (\d+)/.exec(message));
    return place ? `${place}: ${words}` : words;
  }

  /** @param {string[] | null} found a syntax error's line, and its column in bytes */
  #pointAt(found) {
    if (!found) return;
    const lines = this.#input.value.split("\n").slice(0, Number(found[1]));
    const start = new TextEncoder().encode(lines.pop()).slice(0, Number(found[2]));
    const end = lines.reduce((sum, line) => sum + line.length + 1, new TextDecoder().decode(start).length);
    // A selection shows only where the keyboard is.
    this.#input.setSelectionRange(Math.max(0, end - 1), end);
    this.#input.focus();
    // Lines may wrap, so the text up to the fault is measured in the box itself.
    const { value } = this.#input;
    const probe = make("textarea", { "aria-hidden": "true" }, value.slice(0, end));
    Object.assign(probe.style, { position: "fixed", height: "0", width: `${this.#input.offsetWidth}px` });
    document.body.append(probe);
    this.#input.scrollTop = probe.scrollHeight - this.#input.clientHeight / 2;
    probe.remove();
    this.#input.scrollIntoView({ block: "nearest" });
  }
}
