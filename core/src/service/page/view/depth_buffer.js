// Finds the nearest triangle at each pixel. It runs on the CPU, so it looks the same in every browser.

/** @import { Vector } from "page/view/vector.js" */

/**
 * Whether no pixel's centre is among one coordinate of a triangle's corners.
 * @param {Float32Array} corners
 * @param {number} at
 */
function liesBetween(corners, at) {
  const next = Math.ceil(corners[at] - 0.5);
  return next === Math.ceil(corners[at + 3] - 0.5) && next === Math.ceil(corners[at + 6] - 0.5);
}

export class DepthBuffer {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.depths = new Float32Array(width * height);
    /** -1 where there is none. */
    this.triangles = new Int32Array(width * height);
  }

  clear() {
    this.depths.fill(Infinity);
    this.triangles.fill(-1);
  }

  /**
   * Whether the surface is in front of a point, and not only around it.
   * @param {Vector} point
   */
  hides([x, y, depth]) {
    const [{ width, depths }, SLACK] = [this, 2.5];
    const at = Math.floor(y) * width + Math.floor(x);
    return Math.max(depths[at], depths[at - 1], depths[at + 1], depths[at - width], depths[at + width]) < depth - SLACK;
  }

  /**
   * Fills the pixels whose centres it covers, row by row. Two triangles compute a shared edge alike, so none is missed.
   * @param {number} triangle
   * @param {Float32Array} corners x, y and depth of each
   */
  fill(triangle, corners) {
    // Most triangles of a fine mesh lie between two rows, or two columns.
    if (liesBetween(corners, 0) || liesBetween(corners, 1)) return;
    const y0 = corners[1];
    const y1 = corners[4];
    const y2 = corners[7];
    const a = y0 <= y1 && y0 <= y2 ? 0 : y1 <= y2 ? 3 : 6;
    const c = y0 > y1 && y0 > y2 ? 0 : y1 > y2 ? 3 : 6;
    const b = 9 - a - c;
    const { width, height, depths, triangles } = this;
    const ay = corners[a + 1];
    const by = corners[b + 1];
    const cy = corners[c + 1];
    const end = Math.min(height, Math.ceil(cy - 0.5));
    for (let row = Math.max(0, Math.ceil(ay - 0.5)); row < end; row++) {
      const y = row + 0.5;
      const from = y < by ? a : b;
      const to = y < by ? b : c;
      const long = (y - ay) / (cy - ay);
      const short = (y - corners[from + 1]) / (corners[to + 1] - corners[from + 1]);
      const x0 = corners[a] + long * (corners[c] - corners[a]);
      const x1 = corners[from] + short * (corners[to] - corners[from]);
      const z0 = corners[a + 2] + long * (corners[c + 2] - corners[a + 2]);
      const slope = (corners[from + 2] + short * (corners[to + 2] - corners[from + 2]) - z0) / (x1 - x0);
      const stop = Math.min(width, Math.ceil(Math.max(x0, x1) - 0.5));
      for (let column = Math.max(0, Math.ceil(Math.min(x0, x1) - 0.5)); column < stop; column++) {
        const at = row * width + column;
        const depth = z0 + slope * (column + 0.5 - x0);
        // Of faces in one plane the first keeps the pixel, or rounding would speckle them.
        if (depth < depths[at] - 0.02) {
          depths[at] = depth;
          triangles[at] = triangle;
        }
      }
    }
  }
}
