// One tool's arguments as they were left, with the steps that can be undone and redone.
import { formatJson, parseArguments, parseJson } from "page/json.js";
import { keep, recall } from "page/storage.js";

/** @import { Tool } from "page/function.js" */
/** @import { Given } from "page/types.js" */

export class Draft {
  static #MOST_STEPS = 20;

  #key;
  #examples;
  /** @type {{text: string, earlier: string[], later: string[], typedKeys: string[], offered?: string}} */
  #state;
  /** Typing is one step, until something else happens. */
  #isTyping = false;
  /** @type {Given} The arguments before the text stopped being JSON. */
  #lastValid = {};

  /** @param {Tool} tool */
  constructor(tool) {
    this.#key = `draft/${tool.name}`;
    this.#examples = tool.examples.map((example) => formatJson(parseJson(example.arguments)));
    this.#state = {
      text: this.#examples[0],
      earlier: [],
      later: [],
      typedKeys: [],
      ...JSON.parse(recall(this.#key) ?? "{}"),
    };
  }

  get text() {
    return this.#state.text;
  }

  /** The version of the shelf that it has last seen. */
  get offered() {
    return this.#state.offered;
  }

  set offered(offered) {
    this.#save({ offered });
  }

  /** The arguments, if they are a JSON object. */
  get given() {
    return parseArguments(this.text);
  }

  /** Which example it is, or -1. */
  get example() {
    return this.#examples.indexOf(this.text);
  }

  get canUndo() {
    return this.#state.earlier.length > 0;
  }

  get canRedo() {
    return this.#state.later.length > 0;
  }

  /** The text before the last step. */
  get previous() {
    return this.#state.earlier.at(-1);
  }

  /** The keys whose values the user gave, unlike those of an example, a first question or a click. */
  get typedKeys() {
    return this.#state.typedKeys;
  }

  /** @param {string[]} keys */
  noteTyped(keys) {
    this.#save({ typedKeys: [...new Set([...this.typedKeys, ...keys])] });
  }

  /** @param {Given} given */
  takeExample(given) {
    this.replace(given);
    this.#save({ typedKeys: [] });
  }

  /**
   * Types in the editor. A key counts as typed if its value changes, or if it is itself among the new characters.
   * @param {string} text
   */
  edit(text) {
    const [old, now] = [this.given ?? this.#lastValid, parseArguments(text)];
    let [start, end] = [0, 0];
    while (start < text.length && text[start] === this.text[start]) start++;
    while (start + end < text.length && text.at(-1 - end) === this.text.at(-1 - end)) end++;
    const inserted = text.slice(start, text.length - end);
    const isTyped = (/** @type {string} */ key) =>
      inserted.includes(`"${key}"`) || formatJson(old[key]) !== formatJson(now?.[key]);
    this.noteTyped(Object.keys(now ?? {}).filter(isTyped));
    this.#lastValid = text.trim() ? old : {};
    this.type(text);
  }

  /** @param {string} text */
  type(text) {
    if (this.#isTyping) this.#save({ text });
    else this.#step(text);
    this.#isTyping = true;
  }

  endTyping() {
    this.#isTyping = false;
  }

  /** @param {Given} given */
  replace(given) {
    this.endTyping();
    if (formatJson(given) !== this.text) this.#step(formatJson(given));
  }

  undo() {
    const { text, earlier, later } = this.#state;
    this.#save({ text: earlier.at(-1) ?? text, earlier: earlier.slice(0, -1), later: [...later, text] });
  }

  redo() {
    const { text, earlier, later } = this.#state;
    this.#save({ text: later.at(-1) ?? text, earlier: [...earlier, text], later: later.slice(0, -1) });
  }

  /** @param {string} text */
  #step(text) {
    this.#save({ text, earlier: [...this.#state.earlier, this.text].slice(-Draft.#MOST_STEPS), later: [] });
  }

  /** @param {object} changes */
  #save(changes) {
    Object.assign(this.#state, changes);
    if (!keep(this.#key, JSON.stringify(this.#state)))
      keep(this.#key, JSON.stringify({ ...this.#state, earlier: [], later: [] }));
  }
}
