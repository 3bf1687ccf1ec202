import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** The others start a shell or `cc`, or expect what PHP prints on Linux. */
const forWindows = ['test/{check,hosts,syntax}/*.test.ts', 'test/optimize/plan.test.ts', 'test/program/model.test.ts']

export default defineConfig(({ mode }) => ({
  test: {
    // The mode is `test`, `slow`, `install` or `frameworks`.
    include: process.platform === 'win32' && mode === 'test' ? forWindows : [`test/**/*.${mode}.ts`],
    globalSetup: mode === 'frameworks' ? 'test/frameworks/pack.ts' : [],
    server: { deps: { external: [/\/dist\//] } },
    // On two cores the default is one, which leaves a core idle while tests wait for watchers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // The first test to need the runtime compiles it.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The default of a second is too short for a busy machine.
    expect: { poll: { timeout: 60_000 } },
    env: { PHP_NATIVE_CFLAGS: '-Wall -Wextra -Werror', PHP_NATIVE_VERIFY: '1' },
  },
}))
