#!/bin/sh
# One task of a hyptool job array. Arguments: FOLDER TASKS PROGRAM ARGUMENT...
exec >>"$1/${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log" 2>&1
export HYPTOOL_TASKS="$2"
# A file system for data may forbid running programs.
program=$1/hyptool
[ -x "$program" ] || program=$3
shift 3
exec "$program" "$@"
