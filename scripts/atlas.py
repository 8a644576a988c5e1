#!/usr/bin/env python3
"""Regenerate results/, the atlas of the classic boards, or check it. Needs Python 3.11.

Stop it at any time: the same command carries on. A board is skipped once it is complete or has had its time.
"""

import argparse
import itertools
import json
import math
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import atlas_index
import reference
from atlas_index import Json

ROOT = Path(__file__).resolve().parent.parent
MAX_BYTES = 10_000_000
ALL = "reachable,winning,solutions,shortest,odds,levels"
EVERYTHING = f"{ALL},games,sweeps"
VERDICTS = ""
# The fields in which two runs may differ.
CHOSEN_FREELY = {"run", "reason", "pagoda", "solution", "shortest_game", "sweep_solution", "finishing_sweep_solution"}
# pegsol's exit codes.
STOPPED_AT_A_LIMIT, INTERRUPTED = 3, 130


@dataclass(frozen=True)
class Entry:
    """One folder of the atlas."""

    name: str
    measures: str
    # The arguments of `pegsol analyze`, if they are more than the name.
    arguments: str = ""
    # How many times --time-limit it gets, if it is not run to the end.
    shares: int = 0
    # Whether --check recomputes it.
    quick: bool = False

    def analyze(self, measures: str) -> list[str]:
        return ["analyze", *(self.arguments or self.name).split(), *(["--measure", measures] if measures else [])]

    def passes(self) -> list[str]:
        """The measures of each run. Against the clock, the cheap ones go first."""
        return [VERDICTS, "reachable,winning,levels", ALL] if self.shares and self.measures == ALL else [self.measures]


ENTRIES = [
    Entry("english", EVERYTHING, quick=True),
    Entry("french", ALL),
    Entry("french-games", "games,sweeps", "french"),
    Entry("triangle15", EVERYTHING, quick=True),
    Entry("triangle21", EVERYTHING, quick=True),
    Entry("triangle28", EVERYTHING),
    Entry("triangle36", ALL, shares=1),
    Entry("triangle36-a1", "winning,solutions", "triangle36 --start a1"),
    Entry("triangle36-b3", "winning,solutions", "triangle36 --start b3"),
    Entry("triangle36-moves", "shortest", "triangle36", shares=1),
    Entry("triangle36-sweep", "sweeps", "triangle36 --start c5 --finish a1", quick=True),
    Entry("triangle45", VERDICTS, quick=True),
    Entry("triangle55", VERDICTS, quick=True),
    Entry("english-diagonal", VERDICTS, "english --grid diagonal", quick=True),
    Entry("6x6", ALL, shares=1),
    Entry("asymmetric", ALL),
    Entry("hexagon37", ALL, shares=1),
    Entry("hexagon37-moves", "shortest", "hexagon37", shares=1),
    Entry("diamond41", "reachable,winning,solutions,shortest", "diamond41 --memory 8GiB"),
    Entry("wiegleb-central", "winning,levels,solutions,shortest", "wiegleb --start e5 --finish e5"),
    Entry("wiegleb-e2", "winning,solutions,shortest", "wiegleb --start e5 --finish e2"),
    Entry("wiegleb", VERDICTS, shares=2),
    Entry("wiegleb-moves", "shortest", "wiegleb", shares=1),
]


class Failure(Exception):
    """Something that the user must put right."""


@dataclass(frozen=True)
class Atlas:
    binary: Path
    results: Path

    def output(self, *arguments: str | Path) -> str:
        ran = subprocess.run([self.binary, *arguments], capture_output=True, encoding="utf-8", check=False)
        if ran.returncode != 0:
            command = shlex.join(map(str, arguments))
            raise Failure(f"pegsol {command} exited {ran.returncode}:\n{ran.stderr or ran.stdout}".rstrip())
        return ran.stdout

    def load(self, entry: Entry) -> Json | None:
        path = self.results / entry.name / "analysis.json"
        try:
            analysis: Json = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise Failure(f"{path} is damaged ({error}); recompute it with --force {entry.name}") from error
        return analysis

    def analyses(self) -> dict[str, Json]:
        return {entry.name: analysis for entry in ENTRIES if (analysis := self.load(entry))}

    def readme(self) -> str:
        analyses = self.analyses()
        return atlas_index.readme(analyses, [entry.name for entry in ENTRIES if entry.name not in analyses])

    def compute(self, entry: Entry, share: float, *, force: bool) -> None:
        folder = self.results / entry.name
        job = folder / "job"
        if force:
            shutil.rmtree(job, ignore_errors=True)
            (folder / "analysis.json").unlink(missing_ok=True)
        # The time that a board has had is kept with its job, so that a resume gets only the rest.
        clock = job / "atlas-seconds"
        spent = float(clock.read_text() or 0) if clock.exists() else 0.0
        budget = entry.shares * share
        if (analysis := self.load(entry)) and covers(analysis, entry):
            if analysis["complete"]:
                return say(f"{entry.name}: complete")
            if not job.exists():
                return say(f"{entry.name}: partial, with no job to resume; --force starts it again")
            if budget and spent >= budget:
                return say(f"{entry.name}: partial, and has had its time; a larger --time-limit carries on")
        for measures in entry.passes():
            # The last pass runs even with no time left, so that the analysis says what is unknown.
            limit = ["--time-limit", f"{max(math.ceil(budget - spent), 1)}s"] if budget else []
            arguments = [*entry.analyze(measures), *limit, "--out", str(folder)]
            say(f"{entry.name}: pegsol {shlex.join(arguments)}")
            began = time.monotonic()
            code = run_to_its_end([str(self.binary), *arguments])
            spent += time.monotonic() - began
            if budget and job.is_dir():
                clock.write_text(f"{spent:.1f}\n")
            if code == INTERRUPTED:
                raise KeyboardInterrupt
            if code not in (0, STOPPED_AT_A_LIMIT):
                raise Failure(f"{entry.name}: pegsol exited {code}; the same command carries on")

    def write_reports(self, name: str) -> None:
        for report in ("report.md", "report.html"):
            self.output("report", self.results / name, "--output", self.results / name / report)

    def disagreements(self) -> Iterator[str]:
        for each in atlas_index.compare(self.analyses()):
            if each.result == atlas_index.DIFFERS:
                yield f"{each.atlas}: {each.what} differs from the published value ({each.source})"
        for name, analysis in self.analyses().items():
            for what in (what for what, agrees in reference.compare(analysis) if not agrees):
                yield f"{name}: {what} differs from pairs.tsv"

    def faults(self, entries: list[Entry]) -> Iterator[str]:
        """Everything that is wrong with the atlas, recomputing those of `entries` that are quick."""
        files = sorted(self.results.glob("*/analysis*.json"))
        if not files:
            raise Failure(f"{self.results} has no analysis; run this script without --check")
        for file in files:
            try:
                self.output("verify", file)
                say(f"{file.parent.name}: verified")
            except Failure as failure:
                yield str(failure)
        analyses = self.analyses()
        for entry in (entry for entry in entries if entry.quick and entry.name in analyses):
            fresh = json.loads(self.output(*entry.analyze(entry.measures), "--format", "json"))
            if difference := next(differences(analyses[entry.name], fresh, entry.name), None):
                yield difference
            say(f"{entry.name}: recomputed")
        yield from self.disagreements()

        pages = {
            self.results / name / "report.md": self.output("report", self.results / name, "--format", "markdown")
            for name in analyses
        }
        for path, text in {**pages, self.results / "README.md": self.readme()}.items():
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                yield f"{path} is out of date; run scripts/atlas.py --index-only"
        committed = (path for path in self.results.rglob("*") if "job" not in path.relative_to(self.results).parts)
        size = sum(path.stat().st_size for path in committed if path.is_file() and path.suffix != ".html")
        if size >= MAX_BYTES:
            yield f"{self.results} has {size:,} bytes to commit, and the limit is {MAX_BYTES:,}"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_to_its_end(command: list[str]) -> int:
    """Run pegsol. Ctrl-C and SIGTERM reach it once, and it gets the time that it needs to save."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        signals = (signal.SIGINT, signal.SIGTERM)
        before = [signal.signal(each, lambda number, _: child.send_signal(number)) for each in signals]
        code = child.wait()
        for each, handler in zip(signals, before, strict=True):
            signal.signal(each, handler)
    return code


def covers(analysis: Json, entry: Entry) -> bool:
    """Whether the analysis was asked for all that the entry is."""
    given = dict(itertools.pairwise(entry.arguments.split()))
    starts, finish = [[given["--start"]]] if "--start" in given else "all", given.get("--finish", "all")
    wanted = set(filter(None, entry.measures.split(",")))
    return any(
        request["starts"] in (starts, "all")
        and request["finish"] in (finish, "all")
        and wanted <= set(request["measures"])
        for request in analysis["request"].get("parts") or [analysis["request"]]
    )


def differences(old: object, new: object, where: str) -> Iterator[str]:
    """Where two analyses differ in more than what runs are free to choose."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted((old.keys() | new.keys()) - CHOSEN_FREELY):
            yield from differences(old.get(key, "absent"), new.get(key, "absent"), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, both in enumerate(zip(old, new, strict=True)):
            yield from differences(*both, f"{where}[{index}]")
    elif old != new and not (
        isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, rel_tol=1e-9)
    ):
        yield f"{where} is {old!s:.80} in the atlas, but recomputes as {new!s:.80}"


def seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([smh])", text)
    if not match or not float(match[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90s, 30m or 2h")
    return float(match[1]) * {"s": 1, "m": 60, "h": 3600}[match[2]]


def parse_arguments() -> argparse.Namespace:
    names = [entry.name for entry in ENTRIES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these of: {', '.join(names)}")
    parser.add_argument("--binary", help="the pegsol to run (default: build a release)")
    parser.add_argument("--results", type=Path, default=ROOT / "results", help="the atlas (default: results/)")
    parser.add_argument(
        "--time-limit",
        type=seconds,
        default="30m",
        help="in all, for each board that is not run to the end; wiegleb gets twice this (default: 30m)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--force", action="store_true", help="discard the boards' analyses and jobs, and start again")
    mode.add_argument("--index-only", action="store_true", help="compute nothing: rewrite the reports and README.md")
    mode.add_argument("--check", action="store_true", help="write nothing: verify all, and recompute the quick boards")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in names]:
        parser.error(f"the atlas has no {unknown[0]!r}; choose from {', '.join(names)}")
    return arguments


def find_binary(given: str | None) -> Path:
    if given is None:
        build = ["cargo", "build", "--release", "--locked", "-p", "pegsol", "--message-format=json-render-diagnostics"]
        messages = subprocess.run(build, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        return Path(next(path for line in messages if (path := json.loads(line).get("executable"))))
    if found := shutil.which(given):
        return Path(found).resolve()
    raise Failure(f"--binary {given} is not a program; build one with `cargo build --release`")


def main() -> int:
    arguments = parse_arguments()
    atlas = Atlas(find_binary(arguments.binary), arguments.results)
    by_name = {entry.name: entry for entry in ENTRIES}
    entries = [by_name[name] for name in arguments.names or by_name]
    if arguments.check:
        faults = atlas.faults(entries)
    else:
        atlas.results.mkdir(parents=True, exist_ok=True)
        for entry in entries:
            if not arguments.index_only:
                atlas.compute(entry, arguments.time_limit, force=arguments.force)
            if atlas.load(entry):
                atlas.write_reports(entry.name)
            (atlas.results / "README.md").write_text(atlas.readme(), encoding="utf-8")
        faults = atlas.disagreements()
    code = 0
    for fault in faults:
        say(f"error: {fault}")
        code = 1
    return code


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        say("Interrupted; the same command carries on.")
        sys.exit(INTERRUPTED)
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        say(f"error: {error}")
        sys.exit(2)
