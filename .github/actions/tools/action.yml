name: Tools
description: Installs Rust and Node, and keeps the tools that the scripts build

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default "$version"
    - uses: actions/setup-node@v4
      with:
        node-version: 20
        cache: npm
    - shell: bash
      run: npm ci
    - uses: actions/cache@v4
      with:
        path: |
          .tools/bin
          .tools/.crates*
        key: tools-${{ runner.os }}-${{ hashFiles('scripts/tools.sh', 'Cargo.lock') }}
        restore-keys: tools-${{ runner.os }}-
