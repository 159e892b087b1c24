#!/usr/bin/env bash
# Maps one sample as an array of shards, and then merges them into a sorted, marked and indexed file.
#
#   sbatch [--array=1-N] [--mem=SIZE] array.sbatch OUT.bam [OPTION...] PREFIX READS [MATES]
#
# If a task is lost, submit the same command again: finished shards are kept. The memory suits a human genome.
#SBATCH --job-name=swathe --array=1-8 --cpus-per-task=8 --mem=10G --time=2:00:00
set -euo pipefail
out=$1 count=${SWATHE_MERGE:-$SLURM_ARRAY_TASK_MAX}
shift

if [[ -n ${SWATHE_MERGE:-} ]]; then
  swathe merge -t "$SLURM_CPUS_PER_TASK" --sort --mark-duplicates -o "$out" "$out".shards/*-of-"$count".bam
  exec rm -r "$out.shards"
fi

if ((SLURM_ARRAY_TASK_ID == count)); then
  SWATHE_MERGE=$count sbatch --array=1 --dependency="afterok:$SLURM_ARRAY_JOB_ID" --kill-on-invalid-dep=yes \
    --partition="$SLURM_JOB_PARTITION" --cpus-per-task="$SLURM_CPUS_PER_TASK" --mem="${SLURM_MEM_PER_NODE:-10G}" "$0" "$out"
fi

mkdir -p "$out.shards"
shard=$out.shards/$SLURM_ARRAY_TASK_ID-of-$count.bam
[[ -e $shard ]] || swathe map -t "$SLURM_CPUS_PER_TASK" --shard "$SLURM_ARRAY_TASK_ID/$count" -o "$shard" "$@"
