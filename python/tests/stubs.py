"""Prints `exact_geometry/_tools.pyi`, from the schemas of the installed package."""

import inspect
import json
import textwrap

import exact_geometry as eg
from exact_geometry._native import describe_tools

HEAD = """# Written by python/tests/stubs.py, from the tools' schemas.

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from ._mesh import ListLike, MeshLike, NumberLike
"""


def annotation(key, schema):
    if key in ("mesh", "assembly", "moving", "fixed", "before", "after"):
        return "MeshLike"
    if "enum" in schema:
        return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
    if "anyOf" in schema:
        has_list = any(choice["type"] == "array" for choice in schema["anyOf"])
        return "NumberLike | ListLike" if has_list else "NumberLike"
    by_key = {"meshes": "Sequence[MeshLike]", "path": "str | PathLike[str]"}
    by_type = {"array": "ListLike", "object": "Mapping[str, Any]", "integer": "int", "boolean": "bool", "string": "str"}
    return by_key.get(key) or by_type[schema["type"]]


def stub():
    tools = json.loads(describe_tools())
    lines = [HEAD, "__all__ = [", *(f'    "{name}",' for name in sorted(tool["name"] for tool in tools)), "]"]
    for tool in tools:
        function = getattr(eg, tool["name"])
        lines += ["", f"def {tool['name']}(", "    *,"]
        for key, parameter in inspect.signature(function).parameters.items():
            default = " | None = None" if parameter.default is None else ""
            lines.append(f"    {key}: {annotation(key, tool['schema']['properties'][key])}{default},")
        lines += [") -> dict[str, Any]:", textwrap.indent(f'"""{function.__doc__}\n"""', "    ")]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(stub(), end="")
