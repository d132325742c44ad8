name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, for its three browsers.
    container: rust:bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: sh .ci/run
