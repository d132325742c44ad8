#!/bin/sh
# Runs every test: the crates', the comparison with hardware, and the built page in a browser.
. "$(dirname "$0")/tools.sh"

cargo test --locked --workspace
sh scripts/accuracy.sh
sh scripts/site.sh build
need_browser
npm run test:browser
