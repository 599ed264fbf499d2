"""A built function as a local server, or under a stand-in Lambda Runtime API, on loopback."""

import http.client
import json
import os
import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

ROOMY = {"MAX_REQUEST_BYTES": str(64 << 20)}


class Process:
    def __init__(self, command: Sequence[str | Path], settings: dict[str, str]) -> None:
        environment = os.environ | ROOMY | settings
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()


class Server(Process):
    def __init__(self, binary: Path, settings: dict[str, str] | None = None) -> None:
        super().__init__([binary, "serve", "--listen", "127.0.0.1:0"], settings or {})
        assert self.process.stdout
        self.address = self.process.stdout.readline().decode().split("/")[2]

    def post(self, path: str, body: bytes) -> bytes:
        connection = http.client.HTTPConnection(self.address)
        connection.request("POST", path, body)
        reply = connection.getresponse()
        answer = reply.read()
        connection.close()
        assert reply.status == 200, answer
        return answer


class Lambda(Process):
    """It has asked for its first event by the time that it is constructed."""

    def __init__(self, command: Sequence[str | Path]) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            settings = {f"AWS_LAMBDA_FUNCTION_{name}": "1" for name in ("NAME", "VERSION", "MEMORY_SIZE")}
            super().__init__(command, settings | {"AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{listener.getsockname()[1]}"})
            self.connection = listener.accept()[0]
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.connection.makefile("rb")
        self.read_request()

    def read_request(self) -> bytes:
        self.stream.readline()
        return self.stream.read(int(http.client.parse_headers(self.stream).get("Content-Length", "0")))

    def invoke(self, event: bytes) -> bytes:
        headers = f"Lambda-Runtime-Aws-Request-Id: 1\r\nLambda-Runtime-Deadline-Ms: {int(time.time() + 60)}000"
        self.connection.sendall(f"HTTP/1.1 200 OK\r\n{headers}\r\nContent-Length: {len(event)}\r\n\r\n".encode())
        self.connection.sendall(event)
        response = self.read_request()
        self.connection.sendall(b"HTTP/1.1 202 Accepted\r\nContent-Length: 0\r\n\r\n")
        self.read_request()
        assert response.startswith(b'{"statusCode":200'), response
        return response


def lambda_event(path: str, body: bytes) -> bytes:
    return json.dumps({"rawPath": path, "requestContext": {"http": {"method": "POST"}}, "body": body.decode()}).encode()
