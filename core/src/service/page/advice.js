// Makes the tools that a message names into ways to them.
import { endpoint } from "page/calls.js";
import { make } from "page/dom.js";
import { FUNCTION } from "page/function.js";

/** The function and the local port of each tool that another's advice may name. */
const HOMES = [
  { name: "ray-box", port: 9101, tools: ["intersect_ray_box", "cast_rays_at_boxes"] },
  { name: "tetrahedron", port: 9103, tools: ["measure_solid", "measure_tetrahedra", "locate_in_tetrahedra"] },
  {
    name: "ray-mesh",
    port: 9102,
    tools: ["inspect_mesh", "find_thin_walls", "find_holes", "section_mesh", "export_mesh"],
  },
];

/**
 * Another function's page, if a gateway serves the three side by side.
 * @param {string} name
 */
export function siblingPage(name) {
  const own = endpoint("").slice(0, -1);
  return FUNCTION.isOnLambda && own.endsWith(FUNCTION.name) ? own.slice(0, -FUNCTION.name.length) + name : undefined;
}

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function withLinks(text) {
  /** @type {Set<string>} */
  const elsewhere = new Set();
  const pieces = text.split(/\b([a-z]+(?:_[a-z]+)+)\b/).map((word) => {
    if (FUNCTION.tools.some(({ name }) => name === word)) return make("a", { href: `#${word}` }, word);
    const home = HOMES.find(({ tools }) => tools.includes(word));
    const page = home && siblingPage(home.name);
    if (page) return make("a", { href: `${page}#${word}` }, word);
    if (!home) return word;
    const way = FUNCTION.isOnLambda
      ? "at that function's own URL"
      : `which \`${home.name} serve\` opens on port ${home.port}`;
    elsewhere.add(` ${word} is on the page of ${home.name}, ${way}.`);
    return word;
  });
  const all = elsewhere.size ? [...elsewhere, " `exact-geometry serve` has every tool on one page."] : [];
  return [...pieces, ...(all.length ? [make("span", { class: "hint" }, ...all)] : [])];
}
