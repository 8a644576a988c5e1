#!/bin/sh
# Runs the examples in docs/python.md. It installs NumPy and pandas under target/.
#
# Usage: scripts/test-python.sh BINARY
set -eu

if [ $# -ne 1 ] || ! pegsol=$(command -v "$1"); then
    echo "usage: $0 BINARY, where BINARY is a built pegsol" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$pegsol" "$folder/pegsol"

python3 -m venv "$root/target/python"
"$root/target/python/bin/pip" install --quiet --disable-pip-version-check 'numpy>=2,<3' 'pandas>=2,<4'
cd "$folder"
PATH=$folder:$PATH "$root/target/python/bin/python" -m doctest "$root/docs/python.md"
