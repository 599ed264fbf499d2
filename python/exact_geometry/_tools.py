"""A function for each tool, made from its description and its schema."""

import inspect
import json
import textwrap
from collections.abc import Callable
from typing import Any

from . import _native
from ._mesh import mesh_keys, mesh_list
from ._results import decoded

_MESH_FORMS = {key: mesh_keys for key in ("mesh", "assembly", "moving", "fixed", "before", "after")}
_MESH_FORMS["meshes"] = mesh_list


def _docstring(purpose: str, keys: dict[str, Any]) -> str:
    lines = [
        textwrap.fill(f"{key}: {schema['description']}", 100, initial_indent="    ", subsequent_indent="        ")
        for key, schema in keys.items()
    ]
    return "\n".join([textwrap.fill(purpose, 100), "", "Args:", *lines])


def _function(name: str, purpose: str, schema: dict[str, Any]) -> Callable[..., dict[str, Any]]:
    def tool(**arguments: Any) -> dict[str, Any]:
        for key in _MESH_FORMS.keys() & arguments.keys():
            arguments[key] = _MESH_FORMS[key](arguments[key])
        return decoded(_native.call(name, arguments), has_decimals=arguments.get("significant_digits") is not None)

    required = schema.get("required", [])
    keys = dict(sorted(schema["properties"].items(), key=lambda it: (it[0] not in required, it[0] in _SHARED_KEYS)))
    parameters = [
        inspect.Parameter(
            key, inspect.Parameter.KEYWORD_ONLY, default=inspect.Parameter.empty if key in required else None
        )
        for key in keys
    ]
    tool.__name__ = tool.__qualname__ = name
    tool.__module__ = __package__
    tool.__doc__ = _docstring(purpose, keys)
    vars(tool)["__signature__"] = inspect.Signature(parameters)
    return tool


_SHARED_KEYS = ("significant_digits", "floats")
_FUNCTIONS = {
    tool["name"]: _function(tool["name"], tool["purpose"], tool["schema"])
    for tool in json.loads(_native.describe_tools())
}
globals().update(_FUNCTIONS)
__all__ = sorted(_FUNCTIONS)
