name: macOS

on: [push, pull_request]

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
        emitter: [c, asm]
    runs-on: ${{ matrix.runner }}
    env:
      PHP_NATIVE_EMITTER: ${{ matrix.emitter }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: brew install pkgconf pcre2 zlib sqlite libxcrypt
      - run: npm test
