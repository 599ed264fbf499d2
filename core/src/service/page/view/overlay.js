// Paints rays, points and their labels over the surface. What lies behind it is dashed or hollow.
import { clipped } from "page/view/camera.js";
import { minus, plus, times } from "page/view/vector.js";

/** @import { Camera } from "page/view/camera.js" */
/** @import { Mark, Tone } from "page/view/scene.js" */
/** @import { Palette, Surface } from "page/view/surface.js" */
/** @import { Vector } from "page/view/vector.js" */

export class Overlay {
  static #MOST_LABELS = 24;

  #pen;
  #camera;
  #surface;
  #palette;
  /** @type {number[][]} The left, top, right and bottom of whatever a label must not cover. */
  #taken = [];

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {Surface} surface
   * @param {Palette} palette
   */
  constructor(pen, camera, surface, palette) {
    this.#pen = Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.#camera = camera;
    this.#surface = surface;
    this.#palette = palette;
  }

  /** @param {Mark[]} marks */
  paint(marks) {
    const [project, { width, height }] = [this.#camera.projection().of, this.#camera];
    const layer = (/** @type {Mark} */ mark) => ["loop", "frame", "arrow", "line", "dot", "tag"].indexOf(mark.kind);
    const placed = marks.map((mark) => ({ ...mark, points: mark.points.map(project) }));
    this.#taken.push([0, 0, width, 44]);
    this.#fillWithin(placed.filter((mark) => mark.kind === "loop"));
    for (const { kind, tone, points } of placed.toSorted((a, b) => layer(a) - layer(b))) {
      if (kind === "dot") this.#dot(points[0], tone);
      else if (kind === "loop" || kind === "frame") this.#path(points, tone);
      else if (kind !== "tag") this.#line(points, tone, kind === "arrow");
    }
    this.#pen.font = "600 12px Inter, system-ui, sans-serif";
    const labelled = placed.filter((mark) => mark.label).slice(0, Overlay.#MOST_LABELS);
    for (const { kind, tone, points, label = "" } of labelled.sort(
      (a, b) => +(a.kind === "tag") - +(b.kind === "tag"),
    )) {
      const place = kind === "line" ? times(points.reduce(plus), 0.5) : points[0];
      // A fault's label must leave the fault in view.
      this.#label(label, place, tone, kind === "tag" && tone === "ray");
    }
    this.#axes([34, height - 30]);
  }

  /** @param {Mark[]} loops */
  #fillWithin(loops) {
    this.#pen.beginPath();
    for (const { points } of loops) points.forEach(([x, y], at) => this.#pen[at ? "lineTo" : "moveTo"](x, y));
    Object.assign(this.#pen, { fillStyle: this.#color("pick") }).fill("evenodd");
  }

  /**
   * @param {Vector[]} points
   * @param {Tone} tone
   */
  #path(points, tone) {
    this.#trace(points);
    this.#stroke(tone, 1.8);
  }

  /** @param {keyof Palette} name */
  #color(name) {
    return `rgb(${this.#palette[name]})`;
  }

  /** @param {Vector[]} points */
  #trace(points) {
    this.#pen.beginPath();
    for (const [x, y] of points) this.#pen.lineTo(x, y);
  }

  /**
   * @param {keyof Palette} name
   * @param {number} lineWidth
   */
  #stroke(name, lineWidth) {
    Object.assign(this.#pen, { strokeStyle: this.#color(name), lineWidth }).stroke();
  }

  /** @param {keyof Palette} name */
  #fill(name) {
    Object.assign(this.#pen, { fillStyle: this.#color(name) }).fill();
  }

  /**
   * @param {Vector[]} ends
   * @param {Tone} tone
   * @param {boolean} isRay
   */
  #line(ends, tone, isRay) {
    const [from, to] = clipped(ends, [this.#camera.width, this.#camera.height]) ?? [];
    if (!from) return;
    const step = minus(to, from);
    const count = Math.ceil(Math.hypot(step[0], step[1]) / 3) || 1;
    const at = (/** @type {number} */ turn) => plus(from, times(step, turn / count));
    const isHidden = (/** @type {number} */ turn) => isRay && this.#surface.hides(at(turn + 0.5));
    for (let start = 0, end = 1; end <= count; end++) {
      const [x, y] = at(end);
      if (end % 3 === 0 && this.#taken.length < 2000) this.#taken.push([x - 2, y - 2, x + 2, y + 2]);
      if (end < count && isHidden(end) === isHidden(start)) continue;
      this.#trace([at(start), at(end)]);
      this.#pen.setLineDash(isHidden(start) ? [3, 4] : []);
      if (!isRay) this.#stroke("card", 5.5);
      this.#stroke(tone, isRay ? 1.6 : 3.5);
      start = end;
    }
    this.#pen.setLineDash([]);
    if (!isRay) return;
    const [tip, back] = [ends[1], Math.atan2(-step[1], -step[0])];
    this.#trace([tip, ...[back - 0.38, back + 0.38].map((it) => plus(tip, [11 * Math.cos(it), 11 * Math.sin(it), 0]))]);
    this.#fill(tone);
  }

  /**
   * @param {Vector} point
   * @param {Tone} tone
   */
  #dot(point, tone) {
    const [[x, y], radius] = [point, tone === "ray" ? 3.5 : 4.5];
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.#stroke("card", 4);
    this.#fill(this.#surface.hides(point) ? "card" : tone);
    this.#stroke(tone, 2);
    this.#taken.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /**
   * Takes the first place around the point that covers nothing, or else is left out.
   * @param {string} text
   * @param {Vector} point
   * @param {Tone} tone
   * @param {boolean} mayCoverPoint
   */
  #label(text, [x, y], tone, mayCoverPoint) {
    const [half, { width, height }] = [this.#pen.measureText(text).width / 2 + 6, this.#camera];
    const around = (/** @type {number} */ gap) =>
      [1, -1, 0].flatMap((right) => [-1, 1, 0].map((down) => [x + right * (half + gap), y + down * (9 + gap)]));
    const isFree = (/** @type {number[]} */ [a, b]) =>
      a > half &&
      a < width - half &&
      b < height - 9 &&
      this.#taken.every(([l, t, r, u]) => r < a - half || l > a + half || u < b - 9 || t > b + 9);
    const places = [...(mayCoverPoint ? [[x, y]] : []), ...[7, 22].flatMap((gap) => around(gap).slice(0, -1))];
    const [a, b] = places.find(isFree) ?? [];
    if (a === undefined) return;
    this.#taken.push([a - half, b - 10, a + half, b + 10]);
    this.#trace([
      [x, y],
      [Math.max(a - half, Math.min(x, a + half)), Math.max(b - 9, Math.min(y, b + 9))],
    ]);
    this.#stroke(tone, 0.6);
    this.#pen.beginPath();
    this.#pen.roundRect(a - half, b - 9, 2 * half, 18, 5);
    this.#fill("card");
    this.#stroke(tone, 0.6);
    Object.assign(this.#pen, { fillStyle: this.#color(tone) }).fillText(text, a, b + 0.5);
  }

  /** @param {number[]} corner */
  #axes(corner) {
    const [right, down] = this.#camera.axes;
    Object.assign(this.#pen, { fillStyle: this.#color("ray"), font: "11px Inter, system-ui, sans-serif" });
    [..."xyz"].forEach((name, axis) => {
      const [tip, [x, y]] = [16, 23].map((length) => plus(corner, times([right[axis], down[axis]], length)));
      this.#trace([corner, tip]);
      this.#stroke("ray", 1);
      this.#pen.fillText(name, x, y);
    });
  }
}
