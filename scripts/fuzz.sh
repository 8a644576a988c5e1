#!/bin/sh
# Runs a libFuzzer target from .fuzz/ on one core. Needs stable Rust and a C++ compiler.
# The corpus grows in .fuzz/corpus/TARGET, and a failing input is saved in .fuzz/artifacts/TARGET.
set -eu
cd "$(dirname "$0")/../.fuzz"

if [ $# -ne 2 ] || [ ! -f "fuzz_targets/$1.rs" ]; then
    echo "usage: scripts/fuzz.sh TARGET SECONDS, where TARGET is one of:" >&2
    basename -s .rs fuzz_targets/*.rs >&2
    exit 2
fi
target=$1
seconds=$2
corpus=corpus/$target
mkdir -p "$corpus" "artifacts/$target"

tests=../crates/core/tests
case $target in
positions)
    cp "$tests"/samples/*.* "$tests"/samples/batch/* "$tests"/samples/faults/[0-9]* "$corpus"
    awk -v dir="$corpus" '/^=== / { close(file); file = dir "/case-" NR; next } file { print > file }' \
        "$tests/it/read/cases.txt"
    ;;
moves) cp "$tests"/samples/moves/* "$tests"/samples/faults/*moves* "$corpus" ;;
esac

# Naming the target keeps the coverage flags away from build scripts.
host=$(rustc --print host-tuple)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
-Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
-Cllvm-args=-sanitizer-coverage-trace-compares" \
    cargo build --release --target "$host" --target-dir target --bin "$target"

exec "target/$host/release/$target" "$corpus" -max_total_time="$seconds" -max_len=4096 -timeout=10 \
    -artifact_prefix="artifacts/$target/" -print_final_stats=1
