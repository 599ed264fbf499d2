"""Checks every STL under a folder or an S3 prefix on a Dask cluster, and prints a data frame.

python examples/cluster.py parts/ [SCHEDULER_ADDRESS]
"""

import sys
from typing import Any

import exact_geometry as eg
import fsspec
import pandas as pd
from distributed import Client, LocalCluster


def check(path: str) -> dict[str, Any]:
    try:
        part = eg.Mesh.read(path, unit="mm")
        volume = eg.measure_solid(mesh=part)["volume"]
        return {"file": path, "volume": volume, "thin": eg.find_thin_walls(mesh=part, below="0.8")["thin"]}
    except eg.GeometryError as error:
        return {"file": path, "error": str(error)}


def check_all(place: str, client: Client) -> pd.DataFrame:
    store, folder = fsspec.url_to_fs(place)
    scheme = "s3://" if place.startswith("s3://") else ""
    paths = [scheme + path for path in store.find(folder) if path.lower().endswith(".stl")]
    rows = client.gather(client.map(check, paths, pure=False))
    return pd.DataFrame(rows, columns=["file", "volume", "thin", "error"])


if __name__ == "__main__":
    place, *address = sys.argv[1:]
    cluster = address[0] if address else LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client:
        print(check_all(place, client).to_string(index=False))
