#!/bin/sh
# Writes what a release has to target/release-files: the site, the single file, a static Linux binary and the source.
. "$(dirname "$0")/tools.sh"

target=${CARGO_TARGET_DIR:-$PWD/target}
out=$target/release-files
host=$(rustc --print host-tuple)
name=warpscope-$(cargo pkgid --package warpscope-cli | sed 's/.*[@#]//')
rm -rf "$out"
mkdir -p "$out"

git archive --prefix "$name/" --output "$out/$name-source.tar.gz" HEAD

RUSTFLAGS='-C target-feature=+crt-static -C strip=symbols' \
  cargo build --locked --release --target "$host" --package warpscope-cli
tar --create --gzip --file "$out/$name-$host.tar.gz" LICENSE-MIT LICENSE-APACHE --directory "$target/$host/release" warpscope
# It must need nothing from the checkout.
(cd / && "$target/$host/release/warpscope" run --example saxpy >/dev/null)

sh scripts/site.sh build
cp dist/warpscope.html "$out/$name.html"
tar --create --gzip --file "$out/$name-site.tar.gz" --directory dist .

(cd "$out" && sha256sum "$name"* >SHA256SUMS)
