#!/usr/bin/env bash
# Compiles the hardest figures with pdfLaTeX. On Debian it installs TeX if it is missing.
#
# Usage: scripts/test-tikz.sh BINARY [DIR]
# Each must fit its pages, with every character set and no text under 5 points. DIR keeps the PDF files.
set -euo pipefail

if [ $# -lt 1 ] || ! pegsol=$(realpath "$(command -v "$1")"); then
    echo "usage: $0 BINARY [DIR], where BINARY is a built pegsol" >&2
    exit 2
fi
if ! kpsewhich tikz.sty >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends texlive-latex-base texlive-pictures
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "${2:-$scratch}"

# graph NAMES EDGES: both are Python expressions, and an edge is two indices. The first hole is empty.
graph() {
    python3 -c "import json; names = list($1); n = len(names)
print(json.dumps({'holes': names, 'edges': [[names[a], names[b]] for a, b in $2], 'vacant': names[:1]}))"
}

# check NAME ARGUMENT...: compiles the figure that pegsol draws with these arguments.
check() {
    local name=$1
    shift
    "$pegsol" "$@" --format tikz --quiet >"$name.tikz" || [ $? -eq 1 ]
    pdflatex -halt-on-error -interaction=batchmode -jobname "$name" \
        "\\documentclass{article}\\usepackage{tikz}\\parindent0pt\\begin{document}\\input{$name.tikz}\\end{document}" \
        >/dev/null 2>&1 </dev/null || { grep -A4 '^!' "$name.log" && exit 1; }
    if grep -E 'Overfull|Missing character' "$name.log" || grep -E 'scale=0\.([0-5]|6[01])' "$name.tikz"; then
        echo "$0: $name is not legible" >&2
        exit 1
    fi
    echo "$name: $(grep -o '[0-9]* pages\?' "$name.log" | tail -1)"
}

ring='[(a, (a + 1) % n) for a in range(n)]'
check english solve english --goal d4
check long-game solve 11x11 --vacant f6 --pegs-left 4
graph 'f"v{a}" for a in range(64)' '[(a, a ^ 1 << b) for a in range(n) for b in range(6)]' | check cube solve -
graph 'f"v{a}" for a in range(100)' "$ring" | check cycle solve -
graph 'f"a_vertex_with_a_long_name_{a}" for a in range(128)' "$ring" | check long-names solve -
graph 'range(128)' '[(a, (a + b * b) % n) for a in range(n) for b in range(1, 9)]' | check dense show -
graph '"α β Γ δ₁ é ß центр 中心 🙂 מרכז a_b 5% #1 \\x {} ^^M <~>".split() + ["ж" * 3]' "$ring" | check scripts solve -
graph 'map(chr, range(0xC0, 0x140))' '[]' | check latin-1 show -
graph 'map(chr, [*range(0x140, 0x180), *range(0x391, 0x3A2), *range(0x3A3, 0x3CA)])' '[]' | check latin-2-and-greek show -
