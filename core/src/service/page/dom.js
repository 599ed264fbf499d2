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
