// What a drawing shows on top of its model. Positions arrive exact, and become floats only in the model's own space.
import { Fraction } from "page/numbers.js";
import { exactPoint } from "page/view/model.js";
import { minus, normalized, plus, times } from "page/view/vector.js";
import { counted } from "page/words.js";

/** @import { Bounds, Given, Point, RayArgument } from "page/types.js" */
/** @import { Model } from "page/view/model.js" */
/** @import { Vector } from "page/view/vector.js" */

/**
 * @typedef {"solid" | "other" | "ray" | "hit" | "pick" | "bad" | "odd" | "good"} Tone the name of a colour in the style sheet
 * @typedef {[Tone, string]} Meaning a colour, and what the legend says of it
 * @typedef {{kind: "line" | "arrow" | "loop" | "frame" | "dot" | "tag", tone: Tone, points: Vector[], label?: string}} Mark
 * @typedef {{words: string, tone: Tone, corners: Vector[], cells: string[]}} Finding a place that the user can zoom to
 * @typedef {{share: number, changesAt: (share: number) => Given}} Slider where it stands, from 0 to 1, and what it sets
 */

/**
 * The origin, the direction and the ends of a ray argument.
 * @param {RayArgument} ray
 */
function exactRay({ origin = [], direction, target = [], t_min, t_max }) {
  const start = exactPoint(origin);
  const heading = direction ? exactPoint(direction) : exactPoint(target).map((x, axis) => x.minus(start[axis]));
  const last = t_max ?? (direction ? undefined : 1);
  return {
    heading,
    first: Fraction.of(t_min ?? 0),
    last: last === undefined ? undefined : Fraction.of(last),
    at: (/** @type {Fraction} */ t) => start.map((x, axis) => x.plus(t.times(heading[axis]))),
    /** The t of the point that is nearest to this one. */
    nearest(/** @type {Fraction[]} */ point) {
      const along = (/** @type {Fraction[]} */ vector) =>
        vector.map((x, axis) => x.times(heading[axis])).reduce((a, b) => a.plus(b));
      return along(point.map((x, axis) => x.minus(start[axis]))).over(along(heading));
    },
  };
}

export class Scene {
  static #MOST_MARKS = 600;
  /** In radii. To show anything farther would shrink the model to a speck. */
  static #FARTHEST = 40;
  /** @type {Meaning[]} */
  static #EDGE_FAULTS = [
    ["bad", "open edge"],
    ["odd", "miswound edge"],
    ["good", "non-manifold edge"],
  ];

  /** @type {Mark[]} */
  marks = [];
  /** @type {Map<number, Tone>} The triangles that stand out, even from behind others. */
  picked = new Map();
  /** @type {{tone: Tone, ends: Vector[]}[]} */
  faultyEdges = [];
  /** @type {Map<string, [Tone, string]>} The tone and the shape of each meaning. */
  legend = new Map();
  /** Whether each mesh differs in colour from the last. */
  alternates = false;
  /** @type {Finding[]} */
  findings = [];
  /** @type {string[] | undefined} With these, the findings are a table. */
  headings;
  /** Whether faces that turn their backs to the eye stand out. */
  marksBacks = false;
  isSeenFromBelow = false;
  /** @type {Slider | undefined} */
  slider;
  /** @type {{point: Vector, normal: Vector} | undefined} What lies between this plane and the eye is left out. */
  cut;
  /** @type {string[]} */
  #notes = [];
  #leftOut = { many: false, far: false };

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.up = model.up;
    this.outlinesFaces = model.length <= 8000;
    for (let triangle = 0; triangle < model.length; triangle++) {
      for (let corner = 0; corner < 3; corner++) {
        const fault = model.edgeFault(triangle, corner);
        if (!fault) continue;
        const corners = model.corners(triangle);
        const tone = this.#explained(Scene.#EDGE_FAULTS[fault - 1], "line");
        this.faultyEdges.push({ tone, ends: [corners[corner], corners[(corner + 1) % 3]] });
      }
    }
  }

  /** What the user should know is missing. */
  get omissions() {
    return [
      this.model.isPartial && `Only the first ${counted(this.model.length, "triangle")} are drawn.`,
      this.#leftOut.many && "Only the first rays and points are drawn.",
      this.#leftOut.far && "Some rays or points are too far away to draw.",
      ...this.#notes,
    ].filter((it) => it !== false);
  }

  /**
   * Says so if a list of the result is cut short.
   * @param {{count: number, listed: unknown[]} | undefined} list
   * @param {string} what
   */
  noteIfCut(list, what) {
    if (list && list.count > list.listed.length)
      this.#notes.push(
        `Only ${list.listed.length} of ${list.count.toLocaleString("en")} ${what} are marked; list more to see the rest.`,
      );
  }

  /**
   * @param {string} words
   * @param {Tone} tone
   * @param {{min: Point, max: Point}} bounds
   */
  finding(words, tone, { min, max }) {
    this.findingAround(
      words,
      tone,
      [min, max].map((it) => this.#local(it)),
    );
  }

  /**
   * @param {string} words
   * @param {Tone} tone
   * @param {Vector[]} points in the model's own space
   * @param {string[]} cells the rest of its row
   */
  findingAround(words, tone, points, cells = []) {
    const corners = [Math.min, Math.max].map((end) => [0, 1, 2].map((axis) => end(...points.map((it) => it[axis]))));
    if (this.findings.length < 100) this.findings.push({ words, tone, corners, cells });
  }

  /**
   * A thin closed line.
   * @param {Vector[]} points in the model's own space
   * @param {Meaning} meaning
   */
  outline(points, meaning) {
    this.#mark("frame", meaning, () => points);
  }

  /**
   * Marks faces that are too thin to paint, by dots.
   * @param {number[]} faces
   * @param {Meaning} meaning
   */
  specks(faces, meaning) {
    const [{ model }, wanted] = [this, new Set(faces)];
    for (let triangle = 0; triangle < model.length && wanted.size; triangle++) {
      const face = model.face(triangle);
      if (!wanted.delete(face)) continue;
      this.#mark("dot", meaning, () => [model.centroid(triangle)]);
      this.findingAround(`face ${face} has no area`, meaning[0], model.corners(triangle));
    }
  }

  /** @param {Meaning} meaning */
  backs(meaning) {
    this.marksBacks = true;
    this.#explained(meaning, "face");
  }

  /** @param {Point} point */
  #local(point) {
    return this.model.local(exactPoint(point));
  }

  /**
   * @param {number} mesh
   * @param {Meaning} meaning
   */
  wholeMesh(mesh, meaning) {
    this.pick((triangle) => this.model.mesh(triangle) === mesh, meaning);
  }

  /**
   * The edges of a box.
   * @param {Bounds} bounds
   * @param {Meaning} meaning
   */
  frame({ min, max }, meaning) {
    const ALONG_EVERY_EDGE = [0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4];
    const corner = (/** @type {number} */ bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]);
    this.#mark("frame", meaning, () => ALONG_EVERY_EDGE.map((bits) => this.#local(corner(bits))));
  }

  /**
   * A border of a section. Together they are filled.
   * @param {Point[]} corners
   * @param {Meaning} meaning
   */
  loop(corners, meaning) {
    if (corners.length) this.#mark("loop", meaning, () => [...corners, corners[0]].map((it) => this.#local(it)));
  }

  /**
   * @param {Meaning} meaning
   * @param {string} shape
   */
  #explained([tone, words], shape) {
    if (words) this.legend.set(words, [tone, shape]);
    return tone;
  }

  /**
   * @param {Mark["kind"]} kind
   * @param {Meaning} meaning
   * @param {() => Vector[]} locate
   * @param {string} [label]
   */
  #mark(kind, meaning, locate, label) {
    this.#leftOut.many ||= this.marks.length >= Scene.#MOST_MARKS;
    if (this.#leftOut.many) return;
    const [points, { center, radius }] = [locate(), this.model];
    const isNear = points.every((point) => Math.hypot(...minus(point, center)) < Scene.#FARTHEST * radius);
    this.#leftOut.far ||= !isNear;
    if (isNear) this.marks.push({ kind, tone: this.#explained(meaning, kind), points, label });
  }

  /**
   * @param {(triangle: number) => boolean} isPicked
   * @param {Meaning} meaning
   */
  pick(isPicked, meaning) {
    for (let triangle = 0; triangle < this.model.length; triangle++)
      if (isPicked(triangle)) this.picked.set(triangle, this.#explained(meaning, "face"));
  }

  /**
   * @param {number[]} faces of the first mesh
   * @param {Meaning} meaning
   */
  faces(faces, meaning) {
    const wanted = new Set(faces);
    if (wanted.size) this.pick((triangle) => wanted.has(this.model.face(triangle)), meaning);
  }

  /** @param {string} marked what the elements that were asked for are */
  flawedElements(marked) {
    /** @type {Meaning[]} */
    const meanings = [
      ["bad", "inverted element"],
      ["odd", "flat element"],
      ["pick", marked],
    ];
    meanings.forEach((meaning, at) => this.pick((triangle) => this.model.flaw(triangle) === at + 1, meaning));
  }

  /**
   * Numbers each mesh, or each element, at its middle. Among many elements, only those that stand out.
   * An element has the number that its file gives it.
   * @param {"box" | "mesh" | "element"} noun
   * @param {(string | null | undefined)[]} [names] in place of those numbers
   */
  numbers(noun, names = []) {
    const [model, MOST] = [this.model, 24];
    /** @type {Map<number, {sum: Vector, count: number}>} */
    const middles = new Map();
    for (let triangle = 0; triangle < model.length; triangle++) {
      const number = noun === "element" ? model.face(triangle) : model.mesh(triangle);
      if (noun === "element" && model.count > MOST && !model.flaw(triangle)) continue;
      if (!middles.has(number) && middles.size === MOST) break;
      const { sum, count } = middles.get(number) ?? { sum: [0, 0, 0], count: 0 };
      middles.set(number, { sum: plus(sum, model.centroid(triangle)), count: count + 1 });
    }
    for (const [number, { sum, count }] of middles)
      this.#mark(
        "tag",
        ["ray", ""],
        () => [times(sum, 1 / count)],
        names[number] ?? `${noun} ${model.elementIds.get(number) ?? number}`,
      );
    this.alternates = noun !== "element";
  }

  /**
   * @param {Point} point
   * @param {string} label
   * @param {Meaning} meaning
   */
  dot(point, label, meaning) {
    this.#mark("dot", meaning, () => [this.#local(point)], label);
  }

  /**
   * A label alone, midway between two points.
   * @param {Point[]} ends
   * @param {string} label
   * @param {Tone} tone
   */
  tag(ends, label, tone) {
    const locate = () => [times(ends.map((end) => this.#local(end)).reduce(plus), 0.5)];
    this.#mark("tag", [tone, ""], locate, label);
  }

  /**
   * @param {Point[]} ends
   * @param {string} label
   * @param {Meaning} meaning
   */
  line(ends, label, meaning) {
    this.#mark("line", meaning, () => ends.map((end) => this.#local(end)), label);
  }

  /**
   * @param {RayArgument} ray
   * @param {{start: string, end: string}} interval
   * @param {Meaning} meaning
   * @param {string} [label]
   */
  stretch(ray, { start, end }, meaning, label) {
    this.#mark(
      "line",
      meaning,
      () => [start, end].map((t) => this.model.local(exactRay(ray).at(Fraction.of(t)))),
      label,
    );
  }

  /**
   * Draws the part that passes the model, found from its nearest point, as its origin may be very far.
   * @param {RayArgument} ray
   */
  ray(ray, label = "") {
    let start = /** @type {Vector | undefined} */ (undefined);
    const locate = () => {
      const [model, { heading, first, last, at, nearest }] = [this.model, exactRay(ray)];
      const passing = nearest(model.min.map((x, axis) => x.plus(model.size[axis].over(new Fraction(2n)))));
      const largest = Math.max(...heading.map((x) => x.magnitude));
      const [base, unit] = [model.local(at(passing)), normalized(heading.map((x) => x.toFloat(largest)))];
      const placeOf = (/** @type {Fraction} */ t) =>
        minus(model.local(at(t)), base).reduce((sum, x, axis) => sum + (unit[axis] ? x * unit[axis] : 0), 0);
      const [from, to] = [placeOf(first), last ? placeOf(last) : Infinity];
      const reach = Math.max(1.2 * model.radius, 0.6 * Math.hypot(...minus(base, model.center)));
      const begin = from > -3 * reach ? from : Math.min(-1.3 * reach, to - reach);
      const end = to < 3 * reach ? to : Math.max(reach, begin + reach);
      const points = [begin, end].map((place) => plus(base, times(unit, place)));
      if (begin === from) start = points[0];
      return points;
    };
    this.#mark("arrow", ["ray", "ray"], locate, label);
    if (start) this.#mark("dot", ["ray", ""], () => [start ?? []]);
  }
}
