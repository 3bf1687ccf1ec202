// The rule of `--strict`: a variable keeps its type, except that it may start as null.
//
// Statements are followed in order, and only types that are evident count. Where branches disagree,
// or a value comes from somewhere unknown, the variable is left alone.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { Program, ProgramFile } from '../program/program.ts'
import {
  type BinaryOperator,
  type Expression,
  forEachChild,
  isFunctionLike,
  type Node,
  type TypeNode,
} from '../syntax/ast.ts'
import { ownWarning } from './catalogue.ts'
import { calledFunction } from './certain-errors.ts'
import { type LiteralType, literalType, literalValue } from './literal-value.ts'

type EvidentType = LiteralType | 'object'
type Variables = Map<string, EvidentType>

function ofDeclaration(type: TypeNode | null | undefined): EvidentType | undefined {
  if (type?.kind === 'Name' || type?.kind === 'IntersectionType') return 'object'
  if (type?.kind !== 'BuiltinType') return undefined
  return (['int', 'float', 'string', 'bool', 'array', 'object'] as const).find((name) => name === type.name)
}

function ofOperation(
  operator: BinaryOperator,
  left: EvidentType | undefined,
  right: EvidentType | undefined,
): EvidentType | undefined {
  if (operator === '.') return 'string'
  if (/^(?:%|<<|>>|<=>)$/.test(operator)) return 'int'
  if (/^(?:[=!]==?|[<>]=?|&&|\|\||xor)$/.test(operator)) return 'bool'
  if (/^(?:[-+*/]|\*\*)$/.test(operator) && (left === 'float' || right === 'float')) return 'float'
  return /^[-+*&|^]$/.test(operator) && left === right && left === 'int' ? 'int' : undefined
}

export function findTypeChanges(program: Program, file: ProgramFile): Diagnostic[] {
  const diagnostics: Diagnostic[] = []

  const typeOf = (node: Expression, variables: Variables): EvidentType | undefined => {
    const value = literalValue(node)
    if (value !== undefined) return literalType(value)
    switch (node.kind) {
      case 'Variable':
        return variables.get(node.name)
      case 'Interpolation':
        return 'string'
      case 'Array':
        return 'array'
      case 'New':
      case 'Clone':
      case 'Closure':
      case 'ArrowFunction':
        return 'object'
      case 'Isset':
      case 'Empty':
      case 'Instanceof':
        return 'bool'
      case 'Unary':
        return node.operator === '!' ? 'bool' : undefined
      case 'Cast':
        return node.type === 'unset' || node.type === 'void' ? undefined : node.type
      case 'Assign':
        return typeOf(node.value, variables)
      case 'Binary':
        return ofOperation(node.operator, typeOf(node.left, variables), typeOf(node.right, variables))
      case 'CompoundAssign':
        return ofOperation(node.operator, typeOf(node.target, variables), typeOf(node.value, variables))
      case 'Call':
        return node.firstClassCallable ? 'object' : ofDeclaration(calledFunction(program, node)?.node.returnType)
      default:
        return undefined
    }
  }

  const assign = (name: string, node: Expression, variables: Variables): void => {
    const [before, after] = [variables.get(name), typeOf(node, variables)]
    if (before && after && before !== after && before !== 'null') {
      diagnostics.push(
        ownWarning('type-change', file.source, node, `Variable $${name} changes type from ${before} to ${after}`),
      )
    } else if (after) variables.set(name, after)
    else variables.delete(name)
  }

  const branch = (alternatives: readonly (readonly Node[])[], variables: Variables): void => {
    const outcomes = alternatives.map((nodes) => {
      const copy = new Map(variables)
      for (const node of nodes) visit(node, copy)
      return copy
    })
    variables.clear()
    for (const [name, type] of outcomes.flatMap((outcome) => [...outcome])) {
      const agrees = (outcome: Variables): boolean => [type, 'null', undefined].includes(outcome.get(name))
      if (outcomes.every(agrees)) variables.set(name, type)
    }
  }

  const visit = (node: Node, variables: Variables): void => {
    if (isFunctionLike(node)) {
      const own: Variables = new Map()
      for (const param of node.params) {
        const type = param.variadic ? 'array' : ofDeclaration(param.type)
        if (type) own.set(param.name, type)
      }
      for (const statement of node.body ?? []) visit(statement, own)
    } else if (node.kind === 'If') {
      visit(node.condition, variables)
      branch([node.consequent, node.alternate ?? []], variables)
    } else if (node.kind === 'Switch') branch([[], ...node.cases.map(({ body }) => body)], variables)
    else if (node.kind === 'Match') branch([[], ...node.arms.map(({ body }) => [body])], variables)
    else if (node.kind === 'Ternary') branch([node.consequent ? [node.consequent] : [], [node.alternate]], variables)
    else if (node.kind === 'Try') {
      branch([node.body, ...node.catches.map(({ body }) => body)], variables)
      for (const statement of node.finally ?? []) visit(statement, variables)
    } else {
      const forgotten = node.kind === 'Unset' ? node.targets : node.kind === 'Foreach' ? [node.key, node.value] : []
      for (const target of forgotten) if (target?.kind === 'Variable') variables.delete(target.name)
      forEachChild(node, (child) => visit(child, variables))
      if ((node.kind === 'Assign' || node.kind === 'CompoundAssign') && node.target.kind === 'Variable') {
        assign(node.target.name, node, variables)
      }
    }
  }

  visit(file.script, new Map())
  return diagnostics
}
