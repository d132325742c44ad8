#!/bin/sh
# Builds the page into dist/ (`build`), or builds and serves it (`serve`). Further arguments go to Trunk.
. "$(dirname "$0")/tools.sh"

need_web_tools
exec trunk "$@" --release
