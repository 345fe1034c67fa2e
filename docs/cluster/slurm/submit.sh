#!/usr/bin/env bash
# Audits an archive as a Slurm job array, and merges the shards into FOLDER/report.json. Prints the two jobs' ids.
# usage: submit.sh ARCHIVE FOLDER SHARDS [FLAG OF CHECK]...
# Every node must see ARCHIVE, FOLDER and the program ($TRACEAUDIT, or traceaudit on PATH).
set -euo pipefail

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
	echo "usage: submit.sh ARCHIVE FOLDER SHARDS [FLAG OF CHECK]..." >&2
	exit 2
fi
archive=$1 folder=$2 shards=$3
shift 3
recipe=$(dirname "$0")

# The cache stays, so that a second audit does only what changed.
mkdir -p "$folder/logs"
rm -f "$folder"/shard-*.json "$folder/report.json"

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$folder/logs/shard-%a.log" \
	"$recipe/shard.sbatch" "$archive" "$folder" "$shards" "$@")
array=${array%%;*}
merge=$(sbatch --parsable --dependency="afterok:$array" --output="$folder/logs/merge.log" "$recipe/merge.sbatch" "$folder")
echo "$array ${merge%%;*}"
