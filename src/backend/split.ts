// Divides a unit into files that are compiled in parallel, and cached one by one.
//
// Neighbours stay together, and a file repeats the small routines that it calls so that they can be inlined. Local
// symbols that another file needs become global, under a name that no other unit has.

import { createHash } from 'node:crypto'
import { cFiles } from '../thresholds.ts'
import { type CFile, isInlinable, sizeOf } from './c.ts'
import type { Routine, Unit } from './lir.ts'
import { forEachRead, reachableBlocks } from './operands.ts'

export interface HotFile extends CFile {
  /** Its routines consist mostly of calls, so the costlier optimisations find little in them. */
  readonly isPlain: boolean
}

export interface Split {
  /** For the optimiser, the slowest to compile first. */
  readonly hot: readonly HotFile[]
  /** The data, and the routines that are not worth optimising. */
  readonly rest: Unit
  readonly promoted: ReadonlyMap<string, string>
}

const digest = (text: string): Buffer => createHash('sha1').update(text).digest()

interface References {
  readonly all: Set<string>
  readonly calledWhenHot: Set<string>
}

function referencesOf(routine: Routine): References {
  const all = new Set<string>()
  const calledWhenHot = new Set<string>()
  for (const block of reachableBlocks(routine)) {
    for (const step of [...block.instructions, block.terminator]) {
      forEachRead(step, (operand) => operand.kind === 'symbol' && all.add(operand.name))
      if (step.op !== 'call' || block.cold || typeof step.target === 'string') continue
      if (step.target.kind === 'symbol') calledWhenHot.add(step.target.name)
    }
  }
  return { all, calledWhenHot }
}

/** A file ends after a routine chosen by its name, so an edit seldom moves the boundaries of other files. */
function group(routines: readonly Routine[]): Routine[][] {
  const groups = [{ routines: [] as Routine[], size: 0 }]
  for (const routine of routines) {
    const current = groups[groups.length - 1]
    current.routines.push(routine)
    current.size += sizeOf(routine)
    if (current.size >= cFiles.largest || (current.size >= cFiles.smallest && digest(routine.symbol)[0] % 8 === 0)) {
      groups.push({ routines: [], size: 0 })
    }
  }
  groups.sort((left, right) => right.size - left.size)
  return groups.filter(({ size }) => size > 0).map((entry) => entry.routines)
}

/** With `onlyC`, warm routines go to the optimiser too, and the data and the routines of `rest` to different files. */
export function splitUnit(unit: Unit, onlyC = false): Split {
  const isForC = ({ tier }: Routine): boolean => tier === 'hot' || (tier === 'warm' && onlyC)
  const known = new Map(unit.routines.map((routine) => [routine.symbol, routine]))
  const references = new Map(unit.routines.map((routine) => [routine, referencesOf(routine)]))
  const optimized = new Set(
    unit.routines.filter((routine) => isForC(routine) && sizeOf(routine) <= cFiles.largestRoutine),
  )
  const inlinable = new Set(unit.routines.filter(isInlinable))
  const rest = { ...unit, routines: unit.routines.filter((routine) => !optimized.has(routine)) }

  const plain = new Set([...optimized].filter(({ tier }) => tier === 'warm'))
  const groups = [...group([...optimized].filter((routine) => !plain.has(routine))), ...group([...plain])]

  const hot = groups.map((routines): HotFile => {
    const present = new Set(routines)
    const isPlain = plain.has(routines[0])
    for (const routine of isPlain ? [] : present) {
      for (const symbol of references.get(routine)!.calledWhenHot) {
        const callee = known.get(symbol)
        if (callee && inlinable.has(callee)) present.add(callee)
      }
    }
    return {
      routines,
      copies: [...present].slice(routines.length),
      known,
      files: unit.files,
      isPlain,
    }
  })

  const homes = new Map<string, CFile | Unit>()
  for (const file of [rest, ...hot]) {
    for (const { symbol, exported } of file.routines) if (!exported) homes.set(symbol, file)
  }
  const dataHome = onlyC ? unit : rest
  for (const { symbol, linkage } of unit.data) if (linkage === 'local') homes.set(symbol, dataHome)
  const promoted = new Map<string, string>()
  const suffix = digest(unit.name).toString('hex', 0, 4)
  const refer = (from: CFile | Unit, symbol: string): void => {
    if ((homes.get(symbol) ?? from) !== from) promoted.set(symbol, `${symbol}.${suffix}`)
  }
  for (const file of [rest, ...hot]) {
    for (const routine of 'copies' in file ? [...file.routines, ...file.copies] : file.routines) {
      for (const symbol of references.get(routine)!.all) refer(file, symbol)
    }
  }
  for (const { content } of unit.data) {
    for (const datum of content)
      if (datum && typeof datum === 'object' && 'symbol' in datum) refer(dataHome, datum.symbol)
  }
  return { hot, rest, promoted }
}
