import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runFile } from './helpers/index.ts'

test('random edits leave DOM trees sound, and touch no freed memory', async () => {
  // glibc then overwrites what is freed, so that a stale pointer crashes.
  const env = { MALLOC_PERTURB_: '165', GLIBC_TUNABLES: 'glibc.malloc.tcache_count=0' }
  const { stdout } = await runFile(join(import.meta.dirname, 'fixtures/extensions/dom/random_edits.php'), { env })
  expect(stdout.toString()).toBe('2000')
})
