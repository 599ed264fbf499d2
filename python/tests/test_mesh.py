import copy
import doctest
import math
import pickle
import resource
from fractions import Fraction
from pathlib import Path

import exact_geometry as eg
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def bracket():
    return eg.Mesh.read(ROOT / "examples/bracket.obj")


@pytest.mark.parametrize("kind", ["f4", "f8", "i4"])
def test_arrays_agree_with_the_exact_tools(bracket, kind):
    chance = np.random.default_rng(1)
    points = (chance.integers(-10, 60, (1500, 3)) + chance.choice([0, 0, 0.3], (1500, 3))).astype(kind)
    directions = (chance.integers(1, 4, (1500, 3)) * chance.choice([-1, 1], (1500, 3))).astype(kind)
    rays = [{"origin": origin, "direction": direction} for origin, direction in zip(points, directions, strict=True)]
    exact = eg.cast_rays_at_mesh(mesh=bracket, rays=rays)["results"]
    first = [it["hits"][0] if it["hit"] else {"face_index": -1, "t": math.inf} for it in exact]
    hits = bracket.cast_rays(points, directions)
    assert hits.face.tolist() == [it["face_index"] for it in first]
    np.testing.assert_allclose(hits.t, [float(it["t"]) for it in first], rtol=1e-9)

    locations = eg.locate_points(mesh=bracket, points=points)["locations"]
    assert [("boundary", "inside", "outside")[it] for it in bracket.locate(points)] == locations
    assert len(set(locations)) == 3

    exact = eg.closest_points(mesh=bracket, points=points)["results"]
    nearest = bracket.closest(points)
    assert nearest.face.tolist() == [it["face_index"] for it in exact]
    np.testing.assert_allclose(nearest.distance, [it["distance"] for it in exact], rtol=1e-9)
    np.testing.assert_allclose(nearest.point, np.array([it["point"] for it in exact], float), rtol=0, atol=1e-9)


def test_one_row_serves_all_rays_and_none_is_fine(bracket):
    assert bracket.cast_rays([[30, 5, 9], [99, 5, 9]], [0, 0, -1]).t.tolist() == [5, math.inf]
    empty = np.zeros((0, 3))
    assert bracket.cast_rays(empty, [0, 0, 1]).face.shape == bracket.locate(empty).shape == (0,)
    assert bracket.closest(empty).point.shape == (0, 3)


def test_a_bad_row_is_named(bracket):
    good = np.ones((3000, 3))
    for value, columns, suffix in [(np.nan, 1, "[2222][1]"), (-np.inf, 2, "[2222][2]")]:
        bad = good.copy()
        bad[2222, columns] = value
        for call, arguments, name in [
            (bracket.cast_rays, (bad, good), "origins"),
            (bracket.cast_rays, (good, bad), "directions"),
            (bracket.locate, (bad,), "points"),
            (bracket.closest, (bad,), "points"),
        ]:
            with pytest.raises(eg.GeometryError) as caught:
                call(*arguments)
            assert pickle.loads(pickle.dumps(caught.value)).path == name + suffix
    for directions in (0 * good, good[:5], good[:, :2], np.full((3000, 3), 2**53 + 1), good.astype(complex)):
        with pytest.raises(eg.GeometryError, match="^directions"):
            bracket.cast_rays(good, directions)


@pytest.mark.parametrize("extension", ["stl", "3mf", "obj", "PLY"])
def test_a_cut_part_is_saved_and_read_back(bracket, tmp_path, extension):
    block = {"box_min": [20, 10, -1], "box_max": [40, 20, 5]}
    path = tmp_path / f"pièce.{extension}"
    assert bracket.intersect(block).save(path) and eg.measure_solid(mesh=path)["volume"] == 800
    assert bracket.subtract(block).save(path) and eg.measure_solid(mesh=eg.Mesh.read(path))["volume"] == 8800


def test_repair_and_union_give_new_meshes(bracket):
    holed = eg.Mesh(bracket.vertices, bracket.triangles[1:])
    with pytest.raises(eg.GeometryError, match="open"):
        holed.locate([[0, 0, 0]])
    assert eg.inspect_mesh(mesh=holed.repair().union())["volume"] == 9600
    assert not holed.vertices.flags.writeable and holed.vertices.dtype == np.float64


def test_the_manual_runs(monkeypatch, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/python.md").read_text().replace("\n```\n", "\n\n")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert outcome.attempted > 10 and not outcome.failed


def test_a_copy_is_the_mesh_itself(bracket):
    assert copy.copy(bracket) is bracket and copy.deepcopy(bracket) is bracket


def sample():
    third = {"box_min": [0, 0, 0], "box_max": [Fraction(1, 3), 0.5, "0.1"], "name": "third", "translate": [0, 0, 50]}
    return eg.Mesh._of({"parts": [ROOT / "examples/tank.obj", third], "unit": "in", "tolerance": "0.25"})


def test_a_pickle_gives_the_mesh_back_and_a_stored_one_still_loads():
    stored = (Path(__file__).parent / "mesh_version_1.pickle").read_bytes()
    for loaded in map(pickle.loads, [pickle.dumps(sample()), stored]):
        assert (loaded.unit, loaded.tolerance) == ("inch", 0.25)
        assert [part.name for part in loaded.parts] == ["tank.obj", "third"]
        assert eg.measure_solid(mesh=loaded.parts[1], union=False)["volume"] == Fraction(1, 60)
        assert eg.inspect_mesh(mesh=loaded) == eg.inspect_mesh(mesh=sample())
    with pytest.raises(eg.GeometryError, match="format 7"):
        pickle.loads(stored.replace(b'"version":1', b'"version":7'))
    assert pickle.loads(pickle.dumps(eg.find_holes)) is eg.find_holes


def test_signed_distances_and_a_hull(bracket):
    assert bracket.signed_distance([[30, 15, 1], [30, 15, 4], [30, 15, 6]]).tolist() == [-1, 0, 2]
    assert len(bracket.hull().vertices) == 10


def test_closest_passes_over_buried_faces(bracket):
    inside = [[1.5, 15, 3.5], [2.9, 15, 2.5]]
    assert bracket.closest(inside).distance.tolist() == pytest.approx([1.5, 1.5033296378])
    assert bracket.closest(inside, solid=False).distance.tolist() == pytest.approx([0.5, 0.1])


def test_a_failed_save_leaves_the_old_file(bracket, tmp_path):
    path, link = tmp_path / "part.obj", tmp_path / "link.obj"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            bracket.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "old" and len(list(tmp_path.iterdir())) == 2
    bracket.save(link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640 and path.read_text() != "old"
    with pytest.raises(FileNotFoundError):
        bracket.save(tmp_path / "missing" / "part.stl")


def test_a_mesh_keeps_its_unit(bracket):
    inches = eg.Mesh.read(ROOT / "examples/bracket.obj", unit="in")
    assert (bracket.unit, inches.unit, inches.union().unit) == (None, "inch", "inch")
