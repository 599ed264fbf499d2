// A design's whole check without JSON: STEP files, robots, large files and the tools for them.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import {
  answered,
  ask,
  boxFile,
  choose,
  countPixels,
  dropAll,
  enter,
  legend,
  load,
  open,
  press,
  shownResult,
  start,
  tick,
} from "./harness.js";

const { browser, urls, stop } = await start({}, ["exact-geometry"]);
after(stop);

const url = urls["exact-geometry"];
const verdict = (page) => page.textContent("#verdict");
const findings = (page) => page.locator("#findings li").allTextContents();
const block = (box_min, box_max) => ({ box_min, box_max });

test("a STEP assembly gives its mass, its clashes and a part's holes, with their units", async (t) => {
  const page = await open(t, browser, url);
  await load(page, "pinned_plate.step", readFileSync("examples/pinned_plate.step"));
  await press(page, "Clashes");
  assert.match(await verdict(page), /^plate and oversize pin overlap by a volume of [\d.]+ mm³.*1 overlap and 1 touch/);
  await press(page, "Holes");
  await answered(page, () => page.getByLabel("Part of pinned_plate.step").selectOption("plate"));
  const row = await page.locator("#findings tr").nth(1).locator("td").allTextContents();
  assert.deepEqual(row, ["1", "⌀6 mm", "5.981 mm", "5 mm", "through", "(10, 10, 0)"]);
  const before = await countPixels(page, "b > r");
  await page.locator("#findings tr").nth(1).click();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.ok((await countPixels(page, "b > r")) > 1.5 * before);
  await press(page, "Mass");
  await enter(page, "Density", "2.7");
  assert.match(await verdict(page), /^At 2.7 g\/cm³, the mass is 10.04 g/);
});

test("overhangs are painted, on the bed and the best way up", async (t) => {
  const page = await open(t, browser, `${url}/#find_overhangs`);
  await load(page, "bracket.obj", readFileSync("examples/bracket.obj"));
  assert.deepEqual(await legend(page), ["on the bed", "the bed"]);
  await enter(page, "Up is", "0, 0, -1");
  assert.deepEqual(await findings(page), ["1. 1410, to 90°"]);
  assert.ok((await countPixels(page, "r > g + 60 && b > g")) > 5000);
});

test("a robot's folder is read with its meshes, and its joints slide and sweep", async (t) => {
  const folder = mkdtempSync(`${tmpdir()}/robot-`);
  t.after(() => rmSync(folder, { recursive: true }));
  const mesh = '<mesh filename="package://arm/collision/forearm.obj"/>';
  const files = {
    "urdf/arm.urdf": readFileSync("examples/arm.urdf", "utf8").replace('<box size="0.4 0.04 0.04"/>', mesh),
    "collision/forearm.obj": boxFile([-0.2, -0.02, -0.02], [0.2, 0.02, 0.02]),
    "visual/forearm.obj": boxFile([0, 0, 0], [9, 9, 9]),
    "docs/notes.txt": "",
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(`${folder}/${path.split("/")[0]}`);
    writeFileSync(`${folder}/${path}`, text);
  }
  const page = await open(t, browser, `${url}/#measure_clearance`);
  await answered(page, () => page.setInputFiles("#folder", folder));
  assert.match(await verdict(page), /^post and forearm are 0.25 m apart/);
  await answered(page, () => page.getByLabel("elbow").fill("2.7"));
  assert.match((await findings(page))[0], /^post and forearm: [\d.]+ m deep/);
  await answered(page, () => page.getByLabel("elbow").fill("0"));
  await choose(page, "check_motion");
  await answered(page, () => page.getByLabel("Move the joint").selectOption("elbow"));
  assert.deepEqual((await shownResult(page)).first_contact.names, ["forearm", "post"]);
  assert.deepEqual(await legend(page), ["first contact"]);
});

test("a glTF comes with its buffer", async (t) => {
  const gltf = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "my%20sail.bin", byteLength: 36 }],
  });
  const page = await open(t, browser, url);
  const buffer = Buffer.from(Float32Array.of(0, 0, 0, 2, 0, 0, 0, 3, 0).buffer);
  await answered(page, () =>
    dropAll(page, [
      ["my sail.bin", buffer],
      ["sail.gltf", gltf],
    ]),
  );
  assert.deepEqual([(await shownResult(page)).area, await page.textContent("#refusal")], ["3", ""]);
});

test("a file of 10 MB is taken, and outlasts a reload", async (t) => {
  const page = await open(t, browser, `${url}/#measure_solid`);
  const buffer = Buffer.from(boxFile([0, 0, 0], [1, 2, 3]) + `#${"x".repeat(99)}\n`.repeat(1e5));
  await answered(page, () => page.setInputFiles("#file", { name: "large.obj", mimeType: "model/obj", buffer }));
  await answered(page, () => page.reload());
  assert.equal((await shownResult(page)).volume, "6");
});

test("a revision in another pose is aligned, and its change is framed", async (t) => {
  const page = await open(t, browser, `${url}/#compare_meshes`);
  const before = { ...block([0, 0, 0], [30, 20, 8]), subtract: [block([0, 0, 4], [9, 5, 8])] };
  const subtract = [...before.subtract, block([20, 10, 6], [22, 12, 8])];
  await ask(page, {
    before,
    after: { ...before, subtract, rotate: { axis: [0, 0, 1], degrees: 90 }, translate: [99, 0, 0] },
  });
  await tick(page, "Align them first");
  assert.deepEqual([await findings(page), await legend(page)], [["removed 8"], ["removed", "furthest move"]]);
  assert.match(await page.textContent("#size"), /30 × ≈?20 × ≈?8$/);
});
