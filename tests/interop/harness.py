"""Runs programs and servers for the tests, on loopback only."""

import json
import os
import signal
import socket
import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TOOLS = Path(os.environ["TOOLS"])
BINARIES = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
FUNCTIONS = ["ray-box", "ray-mesh", "tetrahedron"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **{"cwd": ROOT} | options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}\n{done.stderr}"
    return done.stdout


@contextmanager
def running(*command, **options):
    """Ends the process, and those that it started, on the way out."""
    with subprocess.Popen(command, cwd=ROOT, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def serving(function, settings=None):
    """Yields the server's URL, without a last slash. It sees no variables but `settings`."""
    command = [BINARIES / function, "serve", "--listen", "127.0.0.1:0"]
    with running(*command, env=settings or {}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        yield process.stdout.readline().split()[1].rstrip("/")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def download(url):
    # The first request under `cargo lambda watch` waits for a build.
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=1200) as reply:
        return reply.read()


def fetch(url):
    return json.loads(download(url))


def examples(url):
    """For each of a function's tools, the arguments and the result of each example that it publishes."""

    def values(part):
        return [example["value"] for example in part["content"]["application/json"]["examples"].values()]

    operations = [item["post"] for path, item in fetch(f"{url}/openapi.json")["paths"].items() if path != "/call"]
    return {
        it["operationId"]: list(zip(values(it["requestBody"]), values(it["responses"]["200"]), strict=True))
        for it in operations
    }


def as_over_http(result):
    """A picture comes as an image beside the text of the rest."""
    blocks = {block["type"]: block for block in result["content"]}
    if "image" not in blocks:
        return result["structuredContent"]
    assert blocks["image"]["mimeType"] == "image/png" and not result.get("structuredContent")
    return json.loads(blocks["text"]["text"]) | {"png_base64": blocks["image"]["data"]}


def check_client(client, url, target=None):
    """Has a client list the tools, call every example, and make one bad call. Returns the tools' names."""
    by_tool = examples(url)
    # MCP offers it only where there is an output root.
    by_tool.pop("export_mesh", None)
    good = [(tool, arguments, result) for tool, pairs in by_tool.items() for arguments, result in pairs]
    calls = [{"name": tool, "arguments": arguments} for tool, arguments, _ in good]
    calls.append({"name": calls[0]["name"], "arguments": {}})
    report = json.loads(run(*client, target or f"{url}/mcp", input=json.dumps(calls)))

    assert report["tools"] == list(by_tool), report["tools"]
    *results, refusal = report["results"]
    assert list(map(as_over_http, results)) == [result for *_, result in good]
    assert refusal["isError"] and "missing" in refusal["content"][0]["text"], refusal
    return report["tools"]


CLIENTS = {
    "Python 1": [TOOLS / "mcp1/bin/python", HERE / "python_client.py"],
    "Python 2": [TOOLS / "mcp2/bin/python", HERE / "python_client.py"],
    "TypeScript 1": ["node", HERE / "typescript_client.js", "1"],
    "TypeScript 2": ["node", HERE / "typescript_client.js", "2"],
}
