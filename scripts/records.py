#!/usr/bin/env python3
"""Run the fewest-moves problems of records.toml into results/records/, or check what is there. Needs Python 3.11.

Stop it at any time. Each run goes on from the bounds in results/records/job/, and a result is replaced only by one
that is at least as good on both sides.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from atlas import ROOT, STOPPED_AT_A_LIMIT, Failure, find_binary, say
from atlas_index import Json, bounds, shown_bounds, table

# Another exit code of pegsol's.
IMPOSSIBLE = 1
FOLDER = ROOT / "results" / "records"
PROBLEMS: list[Json] = tomllib.loads(Path(__file__).with_name("records.toml").read_text(encoding="utf-8"))["problem"]
MINIMA = [problem for problem in PROBLEMS if problem.get("minimum")]

INTRODUCTION = """\
# Fewest moves on large boards

`scripts/records.py` generates this folder. Each JSON file is what its command printed when it was stopped. The lower
bound is proved, and the upper bound is a solution that was replayed. [Performance](../../docs/performance.md#fewest-moves)
says how much processor time the runs had.

No result is claimed as new. The published values are George Bell's and OEIS A127500's, and those for triangles are for
the best pair of the board, where a row here is for one start. The claims are unrefereed ones of November 2026, which
were not replayed here.
"""

MINIMA_INTRODUCTION = """\
## The minima of triangles

No start of these boards can be solved in one move fewer than the problem above. `BOARD-minimum.jsonl` has what
`pegsol solve BOARD --vacant START --max-moves N` printed for each solvable start, up to symmetry.
"""


def arguments_of(problem: Json) -> list[str]:
    return ["solve", *problem["position"].split(), "--shortest", "--time-limit", problem["time"]]


def load(problem: Json) -> Json | None:
    path = FOLDER / f"{problem['name']}.json"
    return json.loads(path.read_bytes()) if path.exists() else None


def solve(binary: Path, arguments: list[str]) -> str:
    say(f"pegsol {shlex.join(arguments)}")
    command = [str(binary), *arguments, "--out", str(FOLDER / "job"), "--format", "json"]
    ran = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if ran.returncode not in (0, IMPOSSIBLE, STOPPED_AT_A_LIMIT):
        raise Failure(f"pegsol exited {ran.returncode}; the same command carries on")
    return ran.stdout


def compute(binary: Path, problem: Json) -> None:
    printed = solve(binary, arguments_of(problem))
    new, old = bounds([json.loads(printed)]), bounds([load(problem) or {}])
    if new and (not old or (new[0] >= old[0] and new[1] <= old[1])):
        (FOLDER / f"{problem['name']}.json").write_text(printed, encoding="utf-8")
    if problem in MINIMA and (result := load(problem)):
        board, limits = board_of(problem), ["--max-moves", str(result["moves"] - 1), "--time-limit", problem["time"]]
        lines = [solve(binary, ["solve", board, "--vacant", start, *limits]) for start in solvable_starts(board)]
        (FOLDER / f"{board}-minimum.jsonl").write_text("".join(lines), encoding="utf-8")


def board_of(problem: Json) -> str:
    return str(problem["position"].split()[0])


def solvable_starts(triangle: str) -> list[str]:
    """Those of the atlas, up to symmetry. Images are as far from the three sides."""
    starts = json.loads((FOLDER.parent / triangle / "analysis.json").read_bytes())["starts"]
    rows, distinct = int(starts[-1]["vacant"][0][1:]), dict[tuple[int, ...], str]()
    for hole in (start["vacant"][0] for start in starts if start["fewest_pegs"] == 1):
        column, row = ord(hole[0]) - ord("a"), int(hole[1:])
        distinct.setdefault(tuple(sorted([column, row - 1 - column, rows - row])), hole)
    return list(distinct.values())


def refuted_starts(board: str, moves: int) -> list[str]:
    """The starts that are proved to need so many moves."""
    results = map(json.loads, (FOLDER / f"{board}-minimum.jsonl").read_bytes().splitlines())
    refuted = (each for each in results if (each["verdict"], each["max_moves"]) == ("impossible", moves - 1))
    return [hole for each in refuted for hole in each["board"]["holes"] if hole not in each["pegs"]]


def readme() -> str:
    results = [(problem, result) for problem in PROBLEMS if (result := load(problem))]
    rows = [
        [
            f"[{problem['name']}]({problem['name']}.json)",
            shown_bounds([result]),
            problem["published"],
            problem.get("claimed", "–"),
            f"`pegsol {shlex.join(arguments_of(problem))}`",
        ]
        for problem, result in results
    ]
    columns = {"Problem": "---", "pegsol": "--:", "Published": "--:", "Claimed": "--:", "Command": "---"}
    solutions = [
        f"- **{problem['name']}**, {result['moves']} moves: `{result['solution']}`\n" for problem, result in results
    ]
    best = [(board_of(problem), result["moves"]) for problem, result in results if problem in MINIMA]
    minima = table(
        {"Board": "---", "Fewest moves": "--:", "Starts that are proved to need as many": "---"},
        [[board, str(moves), ", ".join(refuted_starts(board, moves))] for board, moves in best],
    )
    parts = [INTRODUCTION, table(columns, rows), MINIMA_INTRODUCTION, minima, "## Solutions\n", "".join(solutions)]
    return "\n".join(parts)


def faults(binary: Path) -> Iterator[str]:
    for problem in PROBLEMS:
        if result := load(problem):
            replay = [str(binary), "verify", *problem["position"].split(), "--moves", result["solution"]]
            if subprocess.run(replay, stdout=subprocess.DEVNULL, check=False).returncode != 0:
                yield f"{problem['name']}: its solution does not win"
            moves = bounds([result])
            if not moves or moves[1] != len(result["solution"].split(",")):
                yield f"{problem['name']}: its upper bound is not the length of its solution"
            board = board_of(problem)
            if problem in MINIMA and refuted_starts(board, result["moves"]) != solvable_starts(board):
                yield f"{problem['name']}: some start of {board} may take fewer moves"
    if (FOLDER / "README.md").read_text(encoding="utf-8") != readme():
        yield f"{FOLDER / 'README.md'} is out of date; run scripts/records.py --index-only"


def main() -> None:
    by_name = {problem["name"]: problem for problem in PROBLEMS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these of: {', '.join(by_name)}")
    parser.add_argument("--binary", help="the pegsol to run (default: build a release)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--index-only", action="store_true", help="compute nothing: rewrite README.md")
    mode.add_argument("--check", action="store_true", help="write nothing: replay every solution")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in by_name]:
        parser.error(f"there is no problem {unknown[0]!r}; choose from {', '.join(by_name)}")
    if options.check:
        if found := list(faults(find_binary(options.binary))):
            raise Failure("\n".join(found))
        return
    if not options.index_only:
        binary = find_binary(options.binary)
        for name in options.names or by_name:
            compute(binary, by_name[name])
    (FOLDER / "README.md").write_text(readme(), encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Interrupted; the same command carries on.")
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
