// The page answers what was asked, says what it means, and loses no work.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  answered,
  ask,
  boxFile,
  countPixels,
  drop,
  dropAll,
  enter,
  given,
  legend,
  load,
  open,
  press,
  run,
  serve,
  shownResult,
  start,
} from "./harness.js";

const { browser, urls, stop } = await start({}, ["exact-geometry"]);
after(stop);

const url = urls["exact-geometry"];
const CUBE = boxFile([0, 0, 0], [2, 2, 2]);
const verdict = (page) => page.textContent("#verdict");
const names = (page) => page.locator("#shelf .name").allTextContents();
const findings = (page) => page.locator("#findings li").allTextContents();
const block = (box_min, box_max) => ({ box_min, box_max });

test("a typed value stays for a new file though an example has it, and an example's own do not", async (t) => {
  const page = await open(t, browser, `${url}/#find_thin_walls`);
  const { below } = await given(page);
  await page.getByLabel("Walls thinner than").fill("");
  await page.getByLabel("Walls thinner than").fill(String(below));
  await load(page, "cube.obj", CUBE);
  assert.equal((await given(page)).below, below);
  const probes = await open(t, browser, `${url}/#cast_rays_at_mesh`);
  await answered(probes, () => probes.click("#drawing"));
  await load(probes, "cube.obj", CUBE);
  assert.equal((await given(probes)).rays.length, 1);
});

test("typed points stay when the file changes", async (t) => {
  const page = await open(t, browser, `${url}/#locate_points`);
  await load(page, "small.obj", CUBE);
  await ask(page, { ...(await given(page)), points: [[3, 3, 3]] });
  await load(page, "large.obj", boxFile([0, 0, 0], [9, 9, 9]));
  assert.deepEqual((await shownResult(page)).locations, ["inside"]);
});

test("the mended file is the part as it came, in the format that was chosen", async (t) => {
  const page = await open(t, browser, `${url}/#measure_solid`);
  await load(page, "cube.obj", CUBE);
  await enter(page, "Scale", "10");
  await page.getByLabel("Download as").selectOption("ply");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download it mended").click()]);
  await load(page, download.suggestedFilename(), readFileSync(await download.path()));
  assert.deepEqual([(await names(page))[1], (await shownResult(page)).volume], ["cube-mended.ply", "8"]);
});

test("a download that is not sound says why", async (t) => {
  const page = await open(t, browser, url);
  await load(page, "bracket.obj", readFileSync("examples/bracket.obj"));
  await page.getByLabel("Download as").selectOption("stl");
  await page.getByLabel("without overlaps").uncheck();
  await Promise.all([page.waitForEvent("download"), page.getByText("Download it mended").click()]);
  assert.match(await page.textContent("#mended"), /is not sound\. .*cross/);
});

test("a file that is dropped while the server is down is not kept", async (t) => {
  const { server, url } = await serve("exact-geometry", {});
  const page = await open(t, browser, url);
  await new Promise((resolve) => server.on("exit", resolve).kill("SIGKILL"));
  await drop(page, "cube.obj", CUBE);
  await page.locator("#refusal").getByText("could not be reached").waitFor();
  assert.deepEqual(await names(page), []);
});

test("a file that cannot be read is left out of a fit, and the worst clash is named", async (t) => {
  const page = await open(t, browser, `${url}/#measure_clearance`);
  const files = {
    "a.obj": boxFile([0, 0, 0], [9, 9, 9]),
    "cut.obj": "f 1 2 3\n",
    "b.obj": boxFile([8, 0, 0], [12, 9, 9]),
    "c.obj": boxFile([-5, 0, 0], [3, 9, 9]),
  };
  await answered(page, () => dropAll(page, Object.entries(files)));
  assert.match(await verdict(page), /^a.obj and c.obj overlap by a volume of 243/);
  assert.match(await page.textContent("#notice"), /cannot be read: cut.obj/);
});

test("an open file says what a thickness needs", async (t) => {
  const page = await open(t, browser, `${url}/#cast_rays_at_mesh`);
  await load(page, "open.obj", boxFile([0, 0, 0], [2, 2, 2], 1));
  assert.match(await verdict(page), /For a thickness, tick Solid, and Repair/);
});

test("a point within reach is not said to be in an element, and a diameter keeps its tenths", async (t) => {
  const page = await open(t, browser, `${url}/#locate_in_tetrahedra`);
  await load(page, "wedge.msh", readFileSync("examples/wedge.msh"));
  await ask(page, { ...(await given(page)), points: [[-1, 0, 0]], within: 2 });
  const [{ id }] = (await shownResult(page)).results;
  assert.equal(await verdict(page), `The point lies 1 outside element ${id}.`);
  const holes = await open(t, browser, `${url}/#find_holes`);
  const cylinder = { from: [0, 0, -1], to: [0, 0, 9], diameter: "120.4" };
  await ask(holes, { mesh: { ...block([-99, -99, 0], [99, 99, 5]), subtract: [{ cylinder }] } });
  assert.equal(await holes.locator("#findings td").nth(2).textContent(), "120.4");
});

test("inside-out bodies, pinched corners, faces of no area and crossings are marked", async (t) => {
  const page = await open(t, browser, url);
  await load(
    page,
    "inverted.obj",
    CUBE.replace(/^f (.*)/gm, (_, corners) => `f ${corners.split(" ").reverse().join(" ")}`),
  );
  assert.deepEqual(await legend(page), ["inside out"]);
  assert.ok((await countPixels(page, "r > g + 40 && b > r")) > 20_000);
  const sliver = {
    vertices: [
      [5, 0, 0],
      [6, 0, 0],
      [7, 0, 0],
    ],
    triangles: [[0, 1, 2]],
  };
  await ask(page, {
    mesh: {
      parts: [
        block([0, 0, 0], [1, 1, 1]),
        block([1, 1, 1], [2, 2, 2]),
        block(["1.5", "1.5", "1.5"], [3, 3, 3]),
        sliver,
      ],
    },
  });
  for (const words of [/non-manifold vertex/, /face 36 has no area/, /faces \d+ and \d+ meet/])
    assert.match((await findings(page)).join(), words);
});

test("Undo brings back a removed file, and the keyboard keeps its place", async (t) => {
  const page = await open(t, browser, `${url}/#measure_solid`);
  await load(page, "cube.obj", CUBE);
  await page.getByRole("button", { name: "Faults", exact: true }).focus();
  await answered(page, () => page.keyboard.press("Enter"));
  assert.equal(await page.locator(":focus").textContent(), "Faults");
  await press(page, "Remove cube.obj");
  await press(page, "Undo");
  assert.deepEqual([await names(page), (await shownResult(page)).volume], [["cube.obj"], "8"]);
});

test("a syntax error far down is scrolled to", async (t) => {
  const page = await open(t, browser, url);
  await run(page, `{${"\n".repeat(200)}?${"\n".repeat(200)}}`);
  const share = await page.locator("#arguments").evaluate((it) => it.scrollTop / it.scrollHeight);
  assert.ok(share > 0.4 && share < 0.5, String(share));
});

test("the curl command names each file as it is on disk", async (t) => {
  const page = await open(t, browser, url);
  await load(page, "tank.obj", CUBE);
  await load(page, "tank.obj", boxFile([0, 0, 0], [1, 1, 1]));
  assert.match(await page.textContent("#curl"), /base64 < 'tank.obj'/);
});

test("on a phone the file chooser is clear of the bar", async (t) => {
  const page = await open(t, browser, url, { viewport: { width: 360, height: 640 } });
  const [chooser, bar] = await Promise.all(["#choose-file", "#bar"].map((it) => page.locator(it).boundingBox()));
  assert.ok(chooser.y > 0 && chooser.y + chooser.height < bar.y);
});
