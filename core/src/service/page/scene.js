// What a drawing shows, collected in exact coordinates and then fitted into a unit sphere.
/* exported Scene, DRAWINGS, counted */

/**
 * @typedef {"solid" | "ray" | "hit" | "bad"} Tone the name of a colour in the style sheet
 * @typedef {{kind: "face" | "line" | "arrow" | "dot", tone: Tone, label?: string}} Look
 * @typedef {Look & {points: number[][]}} Shape
 * @typedef {object} Drawing
 * @property {(scene: Scene, given: any, result: any) => void} draw
 * @property {(result: any) => string} verdict the result in one sentence
 */

/** @type {Record<string, Drawing>} Each function's own script fills this, by tool name. */
const DRAWINGS = {};

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {unknown[]} point */
function exactPoint(point) {
  return [0, 1, 2].map((axis) => (point[axis] instanceof Fraction ? point[axis] : Fraction.of(point[axis])));
}

/**
 * @param {any} ray
 * @param {Fraction} t
 */
function pointOnRay(ray, t) {
  const direction = exactPoint(ray.direction);
  return exactPoint(ray.origin).map((start, axis) => start.plus(t.times(direction[axis])));
}

class Scene {
  static MOST_FACES = 20000;
  static MOST_MARKS = 300;

  /** @type {(Look & {points: Fraction[][]})[]} */
  #shapes = [];
  /** @type {any[]} */
  #rays = [];
  #marks = 0;
  /** Whether something was left out to keep the drawing quick. */
  isPartial = false;

  /**
   * @param {Preview} mesh
   * @param {(face: number) => Tone} [toneOf]
   */
  mesh({ vertices, faces }, toneOf = () => "solid") {
    /** @type {Fraction[][]} */
    const points = [];
    const step = Math.ceil(faces.length / Scene.MOST_FACES);
    this.isPartial ||= step > 1;
    faces.forEach((corners, face) => {
      const tone = toneOf(face);
      if (face % step !== 0 && (tone === "solid" || !this.#hasRoom())) return;
      this.#shapes.push({ kind: "face", tone, points: corners.map((at) => (points[at] ??= exactPoint(vertices[at]))) });
    });
  }

  /** @param {any} ray */
  ray(ray) {
    if (this.#hasRoom()) this.#rays.push(ray);
  }

  /**
   * @param {any} ray
   * @param {{start: string, end: string}} interval
   */
  stretch(ray, { start, end }) {
    const points = [start, end].map((t) => pointOnRay(ray, Fraction.of(t)));
    if (this.#hasRoom()) this.#shapes.push({ kind: "line", tone: "hit", points });
  }

  /**
   * @param {unknown[]} point
   * @param {string} label
   * @param {Tone} tone
   */
  dot(point, label, tone = "hit") {
    if (this.#hasRoom()) this.#shapes.push({ kind: "dot", tone, label, points: [exactPoint(point)] });
  }

  #hasRoom() {
    this.isPartial ||= ++this.#marks > Scene.MOST_MARKS;
    return this.#marks <= Scene.MOST_MARKS;
  }

  /** @returns {Shape[]} */
  fit() {
    const exact = [...new Set(this.#shapes.flatMap((shape) => shape.points))];
    const anchor = exact[0] ?? exactPoint(this.#rays[0]?.origin ?? [0, 0, 0]);
    const offset = (/** @type {Fraction[]} */ point) => point.map((x, axis) => x.minus(anchor[axis]));
    const offsets = exact.map(offset);
    const largest = offsets.flat().reduce((most, x) => Math.max(most, x.magnitude), -Infinity);
    const unit = Number.isFinite(largest) ? largest : 0;
    const local = (/** @type {Fraction[]} */ point) => offset(point).map((x) => x.toFloat(unit));
    const floats = new Map(exact.map((point, at) => [point, offsets[at].map((x) => x.toFloat(unit))]));

    // A ray's start is worth showing if it is near.
    const body = boundingSphere([...floats.values()]);
    const starts = this.#rays.map((ray) => local(pointOnRay(ray, Fraction.of(ray.t_min ?? 0))));
    const near = starts.filter((start) => distance(start, body.center) < 3 * body.radius);
    const { center, radius } = boundingSphere([...floats.values(), ...near]);
    const fitted = (/** @type {number[]} */ point) => point.map((x, axis) => (x - center[axis]) / radius);

    const shapes = this.#shapes.map((shape) => ({
      ...shape,
      points: shape.points.map((it) => fitted(floats.get(it) ?? [])),
    }));
    return shapes.concat(this.#rays.flatMap((ray) => visibleRay(ray, anchor, (point) => fitted(local(point)))));
  }
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function distance(a, b) {
  return Math.hypot(...a.map((x, axis) => x - b[axis]));
}

/** @param {number[][]} points */
function boundingSphere(points) {
  const extreme = (/** @type {number} */ axis, /** @type {typeof Math.min} */ pick) =>
    points.reduce((best, point) => pick(best, point[axis]), points[0]?.[axis] ?? 0);
  const center = [0, 1, 2].map((axis) => (extreme(axis, Math.min) + extreme(axis, Math.max)) / 2);
  return { center, radius: points.reduce((most, point) => Math.max(most, distance(point, center)), 0) || 1 };
}

/**
 * The part of a ray that is in view, found from its point nearest to the anchor, as its origin may be very far.
 * @param {any} ray
 * @param {Fraction[]} anchor
 * @param {(point: Fraction[]) => number[]} toView
 * @returns {Shape[]}
 */
function visibleRay(ray, anchor, toView) {
  const REACH = 1.1;
  const [origin, direction] = [exactPoint(ray.origin), exactPoint(ray.direction)];
  const along = (/** @type {Fraction[]} */ vector) =>
    vector.map((x, axis) => x.times(direction[axis])).reduce((a, b) => a.plus(b));
  const base = toView(pointOnRay(ray, along(anchor.map((x, axis) => x.minus(origin[axis]))).over(along(direction))));
  const scaled = direction.map((x) => x.toFloat(Math.max(...direction.map((it) => it.magnitude))));
  const heading = scaled.map((x) => x / Math.hypot(...scaled));
  const progress = (/** @type {number[]} */ point) =>
    heading.reduce((sum, x, axis) => sum + (x ? x * point[axis] : 0), 0);
  const at = (/** @type {number} */ place) => base.map((x, axis) => x + (place - progress(base)) * heading[axis]);
  const placeOf = (/** @type {unknown} */ t) => progress(toView(pointOnRay(ray, Fraction.of(t))));

  const [first, last] = [placeOf(ray.t_min ?? 0), ray.t_max == null ? Infinity : placeOf(ray.t_max)];
  const [start, end] = [Math.max(first, -REACH), Math.min(last, Math.max(REACH, first + 0.4))];
  if (!(start <= end)) return [];
  /** @type {Shape[]} */
  const shapes = [{ kind: "arrow", tone: "ray", points: [at(start), at(end)] }];
  return first === start ? [...shapes, { kind: "dot", tone: "ray", points: [at(start)] }] : shapes;
}
