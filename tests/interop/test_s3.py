"""s3:// roots against a real MinIO on loopback, which checks every signature."""

import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request

import boto3
import botocore.config
from harness import BINARIES, ROOT, TOOLS, free_port, running, serving

KEYS = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "only-for-tests"}


def wedge(height):
    return f"v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 {height}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n".encode()


def measure(url, path):
    request = urllib.request.Request(f"{url}/call/measure_solid", json.dumps({"mesh": {"path": path}}).encode())
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)["volume"]
    except urllib.error.HTTPError as refusal:
        error = json.load(refusal)["error"]
        return refusal.code, error["code"], error.get("path")


class Bucket(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder, port = cls.enterClassContext(tempfile.TemporaryDirectory()), free_port()
        cls.endpoint = f"http://127.0.0.1:{port}"
        command = [TOOLS / "minio/bin/minio", "server", folder, "--quiet", "--address", f"127.0.0.1:{port}"]
        command += ["--console-address", f"127.0.0.1:{free_port()}"]
        settings = dict(zip(["MINIO_ROOT_USER", "MINIO_ROOT_PASSWORD"], KEYS.values(), strict=True))
        settings |= {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off", "HOME": folder, "PATH": os.environ["PATH"]}
        cls.enterClassContext(running(*command, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        cls.s3 = cls.client("s3")
        for _ in range(600):
            try:
                cls.s3.create_bucket(Bucket="parts")
                break
            except (botocore.exceptions.ConnectionError, botocore.exceptions.ClientError):
                time.sleep(0.1)
        for key in ["lib/a b+é%2F?#.obj", "lib/wedge.obj", "library.obj"]:
            cls.s3.put_object(Bucket="parts", Key=key, Body=wedge(4))

    @classmethod
    def client(cls, service):
        config = botocore.config.Config(proxies={}, retries={"max_attempts": 0})
        keys = {name.lower(): value for name, value in KEYS.items()}
        return boto3.client(service, endpoint_url=cls.endpoint, region_name="us-east-1", config=config, **keys)

    def settings(self, **changes):
        return {"MESH_ROOTS": "s3://parts/lib", "AWS_ENDPOINT_URL_S3": self.endpoint} | KEYS | changes

    def serve(self, **changes):
        return self.enterContext(serving("tetrahedron", self.settings(**changes)))

    def test_a_signed_read_stays_under_its_prefix(self):
        url = self.serve()
        for path in ["wedge.obj", "s3://parts/lib/wedge.obj", "a b+é%2F?#.obj"]:
            self.assertEqual(measure(url, path), "4")
        for path in ["absent.obj", "../library.obj", "%2E%2E/library.obj", "s3://parts/library.obj"]:
            self.assertEqual(measure(url, path), (400, "invalid_argument", "mesh.path"))

    def test_the_sample_event_names_an_object_in_this_bucket(self):
        event = json.loads((ROOT / "events/tetrahedron-s3.json").read_text())
        self.assertEqual(measure(self.serve(), json.loads(event["body"])["mesh"]["path"]), "4")

    def test_a_session_token_is_sent(self):
        role = {"RoleArn": "arn:aws:iam::000000000000:role/reader", "RoleSessionName": "test"}
        session = self.client("sts").assume_role(**role)["Credentials"]
        keys = {"AWS_ACCESS_KEY_ID": session["AccessKeyId"], "AWS_SECRET_ACCESS_KEY": session["SecretAccessKey"]}
        self.assertEqual(measure(self.serve(**keys, AWS_SESSION_TOKEN=session["SessionToken"]), "wedge.obj"), "4")
        self.assertNotEqual(measure(self.serve(**keys), "wedge.obj"), "4")

    def test_a_changed_object_is_read_again(self):
        url = self.serve()
        for height in [4, 4, 5, 4]:
            self.s3.put_object(Bucket="parts", Key="lib/changing.obj", Body=wedge(height))
            self.assertEqual([measure(url, "changing.obj") for _ in range(2)], [str(height)] * 2)
        self.s3.delete_object(Bucket="parts", Key="lib/changing.obj")
        self.assertEqual(measure(url, "changing.obj"), (400, "invalid_argument", "mesh.path"))

    def test_a_wrong_key_or_none_is_a_storage_error(self):
        wrong, none = self.serve(AWS_SECRET_ACCESS_KEY="another"), self.serve(AWS_SECRET_ACCESS_KEY="")
        self.assertEqual(measure(wrong, "wedge.obj"), (502, "storage_error", None))
        self.assertEqual(measure(none, "wedge.obj"), (502, "storage_error", None))

    def test_a_large_object_is_refused(self):
        self.assertEqual(measure(self.serve(MAX_MESH_BYTES="20"), "wedge.obj"), (413, "request_too_large", None))

    def test_a_stalled_store_is_a_storage_error_and_no_time_limit(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            url = self.serve(AWS_ENDPOINT_URL_S3=f"http://127.0.0.1:{silent.getsockname()[1]}", TIME_LIMIT_MS="1000")
            self.assertEqual(measure(url, "wedge.obj"), (502, "storage_error", None))

    def test_a_failed_tls_handshake_is_a_storage_error(self):
        url = self.serve(AWS_ENDPOINT_URL_S3=self.endpoint.replace("http:", "https:"))
        self.assertEqual(measure(url, "wedge.obj"), (502, "storage_error", None))

    def test_the_command_line_takes_a_bucket_too(self):
        command = [BINARIES / "tetrahedron", "call", "--tool", "measure_solid", "--set", "mesh.path=wedge.obj"]
        done = subprocess.run(command, env=self.settings(), input=b"", capture_output=True, check=True)
        self.assertEqual(json.loads(done.stdout)["volume"], "4")
