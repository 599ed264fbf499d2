// Runs a tool and draws its answer, and says whether what is shown still belongs to the arguments.
/* exported Runner */

class Runner {
  #files;
  #editor;
  #viewer;
  /** @type {AbortController | undefined} */
  #running;
  /** What the answer on the page was asked, and what the editor holds now. */
  #asked = "";
  #current = "";
  /** @type {{key: string, model: Model, work: AbortSignal} | undefined} */
  #last;

  /**
   * @param {Files} files
   * @param {Editor} editor
   * @param {Viewer} viewer
   */
  constructor(files, editor, viewer) {
    this.#files = files;
    this.#editor = editor;
    this.#viewer = viewer;
    byId("cancel", HTMLElement).addEventListener("click", () => this.refuse(new Refusal("The call was cancelled.")));
  }

  /**
   * @param {Tool} tool
   * @param {string} text
   */
  notice(tool, text) {
    this.#current = `${tool.name} ${this.#files.version} ${text}`;
    this.#showState();
  }

  /**
   * Ends any call, for a reason that is not the function's.
   * @param {Refusal} refusal
   */
  refuse(refusal) {
    this.#running?.abort();
    [this.#running, this.#asked] = [undefined, ""];
    this.#editor.showRefusal(refusal);
    byId("refusal", HTMLElement).scrollIntoView({ block: "nearest" });
    this.#showState();
  }

  #showState() {
    const [isRunning, isStale] = [Boolean(this.#running), this.#asked !== this.#current];
    byId("outcome", HTMLElement).setAttribute("aria-busy", String(isRunning));
    byId("tool", HTMLElement).classList.toggle("stale", isStale);
    byId("figure", HTMLElement).classList.toggle("stale", isStale || isRunning);
    byId("cancel", HTMLElement).hidden = !isRunning;
    byId("state", HTMLElement).hidden = !isRunning && !isStale;
    showText("state", isRunning ? "Running…" : "Out of date");
  }

  /**
   * Does some work in place of any that is running. Work must check its signal after each wait.
   * @param {(cancelled: AbortSignal) => Promise<void>} work
   */
  async start(work) {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    this.#showState();
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.refuse(error);
    } finally {
      if (!signal.aborted) this.#running = undefined;
      this.#showState();
    }
  }

  /**
   * @param {Tool} tool
   * @param {string} text
   * @param {AbortSignal} cancelled
   */
  async run(tool, text, cancelled) {
    const [asked, drawing, given] = [this.#current, DRAWINGS[tool.name], argumentsIn(text)];
    const answer = await post(toolRoute(tool), this.#files.body(text), cancelled).catch((refusal) => refusal);
    cancelled.throwIfAborted();
    const result = answer instanceof Refusal ? undefined : answer;
    const refusal = this.#editor.showRefusal(result ? undefined : answer);
    showResult(result ? drawing.verdict(result, given) : `No result. ${refusal}`, result);
    byId("outcome", HTMLElement).dataset.tool = tool.name;
    byId("verdict", HTMLElement).classList.toggle("refused", !result);
    this.#asked = asked;
    this.#showState();

    const scene = await this.#scene(tool, given, result, cancelled).catch(() => undefined);
    cancelled.throwIfAborted();
    const { size = "", bounds = "" } = scene?.model.describe(drawing.noun) ?? {};
    const hints = ["Drag to turn, Shift-drag to move, scroll to zoom.", drawing.click?.hint ?? ""];
    showText("size", size);
    showText("bounds", bounds);
    showText("caption", scene ? [...scene.omissions, ...hints].join(" ") : "These arguments cannot be drawn.");
    this.#viewer.show(scene);
  }

  /**
   * Draws what it can, also of refused arguments: an open mesh is worth seeing.
   * @param {Tool} tool
   * @param {any} given
   * @param {any} shown the result on the page
   * @param {AbortSignal} cancelled
   */
  async #scene(tool, given, shown, cancelled) {
    const { significant_digits, hit_fields, ...rest } = given;
    // Rounded or shortened, a result would put its marks in the wrong places.
    const askAgain = () => post(toolRoute(tool), this.#files.body(formatJson(rest)), cancelled).catch(() => undefined);
    const result = shown && (significant_digits ?? hit_fields) ? await askAgain() : shown;
    const scene = new Scene(await this.model(tool, given, result, cancelled));
    scene.outlinesFaces &&= DRAWINGS[tool.name].noun !== "box";
    try {
      DRAWINGS[tool.name].draw(scene, given, result);
    } catch (error) {
      if (result) throw error;
    }
    return scene;
  }

  /**
   * @param {Tool} tool
   * @param {any} given
   * @param {any} result
   * @param {AbortSignal} cancelled
   */
  async model(tool, given, result, cancelled) {
    const text = formatJson({ ...DRAWINGS[tool.name].shapes(given, result), floats: given.floats });
    const key = `${this.#files.version} ${text}`;
    // A file that is named by its path may have changed since the last work.
    if (this.#last?.key !== key || (text.includes('"path"') && this.#last.work !== cancelled)) {
      const model = await Model.load(text, this.#files, cancelled);
      if (this.#last?.key === key && model.equals(this.#last.model)) this.#last.work = cancelled;
      else this.#last = { key, model, work: cancelled };
    }
    return this.#last.model;
  }
}

/**
 * As the function reads them: it also takes a list or an object that was sent as a string.
 * @param {string} text
 */
function argumentsIn(text) {
  const decoded = (/** @type {unknown} */ value) =>
    typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value) : value;
  return Object.fromEntries(Object.entries(parseJson(text) ?? {}).map(([key, value]) => [key, decoded(value)]));
}
