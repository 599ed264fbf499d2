// The snippets and links that carry this page's address, and the buttons that copy.
import { siblingPage } from "page/advice.js";
import { endpoint, toolRoute } from "page/calls.js";
import { byId, make, showText } from "page/dom.js";
import { Files, keysOfFile } from "page/files.js";
import { FUNCTION } from "page/function.js";

/** @import { Tool } from "page/function.js" */

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Each file is read by its name, from the folder that the command runs in. A second of one name lies elsewhere.
 * @param {Tool} tool
 * @param {string} text
 */
function curlCommand(tool, text) {
  const url = shellQuoted(endpoint(toolRoute(tool)));
  const curl = `curl ${url} \\\n  -H 'Content-Type: application/json' \\\n  --data-binary`;
  const pieces = Files.pieces(text);
  if (pieces.length === 1) return `${curl} ${shellQuoted(text)}`;
  /** @type {Map<string, string>} */
  const markerOf = new Map();
  const printed = (/** @type {string} */ piece) => `printf %s ${shellQuoted(piece)}`;
  const stepsOfFile = (/** @type {string} */ marker) => {
    const { name, companions } = Files.originOf(marker);
    if (!markerOf.has(name)) markerOf.set(name, marker);
    const isFirst = markerOf.get(name) === marker;
    const read = (/** @type {string} */ path, folder = "") => ({
      step: `base64 < ${folder}${shellQuoted(path)} | tr -d '\\n'`,
    });
    const own = read(name, isFirst ? "" : '"${OTHER_FOLDER:?set it to the folder of the second file of this name}"/');
    return keysOfFile(
      own,
      companions.map((path) => [path, read(path)]),
    ).map((it) => (typeof it === "string" ? printed(it) : it.step));
  };
  const steps = pieces.flatMap((piece, at) => (at % 2 ? stepsOfFile(piece) : printed(piece)));
  return `{ ${steps.join("\n")}; } |\n${curl} @-`;
}

/**
 * @param {Tool} tool
 * @param {string} text its arguments
 */
export function showConnections(tool, text) {
  const server = { type: "http", url: endpoint("mcp") };
  showText("mcp-config", JSON.stringify({ mcpServers: { [FUNCTION.name]: server } }, null, 2));
  showText("curl", curlCommand(tool, text));
}

byId("openapi-link", HTMLAnchorElement).href = endpoint("openapi.json");

// A gateway serves the three functions side by side, and there the part follows from one to the next.
for (const name of ["tetrahedron", "ray-mesh", "ray-box"].filter((it) => it !== FUNCTION.name)) {
  const href = siblingPage(name);
  if (href) byId("links", HTMLElement).prepend(make("a", { href }, name));
}

for (const copier of document.querySelectorAll("[data-copies]")) {
  copier.addEventListener("click", async () => {
    const source = byId(String(copier.getAttribute("data-copies")), HTMLElement);
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      copier.textContent = "Copied";
    } catch {
      // Only secure pages get the clipboard.
      getSelection()?.selectAllChildren(source);
      copier.textContent = "Selected";
    }
    setTimeout(() => (copier.textContent = "Copy"), 1500);
  });
}
