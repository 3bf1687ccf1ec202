name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # `npm test` installs the system packages that it needs.
  unix:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, node: 20 }
          - { runner: ubuntu-24.04-arm, node: 24 }
          - { runner: macos-15, node: 22 }
          - { runner: macos-15-intel, node: 22 }
          - { runner: macos-15, node: 22, emitter: asm }
          - { runner: macos-15-intel, node: 22, emitter: asm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PHP_NATIVE_EMITTER: ${{ matrix.emitter }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm test

  windows-libraries:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: ./.github/actions/libraries
        with:
          target: windows-x86_64

  windows:
    needs: windows-libraries
    runs-on: windows-2025
    timeout-minutes: 60
    env:
      PHP_NATIVE_LIBRARIES: ${{ github.workspace }}/libraries/package
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - uses: actions/download-artifact@v4
        with:
          name: libraries-windows-x86_64
          path: libraries
      - run: tar -xzf ./*.tgz
        shell: bash
        working-directory: libraries
      - run: npm start
      - run: npm test
      - run: npm run cross -- --target windows-x86_64 --mode dev test/windows/*.php bench/*.php
        shell: bash
