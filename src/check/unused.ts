// Warnings about code without effect: variables that nothing reads, and statements that nothing reaches.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import { someChild } from '../program/syntax-queries.ts'
import {
  type FunctionLike,
  forEachChild,
  isFunctionLike,
  type Located,
  type Node,
  type Script,
  type Statement,
} from '../syntax/ast.ts'
import { lowerCase, type SourceFile } from '../syntax/source.ts'
import { ownWarning } from './catalogue.ts'
import { literalValue } from './literal-value.ts'
import { superglobals } from './scope.ts'

const readsByName = (node: Node): boolean =>
  node.kind === 'VariableVariable' ||
  node.kind === 'Include' ||
  node.kind === 'Eval' ||
  (node.kind === 'Call' &&
    node.callee.kind === 'Name' &&
    /^(?:compact|extract|get_defined_vars)$/i.test(node.callee.text))

/** The variables of one function, or of a file's top level, that are only ever assigned to, each where it first is. */
export function unreadVariables(root: FunctionLike | Script): Map<string, Located> {
  const assigned = new Map<string, Located>()
  const read = new Set<string>()
  let isDynamic = false
  if (root.kind !== 'Script') {
    for (const { name } of root.params) read.add(name)
    for (const use of root.uses) {
      if (use.byRef) read.add(use.name)
      else assigned.set(use.name, use)
    }
  }
  const visit = (node: Node): void => {
    if (node.kind === 'Variable' || node.kind === 'StaticVariable') read.add(node.name)
    isDynamic ||= readsByName(node)
    if (node.kind === 'Assign' && node.target.kind === 'Variable') {
      if (!assigned.has(node.target.name)) assigned.set(node.target.name, node.target)
      visit(node.value)
    } else if (node.kind === 'Closure') for (const { name } of node.uses) read.add(name)
    else if (node.kind !== 'Function' && node.kind !== 'Class') forEachChild(node, visit)
  }
  for (const statement of root.body ?? []) visit(statement)
  const isUnread = (name: string): boolean => !read.has(name) && !name.startsWith('_') && !superglobals.has(name)
  return new Map(isDynamic ? [] : [...assigned].filter(([name]) => isUnread(name)))
}

export const unusedVariable = (file: SourceFile, name: string, at: Located): Diagnostic =>
  ownWarning('unused-variable', file, at, `Variable $${name} is given a value that is never used`)

/** Outside the functions in it. */
const hasKind = (node: Node, ...kinds: Node['kind'][]): boolean =>
  kinds.includes(node.kind) || (!isFunctionLike(node) && someChild(node, (child) => hasKind(child, ...kinds)))

const hasLabel = (node: Node): boolean => hasKind(node, 'Label')

/** Whether control cannot go on to the next statement, labels aside. */
function leaves(node: Statement): boolean {
  switch (node.kind) {
    case 'Return':
    case 'Break':
    case 'Continue':
    case 'Goto':
      return true
    case 'ExpressionStatement': {
      const { expression } = node
      if (expression.kind !== 'Call') return expression.kind === 'Throw'
      return expression.callee.kind === 'Name' && lowerCase(expression.callee.resolved) === 'exit'
    }
    case 'If':
      return node.alternate !== null && node.consequent.some(leaves) && node.alternate.some(leaves)
    case 'Try':
      return node.finally?.some(leaves) || [node, ...node.catches].every(({ body }) => body.some(leaves))
    case 'While':
      return literalValue(node.condition) === true && !hasKind(node, 'Break', 'Continue')
    default:
      // A Block may be what is left of an `ifdef`, and what follows it serves other builds.
      return false
  }
}

/** Declarations take effect without being reached, and a `break` after a `return` is only a habit. */
const harmlessKinds: ReadonlySet<Node['kind']> = new Set([
  'Function',
  'Class',
  'Use',
  'HaltCompiler',
  'Namespace',
  'Break',
])

function statementLists(node: Node): (readonly Statement[] | null)[] {
  if (node.kind === 'If') return [node.consequent, node.alternate]
  if (node.kind === 'Try') return [node.body, node.finally]
  return 'body' in node && Array.isArray(node.body) ? [node.body] : []
}

/** What the file's text alone shows. Top-level variables are not judged here, since other files may read them. */
export function findUnusedCode(file: SourceFile, script: Script): Diagnostic[] {
  const diagnostics: Diagnostic[] = []
  const visit = (node: Node): void => {
    if (isFunctionLike(node) && node.kind !== 'ArrowFunction') {
      for (const [name, at] of unreadVariables(node)) diagnostics.push(unusedVariable(file, name, at))
    }
    for (const list of statementLists(node)) {
      const exit = list?.findIndex(leaves) ?? -1
      const skipped = exit < 0 ? undefined : list?.slice(exit + 1).find(({ kind }) => !harmlessKinds.has(kind))
      if (skipped && !list?.some(hasLabel))
        diagnostics.push(ownWarning('unreachable-code', file, skipped, 'This code can never run'))
    }
    forEachChild(node, visit)
  }
  visit(script)
  return diagnostics
}
