// Faults that take the whole program to see: declaring a name twice, and linking a class.

import { type Diagnostic, isError } from '../diagnostics/diagnostic.ts'
import type { ClassInfo, Program, ProgramFile } from '../program/program.ts'
import { type ClassDeclaration, forEachChild, isFunctionLike, type Node } from '../syntax/ast.ts'
import { toBytes } from '../syntax/source.ts'
import { phpDiagnostic } from './catalogue.ts'
import { isLinkedEarly, linkResult } from './linking.ts'

/** With the offset in its file that PHP's compiler has reached when it raises it. */
export interface Finding {
  readonly diagnostic: Diagnostic
  readonly offset: number
}

interface Declared {
  readonly file: ProgramFile
  readonly node: Node
}

/** For a fault that the program raises only if it gets there. */
const asWarning = (diagnostic: Diagnostic): Diagnostic =>
  isError(diagnostic) ? { ...diagnostic, severity: 'warning', phpLevel: undefined } : diagnostic

function redeclaration(program: Program, later: Declared, earlier: Declared, subject: string): Diagnostic {
  const isBuiltin = earlier.file.origin === 'builtin'
  const place = isBuiltin ? '' : ` (previously declared in ${toBytes(earlier.file.source.path)}:${earlier.node.line})`
  const message = `Cannot redeclare ${subject}${place}`
  const diagnostic = phpDiagnostic('Fatal error', 'duplicate-declaration', later.file.source, later.node, message)
  // A polyfill is included only where the builtin is missing.
  return isBuiltin && later.file !== program.entry ? asWarning(diagnostic) : diagnostic
}

const precedes = (other: Declared & { topLevel: boolean }, { file, node }: Declared): boolean =>
  other.file.origin === 'builtin' || (other.file === file && other.topLevel && other.node.start < node.start)

export function functionRedeclarations(program: Program, file: ProgramFile): Finding[] {
  return file.topLevelFunctions.flatMap((node) => {
    const earlier = program.functions(node.resolved).find((other) => precedes(other, { file, node }))
    if (!earlier) return []
    return {
      diagnostic: redeclaration(program, { file, node }, earlier, `function ${node.resolved}()`),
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
  const earlier = declared.topLevel && program.classes(declared.name).find((other) => precedes(other, declared))
  return earlier ? [redeclaration(program, declared, earlier, `${earlier.kind} ${earlier.name}`)] : []
}

/** A fault refuses the build, unless the declaration may never run; then it is a warning, and is raised if it does. */
export function classFindings(program: Program, file: ProgramFile): Finding[] {
  let unguarded: Set<ClassDeclaration> | undefined
  return file.classes.flatMap((node) => {
    const declared = program.classOf(node)
    const duplicates = classRedeclaration(program, declared)
    // A fault of one variant is raised if that variant is declared.
    const isCertain = program.variantsOf(node).every((variant) => linkResult(program, variant).length > 0)
    const diagnostics = [...duplicates, ...(isCertain ? linkResult(program, declared) : [])]
    if (!diagnostics.length) return []
    const isEarly = !duplicates.length && isLinkedEarly(program, declared)
    unguarded ??= unguardedClasses(file)
    const refuses = isEarly || unguarded.has(node)
    return diagnostics.map((diagnostic) => ({
      diagnostic: refuses ? diagnostic : asWarning(diagnostic),
      offset: isEarly ? node.end : Number.MAX_SAFE_INTEGER,
    }))
  })
}
