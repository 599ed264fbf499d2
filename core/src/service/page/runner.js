// Runs a tool and draws its answer, and says whether what is shown still belongs to the arguments.
import { Outage, Refusal, post, toolRoute } from "page/calls.js";
import { byId, rescueFocus, showText } from "page/dom.js";
import { drawingOf } from "page/drawings.js";
import { FUNCTION } from "page/function.js";
import { Literal, formatJson, parseArguments, parseJson } from "page/json.js";
import { showResult } from "page/result.js";
import { Model } from "page/view/model.js";
import { Scene } from "page/view/scene.js";

/** @import { Editor } from "page/editor.js" */
/** @import { Files } from "page/files.js" */
/** @import { Tool } from "page/function.js" */
/** @import { Part } from "page/shelf.js" */
/** @import { Given, Result } from "page/types.js" */
/** @import { Viewer } from "page/view/viewer.js" */

export class Runner {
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
    byId("cancel", HTMLElement).addEventListener("click", () => this.refuse(new Outage("The call was cancelled.")));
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
    rescueFocus();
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
   * @param {Part} [part] the file that it is about, if there is just one
   */
  async run(tool, text, cancelled, part) {
    const [asked, drawing, given] = [this.#current, drawingOf(tool), argumentsIn(text)];
    const answer = await this.#ask(tool, text, cancelled);
    cancelled.throwIfAborted();
    const result = answer instanceof Refusal ? undefined : answer;
    const refusal = this.#editor.showRefusal(answer instanceof Refusal ? answer : undefined);
    rescueFocus();
    showResult(result ? drawing.verdict(result, given) : `No result. ${refusal}`, result, given, part);
    byId("outcome", HTMLElement).dataset.tool = tool.name;
    byId("verdict", HTMLElement).classList.toggle("refused", !result);
    // The last drawing stays, as out of date.
    this.#asked = answer instanceof Outage ? "" : asked;
    if (answer instanceof Outage) return undefined;
    this.#showState();

    const scene = await this.#scene(tool, given, result, cancelled).catch((/** @type {unknown} */ error) => error);
    cancelled.throwIfAborted();
    const drawn = scene instanceof Scene ? scene : undefined;
    const { size = "", bounds = "" } = drawn?.model.describe(drawing.noun) ?? {};
    const hints = ["Drag to turn, Shift-drag to move, scroll to zoom.", drawing.click?.hint ?? ""];
    const excuse =
      result && scene instanceof Refusal ? `No drawing: ${scene.message}` : "These arguments cannot be drawn.";
    showText("size", size);
    showText("bounds", bounds);
    showText("caption", drawn ? [...drawn.omissions, ...hints].join(" ") : excuse);
    this.#viewer.show(drawn);
    return { result, scene: drawn };
  }

  /**
   * @param {Tool} tool
   * @param {string} text
   * @param {AbortSignal} cancelled
   */
  async #ask(tool, text, cancelled) {
    const answer = /** @type {Promise<Result>} */ (post(toolRoute(tool), await this.#files.body(text), cancelled));
    return answer.catch((/** @type {Refusal} */ refusal) => refusal);
  }

  /**
   * Draws what it can, also of refused arguments: an open mesh is worth seeing.
   * @param {Tool} tool
   * @param {Given} given
   * @param {Result | undefined} result as it is on the page
   * @param {AbortSignal} cancelled
   */
  async #scene(tool, given, result, cancelled) {
    const drawing = drawingOf(tool);
    const model = await this.model({ ...drawing.shapes(given, result), floats: given.floats }, cancelled);
    // Rounded or shortened, a result would put its marks in the wrong places.
    const isRounded = FUNCTION.isReadable || result?.summary;
    const digits = isRounded && model.isFar ? new Literal("100") : undefined;
    const needed = { ...given, significant_digits: digits, hit_fields: undefined, ...drawing.needs?.(given) };
    const isEnough = !result || formatJson(needed) === formatJson(given);
    const again = isEnough ? result : await this.#ask(tool, formatJson(needed), cancelled);
    const marked = again instanceof Refusal ? undefined : again;
    const scene = new Scene(model);
    scene.outlinesFaces &&= drawing.noun !== "box";
    try {
      drawing.draw(scene, given, marked);
    } catch (error) {
      if (marked) throw error;
    }
    return scene;
  }

  /**
   * @param {object} shapes the arguments of the drawing route
   * @param {AbortSignal} cancelled
   */
  async model(shapes, cancelled) {
    const text = formatJson({ ...shapes, exact: true });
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
 * @returns {Given}
 */
function argumentsIn(text) {
  const decoded = (/** @type {unknown} */ value) =>
    typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value) : value;
  return Object.fromEntries(Object.entries(parseArguments(text) ?? {}).map(([key, value]) => [key, decoded(value)]));
}
