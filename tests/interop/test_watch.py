"""All three functions under `cargo lambda watch`."""

import itertools
import json
import socket
import subprocess
import time
import unittest

from harness import CLIENTS, FUNCTIONS, ROOT, check_client, download, fetch, free_port, run, running


class Watch(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        port = free_port()
        cls.url, cls.address = f"http://127.0.0.1:{port}", ["--invoke-address", "127.0.0.1", "--invoke-port", str(port)]
        command = ["cargo", "lambda", "watch", *cls.address, "--disable-cors", "--ignore-changes"]
        command += ["--env-var", f"MESH_ROOTS={ROOT / 'examples'}"]
        watch = cls.enterClassContext(running(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        while True:
            assert watch.poll() is None, f"{command} ended"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.1)

    def test_clients_of_both_eras_call_every_tool(self):
        for name, prefix in [("Python 2", "/lambda-url/"), ("TypeScript 1", "/")]:
            with self.subTest(name):
                tools = [check_client(CLIENTS[name], self.url + prefix + function) for function in FUNCTIONS]
                self.assertEqual(sum(map(len, tools)), 19)

    def test_the_hosted_services_paths_are_served(self):
        for function in FUNCTIONS:
            self.assertEqual(fetch(f"{self.url}/sites/agent-{function}/openapi.json")["info"]["title"], function)

    def test_pages_are_served_with_or_without_a_last_slash(self):
        for prefix, ending in itertools.product(["/lambda-url/", "/", "/sites/agent-"], ["", "/"]):
            self.assertIn(b"<title>ray-box", download(f"{self.url}{prefix}ray-box{ending}"))

    def test_invoke_takes_every_sample_event(self):
        answers = json.loads((ROOT / "tests/end_to_end/event_answers.json").read_text())
        for event in sorted((ROOT / "events").iterdir()):
            function = next(function for function in FUNCTIONS if event.name.startswith(function))
            response = json.loads(run("cargo", "lambda", "invoke", function, *self.address, "--data-file", event))
            if "result" in answers[event.stem]:
                self.assertLessEqual(answers[event.stem]["result"].keys(), response.keys(), event.name)
            else:
                self.assertEqual(response["statusCode"], answers[event.stem]["status"], event.name)
