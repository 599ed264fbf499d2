import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import exact_geometry as eg
import pytest

ROOT = Path(__file__).parents[2]


def test_the_example_checks_a_folder_on_two_workers(tmp_path):
    for name in ("bracket", "tank"):
        eg.Mesh.read(ROOT / f"examples/{name}.obj").union().save(tmp_path / f"{name}.stl")
    (tmp_path / "cut.stl").write_bytes((tmp_path / "tank.stl").read_bytes()[:200])
    command = [sys.executable, ROOT / "examples/cluster.py", tmp_path]
    lines = subprocess.run(command, capture_output=True, text=True, check=True, timeout=200).stdout.splitlines()
    assert lines[0].split() == ["file", "volume", "thin", "error"] and len(lines) == 4
    assert "9600.0" in lines[1] and "the file ends" in lines[2] and "False" in lines[3]


def test_a_path_may_be_in_s3(monkeypatch):
    class Store(BaseHTTPRequestHandler):
        def do_GET(self):
            is_there = self.path.startswith("/parts/bracket.obj?")
            self.send_response(200 if is_there else 404)
            self.end_headers()
            self.wfile.write((ROOT / "examples/bracket.obj").read_bytes() if is_there else b"<Code>NoSuchBucket</Code>")

    with HTTPServer(("127.0.0.1", 0), Store) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "id")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
        assert eg.measure_solid(mesh="s3://parts/bracket.obj")["volume"] == 9600
        with pytest.raises(eg.GeometryError, match="no such bucket"):
            eg.Mesh.read("s3://other/bracket.obj")
        server.shutdown()


def test_mypy_catches_a_misspelt_key_of_a_result(tmp_path):
    script = tmp_path / "user.py"
    script.write_text('import exact_geometry as eg\nfound = eg.find_holes(mesh="a.stl")\nfound["holes"]["cuont"]\n')
    mypy = shutil.which("mypy", path=Path(sys.executable).parent)
    found = subprocess.run([mypy, script], capture_output=True, text=True, cwd=tmp_path).stdout
    assert 'has no key "cuont"' in found and "Found 1 error" in found
