import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { promisify } from "node:util";
import {
  FUNCTIONS,
  answered,
  drop,
  gateway,
  open,
  paintedPixels,
  picture,
  run,
  shownResult,
  start,
} from "./harness.js";

const { browser, urls, stop } = await start();
after(stop);

const shell = async (command) =>
  JSON.parse((await promisify(execFile)("sh", ["-c", command], { cwd: "examples" })).stdout);

for (const name of FUNCTIONS) {
  test(`every preset of ${name} runs, shows its result and is drawn`, async (t) => {
    const page = await open(t, browser, urls[name]);
    const pictures = [];
    for (const tab of await page.getByRole("tab").all()) {
      await answered(page, () => tab.click());
      assert.match(await page.textContent("#input-schema"), /significant_digits/);
      for (const preset of await page.locator("#presets button").all()) {
        const [response, title] = [await answered(page, () => preset.click()), await preset.textContent()];
        assert.equal(response.status(), 200, title);
        assert.deepEqual(await shownResult(page), await response.json(), title);
        assert.doesNotMatch(await page.innerText("#outcome"), /undefined|NaN|object/, title);
        assert.ok((await paintedPixels(page)) > 500, title);
        pictures.push(await picture(page));
      }
    }
    assert.ok(pictures.length >= 8 && new Set(pictures).size === pictures.length);
  });
}

test("a refusal appears beside the input with its path, until it is mended", async (t) => {
  const page = await open(t, browser, urls.tetrahedron);
  await run(page, '{"vertices": [[0,0,0], [0.5,0,0], [0,1,0], [0,0,1]]}');
  assert.match(await page.textContent("#editor #refusal"), /^vertices\[1\]\[0\].*"0\.5"/);
  assert.equal(await page.textContent("#result"), "");
  await run(page, "{");
  assert.match(await page.textContent("#refusal"), /line 1 column 1/);
  await run(page, '{"vertices": [[0,0,0], ["0.5",0,0], [0,1,0], [0,0,1]]}');
  assert.equal(await page.textContent("#refusal"), "");
  assert.match(await page.textContent("#result"), /1\/12\s≈\s0\.0833333/);
});

test("a long integer is sent as typed, and a far shape is still drawn", async (t) => {
  const page = await open(t, browser, urls.tetrahedron);
  const [far, long] = [10n ** 400n, 10n ** 30n + 1n];
  const text = `{"vertices": [[${far},0,0],  [${far + long},0,0], [${far},${long},0], [${far},0,${long}]]}`;
  assert.equal((await run(page, text)).request().postData(), text);
  assert.ok((await page.textContent("#result")).includes(String(long ** 3n)));
  assert.ok((await paintedPixels(page)) > 10000);
});

test("markup stays text, in a refusal and in a result", async (t) => {
  const page = await open(t, browser, urls.tetrahedron);
  const markup = "</pre><img src=x onerror=alert(1)>";
  await run(page, JSON.stringify({ vertices: [[markup]] }));
  assert.ok((await page.textContent("#refusal")).includes(markup));
  const other = await open(t, browser, `${urls["ray-mesh"]}/#measure_clearance`);
  await run(other, JSON.stringify({ meshes: Array(2).fill({ name: markup, box_min: [0, 0, 0], box_max: [1, 1, 1] }) }));
  for (const place of ["#result", "#verdict", "#findings"])
    assert.ok((await other.textContent(place)).includes(markup));
  assert.equal((await page.locator("img").count()) + (await other.locator("img").count()), 0);
});

test("a dropped file of each format is measured and drawn", async (t) => {
  const points = [
    [0, 0, 0],
    [2, 0, 0],
    [0, 3, 0],
    [0, 0, 4],
  ];
  const faces = [
    [0, 2, 1],
    [0, 1, 3],
    [0, 3, 2],
    [1, 2, 3],
  ];
  const raw = (Kind, values) => Buffer.from(new Kind(values.flat()).buffer);
  const rows = [...points, ...faces.map((face) => [3, ...face])].map((row) => `${row.join(" ")}\n`).join("");
  const ply = (format) =>
    `ply\nformat ${format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n` +
    "element face 4\nproperty list uchar uchar vertex_indices\nend_header\n";
  const facet = (face) => [raw(Float32Array, [[0, 0, 0], ...face.map((at) => points[at])]), Buffer.alloc(2)];
  const textFacet = (face) =>
    `facet normal 0 0 0 outer loop ${face.map((at) => `vertex ${points[at].join(" ")}`).join(" ")} endloop endfacet\n`;
  const files = {
    "part.OFF": [`OFF\n4 4 0\n${rows}`],
    "text.ply": [ply("ascii"), rows],
    "binary.ply": [
      ply("binary_little_endian"),
      raw(Float32Array, points),
      raw(
        Uint8Array,
        faces.map((face) => [3, ...face]),
      ),
    ],
    "text.stl": ["solid\n", ...faces.map(textFacet), "endsolid\n"],
    "binary.stl": [Buffer.alloc(80), raw(Uint32Array, [4]), ...faces.flatMap(facet)],
  };
  const page = await open(t, browser, `${urls.tetrahedron}/#measure_solid`);
  for (const [name, parts] of Object.entries(files)) {
    await answered(page, () => drop(page, name, Buffer.concat(parts.map((part) => Buffer.from(part)))));
    assert.equal((await shownResult(page)).volume, "4", name);
    assert.ok((await paintedPixels(page)) > 10000, name);
  }
  await answered(page, () =>
    page.setInputFiles("#file", {
      name: "tank.obj",
      mimeType: "text/plain",
      buffer: readFileSync("examples/tank.obj"),
    }),
  );
  assert.equal((await shownResult(page)).volume, "138528/25");
  assert.deepEqual(await shell(await page.textContent("#curl")), await shownResult(page));
  await drop(page, "notes.txt", []);
  await page.getByText("notes.txt is not an OBJ").waitFor();
});

for (const ending of ["", "/"]) {
  test(`under a prefix that ends in "${ending}", the snippets carry the page's address`, async (t) => {
    const prefix = "/lambda-url/ray-mesh";
    const address = (await gateway(t, { [prefix]: urls["ray-mesh"] })) + prefix;
    const page = await open(t, browser, address + ending, { permissions: ["clipboard-read", "clipboard-write"] });
    const copied = async (name) => {
      await page.getByRole("button", { name }).click();
      await page.getByRole("button", { name }).getByText("Copied").waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    };
    await answered(page, () => page.getByRole("tab", { name: "inspect_mesh" }).click());
    await run(page, `{"mesh": {"name": "it's", "box_min": [0, 0, 0], "box_max": [1, 2, 3]}}`);
    assert.equal(JSON.parse(await copied("Copy the MCP config")).mcpServers["ray-mesh"].url, `${address}/mcp`);
    assert.deepEqual(await shell(await copied("Copy the curl command")), await shownResult(page));
    assert.equal(await page.getAttribute("#openapi-link", "href"), `${address}/openapi.json`);
  });
}

test("the drawing turns by pointer, and the page works by keyboard", async (t) => {
  const page = await open(t, browser, urls["ray-box"]);
  const pictures = [await picture(page)];
  await page.dragAndDrop("#drawing", "#drawing", { targetPosition: { x: 90, y: 90 } });
  pictures.push(await picture(page));
  await page.press("#drawing", "ArrowLeft");
  assert.equal(new Set([...pictures, await picture(page)]).size, 3);

  const response = await answered(page, () => page.press("#tab-intersect_ray_box", "ArrowRight"));
  assert.match(response.url(), /\/call\/cast_rays_at_boxes$/);
  assert.equal((await answered(page, () => page.press("#arguments", "Control+Enter"))).status(), 200);
});

test("it fits a phone, in light and in dark", async (t) => {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, browser, `${urls.tetrahedron}/#measure_solid`, {
      viewport: { width: 340, height: 700 },
      colorScheme,
    });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});
