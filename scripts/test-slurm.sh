#!/usr/bin/env bash
# Runs slurm-submit.sh on a private Slurm cluster of two loopback nodes, cancels one task, requeues
# another, and compares the result with an undisturbed run. Then it runs a survey in shards, and one
# census on both nodes.
#
# Usage: test-slurm.sh PATH-TO-PEGSOL, which was built with --features mpi
#
# It needs root, and installs Debian's Slurm if that is missing. The cluster has no authentication,
# so run it only on a machine that nobody else is using.
set -euo pipefail

fail() {
    printf 'test-slurm.sh: %s\n' "$1" >&2
    exit 1
}

[[ $# == 1 && -f $1 && -x $1 ]] || fail "usage: test-slurm.sh PATH-TO-PEGSOL"
((EUID == 0)) || fail "Slurm's daemons need root"
pegsol=$(readlink -f -- "$1")
scripts=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
PATH=$PATH:/usr/sbin

# The daemons listen on the address of the host's name. If that is not loopback, use a name that is.
host=$(hostname -s)
if [[ $(getent ahostsv4 "$host") != 127.0.0.1\ * ]]; then
    [[ $host != localhost ]] || fail "localhost does not resolve to 127.0.0.1"
    exec unshare --uts bash -c 'hostname localhost && exec "$@"' - "$scripts/test-slurm.sh" "$pegsol"
fi

if ! hash slurmctld slurmd sbatch 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurmctld slurmd slurm-client \
        libpmix-dev >/dev/null
fi

# Three ports in a row that nothing is using.
port=16817
while grep -qE "^ *[0-9]+: [0-9A-F]+:($(printf '%04X|%04X|%04X' $port $((port + 1)) $((port + 2)))) " /proc/net/tcp*; do
    port=$((port + 3))
done

dir=$(mktemp -d)
out="$dir/it's 100% \$(odd)"
daemons=()
unset "${!SLURM_@}" "${!SBATCH_@}"
export SLURM_CONF=$dir/slurm.conf

# Runs the rest of the arguments until they succeed, for at most $1 seconds.
within() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

queue_is_empty() { [[ -z $(squeue --noheader 2>&1) ]]; }

stop() {
    local status=$?
    ((status == 0)) || tail -n 20 "$dir"/*.log "$out"/logs/* >&2 || true
    if ((${#daemons[@]})); then
        if kill -0 "${daemons[0]}" 2>/dev/null; then
            scancel --partition=p || true
            within 15 queue_is_empty || true
        fi
        kill "${daemons[@]}" 2>/dev/null || true
        wait "${daemons[@]}" || true
    fi
    rm -rf "$dir"
}
trap stop EXIT
trap 'exit 130' INT TERM

mkdir -p "$dir/state" "$dir/spool/n1" "$dir/spool/n2"
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
AuthType=auth/none
CredType=cred/none
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool/%n
SlurmctldPidFile=$dir/ctld.pid
SlurmdPidFile=$dir/d.%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MailProg=/bin/true
MpiDefault=pmix
TmpFS=$dir/spool/%n
# A requeued job waits for its credential to expire, which takes two minutes by default.
AuthInfo=cred_expire=5
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=1
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=1
PartitionName=p Nodes=ALL Default=YES State=UP
EOF
slurmctld -D >"$dir/ctld.log" 2>&1 &
daemons+=($!)
for node in n1 n2; do
    slurmd -D -N $node >"$dir/$node.log" 2>&1 &
    daemons+=($!)
done

nodes_are_idle() { [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 2 ]]; }
within 20 grep -q 'Running as primary controller' "$dir/ctld.log" || fail "slurmctld did not start"
within 20 nodes_are_idle || fail "the nodes did not start"

# Holding the lock of every census keeps the shards from finishing before they can be disturbed.
mkdir -p "$out/job/locks"
locks=()
for start in c1 d1 c2 d2 c3 d3 d4; do
    exec {lock}>"$out/job/locks/$start-census"
    flock "$lock"
    locks+=("$lock")
done

request=(english --measure 'reachable,winning')
ids=$("$scripts/slurm-submit.sh" --out "$out" --shards 3 --pegsol "$pegsol" -- "${request[@]}")
array=$(sed -n 's/^array //p' <<<"$ids")
for shard in 1 2; do
    within 30 grep -qs 'waiting for another process' "$out/logs/shard-$shard.log" || fail "shard $shard did not start"
done
scancel "${array}_2"
within 30 grep -q interrupted "$out/logs/shard-2.log" || fail "shard 2 did not stop when it was cancelled"
for lock in "${locks[@]}"; do
    flock --unlock "$lock"
done
sleep 0.2
scontrol requeue "${array}_1"
within 240 queue_is_empty || fail "the jobs did not finish"

grep -q 'attempt 2' "$out/logs/shard-1.log" || fail "shard 1 was not run again"
for node in n1 n2; do
    grep -q "on $node\$" "$out"/logs/shard-*.log || fail "no shard ran on $node"
done
[[ ! -e $out/job/scratch ]] || fail "scratch data was left behind"
"$pegsol" verify "$out/analysis.json"

"$pegsol" analyze "${request[@]}" --out "$dir/undisturbed" --quiet >/dev/null
grep -q '"complete": true' "$out/analysis.json" || fail "the analysis is not complete"
"$scripts/same-answers.sh" "$dir/undisturbed/analysis.json" "$out/analysis.json"
echo "Slurm: after a requeue and a cancellation, the answers equal an undisturbed run's"

out=$dir/survey
boards=(triangle15 4x4 3x3 english 5x4 --finish start --format json)
"$scripts/slurm-submit.sh" --out "$out" --shards 2 --pegsol "$pegsol" -- survey "${boards[@]}"
within 120 queue_is_empty || fail "the survey did not finish"
[[ $(grep -c pegsol-survey "$out/logs/shard-2.log") == 2 ]] || fail "shard 2 of the survey did not do its two boards"
"$pegsol" survey "${boards[@]}" | cmp - "$out/survey.jsonl"
echo "Slurm: a survey in shards has the rows of a plain one"

out=$dir/nodes
request=(english --start d3 --measure 'reachable,winning,solutions')
# Both nodes are this machine, which Open MPI must not take for shared memory.
OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo \
    "$scripts/slurm-submit.sh" --out "$out" --nodes 2 --pegsol "$pegsol" -- "${request[@]}"
within 120 queue_is_empty || fail "the census on two nodes did not finish"
grep -q 'The ranks sent each other' "$out/logs/shard-1.log" || fail "the nodes did not share the census"
"$pegsol" analyze "${request[@]}" --out "$dir/one-node" --quiet >/dev/null
"$scripts/same-answers.sh" "$dir/one-node/analysis.json" "$out/analysis.json"
echo "Slurm: a census on two nodes has the answers of one"

out=$dir/moves
"$scripts/slurm-submit.sh" --out "$out" --shards 2 --pegsol "$pegsol" \
    -- solve 6x6 --vacant a1 --goal a1 --shortest --engine search --time-limit 5m
within 120 queue_is_empty || fail "the search for the fewest moves did not finish"
grep -q '16 moves (the fewest possible)' "$out/logs/final.log" || fail "the shards did not prove the fewest moves"
echo "Slurm: shards prove the fewest moves of one problem"
