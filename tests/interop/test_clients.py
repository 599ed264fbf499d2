"""The official MCP clients and checkers, against `serve` and `stdio`."""

import json
import os
import tempfile
import unittest

from harness import BINARIES, CLIENTS, FUNCTIONS, HERE, TOOLS, check_client, fetch, run, serving

SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    "2026-07-28": ["tools-list", "dns-rebinding-protection", "http-header-validation", "server-stateless", "caching"],
}


class Clients(unittest.TestCase):
    def setUp(self):
        self.urls = {function: self.enterContext(serving(function)) for function in FUNCTIONS}
        self.scratch = self.enterContext(tempfile.TemporaryDirectory())

    def test_each_client_calls_every_tool(self):
        for name, client in CLIENTS.items():
            with self.subTest(name):
                self.assertEqual(sum(len(check_client(client, url)) for url in self.urls.values()), 19)

    def test_both_eras_work_over_stdio(self):
        for name in ["Python 1", "Python 2"]:
            with self.subTest(name):
                self.assertEqual(len(check_client(CLIENTS[name], self.urls["ray-mesh"], BINARIES / "ray-mesh")), 13)

    def test_each_client_calls_every_tool_of_the_one_command_over_stdio(self):
        url = self.enterContext(serving("exact-geometry"))
        for name, client in CLIENTS.items():
            with self.subTest(name):
                tools = check_client(client, url, BINARIES / "exact-geometry")
                self.assertEqual((len(tools), "draw_mesh" in tools), (19, True))

    def test_conformance(self):
        for version, scenarios in SCENARIOS.items():
            for scenario in scenarios:
                with self.subTest(f"{scenario} of {version}"):
                    command = ["conformance", "server", "--url", f"{self.urls['ray-mesh']}/mcp", "--scenario", scenario]
                    command += ["--spec-version", version, "--expected-failures", HERE / "conformance-baseline.yml"]
                    self.assertRegex(run(*command, cwd=self.scratch), r"Passed: [1-9]")

    def test_the_inspector_finds_the_schemas_portable(self):
        for url in self.urls.values():
            command = ["mcp-inspector", "--cli", f"{url}/mcp", "--method", "tools/list", "--strict"]
            self.assertTrue(json.loads(run(*command, env=os.environ | {"HOME": self.scratch}))["tools"])

    def test_the_openapi_documents_are_valid(self):
        for url in self.urls.values():
            document = json.dumps(fetch(f"{url}/openapi.json"))
            self.assertIn("OK", run(TOOLS / "mcp2/bin/openapi-spec-validator", "-", input=document))
