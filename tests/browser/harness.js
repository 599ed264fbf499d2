// Starts the functions and a browser, and opens pages that report their own errors.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { chromium } from "playwright-core";

export const FUNCTIONS = ["ray-box", "ray-mesh", "tetrahedron"];

async function serve(name, settings) {
  const binary = `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/${name}`;
  const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0"], {
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, ...settings },
  });
  const [printed] = await once(server.stdout, "data");
  return { server, url: /http:\S+(?=\/)/.exec(printed)[0] };
}

export async function start(settings = {}) {
  const running = await Promise.all(FUNCTIONS.map((name) => serve(name, settings)));
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"];
  const stopServers = () => running.forEach(({ server }) => server.kill());
  process.on("exit", stopServers);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  return {
    browser,
    urls: Object.fromEntries(FUNCTIONS.map((name, at) => [name, running[at].url])),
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
    (line) => line.type() === "error" && !/status of 400/.test(line.text()) && problems.push(line.text()),
  );
  page.on("request", (sent) => new URL(sent.url()).origin === new URL(url).origin || problems.push(sent.url()));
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

export async function drop(page, name, bytes) {
  const makeTransfer = ([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))], name));
    return transfer;
  };
  await page.dispatchEvent("#arguments", "drop", {
    dataTransfer: await page.evaluateHandle(makeTransfer, [name, Buffer.from(bytes).toString("base64")]),
  });
}
