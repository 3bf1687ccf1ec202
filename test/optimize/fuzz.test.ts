import { expect, test } from 'vitest'
import { programsOf } from '../../scripts/fuzz/generate.ts'
import { judge } from '../../scripts/fuzz/judge.ts'
import { reduce } from '../../scripts/fuzz/reduce.ts'
import { temporaryProject } from '../helpers/index.ts'

test.each([
  { seed: 7, count: 2, engine: 'release' },
  { seed: 9, count: 15, engine: 'optimized' },
] as const)('generated programs of seed $seed print the same in dev and $engine', async ({ seed, count, engine }) => {
  const verdict = await judge(programsOf(seed, count), seed, ['dev', engine], temporaryProject().root)
  expect(verdict).toEqual({ compared: count, differences: [] })
})

test('the reducer keeps only what the failure needs', async () => {
  const program = [['function main()', [['first;'], ['if (1)', [['second;'], ['culprit;']]], ['third;']]]]
  const failing = async (candidates) =>
    candidates.flatMap((candidate, index) => (JSON.stringify(candidate).includes('culprit') ? [index] : []))
  expect(await reduce(program, failing)).toEqual([['function main()', [['culprit;']]]])
})
