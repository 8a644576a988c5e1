"""Check that imports run one way: no cycle among a crate's modules crosses a folder. Files in one folder may cycle."""

import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Module = tuple[str, ...]
Graph = dict[str, set[str]]


def module_of(path: Path, source: Path) -> Module:
    parts = path.relative_to(source).with_suffix("").parts
    return parts[:-1] if parts[-1] == "mod" or parts in (("lib",), ("main",)) else parts


def paths_in(code: str) -> Iterator[list[str]]:
    """Every path such as `a::b`, with `a::{b, c}` written out. Comments and inline tests are left out."""
    code = re.sub(r"//.*", "", re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", code)[0])
    code = re.sub(r"pub\(in [\w:]+\)", "", code)
    while group := re.search(r"([\w:]+::)\{([^{}]*)\}", code):
        items = ", ".join(group[1] + item.strip() for item in group[2].split(",") if item.strip())
        code = code[: group.start()] + items + code[group.end() :]
    return (path.split("::") for path in re.findall(r"\w+(?:::\w+)+", code))


def imports(source: Path) -> Iterator[tuple[Module, Module]]:
    """Each module with each module that it names. What a library's root only re-exports counts for its home."""
    paths = {module_of(file, source): list(paths_in(file.read_text("utf-8"))) for file in source.rglob("*.rs")}
    homes = {path[-1]: path for path in paths[()] if (path[0],) in paths} if (source / "lib.rs").exists() else {}
    for module, named in paths.items():
        for path in named:
            ups = len(list(itertools.takewhile(lambda part: part == "super", path)))
            if path[0] == "crate":
                full = path[1:]
            elif ups or path[0] == "self":
                full = [*module[: len(module) - ups], *path[ups or 1 :]]
            elif (*module, path[0]) in paths:
                full = [*module, *path]
            else:
                continue
            if full and (full[0],) not in paths:
                full = homes.get(full[0], full)
            yield module, next(tuple(full[:end]) for end in range(len(full), -1, -1) if tuple(full[:end]) in paths)


def way_back(graph: Graph, start: str) -> list[str] | None:
    """A shortest cycle through `start`."""
    routes, seen = [[start]], set[str]()
    for route in routes:
        if start in graph[route[-1]]:
            return [*route, start]
        fresh = sorted(graph[route[-1]] - seen)
        seen.update(fresh)
        routes.extend([*route, step] for step in fresh)
    return None


def cycles(source: Path) -> Iterator[str]:
    # Within a folder, each file and each subfolder is one node.
    graphs: dict[Module, Graph] = defaultdict(lambda: defaultdict(set))
    for importer, imported in imports(source):
        depth = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(importer, imported)))
        ends = [(*module, "(itself)")[depth] for module in (importer, imported)]
        if importer != imported:
            graphs[importer[:depth]][ends[0]].add(ends[1])
    for parent, graph in sorted(graphs.items()):
        folder = source.joinpath(*parent)
        for node in sorted(graph):
            if (folder / node).is_dir() and (cycle := way_back(graph, node)):
                yield f"{folder}: {' -> '.join(cycle)}"


def main() -> None:
    sources = [Path(argument) for argument in sys.argv[1:]] or sorted(ROOT.glob("crates/*/src"))
    if found := [cycle for source in sources for cycle in cycles(source)]:
        sys.exit("\n".join(["error: these imports form cycles; move what both sides need to a lower layer", *found]))
    print(f"Imports run one way in {len(sources)} crates.")


if __name__ == "__main__":
    main()
