// The canvas: what it shows, and how pointer, wheel and keys move it.
import { byId, make, refill } from "page/dom.js";
import { Camera } from "page/view/camera.js";
import { Overlay } from "page/view/overlay.js";
import { Surface } from "page/view/surface.js";
import { dot, minus, normalized, times } from "page/view/vector.js";

/** @import { Given } from "page/types.js" */
/** @import { Spot } from "page/view/aim.js" */
/** @import { Model } from "page/view/model.js" */
/** @import { Finding, Scene, Tone } from "page/view/scene.js" */
/** @import { Palette } from "page/view/surface.js" */
/** @import { Vector } from "page/view/vector.js" */

/**
 * Giving a canvas a size makes its memory afresh, even if it has that size already.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function clearedPen(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen?.reset();
  return pen;
}

export class Viewer {
  #canvas = byId("drawing", HTMLCanvasElement);
  #slider = byId("plane", HTMLInputElement);
  #camera = new Camera();
  #surface = new Surface();
  #sheet = document.createElement("canvas");
  /** @type {Scene | undefined} */
  #scene;
  /** Once the user has chosen a view, new answers about the same model leave it alone. */
  #isMoved = false;
  #isFromBelow = false;
  #frame = 0;
  #rest = 0;

  /** @param {{onClick: (spot: Spot) => void, onSlide: (changes: Given) => void}} handlers */
  constructor({ onClick, onSlide }) {
    this.#slider.addEventListener("input", () => {
      const changes = this.#scene?.slider?.changesAt(this.#slider.valueAsNumber / Number(this.#slider.max));
      if (changes) onSlide(changes);
    });
    this.#watchPointers(onClick);
    this.#canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const factor = Math.exp(-Math.max(-100, Math.min(100, event.deltaY * (event.deltaMode ? 30 : 1))) / 400);
      this.#move((camera) => camera.zoom(factor, [event.offsetX, event.offsetY]));
    });
    this.#canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-14, 0], ArrowRight: [14, 0], ArrowUp: [0, -14], ArrowDown: [0, 14] }[event.key];
      const button = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit" }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || !(step || button)) return;
      event.preventDefault();
      if (step) this.#move((camera) => camera[event.shiftKey ? "pan" : "turn"](step[0], step[1]));
      if (button) byId(button, HTMLElement).click();
    });
    byId("zoom-in", HTMLElement).addEventListener("click", () => this.#move((camera) => camera.zoom(1.5)));
    byId("zoom-out", HTMLElement).addEventListener("click", () => this.#move((camera) => camera.zoom(1 / 1.5)));
    byId("fit", HTMLElement).addEventListener("click", () => {
      this.#isMoved = false;
      this.#layOut();
    });
    new ResizeObserver(() => this.#layOut()).observe(this.#canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint(true));
  }

  /** @param {Scene | undefined} scene */
  show(scene) {
    this.#isMoved &&= scene?.model === this.#scene?.model;
    if (scene && scene.isSeenFromBelow !== this.#isFromBelow)
      this.#camera.pitch = Math.abs(this.#camera.pitch) * (scene.isSeenFromBelow ? -1 : 1);
    this.#isFromBelow = scene?.isSeenFromBelow ?? this.#isFromBelow;
    this.#camera.up = scene?.up ?? this.#camera.up;
    this.#scene = scene;
    const entry = (/** @type {[string, [Tone, string]]} */ [words, [tone, shape]]) =>
      make("li", { class: `${tone} ${shape}` }, words);
    byId("legend", HTMLElement).replaceChildren(...[...(scene?.legend ?? [])].map(entry));
    refill(byId("findings", HTMLElement), scene?.findings.length ? [this.#listOfFindings(scene)] : []);
    byId("slider", HTMLElement).hidden = !scene?.slider;
    if (scene?.slider && !this.#slider.matches(":active"))
      this.#slider.valueAsNumber = scene.slider.share * Number(this.#slider.max);
    this.#layOut();
  }

  /** @param {Scene} scene */
  #listOfFindings({ findings, headings }) {
    const entry = (/** @type {Finding} */ { words, tone, corners, cells }) => {
      const name = make("button", { type: "button" }, words);
      const row = headings
        ? make("tr", { class: tone }, ...[name, ...cells].map((it) => make("td", {}, it)))
        : make("li", { class: tone }, name);
      row.addEventListener("click", () => this.#move((camera) => camera.closeIn(corners)));
      return row;
    };
    if (!headings) return make("ol", {}, ...findings.map(entry));
    return make("table", {}, make("tr", {}, ...headings.map((it) => make("th", {}, it))), ...findings.map(entry));
  }

  #layOut() {
    Object.assign(this.#camera, { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight });
    const points = this.#scene?.marks.flatMap((mark) => mark.points) ?? [];
    if (this.#scene && !this.#isMoved) this.#camera.fit(this.#scene.model, points);
    this.#paint(true);
  }

  /**
   * One pointer turns, or with Shift or another button moves. Two fingers move and zoom.
   * @param {(spot: Spot) => void} onClick
   */
  #watchPointers(onClick) {
    const canvas = this.#canvas;
    /** @type {Map<number, Vector>} */
    const pointers = new Map();
    let travel = 0;
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      travel = pointers.size || event.button ? Infinity : 0;
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("pointermove", (event) => {
      const [last, now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
      if (!last) return;
      const [other, [right, down]] = [[...pointers.values()].find((it) => it !== last), minus(now, last)];
      pointers.set(event.pointerId, now);
      travel += Math.hypot(right, down);
      if (travel < 4) return;
      this.#move((camera) => {
        if (other) camera.zoom(Math.hypot(...minus(now, other)) / Math.hypot(...minus(last, other)) || 1, other);
        else camera[event.shiftKey || event.buttons > 1 ? "pan" : "turn"](right, down);
      });
    });
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointerup", (event) => {
      if (travel < 4 && this.#scene) onClick(this.#spotAt(this.#scene.model, [event.offsetX, event.offsetY]));
    });
  }

  /**
   * Beside the model, the spot is as far away as its middle, and leads away from that.
   * @param {Model} model
   * @param {number[]} place
   * @returns {Spot}
   */
  #spotAt(model, place) {
    const [camera, found] = [this.#camera, this.#surface.at(place)];
    const point = camera.unprojected([...place, found?.depth ?? camera.projection().of(model.center)[2]]);
    if (!found) return { model, point, normal: normalized(minus(point, model.center)) };
    const normal = model.normal(found.triangle);
    // A pixel's depth is too rough for a thin plate.
    const height = dot(normal, minus(point, model.corners(found.triangle)[0]));
    return {
      model,
      point: minus(point, times(normal, height)),
      normal: times(normal, dot(normal, camera.axes[2]) > 0 ? -1 : 1),
    };
  }

  /**
   * Paints quickly while the view moves, and finely once it rests.
   * @param {(camera: Camera) => void} change
   */
  #move(change) {
    change(this.#camera);
    this.#isMoved = true;
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#rest);
    this.#frame = requestAnimationFrame(() => {
      this.#paint(false);
      this.#rest = setTimeout(() => this.#paint(true), 150);
    });
  }

  /** @param {boolean} isFine */
  #paint(isFine) {
    const [canvas, { width, height }] = [this.#canvas, this.#camera];
    const pen = clearedPen(canvas, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
    if (!pen || !this.#scene) return;
    const style = getComputedStyle(canvas);
    const channels = (/** @type {string} */ name) =>
      (style.getPropertyValue(`--${name}`).match(/\w\w/g) ?? []).map((hex) => parseInt(hex, 16));
    const names = ["solid", "other", "ray", "hit", "pick", "bad", "odd", "good", "card", "text"];
    const palette = /** @type {Palette} */ (Object.fromEntries(names.map((name) => [name, channels(name)])));

    const image = this.#surface.paint(this.#scene, this.#camera, isFine, palette);
    clearedPen(this.#sheet, image.width, image.height)?.putImageData(image, 0, 0);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.drawImage(this.#sheet, 0, 0, width, height);
    new Overlay(pen, this.#camera, this.#surface, palette).paint(this.#scene.marks);
  }
}
