// The file that the user is working on. It follows from tool to tool, with its weld, repair and placement.
/* exported Part */

class Part {
  static #SOURCES = ["path", "format", "text", "base64", "vertices", "triangles", "box_min", "box_max", "parts"];
  /** Arguments that stand in for a file, or that fit only one mesh. */
  static #BOUND_TO_A_MESH = ["vertices", "tetrahedra", "values", "densities"];

  /** @type {{mesh: any, id: string} | undefined} Each load has an id of its own. */
  #state = parseJson(recall("part") ?? "");

  get id() {
    return this.#state?.id;
  }

  get mesh() {
    return this.#state?.mesh;
  }

  get name() {
    return fileNameOf(this.mesh);
  }

  /** @param {Tool} tool */
  fits({ name }) {
    const kind = this.name && kindOfFile(String(this.mesh.format ?? this.name));
    return kind !== undefined && kind === DRAWINGS[name].takes;
  }

  /** @param {any} given */
  isIn(given) {
    return [given?.mesh, ...listOf(given?.meshes)].some((mesh) => this.name && fileNameOf(mesh) === this.name);
  }

  /**
   * Takes a new file, with the options that were typed for the mesh that it replaces.
   * @param {object} source
   * @param {Draft} draft
   */
  load(source, draft) {
    const options = Object.entries((draft.example < 0 && draft.given?.mesh) || {});
    const kept = Object.fromEntries(options.filter(([key]) => !Part.#SOURCES.includes(key)));
    this.#save({ ...source, ...kept }, true);
  }

  /**
   * Keeps up with the mesh of a call, if that names a file.
   * @param {any} mesh
   */
  follow(mesh) {
    if (fileNameOf(mesh)) this.#save(mesh, fileNameOf(mesh) !== this.name);
  }

  /**
   * @param {object} mesh
   * @param {boolean} isNew
   */
  #save(mesh, isNew) {
    this.#state = { mesh, id: (!isNew && this.id) || String(Math.random()) };
    keep("part", formatJson(this.#state));
  }

  /**
   * A tool's arguments about this part. What the user typed stays, unless it was aimed at another file.
   * @param {Tool} tool
   * @param {Draft} draft
   * @param {Model | undefined} model
   */
  argumentsFor(tool, draft, model) {
    const given = (draft.example < 0 && draft.given) || {};
    const [question, isSame] = [(model && DRAWINGS[tool.name].question?.(model)) ?? {}, this.isIn(given)];
    const isStale = (/** @type {string} */ key) =>
      Part.#BOUND_TO_A_MESH.includes(key) ||
      (key in question && (fileNameOf(given.mesh) || draft.isFromExample(key, given[key])));
    const kept = Object.fromEntries(Object.entries(given).filter(([key]) => isSame || !isStale(key)));
    if (!("meshes" in tool.inputSchema.properties))
      return Object.assign({ mesh: 0 }, question, kept, { mesh: this.mesh });
    if (isSame) return given;
    const files = [...listOf(given.meshes).filter(fileNameOf), this.mesh];
    const partners = "meshes" in question && files.length < 2 ? listOf(question.meshes) : [];
    return { ...kept, meshes: [...files, ...partners] };
  }
}
