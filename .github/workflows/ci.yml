# Runs each step of `.ci/run` as a job of its own. The steps install what they need from Debian 12,
# and GitHub's runners are Ubuntu, so they run in a container.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    name: ${{ matrix.step }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        step: [lint, lint_others, tests, c_api, windows, wine, arm, web, js, api, portable, package]
    steps:
      - name: Install what the actions below and Rust's linking need
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends bzip2 ca-certificates curl gcc git libc6-dev
          # The runner's user owns the folder, and the container runs as root.
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@master
        with:
          # Pinned, because clippy's warnings are errors and each release adds some.
          toolchain: 1.95.0
          components: clippy, rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run ${{ matrix.step }}
