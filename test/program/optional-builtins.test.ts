import { expect, test } from 'vitest'
import { runNative } from '../helpers/index.ts'

const attempt = (expression: string) => `<?php try { echo ${expression}; } catch (Error $e) { echo $e->getMessage(); }`

test('the East Asian tables come with an encoding that is not a literal, and only then', async () => {
  const args = ['SJIS', 'mb_strlen']
  expect(await runNative(attempt('mb_strlen("\\x8e\\x52", $argv[1])'), { args })).toBe('1')
  const hidden = attempt('mb_strlen("", "UTF-8"), $argv[2]("\\x8e\\x52", $argv[1])')
  expect(await runNative(hidden, { args })).toContain('left out of this program. Build with --keep SJIS')
  expect(await runNative(hidden, { args, keep: ['SJIS'] })).toBe('01')
})

test('a wrapper that the program never mentions says how to get it', async () => {
  const [source, args] = [attempt('file_get_contents($argv[1])'), ['compress.zlib://data:,plain']]
  expect(await runNative(source, { args })).toContain("Build with --keep 'compress.zlib://'")
  expect(await runNative(source, { args, keep: ['compress.zlib://'] })).toBe('plain')
})
