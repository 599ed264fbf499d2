"""Other programs read what export_mesh writes."""

import json
import tempfile
import unittest
from pathlib import Path

from harness import BINARIES, HERE, TOOLS, run

PEG = {"box_min": [-1, -1, -9], "box_max": [1, 1, 9], "rotate": {"axis": [0, 0, 1], "degrees": 30}}
PLATE = {"box_min": [-5, -4, 0], "box_max": [5, 4, "0.3"], "subtract": [PEG]}


class Export(unittest.TestCase):
    def exported(self, mesh, extension):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), f"part.{extension}")
        command = [BINARIES / "ray-mesh", "call", "--tool", "export_mesh", "--out", file, "-"]
        result = json.loads(run(*command, input=json.dumps({"mesh": mesh})))
        return result, json.loads(run(TOOLS / "readers/bin/python", HERE / "read_mesh.py", file))

    def test_each_format_is_read_as_the_same_solid(self):
        for extension in ["stl", "obj", "ply", "3mf"]:
            with self.subTest(extension):
                result, read = self.exported(PLATE, extension)
                self.assertEqual((read["faces"], read["is_volume"]), (result["face_count"], True))
                self.assertAlmostEqual(read["volume"], 22.8, places=4)
