// One tool's arguments as they were left, and what they were before the page last changed them.
/* exported Draft */

class Draft {
  static #MOST_UNDONE = 20;

  #key;
  #examples;
  /** @type {{text: string, earlier: string[], part?: string}} `part` is the last part that it was offered. */
  #state;

  /** @param {Tool} tool */
  constructor(tool) {
    this.#key = `draft/${tool.name}`;
    this.#examples = tool.examples.map((example) => formatJson(parseJson(example.arguments)));
    this.#state = JSON.parse(recall(this.#key) ?? "null") ?? { text: this.#examples[0], earlier: [] };
  }

  get text() {
    return this.#state.text;
  }

  /** For typing, which the browser can undo. */
  set text(text) {
    this.#save({ text });
  }

  get part() {
    return this.#state.part;
  }

  set part(part) {
    this.#save({ part });
  }

  /** The arguments, if they are a JSON object. */
  get given() {
    const given = parseJson(this.text);
    return given?.constructor === Object ? given : undefined;
  }

  /** Which example it is, or -1. */
  get example() {
    return this.#examples.indexOf(this.text);
  }

  get canUndo() {
    return this.#state.earlier.length > 0;
  }

  /**
   * Whether an example has this value for this key.
   * @param {string} key
   * @param {unknown} value
   */
  isFromExample(key, value) {
    return this.#examples.some((text) => formatJson(parseJson(text)[key]) === formatJson(value));
  }

  /** @param {object} given */
  replace(given) {
    const text = formatJson(given);
    if (text !== this.text)
      this.#save({ text, earlier: [...this.#state.earlier, this.text].slice(-Draft.#MOST_UNDONE) });
  }

  undo() {
    const { earlier } = this.#state;
    this.#save({ text: earlier.at(-1) ?? this.text, earlier: earlier.slice(0, -1) });
  }

  /** @param {object} changes */
  #save(changes) {
    Object.assign(this.#state, changes);
    if (!keep(this.#key, JSON.stringify(this.#state))) keep(this.#key, JSON.stringify({ ...this.#state, earlier: [] }));
  }
}
