name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Lint and all tests, on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Install the Rust that builds dist/, so that a new lint fails no build
        run: |
          rustup toolchain install 1.100.1 --profile minimal --component clippy,rustfmt
          rustup default 1.100.1
      - name: Install DSH's sandbox and a Chinese font
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq bubblewrap fonts-wqy-microhei
          # Ubuntu denies bubblewrap its user namespaces.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  addon:
    name: The shipped addon, on ${{ matrix.os }} with Node ${{ matrix.node }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2025, ubuntu-24.04, ubuntu-24.04-arm]
        # It runs inside DSH's own Node.
        node: [22, 24, 26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
      - run: node --test --test-reporter=spec "test/addon/*.test.mjs"
        env:
          ADDON_DIR: dist/addon
