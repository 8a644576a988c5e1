"""Compute the surveys in results/surveys, and write their page. Needs Python 3.11 and nauty."""

import argparse
import csv
import io
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "results" / "surveys"
TOTALS = ["boards", "solvable", "freely_solvable"]
HEADER = ",".join(["vertices", *TOTALS]) + "\n"
STOPPED_AT_A_LIMIT = 3
COMPLEMENTS = "--finish start --format csv"


@dataclass(frozen=True)
class Census:
    """The totals of a family of graphs, for each number of vertices."""

    name: str
    title: str
    generator: str
    vertices: range
    # `--check` computes the rows up to this many vertices again, which takes seconds.
    checked: int

    def command(self, vertices: object) -> str:
        return f"{self.generator} {vertices} | pegsol survey - --finish any --totals"


CENSUSES = [
    Census("connected-graphs", "Connected graphs", "nauty-geng -cq", range(2, 11), 8),
    Census("trees", "Trees", "nauty-gentreeg -q", range(2, 19), 13),
]


def is_first_image(arms: tuple[int, ...]) -> bool:
    """Whether a cross stands for those that are its rotations and reflections."""
    return arms == max(turned[at:] + turned[:at] for turned in (arms, arms[::-1]) for at in range(4))


CROSSES = [
    f"cross:{','.join(map(str, arms))}" for arms in itertools.product(range(4), repeat=4) if is_first_image(arms)
]
RECTANGLES = [f"{width}x{height}" for width in range(1, 9) for height in range(1, width + 1)]
FAMILIES = {"crosses": CROSSES, "rectangles": RECTANGLES}
# `--check` computes the boards of up to this many holes again.
CHECKED_HOLES = 30

INTRODUCTION = """# Surveys

`scripts/surveys.py` computes these [surveys](../../docs/surveys.md) and writes this page. Each table is also a CSV file
in this folder. The script goes on from what is here, so delete a file, and `job/`, to compute it anew. Every board starts
with one hole empty.

A graph is solvable if some start can reach one peg, and freely solvable if every start can. The graphs come from Brendan
McKay and Adolfo Piperno's nauty, one of each isomorphism class. The counts of trees with 4 to 12 vertices agree with
krishnatheaverage/peg-solitaire-atlas, which says that the published census of all graphs stops at 7 vertices.
"""


def shell(command: str, binary: Path, codes: tuple[int, ...] = (0,)) -> str:
    script = f'set -o pipefail; pegsol() {{ "$PEGSOL" "$@"; }}; {command}'
    environment = os.environ | {"PEGSOL": str(binary)}
    ran = subprocess.run(["bash", "-c", script], env=environment, stdout=subprocess.PIPE, text=True, check=False)
    if ran.returncode not in codes:
        raise subprocess.CalledProcessError(ran.returncode, command)
    return ran.stdout


def census_line(census: Census, vertices: int, binary: Path) -> str:
    totals = json.loads(shell(f"{census.command(vertices)} --format json", binary))
    return ",".join([str(vertices), *(str(totals[key]) for key in TOTALS)]) + "\n"


def read(name: str) -> str:
    return (FOLDER / f"{name}.csv").read_text("utf-8")


def rows_of(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


def table(titles: dict[str, str], rows: list[dict[str, str]]) -> str:
    def cell(text: str) -> str:
        return f"{int(text):,}" if text.isdigit() else text

    rules = ["---" if key == "name" else "--:" for key in titles]
    lines = [list(titles.values()), rules, *([cell(row[key]) for key in titles] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def page() -> str:
    parts = [INTRODUCTION]
    for census in CENSUSES:
        titles = dict(zip(["vertices", *TOTALS], ["Vertices", "Graphs", "Solvable", "Freely solvable"], strict=True))
        parts += [f"## {census.title}\n", f"```sh\n{census.command('N')}\n```\n"]
        rows = rows_of(read(census.name))
        parts.append(table(titles, rows))
        parts += [f"Not computed: {vertices} vertices.\n" for vertices in census.vertices[len(rows) :]]
    parts.append(
        "## Complement problems\n\n"
        "A complement problem ends with one peg in the hole that was empty at first. Each board stands for its rotations\n"
        "and reflections, so these are all 256 crosses with arms of 0 to 3, and all 64 rectangles up to 8×8.\n"
        "The fewest pegs are the best result from any start, in any holes. `cross:3,3,3,3` is Wiegleb's board, for which\n"
        "[the atlas](../wiegleb/report.md) has every pair.\n"
    )
    for name, boards in FAMILIES.items():
        lines = [" ".join(boards[at : at + 7]) for at in range(0, len(boards), 7)]
        command = " \\\n    ".join([f"pegsol survey {COMPLEMENTS}", *lines])
        rows = rows_of(read(name))
        for row in rows:
            row["fewest_pegs"] = ("" if row["fewest_pegs_proved"] == "true" else "≤ ") + row["fewest_pegs"]
            if row["unknown"] != "0":
                row["solvable_complements"] += f", and {row['unknown']} unknown"
        keys = ["name", "holes", "solvable_complements", "fewest_pegs"]
        titles = dict(zip(keys, ["Board", "Holes", "Solvable complements", "Fewest pegs"], strict=True))
        parts += [f"### {name.title()}\n", f"```sh\n{command}\n```\n", table(titles, rows)]
    return "\n".join(parts)


def compute(name: str, binary: Path, time_limit: str | None) -> None:
    """Goes on from what is there: a census from its CSV file, and a family from its folder."""
    path = FOLDER / f"{name}.csv"
    if name in FAMILIES:
        flags = shlex.join(["--out", str(FOLDER / "job" / name), *(["--time-limit", time_limit] if time_limit else [])])
        command = f"pegsol survey {COMPLEMENTS} {' '.join(FAMILIES[name])} {flags}"
        path.write_text(shell(command, binary, codes=(0, STOPPED_AT_A_LIMIT)), "utf-8")
        return
    census = next(census for census in CENSUSES if census.name == name)
    if not path.exists():
        path.write_text(HEADER, "utf-8")
    for vertices in census.vertices[len(rows_of(read(name))) :]:
        path.write_text(read(name) + census_line(census, vertices, binary), "utf-8")


def faults(binary: Path) -> list[str]:
    found = [] if (FOLDER / "README.md").read_text("utf-8") == page() else ["README.md"]
    for census in CENSUSES:
        lines = (census_line(census, vertices, binary) for vertices in census.vertices if vertices <= census.checked)
        if not read(census.name).startswith(HEADER + "".join(lines)):
            found.append(f"{census.name}.csv")
    for name, boards in FAMILIES.items():
        stored = rows_of(read(name))
        small = [row for row in stored if int(row["holes"]) <= CHECKED_HOLES]
        again = rows_of(shell(f"pegsol survey {COMPLEMENTS} {' '.join(row['name'] for row in small)}", binary))
        if again != small or [row["name"] for row in stored] != boards:
            found.append(f"{name}.csv")
    return found


def main() -> None:
    names = [*(census.name for census in CENSUSES), *FAMILIES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(names)} (default: all)")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/pegsol", help="the pegsol to run")
    parser.add_argument("--time-limit", metavar="DURATION", help="for each family of boards (default: none)")
    parser.add_argument("--check", action="store_true", help="compute the small boards again, and change nothing")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in names]:
        parser.error(f"there is no survey {unknown[0]!r}; choose from {', '.join(names)}")
    if not shutil.which("nauty-geng"):
        parser.error("nauty-geng is not on PATH; on Debian, install the package nauty")
    if not options.check:
        FOLDER.mkdir(exist_ok=True)
        for name in options.names or names:
            compute(name, options.binary.resolve(), options.time_limit)
        if all((FOLDER / f"{name}.csv").exists() for name in names):
            (FOLDER / "README.md").write_text(page(), "utf-8")
    elif stale := faults(options.binary.resolve()):
        sys.exit(f"error: {', '.join(stale)} in {FOLDER} is not what this script computes; run it again")
    else:
        print("The surveys' small boards give the same rows again.")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
