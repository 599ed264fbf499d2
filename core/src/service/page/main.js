// Choosing a tool and an example, and running it.

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} title
 * @property {string} description
 * @property {{title: string, arguments: string}[]} examples
 * @property {boolean} takesMesh
 * @property {object} inputSchema
 * @property {object} outputSchema
 */

/** @type {Tool[]} */
const tools = JSON.parse(byId("tool-data", HTMLElement).textContent ?? "");
const viewer = new Viewer();
const editor = new Editor({ onEdit: () => markPreset(undefined), onRun: run });
let tool = tools[0];
/** Counts the runs, so that a slow answer cannot replace a newer one. */
let latestRun = 0;

function toolUrl() {
  return endpoint(tool === tools[0] ? "call" : `call/${tool.name}`);
}

/** @param {Element | undefined} chosen */
function markPreset(chosen) {
  for (const button of byId("presets", HTMLElement).children)
    button.setAttribute("aria-pressed", String(button === chosen));
  showConnections(toolUrl(), editor);
}

/** @param {Tool} chosen */
function chooseTool(chosen) {
  tool = chosen;
  for (const tab of byId("tools", HTMLElement).children) {
    tab.setAttribute("aria-selected", String(tab.id === `tab-${tool.name}`));
  }
  byId("tool", HTMLElement).setAttribute("aria-labelledby", `tab-${tool.name}`);
  showText("tool-title", tool.title);
  showText("tool-description", tool.description);
  showText("input-schema", formatJson(tool.inputSchema));
  showText("output-schema", formatJson(tool.outputSchema));
  editor.takesMesh = tool.takesMesh;
  const presets = tool.examples.map((example) => {
    const button = make("button", { type: "button" }, example.title);
    button.addEventListener("click", () => {
      editor.text = formatJson(parseJson(example.arguments));
      markPreset(button);
      run();
    });
    return button;
  });
  byId("presets", HTMLElement).replaceChildren(...presets);
  presets[0].click();
}

/**
 * @param {string} body
 * @returns {Promise<any>} the result, or an object with an error
 */
async function post(body) {
  try {
    const response = await fetch(toolUrl(), { method: "POST", headers: { "Content-Type": "application/json" }, body });
    // Results hold their numbers as strings, so nothing is rounded here.
    const answer = await response.json().catch(() => undefined);
    if (response.ok ? answer : answer?.error?.message) return answer;
    const advice = response.status === 413 ? "send less" : "check your access, or try again";
    return { error: { message: `The gateway answered with status ${response.status}; ${advice}.` } };
  } catch {
    return { error: { message: "The function could not be reached; check that it is running, and try again." } };
  }
}

async function run() {
  const [thisRun, body, outcome] = [++latestRun, editor.body, byId("outcome", HTMLElement)];
  outcome.setAttribute("aria-busy", "true");
  const answer = await post(body);
  if (thisRun !== latestRun) return;
  const result = answer.error ? undefined : answer;
  editor.showRefusal(answer.error);
  showResult(result ? DRAWINGS[tool.name].verdict(result) : "No result: see the message under the arguments.", result);
  draw(body, result);
  outcome.setAttribute("aria-busy", "false");
}

/**
 * Draws what it can, also of refused arguments: an open mesh is worth seeing.
 * @param {string} body
 * @param {any} result
 */
function draw(body, result) {
  const scene = new Scene();
  try {
    const decoded = (/** @type {unknown} */ value) =>
      typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value) : value;
    const given = Object.fromEntries(Object.entries(parseJson(body)).map(([key, value]) => [key, decoded(value)]));
    DRAWINGS[tool.name].draw(scene, given, result);
    viewer.show(scene.fit());
    showText("caption", scene.isPartial ? "Drag to turn. Only a sample is drawn." : "Drag to turn");
  } catch {
    viewer.show([]);
    showText("caption", "These arguments cannot be drawn.");
  }
}

const tabs = tools.map((each, at) => {
  const tab = make(
    "button",
    { type: "button", role: "tab", id: `tab-${each.name}`, "aria-controls": "tool" },
    each.name,
  );
  tab.addEventListener("click", () => {
    history.replaceState(null, "", `#${each.name}`);
    chooseTool(each);
  });
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step === undefined ? undefined : tabs.at((at + step) % tabs.length);
    next?.focus();
    next?.click();
  });
  return tab;
});
byId("tools", HTMLElement).replaceChildren(...tabs);
chooseTool(tools.find((each) => location.hash === `#${each.name}`) ?? tools[0]);
