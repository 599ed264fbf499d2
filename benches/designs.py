"""The tables about designs: STEP, robots, features, folders, and the growth of flat round faces."""

import math
import subprocess
import warnings
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import shapes
import workloads
from parts import Bench, module, new_bench
from timing import RELEASE, Table, Timing, best_of, encode, on_cpus, timed

Timings = tuple[Timing, Timing]
COMMAND = RELEASE / "exact-geometry"


def command(*arguments: object) -> Timing:
    return timed(partial(subprocess.check_output, [COMMAND, *map(str, arguments)], stdin=subprocess.DEVNULL), 1)


def step_file(bench: Bench) -> Timings:
    """A plate with 100 holes and rounded edges. Both sides read it and mesh it to 0.01 mm."""
    gp, solids, step = (module(f"OCP.{name}") for name in ("gp", "BRepPrimAPI", "STEPControl"))
    plate = solids.BRepPrimAPI_MakeBox(110, 110, 8).Shape()
    rounding = module("OCP.BRepFilletAPI").BRepFilletAPI_MakeFillet(plate)
    edges = module("OCP.TopExp").TopExp_Explorer(plate, module("OCP.TopAbs").TopAbs_EDGE)
    while edges.More():
        rounding.Add(2, module("OCP.TopoDS").TopoDS.Edge(edges.Current()))
        edges.Next()
    plate = rounding.Shape()
    for at in range(100):
        axis = gp.gp_Ax2(gp.gp_Pnt(10 + at % 10 * 10, 10 + at // 10 * 10, -1), gp.gp_Dir(0, 0, 1))
        drill = solids.BRepPrimAPI_MakeCylinder(axis, 2.5, 10).Shape()
        plate = module("OCP.BRepAlgoAPI").BRepAlgoAPI_Cut(plate, drill).Shape()
    module("OCP.Message").Message.DefaultMessenger_s().Printers().First().SetTraceLevel(
        module("OCP.Message").Message_Fail
    )
    path, writer = str(bench.folder / "plate.step"), step.STEPControl_Writer()
    writer.Transfer(plate, step.STEPControl_AsIs)
    writer.Write(path)

    def theirs() -> None:
        reader = step.STEPControl_Reader()
        reader.ReadFile(path)
        reader.TransferRoots()
        module("OCP.BRepMesh").BRepMesh_IncrementalMesh(reader.OneShape(), 0.01)

    return timed(partial(module("exact_geometry").Mesh.read, path), 1), timed(theirs, 1)


def robot(bench: Bench) -> Timings:
    """A chain of eight rings in 50 poses. FCL is given each link's pose, and has its trees built."""
    trimesh, numpy = module("trimesh"), module("numpy")
    ring = bench.file(workloads.torus(5000, repr))
    shape = f'<collision><geometry><mesh filename="{ring}"/></geometry></collision>'
    links = "".join(f'<link name="{at}">{shape}</link>' for at in range(8))
    joints = "".join(
        f'<joint name="{at}" type="continuous"><parent link="{at - 1}"/><child link="{at}"/>'
        '<origin xyz="6 0 0"/><axis xyz="0 0 1"/></joint>'
        for at in range(1, 8)
    )
    (bench.folder / "chain.urdf").write_text(f'<robot name="chain">{links}{joints}</robot>')
    poses = numpy.random.default_rng(1).uniform(-2, 2, (50, 7)).round(3).tolist()
    manager, mesh = trimesh.collision.CollisionManager(), trimesh.load(ring)
    for at in range(8):
        manager.add_object(at, mesh)

    def theirs() -> None:
        for pose in poses:
            frame = numpy.eye(4)
            for at, angle in enumerate(pose, 1):
                frame = frame @ trimesh.transformations.compose_matrix(angles=[0, 0, angle], translate=[6, 0, 0])
                manager.set_transform(at, frame)
            manager.in_collision_internal(return_names=True)

    def ours() -> float:
        with bench.server("measure_clearance") as server:
            robots = ({"path": "chain.urdf", "joints": dict(enumerate(map(str, pose), 1))} for pose in poses)
            bodies = [encode({"assembly": it, "detail": "relation", "within": 0}) for it in robots]
            return timed(lambda: [server.post("/call/measure_clearance", body) for body in bodies], 2)()

    return ours, timed(theirs, 2)


def signed_distances(bench: Bench) -> Timings:
    mesh = module("trimesh").load(bench.file(workloads.torus(100_000, repr)))
    points = module("numpy").random.default_rng(1).uniform(*mesh.bounds, (20_000, 3))

    def ours() -> Any:
        return module("exact_geometry").Mesh(mesh.vertices, mesh.faces).signed_distance(points)

    theirs = partial(module("igl").signed_distance, points, mesh.vertices, mesh.faces)
    assert math.isclose(ours().sum(), theirs()[0].sum(), rel_tol=1e-6)
    return timed(ours, 1), timed(theirs, 1)


def drilled(bench: Bench) -> str:
    drills = [
        {"cylinder": {"from": [x, y, -1], "to": [x, y, 9], "diameter": 5}}
        for x in range(5, 140, 10)
        for y in range(5, 140, 10)
    ]
    path, plate = str(bench.folder / "drilled.stl"), {"box_min": [0, 0, 0], "box_max": [140, 140, 8]}
    module("exact_geometry").export_mesh(mesh=plate | {"subtract": drills}, path=path)
    return path


def feature(tool: str, arguments: dict[str, str], bench: Bench) -> Timings:
    mesh = {"mesh": {"path": drilled(bench)}}
    return bench.cold(tool, mesh | arguments), bench.cold("inspect_mesh", mesh)


def alignment(bench: Bench) -> Timings:
    ring = {"path": bench.file(workloads.torus(100_000, repr))}
    before = ring | {"subtract": [{"box_min": ["3.5", -1, 0], "box_max": [5, 1, 1]}]}
    after = before | {"rotate": {"axis": [1, 2, 3], "degrees": 40}, "translate": [9, 8, 7]}
    aligned = bench.cold("compare_meshes", {"before": before, "after": after, "align": True})
    return aligned, bench.cold("inspect_mesh", {"mesh": before})


def folder(bench: Bench) -> Timing:
    for _ in range(100):
        bench.file(workloads.torus(20_000, repr))
    return command("measure_solid", bench.folder)


def folder_beside_a_loop(bench: Bench) -> Timings:
    def loop() -> list[float]:
        return [module("trimesh").load(path).volume for path in bench.folder.iterdir()]

    return folder(bench), timed(loop, 1)


def folder_on_two_cpus(bench: Bench) -> Timings:
    on_one = folder(bench)

    def on_two() -> float:
        with on_cpus(2):
            return on_one()

    return on_two, on_one


def crossing_cutters(_: Bench) -> Timings:
    eg, groove = module("exact_geometry"), {"box_min": [-60, -1, 2], "box_max": [60, 1, 9]}
    warnings.simplefilter("ignore", eg.GeometryWarning)
    block = eg.Mesh(*shapes.rod(4, length=5).values())
    grooves = [groove | {"rotate": {"axis": [0, 0, 1], "degrees": 2.25 * at}} for at in range(80)]
    listed = timed(lambda: eg.measure_solid(mesh={"mesh": block, "subtract": grooves}), 1)
    return listed, timed(lambda: eg.measure_solid(mesh=reduce(eg.Mesh.subtract, grooves, block)), 1)


def drilling(overrun: int, _: Bench) -> Timings:
    """The drills stand out of the plate by `overrun` at each end."""
    eg, manifold, numpy = module("exact_geometry"), module("manifold3d"), module("numpy")
    rods = [shapes.rod(32, 30 * x + 20, 30 * y + 20, length=8 + 2 * overrun) for x in range(7) for y in range(7)]
    arrays = [(numpy.array(it["vertices"], "f4"), numpy.array(it["triangles"], "u4")) for it in rods]

    def ours() -> float:
        plate = {"box_min": [0, 0, overrun], "box_max": [220, 220, 8 + overrun]}
        return float(eg.measure_solid(mesh=plate | {"subtract": [eg.Mesh(*it) for it in arrays]})["volume"])

    def theirs() -> float:
        plate = manifold.Manifold.cube([220, 220, 8]).translate([0, 0, overrun])
        solids = [plate, *(manifold.Manifold(manifold.Mesh(*it)) for it in arrays)]
        return float(manifold.Manifold.batch_boolean(solids, manifold.OpType.Subtract).volume())

    assert math.isclose(ours(), theirs(), rel_tol=1e-6)
    return timed(ours, 1), timed(theirs, 1)


def rounded_copy(_: Bench) -> Timings:
    eg, ring = module("exact_geometry"), workloads.torus(10_000, repr)
    before, after = (eg.Mesh(module("numpy").array(ring["vertices"], kind), ring["triangles"]) for kind in ("f8", "f4"))
    compare = partial(eg.compare_meshes, before=before, after=after)
    return timed(compare, 1), timed(partial(compare, thicker_than="0.001"), 1)


def bored_plate(bench: Bench) -> Timings:
    def of_sides(sides: int) -> Timing:
        bore = {"path": bench.file(shapes.rod(sides, length=1))}
        plate = {"box_min": [-15, -15, 0], "box_max": [15, 15, 1], "subtract": [bore]}
        return bench.cold("find_thin_walls", {"mesh": plate, "below": 2})

    return of_sides(2000), of_sides(200)


def discs(tool: str, bench: Bench) -> Timings:
    def of_sides(sides: int) -> Timing:
        disc = {"path": bench.file(shapes.rod(sides, length=1))}
        lid = disc | {"translate": [0, 0, 2], "rotate": {"axis": [0, 0, 1], "degrees": 77}}
        questions: dict[str, Any] = {
            "find_thin_walls": {"mesh": disc, "below": 2},
            "check_motion": {"moving": lid, "fixed": disc, "slide": [10, 0, 0]},
            "measure_clearance": {"meshes": [disc, lid]},
        }
        return bench.cold(tool, questions[tool])

    return of_sides(2000), of_sides(200)


def designs() -> Table:
    yield ["workload", "time", "beside", "ratio"]
    cases: list[tuple[str, str, Callable[[Bench], Timings]]] = [
        ("read and mesh a STEP plate with 100 holes", "OpenCascade", step_file),
        ("a robot's clashes in 50 poses, over HTTP", "FCL through trimesh", robot),
        ("20,000 signed distances to 100,000 faces", "libigl", signed_distances),
        ("find 196 holes", "inspecting that part", partial(feature, "find_holes", {})),
        ("its best way up", "inspecting it", partial(feature, "find_overhangs", {"up": "best"})),
        ("align and compare 100,000 faces", "inspecting one", alignment),
        ("weigh a folder of 100 STLs", "a loop over trimesh", folder_beside_a_loop),
        ("the same on two CPUs", "one", folder_on_two_cpus),
        ("compare 10,000 faces with their float32 copy", "`thicker_than`", rounded_copy),
        ("49 holes in a plate, by drills flush with it", "Manifold, in floats", partial(drilling, 0)),
        ("the same by drills that stand out", "Manifold, in floats", partial(drilling, 1)),
        ("80 crossing cutters in one list", "one by one", crossing_cutters),
        ("the walls of a disc of 2,000 sides", "200", partial(discs, "find_thin_walls")),
        ("its slide over another", "200", partial(discs, "check_motion")),
        ("their clearance", "200", partial(discs, "measure_clearance")),
        ("the walls of a plate with a hole of 2,000 sides", "200", bored_plate),
    ]
    for name, other, prepare in cases:
        with new_bench() as bench:
            ours, theirs = best_of(*prepare(bench), rounds=3)
            yield [name, f"{ours:.0f} ms", other, f"{ours / theirs:.2g}×"]
