// Where each variable of a function, and each property of a class, is assigned.

import type { ClassDeclaration, Expression, Method, Node } from '../syntax/ast.ts'
import { forEachChild, isFunctionLike } from '../syntax/walk.ts'
import { append, remember } from './collections.ts'
import { forEachDescendant } from './syntax-queries.ts'

type Writes = Map<string, Node[]>
type PropertyWrites = Map<string, { readonly method: Method; readonly write: Node }[]>
const variableWrites = new WeakMap<Node, Writes>()
const propertyWrites = new WeakMap<Node, PropertyWrites>()

const targetOf = (node: Node): Expression | undefined =>
  node.kind === 'Assign' || node.kind === 'CompoundAssign' ? node.target : undefined

export function writesToVariables(scope: Node): Writes {
  return remember(variableWrites, scope, () => {
    const writes: Writes = new Map()
    const visit = (node: Node): void => {
      const targets = node.kind === 'Foreach' ? [node.key, node.value] : node.kind === 'Global' ? node.variables : []
      for (const target of [targetOf(node), ...targets])
        if (target?.kind === 'Variable') append(writes, target.name, node)
      if (node.kind === 'StaticVariable' || node.kind === 'Parameter' || node.kind === 'ClosureUse') {
        append(writes, node.name, node)
      }
      if (!isFunctionLike(node) && node.kind !== 'Class') forEachChild(node, visit)
    }
    forEachChild(scope, visit)
    return writes
  })
}

export function writesToProperties(owner: ClassDeclaration): PropertyWrites {
  return remember(propertyWrites, owner, () => {
    const writes: PropertyWrites = new Map()
    for (const method of owner.members.filter((member) => member.kind === 'Method')) {
      forEachDescendant(method, (node) => {
        const target = targetOf(node)
        const property = target?.kind === 'Index' ? target.base : target
        if (property?.kind !== 'Property' && property?.kind !== 'StaticProperty') return
        if (property.name.kind === 'Identifier') append(writes, property.name.name, { method, write: node })
      })
    }
    return writes
  })
}
