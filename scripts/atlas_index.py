"""The atlas's README: headline figures, and their comparison with published.toml."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

AGREES, DIFFERS, NOT_REACHED = "agrees", "**differs**", "not reached"

INTRODUCTION = """\
# Atlas

Exhaustive analyses of the classic boards. Each folder has the `analysis.json` that pegsol wrote and its `report.md`,
which defines the terms and gives the command. `scripts/atlas.py` generates all of it, this page included, and adds an
interactive `report.html` to each folder; `scripts/atlas.py --index-only` does that without computing.

A pair is a start and a finish, and distinct means up to the board's symmetries. A figure marked ≥ or ≤ leaves out
what a run did not reach, and – was not measured. [records/](records/README.md) has the fewest moves of single problems on
larger boards, [surveys/](surveys/README.md) a row each for graphs, trees, crosses and rectangles, and
[finds/](finds/README.md) symmetric puzzles, shortest solutions and unsolvable graphs.
"""

RECHECKED = """\
## What has been rechecked

`pegsol verify` replays every solution, and rechecks every class and pagoda. These are the other claims that
[the separate checker](../docs/checking.md) has confirmed, of those that it takes. `scripts/atlas.py --recheck` runs it.
"""
CLAIMS = {"exhaustions": "Proofs by exhaustion", "bounds": "Lower bounds on moves", "counts": "Counts"}

COMPARISON = """\
## Comparison with published values

The script compared each row with the value in [published.toml](../scripts/published.toml). No other figure was checked
against a publication, and none is claimed as new: most were not found in the sources consulted, but Bill Butler's
solution counts for the French and diamond boards and George Bell's catalogues of shortest solutions were not consulted.
"""


@dataclass(frozen=True)
class Comparison:
    """One published figure beside ours."""

    atlas: str
    what: str
    published: str
    source: str
    result: str


def pairs(analysis: Json) -> Iterator[Json]:
    for start in analysis["starts"]:
        yield from start["finishes"]


def open_pairs(analysis: Json) -> list[Json]:
    """The pairs that are not impossible."""
    return [pair for pair in pairs(analysis) if pair["verdict"] != "impossible"]


def bounds(entries: list[Json]) -> tuple[int, int] | None:
    """The bounds on the fewest moves of any of these pairs or results, if some solution was measured."""
    at_most = [moves for entry in entries if (moves := entry.get("shortest") or entry.get("shortest_at_most"))]
    at_least = [entry.get("shortest") or entry.get("shortest_at_least", 1) for entry in entries]
    return (min(at_least), min(at_most)) if at_most else None


def shown_bounds(entries: list[Json]) -> str:
    match bounds(entries):
        case None:
            return "unknown" if any("shortest" in entry for entry in entries) else "–"
        case (1, at_most):
            return f"≤ {at_most}"
        case (at_least, at_most):
            return str(at_most) if at_least == at_most else f"{at_least} to {at_most}"


def board_figure(analysis: Json, figure: Json) -> object:
    field = figure["field"]
    if field == "fewest_moves":
        at_least, at_most = bounds(open_pairs(analysis)) or (1, None)
        # Bounds that leave out the published value disagree with it, though they have not met.
        undecided = at_least != at_most and at_least <= figure["value"] <= (at_most or figure["value"])
        return None if undecided else at_most
    if field in analysis["summary"]:
        value = analysis["summary"][field]
        # With unknown pairs the total may yet grow, so falling short is no disagreement.
        return None if analysis["summary"].get("unknown_pairs") and value < figure["value"] else value
    if field == "longest_finishing_sweep":
        sweeps = [pair.get("finishing_sweep") for pair in open_pairs(analysis)]
        return None if None in sweeps else max(filter(None, sweeps))
    assert field == "range_of_moves", field
    moves = [pair.get("shortest") for pair in open_pairs(analysis)]
    known = [count for count in moves if count is not None]
    if not known or len(known) < len(moves):
        return None
    return [min(known), max(known)]


def our_figure(analysis: Json, figure: Json) -> object:
    """What the analysis has for a published figure, or None if it does not know."""
    if "start" not in figure:
        return board_figure(analysis, figure)
    entry: Json = next((start for start in analysis["starts"] if start["vacant"] == [figure["start"]]), {})
    if "finish" in figure:
        entry = next((pair for pair in entry.get("finishes", []) if pair["hole"] == figure["finish"]), {})
    match figure["field"]:
        case "positions" | "distinct" as column:
            levels = entry.get("levels")
            return None if levels is None else [level[column] for level in levels]
        case "sequences":
            return [row["sequences"] for row in entry.get("endings") or []][: len(figure["value"])] or None
        case "jumps_until_stuck":
            stuck = entry.get("most_pegs_stuck")
            return None if stuck is None else len(analysis["board"]["holes"]) - 1 - stuck
        case "solutions_to_any_finish":
            counts = [pair.get("solutions") for pair in entry.get("finishes", [{}])]
            return None if None in counts else str(sum(map(int, counts)))
        case field:
            return None if entry.get(field) == "unknown" else entry.get(field)


def shown(value: object) -> str:
    match value:
        case [int(least), int(most)]:
            return f"{least} to {most}"
        case list(levels):
            return f"{len(levels)} levels"
        case _:
            return f"{int(str(value)):,}" if str(value).isdigit() else str(value)


def published() -> list[Json]:
    figures: list[Json] = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))["figure"]
    return figures


def compare(analyses: dict[str, Json]) -> list[Comparison]:
    """Every published figure of these analyses, in their order."""
    figures = published()
    comparisons = []
    for name, analysis in analyses.items():
        for figure in (figure for figure in figures if figure["atlas"] == name):
            ours = our_figure(analysis, figure)
            result = NOT_REACHED if ours is None else AGREES if ours == figure["value"] else DIFFERS
            comparisons.append(Comparison(name, figure["what"], shown(figure["value"]), figure["source"], result))
    return comparisons


def greatest(entries: list[Json], field: str) -> str:
    """The greatest value of a field, marked as a bound if some entries lack it."""
    known = [int(entry[field]) for entry in entries if entry.get(field) is not None]
    if not known:
        return "unknown" if any(field in entry for entry in entries) else "–"
    return f"{'' if len(known) == len(entries) else '≥ '}{max(known):,}"


def board_row(name: str, analysis: Json, results: list[str]) -> list[str]:
    summary = analysis["summary"]
    unknown = summary.get("unknown_pairs", 0)
    state = "complete" if analysis["complete"] else "some measures unknown"
    tally = [f"{result}: {results.count(result)}" for result in (AGREES, DIFFERS, NOT_REACHED) if result in results]
    return [
        f"[{name}]({name}/report.md)",
        str(len(analysis["board"]["holes"])),
        f"{summary['solvable_starts']} of {len(analysis['starts'])}",
        f"{'≥ ' if unknown else ''}{summary['distinct_solvable_pairs']}",
        shown_bounds(open_pairs(analysis)),
        greatest(analysis["starts"], "reachable"),
        greatest(open_pairs(analysis), "solutions"),
        f"unknown pairs: {unknown}" if unknown else state,
        ", ".join(tally) or "not found in the sources consulted",
    ]


def table(columns: dict[str, str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [list(columns), list(columns.values()), *rows])


def english_games(analysis: Json) -> list[str]:
    """The section on the games from the English centre, if they were counted."""
    start: Json = next((start for start in analysis.get("starts", []) if start["vacant"] == ["d4"]), {})
    if not start.get("endings"):
        return []
    theirs = {figure["field"]: figure["value"] for figure in published() if figure["atlas"] == "english"}
    games, wins = int(start["games"]), int(start["endings"][-1]["games"])
    verdict = {games: "counts each win once", games + wins: "counts each win twice"}.get(
        int(theirs["games"]), "differs"
    )
    rows = [[str(jumps), shown(row["sequences"])] for jumps, row in enumerate(start["endings"])]
    text = f"""\
## Games from the English centre

There are {games:,} games, and {wins:,} of them leave one peg.
Bill Butler's total for this board {verdict}. These are the numbers of jump sequences that OEIS A350561 lacks:
"""
    return [text, table({"Jumps": "--:", "Sequences": "--:"}, rows[len(theirs["sequences"]) :])]


def recheck_row(name: str, recheck: Json) -> list[str]:
    totals = {kind: recheck["rechecked"][kind] + recheck["unchecked"][kind] for kind in CLAIMS}
    counts = [f"{recheck['rechecked'][kind]:,} of {total:,}" if total else "–" for kind, total in totals.items()]
    return [name, *counts, recheck.get("limit") or "–"]


def readme(analyses: dict[str, Json], rechecks: dict[str, Json], missing: list[str]) -> str:
    comparisons = compare(analyses)
    numbers = [
        "Holes",
        "Solvable starts",
        "Distinct solvable pairs",
        "Fewest moves",
        "Most reachable",
        "Most solutions",
    ]
    boards = table(
        {"Board": "---", **dict.fromkeys(numbers, "--:"), "State": "---", "Published values": "---"},
        [
            board_row(name, analysis, [each.result for each in comparisons if each.atlas == name])
            for name, analysis in analyses.items()
        ],
    )
    compared = table(
        {"Board": "---", "Figure": "---", "Published": "--:", "Source": "---", "pegsol": "---"},
        [[each.atlas, each.what, each.published, each.source, each.result] for each in comparisons],
    )
    rechecked = table(
        {"Board": "---", **dict.fromkeys(CLAIMS.values(), "--:"), "Stopped by": "---"},
        [recheck_row(name, recheck) for name, recheck in rechecks.items()],
    )
    not_computed = [f"Not computed: {', '.join(missing)}.\n"] if missing else []
    return "\n".join(
        [
            INTRODUCTION,
            boards,
            *not_computed,
            RECHECKED,
            rechecked,
            *english_games(analyses.get("english", {})),
            COMPARISON,
            compared,
        ]
    )
