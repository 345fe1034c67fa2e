#!/usr/bin/env bash
# Runs the recipe on a one-node Slurm of its own, kills a task at work, and wants the report of an unsharded check.
# usage: test.sh PATH_OF_TRACEAUDIT     (as root, with Debian's slurmctld, slurmd, slurm-client and munge)
set -euo pipefail

program=$(realpath "$1")
recipe=$(realpath "$(dirname "$0")")
fixtures=$recipe/../../../fixtures
host=$(hostname -s)
port=${SLURM_TEST_PORT:-16817}
shards=3
daemons=()

fail() {
	echo "test-cluster: $*" >&2
	tail -n 15 ./*.log out/logs/* >&2 2>/dev/null || true
	exit 1
}

# await WHAT COMMAND... waits up to five minutes for the command to succeed.
await() {
	local what=$1 deadline=$((SECONDS + 300))
	shift
	until "$@"; do
		((SECONDS < deadline)) || fail "timed out waiting for $what."
		sleep 0.05
	done
}

start() {
	"$@" >"$1.log" 2>&1 &
	daemons=("$!" "${daemons[@]}")
}

clean_up() {
	[[ -z ${merge:-} ]] || scancel --quiet "$array" "$merge" || true
	for pid in "${daemons[@]}"; do
		kill "$pid" && wait "$pid" || true
	done
	rm -rf "$scratch"
}

start_slurm() {
	mkdir state spool
	(umask 277 && head -c 128 /dev/urandom >munge.key)
	export SLURM_CONF=$scratch/slurm.conf
	cat >"$SLURM_CONF" <<-END
		ClusterName=traceaudit
		SlurmUser=root
		SlurmctldHost=$host(127.0.0.1)
		SlurmctldPort=$port
		SlurmdPort=$((port + 1))
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		# A requeued job waits for its credential to expire, which is two minutes by default.
		AuthInfo=socket=$scratch/munge.sock,cred_expire=10
		SchedulerParameters=sched_interval=2,batch_sched_delay=0
		StateSaveLocation=$scratch/state
		SlurmdSpoolDir=$scratch/spool
		SlurmctldPidFile=$scratch/slurmctld.pid
		SlurmdPidFile=$scratch/slurmd.pid
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		MpiDefault=none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SlurmdParameters=config_overrides
		# With one processor, the first entries in the cache are those of task 0.
		NodeName=node NodeHostname=$host NodeAddr=127.0.0.1 CPUs=1
		PartitionName=all Nodes=node Default=YES State=UP
	END
	start munged --foreground --force --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
		--pid-file="$scratch/munged.pid" --seed-file="$scratch/munge.seed"
	await munged test -S munge.sock
	start slurmctld -D
	start slurmd -D -N node
	await "the node" node_is_idle
	listening=$(ss -Hltn "sport = :$port or sport = :$((port + 1))" | awk '{ print $4 }')
	[[ $(grep -c '^127\.' <<<"$listening") == 2 ]] || fail "Slurm listens on $listening, and not on loopback only."
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
cache_has_entries() { (($(find out/cache -type f 2>/dev/null | wc -l) > 2)); }
job_field() { scontrol show job "$1" | grep -o "\b$2=[^ ]*" | cut -d= -f2; }

# The runs have findings, and one file is damaged, so the shards exit with 1 and 2.
make_archive() {
	local config trace i folders=(archive/team-{1..30}/run-{1..30})
	config=$(<"$fixtures/rl205/audit.yaml") trace=$(<"$fixtures/rl205/trace.jsonl") runs=${#folders[@]}
	mkdir -p "${folders[@]}"
	for i in "${!folders[@]}"; do
		echo "$trace" >"${folders[i]}/trace.jsonl"
		echo "${config/RL-205/run-$i}" >"${folders[i]}/audit.yaml"
	done
	mkdir archive/damaged
	: >archive/damaged/trace.jsonl
}

scratch=$(mktemp -d)
trap clean_up EXIT
cd "$scratch"
for tool in munged slurmctld slurmd sbatch ss; do
	command -v "$tool" >/dev/null || fail "$tool is missing. Install slurmctld, slurmd, slurm-client, munge and iproute2."
done
((EUID == 0)) || fail "slurmd needs root."
# With NoInAddrAny, the daemons listen on the address of the host's name.
[[ $(getent ahostsv4 "$(hostname)") == 127.* ]] || fail "$(hostname) must resolve to a loopback address. Add it to /etc/hosts."
unset "${!SLURM_@}" "${!SBATCH_@}"

make_archive
status=0
"$program" check archive -o whole.json >/dev/null 2>&1 || status=$?
[[ $status == 2 && -s whole.json ]] || fail "the unsharded check exited with $status, where the damaged file should give 2."

start_slurm
# The wrapper leaves its process id, which the program takes over.
cat >traceaudit <<END
#!/bin/sh
echo \$\$ >"$scratch/task-\${SLURM_ARRAY_TASK_ID:-merge}.pid"
exec "$program" "\$@"
END
chmod +x traceaudit
jobs=$(TRACEAUDIT=$scratch/traceaudit "$recipe/submit.sh" archive out "$shards")
read -r array merge <<<"$jobs"

await "task 0" test -s task-0.pid
await "the first audited runs" cache_has_entries
kill -KILL "$(<task-0.pid)" || fail "task 0 ended before it could be killed."
[[ ! -e out/shard-0.json ]] || fail "the killed task left a report."
await "the jobs" queue_is_empty

[[ $(job_field "${array}_0" Restarts) == 1 ]] || fail "task 0 was not requeued once."
grep ' [1-9][0-9]* from the cache' out/logs/shard-0.log || fail "task 0 did not resume from the cache."
[[ $(job_field "$merge" ExitCode) == "$status:0" ]] || fail "the merge job ended with $(job_field "$merge" ExitCode), not $status."
cmp whole.json out/report.json || fail "the merged report differs from the unsharded one."
echo "ok: $runs runs in $shards shards on $(sinfo --version), task 0 killed and requeued, $(wc -c <whole.json) bytes alike"
