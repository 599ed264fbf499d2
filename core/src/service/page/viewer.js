// Paints shapes on the canvas, and turns them by pointer or arrow keys.
/* exported Viewer */

class Viewer {
  #canvas = byId("drawing", HTMLCanvasElement);
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  /** @type {Shape[]} */
  #shapes = [];
  #yaw = 0.58;
  #pitch = 0.48;
  #frame = 0;

  constructor() {
    const canvas = this.#canvas;
    let last = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = [event.clientX, event.clientY];
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.#turn((event.clientX - last[0]) / 110, (event.clientY - last[1]) / 110);
      last = [event.clientX, event.clientY];
    });
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      this.#turn(step[0] / 8, step[1] / 8);
    });
    new ResizeObserver(() => this.#paint()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint());
  }

  /** @param {Shape[]} shapes within the unit sphere */
  show(shapes) {
    this.#shapes = shapes;
    this.#paint();
  }

  /**
   * @param {number} yaw
   * @param {number} pitch
   */
  #turn(yaw, pitch) {
    this.#yaw += yaw;
    this.#pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.#pitch + pitch));
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  /**
   * Right, down and away on the screen. The z axis points up.
   * @param {number[]} point
   */
  #turned([x, y, z]) {
    const [cos, sin] = [Math.cos(this.#yaw), Math.sin(this.#yaw)];
    const [level, tilt] = [Math.cos(this.#pitch), Math.sin(this.#pitch)];
    const away = x * sin + y * cos;
    return [x * cos - y * sin, -z * level - away * tilt, away * level - z * tilt];
  }

  #paint() {
    const [pen, { clientWidth: width, clientHeight: height }] = [this.#pen, this.#canvas];
    [this.#canvas.width, this.#canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { lineJoin: "round", lineCap: "round", font: "600 12px Inter, system-ui, sans-serif" });
    const style = getComputedStyle(this.#canvas);
    const colors = Object.fromEntries(
      ["solid", "ray", "hit", "bad", "card"].map((it) => [it, style.getPropertyValue(`--${it}`)]),
    );

    const scale = Math.min(0.43 * width, 0.44 * height);
    const onScreen = (/** @type {number[]} */ [x, y, depth]) => [
      width / 2 + x * scale,
      height / 2 + y * scale,
      depth * scale,
    ];
    const layers = ["face", "arrow", "line", "dot"];
    const shapes = this.#shapes.map((shape) => {
      const points = shape.points.map((point) => onScreen(this.#turned(point)));
      return { ...shape, points, depth: points.reduce((sum, point) => sum + point[2], 0) / points.length };
    });
    shapes.sort((a, b) => layers.indexOf(a.kind) - layers.indexOf(b.kind) || b.depth - a.depth);
    const isDense = shapes.length > 1000;
    /** @type {number[][]} */
    const labelled = [];
    for (const { kind, tone, points, label } of shapes) {
      pen.strokeStyle = pen.fillStyle = colors[tone];
      if (kind === "face") this.#face(points, tone === "solid" ? 1 : 2.2, isDense);
      else if (kind === "dot") this.#dot(points[0], tone === "ray" ? 3.5 : 5, colors.card);
      else this.#line(points, kind === "line" ? 4 : 1.5, kind === "arrow");
      if (label) this.#label(label, points[0], colors.card, labelled);
    }
    this.#axes(34, height - 30, colors.ray);
  }

  /** @param {number[][]} points */
  #trace(points) {
    this.#pen.beginPath();
    for (const [x, y] of points) this.#pen.lineTo(x, y);
  }

  /**
   * Faces are see-through, so that what lies inside stays in view, and darker when seen edge-on.
   * @param {number[][]} points
   * @param {number} weight
   * @param {boolean} isDense
   */
  #face(points, weight, isDense) {
    const [u, v] = [1, 2].map((corner) => points[corner].map((x, axis) => x - points[0][axis]));
    const normal = [0, 1, 2].map((i) => u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);
    const slant = 1 - (Math.abs(normal[2]) / Math.hypot(...normal) || 0);
    const pen = this.#pen;
    this.#trace(points);
    pen.closePath();
    pen.globalAlpha = weight * (isDense ? 0.1 + 0.35 * slant : 0.06 + 0.08 * slant);
    pen.fill();
    Object.assign(pen, { globalAlpha: 0.6, lineWidth: weight === 1 ? 1 : 1.4 });
    if (!isDense || weight > 1) pen.stroke();
    pen.globalAlpha = 1;
  }

  /**
   * @param {number[][]} ends
   * @param {number} width
   * @param {boolean} hasHead
   */
  #line([from, to], width, hasHead) {
    this.#pen.lineWidth = width;
    this.#trace([from, to]);
    this.#pen.stroke();
    if (!hasHead) return;
    const angle = Math.atan2(from[1] - to[1], from[0] - to[0]);
    this.#trace([
      to,
      ...[-0.38, 0.38].map((spread) => [to[0] + 11 * Math.cos(angle + spread), to[1] + 11 * Math.sin(angle + spread)]),
    ]);
    this.#pen.fill();
  }

  /**
   * @param {number[]} center
   * @param {number} radius
   * @param {string} halo
   */
  #dot([x, y], radius, halo) {
    const pen = Object.assign(this.#pen, { strokeStyle: halo, lineWidth: 3 });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.stroke();
    pen.fill();
  }

  /**
   * @param {string} text
   * @param {number[]} point
   * @param {string} halo
   * @param {number[][]} taken the boxes of earlier labels, which it must not cover
   */
  #label(text, [x, y], halo, taken) {
    const pen = Object.assign(this.#pen, { strokeStyle: halo, lineWidth: 4 });
    const width = pen.measureText(text).width;
    const left = Math.min(x + 9, this.#canvas.clientWidth - width - 4);
    const isFree = (/** @type {number} */ line) =>
      taken.every(([l, r, at]) => r < left || l > left + width || Math.abs(at - line) > 13);
    const line = [y - 8, y + 17].find(isFree);
    if (line === undefined || taken.length >= 12) return;
    taken.push([left, left + width, line]);
    pen.strokeText(text, left, line);
    pen.fillText(text, left, line);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {string} color
   */
  #axes(x, y, color) {
    const pen = Object.assign(this.#pen, {
      strokeStyle: color,
      fillStyle: color,
      font: "11px Inter, system-ui, sans-serif",
    });
    ["x", "y", "z"].forEach((name, axis) => {
      const [right, down] = this.#turned([0, 1, 2].map((other) => Number(other === axis)));
      this.#line(
        [
          [x, y],
          [x + 18 * right, y + 18 * down],
        ],
        1,
        false,
      );
      pen.fillText(name, x + 25 * right - 3, y + 25 * down + 4);
    });
  }
}
