"""The tables about files that are named by path."""

import importlib
import json
import math
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import shapes
import workloads
from hosts import Server
from timing import RELEASE, Table, Timing, best_of, compiled, encode, on_cpus, timed
from workloads import SIX_DECIMALS, Json

# The peers have no type hints.
module: Callable[[str], Any] = importlib.import_module


class Bench:
    """A folder of meshes, and calls about them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.result: Json = {}
        self.peak_bytes = 0

    def file(self, mesh: Json) -> str:
        path = self.folder / f"{len(list(self.folder.iterdir()))}.stl"
        path.write_bytes(workloads.binary_stl(mesh))
        return str(path)

    def server(self, tool: str) -> Server:
        function = "tetrahedron" if tool == "measure_solid" else "ray-mesh"
        return Server(RELEASE / function, {"MESH_ROOTS": str(self.folder), "TIME_LIMIT_MS": "60000"})

    def call(self, server: Server, tool: str, body: bytes) -> float:
        replies: list[bytes] = []
        spent = timed(lambda: replies.append(server.post(f"/call/{tool}", body)), 1)()
        self.result, self.peak_bytes = json.loads(replies[0]), server.peak_bytes()
        return spent

    def cold(self, tool: str, arguments: Json) -> Timing:
        """In a new process, so the time includes reading the file."""

        def once() -> float:
            with self.server(tool) as server:
                return self.call(server, tool, encode(arguments))

        return once

    def warm(self, tool: str, arguments: Json, *peers: Timing) -> list[float]:
        """The mesh is prepared by the first call. No answer is ever kept, so the same question is as hard again."""
        with self.server(tool) as server:
            call = partial(self.call, server, tool, encode(arguments))
            return best_of(lambda: min(call(), call()), *peers, rounds=3)


@contextmanager
def new_bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        yield Bench(Path(folder))


def cgal(path: str, value: Callable[[], float], points: list[list[str]] | None = None) -> float:
    command = [str(compiled("cgal_mesh_peer")), path, *(["closest"] if points else [])]
    text = "\n".join(" ".join(point) for point in points or [])
    spent, theirs = map(float, subprocess.check_output(command, input=text, text=True).split())
    assert math.isclose(theirs, value()), f"CGAL finds {theirs}, and we find {value()}"
    return spent


def inspection(shape: Callable[[], Json], bench: Bench) -> list[float]:
    path = bench.file(shape())
    theirs = partial(cgal, path, lambda: bench.result["self_intersections"]["count"])
    return best_of(bench.cold("inspect_mesh", {"mesh": {"path": path}}), theirs, rounds=3)


def material(bench: Bench) -> list[float]:
    path, trimesh, numpy = bench.file(shapes.crossed_rings(100_000)), module("trimesh"), module("numpy")
    mesh, found = trimesh.load(path), []
    unite = partial(module("igl.copyleft.cgal").mesh_boolean, mesh.vertices, mesh.faces)
    theirs = timed(lambda: found.append(unite(numpy.empty((0, 3)), numpy.empty((0, 3), int), "union")), 1)
    times = best_of(bench.cold("measure_solid", {"mesh": {"path": path}, "union": True}), theirs, rounds=3)
    assert math.isclose(trimesh.Trimesh(*found[0][:2]).volume, float(bench.result["volume"]))
    return times


def subtraction(bench: Bench) -> list[float]:
    trimesh, numpy, manifold = module("trimesh"), module("numpy"), module("manifold3d")
    ring = workloads.torus(100_000, repr)
    paths = [bench.file(it) for it in (ring, shapes.moved(ring, lambda p: shapes.tilted([p[0] + 1.3, p[1], p[2]])))]
    loaded, found = [trimesh.load(path) for path in paths], []

    def subtract() -> None:
        meshes = (manifold.Mesh(it.vertices.astype(numpy.float32), it.faces.astype(numpy.uint32)) for it in loaded)
        whole, cutter = map(manifold.Manifold, meshes)
        found.append((whole - cutter).volume())

    mesh = {"path": paths[0], "subtract": [{"path": paths[1]}]}
    times = best_of(bench.cold("measure_solid", {"mesh": mesh, "union": True}), timed(subtract, 1), rounds=3)
    assert math.isclose(found[0], float(bench.result["volume"]), rel_tol=1e-6)
    return times


def closest(bench: Bench) -> list[float]:
    path, points = bench.file(workloads.torus(400_000, repr)), workloads.points_near_torus(10_000)
    theirs = partial(cgal, path, lambda: sum(float(it["squared_distance"]) for it in bench.result["results"]), points)
    return bench.warm("closest_points", {"mesh": {"path": path}, "points": points, "significant_digits": 12}, theirs)


def clearance(bench: Bench) -> list[float]:
    path, trimesh, fcl = bench.file(workloads.torus(100_000, repr)), module("trimesh"), module("fcl")
    model, axis, shift = trimesh.collision.mesh_to_BVH(trimesh.load(path)), [2, 1, 2], [8.3, 0.4, 0.3]
    pose = fcl.Transform(trimesh.transformations.rotation_matrix(math.radians(35), axis)[:3, :3], shift)
    distance = partial(fcl.distance, fcl.CollisionObject(model), fcl.CollisionObject(model, pose))
    moved = {"path": path, "rotate": {"axis": axis, "degrees": 35}, "translate": list(map(str, shift))}
    times = bench.warm("measure_clearance", {"meshes": [{"path": path}, moved]}, timed(distance))
    assert math.isclose(distance(), float(bench.result["pairs"][0]["distance"]))
    return times


def walls(bench: Bench) -> list[float]:
    path, trimesh = bench.file(workloads.torus(100_000, repr)), module("trimesh")
    mesh = trimesh.load(path)

    def sample() -> None:
        fresh = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
        trimesh.proximity.thickness(fresh, fresh.triangles_center, normals=fresh.face_normals, method="ray")

    return best_of(bench.cold("find_thin_walls", {"mesh": {"path": path}, "below": "0.8"}), timed(sample, 1), rounds=3)


def section(bench: Bench) -> list[float]:
    path = bench.file(workloads.torus(100_000, repr))
    cut = partial(module("trimesh").load(path).section, [0, 0, 1], [0, 0, 0.3])
    times = bench.warm("section_mesh", {"mesh": {"path": path}, "z": "0.3"}, timed(cut))
    assert math.isclose(cut().length, float(bench.result["perimeter"]), rel_tol=1e-6)
    return times


def full_turn(bench: Bench) -> list[float]:
    path, trimesh, fcl = bench.file(workloads.torus(100_000, repr)), module("trimesh"), module("fcl")
    model, axis, shift = trimesh.collision.mesh_to_BVH(trimesh.load(path)), [2, 1, 2], ["8.3", "0.4", "0.3"]

    def distance(degrees: int) -> float:
        rows = trimesh.transformations.rotation_matrix(math.radians(degrees), axis)[:3, :3]
        posed = fcl.CollisionObject(model, fcl.Transform(rows, list(map(float, shift))))
        return float(fcl.distance(fcl.CollisionObject(model), posed))

    turn = {"point": shift, "axis": axis, "degrees": 360}
    arguments = {"moving": {"path": path, "translate": shift}, "fixed": {"path": path}, "turn": turn}
    times = bench.warm("check_motion", arguments, timed(lambda: min(map(distance, range(360))), 1))
    assert math.isclose(min(map(distance, range(360))), float(bench.result["closest"]["distance"]), rel_tol=0.02)
    return times


def scan(bench: Bench) -> list[float]:
    path, trimesh, numpy = bench.file(workloads.torus(400_000, repr)), module("trimesh"), module("numpy")
    caster, rays = (
        module("trimesh.ray.ray_pyembree").RayMeshIntersector(trimesh.load(path)),
        workloads.rays_at_torus(16_384),
    )
    arguments = {
        "mesh": {"path": path},
        "rays": rays,
        "hit_fields": ["face_index", "distance"],
        "significant_digits": 9,
    }

    def cast(text: bytes) -> None:
        given = json.loads(text)["rays"]
        arrays = [numpy.array([ray[key] for ray in given], float) for key in ("origin", "direction")]
        caster.intersects_location(*arrays, multiple_hits=False)

    return bench.warm("cast_rays_at_mesh", arguments, timed(partial(cast, encode(arguments)), 2))


def large_file(bench: Bench) -> list[float]:
    path = bench.file(workloads.torus(1_800_000, repr))
    theirs = timed(partial(subprocess.check_output, ["admesh", "--exact", path]), 1)
    return best_of(bench.cold("measure_solid", {"mesh": {"path": path}, "union": False}), theirs, rounds=3)


def parts_beside_others() -> Table:
    yield ["workload", "ours", "peer", "its time over ours", "our peak memory"]
    rings = partial(shapes.crossed_rings, 200_000)
    rows: list[tuple[str, str, Callable[[Bench], list[float]]]] = [
        ("inspect 200,000 faces, cold", "CGAL, only the self-intersections", partial(inspection, rings)),
        ("inspect 41,040 slivers, cold", "CGAL, only the self-intersections", partial(inspection, shapes.cage)),
        ("the material of 100,000 crossing faces, cold", "libigl's exact union", material),
        ("subtract two parts of 100,000 faces, cold", "Manifold, in floats", subtraction),
        ("weigh a 90 MB STL with `union: false`, cold", "admesh, which finds no inertia", large_file),
        ("10,000 closest points on 400,000 faces, warm", "CGAL in doubles", closest),
        ("clearance of two parts of 100,000 faces, warm", "FCL in doubles", clearance),
        ("thin walls of 100,000 faces, cold", "trimesh with Embree, which only samples", walls),
        ("a section of 100,000 faces, warm", "trimesh in doubles", section),
        ("a full turn of two parts of 100,000 faces, warm", "FCL, which only tries each degree", full_turn),
        ("16,384 rays at 400,000 faces, warm", "trimesh with Embree, in floats", scan),
    ]
    for name, peer, run in rows:
        with new_bench() as bench:
            ours, theirs = run(bench)
            yield [name, f"{ours:.1f} ms", peer, f"{theirs / ours:.1f}×", f"{bench.peak_bytes / 1e6:.0f} MB"]


def hard_cases() -> Table:
    yield ["workload", "time", "beside", "ratio"]
    chance = random.Random(4)
    spots = [[chance.uniform(0, reach) for reach in (600, 600, 2000)] for _ in range(10_000)]
    with new_bench() as bench:

        def weigh(mesh: Json, **options: bool) -> Timing:
            return bench.cold("measure_solid", {"mesh": mesh, **options})

        def inspect(mesh: Json) -> Timing:
            return bench.cold("inspect_mesh", {"mesh": {"path": bench.file(mesh)}})

        def in_rods(turn: shapes.Map) -> Timing:
            points = [[SIX_DECIMALS(x) for x in turn(spot)] for spot in spots]
            return bench.cold(
                "locate_points", {"mesh": shapes.moved(shapes.bundle_of_rods(20), turn), "points": points}
            )

        def at_rod(turn: shapes.Map) -> Timing:
            ends = [(turn([x - 300, y - 300, z]), turn([0, 1, z])) for x, y, z in spots]
            rays = [{"origin": list(map(SIX_DECIMALS, a)), "target": list(map(SIX_DECIMALS, b))} for a, b in ends]
            mesh = shapes.moved(shapes.rod(5000), turn)
            return bench.cold("cast_rays_at_mesh", {"mesh": mesh, "rays": rays, "significant_digits": 9})

        def on_two_cpus(timing: Timing) -> float:
            with on_cpus(2):
                return timing()

        ring, rings, many = (
            {"path": bench.file(it)}
            for it in (workloads.torus(100_000, repr), shapes.crossed_rings(100_000), shapes.crossed_rings(1_000_000))
        )
        turned, large = rings | {"rotate": {"axis": [1, 2, 3], "degrees": 37}}, weigh(many, union=True)
        half = {"path": bench.file(workloads.torus(50_000, repr))}
        tilt = [["2/3", "-1/3", "2/3", 0], ["2/3", "2/3", "-1/3", 0], ["-1/3", "2/3", "2/3", 0]]
        as_parts = weigh({"parts": [half, half | {"translate": ["1.3", 0, 0], "transform": tilt}]}, union=True)
        cavities = [weigh(shapes.row_of_cavities(count)) for count in (10_000, 1000)]
        bars = [weigh(shapes.crossing_bars(count), union=True) for count in (48, 12)]
        notched = ring | {"subtract": [{"box_min": ["3.5", -1, -1], "box_max": [5, 1, 1]}]}
        revised = bench.cold("compare_meshes", {"before": ring, "after": notched})
        cases: list[tuple[str, Timing, str, Timing]] = [
            ("10,000 points among 400 tilted rods", in_rods(shapes.tilted), "upright", in_rods(shapes.upright)),
            ("10,000 rays at a tilted rod of 5,000 sides", at_rod(shapes.tilted), "upright", at_rod(shapes.upright)),
            (
                "inspect two fans of 50,000 slivers",
                inspect(shapes.rod(50_000)),
                "a ring of as many faces",
                inspect(workloads.torus(200_000, repr)),
            ),
            ("the material of 48 bars in one plane", bars[0], "12", bars[1]),
            ("compare two versions of 100,000 faces", revised, "weighing one", weigh(ring, union=True)),
            ("weigh 10,000 cavities in a row", cavities[0], "1,000", cavities[1]),
            ("weigh 100,000 faces", weigh(ring), "`union: false`", weigh(ring, union=False)),
            ("the material of 100,000 rotated faces", weigh(turned, union=True), "unrotated", weigh(rings, union=True)),
            ("the material of two placed `parts`", as_parts, "one file of them", weigh(rings, union=True)),
            ("the material of a million faces", large, "100,000", weigh(rings, union=True)),
            ("the same on two CPUs", partial(on_two_cpus, large), "one", large),
        ]
        for name, own, other, base in cases:
            ours, theirs = best_of(own, base, rounds=3)
            yield [name, f"{ours:.0f} ms", other, f"{ours / theirs:.2g}×"]
