#!/usr/bin/env bash
# Grades as a Slurm job array, runs again any task that did not finish, and merges the shards.
#
#     SHARDS=16 ./grade.sh submissions --roster roster.csv
#
# The arguments go to `gavel grade`. Run it from a folder that every node shares, with gavel on PATH.
# Set the partition, the time and so on through SBATCH_PARTITION, SBATCH_TIMELIMIT and their kin.
set -euo pipefail
export SHARDS="${SHARDS:-8}"

if [ -n "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "node $SLURMD_NODENAME"
    exec gavel grade "$@" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --json "shards/$SLURM_ARRAY_TASK_ID.json"
fi

unfinished() {
    for shard in $(seq "$SHARDS"); do
        grep -qs '^  "complete": true' "shards/$shard.json" || echo "$shard"
    done | paste -sd ,
}

mkdir -p shards
rm -f shards/*.json
for attempt in 1 2 3; do
    tasks="$(unfinished)"
    [ -n "$tasks" ] || break
    [ "$attempt" = 1 ] || echo "running again: $tasks"
    sbatch --wait --job-name gavel --array "$tasks" --output 'shards/%a-%A.log' "$0" "$@" || true
done

gavel report shards/*.json --json results.json --html results.html --csv marks.csv
