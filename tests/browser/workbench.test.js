// The user's own input: it is kept, its answers say if they are current, and its errors can be placed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  choose,
  given,
  load,
  press,
  tick,
  typed,
  answered,
  drop,
  gateway,
  open,
  paintedPixels,
  run,
  shownResult,
  start,
} from "./harness.js";

const { browser, urls, stop } = await start({ MESH_ROOTS: "examples", MAX_MESH_BYTES: "4000000" });
after(stop);

const BRACKET = readFileSync("examples/bracket.obj");
const OPEN_WEDGE = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

test("typed arguments outlast a tab, a reload and an undone example", async (t) => {
  const page = await open(t, browser, urls.tetrahedron);
  const text = '{"vertices": [[0,0,0], [7,0,0], [0,1,0], [0,0,6]]}';
  await run(page, text);
  await choose(page, "measure_tetrahedron");
  await choose(page, "measure_solid");
  await choose(page, "measure_tetrahedron");
  await answered(page, () => page.reload());
  assert.equal(await typed(page), text);
  await press(page, "Inverted");
  assert.notEqual(await typed(page), text);
  await press(page, "Undo");
  assert.equal(await typed(page), text);
  assert.equal((await shownResult(page)).volume, "7");
});

test("a part moves to a tool that takes it, and follows to each other with a question that fits", async (t) => {
  const page = await open(t, browser, urls["ray-mesh"]);
  await load(page, "bracket.obj", BRACKET);
  assert.match(page.url(), /#inspect_mesh$/);
  assert.equal(await page.textContent("#size"), "12 faces, 50 × 30 × 44");
  await choose(page, "cast_rays_at_mesh");
  assert.equal((await shownResult(page)).results[0].hit, true);
  await choose(page, "locate_points");
  assert.deepEqual((await shownResult(page)).locations, ["inside", "outside"]);
  await choose(page, "closest_points");
  assert.equal((await shownResult(page)).results[0].distance, "10");
  await choose(page, "measure_clearance");
  assert.deepEqual((await shownResult(page)).pairs[0].names, ["base", "wall"]);
  await load(page, "tank.obj", readFileSync("examples/tank.obj"));
  assert.equal((await shownResult(page)).pairs[0].relation, "overlapping");
  await choose(page, "find_thin_walls");
  await answered(page, () => page.reload());
  assert.match(await page.textContent("#verdict"), /^The thinnest wall is 0\.8 thick/);
});

test("a part follows to another function's page behind the same gateway", async (t) => {
  const origin = await gateway(t, { "/ray-mesh": urls["ray-mesh"], "/tetrahedron": urls.tetrahedron });
  const page = await open(t, browser, `${origin}/ray-mesh`);
  await load(page, "bracket.obj", BRACKET);
  await answered(page, () => page.goto(`${origin}/tetrahedron#measure_solid`));
  assert.equal((await shownResult(page)).volume, "9600");
});

test("a file that is named by its path is drawn afresh, once for each run", async (t) => {
  const page = await open(t, browser, `${urls["ray-mesh"]}/#inspect_mesh`);
  let drawings = 0;
  page.on("request", (sent) => (drawings += sent.url().endsWith("/drawing")));
  await run(page, '{"mesh": {"path": "tank.obj"}}');
  await choose(page, "section_mesh");
  assert.deepEqual([drawings, (await shownResult(page)).area], [2, "151.2"]);
});

test("a part leaves a typed mesh alone until it is asked for", async (t) => {
  const page = await open(t, browser, `${urls["ray-mesh"]}/#section_mesh`);
  const text = '{"mesh": {"box_min": [0,0,0], "box_max": [9,9,2]}, "z": 1}';
  await run(page, text);
  await choose(page, "inspect_mesh");
  await load(page, "bracket.obj", BRACKET);
  await choose(page, "section_mesh");
  assert.equal(await typed(page), text);
  await press(page, "Use bracket.obj");
  assert.equal((await shownResult(page)).area, "1500");
});

test("the controls edit the JSON, and a mesh keeps its options when it is loaded again or follows", async (t) => {
  const page = await open(t, browser, `${urls["ray-mesh"]}/#inspect_mesh`);
  await load(page, "wedge.obj", OPEN_WEDGE);
  await tick(page, "Repair");
  await page.getByLabel("Weld within").fill("1e-9");
  await answered(page, () => page.getByLabel("Weld within").press("Enter"));
  await load(page, "wedge.obj", OPEN_WEDGE);
  await choose(page, "find_thin_walls");
  const mesh = { format: "obj", base64: "@wedge.obj", repair: true, weld_tolerance: "1e-9" };
  assert.deepEqual((await given(page)).mesh, mesh);
  assert.match(await page.textContent("#verdict"), /Repair filled 1 hole, of area 3\./);
  await page.fill("#arguments", '{"mesh": {}, "below": "1/2"}');
  assert.equal(await page.getByLabel("Walls thinner than").inputValue(), "1/2");
  assert.equal(await page.getByLabel("Repair").isChecked(), false);
});

test("the verdict leads with the decimal, warns, and can be copied and downloaded", async (t) => {
  const page = await open(t, browser, urls.tetrahedron, { permissions: ["clipboard-read", "clipboard-write"] });
  await load(page, "bracket.obj", BRACKET);
  await answered(page, () => page.getByLabel("Union").uncheck());
  await page.getByLabel("Density").fill("0.00785");
  await answered(page, () => page.getByLabel("Density").press("Enter"));
  assert.match(await page.textContent("#verdict"), /^The mass is 78\.186 \(39093\/500\).*For grams, choose the units/);
  await tick(page, "Union");
  assert.match(await page.textContent("#verdict"), /^The mass is 75\.36, and the volume is 9600[^W]*$/);
  await page.getByRole("button", { name: "Copy the result" }).click();
  await page.getByText("Copied").waitFor();
  assert.deepEqual(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())), await shownResult(page));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.equal(download.suggestedFilename(), "measure_solid.json");
  assert.deepEqual(JSON.parse(readFileSync(await download.path())), await shownResult(page));
});

test("an answer is marked once its arguments change, or a file is refused", async (t) => {
  const page = await open(t, browser, urls["ray-box"]);
  const [text, state] = [await typed(page), () => page.locator("#state").innerText()];
  assert.equal(await page.isVisible("#state"), false);
  await page.fill("#arguments", text.replace("-2", "-3"));
  assert.equal(await state(), "Out of date");
  await page.fill("#arguments", text);
  assert.equal(await page.isVisible("#state"), false);
  await drop(page, "bracket.obj", BRACKET);
  await page.getByText("bracket.obj is a mesh; drop it on the page of").waitFor();
  assert.equal(await state(), "Out of date");
});

test("a call that hangs says so, can be cancelled, and times out", async (t) => {
  const page = await open(t, browser, urls["ray-box"]);
  await page.clock.install();
  await page.route("**/call/*", () => {});
  await page.getByRole("tab", { name: "cast_rays_at_boxes" }).click();
  assert.equal(await page.innerText("#state"), "Running…");
  assert.equal(await page.textContent("#verdict"), "");
  await page.click("#cancel");
  assert.match(await page.textContent("#refusal"), /cancelled/);
  assert.equal(await page.innerText("#state"), "Out of date");
  await page.click("#run");
  await page.clock.fastForward(60_000);
  await page.locator("#refusal").getByText("gave no answer in 21 seconds").waitFor();
});

test("errors are placed in the text that the user sees, or in the file by its name", async (t) => {
  const page = await open(t, browser, urls.tetrahedron);
  await load(page, "bracket.obj", BRACKET);
  await run(page, '{"mesh": {"format": "obj", "base64": "@bracket.obj"} "union": true}');
  assert.match(await page.textContent("#refusal"), /line 1 column 54.*comma/);
  await run(page, '{"mesh": {"format": "obj", "base64": "@bracket.obj"}, "density": 1/3}');
  assert.match(await page.textContent("#refusal"), /put a fraction in quotes/);
  await load(page, "cut.obj", "v 0 0 0\nf 1 2 3\n");
  assert.equal(await page.textContent("#refusal code"), "cut.obj");
  assert.doesNotMatch(await page.innerText("#tool > #bar"), /base64/);
  await drop(page, "large.stl", Buffer.alloc(9e6));
  await page.getByText(/large\.stl is 9 MB, and one call can carry 8\.72 MB.*mesh\.path/).waitFor();
});

test("a large part keeps its outline while it turns", async (t) => {
  const SIDE = 170;
  const cells = Array.from({ length: SIDE ** 2 }, (_, at) => [at % SIDE, Math.floor(at / SIDE), at + 1]);
  const vertices = cells.map(([x, y]) => `v ${x} ${y} ${Math.round((x * y) / 200)}\n`);
  const faces = cells.filter(([x, y]) => x && y).map(([, , at]) => `f ${at - SIDE - 1} ${at - SIDE} ${at} ${at - 1}\n`);
  const page = await open(t, browser, `${urls["ray-mesh"]}/#locate_points`);
  await load(page, "saddle.obj", [...vertices, ...faces].join(""));
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.press("canvas", "ArrowLeft");
  await page.clock.runFor(50);
  const moving = await paintedPixels(page);
  await page.clock.runFor(500);
  const atRest = await paintedPixels(page);
  assert.ok(moving !== atRest && atRest > 20_000 && Math.abs(moving / atRest - 1) < 0.05, `${moving} and ${atRest}`);
});

test("the address chooses the tool", async (t) => {
  const page = await open(t, browser, urls["ray-mesh"]);
  const response = await answered(page, () => page.evaluate(() => (location.hash = "closest_points")));
  assert.match(response.url(), /closest_points$/);
});

test("Run and the verdict are on the screen of a phone and of a small laptop", async (t) => {
  for (const viewport of [
    { width: 360, height: 640 },
    { width: 1280, height: 600 },
  ]) {
    const page = await open(t, browser, `${urls["ray-mesh"]}/#cast_rays_at_mesh`, { viewport });
    for (const selector of ["#run", "#verdict"]) {
      const { y, height } = await page.locator(selector).boundingBox();
      assert.ok(y >= 0 && y + height <= viewport.height, `${selector} at ${y}`);
    }
  }
});
