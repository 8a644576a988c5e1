"""Time whole runs of pegsol, in turn with baseline commands, and check every answer. Needs Python 3.11 on Linux."""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import cores
import reference

ROOT = Path(__file__).resolve().parent.parent
COUNTS = "--measure reachable,winning,solutions"
CENSUS = f"{COUNTS},shortest"
CENTRAL = "analyze english --start d4 --finish d4 --measure"
GRAPH_CENSUS = "survey --finish any --totals"
ENGLISH = ["##...##"] * 2 + ["......."] * 3 + ["##...##"] * 2

# Checks read the output from a file, because a child's peak memory is never less than this script's.
Check = Callable[[IO[str]], bool]


def distinct_pairs(count: int) -> Check:
    return lambda output: bool(json.load(output)["summary"]["distinct_solvable_pairs"] == count)


def reference_figures(count: int) -> Check:
    return lambda output: [agrees for _, agrees in reference.compare(json.load(output))] == [True] * count


def fields(**expected: object) -> Check:
    return lambda output: expected.items() <= json.load(output).items()


def says(text: str) -> Check:
    return lambda output: text in output.read()


def decided_levels(count: int) -> Check:
    """A pack of random levels has no known answers, but each must be decided, and its solution is replayed."""
    return lambda output: (
        [json.loads(line)["verdict"] in ("solvable", "impossible") for line in output] == [True] * count
    )


def lines(count: int) -> Check:
    return lambda output: sum(1 for _ in output) == count


def all_but(side: int, pegs: str) -> str:
    """The holes of a square board that have none of these pegs."""
    holes = (f"{chr(ord('a') + column)}{row + 1}" for row in range(side) for column in range(side))
    return ",".join(hole for hole in holes if hole not in pegs.split())


@dataclass(frozen=True)
class Case:
    arguments: str
    check: Check
    # The number of random English levels to give it as a file.
    levels: int = 0
    # If not 0, each level is made by unmaking jumps from the centre until it has this many pegs.
    played_pegs: int = 0
    # A command whose output to give it as a file.
    generator: str = ""
    slow: bool = False
    # The exit codes that are right. 1 is pegsol's "impossible", and 3 a limit.
    codes: tuple[int, ...] = (0, 1)


CASES = {
    "english-verdicts": Case("analyze english", distinct_pairs(21)),
    "french-verdicts": Case("analyze french", distinct_pairs(10)),
    "triangle36-verdicts": Case("analyze triangle36", distinct_pairs(80)),
    "search": Case("", lambda output: output.read().strip() == "23475688"),
    "central-winning": Case(f"{CENTRAL} winning", reference_figures(1)),
    "central-solutions": Case(f"{CENTRAL} solutions", reference_figures(1)),
    "english-census": Case(f"analyze english {CENSUS}", reference_figures(84)),
    "centre-solutions": Case("analyze english --start d4 --measure solutions", reference_figures(2)),
    "centre-games": Case("analyze english --start d4 --measure games", says('"577116156815309849672"')),
    "english-sweeps": Case("analyze english --measure sweeps", fields(complete=True), slow=True),
    "french-census": Case(f"analyze french {CENSUS}", reference_figures(8), slow=True),
    "triangle28-census": Case(f"analyze triangle28 {CENSUS}", distinct_pairs(27), slow=True),
    "6x6-census": Case(f"analyze 6x6 {CENSUS}", fields(complete=True), slow=True),
    "diamond41-census": Case(f"analyze diamond41 {CENSUS} --memory 8GiB", reference_figures(4), slow=True),
    "puzzle": Case("solve 9x9 --pegs d3,e3,f3,d4,e4,f4,d5,e5,f5,d6,f6,e7 --shortest", fields(verdict="solvable")),
    "hint": Case("hint english --vacant d1,d2,d4,d6 --goal d4", lambda output: "unknown" not in output.read()),
    "tiny-game": Case(f"analyze 11x11 --grid diagonal --start {all_but(11, 'e5 f5 e6 g7')}", fields(complete=True)),
    "6x6-moves": Case("solve 6x6 --vacant a1 --goal a1 --shortest", fields(shortest=16), slow=True),
    "diagonal-moves": Case("solve english --grid diagonal --goal d4 --shortest", fields(shortest=15), slow=True),
    "triangle36-moves": Case("solve triangle36 --vacant a7 --goal a7 --shortest", fields(shortest=13), slow=True),
    "english-moves": Case("analyze english --measure shortest", reference_figures(21), slow=True),
    "french-moves": Case("analyze french --measure shortest", reference_figures(2), slow=True),
    "english-counts": Case(f"analyze english {COUNTS}", reference_figures(63), slow=True),
    "triangle28-counts": Case(f"analyze triangle28 {COUNTS}", distinct_pairs(27), slow=True),
    "french-counts": Case(f"analyze french {COUNTS}", distinct_pairs(10), slow=True),
    "9x9-moves": Case(
        "solve 9x9 --goal e5 --shortest --time-limit 1m", fields(verdict="solvable"), slow=True, codes=(3,)
    ),
    "hexagon37-moves": Case("analyze hexagon37 --measure shortest", distinct_pairs(26), slow=True, codes=(0, 3)),
    "cross-verdicts": Case("analyze cross:3,3,3,1", fields(complete=True), slow=True),
    "centre-reachable": Case("analyze english --start d4 --measure reachable", says('"187636299"')),
    "symmetric-puzzles": Case("puzzles --goal d4 --symmetries 2 --totals", fields(puzzles="42158")),
    "first-jump-puzzles": Case("puzzles --goal d4 --unique first-jump --totals", fields(puzzles="45651")),
    "unique-puzzles": Case("puzzles --size 10-16 --unique solution --count 100", lines(100)),
    "central-unordered": Case("solve --goal d4 --measure unordered", fields(unordered_solutions="12752"), slow=True),
    "graphs": Case(GRAPH_CENSUS, fields(boards=261_080, unknown=0), generator="nauty-geng -cq 9", slow=True),
    "many-graphs": Case(GRAPH_CENSUS, fields(boards=11_716_571, unknown=0), generator="nauty-geng -cq 10", slow=True),
    "pack": Case("solve", decided_levels(10_000), levels=10_000),
    "counted-pack": Case("solve --measure solutions", decided_levels(1000), levels=1000, played_pegs=15, slow=True),
    "large-pack": Case("solve", decided_levels(100_000), levels=100_000, slow=True),
    "stopped-pack": Case("solve --time-limit 1s", lines(100_000), levels=100_000, slow=True, codes=(1, 3)),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    busy_seconds: float


def played_level(generator: random.Random, holes: list[int], count: int) -> set[int]:
    """Pegs that can be played down to the centre. Holes are places in the picture's text, which has 8 to a row."""
    lines = [(to + 2 * step, to + step, to) for to in holes for step in (-8, -1, 1, 8)]
    lines = [line for line in lines if set(line) <= set(holes)]
    pegs: set[int] = set()
    while len(pegs) < count:
        undone = [line for line in lines if pegs & set(line) == {line[2]}]
        pegs = pegs ^ set(generator.choice(undone)) if undone else {holes[len(holes) // 2]}
    return pegs


def write_pack(path: Path, case: Case) -> None:
    generator = random.Random(case.levels)
    picture = "\n".join(ENGLISH) + "\n\n"
    holes = [at for at, cell in enumerate(picture) if cell == "."]
    with path.open("w", encoding="utf-8") as file:
        for _ in range(case.levels):
            if case.played_pegs:
                pegs = played_level(generator, holes, case.played_pegs)
            else:
                pegs = set(generator.sample(holes, generator.randint(2, 16)))
            file.write("".join("o" if at in pegs else cell for at, cell in enumerate(picture)))


def run(command: list[str], case: Case | None) -> Run:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        began = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        seconds = time.perf_counter() - began
        output.seek(0)
        if os.waitstatus_to_exitcode(status) not in (case.codes if case else (0,)) or (case and not case.check(output)):
            sys.exit(f"error: {shlex.join(command)} failed or gave a wrong answer")
    return Run(seconds, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)


def report(name: str, runs: list[Run], ours: list[Run]) -> None:
    median, own = (statistics.median(each.seconds for each in timed) for timed in (runs, ours))
    ratio = "" if runs is ours else f"  ours / this = {own / median:.3f}"
    peak, busy = max(each.peak_bytes for each in runs), statistics.median(it.busy_seconds / it.seconds for it in runs)
    print(f"{name:32.32} {median:9.3f} s {peak / 2**20:7.0f} MiB {busy:5.2f} cores{ratio}", flush=True)


def simulate(command: list[str], case: Case, count: int, record: Path) -> tuple[float, float]:
    """The seconds of a run that is planned for so many cores: really on one, and simulated on them all."""
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    seconds = run([*one_core, "env", f"PEGSOL_TASKS={record}", *command], case).seconds
    with record.open(encoding="utf-8") as lines:
        return seconds, cores.simulate(cores.read(lines, seconds), count)


def bench(name: str, options: argparse.Namespace, folder: Path) -> None:
    case = CASES[name]

    def command(build: Path, threads: int) -> list[str]:
        if name == "search":
            return [str(build / "examples" / "signature"), str(threads)]
        pack = [str(folder / "pack.txt")] if case.levels or case.generator else []
        flags = ["--format", "json", "--quiet", "--threads", str(threads)]
        return [str(build / "pegsol"), *case.arguments.split(), *pack, *flags]

    write_pack(folder / "pack.txt", case)
    if case.generator:
        with (folder / "pack.txt").open("wb") as file:
            subprocess.run(case.generator.split(), stdout=file, check=True)
    entrants: dict[str, tuple[list[str], Case | None]] = {name: (command(options.build, options.threads), case)}
    if options.scaling or options.cores:
        entrants["  on 1 thread"] = (command(options.build, 1), case)
    if options.against:
        entrants[f"  {options.against}"] = (command(options.against, options.threads), case)
    entrants |= {f"  {baseline}": (shlex.split(baseline), None) for baseline in options.baseline}
    runs: dict[str, list[Run]] = {label: [] for label in entrants}
    for _ in range(options.runs):
        for label, entrant in entrants.items():
            runs[label].append(run(*entrant))
    for label, timed in runs.items():
        report(label, timed, runs[name])
    for count in options.cores:
        simulated = [simulate(command(options.build, count), case, count, folder / "tasks") for _ in runs[name]]
        work, seconds = map(statistics.median, zip(*simulated, strict=True))
        speed_up = statistics.median(each.seconds for each in runs["  on 1 thread"]) / seconds
        # A run that ends at its time limit does more, and not sooner.
        speed_up = work / seconds if "--time-limit" in case.arguments else speed_up
        label = f"  simulated on {count} cores"
        print(f"{label:32} {seconds:9.3f} s  {speed_up:.1f} times 1 thread, from {work:.3f} s of work", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.sh", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)} (default: the quick ones)")
    parser.add_argument(
        "--baseline", action="append", default=[], metavar="COMMAND", help="time this in turn with ours"
    )
    parser.add_argument("--against", type=Path, metavar="DIR", help="time another release build in turn with ours")
    parser.add_argument("--scaling", action="store_true", help="also time each case on 1 thread")
    parser.add_argument("--cores", type=int, action="append", default=[], metavar="P", help="also simulate P cores")
    parser.add_argument("--runs", type=int, default=5, help="the median is of this many (default: 5)")
    parser.add_argument("--threads", type=int, default=2, help="(default: 2)")
    parser.add_argument("--build", type=Path, metavar="DIR", help="an existing release build (default: build one)")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]!r}; choose from {', '.join(CASES)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not options.build:
        options.build = ROOT / "target" / "release"
        build = ["cargo", "build", "--release", "--locked", "--bins", "--examples", "--target-dir", "target"]
        subprocess.run(build, cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in options.cases or [name for name, case in CASES.items() if not case.slow]:
            bench(name, options, Path(folder))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
