#!/bin/sh
# Scores the command against each card's recordings, once for each line of their limits.txt.
. "$(dirname "$0")/tools.sh"

cargo build --locked --profile quick --package warpscope-cli
for folder in tests/hardware/*; do
  grep '^-' "$folder/limits.txt" | while read -r flags; do
    echo "$folder: $flags"
    echo "$flags" | xargs python3 tools/score.py "${CARGO_TARGET_DIR:-target}/quick/warpscope" "$folder" \
      --gpu "$(basename "$folder")" --worst 5
  done
done
