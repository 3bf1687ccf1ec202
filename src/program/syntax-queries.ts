// Small questions about resolved syntax that several phases ask.

import type { Call, Expression, Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'

/** The lower-case name of the function called, taking an unqualified name in a namespace to mean the global one. */
export const calleeName = ({ callee }: Call): string | undefined =>
  callee.kind === 'Name' ? lowerCase(callee.fallback ?? callee.resolved) : undefined

/** The value of a string literal, of `Name::class`, or of a concatenation of those. */
export function literalText(node: Expression | undefined): string | undefined {
  if (node?.kind === 'String') return node.value
  if (node?.kind === 'ClassName' && node.class.kind === 'Name') return node.class.resolved
  if (node?.kind !== 'Binary' || node.operator !== '.') return undefined
  const right = literalText(node.right)
  const left = right === undefined ? undefined : literalText(node.left)
  return left === undefined ? undefined : left + right
}

export function forEachDescendant(root: Node, visit: (node: Node) => void): void {
  const descend = (node: Node): void => {
    visit(node)
    forEachChild(node, descend)
  }
  descend(root)
}

export function someChild(node: Node, test: (child: Node) => boolean): boolean {
  let found = false
  forEachChild(node, (child) => {
    found ||= test(child)
  })
  return found
}

export const contains = (root: Node, test: (node: Node) => boolean): boolean =>
  test(root) || someChild(root, (child) => contains(child, test))

/** The name in `$GLOBALS['name']`. */
export const globalNamed = (node: Expression): string | undefined =>
  node.kind === 'Index' && node.base.kind === 'Variable' && node.base.name === 'GLOBALS'
    ? literalText(node.index ?? undefined)
    : undefined
