"""Rays, meshes and real parts in exact arithmetic. An answer is proven, or it says that it is not.

Every tool is a function of its arguments, like `find_thin_walls(mesh="part.stl", below="0.8")`. A `Mesh` stays
prepared between calls, and answers for whole arrays of rays and points.
"""

from ._mesh import ClosestPoints, Mesh, RayHits
from ._results import GeometryError, GeometryWarning
from ._tools import *  # noqa: F403
from ._tools import __all__ as _tool_names

__all__ = ["ClosestPoints", "GeometryError", "GeometryWarning", "Mesh", "RayHits"]
__all__ += _tool_names
