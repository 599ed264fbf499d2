// Controls for the common options. They hold no state of their own: each reads and edits the JSON.
/* exported showOptions, syncOptions */

/** The path of each, its label, and for a number what leaving it out means. */
const OPTIONS = [
  ["density", "Density", "1"],
  ["below", "Walls thinner than", "none"],
  ["quality_below", "Quality below", "none"],
  ["within", "Pairs within", "all"],
  ["significant_digits", "Digits", "exact"],
  ["mesh.weld_tolerance", "Weld within", "none"],
  ["union", "Union: overlaps count once"],
  ["solid", "Solid"],
  ["mesh.repair", "Repair"],
];

/**
 * The object that holds an option, and its key there.
 * @param {any} given
 * @param {string} path
 */
function holderOf(given, path) {
  const [key, inner] = path.split(".");
  const holder = inner ? given?.[key] : given;
  return { holder: holder?.constructor === Object ? holder : undefined, key: inner ?? key };
}

/**
 * @param {Tool} tool
 * @param {Draft} draft
 * @param {(given: object) => void} onChange
 */
function showOptions({ name, inputSchema: { properties } }, draft, onChange) {
  const applies = (/** @type {string[]} */ [path]) =>
    path in properties || (path.includes(".") && "mesh" in properties && DRAWINGS[name].takes === "surface");
  const controls = OPTIONS.filter(applies).map(([path, label, placeholder]) => {
    const attributes = placeholder ? { type: "text", placeholder } : { type: "checkbox", placeholder: "" };
    const input = /** @type {HTMLInputElement} */ (make("input", { ...attributes, name: path, autocomplete: "off" }));
    input.addEventListener("change", () => {
      const [given, text] = [draft.given, input.value.trim()];
      const { holder, key } = holderOf(given, path);
      if (placeholder ? !text : !input.checked) delete holder[key];
      else holder[key] = !placeholder || (/^[1-9]\d*$/.test(text) ? new Literal(text) : text);
      onChange(given);
    });
    return placeholder ? make("label", {}, label, input) : make("label", {}, input, label);
  });
  byId("options", HTMLElement).replaceChildren(...controls);
}

/** @param {any} given */
function syncOptions(given) {
  for (const input of byId("options", HTMLElement).querySelectorAll("input")) {
    const { holder, key } = holderOf(given, input.name);
    input.disabled = !holder;
    if (input.type === "checkbox") input.checked = holder?.[key] === true;
    else input.value = String(holder?.[key] ?? "");
  }
}
