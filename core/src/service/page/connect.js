// The snippets and links that carry this page's address, and the buttons that copy.
import { siblingPage } from "page/advice.js";
import { endpoint, toolRoute } from "page/calls.js";
import { byId, make, showText } from "page/dom.js";
import { Files } from "page/files.js";
import { FUNCTION } from "page/function.js";

/** @import { Tool } from "page/function.js" */

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Each file is read by its name, from the folder that the command runs in.
 * @param {Tool} tool
 * @param {string} text
 */
function curlCommand(tool, text) {
  const url = shellQuoted(endpoint(toolRoute(tool)));
  const curl = `curl ${url} \\\n  -H 'Content-Type: application/json' \\\n  --data-binary`;
  const steps = Files.pieces(text).map((piece, at) =>
    at % 2 ? `base64 < ${shellQuoted(piece)} | tr -d '\\n'` : `printf %s ${shellQuoted(piece)}`,
  );
  return steps.length > 1 ? `{ ${steps.join("\n")}; } |\n${curl} @-` : `${curl} ${shellQuoted(text)}`;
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
