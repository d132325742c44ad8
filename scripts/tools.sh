# shellcheck shell=sh
# Sourced by the other scripts. What is missing is installed under .tools and node_modules.
set -eu
cd "$(dirname "$0")/.."
export PATH="$PWD/.tools/bin:$PWD/.tools/conda/bin:$PWD/.tools/python/bin:$PATH:$PWD/node_modules/.bin"

TRUNK_VERSION=0.21.14

has() { command -v "$1" >/dev/null; }

has_version() { has "$1" && [ "$("$1" --version)" = "$1 $2" ]; }

# Unoptimized tools are fast enough, and build in a fraction of the time.
cargo_install() { cargo install --locked --debug --config profile.dev.debug=false --root .tools "$@"; }

need_node_modules() {
  [ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] || npm ci
}

need_web_tools() {
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] || rustup target add wasm32-unknown-unknown
  need_node_modules
  cargo fetch --locked
  if ! has_version trunk $TRUNK_VERSION && has micromamba; then
    micromamba create --quiet --yes --prefix "$PWD/.tools/conda" --channel conda-forge "trunk=$TRUNK_VERSION" || true
  fi
  has_version trunk $TRUNK_VERSION || cargo_install "trunk@$TRUNK_VERSION" --no-default-features
  # The tool must be of the same release as the crate.
  bindgen=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
  has_version wasm-bindgen "$bindgen" || cargo_install "wasm-bindgen-cli@$bindgen" --bin wasm-bindgen
}

need_browser() {
  has chromium || playwright install chromium
}

need_python_tools() {
  [ -d .tools/python ] || python3 -m venv .tools/python
  pip install --quiet --requirement tools/requirements.txt
}
