// WebAssembly refuses a call whose types are not those of the definition, and other machines silently misread it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { nativeSignature, nativeSymbol } from '../../src/codegen/signatures.ts'
import { assumptionsOf } from '../../src/ir/assumptions.ts'
import { attributeOf } from '../../src/ir/procedure.ts'
import { World } from '../../src/ir/world.ts'
import { resolveOptions } from '../../src/options.ts'
import { runtimeDirectory } from '../../src/paths.ts'
import { nameKinds, sharedBuiltins } from '../../src/program/builtins.ts'
import { createProgramCache, loadProgram } from '../../src/program/load.ts'
import { filesUnder } from '../../src/toolchain/runtime-index.ts'
import { temporaryProject } from '../helpers/index.ts'

const types = { int64_t: 'word', uint64_t: 'word', double: 'double', bool: 'bool', Value: 'pair', void: 'void' }
const typeOf = (text) =>
  text.includes('*')
    ? 'pointer'
    : (types[Object.keys(types).find((name) => new RegExp(`\\b${name}\\b`).test(text))] ?? text)

/** Those that are written out. A macro makes a few more. */
function* definitions() {
  for (const path of filesUnder(runtimeDirectory, /\.[ch]$/)) {
    const code = readFileSync(join(runtimeDirectory, path), 'utf8').replaceAll('__attribute__((unused))', '')
    for (const [, result, name, list] of code.matchAll(/^(?!static)(\w[\w ]*[ *]+)(\w+)\(([^()]*)\) \{/gm)) {
      yield [name, { params: list === 'void' ? [] : list.split(',').map(typeOf), returns: typeOf(result) }]
    }
  }
}

function declarations() {
  const { root, path } = temporaryProject({ 'main.php': '<?php' })
  const program = loadProgram({ entry: path('main.php'), options: resolveOptions({ cwd: root }) }, createProgramCache())
  const world = new World(program, assumptionsOf(program), null)
  const builtins = sharedBuiltins('posix')
  const visible = nameKinds.flatMap((kind) => builtins.visibleNames(kind).map((name) => builtins.find(kind, name)))
  return builtins
    .closure([...visible, ...builtins.optionalClasses()])
    .flatMap(({ functions, topLevelClasses }) => [
      ...functions.map((info) => world.functionProcedure(info)),
      ...topLevelClasses.flatMap((node) =>
        program.classOf(node).methods.map((method) => world.methodProcedure(method)),
      ),
    ])
    .filter((procedure) => attributeOf(procedure, 'Native'))
    .map((procedure) => [nativeSymbol(procedure), nativeSignature(world, procedure)])
}

test('the C of each builtin has the types of its declaration', () => {
  const defined = [...definitions()]
  const pairs = declarations().flatMap(([symbol, declared]) =>
    defined.flatMap(([name, actual]) => (name === symbol ? { symbol, declared, actual } : [])),
  )
  const text = ({ params, returns }) => `${returns}(${params})`
  const differing = pairs.filter(({ declared, actual }) => text(declared) !== text(actual))
  expect(differing.map(({ symbol, declared, actual }) => `${symbol}: ${text(actual)}, not ${text(declared)}`)).toEqual(
    [],
  )
  expect(pairs.length).toBeGreaterThan(1000)
})
