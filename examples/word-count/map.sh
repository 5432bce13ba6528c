#!/bin/sh
# Counts the words in this task's share of the files: of three tasks, the first takes files 1, 4, 7 and so on.
set -eu
export LC_ALL=C

find texts -type f | sort |
  awk -v tasks="$LABYARD_TASKS" -v own="$LABYARD_INDEX" '(NR - 1) % tasks == own - 1' |
  while IFS= read -r file; do
    awk '{ for (field = 1; field <= NF; field++) print $field }' "$file"
  done | sort | uniq -c >part.txt
