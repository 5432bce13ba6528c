#!/bin/sh
# Adds up the parts. Each map task's outputs are in a folder named after its index.
set -eu
export LC_ALL=C

awk '{ total[$2] += $1 } END { for (word in total) printf "%7d %s\n", total[word], word }' "$LABYARD_INPUTS"/*/part.txt |
  sort -b -k 2 >counts.txt
