// The page as it is deployed: each binary under a stand-in Runtime API, behind a gateway with a stage, and S3 on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer, json } from "node:stream/consumers";
import { after, test } from "node:test";
import { answered, ask, binary, choose, load, open, paintedPixels, shownResult, start } from "./harness.js";

const { browser, stop } = await start({}, []);
after(stop);

const BRACKET = readFileSync("examples/bracket.obj");

async function listen(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** Starts a function, and returns what invokes it. Events take turns. */
async function lambda(t, name, settings) {
  let [polled, replied, last] = [Promise.withResolvers(), undefined, Promise.resolve()];
  const api = await listen(t, async (incoming, outgoing) => {
    if (incoming.method === "GET") return polled.resolve(outgoing);
    replied(await json(incoming));
    outgoing.writeHead(202).end();
  });
  const about = {
    AWS_LAMBDA_FUNCTION_NAME: name,
    AWS_LAMBDA_FUNCTION_VERSION: "1",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: "1769",
  };
  const running = spawn(binary(name), { env: { AWS_LAMBDA_RUNTIME_API: api, ...about, ...settings }, stdio: "ignore" });
  t.after(() => running.kill("SIGKILL"));
  const invoke = async (event) => {
    const poll = await polled.promise;
    polled = Promise.withResolvers();
    const headers = { "Lambda-Runtime-Aws-Request-Id": "1", "Lambda-Runtime-Deadline-Ms": Date.now() + 30_000 };
    return new Promise((resolve) => {
      replied = resolve;
      poll.writeHead(200, headers).end(JSON.stringify(event));
    });
  };
  return (event) => (last = last.then(() => invoke(event)));
}

/** The address of an HTTP API's stage. */
async function deploy(t, settings = {}) {
  const functions = {
    "ray-mesh": await lambda(t, "ray-mesh", settings),
    tetrahedron: await lambda(t, "tetrahedron", settings),
  };
  const host = await listen(t, async (incoming, outgoing) => {
    const { url, method, headers } = incoming;
    const event = {
      version: "2.0",
      rawPath: url,
      headers,
      requestContext: { stage: "prod", http: { method, path: url } },
    };
    const body = (await buffer(incoming)).toString("base64");
    const reply = await functions[url.split("/")[2]]({ ...event, body, isBase64Encoded: true });
    outgoing
      .writeHead(reply.statusCode, reply.headers)
      .end(Buffer.from(reply.body, reply.isBase64Encoded ? "base64" : "utf8"));
  });
  return `http://${host}/prod`;
}

test("behind a gateway, advice leads to another function's page, and the part follows", async (t) => {
  const page = await open(t, browser, `${await deploy(t)}/tetrahedron#measure_solid`);
  await load(page, "open.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n");
  assert.deepEqual((await page.locator("#links a").allTextContents()).slice(0, 2), ["ray-box", "ray-mesh"]);
  await answered(page, () => page.locator("#refusal").getByRole("link", { name: "inspect_mesh" }).click());
  assert.match(page.url(), /\/prod\/ray-mesh#inspect_mesh$/);
  assert.equal((await shownResult(page)).area, "3");
});

test("a mesh in S3 is drawn, and follows from tool to tool", async (t) => {
  const store = await listen(t, ({ url }, outgoing) =>
    url.startsWith("/shop/parts/bracket.obj?")
      ? outgoing.writeHead(200, { ETag: '"1"' }).end(BRACKET)
      : outgoing.writeHead(404).end(),
  );
  const credentials = { AWS_ACCESS_KEY_ID: "test", AWS_SECRET_ACCESS_KEY: "test", AWS_REGION: "us-east-1" };
  const stage = await deploy(t, {
    MESH_ROOTS: "s3://shop/parts",
    AWS_ENDPOINT_URL_S3: `http://${store}`,
    ...credentials,
  });
  const page = await open(t, browser, `${stage}/ray-mesh#inspect_mesh`);
  await ask(page, { mesh: { path: "s3://shop/parts/bracket.obj" } });
  assert.ok((await paintedPixels(page)) > 10000);
  await choose(page, "section_mesh");
  assert.equal((await shownResult(page)).area, "90");
});
