// Each answer is marked where it is, and the drawing says what it leaves out.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  answered,
  ask,
  boxFile,
  choose,
  countPixels,
  given,
  legend,
  load,
  open,
  paintedPixels,
  picture,
  shownResult,
  start,
} from "./harness.js";

const { browser, urls, stop } = await start({}, ["exact-geometry"]);
after(stop);

const block = (box_min, box_max) => ({ box_min, box_max });
const findings = (page) => page.locator("#findings li").allTextContents();
const [IS_RED, IS_GREEN] = ["r > g + 60 && b > g", "g > r + 40 && g > b"];

/** The page of a tool. Its `labels` are those that it has painted since the last call of this. */
async function openTool(t, name) {
  const page = await open(t, browser, `${urls["exact-geometry"]}/#${name}`);
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      Object.assign((window.painted ??= {}), { [text]: { x, y } });
      fillText.call(this, text, x, y);
    };
  });
  return Object.assign(page, { labels: () => page.evaluate(() => [window.painted, (window.painted = {})][0]) });
}

test("an overlap is marked by its bounds and its deepest point", async (t) => {
  const page = await openTool(t, "measure_clearance");
  await ask(page, { meshes: [block([0, 0, 0], [40, 10, 10]), block([34, 4, 4], [36, 6, 6])] });
  assert.deepEqual(await legend(page), ["bounds of an overlap", "deepest point"]);
  const [, deepest] = Object.entries(await page.labels()).find(([text]) => text.endsWith("deep"));
  assert.ok(deepest.x > 0.55 * (await page.locator("canvas").boundingBox()).width);
});

test("crossings that are not drawn are counted", async (t) => {
  const page = await openTool(t, "inspect_mesh");
  await ask(page, { mesh: { parts: [block([0, 0, 0], [2, 2, 2]), block([1, 1, 1], [3, 4, 5])] }, max_listed: 2 });
  assert.match(await page.textContent("#caption"), /^Only 2 of \d+ pairs of crossing faces are marked/);
});

test("the worst element is marked, and each has its file's number", async (t) => {
  const page = await openTool(t, "measure_tetrahedra");
  const nodes = "$Nodes\n5\n1 0 0 0\n2 4 0 0\n3 0 4 0\n4 0 0 4\n5 3 3 -1\n$EndNodes\n";
  const elements = "$Elements\n2\n70 4 0 1 2 3 4\n91 4 0 1 3 2 5\n$EndElements\n";
  await load(page, "two.msh", `$MeshFormat\n2.2 0 8\n$EndMeshFormat\n${nodes}${elements}`);
  const labels = await page.labels();
  assert.ok(labels["worst: element 91"] && labels["element 70"], Object.keys(labels).join());
});

test("a click on a foil stays within it, and tells its thickness", async (t) => {
  const page = await openTool(t, "locate_points");
  await load(page, "foil.obj", boxFile([0, 0, 0], [100, 100, 0.01]));
  await answered(page, () => page.click("#drawing"));
  assert.deepEqual((await shownResult(page)).locations, ["inside", "outside", "inside"]);
  await choose(page, "cast_rays_at_mesh");
  await answered(page, () => page.click("#drawing"));
  assert.match(await page.textContent("#verdict"), /The last first hits it .* runs 0.01 through material\.$/);
  await ask(page, { ...(await given(page)), mode: "any", solid: undefined });
  assert.ok((await legend(page)).includes("hit"));
});

test("far from the origin, the range keeps its digits or says that it is rounded", async (t) => {
  const page = await openTool(t, "inspect_mesh");
  await ask(page, { mesh: { ...block([0, 0, 0], [3, 2, "1/3"]), translate: [123456789012, "1e30", 0] } });
  assert.equal(await page.textContent("#bounds"), "x 123456789012 to 123456789015, y 1e+30 to ≈1e+30, z 0 to ≈0.3333");
});

test("thin places are painted, and their list zooms to each", async (t) => {
  const page = await openTool(t, "find_thin_walls");
  const mesh = { ...block([0, 0, 0], [40, 30, 4]), subtract: [block([2, 2, "0.5"], [8, 8, 5])] };
  await ask(page, { mesh, below: "0.4" });
  assert.deepEqual([await findings(page), await countPixels(page, IS_RED)], [[], 0]);
  await ask(page, { mesh, below: "0.8" });
  assert.deepEqual(await findings(page), ["thinnest: wall 0.5, area 36"]);
  const small = await countPixels(page, IS_RED);
  await page.click("#findings button");
  await picture(page);
  assert.ok(small > 200 && (await countPixels(page, IS_RED)) > 4 * small);
});

test("a section has its diameters, and follows its slider", async (t) => {
  const page = await openTool(t, "section_mesh");
  await ask(page, { mesh: { ...block([0, 0, 0], [12, 8, 4]), subtract: [block([2, 2, 1], [5, 6, 5])] }, z: 2 });
  assert.ok((await page.labels())["⌀ 3 to 5"]);
  assert.equal(await page.inputValue("#plane"), "100");
  await answered(page, () => page.locator("#plane").fill("25"));
  assert.deepEqual([(await given(page)).z, await findings(page)], ["0.5", ["outline, area 96"]]);
});

test("a motion is shown at its first contact", async (t) => {
  const page = await openTool(t, "check_motion");
  await ask(page, { moving: block([0, 0, 0], [1, 1, 1]), fixed: block([9, 0, 0], [10, 1, 1]), slide: [16, 0, 0] });
  assert.match(await page.textContent("#bounds"), /^x 8 to 10,/);
  assert.ok((await page.labels())["moving, at 50% of its way"]);
  const turn = { point: [5, 0, 0], axis: [0, 0, 1], degrees: 180 };
  await ask(page, { moving: block([6, -1, 0], [9, 0, 1]), fixed: block([4, 2, 0], [5, 3, 1]), turn });
  assert.match(await page.textContent("#bounds"), /^x 4 to ≈?6, y ≈?1 to ≈?4,/);
});

test("added and removed material have two colours", async (t) => {
  const page = await openTool(t, "compare_meshes");
  await ask(page, { before: block([0, 0, 0], [9, 4, 4]), after: block([2, 0, 0], [12, 4, 4]) });
  assert.deepEqual(await findings(page), ["added 48", "removed 32"]);
  assert.ok((await countPixels(page, IS_RED)) > 2000 && (await countPixels(page, IS_GREEN)) > 2000);
});

test("every tool has an example that is drawn, and a picture can be saved", async (t) => {
  const page = await openTool(t, "inspect_mesh");
  for (const name of await page.getByRole("tab").allTextContents()) {
    await choose(page, name);
    assert.deepEqual([name, await page.textContent("#refusal")], [name, ""]);
    assert.ok((await paintedPixels(page)) > 500, name);
  }
  await choose(page, "draw_mesh");
  assert.ok(await page.locator("#product img").evaluate((it) => it.decode().then(() => it.naturalWidth > 100)));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(download.suggestedFilename(), "mesh.png");
});
