#!/usr/bin/env bash
#SBATCH --job-name=xcc-fuzz
#SBATCH --requeue
# One task of the array. Its arguments are those of `submit`.
exec "$XCC_FUZZ" run --dir "$1/shard-$SLURM_ARRAY_TASK_ID" --seeds "$2" \
  --shard "$SLURM_ARRAY_TASK_ID/$3" -j "$SLURM_CPUS_PER_TASK" "${@:4}"
