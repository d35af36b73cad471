#!/usr/bin/env bash
# Shares a sequence between the tasks of a Slurm job array. Any frame is the same alone as in its sequence.
#   sbatch --array=0-7 frames.sbatch 240 girl.vrm --clip dance.vrma --duration 10 -o 'frames/{frame}.png'
# The first argument is the number of frames, and the rest go to `ramptoon render`. Submit it again to resume.
#SBATCH --job-name=ramptoon
#SBATCH --cpus-per-task=1
set -euo pipefail
frames=$1
shift
task=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))
first=$((frames * task / SLURM_ARRAY_TASK_COUNT))
last=$((frames * (task + 1) / SLURM_ARRAY_TASK_COUNT - 1))
[[ $last -lt $first ]] || exec ramptoon render "$@" --frames "$first-$last" --device cpu --skip-existing
