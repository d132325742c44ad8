# A tag such as v0.1.0 makes a draft release with the site, the single file, a static Linux binary and the source.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: npm run package
      - name: Check that the tag is the version that reports and grades will name
        run: test -f "target/release-files/warpscope-${GITHUB_REF_NAME#v}.html"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md target/release-files/*
        env:
          GH_TOKEN: ${{ github.token }}
