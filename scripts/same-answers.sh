#!/usr/bin/env bash
# Compares two analyses as pegsol wrote them, apart from what may differ between runs: timings, the
# choice among equally good proofs, and the rounding of odds. Prints any difference and exits 1.
#
# Usage: same-answers.sh ANALYSIS.json ANALYSIS.json
set -euo pipefail

if [[ $# != 2 || ! -s $1 || ! -s $2 ]]; then
    echo "usage: same-answers.sh ANALYSIS.json ANALYSIS.json" >&2
    exit 2
fi

answers() {
    awk '/^  "run":/ { next }
        {
            gsub(/, "([a-z_]*solution|shortest_game|reason)": "[^"]*"/, "")
            sub(/, "pagoda": [{][^}]*[}]/, "")
            if (match($0, /"odds": [-+.e0-9]+/)) {
                odds = sprintf("\"odds\": %.5e", substr($0, RSTART + 8, RLENGTH - 8))
                $0 = substr($0, 1, RSTART - 1) odds substr($0, RSTART + RLENGTH)
            }
            print
        }' <"$1"
}

diff <(answers "$1") <(answers "$2")
