// Faults that take the whole program to see: declaring a name twice, and linking a class.

import { type Diagnostic, isError } from '../../diagnostics/diagnostic.ts'
import type { ClassInfo, Program, ProgramFile } from '../../program/program.ts'
import { type ClassDeclaration, forEachChild, isFunctionLike, type Node } from '../../syntax/ast.ts'
import { toBytes } from '../../syntax/source.ts'
import { phpDiagnostic } from './catalogue.ts'
import { isLinkedEarly, linkResult } from './linking.ts'

/** With the offset in its file that PHP's compiler has reached when it raises it. */
export interface Finding {
  readonly diagnostic: Diagnostic
  readonly offset: number
}

const previousPlace = ({ file, node }: { file: ProgramFile; node: Node }): string =>
  file.origin === 'builtin' ? '' : ` (previously declared in ${toBytes(file.source.path)}:${node.line})`

export function functionRedeclarations(program: Program, file: ProgramFile): Finding[] {
  return file.topLevelFunctions.flatMap((node) => {
    const earlier = program
      .functions(node.resolved)
      .find(
        (other) =>
          other.file.origin === 'builtin' || (other.file === file && other.topLevel && other.node.start < node.start),
      )
    if (!earlier) return []
    const message = `Cannot redeclare function ${node.resolved}()${previousPlace(earlier)}`
    return {
      diagnostic: phpDiagnostic('Fatal error', 'duplicate-declaration', file.source, node, message),
      offset: node.start,
    }
  })
}

/** The classes whose declarations no condition, handler or early exit stands before. */
function unguardedClasses(file: ProgramFile): Set<ClassDeclaration> {
  const classes = new Set<ClassDeclaration>()
  let mayHaveLeft = false
  const visit = (node: Node, isGuarded: boolean): void => {
    if (node.kind === 'Class' && !isGuarded && !mayHaveLeft) classes.add(node)
    const before = mayHaveLeft
    const guards = isGuarded || /^(?:If|Switch|Match|Ternary)$/.test(node.kind)
    forEachChild(node, (child) => visit(child, guards))
    const exits = node.kind === 'Call' && node.callee.kind === 'Name' && node.callee.resolved === 'exit'
    if (isFunctionLike(node)) mayHaveLeft = before
    else mayHaveLeft ||= exits || node.kind === 'Return' || node.kind === 'Goto'
  }
  visit(file.script, false)
  return classes
}

function classRedeclaration(program: Program, declared: ClassInfo): Diagnostic[] {
  if (!declared.topLevel) return []
  const { file, node } = declared
  const earlier = program
    .classes(declared.name)
    .find(
      (other) =>
        other.file.origin === 'builtin' || (other.file === file && other.topLevel && other.node.start < node.start),
    )
  if (!earlier) return []
  const message = `Cannot redeclare ${earlier.kind} ${earlier.name}${previousPlace(earlier)}`
  return [phpDiagnostic('Fatal error', 'duplicate-declaration', file.source, node, message)]
}

/** A fault refuses the build, unless the declaration may never run; then it is a warning, and is raised if it does. */
export function classFindings(program: Program, file: ProgramFile): Finding[] {
  let unguarded: Set<ClassDeclaration> | undefined
  return file.classes.flatMap((node) => {
    const declared = program.classOf(node)
    const redeclaration = classRedeclaration(program, declared)
    const diagnostics = [...redeclaration, ...linkResult(program, declared)]
    if (!diagnostics.length) return []
    const isEarly = !redeclaration.length && isLinkedEarly(program, declared)
    unguarded ??= unguardedClasses(file)
    const refuses = isEarly || unguarded.has(node)
    return diagnostics.map((diagnostic) => ({
      diagnostic:
        refuses || !isError(diagnostic) ? diagnostic : { ...diagnostic, severity: 'warning', phpLevel: undefined },
      offset: isEarly ? node.end : Number.MAX_SAFE_INTEGER,
    }))
  })
}
