# Written by python/tests/stubs.py, from the tools' schemas.

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from typing_extensions import NotRequired

from ._mesh import ListLike, MeshLike, NumberLike

_Figure: TypeAlias = Fraction | float | Decimal

__all__ = [
    "cast_rays_at_boxes",
    "cast_rays_at_mesh",
    "check_motion",
    "closest_points",
    "compare_meshes",
    "draw_mesh",
    "export_mesh",
    "find_holes",
    "find_overhangs",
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
    "section_mesh",
]

class _InspectMeshWarnings(TypedDict):
    code: str
    message: str

class _InspectMeshBounds(TypedDict):
    min: list[_Figure]
    max: list[_Figure]
    size: list[_Figure]

class _InspectMeshPartsListed(TypedDict):
    name: str | None
    face_count: int
    bounds: _InspectMeshBounds | None

class _InspectMeshParts(TypedDict):
    count: int
    listed: list[_InspectMeshPartsListed]

class _InspectMeshShellsListed(TypedDict):
    first_face: int
    face_count: int
    closed: bool
    bounds: _InspectMeshBounds

class _InspectMeshShells(TypedDict):
    count: int
    listed: list[_InspectMeshShellsListed]

class _InspectMeshHolesListed(TypedDict):
    edge_count: int
    bounds: _InspectMeshBounds

class _InspectMeshHoles(TypedDict):
    count: int
    listed: list[_InspectMeshHolesListed]

class _InspectMeshMiswoundEdgesListed(TypedDict):
    ends: list[list[_Figure]]

class _InspectMeshMiswoundEdges(TypedDict):
    count: int
    listed: list[_InspectMeshMiswoundEdgesListed]

class _InspectMeshNonManifoldVerticesListed(TypedDict):
    point: list[_Figure]

class _InspectMeshNonManifoldVertices(TypedDict):
    count: int
    listed: list[_InspectMeshNonManifoldVerticesListed]

class _InspectMeshDegenerateFaces(TypedDict):
    count: int
    indices: list[int]

class _InspectMeshSelfIntersectionsListed(TypedDict):
    faces: list[int]
    point: list[_Figure]

class _InspectMeshSelfIntersections(TypedDict):
    count: int
    listed: list[_InspectMeshSelfIntersectionsListed]

class _InspectMeshRepairs(TypedDict):
    weld_tolerance: _Figure | None
    removed_faces: int
    flipped_faces: int
    filled_holes: int
    filled_area: _Figure

class _InspectMesh(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    face_count: int
    vertex_count: int
    bounds: _InspectMeshBounds | None
    unit: str | None
    tolerance: NotRequired[_Figure | None]
    area: _Figure
    volume: _Figure | None
    body_count: int | None
    cavity_count: int | None
    inside_out_count: int | None
    parts: _InspectMeshParts
    closed: bool
    consistently_wound: bool
    shell_count: int
    shells: _InspectMeshShells
    holes: _InspectMeshHoles
    miswound_edges: _InspectMeshMiswoundEdges
    non_manifold_edges: _InspectMeshMiswoundEdges
    non_manifold_vertices: _InspectMeshNonManifoldVertices
    degenerate_faces: _InspectMeshDegenerateFaces
    duplicate_faces: _InspectMeshDegenerateFaces
    self_intersections: _InspectMeshSelfIntersections
    weld_tolerance: _Figure | None
    repairs: NotRequired[_InspectMeshRepairs | None]

class _DrawMeshViews(TypedDict):
    name: str
    origin: list[_Figure]
    right: list[_Figure]
    down: list[_Figure]

class _DrawMesh(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    repairs: NotRequired[_InspectMeshRepairs | None]
    views: list[_DrawMeshViews]
    png_base64: str

class _MeasureSolidSi(TypedDict):
    volume: _Figure
    mass: _Figure
    center_of_mass: list[_Figure] | None
    inertia: list[list[_Figure]] | None

class _MeasureSolid(TypedDict):
    warnings: NotRequired[list[_InspectMeshWarnings]]
    si: NotRequired[_MeasureSolidSi | None]
    unit: str | None
    tolerance: NotRequired[_Figure | None]
    signed_volume: _Figure
    volume: _Figure
    area: NotRequired[_Figure | None]
    orientation: Literal["positive", "negative", "degenerate"]
    shell_count: int
    mass_unit: NotRequired[str | None]
    mass: _Figure
    center_of_mass: list[_Figure] | None
    inertia: list[list[_Figure]] | None
    repairs: NotRequired[_InspectMeshRepairs | None]

class _FindThinWallsKinds(TypedDict):
    wall: int
    neck: int
    edge: int

class _FindThinWallsPlacesListed(TypedDict):
    kind: Literal["wall", "neck", "edge"]
    thickness: _Figure
    area: _Figure
    points: list[list[_Figure]]
    bounds: _InspectMeshBounds

class _FindThinWallsPlaces(TypedDict):
    count: int
    listed: list[_FindThinWallsPlacesListed]

class _FindThinWalls(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    below: _Figure
    thin: bool
    thinnest: _Figure | None
    thinnest_wall: _Figure | None
    kinds: _FindThinWallsKinds
    thin_area: _Figure
    speck_count: int
    places: _FindThinWallsPlaces
    repairs: NotRequired[_InspectMeshRepairs | None]

class _FindHolesHolesListedSteps(TypedDict):
    diameter: _Figure
    across_flats: _Figure
    sides: int
    arc_degrees: _Figure
    ends: list[list[_Figure]]

class _FindHolesHolesListed(TypedDict):
    diameter: _Figure
    clear_diameter: _Figure
    through: bool
    depth: _Figure
    axis: list[_Figure]
    ends: list[list[_Figure]]
    steps: list[_FindHolesHolesListedSteps]

class _FindHolesHoles(TypedDict):
    count: int
    listed: list[_FindHolesHolesListed]

class _FindHoles(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    holes: _FindHolesHoles
    repairs: NotRequired[_InspectMeshRepairs | None]

class _FindOverhangsPlacesListed(TypedDict):
    area: _Figure
    bounds: _InspectMeshBounds
    steepest_degrees: _Figure

class _FindOverhangsPlaces(TypedDict):
    count: int
    listed: list[_FindOverhangsPlacesListed]

class _FindOverhangsTried(TypedDict):
    up: list[_Figure]
    overhang_area: _Figure
    bed_area: _Figure
    fits: bool | None

class _FindOverhangs(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    up: list[_Figure]
    overhang_area: _Figure
    bed_area: _Figure
    fits: bool | None
    turn_degrees: _Figure | None
    height: _Figure
    places: _FindOverhangsPlaces
    tried: NotRequired[list[_FindOverhangsTried] | None]
    repairs: NotRequired[_InspectMeshRepairs | None]

class _SectionMeshLoopsListed(TypedDict):
    hole: bool
    area: _Figure
    perimeter: _Figure
    bounds: _InspectMeshBounds
    center: list[_Figure]
    inner_diameter: _Figure
    inner_center: list[_Figure]
    outer_diameter: _Figure
    points: NotRequired[list[list[_Figure]] | None]

class _SectionMeshLoops(TypedDict):
    count: int
    listed: list[_SectionMeshLoopsListed]

class _SectionMesh(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    area: _Figure
    perimeter: _Figure
    loops: _SectionMeshLoops
    repairs: NotRequired[_InspectMeshRepairs | None]

class _MeasureClearancePairs(TypedDict):
    meshes: list[int]
    names: list[str | None]
    relation: Literal["apart", "touching", "overlapping"]
    squared_distance: NotRequired[_Figure]
    distance: NotRequired[_Figure]
    points: NotRequired[list[list[_Figure]]]
    faces: NotRequired[list[int]]
    overlap_volume: NotRequired[_Figure | None]
    overlap_bounds: NotRequired[_InspectMeshBounds | None]
    depth: NotRequired[_Figure | None]
    deepest_point: NotRequired[list[_Figure] | None]

class _MeasureClearance(TypedDict):
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    pairs: list[_MeasureClearancePairs]
    repairs: NotRequired[_InspectMeshRepairs | None]

class _CheckMotionFirstContact(TypedDict):
    at: _Figure
    point: list[_Figure]
    value: NotRequired[_Figure]
    names: NotRequired[list[str]]

class _CheckMotionClosest(TypedDict):
    at: _Figure
    distance: _Figure
    points: list[list[_Figure]]
    value: NotRequired[_Figure]
    names: NotRequired[list[str]]

class _CheckMotion(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    clear: bool
    first_contact: _CheckMotionFirstContact | None
    closest: _CheckMotionClosest | None
    meeting: NotRequired[list[list[str]] | None]
    repairs: NotRequired[_InspectMeshRepairs | None]

class _CompareMeshesChangesListed(TypedDict):
    kind: Literal["added", "removed"]
    volume: _Figure
    bounds: _InspectMeshBounds

class _CompareMeshesChanges(TypedDict):
    count: int
    listed: list[_CompareMeshesChangesListed]

class _CompareMeshesDeviation(TypedDict):
    distance: _Figure
    point: list[_Figure]

class _CompareMeshes(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    same: bool | None
    added_volume: _Figure | None
    removed_volume: _Figure | None
    changes: _CompareMeshesChanges | None
    deviation: _CompareMeshesDeviation
    transform: NotRequired[list[list[_Figure]] | None]
    repairs: NotRequired[_InspectMeshRepairs | None]

class _IntersectRayMeshHits(TypedDict):
    face_index: int
    t: _Figure
    point: list[_Figure]
    barycentric: list[_Figure]
    front_facing: bool

class _IntersectRayMesh(TypedDict):
    hit_count: int
    hits: list[_IntersectRayMeshHits]
    nearest_hit: _IntersectRayMeshHits | None
    degenerate_faces: list[int]
    coplanar_faces: list[int]
    isolated_hits_complete: bool

class _CastRaysAtMeshResultsHitsOverlapEnd(TypedDict):
    t: _Figure
    point: list[_Figure]

class _CastRaysAtMeshResultsHits(TypedDict):
    face_index: NotRequired[int | None]
    part_index: NotRequired[int | None]
    t: NotRequired[_Figure | None]
    point: NotRequired[list[_Figure] | None]
    vertex_indices: NotRequired[list[int] | None]
    barycentric: NotRequired[list[_Figure] | None]
    front_facing: NotRequired[bool | None]
    faces: NotRequired[list[int] | None]
    overlap_end: NotRequired[_CastRaysAtMeshResultsHitsOverlapEnd | None]
    distance: NotRequired[_Figure | None]
    normal: NotRequired[list[_Figure] | None]

class _CastRaysAtMeshResultsInside(TypedDict):
    start: _Figure
    end: _Figure
    length: NotRequired[_Figure | None]

class _CastRaysAtMeshResults(TypedDict):
    hit: bool
    hits: list[_CastRaysAtMeshResultsHits]
    inside: NotRequired[list[_CastRaysAtMeshResultsInside] | None]

class _CastRaysAtMesh(TypedDict):
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    results: list[_CastRaysAtMeshResults]
    degenerate_faces: _InspectMeshDegenerateFaces
    repairs: NotRequired[_InspectMeshRepairs | None]

class _LocatePoints(TypedDict):
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    locations: list[Literal["inside", "boundary", "outside"]]
    repairs: NotRequired[_InspectMeshRepairs | None]

class _ClosestPointsResults(TypedDict):
    face_index: int
    part_index: NotRequired[int | None]
    point: list[_Figure]
    squared_distance: _Figure
    distance: _Figure
    location: NotRequired[Literal["inside", "boundary", "outside"] | None]

class _ClosestPoints(TypedDict):
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    results: list[_ClosestPointsResults]
    repairs: NotRequired[_InspectMeshRepairs | None]

class _ExportMesh(TypedDict):
    summary: str
    warnings: NotRequired[list[_InspectMeshWarnings]]
    unit: NotRequired[str | None]
    tolerance: NotRequired[_Figure | None]
    face_count: int
    sound: bool
    max_shift: _Figure
    repairs: NotRequired[_InspectMeshRepairs | None]
    path: NotRequired[str | None]
    base64: NotRequired[str | None]

class _MeasureTetrahedron(TypedDict):
    determinant: _Figure
    signed_volume: _Figure
    volume: _Figure
    orientation: Literal["positive", "negative", "degenerate"]
    degenerate: bool
    solid_centroid: list[_Figure] | None
    vertex_mean: list[_Figure]
    edge_lengths: NotRequired[list[_Figure]]
    dihedral_degrees: NotRequired[list[_Figure] | None]
    face_areas: NotRequired[list[_Figure]]
    inradius: NotRequired[_Figure | None]
    circumradius: NotRequired[_Figure | None]
    circumcenter: NotRequired[list[_Figure] | None]

class _MeasureTetrahedraSmallest(TypedDict):
    index: int
    volume: _Figure

class _MeasureTetrahedraFlattest(TypedDict):
    index: int
    quality: _Figure

class _MeasureTetrahedraWorst(TypedDict):
    index: int
    id: int | None
    centroid: list[_Figure]
    shape: _Figure
    least_dihedral_degrees: _Figure

class _MeasureTetrahedra(TypedDict):
    summary: NotRequired[str | None]
    warnings: NotRequired[list[_InspectMeshWarnings]]
    signed_volume: _Figure
    volume: _Figure
    negative_tetrahedra: _InspectMeshDegenerateFaces
    degenerate_tetrahedra: _InspectMeshDegenerateFaces
    poor_tetrahedra: NotRequired[_InspectMeshDegenerateFaces | None]
    skipped_cells: NotRequired[int | None]
    smallest: _MeasureTetrahedraSmallest | None
    flattest: _MeasureTetrahedraFlattest | None
    mass: _Figure
    center_of_mass: list[_Figure] | None
    inertia: list[list[_Figure]] | None
    worst: NotRequired[list[_MeasureTetrahedraWorst]]
    component_count: NotRequired[int]
    duplicate_tetrahedra: NotRequired[_InspectMeshDegenerateFaces]
    coincident_vertex_count: NotRequired[int]
    fields: NotRequired[list[str]]

class _LocateInTetrahedraResults(TypedDict):
    index: int
    id: int | None
    vertex_indices: list[int]
    barycentric: list[_Figure]
    value: NotRequired[_Figure | list[_Figure] | None]
    distance: NotRequired[_Figure | None]

class _LocateInTetrahedra(TypedDict):
    warnings: NotRequired[list[_InspectMeshWarnings]]
    results: list[_LocateInTetrahedraResults | None]
    skipped_cells: NotRequired[int | None]

class _IntersectRayBoxInterval(TypedDict):
    start: _Figure
    end: _Figure

class _IntersectRayBox(TypedDict):
    hit: bool
    interval: _IntersectRayBoxInterval | None
    entry_point: list[_Figure] | None
    exit_point: list[_Figure] | None
    single_point: bool
    entry_faces: list[Literal["x_min", "x_max", "y_min", "y_max", "z_min", "z_max"]]
    exit_faces: list[Literal["x_min", "x_max", "y_min", "y_max", "z_min", "z_max"]]

class _CastRaysAtBoxesResultsHits(TypedDict):
    box_index: NotRequired[int | None]
    interval: NotRequired[_IntersectRayBoxInterval | None]
    entry_point: NotRequired[list[_Figure] | None]
    exit_point: NotRequired[list[_Figure] | None]
    single_point: NotRequired[bool | None]
    entry_faces: NotRequired[list[Literal["x_min", "x_max", "y_min", "y_max", "z_min", "z_max"]] | None]
    exit_faces: NotRequired[list[Literal["x_min", "x_max", "y_min", "y_max", "z_min", "z_max"]] | None]
    distance: NotRequired[_Figure | None]

class _CastRaysAtBoxesResults(TypedDict):
    hit: bool
    hits: list[_CastRaysAtBoxesResultsHits]

class _CastRaysAtBoxes(TypedDict):
    results: list[_CastRaysAtBoxesResults]

def inspect_mesh(
    *,
    mesh: MeshLike,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> _InspectMesh:
    """What is this file, and is it sound? Start here. Gives its size, unit, volume and named parts, and
    every fault with a place: open borders, miswound and non-manifold edges, duplicate faces and self-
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
) -> _DrawMesh:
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
) -> _MeasureSolid:
    """What does a part weigh? Gives the volume, area, mass, centre of mass and inertia of a closed mesh's
    material, however its bodies overlap. For grams or kilograms, give density and density_unit, and
    mesh.unit if the file names none. If the mesh is open, set mesh.repair.

    Args:
        mesh: A closed mesh: a file, arrays, a box or parts.
        density: Mass for each unit of volume. Above 0; 1 by default.
        mass: In place of density: the known mass, to find the inertia from.
        density_unit: g/cm3 or kg/m3; every mass is then in g or kg. The mesh needs a unit.
        union: False sums over the faces, exactly, so overlaps count twice. True always rounds.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def find_thin_walls(
    *,
    mesh: MeshLike,
    below: NumberLike | None = None,
    slack: NumberLike | None = None,
    gaps: bool | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> _FindThinWalls:
    """How thin is the thinnest wall, or is any under a limit? Finds every such place of a closed mesh,
    with no sampling, so thin: false is a proof. Ordinary edges do not count. With gaps it finds narrow
    slots and holes. Look at a place with section_mesh.

    Args:
        mesh: A closed mesh.
        below: The least thickness allowed. Without it, the thinnest wall is found.
        slack: Taken off below, for rounding; by default a thousandth of it plus twice the tolerance.
        gaps: Look at the air between faces instead: slots and holes.
        max_listed: The most shown in each list; 10 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def find_holes(
    *,
    mesh: MeshLike,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> _FindHoles:
    """What holes does a part have, and where? Lists the plain, blind and counterbored holes, teardrops and
    nut traps of a closed mesh, at any angle, each with its diameter, axis and depth, and the pin that
    passes. For slots and pockets, use section_mesh.

    Args:
        mesh: A closed mesh.
        max_listed: The most holes shown; 100 by default.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def find_overhangs(
    *,
    mesh: MeshLike,
    up: NumberLike | ListLike | None = None,
    degrees: NumberLike | None = None,
    bed: ListLike | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> _FindOverhangs:
    """Does a part print without supports, and fit the printer? Gives the faces of a closed mesh that
    overhang, its area on the bed, and with up "best" the best way up. It knows nothing of bridges, so
    they count as overhangs.

    Args:
        mesh: A closed mesh.
        up: A vector like [0,0,1], which is the default, or "best" to search.
        degrees: The greatest lean from the vertical that needs no support; 45 by default.
        bed: The printer's width, depth and height.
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
) -> _SectionMesh:
    """What does a plane cut from a closed mesh? Gives the area, and each loop's centre, bounds and
    diameters. Use it to measure a bore, a nut trap's flats, or the area that carries a load. A plane in
    a face gives that face. To see the cut, use draw_mesh.

    Args:
        mesh: A closed mesh.
        points: Give each loop's corners too, and list every loop unless max_listed is given.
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
) -> _MeasureClearance:
    """Do parts fit or clash? For each pair of meshes, or of an assembly's parts, says whether they are
    apart, touching or overlapping, with their distance and the overlap's volume, bounds and depth.
    Moving a mesh that is named by path does not read it again. For a part that moves, use check_motion.

    Args:
        meshes: Two or more meshes, each a file, arrays, a box or parts.
        assembly: In place of meshes: one mesh, whose parts are the list. A URDF's joined links are
            skipped.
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
    moving: MeshLike | None = None,
    fixed: MeshLike | None = None,
    slide: ListLike | None = None,
    turn: Mapping[str, Any] | None = None,
    assembly: MeshLike | None = None,
    joint: str | None = None,
    to: NumberLike | None = None,
    skip: ListLike | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> _CheckMotion:
    """Can a part slide or turn, or a robot's joint move, without meeting another? Covers every pose of the
    motion, so clear: true is a proof. Gives the first contact, or else the closest approach. For parts
    at rest, use measure_clearance.

    Args:
        moving: The part that moves, placed where it starts.
        fixed: What is in its way.
        slide: The vector to move it by. Give slide or turn.
        turn: A right-handed turn about a line.
        assembly: In place of those four: a URDF, posed where the motion starts.
        joint: Its joint that moves.
        to: That joint's last value, in radians or metres.
        skip: Pairs of links that are not to be tried, beside joined ones.
        significant_digits: Round to this many digits.
        floats: How to take floats; by default at their exact values.
    """

def compare_meshes(
    *,
    before: MeshLike,
    after: MeshLike,
    thicker_than: NumberLike | None = None,
    align: bool | None = None,
    max_listed: int | None = None,
    significant_digits: int | None = None,
    floats: Literal["float64", "float32", "decimal"] | None = None,
) -> _CompareMeshes:
    """What changed between two versions of a part? Gives the material that was added and removed, where
    each change is, and the furthest that the surface moved. Other triangles for the same shape are no
    change. If they are not in one pose, set align.

    Args:
        before: The earlier version.
        after: The later version.
        thicker_than: A change must move the surface further than this; by default the sum of the
            tolerances.
        align: First move after rigidly onto before, from any pose.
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
) -> _IntersectRayMesh:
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
) -> _CastRaysAtMesh:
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
) -> _LocatePoints:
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
) -> _ClosestPoints:
    """How far is each point from a mesh? Gives the nearest point and the distance, never to a face that is
    buried in a closed mesh. Use this, and not a spray of rays. For the distance between two meshes, use
    measure_clearance.

    Args:
        mesh: The surface: a file, arrays, a box or parts.
        points: The points [x, y, z] to measure from.
        solid: True also says whether each point is inside. False measures to a closed mesh's buried
            faces too.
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
) -> _ExportMesh:
    """Saves a mesh as a file, after any repair, union, subtract or intersect. A sound mesh is kept sound
    when its corners are rounded, and sound says whether a slicer will find it so. No file is replaced.
    To ask about a mended or cut mesh, give those keys to the other tool instead.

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
) -> _MeasureTetrahedron:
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
) -> _MeasureTetrahedra:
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
) -> _LocateInTetrahedra:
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
) -> _IntersectRayBox:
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
) -> _CastRaysAtBoxes:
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
