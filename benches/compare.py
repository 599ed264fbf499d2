#!/usr/bin/env python3
"""Prints the tables of docs/performance.md, which also explains the method. Run `cargo build --release` first."""

import importlib
import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import workloads
from arrays import arrays_beside_others
from designs import designs
from hosts import Lambda, Server, lambda_event
from parts import hard_cases, parts_beside_others
from timing import RELEASE, Table, best_of, compiled, encode, on_cpus, timed
from workloads import RAY_DOWN_STEPS, RAY_THROUGH_TORUS, Json

FACES = 100_000


def cgal(mode: str, request: bytes, hits: int) -> float:
    """Infinite if that program cannot take the input."""
    repeats = "6" if mode == "tuned" else "1"
    answer = json.loads(subprocess.check_output([compiled("cgal_peer"), mode, repeats], input=request))
    assert answer is None or answer["hits"] == hits, f"CGAL finds {answer['hits']} hits, and we find {hits}"
    return float(answer["ms"] if answer else "inf")


def trimesh_cast(request: bytes) -> None:
    trimesh, numpy = importlib.import_module("trimesh"), importlib.import_module("numpy")
    given = json.loads(request)
    mesh = trimesh.Trimesh(numpy.array(given["vertices"], dtype=float), given["triangles"], process=False)
    origins, directions = ([ray[key] for ray in given["rays"]] for key in ("origin", "direction"))
    assert trimesh.ray.has_embree, "install embreex"
    mesh.ray.intersects_location(numpy.array(origins, dtype=float), numpy.array(directions, dtype=float))


def beside_others() -> Table:
    yield ["workload", "ours", "CGAL, tuned", "CGAL, exact kernel", "trimesh with Embree"]
    torus, precise, many = workloads.torus(FACES), workloads.torus(FACES, repr), workloads.rays_at_torus(1000)
    for name, mesh, rays in [
        ("one ray, 6 decimals", torus, [RAY_THROUGH_TORUS]),
        ("one ray, 17 digits", precise, [RAY_THROUGH_TORUS]),
        ("one axis ray, axis-aligned part", workloads.steps(FACES), [RAY_DOWN_STEPS]),
        ("1,000 rays, 6 decimals", torus, many),
        ("1,000 rays, 17 digits", precise, many),
    ]:
        is_one, theirs = len(rays) == 1, encode(mesh | {"rays": rays})
        body = encode(mesh | rays[0] if is_one else {"mesh": mesh, "rays": rays, "mode": "all"})
        with Server(RELEASE / "ray-mesh") as server:
            post = partial(server.post, "/call" if is_one else "/call/cast_rays_at_mesh", body)
            result = json.loads(post())
            hits = result["hit_count"] if is_one else sum(len(h["faces"]) for r in result["results"] for h in r["hits"])
            peers = [partial(cgal, mode, theirs, hits) for mode in ("tuned", "kernel")]
            ours, *others = best_of(timed(post), *peers, timed(partial(trimesh_cast, theirs), 1))
        yield [name, f"{ours:.1f} ms", *("cannot" if it == float("inf") else f"{it / ours:.1f}×" for it in others)]


def beside_one_ray() -> Table:
    yield ["workload", "request", "time", "peak memory"]
    torus, precise, rays = workloads.torus(FACES), workloads.torus(FACES, repr), workloads.rays_at_torus(1000)
    long, stl = workloads.with_long_coordinate(torus), workloads.as_binary_stl(precise)
    plain = torus | RAY_THROUGH_TORUS
    call = {"name": "intersect_ray_mesh", "arguments": plain}
    cases: list[tuple[str, str, Json]] = [
        ("one ray, over MCP", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
        ("one ray, as a Lambda event", "event", plain),
        ("one ray, ten times the faces", "/call", workloads.torus(10 * FACES) | RAY_THROUGH_TORUS),
        ("one ray, one 1,900-digit coordinate", "/call", long | RAY_THROUGH_TORUS),
        ("1,000 rays, binary STL with noise", "/call/cast_rays_at_mesh", {"mesh": stl, "rays": rays, "mode": "all"}),
        ("10,000 points located", "/call/locate_points", {"mesh": torus, "points": workloads.points_near_torus(10000)}),
        ("solid, 6 decimals", "/call/measure_solid", {"mesh": torus}),
        ("solid, one 1,900-digit coordinate", "/call/measure_solid", {"mesh": long}),
        ("solid, binary STL with noise", "/call/measure_solid", {"mesh": stl}),
        ("solid, 17 digits", "/call/measure_solid", {"mesh": precise}),
        ("tetrahedra, 6 decimals", "/call/measure_tetrahedra", workloads.tetrahedra(FACES)),
        ("tetrahedra, 17 digits", "/call/measure_tetrahedra", workloads.tetrahedra(FACES, repr)),
    ]
    with Server(RELEASE / "ray-mesh") as reference:
        one_ray = timed(partial(reference.post, "/call", encode(plain)))
        for name, path, arguments in cases:
            body, binary = encode(arguments), RELEASE / ("tetrahedron" if "measure" in path else "ray-mesh")
            with Lambda([binary]) if path == "event" else Server(binary) as host:
                if isinstance(host, Lambda):
                    work = partial(host.invoke, lambda_event("/call", body))
                else:
                    work = partial(host.post, path, body)
                base, own = best_of(one_ray, timed(work, 3))
                yield [name, f"{len(body) / 1e6:.1f} MB", f"{own / base:.1f}×", f"{host.peak_bytes() / 1e6:.0f} MB"]


def start_up() -> Table:
    def start(command: list[str | Path]) -> float:
        began = time.perf_counter()
        with Lambda(command):
            return (time.perf_counter() - began) * 1e3

    poll = "import fractions, json, os, urllib.request\n"
    poll += "urllib.request.urlopen('http://' + os.environ['AWS_LAMBDA_RUNTIME_API'])"
    ours, python = best_of(partial(start, [RELEASE / "ray-mesh"]), partial(start, [sys.executable, "-c", poll]))
    yield ["start-up", "bare Python"]
    yield [f"{ours:.1f} ms", f"{python / ours:.0f}×"]


def main() -> None:
    about_files = (parts_beside_others, hard_cases, designs)
    tables = {it.__name__: it for it in (arrays_beside_others, *about_files, beside_others, beside_one_ray, start_up)}
    if not set(sys.argv[1:]) <= set(tables):
        sys.exit(f"usage: compare.py [TABLE ...], where a table is one of {', '.join(tables)}")
    for name in sys.argv[1:] or tables:
        rows = tables[name]()
        header = next(rows)
        for row in (header, ["---"] * len(header), *rows):
            print(f"| {' | '.join(row)} |")
        print(flush=True)


if __name__ == "__main__":
    with on_cpus(1):
        main()
