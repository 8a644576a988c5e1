#!/usr/bin/env python3
"""Compute the puzzles, catalogues and counterexamples in results/finds, and write their page. Needs Python 3.11 and nauty."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from surveys import ROOT, rows_of, shell, table

FOLDER = ROOT / "results" / "finds"
# One of each set of images of the solvable pairs.
TRIANGLE_PAIRS = {"a1": "a1 a4 c5", "a2": "a2 c3 a5 d5", "a3": "b2 a3 c4 e5", "b3": "c5"}


@dataclass(frozen=True)
class Find:
    """A file, and the shell command that prints it."""

    command: str
    # Whether --check computes it again.
    quick: bool = False


PUZZLES = {"English": "english", "French": "french", "6×6": "6x6"}
FINDS = {
    **{
        f"symmetric-{board}.csv": Find(
            f"pegsol puzzles {board} --symmetries 2 --totals --format csv", board == "english"
        )
        for board in PUZZLES.values()
    },
    "english-18-moves.jsonl": Find("pegsol solutions english --goal d4 --shortest --distinct --format json"),
    "unsolvable-graphs.g6": Find(
        "for n in {2..10}; do nauty-geng -cq $n; done | pegsol survey - --finish any --only unsolvable --format graph6"
    ),
}
CATALOGUE = "triangle15-shortest.jsonl"
LISTING = "pegsol solutions triangle15 --vacant {} --goal {} --shortest --distinct --format json"


def catalogue(binary: Path) -> str:
    """The shortest solutions of each distinct solvable pair of Triangle 15, each with its pair."""
    pairs = [(vacant, finish) for vacant, finishes in TRIANGLE_PAIRS.items() for finish in finishes.split()]
    return "".join(
        json.dumps({"vacant": vacant, "finish": finish, **json.loads(line)}) + "\n"
        for vacant, finish in pairs
        for line in shell(LISTING.format(vacant, finish), binary).splitlines()
    )


def read(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def page() -> str:
    def source(name: str) -> str:
        return f"```sh\n{FINDS[name].command} > {name}\n```\n"

    sizes = {
        title: {it["pegs"]: it["puzzles"] for it in rows_of(read(f"symmetric-{board}.csv"))}
        for title, board in PUZZLES.items()
    }
    for counts in sizes.values():
        counts["all"] = str(sum(map(int, counts.values())))
    pegs = [*map(str, sorted({int(size) for counts in sizes.values() for size in counts if size != "all"})), "all"]
    puzzles = [{"pegs": size, **{title: counts.get(size, "0") for title, counts in sizes.items()}} for size in pegs]
    shortest = [json.loads(line) for line in read(CATALOGUE).splitlines()]
    pairs = Counter((f"{it['vacant']} → {it['finish']}", it["moves"]) for it in shortest)
    rows = [{"name": name, "moves": str(moves), "count": str(count)} for (name, moves), count in pairs.items()]
    graphs = Counter(ord(line[0]) - ord("?") for line in read("unsolvable-graphs.g6").splitlines())
    return "\n".join(
        [
            "# Finds\n",
            "`scripts/finds.py` computes these [puzzles, catalogues and counterexamples](../../docs/puzzles.md).",
            "It goes on from what is here, so delete a file to compute it anew.\n",
            "## Symmetric puzzles\n",
            "Positions that have a symmetry and can reach one peg anywhere, up to symmetry, the lone pegs included.\n",
            source("symmetric-english.csv"),
            table({"pegs": "Pegs", **{title: title for title in PUZZLES}}, puzzles),
            "## The shortest solutions of Triangle 15\n",
            f"[{CATALOGUE}]({CATALOGUE}) has those of each distinct pair, up to order and symmetry.\n",
            f"```sh\n{LISTING.format('START', 'FINISH')}\n```\n",
            table({"name": "Pair", "moves": "Moves", "count": "Solutions"}, rows),
            "## The English central game in 18 moves\n\nUp to order and symmetry:\n",
            source("english-18-moves.jsonl"),
            "".join(f"- `{json.loads(line)['solution']}`\n" for line in read("english-18-moves.jsonl").splitlines()),
            "## Unsolvable graphs\n\n[unsolvable-graphs.g6](unsolvable-graphs.g6) has the connected graphs on which no start reaches one peg.\n",
            source("unsolvable-graphs.g6"),
            table(
                {"vertices": "Vertices", "count": "Graphs"},
                [{"vertices": str(n), "count": str(k)} for n, k in graphs.items()],
            ),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/pegsol", help="the pegsol to run")
    parser.add_argument("--check", action="store_true", help="compute the quick ones again, and change nothing")
    options = parser.parse_args()
    binary = options.binary.resolve()
    if options.check:
        again = {name: shell(find.command, binary) for name, find in FINDS.items() if find.quick}
        again |= {CATALOGUE: catalogue(binary), "README.md": page()}
        if stale := [name for name, text in again.items() if read(name) != text]:
            sys.exit(f"error: {', '.join(stale)} in {FOLDER} is not what this script computes; run it again")
        return
    FOLDER.mkdir(exist_ok=True)
    for name, find in FINDS.items():
        if not (FOLDER / name).exists():
            (FOLDER / name).write_text(shell(find.command, binary), "utf-8")
    (FOLDER / CATALOGUE).write_text(catalogue(binary), "utf-8")
    (FOLDER / "README.md").write_text(page(), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
