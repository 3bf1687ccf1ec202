import { expect, test } from 'vitest'
import { loadBuiltinIndex } from '../../src/program/builtin-index.ts'

test('no builtin is declared twice, except to replace it on one system', () => {
  const declarations = loadBuiltinIndex().flatMap(({ path, entries }) => {
    const system = /\/(windows|wasi|posix)\//.exec(path)?.[1] ?? 'shared'
    return entries.map(([kind, name]) => `${system} ${kind} ${kind === 'constant' ? name : name.toLowerCase()}`)
  })
  expect(declarations.sort().filter((name, index) => name === declarations[index - 1])).toEqual([])
})
