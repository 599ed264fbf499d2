// The drawing shows the mesh as the function read it, with its faults and the answer in their places.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  ask,
  countPixels,
  legend,
  answered,
  drop,
  open,
  paintedPixels,
  picture,
  shownResult,
  start,
} from "./harness.js";

// So that a mesh of a few thousand faces takes several replies.
const { browser, urls, stop } = await start({ MAX_RESULT_BYTES: "100000" });
after(stop);

const BOX = { box_min: [0, 0, 0], box_max: [3, 2, 2] };

/** A block of cubes, each cut into six sound elements. */
function block(size) {
  const range = (count) => [...Array(count).keys()];
  const grid = (count) => range(count).flatMap((x) => range(count).flatMap((y) => range(count).map((z) => [x, y, z])));
  const [x, y, z] = [(size + 1) ** 2, size + 1, 1];
  const paths = [x, y, z].flatMap((a, at, all) => [
    [0, a, a + all[(at + 1) % 3], x + y + z],
    [0, a + all[(at + 2) % 3], a, x + y + z],
  ]);
  const cells = ([i, j, k]) => paths.map((path) => path.map((step) => i * x + j * y + k + step));
  return { vertices: grid(size + 1), tetrahedra: grid(size).flatMap(cells) };
}

test("a ray that misses is drawn, or said to be too far", async (t) => {
  const page = await open(t, browser, urls["ray-box"]);
  await ask(page, { ...BOX, origin: [-2, 8, 1], direction: [2, 0, 0] });
  assert.deepEqual(await legend(page), ["ray"]);
  assert.ok((await countPixels(page, "r < 70 && g < 80 && b < 90")) > 150);
  await ask(page, { ...BOX, origin: [-2, "1e400", 1], direction: [2, 0, 0] });
  assert.match(await page.textContent("#caption"), /too far away/);
});

test("rounding the result does not move its marks", async (t) => {
  const page = await open(t, browser, urls["ray-box"]);
  const given = { ...BOX, origin: [-1234, 1, 1], direction: [1, 0, 0] };
  await ask(page, given);
  const exact = await picture(page);
  await ask(page, { ...given, significant_digits: 3 });
  assert.equal((await shownResult(page)).interval.start, "1230");
  assert.equal(await picture(page), exact);
});

test("a UTF-16 file is drawn, and the hole of a refused mesh is marked", async (t) => {
  const page = await open(t, browser, urls.tetrahedron);
  const text = "\ufeffv 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
  await answered(page, () => drop(page, "wide.obj", Buffer.from(text, "utf16le")));
  assert.match(await page.textContent("#refusal"), /open/);
  assert.deepEqual(await legend(page), ["open edge"]);
  assert.ok((await paintedPixels(page)) > 10000 && (await countPixels(page, "r > 2 * g && r > b")) > 100);
});

test("an inner element shows as inverted or as flat, however few are listed", async (t) => {
  const page = await open(t, browser, `${urls.tetrahedron}/#measure_tetrahedra`);
  const [{ vertices, tetrahedra }, inner, isTinted] = [block(3), 6 * 13, "r > g + 40 && b > g + 25"];
  await ask(page, { vertices, tetrahedra, max_listed: 0 });
  assert.deepEqual([await legend(page), await countPixels(page, isTinted)], [["worst element", "centre of mass"], 0]);
  const [a, b, c, d] = tetrahedra[inner];
  await ask(page, { vertices, tetrahedra: tetrahedra.with(inner, [b, a, c, d]), max_listed: 0 });
  assert.deepEqual(await legend(page), ["inverted element", "centre of mass"]);
  assert.ok((await countPixels(page, isTinted)) > 300);
  await ask(page, { vertices, tetrahedra: tetrahedra.with(inner, [a, b, c, c]), max_listed: 0 });
  assert.deepEqual(await legend(page), ["flat element", "centre of mass"]);
});

test("a fine mesh comes in several replies, and covers what a plain one does", async (t) => {
  const page = await open(t, browser, `${urls["ray-mesh"]}/#locate_points`);
  const sheet = (size) => {
    const at = (x, y) => x * (size + 1) + y;
    const cells = [...Array(size * size).keys()].map((cell) => [Math.floor(cell / size), cell % size]);
    const vertices = [...Array((size + 1) ** 2).keys()].map((it) => [Math.floor(it / (size + 1)), 0, it % (size + 1)]);
    const halves = ([x, y]) => [at(x + 1, y), at(x, y + 1)].map((corner) => [at(x, y), corner, at(x + 1, y + 1)]);
    return { mesh: { vertices, triangles: cells.flatMap(halves), repair: true }, points: [] };
  };
  await ask(page, sheet(1));
  const plain = await paintedPixels(page);
  await ask(page, sheet(40));
  assert.match(await page.textContent("#size"), /^3,\d\d\d faces, 40 × 0 × 40$/);
  assert.ok(Math.abs((await paintedPixels(page)) / plain - 1) < 0.02);
});

test("the nearer of two parts hides the farther, in either order", async (t) => {
  const page = await open(t, browser, `${urls["ray-mesh"]}/#measure_clearance`);
  const [wall, behind] = [
    { box_min: [0, 0, 0], box_max: [20, 1, 20] },
    { box_min: [9, 2, 6], box_max: [13, 4, 10] },
  ];
  const [isBlue, isGreen] = ["b > r + 40", "g > r + 8 && g > b"];
  await ask(page, { meshes: [wall, behind], within: 0 });
  assert.equal(await countPixels(page, isGreen), 0);
  await ask(page, { meshes: [behind, wall], within: 0 });
  assert.equal(await countPixels(page, isBlue), 0);
});

test("a click places a ray or a point on the part, also far from the origin", async (t) => {
  const page = await open(t, browser, `${urls["ray-mesh"]}/#cast_rays_at_mesh`);
  const mesh = { ...BOX, translate: ["1e30", 0, 0] };
  await ask(page, { mesh, rays: [] });
  await answered(page, () => page.click("#drawing"));
  assert.equal((await shownResult(page)).results[0].hit, true);
  await answered(page, () => page.getByRole("tab", { name: "locate_points" }).click());
  await ask(page, { mesh, points: [] });
  await answered(page, () => page.click("#drawing"));
  assert.deepEqual((await shownResult(page)).locations, ["inside"]);
});

test("it zooms, moves and fits again", async (t) => {
  const page = await open(t, browser, urls["ray-box"]);
  const [fitted, area] = [await picture(page), await paintedPixels(page)];
  await page.click("#zoom-out");
  const smaller = await picture(page);
  assert.ok((await paintedPixels(page)) < 0.6 * area);
  await page.press("#drawing", "Shift+ArrowLeft");
  assert.notEqual(await picture(page), smaller);
  await page.click("#fit");
  assert.equal(await picture(page), fitted);
});
