import inspect
import json
import re
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import exact_geometry as eg
import numpy as np
import pytest
from exact_geometry._native import describe_tools
from stubs import stub

ROOT = Path(__file__).parents[2]
BRACKET = ROOT / "examples/bracket.obj"
CORNER = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
CUBE = {"box_min": [0, 0, 0], "box_max": [2, 2, 2]}


def refusal(call, **arguments):
    with pytest.raises(eg.GeometryError) as caught:
        call(**arguments)
    return caught.value


def test_the_stub_is_in_step_with_the_schemas():
    assert (Path(eg.__file__).parent / "_tools.pyi").read_text() == stub()


def test_every_argument_is_in_the_signature_and_the_docstring():
    for tool in json.loads(describe_tools()):
        function = getattr(eg, tool["name"])
        assert set(inspect.signature(function).parameters) == set(tool["schema"]["properties"])
        assert all(f"    {key}: " in function.__doc__ for key in tool["schema"]["properties"])


@pytest.mark.parametrize(
    "side",
    [3, 10**40, 0.1, "1e-400", Fraction(1, 3), Fraction(1, 3**20_000), Decimal("0.1"), Decimal("1e-900"), 5e-324],
    ids=range(9),
)
def test_a_number_goes_in_and_comes_out_exactly(side):
    volume = eg.measure_tetrahedron(vertices=[CORNER[0], (side, 0, 0), *CORNER[2:]])["volume"]
    assert type(volume) is Fraction and volume == Fraction(side) / 6


@pytest.mark.parametrize("kind", ["f2", "f4", ">f8", np.longdouble, "i1", "u8", object])
@pytest.mark.parametrize("copies", [1, 9])
def test_an_array_of_any_kind_counts_at_its_exact_values(kind, copies):
    vertices = (np.array(CORNER * copies) * 7.1).astype(kind)
    side = Fraction(*np.longdouble(vertices[1, 0]).as_integer_ratio())
    result = eg.measure_tetrahedra(vertices=np.asfortranarray(vertices), tetrahedra=np.arange(4).reshape(1, 4))
    assert result["volume"] == side**3 / 6


def test_rounded_numbers_are_floats_or_decimals():
    assert repr(eg.measure_solid(mesh=CUBE)["volume"]) == "8.0"
    assert eg.measure_solid(mesh=CUBE, union=False)["center_of_mass"] == [Fraction(1)] * 3
    nearest = eg.closest_points(mesh=CUBE, points=[[3, 3, 1]], significant_digits=30)["results"][0]
    assert nearest["distance"] == Decimal("1.41421356237309504880168872421")
    assert eg.measure_tetrahedron(vertices=np.array(CORNER) * 0.1, floats="decimal")["volume"] == Fraction(1, 6000)


@pytest.mark.filterwarnings("ignore::exact_geometry.GeometryWarning")
def test_no_number_of_a_result_is_left_as_text():
    other = CUBE | {"translate": [1, 0.5, 0]}
    ray = {"origin": [-1, 0.5, 0.25], "direction": [1, 0, 0]}
    elements = {"vertices": CORNER, "tetrahedra": [[0, 1, 2, 3]]}
    results = [
        eg.inspect_mesh(mesh=BRACKET),
        eg.measure_solid(mesh=CUBE | {"unit": "mm", "repair": True}, density=1, density_unit="g/cm3"),
        eg.find_thin_walls(mesh=CUBE, below=3),
        eg.section_mesh(mesh=CUBE, z=1, points=True),
        eg.measure_clearance(meshes=[CUBE, other], detail="depth"),
        eg.check_motion(moving=CUBE | {"translate": [5, 0, 0]}, fixed=CUBE, slide=[0, 1, 0]),
        eg.compare_meshes(before=CUBE, after=other),
        eg.export_mesh(mesh=CUBE, format="stl"),
        eg.draw_mesh(mesh=CUBE),
        eg.cast_rays_at_mesh(mesh=CUBE, rays=[ray]),
        eg.cast_rays_at_mesh(mesh=CUBE, rays=[ray], hit_fields=["distance", "t"], significant_digits=9),
        eg.cast_rays_at_mesh(mesh=CUBE, rays=[ray], hit_fields=["normal", "distance"]),
        eg.cast_rays_at_boxes(boxes=[CUBE], rays=[ray]),
        eg.intersect_ray_mesh(vertices=CORNER, triangles=FACES, **ray),
        eg.intersect_ray_box(**CUBE, **ray),
        eg.measure_tetrahedron(vertices=CORNER, details=True),
        eg.measure_tetrahedra(**elements, inspect=True),
        eg.locate_in_tetrahedra(**elements, points=[[-1, 0, 0]], values=[1, 2, 3, 4], within=2),
    ]
    for result in results:
        assert not re.search(r"(?<!Decimal\()'-?[0-9][0-9./e+-]*'", repr(result)), result


def test_a_mesh_may_come_in_any_form():
    part = eg.Mesh(CORNER, FACES)
    arrays = SimpleNamespace(vertices=np.array(CORNER, "f4"), faces=np.array(FACES, "u2"))
    for mesh in (part, arrays, {"mesh": part, "translate": [0.5, 0, 0]}, {"mesh": arrays}, {"parts": [part]}):
        assert eg.measure_solid(mesh=mesh, union=False)["volume"] == Fraction(1, 6)
    for mesh in (
        BRACKET,
        str(BRACKET),
        {"path": BRACKET},
        {"mesh": BRACKET, "rotate": {"axis": (0, 0, 1), "degrees": 9}},
    ):
        assert eg.measure_solid(mesh=mesh)["volume"] == 9600
    assert eg.measure_solid(mesh=CUBE | {"subtract": [part]})["volume"] == pytest.approx(8 - 1 / 6, rel=1e-15)


def test_a_refusal_names_the_argument():
    many = np.zeros((40, 3))
    many[31, 2] = np.inf
    endless = []
    endless.append(endless)
    for call, arguments, path in [
        (eg.measure_tetrahedron, {"vertices": [*CORNER[:3], [0, float("nan"), 1]]}, "vertices[3][1]"),
        (eg.measure_tetrahedron, {"vertices": [*CORNER[:3], [0, Decimal("inf"), 1]]}, "vertices[3][1]"),
        (eg.measure_tetrahedron, {"vertices": [*CORNER[:3], [0, 1j, 1]]}, "vertices[3][1]"),
        (eg.measure_tetrahedron, {"vertices": many}, "vertices"),
        (eg.locate_points, {"mesh": CUBE, "points": many}, "points[31][2]"),
        (eg.locate_points, {"mesh": CUBE, "points": many[:, :2]}, "points[0]"),
        (eg.find_thin_walls, {"mesh": CUBE, "bellow": 1}, "bellow"),
        (eg.inspect_mesh, {"mesh": {"mesh": eg.Mesh(CORNER, FACES), **CUBE}}, "mesh"),
        (eg.inspect_mesh, {"mesh": 5}, "mesh"),
        (eg.inspect_mesh, {"mesh": "absent.stl"}, "mesh.path"),
        (eg.Mesh, {"vertices": CORNER, "triangles": np.full((20, 3), -1)}, "triangles[0][0]"),
    ]:
        error = refusal(call, **arguments)
        assert isinstance(error, ValueError) and (error.code, error.path) == ("invalid_argument", path)
    assert "nests too deep" in str(refusal(eg.measure_tetrahedron, vertices=endless))


def test_a_warning_points_at_the_caller():
    with pytest.warns(eg.GeometryWarning) as caught:
        result = eg.measure_solid(mesh=CUBE | {"subtract": [CUBE | {"translate": [9, 0, 0]}]})
    assert [(it.message.code, it.filename) for it in caught] == [(result["warnings"][0]["code"], __file__)]


def test_export_writes_anywhere_but_over_no_file(tmp_path):
    assert eg.export_mesh(mesh=CUBE, path=tmp_path / "cube.obj")["sound"]
    assert "exists" in str(refusal(eg.export_mesh, mesh=CUBE, path=tmp_path / "cube.obj"))


def test_ctrl_c_stops_a_call_that_would_take_hours():
    bars = [CUBE | {"rotate": {"axis": [0, 0, 1], "degrees": Fraction(at, 99)}} for at in range(3000)]
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        eg.measure_solid(mesh={"parts": bars})
    signal.signal(signal.SIGINT, previous)


def test_the_command_comes_with_the_package():
    command = [Path(sys.executable).with_name("exact-geometry"), "measure_solid", BRACKET]
    assert json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))["volume"] == "9600"
    assert subprocess.run([*command, "--set", "density=-1"], capture_output=True).returncode == 1
