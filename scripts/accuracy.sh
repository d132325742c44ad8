#!/bin/sh
# Scores the command against each card's recordings, once for each line of their limits.txt.
. "$(dirname "$0")/tools.sh"

# Every build gives the same figures, so this is the one that the other tests have made.
cargo test --locked --workspace --no-run --quiet
for folder in tests/hardware/*; do
  grep '^-' "$folder/limits.txt" | while read -r flags; do
    echo "$folder: $flags"
    echo "$flags" | xargs python3 tools/score.py "${CARGO_TARGET_DIR:-target}/debug/warpscope" "$folder" \
      --gpu "$(basename "$folder")" --worst 5
  done
done
