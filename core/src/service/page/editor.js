// The arguments as typed, a mesh file that goes with them, and the refusal beside them.
/* exported Editor */

class Editor {
  #input = byId("arguments", HTMLTextAreaElement);
  /**
   * A file is too long to edit, so the text holds a marker in its place.
   * @type {{name: string, marker: string, base64: string} | undefined}
   */
  #file;

  /** @param {{onEdit: () => void, onRun: () => void}} handlers */
  constructor({ onEdit, onRun }) {
    this.#input.addEventListener("input", onEdit);
    this.#input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onRun();
    });
    byId("run", HTMLElement).addEventListener("click", onRun);

    const take = async (/** @type {File | undefined} */ file) => {
      if (!file || !(await this.#attach(file))) return;
      onEdit();
      onRun();
    };
    const chooser = byId("file", HTMLInputElement);
    byId("choose-file", HTMLElement).addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => take(chooser.files?.[0]).then(() => (chooser.value = "")));
    for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      document.addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        byId("editor", HTMLElement).classList.toggle("dropping", name === "dragover");
        if (name === "drop") take(event.dataTransfer.files[0]);
      });
    }
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.#input.rows = Math.min(18, text.split("\n").length + 1);
  }

  /** @param {boolean} takesMesh */
  set takesMesh(takesMesh) {
    byId("choose-file", HTMLElement).hidden = !takesMesh;
  }

  /** The text on either side of the attached file's base64, if it still holds the marker. */
  get aroundFile() {
    const at = this.#file ? this.text.indexOf(this.#file.marker) : -1;
    if (!this.#file || at < 0) return undefined;
    return {
      ...this.#file,
      before: this.text.slice(0, at + 1),
      after: this.text.slice(at + this.#file.marker.length - 1),
    };
  }

  /** What to send. */
  get body() {
    const file = this.aroundFile;
    return file ? file.before + file.base64 + file.after : this.text;
  }

  /** @param {{message: string, path?: string}} [error] */
  showRefusal(error) {
    const { message = "", path } = error ?? {};
    const parts = path ? [make("code", {}, path), message.replace(`${path}: `, "")] : [message];
    byId("refusal", HTMLElement).replaceChildren(...(error ? parts : []));
    this.#input.setAttribute("aria-invalid", String(Boolean(error)));
  }

  /** @param {File} file */
  async #attach(file) {
    const format = /\.(obj|stl|off|ply)$/i.exec(file.name)?.[1].toLowerCase();
    const given = parseJson(this.text.trim() || "{}");
    const refuse = (/** @type {string} */ message) => (this.showRefusal({ message }), false);
    if (byId("choose-file", HTMLElement).hidden) return refuse("This tool takes no mesh file.");
    if (!format) return refuse(`${file.name} is not an OBJ, STL, OFF or PLY file; export it as one of those.`);
    if (given?.constructor !== Object)
      return refuse("Make the arguments a JSON object first, so that the file can join them.");

    const reader = new FileReader();
    await new Promise((resolve) => {
      reader.addEventListener("loadend", resolve);
      reader.readAsDataURL(file);
    });
    if (typeof reader.result !== "string") return refuse(`${file.name} could not be read; choose it again.`);
    const marker = `@${file.name}`;
    this.#file = { name: file.name, marker: JSON.stringify(marker), base64: reader.result.split(",")[1] ?? "" };
    this.text = formatJson({ ...given, mesh: { format, base64: marker } });
    return true;
  }
}
