// The snippets and links that carry this page's address, and the buttons that copy.
/* exported showConnections */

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
function showConnections(tool, text) {
  const server = { type: "http", url: endpoint("mcp") };
  showText("mcp-config", JSON.stringify({ mcpServers: { [FUNCTION.name]: server } }, null, 2));
  showText("curl", curlCommand(tool, text));
}

byId("openapi-link", HTMLAnchorElement).href = endpoint("openapi.json");

// A gateway serves the three functions side by side, and there the part follows from one to the next.
if (FUNCTION.isOnLambda && endpoint("").endsWith(`${FUNCTION.name}/`)) {
  const others = ["ray-box", "ray-mesh", "tetrahedron"].filter((name) => name !== FUNCTION.name);
  const prefix = endpoint("").slice(0, -FUNCTION.name.length - 1);
  byId("links", HTMLElement).prepend(...others.map((name) => make("a", { href: prefix + name }, name)));
}

for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", async () => {
    const source = byId(String(button.getAttribute("data-copies")), HTMLElement);
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // Only secure pages get the clipboard.
      getSelection()?.selectAllChildren(source);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}
