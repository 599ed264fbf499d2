// Choosing a tool, an example or a file, and keeping the page in step with them.

const { tools } = FUNCTION;
const drafts = new Map(tools.map((each) => [each, new Draft(each)]));
const [files, part] = [new Files(), new Part()];
const viewer = new Viewer(aimAt);
const editor = new Editor({ onEdit: edit, onRun: run, onFile: takeFile });
const runner = new Runner(files, editor, viewer);
let tool = tools[0];

function draft() {
  return /** @type {Draft} */ (drafts.get(tool));
}

/** Shows everything that follows from the arguments. */
function refresh() {
  const { text, given, example, canUndo } = draft();
  editor.text = text;
  [...byId("presets", HTMLElement).children].forEach((it, at) =>
    it.setAttribute("aria-pressed", String(at === example)),
  );
  byId("undo", HTMLButtonElement).disabled = !canUndo;
  byId("use-part", HTMLElement).hidden = !part.fits(tool) || part.isIn(given);
  showText("use-part", `Use ${part.name}`);
  syncOptions(given);
  showConnections(tool, text);
  runner.notice(tool, text);
}

/** @param {string} text */
function edit(text) {
  draft().text = text;
  refresh();
}

/** @param {AbortSignal} cancelled */
function call(cancelled) {
  const mesh = draft().given?.mesh;
  part.follow(mesh);
  if (fileNameOf(mesh)) draft().part = part.id;
  refresh();
  return runner.run(tool, draft().text, cancelled);
}

function run() {
  runner.start(call);
}

/** @param {object} given */
function change(given) {
  draft().replace(given);
  run();
}

/** @param {Spot} spot */
function aimAt(spot) {
  const [{ given }, { click }] = [draft(), DRAWINGS[tool.name]];
  if (given && click) change({ ...given, ...click.place(given, spot) });
}

/**
 * Asks the tool about the part. A first question needs its size, and so its drawing.
 * @param {AbortSignal} cancelled
 */
async function usePart(cancelled) {
  const alone = { mesh: part.mesh, meshes: [part.mesh] };
  const model = await runner.model(tool, alone, undefined, cancelled).catch(() => undefined);
  cancelled.throwIfAborted();
  draft().replace(part.argumentsFor(tool, draft(), model));
  draft().part = part.id;
  await call(cancelled);
}

/** @param {File} file */
function takeFile(file) {
  runner.start(async (cancelled) => {
    const kind = kindOfFile(file.name);
    const takers = tools.filter(({ name }) => kind && DRAWINGS[name].takes === kind);
    // A tool that needs no ray or point makes the best start.
    const taker = takers.includes(tool) ? tool : (takers.find(({ name }) => !DRAWINGS[name].click) ?? takers[0]);
    if (!taker) throw new Refusal(`${file.name} ${adviceOnFile(kind)}`);
    const source = await files.add(file);
    cancelled.throwIfAborted();
    showTool(taker);
    part.load(source, draft());
    await usePart(cancelled);
  });
}

/** @param {string | undefined} kind */
function adviceOnFile(kind) {
  if (kind === "elements") return "holds tetrahedra; drop it on the page of the tetrahedron function.";
  if (kind === "surface") return "is a mesh; drop it on the page of the ray-mesh or the tetrahedron function.";
  const formats = Object.values(FUNCTION.extensions).flat().join(", ").toUpperCase();
  return `is not an ${formats.replace(/, (\w+)$/, " or $1")} file; export it as one of those.`;
}

/** @param {Tool} chosen */
function showTool(chosen) {
  if (chosen !== tool) showResult("");
  if (chosen !== tool || location.hash) history.replaceState(null, "", `#${chosen.name}`);
  tool = chosen;
  for (const tab of byId("tools", HTMLElement).children)
    tab.setAttribute("aria-selected", String(tab.id === `tab-${tool.name}`));
  byId("tools", HTMLElement).scrollLeft = byId(`tab-${tool.name}`, HTMLElement).offsetLeft - 80;
  byId("tool", HTMLElement).setAttribute("aria-labelledby", `tab-${tool.name}`);
  showText("tool-title", tool.title);
  showText("tool-description", tool.description);
  showText("input-schema", formatJson(tool.inputSchema));
  showText("output-schema", formatJson(tool.outputSchema));
  const presets = tool.examples.map((example) => {
    const button = make("button", { type: "button" }, example.title);
    button.addEventListener("click", () => change(parseJson(example.arguments)));
    return button;
  });
  byId("presets", HTMLElement).replaceChildren(...presets);
  showOptions(tool, draft(), change);
  editor.showRefusal();
  refresh();
}

/**
 * A new part takes the place of an example or of another file, once. It never takes the place of a typed mesh.
 * @param {Tool} chosen
 */
function chooseTool(chosen) {
  showTool(chosen);
  const { given, example, part: offered } = draft();
  const holdsFile = [given?.mesh, ...listOf(given?.meshes)].some(fileNameOf);
  const isNew = offered !== part.id && (example >= 0 || holdsFile);
  if (part.fits(tool) && isNew) return void runner.start(usePart);
  if (part.isIn({ mesh: given?.mesh }) && formatJson(given.mesh) !== formatJson(part.mesh))
    draft().replace({ ...given, mesh: part.mesh });
  run();
}

function toolInAddress() {
  return tools.find((each) => location.hash === `#${each.name}`);
}

const tabs = tools.map((each, at) => {
  const attributes = { type: "button", role: "tab", id: `tab-${each.name}`, "aria-controls": "tool" };
  const tab = make("button", attributes, each.name);
  tab.addEventListener("click", () => chooseTool(each));
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step === undefined ? undefined : tabs.at((at + step) % tabs.length);
    next?.focus();
    next?.click();
  });
  return tab;
});
byId("tools", HTMLElement).replaceChildren(...tabs);
byId("files", HTMLElement).hidden = !tools.some(({ name }) => DRAWINGS[name].takes);
byId("use-part", HTMLElement).addEventListener("click", () => runner.start(usePart));
byId("undo", HTMLElement).addEventListener("click", () => {
  draft().undo();
  run();
});
addEventListener("hashchange", () => {
  const named = toolInAddress();
  if (named && named !== tool) chooseTool(named);
});
chooseTool(toolInAddress() ?? tools[0]);
