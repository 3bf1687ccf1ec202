// The compiler's idea of the runtime's structures, checked by the C compiler against the headers.
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import * as layouts from '../../src/backend/layouts.ts'
import { Fetch, updates } from '../../src/ir/ir.ts'
import { Tag } from '../../src/ir/type.ts'
import { runtimeDirectory } from '../../src/paths.ts'
import { hasWasmToolchain } from '../helpers/wasm.ts'

const macroCase = (name) => name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toUpperCase()

function claims(pointerBytes) {
  const all = [
    ...Object.entries(layouts.ArrayKind).map(([name, kind]) => `ARRAY_${macroCase(name)} == ${kind}`),
    `CLASS_WORDS == ${layouts.classWords}`,
    `STRING_HASH_BIT == ${layouts.stringHashBit}`,
    `sizeof(Bucket) == ${layouts.bucketBytes}`,
    `sizeof field_positions == ${layouts.fieldPositionCount}`,
    `CLASS_HAS_HOOKS == ${layouts.classHasHooks}`,
    `HAS_REFERENCE_PARAMETER == ${layouts.hasReferenceParameter}`,
    'offsetof(Array, kind) == 4 && sizeof(Bucket) == 2 * sizeof(Value) && ARRAY_HASH == ARRAY_VALUES + 1',
    `CACHE_WORDS == ${layouts.cacheWords}`,
    `IMMORTAL_COUNT == ${layouts.immortalCount}`,
    ...Object.entries(Tag).map(([name, tag]) => `TAG_${macroCase(name)} == ${tag}`),
    ...Object.entries(Fetch).map(([name, fetch]) => `FETCH_${macroCase(name)} == ${fetch}`),
    ...updates.map((name, index) => `UPDATE_${macroCase(name)} == ${index}`),
  ]
  for (const [structure, { members, bytes }] of Object.entries(new layouts.Layouts(pointerBytes).of)) {
    for (const member of members.filter(({ name }) => name !== '_')) {
      all.push(`offsetof(${structure}, ${member.name}) == ${member.offset}`)
      if (member.bytes > 0) all.push(`sizeof(((${structure} *)0)->${member.name}) == ${member.bytes}`)
    }
    if (structure !== 'Class' && structure !== 'Cache') all.push(`sizeof(${structure}) == ${bytes}`)
  }
  return all
}

async function refusals(pointerBytes, [program, ...args]) {
  const assertions = claims(pointerBytes).map((claim) => `_Static_assert(${claim}, "${claim}");`)
  const flags = ['-fsyntax-only', '-D_GNU_SOURCE', '-I', join(runtimeDirectory, 'c'), '-x', 'c', '-']
  const input = ['#include "php.h"', ...assertions].join('\n')
  return (await execa(program, [...args, ...flags], { input })).stderr
}

test('offsets, sizes and tags are those of the C headers', async () => {
  expect(await refusals(8, [process.env.CC ?? 'cc'])).toBe('')
})

test.runIf(hasWasmToolchain)('they are so with 32-bit pointers too', async () => {
  const headers = join(/\.lib_dir = "(.*)"/.exec((await execa('zig', ['env'])).stdout)[1], 'include')
  expect(await refusals(4, ['zig', 'clang', '--target=wasm32', '-ffreestanding', '-isystem', headers])).toBe('')
})
