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

    def test_bodies_that_share_an_edge_or_all_but_coincide_are_watertight(self):
        cube = {"box_min": [0, 0, 0], "box_max": [2, 2, 2]}
        hinged = [cube, cube | {"translate": [2, 2, 0]}]
        doubled = [cube, cube | {"rotate": {"axis": [1, 2, 3], "degrees": "1e-5"}}]
        for parts, volume in [(hinged, 16), (doubled, 8)]:
            for extension in ["stl", "obj", "ply", "3mf"]:
                with self.subTest(extension):
                    result, read = self.exported({"parts": parts, "union": True}, extension)
                    self.assertTrue(result["sound"] and read["is_volume"])
                    self.assertAlmostEqual(read["volume"], volume, places=4)
