#!/bin/sh
# Each round tries a few points at once, and the next looks closer around the best of them.
set -eu
export LC_ALL=C
rounds=5 points=5 low=0 high=10

for round in $(seq "$rounds"); do
  labyard-driver request "round$round" --count "$points" --cpus 0.5 --memory 64M --retries 1 \
    --output loss.txt -- ./trial.sh "$low" "$high"
  labyard-driver wait "round$round"
  labyard-driver fetch "round$round"

  sort -g "$LABYARD_INPUTS/round$round"/*/loss.txt | head -n 1 >best.txt
  read -r loss x step <best.txt
  low=$(awk "BEGIN { print $x - $step }")
  high=$(awk "BEGIN { print $x + $step }")
  labyard-driver progress $((100 * round / rounds)) "loss $loss at x = $x"
done
