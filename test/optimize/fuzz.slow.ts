import { expect, test } from 'vitest'
import { programsOf } from '../../scripts/fuzz/generate.ts'
import { judge } from '../../scripts/fuzz/judge.ts'
import { temporaryProject } from '../helpers/index.ts'

test('more generated programs print the same with and without the optimiser', async () => {
  const verdict = await judge(programsOf(13, 15), 13, ['dev', 'optimized'], temporaryProject().root)
  expect(verdict).toEqual({ compared: 15, differences: [] })
})
