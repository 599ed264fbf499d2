"""Prints what trimesh, lib3mf and Manifold make of a mesh file."""

import json
import sys

import lib3mf
import manifold3d
import trimesh

path = sys.argv[1]
found = {}
if path.endswith(".3mf"):
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(path)
    objects = model.GetMeshObjects()
    objects.MoveNext()
    part = objects.GetCurrentMeshObject()
    assert reader.GetWarningCount() == 0 and part.IsManifoldAndOriented()
    vertices = [list(vertex.Coordinates) for vertex in part.GetVertices()]
    mesh = trimesh.Trimesh(vertices, [list(triangle.Indices) for triangle in part.GetTriangleIndices()], process=False)
    found = {"name": part.GetName(), "unit": lib3mf.ModelUnit(model.GetUnit()).name}
else:
    # Only STL is joined by position.
    mesh = trimesh.load_mesh(path, process=path.endswith(".stl"))
solid = manifold3d.Manifold(manifold3d.Mesh(mesh.vertices.astype("float32"), mesh.faces.astype("uint32")))
assert solid.status() == manifold3d.Error.NoError and solid.volume() > 0
print(json.dumps(found | {"faces": len(mesh.faces), "is_volume": bool(mesh.is_volume), "volume": mesh.volume}))
