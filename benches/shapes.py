"""Meshes like those that CAD programs export, which are hard on search trees."""

import math
from collections.abc import Callable, Iterable, Sequence

from workloads import SIX_DECIMALS, Json, torus

Map = Callable[[Sequence[float]], Sequence[float]]


def upright(point: Sequence[float]) -> Sequence[float]:
    return point


def tilted(point: Sequence[float]) -> Sequence[float]:
    """A rotation that takes the z axis far from every axis."""
    rows = [(2, -1, 2), (2, 2, -1), (-1, 2, 2)]
    return [sum(a * b for a, b in zip(row, point, strict=True)) / 3 for row in rows]


def moved(mesh: Json, move: Map) -> Json:
    points = (move([float(x) for x in point]) for point in mesh["vertices"])
    return mesh | {"vertices": [[SIX_DECIMALS(x) for x in point] for point in points]}


def together(meshes: Iterable[Json]) -> Json:
    whole: Json = {"vertices": [], "triangles": []}
    for mesh in meshes:
        first = len(whole["vertices"])
        whole["triangles"] += [[first + index for index in face] for face in mesh["triangles"]]
        whole["vertices"] += mesh["vertices"]
    return whole


def crossed_rings(faces: int) -> Json:
    ring = torus(faces // 2, repr)
    return together([ring, moved(ring, lambda point: tilted([point[0] + 1.3, point[1], point[2]]))])


def rod(sides: int, x: float = 0, y: float = 0, length: float = 2000) -> Json:
    """A cylinder of radius 10. Its walls are slivers, and each cap is a fan from one corner."""
    angles = [math.tau * side / sides for side in range(sides)]
    vertices = [[x + 10 * math.cos(it), y + 10 * math.sin(it), z] for it in angles for z in (0, length)]
    edges = [(2 * side, 2 * (side + 1) % (2 * sides)) for side in range(sides)]
    walls = [face for a, b in edges for face in ([a, b, a + 1], [b, b + 1, a + 1])]
    caps = [face for a, b in edges[1:-1] for face in ([0, b, a], [1, a + 1, b + 1])]
    return {"vertices": vertices, "triangles": walls + caps}


def bundle_of_rods(across: int) -> Json:
    return together(rod(64, 30 * i, 30 * j) for i in range(across) for j in range(across))


def cage() -> Json:
    """Like an assembly from a CAD program: 108 rods in three directions, some of which cross, and 41,040 slivers."""
    rods = together(rod(96, 50 * i, 50 * j, 300) for i in range(6) for j in range(6))
    across = moved(rods, lambda point: [point[2] - 20.3, point[0] + 18.1, point[1] + 25.7])
    return together([rods, across, moved(rods, lambda point: [x + 40.9 for x in tilted(point)])])


def row_of_cavities(count: int) -> Json:
    """A bar along x, with a line of hollow tetrahedra in it."""
    hollow = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
    corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    cavities = (
        {"vertices": [[x + 2 * at + 1, y, z] for x, y, z in corners], "triangles": hollow} for at in range(count)
    )
    return together([moved(rod(4, length=2 * count + 2), lambda point: [point[2], point[0], point[1]]), *cavities])


def crossing_bars(count: int) -> Json:
    """They cross at one axis, with all their tops in one plane."""
    bar = {"box_min": [-50, -5, 0], "box_max": [50, 5, 4]}
    return {"parts": [bar | {"rotate": {"axis": [0, 0, 1], "degrees": f"{180 * at}/{count}"}} for at in range(count)]}
