// The box for the arguments, the ways to choose a file, and the refusal beside them.
/* exported Editor */

class Editor {
  #input = byId("arguments", HTMLTextAreaElement);

  /** @param {{onEdit: (text: string) => void, onRun: () => void, onFile: (file: File) => void}} handlers */
  constructor({ onEdit, onRun, onFile }) {
    this.#input.addEventListener("input", () => onEdit(this.#input.value));
    this.#input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onRun();
    });
    byId("run", HTMLElement).addEventListener("click", onRun);

    const chooser = byId("file", HTMLInputElement);
    byId("choose-file", HTMLElement).addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      if (chooser.files?.[0]) onFile(chooser.files[0]);
      chooser.value = "";
    });
    for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      document.addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        byId("bench", HTMLElement).classList.toggle("dropping", name === "dragover");
        if (name === "drop" && event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
      });
    }
  }

  /** @param {string} text */
  set text(text) {
    if (text !== this.#input.value) this.#input.value = text;
  }

  /**
   * A fault in a file is placed by the file's name.
   * @param {Refusal} [refusal]
   * @returns {string} the same in one line
   */
  showRefusal(refusal) {
    const { message = "", path = "" } = refusal ?? {};
    const steps = path.endsWith(".base64") ? (path.match(/\w+/g) ?? []).slice(0, -1) : undefined;
    const place = fileNameOf(steps?.reduce((value, step) => value?.[step], parseJson(this.#input.value))) ?? path;
    const words = message.replace(`${path}: `, path ? "" : ": ");
    byId("refusal", HTMLElement).replaceChildren(...(place ? [make("code", {}, place)] : []), words);
    this.#input.setAttribute("aria-invalid", String(Boolean(refusal)));
    this.#pointAt(path ? null : /line (\d+) column (\d+)/.exec(message));
    return place ? `${place}: ${words}` : words;
  }

  /** @param {string[] | null} found a syntax error's line and column */
  #pointAt(found) {
    if (!found) return;
    const lines = this.#input.value.split("\n").slice(0, Number(found[1]) - 1);
    const end = lines.reduce((sum, line) => sum + line.length + 1, Number(found[2]));
    this.#input.setSelectionRange(Math.max(0, end - 1), end);
  }
}
