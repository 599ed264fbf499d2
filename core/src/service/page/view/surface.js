// Paints a scene's triangles and edges, pixel by pixel.
import { clipped } from "page/view/camera.js";
import { DepthBuffer } from "page/view/depth_buffer.js";
import { Model } from "page/view/model.js";
import { Sketch } from "page/view/sketch.js";
import { dot, minus, normalized, plus, times } from "page/view/vector.js";

/** @import { Camera } from "page/view/camera.js" */
/** @import { Scene, Tone } from "page/view/scene.js" */
/** @import { Vector } from "page/view/vector.js" */

/** @typedef {Record<Tone | "card" | "text", Vector>} Palette red, green and blue, by name */

/**
 * Each triangle's brightness: a lamp above the left shoulder, and a weaker one at the eye. Both sides are lit alike.
 * @param {Float32Array} normals
 * @param {Vector[]} axes
 */
function lighting(normals, [right, down, away]) {
  const lamp = normalized([times(right, 0.45), times(down, 0.75), times(away, 0.5)].reduce(plus));
  return (/** @type {number} */ triangle) => {
    const at = 3 * triangle;
    const toEye = normals[at] * away[0] + normals[at + 1] * away[1] + normals[at + 2] * away[2];
    const toLamp = normals[at] * lamp[0] + normals[at + 1] * lamp[1] + normals[at + 2] * lamp[2];
    return 0.56 + 0.18 * Math.abs(toEye) + (toEye * toLamp > 0 ? 0.38 * Math.abs(toLamp) : 0);
  };
}

export class Surface {
  /** Up to so many triangles, the edges behind the surface show through. */
  static #FEW = 400;

  #solid = new DepthBuffer(1, 1);
  #picked = new DepthBuffer(1, 1);
  #image = new ImageData(1, 1);
  /** The projection's three rows, and its shift. */
  #map = new Float64Array(12);
  #corners = new Float32Array(9);
  /** Pixels for each of the page's, across. */
  #density = 1;

  /**
   * @param {Scene} scene
   * @param {Camera} camera
   * @param {boolean} isFine
   * @param {Palette} palette
   */
  paint(scene, camera, isFine, palette) {
    const density = isFine ? 2 : 1;
    const [width, height] = [camera.width, camera.height].map((side) => Math.max(1, Math.round(side * density)));
    if (width !== this.#image.width || height !== this.#image.height) {
      this.#image = new ImageData(width, height);
      [this.#solid, this.#picked] = [new DepthBuffer(width, height), new DepthBuffer(width, height)];
    }
    const [{ model }, projection] = [scene, camera.projection(density)];
    this.#density = density;
    this.#map.set([...projection.rows, projection.shift].flat());
    [this.#solid, this.#picked].forEach((buffer) => buffer.clear());
    const [sketch, { floats }] = [isFine ? undefined : Sketch.of(model, camera), model];
    const whole = (/** @type {DepthBuffer} */ buffer, /** @type {number} */ triangle, at = Model.WORDS * triangle) =>
      this.#draw(buffer, floats, triangle, at, at + 3, at + 6);
    if (scene.cut) this.#drawBehind(model, scene.cut, camera.axes[2]);
    else if (sketch)
      for (let at = 0; at < sketch.length; at += 4)
        this.#draw(this.#solid, floats, sketch[at], sketch[at + 1], sketch[at + 2], sketch[at + 3]);
    else for (let triangle = 0; triangle < model.length; triangle++) whole(this.#solid, triangle);
    for (const triangle of scene.picked.keys()) whole(this.#picked, triangle);
    this.#shade(scene, lighting(model.normals, camera.axes), camera.axes[2], palette);
    const stroke = (/** @type {Vector[]} */ ends, /** @type {Vector} */ color, /** @type {number[]} */ style) =>
      this.#stroke(ends.map(projection.of), color, style);
    if (model.length <= Surface.#FEW && !scene.cut)
      model.creases().forEach((ends) => stroke(ends, palette.text, [0.5, 0.75, 0.5]));
    for (const { tone, ends } of scene.faultyEdges)
      stroke(ends, palette[tone], [scene.faultyEdges.length > 5000 ? 0.5 : 2, 1, 0.4]);
    return this.#image;
  }

  /**
   * The triangle at a place of the page, and its depth there.
   * @param {number[]} place
   */
  at([x, y]) {
    const { width, triangles, depths } = this.#solid;
    const at = Math.floor(y * this.#density) * width + Math.floor(x * this.#density);
    return triangles[at] >= 0 ? { triangle: triangles[at], depth: depths[at] / this.#density } : undefined;
  }

  /** @param {Vector} point in the page's pixels */
  hides(point) {
    return this.#solid.hides(times(point, this.#density));
  }

  /**
   * Draws what lies behind a plane.
   * @param {Model} model
   * @param {{point: Vector, normal: Vector}} plane
   * @param {Vector} away
   */
  #drawBehind({ floats, length }, { point, normal }, away) {
    const [x, y, z] = times(normal, dot(normal, away) < 0 ? -1 : 1);
    const level = dot([x, y, z], point);
    const depth = (/** @type {number} */ at) => x * floats[at] + y * floats[at + 1] + z * floats[at + 2] - level;
    for (let triangle = 0, at = 0; triangle < length; triangle++, at += Model.WORDS) {
      const depths = [depth(at), depth(at + 3), depth(at + 6)];
      if (Math.max(...depths) < 0) continue;
      if (Math.min(...depths) >= 0) {
        this.#draw(this.#solid, floats, triangle, at, at + 3, at + 6);
        continue;
      }
      const corners = [at, at + 3, at + 6].map((start) => [...floats.subarray(start, start + 3)]);
      const kept = corners.flatMap((from, corner) => {
        const [here, to, there] = [depths[corner], corners[(corner + 1) % 3], depths[(corner + 1) % 3]];
        const crossing = here >= 0 === there >= 0 ? [] : plus(from, times(minus(to, from), here / (here - there)));
        return [...(here >= 0 ? from : []), ...crossing];
      });
      for (let last = 6; last < kept.length; last += 3)
        this.#draw(this.#solid, Float32Array.from(kept), triangle, 0, last - 3, last);
    }
  }

  /**
   * Draws one triangle, with the corners that stand at those places among the model's floats.
   * @param {DepthBuffer} buffer
   * @param {Float32Array} floats
   * @param {number} triangle
   * @param {number} a
   * @param {number} b
   * @param {number} c
   */
  #draw(buffer, floats, triangle, a, b, c) {
    const map = this.#map;
    const corners = this.#corners;
    for (let to = 0; to < 9; to += 3) {
      const at = to === 0 ? a : to === 3 ? b : c;
      const x = floats[at];
      const y = floats[at + 1];
      const z = floats[at + 2];
      corners[to] = map[0] * x + map[1] * y + map[2] * z + map[9];
      corners[to + 1] = map[3] * x + map[4] * y + map[5] * z + map[10];
      corners[to + 2] = map[6] * x + map[7] * y + map[8] * z + map[11];
    }
    buffer.fill(triangle, corners);
  }

  /**
   * @param {Scene} scene
   * @param {(triangle: number) => number} light
   * @param {Vector} away
   * @param {Palette} palette
   */
  #shade({ model, picked, alternates, outlinesFaces, marksBacks }, light, away, palette) {
    const { width, triangles, depths } = this.#solid;
    const [pixels, { normals }, picks] = [this.#image.data, model, this.#picked];
    const [step, showsFaces] = [12 * this.#density, outlinesFaces];
    /** How much to darken a pixel that borders on another: most at a crease or a step. */
    const border = (/** @type {number} */ at, /** @type {number} */ beside) => {
      const a = triangles[at];
      const b = triangles[beside];
      if (a === b) return 1;
      if (!(b >= 0) || Math.abs(depths[at] - depths[beside]) > step) return 0.55;
      const bend = normals[3 * a] * normals[3 * b] + normals[3 * a + 1] * normals[3 * b + 1];
      if (Math.abs(bend + normals[3 * a + 2] * normals[3 * b + 2]) < 0.75) return 0.66;
      return showsFaces && model.face(a) !== model.face(b) ? 0.88 : 1;
    };
    pixels.fill(0);
    for (let at = 0; at < triangles.length; at++) {
      const triangle = triangles[at];
      if (triangle < 0) continue;
      const isBack = marksBacks && dot(model.normal(triangle), away) > 0.05;
      const base = isBack ? palette.odd : alternates && model.mesh(triangle) % 2 ? palette.other : palette.solid;
      const brightness = light(triangle) * Math.min(border(at, at + 1), border(at, at + width));
      const pick = picks.triangles[at];
      const color = pick < 0 ? base : palette[picked.get(pick) ?? "solid"];
      const isHidden = picks.depths[at] > depths[at] + 0.5;
      const share = isHidden ? 0.4 : 0.7;
      // What is picked glows a little, so that it shows in the shade too.
      const tint = pick < 0 ? brightness : 0.35 + 0.75 * (isHidden ? light(pick) : brightness);
      for (let channel = 0; channel < 3; channel++)
        pixels[4 * at + channel] = share * tint * color[channel] + (1 - share) * brightness * base[channel];
      pixels[4 * at + 3] = 255;
    }
  }

  /**
   * @param {Vector[]} ends
   * @param {Vector} color
   * @param {number[]} style its width, and its opacity in front of the surface and behind it
   */
  #stroke(ends, color, [thickness, inFront, behind]) {
    const { width, height, data } = this.#image;
    const [from, to] = clipped(ends, [width - 1, height - 1]) ?? [];
    if (!from) return;
    const [step, size] = [minus(to, from), Math.max(1, Math.round(thickness * this.#density))];
    const count = Math.ceil(Math.max(Math.abs(step[0]), Math.abs(step[1]), 1));
    const isSteep = Math.abs(step[1]) > Math.abs(step[0]);
    for (let turn = 0; turn <= count; turn++) {
      const point = plus(from, times(step, turn / count));
      const opacity = this.#solid.hides(point) ? behind : inFront;
      for (let across = -(size >> 1); across < size - (size >> 1); across++) {
        const at = 4 * (Math.floor(point[1]) * width + Math.floor(point[0]) + across * (isSteep ? 1 : width));
        const share = data[at + 3] ? opacity : 1;
        for (let channel = 0; channel < 3; channel++)
          data[at + channel] += share * (color[channel] - data[at + channel]);
        data[at + 3] = Math.max(data[at + 3], 255 * opacity);
      }
    }
  }
}
