#!/usr/bin/env bash
# Submits one analysis, survey or search for the fewest moves to Slurm: a job array of shards, then a job that finishes what they
# left and writes the results in DIR. Submitting the same command again resumes it.
set -euo pipefail

usage() {
    cat <<'EOF'
Usage: slurm-submit.sh --out DIR [--shards N] [--nodes N] [--pegsol PROGRAM] [--sbatch OPTION]... -- [survey|solve] ARGUMENTS...

  --out DIR         the job folder, on a file system that every node shares
  --shards N        tasks in the array (default 8, or 1 with --nodes)
  --nodes N         nodes that share each census, over MPI (default 1)
  --pegsol PROGRAM  the program, at a path that every node has (default: pegsol on PATH)
  --sbatch OPTION   one more option for sbatch, such as --sbatch --time=8:00:00

The arguments are those of `pegsol analyze` or, after the word survey or solve, of that command.
Prints the ids of the array and of the final job. Logs go to DIR/logs.

Examples:
  slurm-submit.sh --out diamond --shards 4 --sbatch --cpus-per-task=8 --sbatch --mem=16G \
      -- diamond41 --measure all
  slurm-submit.sh --out wiegleb --nodes 16 --sbatch --exclusive -- wiegleb --measure all
  slurm-submit.sh --out nine -- solve 9x9 --goal e5 --shortest --time-limit 8h
  slurm-submit.sh --out graphs -- survey graphs.g6 --finish any --totals
EOF
}

fail() {
    printf 'slurm-submit.sh: %s\n' "$1" >&2
    exit 2
}

out='' shards='' nodes=1 pegsol=pegsol
options=(--ntasks-per-node=1 --requeue --open-mode=append)
while (($#)); do
    case $1 in
    --out | --shards | --nodes | --pegsol | --sbatch) (($# >= 2)) || fail "$1 needs a value" ;;&
    --out) out=$2 ;;
    --shards) shards=$2 ;;
    --nodes) nodes=$2 ;;
    --pegsol) pegsol=$2 ;;
    --sbatch) options+=("$2") ;;
    -h | --help) usage && exit ;;
    --) shift && break ;;
    *) fail "unknown option $1; the arguments of pegsol go after --" ;;
    esac
    shift 2
done

[[ ${1-} == analyze || ${1-} == survey || ${1-} == solve ]] || set -- analyze "$@"
[[ -n $out ]] || fail "name the job folder with --out DIR (see --help)"
[[ $nodes =~ ^[1-9][0-9]{0,3}$ ]] || fail "--nodes takes a number from 1, not $nodes"
[[ $nodes == 1 || $1 == analyze ]] || fail "only an analysis can use --nodes; give this more --shards"
shards=${shards:-$((nodes > 1 ? 1 : 8))}
options+=(--nodes="$nodes")
[[ $shards =~ ^[1-9][0-9]{0,5}$ ]] || fail "--shards takes a number from 1, not $shards"
for argument; do
    case $argument in
    --out | --out=* | --shard | --shard=* | --dry-run | --mpi) fail "remove $argument from the arguments after --" ;;
    -) fail "the nodes cannot read a board from standard input; put it in a file" ;;
    esac
done
command -v sbatch >/dev/null || fail "sbatch is not on PATH; run this on a Slurm login node"
program=$(command -v -- "$pegsol") || fail "cannot find $pegsol; install it, or give its path with --pegsol"
[[ $program == /* ]] || program=$PWD/$program
[[ $out == /* ]] || out=$PWD/$out

# A bad argument or another board's folder should fail here, not after a wait in the queue.
# Exit 3 says only that the job would not fit on this machine, and 1 that a problem is impossible.
check=(--out "$out" --dry-run) arguments=("${@:2}")
if [[ $1 == solve ]]; then
    # A run with no time stands in for --dry-run. The shards do the search, so the final job only prints what they found.
    check=(--out "$out" --shard "1/$shards") arguments=(--time-limit 0)
    for ((at = 2; at <= $#; at++)); do
        case ${!at} in
        --time-limit) at=$((at + 1)) ;;
        --time-limit=*) ;;
        *) arguments+=("${!at}") ;;
        esac
    done
fi
if ((nodes > 1)); then
    [[ $("$program" --version) == *MPI* ]] || fail "--nodes needs a pegsol that was built with --features mpi"
    check+=(--ranks "$nodes")
fi
"$program" "$1" "${check[@]}" "${arguments[@]}" >&2 || (($? == 1 || $? == 3)) || exit 2

# sbatch hands this shell's variables to the job, and Slurm replaces only those that the job's own options imply. Inside
# another allocation, the rest would describe that one.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE

# Paths travel as arguments, which Slurm passes on untouched. It would expand % in a log's path.
mkdir -p "$out/logs"
task=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/slurm-task.sh
submit() {
    local id
    id=$(sbatch --parsable --chdir="$out/logs" "$@") || exit 2
    printf '%s\n' "${id%%;*}"
}
array=$(submit --job-name=pegsol-shard --output=shard-%a.log "${options[@]}" --array="1-$shards" \
    "$task" "$shards" "$PWD" "$program" "$out" "$@")
printf 'array %s\n' "$array"
# afterany: the final job also takes over from shards that failed or were cancelled.
final=$(submit --job-name=pegsol-final --output=final.log "${options[@]}" --dependency="afterany:$array" \
    "$task" final "$PWD" "$program" "$out" "$1" "${arguments[@]}")
printf 'final %s\n' "$final"
