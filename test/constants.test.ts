import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runtimeDirectory } from '../src/paths.ts'
import { loadBuiltinIndex } from '../src/program/builtin-index.ts'
import { runNative } from './helpers/index.ts'

test('an extension that says it is loaded has every constant that it has in PHP', async () => {
  const phpNames = JSON.parse(readFileSync(join(runtimeDirectory, 'php-names.json'), 'utf8'))
  const loaded = (await runNative('<?php echo strtolower(implode(",", get_loaded_extensions()));')).split(',')
  const entries = loadBuiltinIndex().flatMap(({ entries }) => entries)
  const declared = entries.filter(([kind]) => kind === 'constant').map(([, name]) => name)
  const known = new Set([...declared, 'TRUE', 'FALSE', 'NULL'])
  const wanted = loaded.flatMap((extension) => phpNames[extension]?.constant.split(' ').filter(Boolean) ?? [])
  expect(wanted).toContain('STREAM_CRYPTO_METHOD_TLS_CLIENT')
  // Programs test for these to learn that the algorithm exists, and a PHP that is built without it lacks them too.
  const announcesMissingAlgorithm = (name) => /^PASSWORD_ARGON2|_AEGIS/.test(name)
  expect(wanted.filter((name) => !known.has(name) && !announcesMissingAlgorithm(name))).toEqual([])
})
