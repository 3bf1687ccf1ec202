// The checker: refuses what PHP refuses, with PHP's message and line, and warns about own code.
//
// What a file's text alone decides is found by one walk and cached with the parsed file. What depends on
// other declarations is found anew for each program. The runtime checks no inheritance itself: it raises
// what `linkDiagnostics` found.

import { type Diagnostic, isError } from '../diagnostics/diagnostic.ts'
import { remember } from '../program/collections.ts'
import { responseHeaderVariable } from '../program/network.ts'
import type { ClassInfo, Program, ProgramFile } from '../program/program.ts'
import { adviceFor } from './advice.ts'
import { classFindings, type Finding, functionRedeclarations } from './declarations.ts'
import { isLinkedEarly, linkResult } from './linking.ts'
import { checkResponseHeader } from './response-header.ts'
import { FileState, Scope } from './scope.ts'
import { BodyChecker } from './statements.ts'

const checkedFiles = new WeakMap<ProgramFile, readonly Diagnostic[]>()

function checkFile(file: ProgramFile): readonly Diagnostic[] {
  return remember(checkedFiles, file, () => {
    const state = new FileState(file.source)
    new BodyChecker(new Scope(state), file.script).run(file.script.body)
    if (file.source.text.includes(responseHeaderVariable)) checkResponseHeader(new Scope(state), file.script)
    return state.diagnostics
  })
}

/** Puts `others` among the diagnostics of the walk, which keep their order. */
function interleave(walked: readonly Diagnostic[], others: readonly Finding[]): Diagnostic[] {
  let offset = 0
  const findings = walked.map((diagnostic) => {
    offset = Math.max(offset, diagnostic.at.start)
    return { diagnostic, offset }
  })
  return [...findings, ...others].sort((left, right) => left.offset - right.offset).map(({ diagnostic }) => diagnostic)
}

function checkOwnFile(program: Program, file: ProgramFile): Diagnostic[] {
  const walked = checkFile(file)
  const errors = walked.filter(isError)
  // Linking a class that is itself faulty would only repeat the fault in other words.
  const isSound = ({ diagnostic: { at } }: Finding): boolean =>
    !file.classes.some(
      (node) =>
        node.start <= at.start &&
        at.start < node.end &&
        errors.some((error) => node.start <= error.at.start && error.at.start < node.end),
    )
  return interleave(walked, [...functionRedeclarations(program, file), ...classFindings(program, file).filter(isSound)])
}

/** In the order in which PHP would meet them. `program.diagnostics` are not repeated. */
export function checkProgram(program: Program, { strict = false } = {}): Diagnostic[] {
  return program.files.flatMap((file) => {
    if (file.diagnostics.some(isError)) return []
    if (file.origin !== 'own') return checkFile(file).filter(isError)
    const diagnostics = checkOwnFile(program, file)
    return diagnostics.some(isError) ? diagnostics : [...diagnostics, ...adviceFor(program, file, strict)]
  })
}

/**
 * What to raise when the class is declared: deprecations, then at most one fatal error.
 * The deprecations of a class that PHP links while compiling are among `compileTimeNotices` instead.
 */
export function linkDiagnostics(program: Program, linked: ClassInfo): Diagnostic[] {
  if (linked.file.origin === 'builtin') return []
  const diagnostics = linkResult(program, linked)
  const fatal = diagnostics.findIndex(isError)
  const raised = diagnostics.slice(0, fatal < 0 ? undefined : fatal + 1)
  return raised.length && isLinkedEarly(program, linked) ? raised.filter(isError) : raised
}

/** The warnings and deprecations that PHP prints when it loads the file. A closure's name in one may quote the file's path. */
export function compileTimeNotices(program: Program, file: ProgramFile): Diagnostic[] {
  if (file.origin === 'builtin') return []
  const linked = file.topLevelClasses.flatMap((node) => {
    const declared = program.classOf(node)
    if (!isLinkedEarly(program, declared)) return []
    return linkResult(program, declared).map((diagnostic) => ({ diagnostic, offset: node.end }))
  })
  const parsed = file.diagnostics.map((diagnostic) => ({ diagnostic, offset: diagnostic.at.start }))
  return interleave(checkFile(file), [...parsed, ...linked]).filter(
    (diagnostic) => diagnostic.phpLevel && !isError(diagnostic),
  )
}
