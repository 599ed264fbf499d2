"""`Mesh`, and the other forms that a mesh argument may take."""

import os
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import NativeMesh
from ._results import decoded, invalid


class HasFaces(Protocol):
    """Another library's mesh, like trimesh's."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


NumberLike: TypeAlias = int | float | str | Fraction | Decimal | np.integer[Any] | np.floating[Any]
ListLike: TypeAlias = Sequence[Any] | NDArray[Any]
MeshLike: TypeAlias = "Mesh | str | os.PathLike[str] | Mapping[str, Any] | HasFaces"


class RayHits(NamedTuple):
    """The nearest hit of each ray. A miss has the `face` -1, and infinity for `t`."""

    face: NDArray[np.int64]
    t: NDArray[np.float64]


class ClosestPoints(NamedTuple):
    """The nearest point of the surface to each point. Of equally near faces, `face` is the lowest."""

    face: NDArray[np.int64]
    point: NDArray[np.float64]
    distance: NDArray[np.float64]


class Mesh:
    """A surface of triangles with exact corners. It never changes, and keeps what its questions have built.

    `vertices` are points, and `triangles` are three indices for each face. Both may be arrays or lists.
    """

    # Pickles name it so, and must outlast any move of this module.
    __module__ = "exact_geometry"

    def __init__(self, vertices: ListLike, triangles: ListLike) -> None:
        self._native = _built({"vertices": vertices, "triangles": triangles})

    @classmethod
    def _around(cls, native: NativeMesh) -> "Mesh":
        mesh = cls.__new__(cls)
        mesh._native = native
        return mesh

    @classmethod
    def _of(cls, keys: Mapping[str, Any]) -> "Mesh":
        return cls._around(_built(keys))

    @classmethod
    def read(cls, path: str | os.PathLike[str], **keys: Any) -> "Mesh":
        """Reads a file or an `s3://` object. `keys` are those of any mesh, like `part="lid"` or `repair=True`."""
        return cls._of({"path": path, **keys})

    def __repr__(self) -> str:
        unit = f", by the {self.unit}" if self.unit else ""
        return "<Mesh of {} vertices and {} triangles{}>".format(*self._native.counts(), unit)

    def __deepcopy__(self, _: object) -> "Mesh":
        return self

    def __copy__(self) -> "Mesh":
        return self

    def __getstate__(self) -> bytes:
        return self._native.to_snapshot()

    def __setstate__(self, state: bytes) -> None:
        self._native = NativeMesh.from_snapshot(state)

    @property
    def name(self) -> str | None:
        """That of its part, or else of its file."""
        return self._native.name()

    @property
    def tolerance(self) -> float:
        """How far its faces may lie from the design, as for a STEP file."""
        return self._native.tolerance()

    @property
    def parts(self) -> list["Mesh"]:
        """Its file's parts, or the meshes that it was joined from, each with its `name`."""
        return [self._around(part) for part in self._native.parts()]

    @property
    def unit(self) -> str | None:
        """The unit of its coordinates and of every length that it gives, like "millimeter"."""
        return self._native.unit()

    @cached_property
    def vertices(self) -> NDArray[np.float64]:
        """The nearest float64 to each coordinate, as a read-only (n, 3) array."""
        points = self._native.vertices()
        points.flags.writeable = False
        return points

    @cached_property
    def triangles(self) -> NDArray[np.int64]:
        """Indices into `vertices`, as a read-only (n, 3) array. A file's polygon is several rows."""
        corners = self._native.triangles()
        corners.flags.writeable = False
        return corners

    def save(self, path: str | os.PathLike[str]) -> bool:
        """Writes STL, 3MF, OBJ or PLY, by the extension, and says whether the file is sound.

        Any file of that name is replaced once the new one is whole, so a failure leaves it as it was.
        """
        return self._native.save(os.fspath(path))

    def repair(self) -> "Mesh":
        """A closed and consistently wound mesh. T-junctions and flat holes are exact; a curved hole is an estimate."""
        return self._of({"mesh": self, "repair": True})

    def union(self) -> "Mesh":
        """The outline of its material, with no overlap and no buried face."""
        return self._of({"mesh": self, "union": True})

    def hull(self) -> "Mesh":
        """Its convex hull, with no vertex that is not a corner."""
        return self._of({"mesh": self, "hull": True})

    def subtract(self, other: MeshLike) -> "Mesh":
        """The outline of its material less the other's."""
        return self._of({"mesh": self, "subtract": [other]})

    def intersect(self, other: MeshLike) -> "Mesh":
        """The outline of the material that is in both."""
        return self._of({"mesh": self, "intersect": [other]})

    def cast_rays(self, origins: ArrayLike, directions: ArrayLike) -> RayHits:
        """The nearest hit of `origin + t * direction`, with t from 0, for each row of two (n, 3) arrays.

        Either may be one row for all rays. Each face is exact, and each t is within 1e-9 of itself.
        """
        starts = _rows("origins", origins)
        ways = _rows("directions", directions)
        if len(starts) == 1 or len(ways) == 1:
            starts, ways = np.broadcast_arrays(starts, ways)
        kind = np.result_type(starts, ways)
        return RayHits(
            *self._native.cast_rays(np.require(starts, kind, ["C", "A"]), np.require(ways, kind, ["C", "A"]))
        )

    def locate(self, points: ArrayLike) -> NDArray[np.int8]:
        """For each row of an (n, 3) array, exactly: 1 inside a closed mesh, 0 on its boundary and -1 outside."""
        return self._native.locate(_rows("points", points))

    def closest(self, points: ArrayLike, *, solid: bool = True) -> ClosestPoints:
        """The nearest point for each row of an (n, 3) array. Each face is exact, and each float is within 1e-9.

        The buried faces of a closed mesh are passed over, unless `solid` is false.
        """
        return ClosestPoints(*self._native.closest(_rows("points", points), solid))

    def signed_distance(self, points: ArrayLike) -> NDArray[np.float64]:
        """The distance to a closed mesh's outline for each row, negative inside. Each sign is exact."""
        is_inside = self.locate(points) > 0
        distance = self.closest(points).distance
        return np.where(is_inside, -distance, distance)


def _rows(name: str, values: ArrayLike) -> NDArray[np.floating[Any]]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise invalid(name, "its rows differ in length; give an (n, 3) array") from None
    if array.shape in ((0,), (3,)):
        array = array.reshape(-1, 3)
    if array.ndim != 2 or array.shape[1] != 3:
        raise invalid(name, f"its shape is {array.shape}; give an (n, 3) array")
    is_float = array.dtype.kind == "f" and array.itemsize <= 8
    is_short_integer = array.dtype.kind in "iu" and bool(np.all((array >= -(2.0**53) + 1) & (array < 2.0**53)))
    if not (is_float or is_short_integer):
        raise invalid(
            name, f"float64 cannot hold these values of {array.dtype}; convert them, or call a tool with them"
        )
    return np.require(array, np.float32 if is_float and array.itemsize <= 4 else np.float64, ["C", "A", "E"])


def _built(keys: Mapping[str, Any]) -> NativeMesh:
    mesh, warnings = NativeMesh.build(mesh_keys(keys))
    decoded(warnings)
    return mesh


def mesh_keys(mesh: Any) -> Any:
    """A mesh argument as a dict. What is no mesh stays as it is, for the tool to refuse."""
    if isinstance(mesh, Mesh):
        return {"mesh": mesh._native}
    if isinstance(mesh, str | os.PathLike):
        return {"path": mesh}
    if isinstance(mesh, Mapping):
        keys = {key: mesh_list(it) if key in ("parts", "subtract", "intersect") else it for key, it in mesh.items()}
        if (inner := keys.get("mesh")) is not None:
            keys["mesh"] = inner._native if isinstance(inner, Mesh) else _built_from_any(inner)
        return keys
    if hasattr(mesh, "vertices") and hasattr(mesh, "faces"):
        return {"vertices": mesh.vertices, "triangles": mesh.faces}
    return mesh


def _built_from_any(mesh: Any) -> NativeMesh:
    keys = mesh if isinstance(mesh, Mapping) else mesh_keys(mesh)
    if isinstance(keys, Mapping):
        return _built(keys)
    raise invalid("mesh", f"a value of type {type(mesh).__name__} is no mesh; give a Mesh, a path or a dict")


def mesh_list(meshes: Any) -> Any:
    return [mesh_keys(mesh) for mesh in meshes] if isinstance(meshes, list | tuple) else meshes
