"""Seeded meshes, rays and points for the benchmarks."""

import base64
import itertools
import math
import random
import struct
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Spelling = Callable[[float], str]
SIX_DECIMALS: Spelling = "{:.6f}".format

RAY_THROUGH_TORUS: Json = {"origin": [-9, "0.412345", "0.2"], "direction": [1, "0.013", "0.007"]}
RAY_DOWN_STEPS: Json = {"origin": ["1.1", "3.3333331", 99], "direction": [0, 0, -1]}


def split_quads(size: int, index: Callable[[int, int], int]) -> list[list[int]]:
    quads = ([index(i + di, j + dj) for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))] for i, j in square(size))
    return [triangle for a, b, c, d in quads for triangle in ([a, b, c], [a, c, d])]


def square(size: int) -> list[tuple[int, int]]:
    return list(itertools.product(range(size), range(size)))


def torus(faces: int, spell: Spelling = SIX_DECIMALS) -> Json:
    """A closed, bumpy surface, like a scan."""
    size = round(math.sqrt(faces / 2))

    def point(around: float, across: float) -> list[str]:
        tube = 1 + 0.1 * math.sin(5 * around) * math.cos(7 * across)
        ring = 3 + tube * math.cos(across)
        return [spell(x) for x in (ring * math.cos(around), ring * math.sin(around), tube * math.sin(across))]

    return {
        "vertices": [point(math.tau * i / size, math.tau * j / size) for i, j in square(size)],
        "triangles": split_quads(size, lambda i, j: i % size * size + j % size),
    }


def steps(faces: int) -> Json:
    """A staircase, like a CAD part: a ray along an axis is parallel to half of it."""
    size = round(math.sqrt(faces / 2))
    points = [[f"{(i + 1) // 2 / 4:.2f}", f"{j / 10:.1f}", f"{i // 2 / 8:.3f}"] for i, j in square(size + 1)]
    return {"vertices": points, "triangles": split_quads(size, lambda i, j: i * (size + 1) + j)}


def with_long_coordinate(mesh: Json) -> Json:
    (x, y, z), *others = mesh["vertices"]
    return mesh | {"vertices": [[x + "7" * 1900, y, z], *others]}


def binary_stl(mesh: Json) -> bytes:
    """A torus of full precision has noise like 1e-16 where it should have 0."""
    points = [struct.pack("<3f", *map(float, point)) for point in mesh["vertices"]]
    facets = [struct.pack("12x12s12s12s2x", *(points[index] for index in face)) for face in mesh["triangles"]]
    return struct.pack("<80xI", len(facets)) + b"".join(facets)


def as_binary_stl(mesh: Json) -> Json:
    return {"format": "stl", "base64": base64.b64encode(binary_stl(mesh)).decode()}


def points_near_torus(count: int) -> list[list[str]]:
    chance = random.Random(1)
    return [[SIX_DECIMALS(chance.uniform(-reach, reach)) for reach in (4, 4, 1)] for _ in range(count)]


def rays_at_torus(count: int) -> list[Json]:
    chance, rays = random.Random(2), []
    for target in points_near_torus(count):
        origin = [chance.uniform(-8, 8) for _ in target]
        direction = [float(end) - start for start, end in zip(origin, target, strict=True)]
        rays.append({"origin": list(map(SIX_DECIMALS, origin)), "direction": list(map(SIX_DECIMALS, direction))})
    return rays


def tetrahedra(count: int, spell: Spelling = SIX_DECIMALS) -> Json:
    """A block of cubes with shaken corners, each cut into six."""
    size, chance = round((count / 6) ** (1 / 3)), random.Random(3)
    strides = [(size + 1) ** 2, size + 1, 1]
    grid = itertools.product(range(size + 1), repeat=3)
    firsts = (x * strides[0] + y * strides[1] + z for x, y, z in itertools.product(range(size), repeat=3))
    paths = list(itertools.permutations(strides))
    return {
        "vertices": [[spell(x / 10 + chance.uniform(-0.02, 0.02)) for x in point] for point in grid],
        "tetrahedra": [list(itertools.accumulate(path, initial=first)) for first in firsts for path in paths],
    }
