"""Holds the order of the core's rooms: each uses only those before it, and no two files or folders use each other.

A parent and its own children may. Paths are followed through `pub use` to the file that defines them.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

SOURCE = Path(__file__).parent.parent / "core/src"
ORDER: dict[Module, list[str]] = {
    (): ["error", "number", "runtime", "geometry", "mesh_file", "api", "picture", "service"],
    ("geometry",): [
        *("listed", "union_find", "vector", "homogeneous", "predicates", "shape", "spatial", "planar"),
        *("mesh", "query", "boolean", "repair", "mass", "report"),
    ],
    ("service",): ["failure", "reading", "web", "source", "tool", "fields", "page", "protocol", "command", "host"],
}


def module_of(file: Path) -> Module:
    steps = file.relative_to(SOURCE).with_suffix("").parts
    return steps[:-1] if steps[-1] in ("mod", "lib") else steps


def paths_in(tree: str) -> Iterator[str]:
    """`a::{b, c::d}` is `a::b` and `a::c::d`."""
    group = re.search(r"([\w:]+::)\{([^{}]*)\}", tree)
    if group:
        members = ",".join(group[1] + member.strip() for member in group[2].split(",") if member.strip())
        yield from paths_in(tree[: group.start()] + members + tree[group.end() :])
    else:
        yield from (path.strip() for path in tree.split(","))


def absolute(module: Module, path: str) -> Module:
    steps = path.split(" as ")[0].split("::")
    if steps[0] == "crate":
        return tuple(steps[1:])
    ups = steps.count("super")
    return (*module[: len(module) - ups], *(step for step in steps if step not in ("self", "super")))


class Crate:
    def __init__(self) -> None:
        self.code = {module_of(file): self.without_tests(file) for file in SOURCE.rglob("*.rs")}
        self.exports: dict[Module, dict[str, Module]] = defaultdict(dict)
        for module, code in self.code.items():
            for tree in re.findall(r"^pub\S* (?:in \S+ )?use ([^;]+);", code, re.MULTILINE):
                for path in paths_in(tree):
                    self.exports[module][re.split(r"::| as ", path)[-1]] = absolute(module, path)

    @staticmethod
    def without_tests(file: Path) -> str:
        code = "" if "tests" in module_of(file) else file.read_text().split("#[cfg(test)]\nmod tests {")[0]
        return re.sub(r"//.*", "", code)

    def home_of(self, path: Module) -> Module:
        length = max(length for length in range(len(path) + 1) if path[:length] in self.code)
        module, rest = path[:length], path[length:]
        exports = self.exports[module]
        if rest and exports.get(rest[0], path) != path:
            return self.home_of(exports[rest[0]])
        if rest and "*" in exports and rest[0] in self.exports[exports["*"][:-1]]:
            return self.home_of((*exports["*"][:-1], *rest))
        return module

    def uses(self) -> Iterator[tuple[Module, Module]]:
        for module, code in self.code.items():
            trees = re.findall(r"\buse ((?:crate|super|self)::[^;]+);", code)
            inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;|\(in [\w:]+\)", "", code))
            for path in [*(path for tree in trees for path in paths_in(tree)), *inline]:
                yield module, self.home_of(absolute(module, path))


def faults() -> Iterator[str]:
    among_siblings: dict[Module, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for user, used in sorted(set(Crate().uses())):
        depth = next((at for at, (a, b) in enumerate(zip(user, used, strict=False)) if a != b), None)
        if depth is None:
            continue
        among_siblings[user[:depth]][user[depth]].add(used[depth])
        order = ORDER.get(user[:depth])
        if order and not (user[depth] in order and used[depth] in order[: order.index(user[depth])]):
            yield f"{'/'.join(user)} uses {'/'.join(used)}, whose room does not come before its own"
    for folder, graph in among_siblings.items():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield f"these use each other in {'/'.join(('core/src', *folder))}: {', '.join(error.args[1][1:])}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
