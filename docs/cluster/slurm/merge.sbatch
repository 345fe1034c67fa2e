#!/usr/bin/env bash
#SBATCH --job-name=traceaudit-merge
#SBATCH --kill-on-invalid-dep=yes
# Ends with the exit status that one check of the whole archive would give.
exec "${TRACEAUDIT:-traceaudit}" render "$1"/shard-*.json -o "$1/report.json"
