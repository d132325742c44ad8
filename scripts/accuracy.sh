#!/bin/sh
# Scores the command against each folder of recordings, and against the published cases, once for each line of their
# limits.txt. A folder's name begins with its card's.
. "$(dirname "$0")/tools.sh"

# Every build gives the same figures, so this is the one that the other tests have made.
cargo test --locked --workspace --no-run --quiet
warpscope="${CARGO_TARGET_DIR:-target}/debug/warpscope"
for folder in tests/hardware/*; do
  card=$(basename "$folder" | cut -d- -f1)
  grep '^-' "$folder/limits.txt" | while read -r flags; do
    echo "$folder: $flags"
    echo "$flags" | xargs python3 tools/score.py "$warpscope" "$folder" --gpu "$card" --worst 5 --timeout 120
  done
done
grep '^-' tests/published/limits.txt | xargs python3 tools/published.py "$warpscope"
