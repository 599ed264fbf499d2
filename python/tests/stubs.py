"""Prints `exact_geometry/_tools.pyi`, from the schemas of the installed package."""

import inspect
import json
import textwrap

import exact_geometry as eg
from exact_geometry._native import describe_tools

HEAD = """# Written by python/tests/stubs.py, from the tools' schemas.

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from typing_extensions import NotRequired

from ._mesh import ListLike, MeshLike, NumberLike

_Figure: TypeAlias = Fraction | float | Decimal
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


def result_type(name, schema, classes):
    """Adds a TypedDict for each object within the schema. Objects of one shape share the first one's."""
    if "anyOf" in schema:
        return " | ".join(result_type(name, choice, classes) for choice in schema["anyOf"])
    if "enum" in schema:
        return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
    if schema["type"] == "array":
        return f"list[{result_type(name, schema['items'], classes)}]"
    if schema["type"] != "object":
        plain = {"integer": "int", "boolean": "bool", "string": "str", "null": "None", "number": "float"}
        return "_Figure" if "pattern" in schema else plain[schema["type"]]
    body = ""
    for key, member in schema["properties"].items():
        kind = result_type(name + camel_case(key), member, classes)
        body += f"    {key}: {kind if key in schema.get('required', []) else f'NotRequired[{kind}]'}\n"
    return classes.setdefault(body, name)


def camel_case(name):
    return name.title().replace("_", "")


def stub():
    tools = json.loads(describe_tools())
    lines = [HEAD, "__all__ = [", *(f'    "{name}",' for name in sorted(tool["name"] for tool in tools)), "]"]
    classes = {}
    results = [result_type("_" + camel_case(tool["name"]), tool["result"], classes) for tool in tools]
    lines += [f"\nclass {name}(TypedDict):\n{body.rstrip()}" for body, name in classes.items()]
    for tool, result in zip(tools, results, strict=True):
        function = getattr(eg, tool["name"])
        lines += ["", f"def {tool['name']}(", "    *,"]
        for key, parameter in inspect.signature(function).parameters.items():
            default = " | None = None" if parameter.default is None else ""
            lines.append(f"    {key}: {annotation(key, tool['schema']['properties'][key])}{default},")
        lines += [f") -> {result}:", textwrap.indent(f'"""{function.__doc__}\n"""', "    ")]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(stub(), end="")
