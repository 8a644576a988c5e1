#!/usr/bin/env bash
# Fills a real disk under a job, then gives it room, and compares the result with an undisturbed run.
# The disk is a small tmpfs in a mount namespace of this script's own.
#
# Usage: test-full-disk.sh PATH-TO-PEGSOL
set -euo pipefail

fail() {
    printf 'test-full-disk.sh: %s\n' "$1" >&2
    exit 1
}

[[ $# -ge 1 && -f $1 && -x $1 ]] || fail "usage: test-full-disk.sh PATH-TO-PEGSOL"
pegsol=$(readlink -f -- "$1")

if [[ $# == 1 ]]; then
    dir=$(mktemp -d)
    trap 'rm -rf "$dir"' EXIT
    mkdir "$dir/disk"
    private=(unshare --mount)
    ((EUID == 0)) || private+=(--map-root-user)
    if ! "${private[@]}" mount -t tmpfs tmpfs "$dir/disk"; then
        echo "Full disk: SKIPPED, since this machine does not allow a private tmpfs"
        exit
    fi
    "${private[@]}" bash "${BASH_SOURCE[0]}" "$pegsol" "$dir"
    exit
fi

dir=$2
request=(english --start d4 --measure 'reachable,winning,solutions,shortest' --quiet)
mount -t tmpfs -o size=4k tmpfs "$dir/disk"
# Too small for the request, for the first results, and for a checkpoint.
for size in 4k 8k 1m; do
    mount -o "remount,size=$size" "$dir/disk"
    status=0
    "$pegsol" analyze "${request[@]}" --out "$dir/disk/job" --save-every 10ms 2>"$dir/error" || status=$?
    ((status == 2)) || fail "exit $status, not 2, on a disk of $size"
    grep -q 'the disk is full' "$dir/error" || fail "unclear error on a disk of $size: $(<"$dir/error")"
done
mount -o remount,size=4m "$dir/disk"
status=0
"$pegsol" export english --goal d4 --set winning --output "$dir/disk/winning.npy" 2>"$dir/error" || status=$?
if ((status != 2)) || ! grep -q 'would take 102.4 MiB' "$dir/error"; then
    fail "an export that is too large gave exit $status: $(<"$dir/error")"
fi
[[ $(ls -A "$dir/disk") == job ]] || fail "a refused export left a file"
mount -o remount,size=1g "$dir/disk"
"$pegsol" analyze "${request[@]}" --out "$dir/disk/job" >/dev/null 2>"$dir/error"
[[ ! -s $dir/error ]] || fail "the full disk did damage: $(<"$dir/error")"
"$pegsol" analyze "${request[@]}" --out "$dir/undisturbed" >/dev/null
"$(dirname -- "${BASH_SOURCE[0]}")/same-answers.sh" "$dir/undisturbed/analysis.json" "$dir/disk/job/analysis.json"
echo "Full disk: four clear errors, and then the answers equal an undisturbed run's"
