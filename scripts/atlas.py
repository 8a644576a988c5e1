#!/usr/bin/env python3
"""Regenerate results/, the atlas of the classic boards, or check it. Needs Python 3.11.

Stop it at any time: the same command carries on. A board goes on from its analysis.json, even in a fresh clone.
"""

import argparse
import hashlib
import json
import shlex
import shutil
import signal
import subprocess
import sys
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
# pegsol's exit codes.
STOPPED_AT_A_LIMIT, INTERRUPTED = 3, 130


@dataclass(frozen=True)
class Run:
    """One `pegsol analyze` into a board's folder."""

    flags: str = ""
    # Whether it gets --time-limit, because it would not end in a night.
    timed: bool = False
    # Whether --check recomputes it.
    quick: bool = False


# Against the clock, the cheap measures go first.
IN_STAGES = [Run(), Run("--measure shortest", timed=True), Run("--measure reachable,winning,levels", timed=True)]
ENTRIES = {
    "english": [Run(f"--measure {EVERYTHING}", quick=True)],
    "french": [Run(f"--measure {EVERYTHING}")],
    "triangle15": [Run(f"--measure {EVERYTHING}", quick=True)],
    "triangle21": [Run(f"--measure {EVERYTHING}", quick=True)],
    "triangle28": [Run(f"--measure {EVERYTHING}")],
    "triangle36": [
        *IN_STAGES,
        Run("--start c5 --finish a1 --measure sweeps", quick=True),
        Run(f"--measure {ALL}", timed=True),
    ],
    "triangle45": [Run(quick=True)],
    "triangle55": [Run(quick=True)],
    "english-diagonal": [Run(quick=True)],
    "6x6": [Run(f"--measure {ALL}")],
    "asymmetric": [Run(f"--measure {ALL}")],
    "hexagon37": [*IN_STAGES, Run(f"--measure {ALL}", timed=True)],
    "diamond41": [Run("--memory 8GiB --measure reachable,winning,solutions,shortest")],
    "wiegleb": [
        Run(),
        Run("--start e5 --finish e5 --measure winning,levels,solutions,shortest"),
        Run("--start e5 --finish e2 --measure winning,solutions,shortest"),
        Run("--measure shortest", timed=True),
    ],
}
# The boards whose every claim --check hands to the checker.
RECHECKED_IN_CI = ("triangle15", "triangle21", "triangle28")
# The boards whose folder does not have their built-in name.
BOARDS = {"english-diagonal": "english --grid diagonal"}


def analyze(name: str, run: Run) -> list[str]:
    return ["analyze", *BOARDS.get(name, name).split(), *run.flags.split()]


class Failure(Exception):
    """Something that the user must put right."""


@dataclass(frozen=True)
class Atlas:
    binary: Path
    results: Path

    def output(self, *arguments: str | Path, given: str | None = None, codes: tuple[int, ...] = (0,)) -> str:
        command = [self.binary, *arguments]
        ran = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=False)
        if ran.returncode not in codes:
            words = shlex.join(map(str, arguments))
            raise Failure(f"pegsol {words} exited {ran.returncode}:\n{ran.stderr or ran.stdout}".rstrip())
        return ran.stdout

    def load(self, name: str) -> Json | None:
        path = self.results / name / "analysis.json"
        try:
            analysis: Json = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise Failure(f"{path} is damaged ({error}); recompute it with --force {name}") from error
        return analysis

    def analyses(self) -> dict[str, Json]:
        return {name: analysis for name in ENTRIES if (analysis := self.load(name))}

    def rechecks(self) -> dict[str, Json]:
        paths = {name: self.results / name / "rechecked.json" for name in ENTRIES}
        return {name: json.loads(path.read_bytes()) for name, path in paths.items() if path.exists()}

    def recheck(self, name: str, time_limit: str) -> Json:
        """What the checker reaches in that time, with a hash of the analysis. A false claim is a failure."""
        path = self.results / name / "analysis.json"
        flags = ["--deep", "--time-limit", time_limit, "--format=json"]
        audit = json.loads(self.output("verify", path, *flags, codes=(0, STOPPED_AT_A_LIMIT)))
        return {"sha256": self.digest(name), **{key: audit.get(key) for key in ("rechecked", "unchecked", "limit")}}

    def digest(self, name: str) -> str:
        return hashlib.sha256((self.results / name / "analysis.json").read_bytes()).hexdigest()

    def readme(self) -> str:
        analyses = self.analyses()
        return atlas_index.readme(analyses, self.rechecks(), [name for name in ENTRIES if name not in analyses])

    def compute(self, name: str, time_limit: str, *, force: bool) -> None:
        folder = self.results / name
        if force:
            shutil.rmtree(folder / "job", ignore_errors=True)
            (folder / "analysis.json").unlink(missing_ok=True)
        for run in ENTRIES[name]:
            arguments = [
                *analyze(name, run),
                *(["--time-limit", time_limit] if run.timed else []),
                "--out",
                str(folder),
            ]
            if self.is_done(name, run):
                continue
            say(f"{name}: pegsol {shlex.join(arguments)}")
            code = run_to_its_end([str(self.binary), *arguments])
            if code == INTERRUPTED:
                raise KeyboardInterrupt
            if code not in (0, STOPPED_AT_A_LIMIT):
                raise Failure(f"{name}: pegsol exited {code}; the same command carries on")

    def is_done(self, name: str, run: Run) -> bool:
        left = json.loads(self.output(*analyze(name, run), "--out", self.results / name, "--dry-run", "--format=json"))
        return self.load(name) is not None and left["verdicts"] + left["censuses"] == 0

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

    def faults(self, names: list[str]) -> Iterator[str]:
        """Everything that is wrong with the atlas, recomputing the quick runs of these boards."""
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
        quick = [(name, run) for name in names if name in analyses for run in ENTRIES[name] if run.quick]
        for name, run in quick:
            try:
                # A merge refuses analyses that differ in any verdict or figure.
                self.output("merge", self.results / name, "-", given=self.output(*analyze(name, run), "--format=json"))
                say(f"{name}: recomputed")
            except Failure as failure:
                yield str(failure)
        yield from self.disagreements()
        for name, recheck in self.rechecks().items():
            again = name in names and name in RECHECKED_IN_CI
            if recheck["sha256"] != self.digest(name) or (again and recheck != self.recheck(name, "1h")):
                yield f"{name}: rechecked.json is out of date; run scripts/atlas.py --recheck {name}"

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


def parse_arguments() -> argparse.Namespace:
    names = list(ENTRIES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these of: {', '.join(names)}")
    parser.add_argument("--binary", help="the pegsol to run (default: build a release)")
    parser.add_argument("--results", type=Path, default=ROOT / "results", help="the atlas (default: results/)")
    parser.add_argument("--time-limit", default="30m", help="for each run that would not end in a night (default: 30m)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--force", action="store_true", help="discard the boards' analyses and jobs, and start again")
    mode.add_argument("--index-only", action="store_true", help="compute nothing: rewrite the reports and README.md")
    mode.add_argument("--recheck", action="store_true", help="compute nothing: run verify --deep for --time-limit each")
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
    names = arguments.names or list(ENTRIES)
    if arguments.check:
        faults = atlas.faults(names)
    else:
        atlas.results.mkdir(parents=True, exist_ok=True)
        for name in names:
            if arguments.recheck:
                recheck = json.dumps(atlas.recheck(name, arguments.time_limit))
                (atlas.results / name / "rechecked.json").write_text(recheck + "\n", encoding="utf-8")
            elif not arguments.index_only:
                atlas.compute(name, arguments.time_limit, force=arguments.force)
            if atlas.load(name):
                atlas.write_reports(name)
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
