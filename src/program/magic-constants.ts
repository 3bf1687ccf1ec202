// Replaces each magic constant whose value the text alone decides with a literal.
//
// The others stay: paths are bound when the program starts, the names of closures and anonymous classes hold a path,
// and a trait, a closure or a file's top level learns its class only when it runs.

import type { ClassDeclaration, FunctionLike, MagicConstant, Name, Node, Script, Statement } from '../syntax/ast.ts'
import { forEachChild, isFunctionLike } from '../syntax/walk.ts'
import { qualify } from './names.ts'

interface Scope {
  readonly namespace: string
  readonly class: ClassDeclaration | null
  readonly function: FunctionLike | null
  readonly property: string
  readonly haltOffset: number | undefined
}

const isClosure = (node: FunctionLike | null): boolean => node?.kind === 'Closure' || node?.kind === 'ArrowFunction'

/** Undefined for an anonymous class. */
function className(scope: Scope): string | undefined {
  if (!scope.class) return ''
  return scope.class.name === null ? undefined : qualify(scope.namespace, scope.class.name)
}

function functionName({ function: node, namespace, property }: Scope): string | undefined {
  if (!node) return ''
  if (isClosure(node)) return undefined
  if (node.kind === 'Hook') return `$${property}::${node.name}`
  return node.kind === 'Function' ? qualify(namespace, node.name) : node.name
}

function textOf(node: MagicConstant, scope: Scope): string | undefined {
  switch (node.name) {
    case '__NAMESPACE__':
      return scope.namespace
    case '__PROPERTY__':
      return isClosure(scope.function) ? '' : scope.property
    case '__TRAIT__':
      return scope.class?.type === 'trait' ? className(scope) : ''
    case '__FUNCTION__':
      return functionName(scope)
    case '__METHOD__': {
      const name = functionName(scope)
      if (!name || !scope.class) return name
      return className(scope) && `${className(scope)}::${name}`
    }
    case '__CLASS__': {
      const isKnown = !isClosure(scope.function) && (scope.class ? scope.class.type !== 'trait' : scope.function)
      return isKnown ? className(scope) : undefined
    }
    default:
      return undefined
  }
}

function scopeInside(node: Node, scope: Scope): Scope {
  if (node.kind === 'Namespace') return { ...scope, namespace: node.name ?? '' }
  if (node.kind === 'Class') return { ...scope, class: node, function: null, property: '' }
  if (node.kind === 'Function') return { ...scope, class: null, function: node, property: '' }
  if (node.kind === 'PropertyDeclaration' || (node.kind === 'Parameter' && node.hooks)) {
    return { ...scope, property: node.name }
  }
  return isFunctionLike(node) ? { ...scope, function: node } : scope
}

const namesHaltOffset = ({ text, qualification }: Name, { namespace }: Scope): boolean =>
  text === '__COMPILER_HALT_OFFSET__' && (qualification !== 'relative' || namespace === '')

function haltOffsetOf(body: readonly Statement[]): number | undefined {
  const last = body.at(-1)
  if (last?.kind === 'Namespace') return haltOffsetOf(last.body)
  return last?.kind === 'HaltCompiler' ? last.offset : undefined
}

function lower(node: Node, scope: Scope): void {
  if (node.kind === 'Constant' && scope.haltOffset !== undefined && namesHaltOffset(node.name, scope)) {
    Object.assign(node, { kind: 'Int', value: BigInt(scope.haltOffset) })
  } else if (node.kind !== 'MagicConstant') {
    const inner = scopeInside(node, scope)
    forEachChild(node, (child) => lower(child, inner))
  } else if (node.name === '__LINE__') {
    Object.assign(node, { kind: 'Int', value: BigInt(node.line) })
  } else {
    const value = textOf(node, scope)
    if (value !== undefined) Object.assign(node, { kind: 'String', value })
  }
}

/** Changes the freshly parsed tree in place. */
export function lowerMagicConstants(script: Script, text: string): void {
  if (!/__(?:LINE|FUNCTION|CLASS|TRAIT|METHOD|PROPERTY|NAMESPACE|COMPILER_HALT_OFFSET)__/i.test(text)) return
  lower(script, { namespace: '', class: null, function: null, property: '', haltOffset: haltOffsetOf(script.body) })
}
