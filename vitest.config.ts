import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'install' ? 'test/*.install.ts' : 'test/**/*.test.ts'],
    server: { deps: { external: [/\/dist\//] } },
    // The first test to need the runtime compiles it.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    env: { PHP_NATIVE_CFLAGS: '-Wall -Wextra -Werror', PHP_NATIVE_VERIFY: '1' },
  },
}))
