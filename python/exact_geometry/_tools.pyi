# Written by python/tests/stubs.py, from the tools' schemas.

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from ._mesh import ListLike, MeshLike, NumberLike

__all__ = [
    "cast_rays_at_boxes",
    "cast_rays_at_mesh",
    "check_motion",
    "closest_points",
    "compare_meshes",
    "draw_mesh",
    "export_mesh",
    "find_thin_walls",
    "inspect_mesh",
    "intersect_ray_box",
    "intersect_ray_mesh",
    "locate_in_tetrahedra",
    "locate_points",
    "measure_clearance",
    "measure_solid",
    "measure_tetrahedra",
    "measure_tetrahedron",
    "measure_thickness",
    "section_mesh",
]

def inspect_mesh(
    *,
    mesh: MeshLike,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What is this file, and is it sound? Start here. Gives its size, unit, volume and named parts, and
    every fault with a place: holes, miswound and non-manifold edges, duplicate faces and self-
    intersections. summary says which option deals with them. To see it, use draw_mesh.

    Args:
        mesh: Any mesh: a file, arrays, a box or parts.
        max_listed: The most shown in each list; 10 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def draw_mesh(
    *,
    mesh: MeshLike,
    views: ListLike | None = None,
    cut: Mapping[str, Any] | None = None,
    marks: ListLike | None = None,
    bounds: Mapping[str, Any] | None = None,
    width: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What does it look like? Gives a picture of shaded views, with scales to read coordinates from, each
    part named, and open edges and crossings marked. Cut it to see inside, and mark the places that
    other tools give. For exact sizes, use section_mesh.

    Args:
        mesh: What to draw. Join several with parts.
        views: Up to four; iso, top, front and right by default. z is up, and front looks along +y.
        cut: Take away what lies on the normal's side of a plane, and fill the cut.
        marks: Points to show, hidden or not.
        bounds: A box to zoom to.
        width: In pixels, up to 2000; 1000 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def measure_solid(
    *,
    mesh: MeshLike,
    density: NumberLike | None = None,
    mass: NumberLike | None = None,
    density_unit: str | None = None,
    union: bool | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What does a part weigh? Gives the volume, area, mass, centre of mass and inertia of a closed mesh's
    material, however its bodies overlap. For kilograms, give mesh.unit, density and density_unit. If
    the mesh is open, set mesh.repair. For its size and faults, use inspect_mesh.

    Args:
        mesh: A closed mesh: a file, arrays, a box or parts.
        density: Mass for each unit of volume. Above 0; 1 by default.
        mass: In place of density: the known mass, to find the inertia from.
        density_unit: g/cm3 or kg/m3; a mass is then in g or kg. The mesh needs a unit, and the result
            gains si.
        union: True measures the material itself, in rounded decimals. False sums over the faces,
            exactly and with no check, so overlaps count twice.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def find_thin_walls(
    *,
    mesh: MeshLike,
    below: NumberLike,
    gaps: bool | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Is any wall thinner than a limit? Finds every such place of a closed mesh, with no sampling, so
    thin: false is a proof. Ordinary edges do not count. With gaps it finds narrow slots and holes. Look
    at a place with section_mesh.

    Args:
        mesh: A closed mesh.
        below: The least thickness allowed, in the mesh's unit.
        gaps: Look at the air between faces instead: slots and holes.
        max_listed: The most shown in each list; 10 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def section_mesh(
    *,
    mesh: MeshLike,
    points: bool | None = None,
    x: NumberLike | None = None,
    y: NumberLike | None = None,
    z: NumberLike | None = None,
    plane: Mapping[str, Any] | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What does a plane cut from a closed mesh? Gives the area, and each loop's centre, bounds and
    diameters. Use it to measure a bore, a nut trap's flats, or the area that carries a load. A plane in
    a face gives that face. To see the cut, use draw_mesh.

    Args:
        mesh: A closed mesh.
        points: Give each loop's corners too.
        x: The plane at this x. Give one of x, y, z and plane.
        y: The plane at this y.
        z: The plane at this z.
        plane: Any other plane.
        max_listed: The most shown in each list; 10 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def measure_clearance(
    *,
    meshes: Sequence[MeshLike] | None = None,
    assembly: MeshLike | None = None,
    within: NumberLike | None = None,
    skip: ListLike | None = None,
    detail: Literal["relation", "volume", "depth"] | None = None,
    deeper_than: NumberLike | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Do parts fit or clash? For each pair of meshes, or of an assembly's parts, says with no tolerance
    whether they are apart, touching or overlapping, with their distance and the overlap's volume,
    bounds and depth. Moving a mesh that is named by path does not read it again. For a part that moves,
    use check_motion.

    Args:
        meshes: Two or more meshes, each a file, arrays, a box or parts.
        assembly: In place of meshes: one mesh, whose parts are the list.
        within: Leave out the pairs that are apart by more than this. 0 finds the clashes of a large
            assembly quickly.
        skip: Pairs of indices or names that are not to be tried.
        detail: relation is much the quickest; volume is the default; depth adds how deep each overlap
            is.
        deeper_than: List only the overlaps that may be deeper than this, with their depth. It hides an
            exporter's noise.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def check_motion(
    *,
    moving: MeshLike,
    fixed: MeshLike,
    slide: ListLike | None = None,
    turn: Mapping[str, Any] | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Can a part slide or turn without meeting another? Covers every pose of the motion, so clear: true is
    a proof. Gives the first contact, or else the closest approach. For parts at rest, use
    measure_clearance.

    Args:
        moving: The part that moves, placed where it starts.
        fixed: What is in its way.
        slide: The vector to move it by. Give slide or turn.
        turn: A right-handed turn about a line.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def compare_meshes(
    *,
    before: MeshLike,
    after: MeshLike,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What changed between two versions of a part? Gives the material that was added and removed, where
    each change is, and the furthest that the surface moved. Other triangles for the same shape are no
    change. It does not align the two.

    Args:
        before: The earlier version.
        after: The later version, in the same place.
        max_listed: The most shown in each list; 10 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def intersect_ray_mesh(
    *,
    vertices: ListLike,
    triangles: ListLike,
    origin: ListLike,
    direction: ListLike,
    t_min: NumberLike | None = None,
    t_max: NumberLike | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Which triangles does one ray hit? Both sides, edges and corners count, so a shared edge gives a hit
    for each face. A face whose plane holds the ray's line is listed as coplanar and gives no hit. t is
    a distance only if direction has length 1. For a file, many rays or merged hits, use
    cast_rays_at_mesh.

    Args:
        vertices: The points [x, y, z].
        triangles: Three indices into vertices for each face, counted from 0.
        origin: Where the ray starts: [x, y, z].
        direction: Nonzero, of any length. The ray's points are origin + t * direction.
        t_min: The least t, included. At least 0, which is the default.
        t_max: The greatest t, included. Leave it out for an endless ray.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def cast_rays_at_mesh(
    *,
    mesh: MeshLike,
    rays: ListLike,
    solid: bool | None = None,
    mode: Literal["nearest", "all", "any"] | None = None,
    distances: bool | None = None,
    hit_fields: ListLike | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What does each ray hit? For picking, scans and line of sight. Each connected piece of contact is one
    hit: a shared edge or corner counts once, and so does a slide along faces. t is a distance only if
    direction has length 1; set distances for real ones. For wall thickness, use find_thin_walls.

    Args:
        mesh: The surface: a file, arrays, a box or parts.
        rays: Each gets one entry in results.
        solid: Treat the mesh, which must then be closed, as a solid, and give each ray its inside
            stretches. One's length is a wall's thickness only if the ray starts outside and meets the
            wall squarely.
        mode: nearest (the default) lists each ray's first hit, all lists every hit, and any only says
            whether there is one.
        distances: Add Euclidean distances, rounded.
        hit_fields: Keep only these keys in each hit, so that a long scan stays small.
        max_listed: The most shown in each list; 100 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def locate_points(
    *,
    mesh: MeshLike,
    points: ListLike,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Is each point inside a closed mesh, outside it, or on its boundary? Overlapping bodies act as their
    union, unless the mesh is miswound. For the distance too, use closest_points with solid.

    Args:
        mesh: A closed mesh: a file, arrays, a box or parts.
        points: The points [x, y, z] to locate.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def closest_points(
    *,
    mesh: MeshLike,
    points: ListLike,
    solid: bool | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """How far is each point from a mesh? Gives the nearest point and the distance. Use this, and not a
    spray of rays. For the distance between two meshes, use measure_clearance.

    Args:
        mesh: The surface: a file, arrays, a box or parts.
        points: The points [x, y, z] to measure from.
        solid: For a closed mesh: pass over buried faces, and say whether each point is inside.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def measure_thickness(
    *,
    mesh: MeshLike,
    below: NumberLike | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """How thick are the walls, typically? Samples a closed mesh with one ray from each triangle, and gives
    the least and the median. It can miss a thin wall, and a sharp edge reads as thin. To check a least
    thickness, use find_thin_walls, which proves its answer.

    Args:
        mesh: A closed mesh: a file, arrays, a box or parts.
        below: List the faces that are thinner than this, as thin_faces.
        max_listed: The most shown in each list; 10 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def export_mesh(
    *,
    mesh: MeshLike,
    format: str | None = None,
    path: str | PathLike[str] | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Saves a mesh as a file, after any repair, union, subtract or intersect. A sound mesh is kept sound
    when its corners are rounded, and sound says whether the written file is. No file is replaced. To
    ask about a mended or cut mesh, give those keys to the other tool instead.

    Args:
        mesh: What to write. Set its repair and union to mend it.
        format: stl (binary), 3mf, obj or ply. With path, its extension by default.
        path: A new file.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def measure_tetrahedron(
    *,
    vertices: ListLike,
    details: bool | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """What does one tetrahedron A, B, C, D measure? Gives its volume, orientation and centroid, and with
    details its angles and radii. It is degenerate only if the four points are exactly coplanar. For
    many, use measure_tetrahedra.

    Args:
        vertices: The four corners A, B, C and D, each [x, y, z].
        details: Add its edges, angles, faces and spheres.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def measure_tetrahedra(
    *,
    densities: ListLike | None = None,
    quality_below: NumberLike | None = None,
    inspect: bool | None = None,
    vertices: ListLike | None = None,
    tetrahedra: ListLike | None = None,
    mesh: MeshLike | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Is a volume mesh of tetrahedra fit to run? Lists the inverted elements, where det(B-A, C-A, D-A) is
    below 0, and the flat ones, and sums the mass properties from absolute volumes. Set inspect for the
    worst elements and cracks. For a surface mesh, use measure_solid.

    Args:
        densities: One density above 0 for each element. Without them, each is 1.
        quality_below: List the elements whose quality is below this, as poor_tetrahedra.
        inspect: Add a summary, the 10 worst elements with the file's own numbers, cracks, repeats and
            the names of fields.
        vertices: The points [x, y, z].
        tetrahedra: Four indices into vertices for each element, counted from 0.
        mesh: In place of those two: a Gmsh (msh), VTK (vtk, vtu) or Medit (mesh) file.
        max_listed: The most shown in each list; 100 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def locate_in_tetrahedra(
    *,
    points: ListLike,
    values: ListLike | None = None,
    field: str | None = None,
    within: NumberLike | None = None,
    vertices: ListLike | None = None,
    tetrahedra: ListLike | None = None,
    mesh: MeshLike | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Which element of a volume mesh holds each point? Gives its barycentric weights, and interpolates a
    field there. For a surface mesh, use locate_points.

    Args:
        points: The points [x, y, z] to locate.
        values: One number for each vertex, to interpolate at the points.
        field: In place of values: the name of one of the file's fields.
        within: A point that is outside, but no further than this, takes the nearest point of the
            elements.
        vertices: The points [x, y, z].
        tetrahedra: Four indices into vertices for each element, counted from 0.
        mesh: In place of those two: a Gmsh (msh), VTK (vtk, vtu) or Medit (mesh) file.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def intersect_ray_box(
    *,
    box_min: ListLike,
    box_max: ListLike,
    origin: ListLike,
    direction: ListLike,
    t_min: NumberLike | None = None,
    t_max: NumberLike | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Where does one ray enter and leave an axis-aligned box? Touching a face, edge or corner is a hit,
    and a ray that starts inside enters at its start. t is a distance only if direction has length 1.
    For turned boxes or many rays, use cast_rays_at_boxes.

    Args:
        box_min: The corner with the least x, y and z.
        box_max: The corner with the greatest x, y and z. It may equal box_min on any axis.
        origin: Where the ray starts: [x, y, z].
        direction: Nonzero, of any length. The ray's points are origin + t * direction.
        t_min: The least t, included. At least 0, which is the default.
        t_max: The greatest t, included. Leave it out for an endless ray.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def cast_rays_at_boxes(
    *,
    boxes: ListLike,
    rays: ListLike,
    mode: Literal["nearest", "all", "any"] | None = None,
    distances: bool | None = None,
    hit_fields: ListLike | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> dict[str, Any]:
    """Which boxes does each ray hit? A box may be scaled, turned, moved or sheared, and touching is a hit.
    Points are in the world, and face names in the box's own frame. t is a distance only if direction
    has length 1; set distances for real ones. For other shapes, use cast_rays_at_mesh.

    Args:
        boxes: The boxes. A hit names one by its index here, from 0.
        rays: Each gets one entry in results.
        mode: nearest (the default) lists each ray's first hit, all lists every hit, and any only says
            whether there is one.
        distances: Add Euclidean distances, rounded.
        hit_fields: Keep only these keys in each hit, so that a long scan stays small.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """
