// Choosing a tool, an example or a file, and keeping the page in step with them.
import { Outage, Refusal } from "page/calls.js";
import { showConnections } from "page/connect.js";
import { button, byId, refill, rescueFocus, showText } from "page/dom.js";
import { Draft } from "page/draft.js";
import { drawingOf } from "page/drawings.js";
import { bundlesOf } from "page/dropping.js";
import { Editor } from "page/editor.js";
import { Files, fileNameOf, kindOfFile } from "page/files.js";
import { FUNCTION } from "page/function.js";
import { formatJson, isObject, parseArguments, valueAt } from "page/json.js";
import { showOptions, syncOptions } from "page/options.js";
import { argumentsFor, noticeFor, withSettings } from "page/questions.js";
import { showResult } from "page/result.js";
import { Runner } from "page/runner.js";
import { mendedFileControls } from "page/saving.js";
import { Shelf, meshesIn, standsAlone } from "page/shelf.js";
import { showShelf } from "page/shelf_view.js";
import { makeTabs, showTab } from "page/tabs.js";
import { factsOf } from "page/view/model.js";
import { Viewer } from "page/view/viewer.js";

/** @import { Dropped } from "page/dropping.js" */
/** @import { Part } from "page/shelf.js" */
/** @import { Tool } from "page/function.js" */
/** @import { ShelfHandlers } from "page/shelf_view.js" */
/** @import { Given } from "page/types.js" */
/** @import { Spot } from "page/view/aim.js" */

/** The usual questions about a part, by their tools. */
const NEXT_STEPS = {
  inspect_mesh: "Faults",
  measure_solid: "Mass",
  find_holes: "Holes",
  find_thin_walls: "Thin walls",
  find_overhangs: "Overhangs",
  section_mesh: "Section",
  measure_clearance: "Clashes",
};

const { tools } = FUNCTION;
const drafts = new Map(tools.map((each) => [each, new Draft(each)]));
const [files, shelf] = [new Files(), new Shelf()];
const viewer = new Viewer({ onClick: aimAt, onSlide: (changes) => change({ ...draft().given, ...changes }) });
const editor = new Editor({ onEdit: (text) => edit(() => draft().edit(text)), onRun: run, onFiles: takeFiles });
const runner = new Runner(files, editor, viewer);
let tool = tools[0];
/** @type {{part: Part, at: number, tool: Tool, text: string}[]} The removed files, with the arguments of that time. */
const removals = [];

/** @type {ShelfHandlers} */
const shelfHandlers = {
  onChoose(part) {
    shelf.choose(part);
    runner.start(useParts);
  },
  onRaise(part) {
    shelf.raise(part);
    chooseTool(tool);
  },
  onRemove(part) {
    removals.push({ part, at: shelf.parts.indexOf(part), tool, text: draft().text });
    shelf.remove(part);
    files.remove(part.name);
    chooseTool(tool);
  },
  onSet(part, settings, isDone) {
    shelf.update(part, { mesh: { ...part.mesh, ...settings } });
    const { given } = draft();
    if (given) adjust(withSettings(given, shelf.parts), isDone);
  },
};

function draft() {
  return /** @type {Draft} */ (drafts.get(tool));
}

/** Those that the tool would take, if there are enough. */
function partsOnOffer() {
  const parts = shelf.partsFor(tool);
  return drawingOf(tool).pair && parts.length === 1 && !standsAlone(tool, parts[0]) ? [] : parts;
}

function jointsInUse() {
  return shelf.usedIn(draft().given)[0]?.joints ?? [];
}

/** The removal that was the last step, if one was. */
function lastRemoval() {
  const last = removals.at(-1);
  return last?.tool === tool && [draft().text, draft().previous].includes(last.text) ? last : undefined;
}

function undo() {
  const removal = lastRemoval();
  if (removal?.text !== draft().text) draft().undo();
  if (!removal) return run();
  removals.pop();
  shelf.restore(removal.part, removal.at);
  files.restore(removal.part.name);
  showNextSteps();
  run();
}

/** Shows everything that follows from the arguments. */
function refresh() {
  const { text, given, example, canUndo, canRedo } = draft();
  editor.text = text;
  [...byId("presets", HTMLElement).children].forEach((it, at) =>
    it.setAttribute("aria-pressed", String(at === example)),
  );
  byId("undo", HTMLButtonElement).disabled = !canUndo && !lastRemoval();
  byId("redo", HTMLButtonElement).disabled = !canRedo;
  const [offered, used] = [partsOnOffer(), shelf.usedIn(draft().given)];
  byId("use-part", HTMLElement).hidden = offered.every((part) => used.includes(part));
  showText("use-part", `Use ${offered.map((part) => part.name).join(" and ")}`);
  showText("notice", noticeFor(tool, draft(), shelf) ?? "");

  showShelf(shelf, given, shelfHandlers);
  syncOptions(given, jointsInUse());
  rescueFocus();
  showConnections(tool, text);
  runner.notice(tool, text);
}

function showNextSteps() {
  const { chosen } = shelf;
  const steps = Object.entries(NEXT_STEPS).flatMap(([name, words]) => {
    const step = tools.find((each) => each.name === name);
    return step ? [button(words, () => chooseTool(step), { "aria-pressed": String(step === tool) })] : [];
  });
  const canExport = tools.some(({ name }) => name === "export_mesh");
  const controls = chosen && canExport ? [...steps, ...mendedFileControls(chosen, files)] : [];
  refill(byId("next", HTMLElement), controls);
}

/** @param {() => void} changeDraft */
function edit(changeDraft) {
  changeDraft();
  shelf.follow(draft().given);
  refresh();
}

/**
 * @param {Given} given
 * @param {boolean} isDone whether to run, or to wait for more typing
 */
function adjust(given, isDone) {
  edit(() => draft().type(formatJson(given)));
  if (isDone) run();
}

/** @param {AbortSignal} cancelled */
async function call(cancelled) {
  const { given, text } = draft();
  draft().endTyping();
  shelf.follow(given);
  refresh();
  const used = shelf.usedIn(draft().given);
  const part = used.length === 1 ? used[0] : undefined;
  const { result } = (await runner.run(tool, text, cancelled, part)) ?? {};
  const holeCount = valueAt(result, "holes.count");
  if (part && holeCount !== undefined && !part.mesh.repair) shelf.update(part, { holeCount: String(holeCount) });
  // A file that is named by its path joins the others once it has been read.
  const mesh = result && isObject(given?.mesh) ? given.mesh : undefined;
  if (mesh && fileNameOf(mesh) && fileNameOf(mesh) !== shelf.chosen?.name) {
    shelf.add(mesh);
    showNextSteps();
    refresh();
  }
  if (meshesIn(given).length) draft().offered = shelf.version;
}

function run() {
  runner.start(call);
}

/** @param {Given} given */
function change(given) {
  draft().replace(given);
  run();
}

/** @param {Spot} spot */
function aimAt(spot) {
  const [{ given }, { click }] = [draft(), drawingOf(tool)];
  if (given && click) change({ ...given, ...click.place(given, spot) });
}

/**
 * Asks the tool about the files. A first question needs a size, and so a drawing.
 * @param {AbortSignal} cancelled
 */
async function useParts(cancelled) {
  const parts = partsOnOffer();
  showNextSteps();
  if (parts.length) {
    const { takes, question } = drawingOf(tool);
    const [{ mesh }] = parts;
    const shapes = takes === "elements" ? { elements: { mesh } } : { meshes: [mesh] };
    const model = question && (await runner.model(shapes, cancelled).catch(() => undefined));
    cancelled.throwIfAborted();
    draft().replace(argumentsFor(tool, draft(), parts, model));
    draft().offered = shelf.version;
  }
  await call(cancelled);
}

/**
 * @param {File} file
 * @returns {Tool} the one to show it in. A tool that needs no ray or point makes the best start.
 */
function takerOf({ name }) {
  const kind = kindOfFile(name);
  const taking = (/** @type {string | undefined} */ wanted) =>
    tools.filter((it) => kind && drawingOf(it).takes === wanted);
  const takers = [...taking(kind), ...taking("surface")];
  const taker = takers.includes(tool) ? tool : (takers.find((it) => !drawingOf(it).click) ?? takers[0]);
  if (taker) return taker;
  if (kind) throw new Refusal(`${name} is a mesh; drop it on the page of the ray-mesh or the tetrahedron function.`);
  const formats = Object.values(FUNCTION.extensions).flat().join(", ").toUpperCase();
  throw new Refusal(`${name} is not an ${formats.replace(/, (\w+)$/, " or $1")} file; export it as one of those.`);
}

/**
 * Keeps each file that can be read, and then names those that cannot.
 * @param {Dropped[]} dropped
 */
function takeFiles(dropped) {
  runner.start(async (cancelled) => {
    const bundles = await bundlesOf(dropped, kindOfFile);
    const refusals = bundles.length ? [] : ["That folder has no mesh file."];
    let taker;
    for (const bundle of bundles) {
      try {
        const fitting = takerOf(bundle.file);
        const mesh = await files.add(bundle);
        const facts = await factsOf(mesh, files, cancelled);
        shelf.update(shelf.add(mesh), facts);
        taker = fitting;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(error.message);
      }
    }
    cancelled.throwIfAborted();
    if (taker) {
      showTool(taker);
      if (partsOnOffer().length) await useParts(cancelled);
      else throw new Outage(`${tool.name} takes two files; drop another to go with ${shelf.chosen?.name}.`);
    }
    if (refusals.length) throw new Outage(refusals.join(" "));
  });
}

/** @param {Tool} chosen */
function showTool(chosen) {
  if (chosen !== tool) showResult("");
  if (chosen !== tool || location.hash) history.replaceState(null, "", `#${chosen.name}`);
  tool = chosen;
  showTab(tool);
  const take = (/** @type {string} */ text) => {
    draft().takeExample(parseArguments(text) ?? {});
    run();
  };
  refill(
    byId("presets", HTMLElement),
    tool.examples.map((it) => button(it.title, () => take(it.arguments))),
  );
  showOptions(tool, draft(), jointsInUse, adjust);
  showNextSteps();
  editor.showRefusal();
  refresh();
}

/**
 * New files take the place of an example or of other files, once. They never take the place of a typed mesh.
 * @param {Tool} chosen
 */
function chooseTool(chosen) {
  showTool(chosen);
  const { given, example, offered } = draft();
  const named = meshesIn(given);
  const isNew = offered !== shelf.version && (example >= 0 || named.length > 0);
  if (isNew && partsOnOffer().length) return void runner.start(useParts);
  const hasLostFile = isNew && named.some((mesh) => mesh.base64 && !shelf.find(fileNameOf(mesh)));
  const current = hasLostFile ? parseArguments(tool.examples[0].arguments) : given && withSettings(given, shelf.parts);
  if (current && formatJson(current) !== formatJson(given)) draft().replace(current);
  run();
}

function toolInAddress() {
  return tools.find((each) => location.hash === `#${each.name}`);
}

makeTabs(chooseTool);
byId("files", HTMLElement).hidden = !tools.some((each) => drawingOf(each).takes);
byId("use-part", HTMLElement).addEventListener("click", () => runner.start(useParts));
byId("remedy", HTMLElement).addEventListener("click", () => {
  const { given } = draft();
  const mesh = valueAt(given, byId("remedy", HTMLButtonElement).value);
  if (isObject(mesh)) mesh.repair = true;
  if (given) change(given);
});
byId("undo", HTMLElement).addEventListener("click", undo);
byId("redo", HTMLElement).addEventListener("click", () => {
  draft().redo();
  run();
});
addEventListener("hashchange", () => {
  const named = toolInAddress();
  if (named && named !== tool) chooseTool(named);
});
chooseTool(toolInAddress() ?? tools[0]);
