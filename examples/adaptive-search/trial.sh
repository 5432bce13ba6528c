#!/bin/sh
# Arguments: LOW HIGH. Tries this task's point of that range, and writes "LOSS X STEP". Put your own training here.
set -eu
export LC_ALL=C

awk -v low="$1" -v high="$2" -v own="$LABYARD_INDEX" -v tasks="$LABYARD_TASKS" 'BEGIN {
  step = (high - low) / (tasks - 1)
  x = low + (own - 1) * step
  print (x - 3.7) ^ 2, x, step
}' >loss.txt
