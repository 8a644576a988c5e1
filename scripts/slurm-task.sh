#!/usr/bin/env bash
# The batch script that slurm-submit.sh hands to sbatch. It keeps no state, so it can be requeued.
# Usage: slurm-task.sh SHARDS|final WORKING-FOLDER PROGRAM OUT [survey|solve] ARGUMENTS...
set -euo pipefail

shards=$1 program=$3 out=$4
cd -- "$2"
shift 4
[[ ${1-} == analyze || ${1-} == survey || ${1-} == solve ]] || set -- analyze "$@"

# The least of those that are set and not 0, else 0. A variable that was inherited then cannot enlarge the allocation.
least() {
    local best=0 value
    for value; do
        ((value == 0 || (best > 0 && best <= value))) || best=$value
    done
    printf '%s' "$best"
}
threads=$(least "${SLURM_CPUS_PER_TASK:-0}" "${SLURM_CPUS_ON_NODE:-0}")
threads=$((threads > 0 ? threads : 1))
mebibytes=$(least "${SLURM_MEM_PER_NODE:-0}" "$((${SLURM_MEM_PER_CPU:-0} * threads))")
options=(--out "$out")
[[ $shards == final ]] || options+=(--shard "$SLURM_ARRAY_TASK_ID/$shards")

# Stay within the allocation, unless the arguments say otherwise.
scratch=${SLURM_TMPDIR:-${TMPDIR:-/var/tmp}}
for argument; do
    case $argument in
    --threads | --threads=*) threads=0 ;;
    --memory | --memory=*) mebibytes=0 ;;
    --scratch | --scratch=*) scratch='' ;;
    esac
done
((threads == 0)) || options+=(--threads "$threads")
((mebibytes == 0)) || options+=(--memory "$((mebibytes * 9 / 10))MiB")
[[ -z $scratch ]] || options+=(--scratch "$scratch")

# One rank on each node. If one dies, srun ends the others.
launcher=()
if ((${SLURM_JOB_NUM_NODES:-1} > 1)); then
    launcher=(srun --kill-on-bad-exit --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}")
    options+=(--mpi)
fi

printf 'job %s, attempt %s, on %s\n' "$SLURM_JOB_ID" "$((${SLURM_RESTART_COUNT:-0} + 1))" "${SLURMD_NODENAME:-?}"
# With exec, Slurm's SIGTERM reaches pegsol, which saves its work and stops.
exec "${launcher[@]}" "$program" "$1" "${options[@]}" "${@:2}"
