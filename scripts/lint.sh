#!/bin/sh
# Checks formatting, lints, types, and which crates may know each other.
. "$(dirname "$0")/tools.sh"

# Fails if the package in the folder $1 depends on a crate warpscope-X, where X matches the pattern $2.
forbid() {
  tree=$(cargo tree --locked --manifest-path "$1/Cargo.toml" --target all --edges normal,build --prefix none)
  if echo "$tree" | grep -E "^warpscope-($2) "; then
    echo "$1 must not depend on that; see ARCHITECTURE.md" >&2
    exit 1
  fi
}

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets -- --deny warnings
forbid crates/compiler sim
forbid crates/sim compiler
for folder in crates/report crates/charts crates/lessons web/state web/app; do
  forbid "$folder" 'compiler|sim'
done

need_python_tools
ruff format --config tools/pyproject.toml --check tools crates
ruff check --config tools/pyproject.toml tools crates
mypy --config-file tools/pyproject.toml tools
shellcheck --external-sources --source-path=scripts scripts/*.sh .ci/run

need_node_modules
npm run lint:web
