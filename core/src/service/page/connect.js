// The addresses under this page's own, and the snippets that carry them.
/* exported endpoint, showConnections */

/**
 * The page is at its function's prefix, with or without a last slash.
 * @param {string} route
 */
function endpoint(route) {
  return `${location.origin}${location.pathname.replace(/\/$/, "")}/${route}`;
}

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} url
 * @param {Editor} editor
 */
function curlCommand(url, editor) {
  const curl = `curl ${shellQuoted(url)} \\\n  -H 'Content-Type: application/json' \\\n  --data-binary`;
  const file = editor.aroundFile;
  if (!file) return `${curl} ${shellQuoted(editor.text)}`;
  const contents = `base64 < ${shellQuoted(file.name)} | tr -d '\\n'`;
  return `{ printf %s ${shellQuoted(file.before)}\n${contents}\nprintf %s ${shellQuoted(file.after)}; } |\n${curl} @-`;
}

/**
 * @param {string} url where the chosen tool is called
 * @param {Editor} editor
 */
function showConnections(url, editor) {
  const server = { type: "http", url: endpoint("mcp") };
  showText("mcp-config", JSON.stringify({ mcpServers: { [String(document.body.dataset.function)]: server } }, null, 2));
  showText("curl", curlCommand(url, editor));
  byId("openapi-link", HTMLAnchorElement).href = endpoint("openapi.json");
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
