// Divides a unit into files that are compiled in parallel, and cached one by one.
//
// Neighbours stay together, and a file repeats the small routines that it calls so that they can be inlined. Local
// symbols that another file needs become global, so a program can have only one unit that is divided.

import { createHash } from 'node:crypto'
import { cFiles } from '../thresholds.ts'
import { type CFile, isInlinable, sizeOf } from './c.ts'
import type { Operand, Routine, Unit } from './lir.ts'
import { forEachRead, reachableBlocks } from './operands.ts'

export interface HotFile extends CFile {
  /** Its routines consist mostly of calls, so the costlier optimisations find little in them. */
  readonly isPlain: boolean
}

export interface Split {
  /** For the optimiser, the slowest to compile first. */
  readonly hot: readonly HotFile[]
  readonly known: CFile['known']
  /** The local symbols that one file defines and another refers to. */
  readonly promoted: ReadonlySet<string>
}

const digest = (text: string): Buffer => createHash('sha1').update(text).digest()

interface References {
  readonly all: Set<string>
  readonly calledWhenHot: Set<string>
}

function referencesOf(routine: Routine): References {
  const all = new Set<string>()
  const calledWhenHot = new Set<string>()
  const note = (operand: Operand): unknown => operand.kind === 'symbol' && all.add(operand.name)
  for (const block of reachableBlocks(routine)) {
    forEachRead(block.terminator, note)
    for (const step of block.instructions) {
      forEachRead(step, note)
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

/** With the inlinable routines that they call, and that those call. */
function withCopies(routines: Routine[], inlinable: CFile['known']): Routine[] {
  const present = new Set(routines)
  for (const routine of present) {
    for (const symbol of referencesOf(routine).calledWhenHot) {
      const callee = inlinable.get(symbol)
      if (callee) present.add(callee)
    }
  }
  return [...present]
}

/** What is remembered of the routines that are not optimised. */
interface Rest {
  readonly locals: string[]
  readonly references: Set<string>
}

function findPromoted({ data }: Unit, hot: readonly HotFile[], rest: Rest, isDataApart: boolean): Set<string> {
  const homes = new Map<string, object>(rest.locals.map((symbol) => [symbol, rest]))
  for (const file of hot) for (const { symbol, exported } of file.routines) if (!exported) homes.set(symbol, file)
  const dataHome = isDataApart ? data : rest
  for (const { symbol, linkage } of data) if (linkage === 'local') homes.set(symbol, dataHome)
  const promoted = new Set<string>()
  const refer = (from: object, symbol: string): void => {
    if ((homes.get(symbol) ?? from) !== from) promoted.add(symbol)
  }
  for (const symbol of rest.references) refer(rest, symbol)
  for (const file of hot) {
    for (const routine of [...file.routines, ...file.copies])
      for (const symbol of referencesOf(routine).all) refer(file, symbol)
  }
  for (const { content } of data) {
    for (const datum of content)
      if (datum && typeof datum === 'object' && 'symbol' in datum) refer(dataHome, datum.symbol)
  }
  return promoted
}

/**
 * `addToRest` gets each routine that is not worth optimising, as it is read. With `onlyC`, warm routines go to the
 * optimiser too, and the data is in another file than the rest.
 */
export function splitUnit(unit: Unit, addToRest: (routine: Routine) => void, onlyC = false): Split {
  const optimized: Record<'hot' | 'warm', Routine[]> = { hot: [], warm: [] }
  const [known, inlinable] = [new Map<string, Routine>(), new Map<string, Routine>()]
  const rest: Rest = { locals: [], references: new Set() }
  for (const routine of unit.routines) {
    const { symbol, tier } = routine
    const isOptimized = (tier === 'hot' || (tier === 'warm' && onlyC)) && sizeOf(routine) <= cFiles.largestRoutine
    if (isInlinable(routine) && (isOptimized || !routine.exported)) inlinable.set(symbol, routine)
    known.set(symbol, isOptimized || inlinable.has(symbol) ? routine : { ...routine, blocks: [] })
    if (isOptimized) optimized[tier].push(routine)
    else {
      if (!routine.exported) rest.locals.push(symbol)
      for (const reference of referencesOf(routine).all) rest.references.add(reference)
      addToRest(routine)
    }
  }
  const hot = [...group(optimized.hot), ...group(optimized.warm)].map((routines): HotFile => {
    const isPlain = routines[0].tier === 'warm'
    const copies = isPlain ? [] : withCopies(routines, inlinable).slice(routines.length)
    return { routines, copies, known, files: unit.files, isPlain }
  })
  return { hot, known, promoted: findPromoted(unit, hot, rest, onlyC) }
}
