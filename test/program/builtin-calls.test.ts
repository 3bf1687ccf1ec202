import { expect, test } from 'vitest'
import { nameKinds, sharedBuiltins } from '../../src/program/builtins.ts'
import { calleeName, contains } from '../../src/program/syntax-queries.ts'

test.each(['posix', 'windows', 'wasi'])('builtins for %s give each other the arguments that they require', (system) => {
  const builtins = sharedBuiltins(system)
  const visible = nameKinds.flatMap((kind) => builtins.visibleNames(kind).map((name) => builtins.find(kind, name)))
  const files = builtins.closure([...visible, ...builtins.optionalClasses()])
  const required = new Map(
    files
      .flatMap(({ functions }) => functions)
      .map(({ name, node }) => [name, node.params.filter((param) => !param.default && !param.variadic).length]),
  )
  const short = []
  for (const { script, key } of files) {
    contains(script, (node) => {
      const isPlain = node.kind === 'Call' && !node.firstClassCallable && !node.args.some(({ spread }) => spread)
      if (isPlain && node.args.length < required.get(calleeName(node))) short.push(`${calleeName(node)} in ${key}`)
      return false
    })
  }
  expect(required.size).toBeGreaterThan(500)
  expect(short).toEqual([])
})
