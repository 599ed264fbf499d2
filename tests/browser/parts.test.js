// The user's files on the page that has every tool: each is kept with its own settings, and no work is lost.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  answered,
  boxFile,
  choose,
  drop,
  dropAll,
  enter,
  given,
  load,
  open,
  press,
  run,
  serve,
  shownResult,
  start,
  tick,
  typed,
} from "./harness.js";

const { browser, urls, stop } = await start({}, ["exact-geometry", "tetrahedron"]);
after(stop);

const url = urls["exact-geometry"];
const CUBE = boxFile([0, 0, 0], [2, 2, 2]);
const names = (page) => page.locator("#shelf .name").allTextContents();
const pairs = async (page) => (await shownResult(page)).pairs;
const loadAll = (page, files) => answered(page, () => dropAll(page, Object.entries(files)));

test("settings belong to their file", async (t) => {
  const page = await open(t, browser, `${url}/#measure_solid`);
  await load(page, "open.obj", boxFile([0, 0, 0], [1, 1, 1], 1));
  await tick(page, "Repair");
  await enter(page, "Scale", "10");
  assert.equal((await shownResult(page)).volume, "1000");
  await load(page, "cube.obj", CUBE);
  assert.deepEqual((await given(page)).mesh, { format: "obj", base64: "@cube.obj" });
  assert.equal((await shownResult(page)).volume, "8");
  await press(page, "open.obj");
  assert.equal((await shownResult(page)).volume, "1000");
});

test("files that come together or share a name are all kept, and can be moved and removed", async (t) => {
  const page = await open(t, browser, `${url}/#measure_clearance`);
  await loadAll(page, { "a.obj": CUBE, "b.obj": boxFile([5, 0, 0], [7, 2, 2]), "notes.txt": "" });
  assert.match(await page.textContent("#refusal"), /notes.txt is not an/);
  assert.equal(await page.textContent("#verdict"), "a.obj and b.obj are 3 apart.");
  await load(page, "a.obj", boxFile([0, 9, 0], [2, 11, 2]));
  assert.deepEqual(await names(page), ["a.obj", "b.obj", "a (2).obj"]);
  await enter(page, "Move b.obj by", "-3, 0, 0");
  assert.deepEqual(
    (await pairs(page)).map((it) => it.distance),
    ["0", "7", "7"],
  );
  await press(page, "Move a (2).obj up the list");
  await press(page, "Remove a.obj");
  await answered(page, () => page.reload());
  assert.deepEqual(
    (await given(page)).meshes.map((it) => it.base64),
    ["@a (2).obj", "@b.obj"],
  );
  await press(page, "Remove b.obj");
  assert.match(await page.textContent("#notice"), /against an example plate/);
  await press(page, "Remove a (2).obj");
  assert.deepEqual([await names(page), await page.textContent("#refusal")], [[], ""]);
});

test("the parts of one file are tried against each other", async (t) => {
  const page = await open(t, browser, `${url}/#measure_clearance`);
  const lid = boxFile([0, 0, 3], [2, 2, 4]).replace(/^f .*/gm, (line) => line.replace(/\d/g, (it) => Number(it) + 8));
  await load(page, "both.obj", `o box\n${CUBE}o lid\n${lid}`);

  assert.equal(await page.textContent("#verdict"), "box and lid are 1 apart.");
});

test("a tool for two meshes waits for the second", async (t) => {
  const page = await open(t, browser, `${url}/#compare_meshes`);
  await drop(page, "old.obj", CUBE);
  await page.getByText("takes two files; drop another to go with old.obj").waitFor();
  await load(page, "new.obj", boxFile([0, 0, 0], [2, 2, 3]));
  assert.equal((await shownResult(page)).added_volume, "4");
  await choose(page, "check_motion");
  await enter(page, "Move new.obj by", "0 0 6");
  await enter(page, "Slide by", "0, 0, 8");
  assert.equal((await shownResult(page)).first_contact.at, "0.5");
  await enter(page, "or turn by degrees", "90");
  assert.equal((await shownResult(page)).clear, true);
});

test("a dropped part is weighed with its overlaps counted once", async (t) => {
  for (const address of [url, urls.tetrahedron]) {
    const page = await open(t, browser, `${address}/#measure_solid`);
    await load(page, "bracket.obj", readFileSync("examples/bracket.obj"));
    assert.equal((await shownResult(page)).volume, "9600");
    await answered(page, () => page.getByLabel("Union").uncheck());
    assert.equal((await shownResult(page)).volume, "9960");
  }
});

test("parts that may be in different units are doubted, and then converted", async (t) => {
  const page = await open(t, browser, `${url}/#measure_clearance`);
  await loadAll(page, {
    "mm.obj": boxFile([0, 0, 0], [20, 20, 20]),
    "m.obj": boxFile([0.03, 0, 0], [0.05, 0.02, 0.02]),
  });
  assert.match(await page.textContent("#notice"), /different units/);
  await answered(page, () => page.getByLabel("Unit of mm.obj").selectOption("mm"));
  assert.match(await page.textContent("#notice"), /m.obj names no unit/);
  await answered(page, () => page.getByLabel("Unit of m.obj").selectOption("m"));
  const { pairs, warnings } = await shownResult(page);
  assert.deepEqual([pairs[0].distance, warnings, await page.textContent("#notice")], ["10", undefined, ""]);
});

test("typing can be undone and redone, and a value in a box outlasts a reload", async (t) => {
  const page = await open(t, browser, `${url}/#measure_solid`);
  const [before, text] = [await typed(page), '{"mesh": {"box_min": [0,0,0], "box_max": [1,2,3]}}'];
  await page.fill("#arguments", text);
  await press(page, "Undo");
  assert.equal(await typed(page), before);
  await press(page, "Redo");
  assert.equal(await typed(page), text);
  await page.getByLabel("Density").pressSequentially("2.5");
  await answered(page, () => page.reload());
  assert.deepEqual([await page.getByLabel("Density").inputValue(), (await shownResult(page)).mass], ["2.5", "15"]);
});

test("a syntax error is marked in the text after a click on Run", async (t) => {
  const page = await open(t, browser, url);
  await run(page, '{"mesh": {},\n "é": 1 ?}');
  const marked = ({ value, selectionStart, selectionEnd }) => value.slice(selectionStart, selectionEnd);
  assert.equal(await page.locator("#arguments:focus").evaluate(marked), "?");
});

test("a stopped server is not blamed on the input", async (t) => {
  const { server, url } = await serve("exact-geometry", {});
  const page = await open(t, browser, url);
  await new Promise((resolve) => server.on("exit", resolve).kill("SIGKILL"));
  await page.click("#run");
  await page.locator("#verdict").getByText("could not be reached").waitFor();
  assert.equal(await page.getAttribute("#arguments", "aria-invalid"), "false");
  assert.doesNotMatch(await page.textContent("#caption"), /arguments/);
});

test("an open mesh is refused with a button that repairs it, and the counts of holes are explained", async (t) => {
  const page = await open(t, browser, url);
  const tube =
    boxFile([0, 0, 0], [2, 2, 2], 1) + "v 0 0 0.000000001\nv 5 5 5\nv 6 5 5\nv 5 6 5\nv 5 5 6\nv 5 5 6.000000001\n";
  await load(page, "open.obj", `${tube}f 10 12 11\nf 10 11 13\nf 10 13 12\nf 11 12 14\n`);
  assert.equal((await shownResult(page)).holes.count, 2);
  await press(page, "Mass");
  assert.match(await page.innerText("#refusal"), /^open.obj\s*the mesh is open[^(]*$/);
  await press(page, "Repair it");
  assert.match(
    await page.textContent("#verdict"),
    /filled 1 hole.*Inspection found 2 open borders: the rest were cracks/,
  );
  assert.equal(await page.isVisible("#remedy"), false);
});

test("advice leads to the tool that it names", async (t) => {
  const page = await open(t, browser, `${url}/#section_mesh`);
  await load(page, "open.obj", boxFile([0, 0, 0], [2, 2, 2], 1));
  await answered(page, () => page.locator("#refusal").getByRole("link", { name: "inspect_mesh" }).click());
  assert.match(page.url(), /#inspect_mesh$/);
  const alone = await open(t, browser, urls.tetrahedron);
  await load(alone, "open.obj", boxFile([0, 0, 0], [2, 2, 2], 1));
  assert.match(
    await alone.innerText("#refusal"),
    /inspect_mesh is on the page of ray-mesh, which `ray-mesh serve` opens/,
  );
});

test("the mended file is downloaded, and said to be sound", async (t) => {
  const page = await open(t, browser, url);
  await load(page, "open.obj", boxFile([0, 0, 0], [2, 2, 2], 1));
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download it mended").click()]);
  assert.match(await page.textContent("#mended"), /^open-mended.obj is sound/);
  await load(page, download.suggestedFilename(), readFileSync(await download.path()));
  assert.equal((await shownResult(page)).volume, "8");
});

test("on a phone, a button shows the tools that do not fit", async (t) => {
  const page = await open(t, browser, url, { viewport: { width: 360, height: 700 } });
  const right = async () => (await page.locator("#tab-cast_rays_at_boxes").boundingBox()).x;
  assert.ok((await right()) > 360);
  await page.getByRole("button", { name: "All 20 tools" }).click();
  assert.ok((await right()) < 200);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
