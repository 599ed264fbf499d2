// The row of tools, and what the page says of the chosen one.
import { button, byId, showText } from "page/dom.js";
import { FUNCTION } from "page/function.js";
import { formatJson } from "page/json.js";

/** @import { Tool } from "page/function.js" */

const strip = byId("tools", HTMLElement);
const more = byId("more-tools", HTMLElement);

/** @param {boolean} isUnfolded */
function unfold(isUnfolded) {
  strip.classList.toggle("unfolded", isUnfolded);
  more.setAttribute("aria-expanded", String(isUnfolded));
  more.textContent = isUnfolded ? "Fewer" : `All ${FUNCTION.tools.length} tools`;
}

/** @param {(tool: Tool) => void} onChoose */
export function makeTabs(onChoose) {
  const tabs = FUNCTION.tools.map((tool, at) => {
    const tab = button(tool.name, () => onChoose(tool), {
      role: "tab",
      id: `tab-${tool.name}`,
      "aria-controls": "tool",
    });
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const next = step === undefined ? undefined : tabs.at((at + step) % tabs.length);
      next?.focus();
      next?.click();
    });
    return tab;
  });
  strip.replaceChildren(...tabs);
  more.addEventListener("click", () => unfold(!strip.classList.contains("unfolded")));
  const row = byId("tool-strip", HTMLElement);
  const showIfCut = () => {
    more.hidden = tabs.reduce((width, tab) => width + tab.offsetWidth + 4, 0) <= row.clientWidth;
  };
  showIfCut();
  addEventListener("resize", showIfCut);
}

/** @param {Tool} tool */
export function showTab(tool) {
  unfold(false);
  for (const tab of strip.children) tab.setAttribute("aria-selected", String(tab.id === `tab-${tool.name}`));
  const { offsetLeft, offsetWidth } = byId(`tab-${tool.name}`, HTMLElement);
  strip.scrollLeft = offsetLeft - strip.offsetLeft - (strip.clientWidth - offsetWidth) / 2;
  byId("tool", HTMLElement).setAttribute("aria-labelledby", `tab-${tool.name}`);
  showText("tool-title", tool.title);
  showText("tool-description", tool.description);
  showText("input-schema", formatJson(tool.inputSchema));
  showText("output-schema", formatJson(tool.outputSchema));
}
