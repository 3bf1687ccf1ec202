// What the compiler has to say about own code that PHP accepts.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import { remember } from '../program/collections.ts'
import type { Program, ProgramFile } from '../program/program.ts'
import { findCertainErrors } from './certain-errors.ts'
import { findTypeChanges } from './type-changes.ts'
import { findUnusedCode, unreadVariables, unusedVariable } from './unused.ts'

const unusedCode = new WeakMap<ProgramFile, readonly Diagnostic[]>()

function unusedGlobals(program: Program, file: ProgramFile): Diagnostic[] {
  const { dynamicGlobals, sharedGlobals } = program.facts
  if (file !== program.entry || dynamicGlobals) return []
  const unread = [...unreadVariables(file.script)].filter(([name]) => !sharedGlobals.has(name))
  return unread.map(([name, at]) => unusedVariable(file.source, name, at))
}

export function adviceFor(program: Program, file: ProgramFile, strict: boolean): Diagnostic[] {
  const unused = remember(unusedCode, file, () => findUnusedCode(file.source, file.script))
  const certain = findCertainErrors(program, file)
  const serious = strict
    ? [...certain, ...findTypeChanges(program, file)].map((found): Diagnostic => ({ ...found, severity: 'error' }))
    : certain
  return [...unused, ...unusedGlobals(program, file), ...serious].sort((left, right) => left.at.start - right.at.start)
}
