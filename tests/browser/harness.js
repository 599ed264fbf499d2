// Starts the functions and a browser, and opens pages that report their own errors.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { chromium } from "playwright-core";

export const FUNCTIONS = ["ray-box", "ray-mesh", "tetrahedron"];

export const binary = (name) => `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/${name}`;

export async function serve(name, settings) {
  const server = spawn(binary(name), ["serve", "--listen", "127.0.0.1:0"], {
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, ...settings },
  });
  const [printed] = await once(server.stdout, "data");
  return { server, url: /http:\S+(?=\/)/.exec(printed)[0] };
}

export async function start(settings = {}, names = FUNCTIONS) {
  const running = await Promise.all(names.map((name) => serve(name, settings)));
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"];
  const stopServers = () => running.forEach(({ server }) => server.kill());
  process.on("exit", stopServers);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  return {
    browser,
    urls: Object.fromEntries(names.map((name, at) => [name, running[at].url])),
    stop: () => browser.close().finally(stopServers),
  };
}

/** Opens a page for one test, which fails on a script error, a policy violation or a request to another host. */
export async function open(test, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, ...options });
  const [page, problems] = [await context.newPage(), []];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "console",
    (line) =>
      line.type() === "error" &&
      !/status of 400|ERR_CONNECTION_REFUSED/.test(line.text()) &&
      problems.push(line.text()),
  );
  page.on(
    "request",
    (sent) => [new URL(url).origin, "null"].includes(new URL(sent.url()).origin) || problems.push(sent.url()),
  );
  test.after(() => context.close().then(() => assert.deepEqual(problems, [])));
  await answered(page, () => page.goto(url));
  return page;
}

/** Does something that runs the tool, waits until the page shows the answer, and returns the response. */
export async function answered(page, action) {
  const [response] = await Promise.all([page.waitForResponse((it) => it.request().method() === "POST"), action()]);
  await page.waitForSelector('#outcome[aria-busy="false"]');
  return response;
}

export async function run(page, text) {
  await page.getByLabel("Arguments", { exact: true }).fill(text);
  return answered(page, () => page.getByRole("button", { name: "Run tool" }).click());
}

/** A gateway that serves each target only under its prefix, and cuts that off as `cargo lambda watch` does. */
export async function gateway(test, targets) {
  const server = createServer((incoming, outgoing) => {
    const [prefix, target] = Object.entries(targets).find(([prefix]) => incoming.url.startsWith(prefix)) ?? [];
    if (!target) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const relay = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(target + (incoming.url.slice(prefix.length) || "/"), { method, headers }, relay));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const picture = (page) =>
  page.evaluate(() => new Promise(requestAnimationFrame).then(() => document.querySelector("canvas").toDataURL()));
export const shownResult = async (page) => JSON.parse(await page.textContent("#result-json"));

/** How many pixels are painted, away from the little axes in the corner. */
export function paintedPixels(page) {
  return page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(100, 0, canvas.width - 100, canvas.height);
    return data.filter((alpha, at) => at % 4 === 3 && alpha > 0).length;
  });
}

export const drop = (page, name, bytes) => dropAll(page, [[name, bytes]]);

export async function dropAll(page, files) {
  const makeTransfer = (files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files)
      transfer.items.add(new File([Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))], name));
    return transfer;
  };
  const encoded = files.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  await page.dispatchEvent("#arguments", "drop", { dataTransfer: await page.evaluateHandle(makeTransfer, encoded) });
}

export const typed = (page) => page.inputValue("#arguments");
export const given = async (page) => JSON.parse(await typed(page));
export const ask = (page, given) => run(page, JSON.stringify(given));
export const press = (page, name) => answered(page, () => page.getByRole("button", { name, exact: true }).click());
export const choose = (page, name) => answered(page, () => page.getByRole("tab", { name, exact: true }).click());
export const load = (page, name, bytes) => answered(page, () => drop(page, name, bytes));
export const tick = (page, label) => answered(page, () => page.getByLabel(label).check());
export const legend = (page) => page.locator("#legend li").allTextContents();

export async function enter(page, label, text) {
  await page.getByLabel(label).fill(text);
  return answered(page, () => page.getByLabel(label).press("Enter"));
}

/** A box as an OBJ file, less its first `missing` sides. */
export function boxFile(min, max, missing = 0) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]),
  );
  const sides = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"].slice(missing);
  return [...corners.map((it) => `v ${it.join(" ")}\n`), ...sides.map((it) => `f ${it}\n`)].join("");
}

/** How many pixels pass a test of their red, green and blue, which is given as text. */
export function countPixels(page, condition) {
  return page.evaluate(`{
    const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      const [r, g, b, alpha] = data.subarray(at, at + 4);
      count += alpha > 200 && ${condition};
    }
    count;
  }`);
}
