// Finding and making elements. Text only ever enters the page as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {string} words
 * @param {() => void} onClick
 * @param {Record<string, string>} [attributes]
 */
export function button(words, onClick, attributes = {}) {
  const element = make("button", { type: "button", ...attributes }, words);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function showText(id, text) {
  byId(id, HTMLElement).textContent = text;
}

/**
 * @param {HTMLInputElement} box
 * @param {(text: string, isDone: boolean) => void} onText it comes for each key, and once more when the typing ends
 */
export function onTyping(box, onText) {
  for (const event of ["input", "change"]) box.addEventListener(event, () => onText(box.value, event === "change"));
}

/**
 * Gives an element new children. If the keyboard was among the old ones, it goes to the one of the same name.
 * @param {HTMLElement} holder
 * @param {Node[]} children
 */
export function refill(holder, children) {
  const nameOf = (/** @type {Element} */ it) =>
    it.getAttribute("aria-label") ?? it.getAttribute("name") ?? it.textContent;
  const focused = holder.contains(document.activeElement) ? document.activeElement : null;
  holder.replaceChildren(...children);
  if (!focused) return;
  const controls = /** @type {HTMLElement[]} */ ([...holder.querySelectorAll(":is(button, input, select):enabled")]);
  (controls.find((it) => nameOf(it) === nameOf(focused)) ?? controls[0] ?? byId("run", HTMLElement)).focus({
    preventScroll: true,
  });
}

/** Moves the keyboard to Run if its control has been hidden or disabled. */
export function rescueFocus() {
  if (document.activeElement?.matches("[hidden], :disabled")) byId("run", HTMLElement).focus({ preventScroll: true });
}
