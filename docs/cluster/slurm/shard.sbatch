#!/usr/bin/env bash
#SBATCH --job-name=traceaudit-shard
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array that submit.sh starts.
set -u
archive=$1 folder=$2 shards=$3
shift 3
report=$folder/shard-$SLURM_ARRAY_TASK_ID.json

rm -f "$report"
"${TRACEAUDIT:-traceaudit}" check "$archive" --shard "$SLURM_ARRAY_TASK_ID/$shards" --cache "$folder/cache" \
	--jobs "${SLURM_CPUS_PER_TASK:-1}" --format json -o "$report" "$@" >/dev/null
status=$?

# Status 1 is a verdict, and 2 with a report means damaged inputs. Both reach the merged report.
if ((status <= 2)) && [[ -s $report ]]; then
	exit 0
fi
# Slurm requeues a task by itself when its node fails or it is preempted, but not when only the program is killed.
if ((status > 128 && ${SLURM_RESTART_COUNT:-0} < 3)); then
	scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit $((status > 0 ? status : 2))
