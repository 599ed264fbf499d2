"""From a tool's JSON to Python's values, warnings and exceptions."""

import json
import sys
import warnings
from decimal import Decimal
from fractions import Fraction
from typing import Any


class GeometryError(ValueError):
    """A refusal. `code` is its kind, like "invalid_argument", and `path` is the argument at fault, or None."""

    def __init__(self, message: str, code: str = "invalid_argument", path: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.path = path


class GeometryWarning(UserWarning):
    """A result may not be what was meant. `code` is one word for why, and the message names the fix."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def invalid(path: str, problem: str) -> GeometryError:
    return GeometryError(f"{path}: {problem}", path=path)


def refusal(text: str) -> GeometryError:
    return GeometryError(**json.loads(text)["error"])


def _fraction_or_dict(members: dict[str, Any]) -> Any:
    if "/" not in members:
        return members
    numerator, denominator = members["/"].split("/")
    return Fraction(int(numerator, 16), int(denominator, 16))


_WITH_FLOATS = json.JSONDecoder(object_hook=_fraction_or_dict)
_WITH_DECIMALS = json.JSONDecoder(object_hook=_fraction_or_dict, parse_float=Decimal)


def decoded(text: str, *, has_decimals: bool = False) -> dict[str, Any]:
    """The result, whose warnings are also raised."""
    result: dict[str, Any] = (_WITH_DECIMALS if has_decimals else _WITH_FLOATS).decode(text)
    for warning in result.get("warnings", ()):
        warnings.warn(GeometryWarning(**warning), stacklevel=_level_of_caller())
    return result


def _level_of_caller() -> int:
    level = 1
    while sys._getframe(level).f_globals.get("__package__") == __package__:
        level += 1
    return level
