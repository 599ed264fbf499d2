// The triangles that the function read. Its own space starts at the low corner, and its longest side is 1.
import { Outage, post } from "page/calls.js";
import { formatJson } from "page/json.js";
import { Fraction } from "page/numbers.js";
import { cross, dot, minus, plus, times } from "page/view/vector.js";
import { counted } from "page/words.js";

/** @import { Files } from "page/files.js" */
/** @import { Part } from "page/shelf.js" */
/** @import { Drawn, MeshArgument } from "page/types.js" */
/** @import { Vector } from "page/view/vector.js" */

/** @param {readonly unknown[]} point */
export function exactPoint(point) {
  return [0, 1, 2].map((axis) => Fraction.of(point[axis]));
}

/**
 * What a file says of itself. It throws if the function gives no answer.
 * @param {MeshArgument} mesh
 * @param {Files} files
 * @param {AbortSignal} cancelled
 * @returns {Promise<Partial<Part>>}
 */
export async function factsOf(mesh, files, cancelled) {
  const body = await files.body(formatJson({ meshes: [mesh], exact: true, first: Number.MAX_SAFE_INTEGER }));
  const reply = /** @type {Drawn | undefined} */ (
    await post("drawing", body, cancelled).catch((error) =>
      error instanceof Outage ? Promise.reject(error) : undefined,
    )
  );
  if (!reply) return { isUnreadable: true };
  const length = new Model(reply, new ArrayBuffer(0), 0).longest.toShortDecimal(3);
  return { ownUnit: reply.unit ?? undefined, partNames: reply.part_names, joints: reply.joints, length };
}

export class Model {
  /** The layout of a triangle is that of drawing.rs. */
  static WORDS = 11;
  static #MOST_TRIANGLES = 2e6;

  /**
   * @param {string} text the arguments of the drawing route, with markers
   * @param {Files} files
   * @param {AbortSignal} cancelled
   */
  static async load(text, files, cancelled) {
    const size = 4 * Model.WORDS;
    const fetched = async (/** @type {string} */ sent) =>
      /** @type {Drawn} */ (await post("drawing", await files.body(sent), cancelled));
    let reply = await fetched(text);
    const bytes = new Uint8Array(size * Math.min(reply.triangle_count, Model.#MOST_TRIANGLES));
    let filled = 0;
    for (;;) {
      const batch = atob(reply.triangles).slice(0, bytes.length - filled);
      for (let at = 0; at < batch.length; at++) bytes[filled++] = batch.charCodeAt(at);
      if (filled === bytes.length || !batch) return new Model(reply, bytes.buffer, filled / size);
      reply = await fetched(`{"first":${filled / size},${text.slice(1)}`);
    }
  }

  /**
   * @param {Drawn} facts
   * @param {ArrayBuffer} buffer
   * @param {number} length how many triangles it holds
   */
  constructor({ bounds, unit, count, triangle_count, element_ids, part_names, is_y_up, joints }, buffer, length) {
    this.partNames = part_names;
    this.joints = joints;
    this.up = is_y_up ? [0, 1, 0] : [0, 0, 1];
    this.elementIds = new Map(element_ids);
    this.unit = unit;
    this.count = count;
    this.length = length;
    this.isPartial = length < triangle_count;
    this.floats = new Float32Array(buffer);
    this.words = new Uint32Array(buffer);
    this.min = exactPoint(bounds?.[0] ?? [0, 0, 0]);
    this.max = exactPoint(bounds?.[1] ?? [0, 0, 0]);
    this.size = this.max.map((x, axis) => x.minus(this.min[axis]));
    const longest = this.size.reduce((a, b) => (a.minus(b).above < 0n ? b : a));
    this.longest = longest.above === 0n ? new Fraction(1n) : longest;
    this.extent = this.local(this.max);
    this.center = times(this.extent, 0.5);
    this.normals = new Float32Array(3 * length);
    this.areas = new Float32Array(length);
    this.radius = 0;
    for (let triangle = 0; triangle < length; triangle++) this.#measure(triangle);
    this.radius ||= 0.5;
  }

  /** Whether no edge is open. */
  get isClosed() {
    for (let triangle = 0; triangle < this.length; triangle++)
      if ([0, 1, 2].some((corner) => this.edgeFault(triangle, corner) === 1)) return false;
    return !this.isPartial;
  }

  /** Whether nine digits would be too few to place a point on it. */
  get isFar() {
    return this.min.some((x) => x.magnitude > this.longest.magnitude + 2);
  }

  /** @param {number} triangle */
  #measure(triangle) {
    const [a, b, c] = this.corners(triangle);
    const normal = cross(minus(b, a), minus(c, a));
    this.areas[triangle] = Math.sqrt(dot(normal, normal));
    this.normals.set(times(normal, 1 / (this.areas[triangle] || 1)), 3 * triangle);
    for (const corner of [a, b, c]) {
      const arm = minus(corner, this.center);
      this.radius = Math.max(this.radius, Math.sqrt(dot(arm, arm)));
    }
  }

  /** @param {Model} other */
  equals(other) {
    const isSame = (/** @type {number} */ word, /** @type {number} */ at) => word === other.words[at];
    const bounds = (/** @type {Model} */ it) => [...it.min, ...it.max].map((x) => `${x.above}/${x.below}`).join();
    return this.length === other.length && bounds(this) === bounds(other) && this.words.every(isSame);
  }

  /** @param {number} triangle */
  corners(triangle) {
    const [floats, first] = [this.floats, Model.WORDS * triangle];
    return [first, first + 3, first + 6].map((at) => [floats[at], floats[at + 1], floats[at + 2]]);
  }

  /** @param {number} triangle */
  centroid(triangle) {
    return times(this.corners(triangle).reduce(plus), 1 / 3);
  }

  /** @param {number} triangle */
  normal(triangle) {
    return [...this.normals.subarray(3 * triangle, 3 * triangle + 3)];
  }

  /**
   * Its face within its mesh, or its element.
   * @param {number} triangle
   */
  face(triangle) {
    return this.words[Model.WORDS * triangle + 9];
  }

  /** @param {number} triangle */
  mesh(triangle) {
    return this.words[Model.WORDS * triangle + 10] >>> 8;
  }

  /**
   * 0 if its element is sound, 1 if inverted, 2 if flat and 3 if it was asked for.
   * @param {number} triangle
   */
  flaw(triangle) {
    return (this.words[Model.WORDS * triangle + 10] >> 6) & 3;
  }

  /**
   * 0 if the edge from that corner to the next is sound, 1 if open, 2 if miswound and 3 if non-manifold.
   * @param {number} triangle
   * @param {number} corner
   */
  edgeFault(triangle, corner) {
    return (this.words[Model.WORDS * triangle + 10] >> (2 * corner)) & 3;
  }

  /**
   * How far a point of the surface can go along a unit vector, before it meets another triangle.
   * @param {Vector} point
   * @param {Vector} direction
   */
  distanceToNextFace(point, direction) {
    // Any nearer face is the point's own, as far as floats can tell.
    const NEAREST = 3e-7;
    let distance = Infinity;
    for (let triangle = 0; triangle < this.length; triangle++) {
      const [corners, normal] = [this.corners(triangle), this.normal(triangle)];
      const along = dot(normal, minus(corners[0], point)) / dot(normal, direction);
      if (!(along > NEAREST && along < distance)) continue;
      const arms = corners.map((corner) => minus(corner, plus(point, times(direction, along))));
      if (arms.every((arm, at) => dot(normal, cross(arm, arms[(at + 1) % 3])) >= -1e-9)) distance = along;
    }
    return distance;
  }

  /** The edges at which the surface bends or ends. */
  creases() {
    /** @type {Map<string, {ends: Vector[], normals: Vector[]}>} */
    const edges = new Map();
    for (let triangle = 0; triangle < this.length; triangle++) {
      const corners = this.corners(triangle);
      for (const ends of corners.map((corner, at) => [corner, corners[(at + 1) % 3]])) {
        const key = `${this.mesh(triangle)} ${ends.map(String).sort()}`;
        const edge = edges.get(key) ?? { ends, normals: [] };
        edge.normals.push(this.normal(triangle));
        edges.set(key, edge);
      }
    }
    const isCrease = (/** @type {Vector[]} */ [first, ...others]) =>
      others.length !== 1 || Math.abs(dot(first, others[0])) < 0.9;
    return [...edges.values()].filter(({ normals }) => isCrease(normals)).map(({ ends }) => ends);
  }

  /** @param {Fraction[]} point */
  local(point) {
    return point.map((x, axis) => x.minus(this.min[axis]).over(this.longest).toFloat());
  }

  /**
   * A point of its own space as short decimals.
   * @param {Vector} point
   * @param {number} within how near they must be, in longest sides
   */
  written(point, within = 1e-3) {
    const offsets = point.map((x) => Fraction.of(x.toFixed(10)).times(this.longest));
    const places = Math.max(4, 1 - Math.floor(Math.log10(within))) - this.longest.magnitude;
    return offsets.map((x, axis) => x.plus(this.min[axis]).toPlaces(places));
  }

  /** Its count and its size, and where it is. */
  describe(noun = "face") {
    const marked = (/** @type {Fraction} */ exact, /** @type {string} */ text) =>
      /e-?\d{4}/.test(text) || Fraction.of(text).minus(exact).above ? `≈${text}` : text;
    const size = this.size.map((x) => marked(x, x.toShortDecimal(4))).join(" × ");
    const unit = { millimeter: "mm", centimeter: "cm", meter: "m", micron: "µm" }[String(this.unit)] ?? this.unit;
    const places = Math.min(4 - this.longest.magnitude, 900);
    const end = (/** @type {Fraction} */ x) => {
      const text = String(x.toPlaces(places));
      return marked(x, text.length <= 20 ? text : x.toShortDecimal(5));
    };
    const ends = (/** @type {number} */ axis) => [this.min[axis], this.max[axis]].map(end);
    return {
      size: `${counted(noun === "box" ? this.count / 12 : this.count, noun)}, ${size} ${unit ?? ""}`.trim(),
      bounds: [..."xyz"].map((name, axis) => `${name} ${ends(axis).join(" to ")}`).join(", "),
    };
  }
}
