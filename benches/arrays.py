"""The table of the Python package beside its peers. Both sides start from numpy arrays, in this process."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import shapes
import workloads
from parts import module
from timing import Table, best_of, timed

Work = Callable[[], Any]


def spots(mesh: Any, count: int, reach: float, seed: int) -> Any:
    offsets = module("numpy").random.default_rng(seed).uniform(-0.5, 0.5, (count, 3))
    return (mesh.bounds.mean(0) + reach * mesh.extents * offsets).astype("f4")


def prepared(mesh: Any) -> Any:
    return module("exact_geometry").Mesh(mesh.vertices, mesh.faces)


def rays(mesh: Any) -> tuple[Work, Work]:
    origins = spots(mesh, 250_000, 2, 1)
    directions, scene = spots(mesh, 250_000, 1, 2) - origins, mesh.ray._scene
    ours = partial(prepared(mesh).cast_rays, origins, directions)
    theirs = partial(scene.scene.run, ((origins - scene.origin) * scene.scale).astype("f4"), directions)
    assert math.isclose((ours().face >= 0).sum(), (theirs() >= 0).sum(), rel_tol=1e-3)
    return ours, theirs


def closest(mesh: Any) -> tuple[Work, Work]:
    points, tree = spots(mesh, 20_000, 1, 1).astype(float), module("igl").AABB()
    tree.init(mesh.vertices, mesh.faces)
    ours = partial(prepared(mesh).closest, points, solid=False)
    theirs = partial(tree.squared_distance, mesh.vertices, mesh.faces, points)
    assert math.isclose((ours().distance ** 2).sum(), theirs()[0].sum())
    return ours, theirs


def meeting(mesh: Any) -> tuple[Work, Work]:
    fcl, trimesh, part = module("fcl"), module("trimesh"), prepared(mesh)
    model, axis = trimesh.collision.mesh_to_BVH(mesh), [1, 2, 2]
    poses = list(enumerate(spots(mesh, 100, 2, 1) - mesh.bounds.mean(0)))

    def ours() -> list[bool]:
        placed = ({"mesh": part, "rotate": {"axis": axis, "degrees": turn}, "translate": at} for turn, at in poses)
        relate = partial(module("exact_geometry").measure_clearance, detail="relation")
        return [relate(meshes=[part, other])["pairs"][0]["relation"] != "apart" for other in placed]

    def theirs() -> list[bool]:
        rows = partial(trimesh.transformations.rotation_matrix, direction=axis)
        placed = (fcl.Transform(rows(math.radians(turn))[:3, :3], at) for turn, at in poses)
        return [fcl.collide(fcl.CollisionObject(model), fcl.CollisionObject(model, pose)) > 0 for pose in placed]

    assert ours() == theirs()
    return ours, theirs


def arrays_beside_others() -> Table:
    yield ["workload", "peer", "on a ring", "its time over ours", "on slivers", "its time over ours"]
    meshes = [
        module("trimesh").Trimesh(module("numpy").array(it["vertices"], float).astype("f4"), it["triangles"])
        for it in (workloads.torus(100_000, repr), shapes.cage())
    ]
    for name, peer, works in [
        ("250,000 rays", "Embree, in floats", rays),
        ("20,000 closest points", "libigl, in doubles", closest),
        ("whether two parts meet, in 100 poses", "FCL, in doubles", meeting),
    ]:
        row = [name, peer]
        for mesh in meshes:
            ours, theirs = best_of(*(timed(work, 1) for work in works(mesh)), rounds=3)
            row += [f"{ours:.0f} ms", f"{theirs / ours:.1f}×"]
        yield row
