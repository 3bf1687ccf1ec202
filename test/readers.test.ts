import { expect, onTestFinished, test } from 'vitest'
import { mutate } from '../scripts/fuzz/mutate.ts'
import { Random } from '../scripts/fuzz/random.ts'
import { readers } from '../scripts/fuzz/readers.ts'
import { temporaryProject } from './helpers/project.ts'

test.each([
  ['source', 30],
  ['manifests', 60],
  ['docTypes', 1000],
  ['channel', 100],
])('the reader of %s accepts or refuses each of %i damaged inputs', async (name, count) => {
  const reader = await readers[name](temporaryProject().root, [`${import.meta.dirname}/fixtures/basics/branch.php`])
  onTestFinished(() => reader.close?.())
  const random = new Random(1)
  const verdicts = new Set<boolean>()
  for (let number = 0; number < count; number++) verdicts.add(await reader.read(mutate(random, reader.samples)))
  expect(verdicts).toEqual(new Set([true, false]))
})

test.each(['(', '?', 'list<', 'int[]'])('a documented type that nests %s without end is not read', async (piece) => {
  const reader = await readers.docTypes('', [])
  expect(reader.read(piece === 'int[]' ? `int${'[]'.repeat(50_000)}` : piece.repeat(50_000))).toBe(false)
})
