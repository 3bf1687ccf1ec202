// Evaluates constant expressions at build time. The answer is `undefined` for whatever must wait for run time.

import {
  type ClassConstantInfo,
  type ClassInfo,
  candidateNames,
  findAttribute,
  type ProgramFile,
} from '../program/program.ts'
import type { ArrayLiteral, Binary, BinaryOperator, Expression, Name, Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { type Constant, intMax, isArray, type Key, keyOf, truthOf } from './constant.ts'
import { isDeclaredBefore } from './constant-order.ts'
import { accepts, declaredType } from './declared.ts'
import { type ArithmeticOp, foldArithmetic, foldConcat, foldElement, foldNot } from './fold.ts'
import { typeOfConstant } from './type.ts'
import { canAccess, type World } from './world.ts'

export const arithmeticOps: Partial<Record<BinaryOperator, ArithmeticOp>> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  '**': 'power',
  '%': 'modulo',
  '<<': 'shiftLeft',
  '>>': 'shiftRight',
  '&': 'bitAnd',
  '|': 'bitOr',
  '^': 'bitXor',
}

export interface Context {
  readonly world: World
  readonly file: ProgramFile
  /** Undefined when it is settled at run time. */
  readonly scope: ClassInfo | null | undefined
  /** The code runs in the order in which it is written, so a constant declared further down does not exist yet. */
  readonly topLevel?: boolean
}

const literals = new Map<string, Constant>([
  ['true', true],
  ['false', false],
  ['null', null],
])

const declarationValues = new WeakMap<World, Map<object, Constant>>()

/** Evaluates a declaration once; one that depends on itself is left for the runtime to report. */
function evaluateOnce(declaration: object, value: Expression, context: Context): Constant {
  let values = declarationValues.get(context.world)
  if (!values) declarationValues.set(context.world, (values = new Map()))
  if (!values.has(declaration)) {
    values.set(declaration, undefined)
    values.set(declaration, evaluate(value, context))
  }
  return values.get(declaration)
}

function globalConstant(name: Name, { world, file, topLevel }: Context): Constant {
  const literal = lowerCase(name.fallback ?? name.resolved)
  if (literals.has(literal)) return literals.get(literal)
  const candidates = candidateNames(name).flatMap((candidate) => world.program.constants(candidate, file))
  const [info] = candidates
  if (candidates.length !== 1 || !info.topLevel || findAttribute(info.attributes, 'Deprecated')) return undefined
  const exists =
    info.file.origin === 'builtin' ||
    (info.file === file && isDeclaredBefore(info, topLevel ? name.start : undefined, world.program))
  return exists ? evaluateOnce(info, info.value, { world, file: info.file, scope: null, topLevel: true }) : undefined
}

/** The value of a member that `scope` is sure to read without a diagnostic. */
export function classConstantValue(
  world: World,
  member: ClassConstantInfo | undefined,
  scope: Context['scope'],
): Constant {
  if (!member || member.node.kind === 'EnumCase' || findAttribute(member.node.attributes, 'Deprecated'))
    return undefined
  const { node, owner, file } = member
  if (owner.kind === 'trait' || !canAccess(member.modifiers, owner, scope)) return undefined
  const value = evaluateOnce(member, node.value, { world, file, scope: owner })
  return !node.type || accepts(declaredType(node.type, owner), typeOfConstant(value)) ? value : undefined
}

function namedClassConstant(className: Name, name: string, { world, file, scope }: Context): Constant {
  if (lowerCase(className.resolved) === 'self') {
    const member = scope?.constants.find((own) => own.name === name) ?? world.known(scope)?.findConstant(name)
    return classConstantValue(world, member, scope)
  }
  // Any other class might have to be autoloaded, which is an effect.
  const info = world.classNamed(className.resolved, file)
  const exists = info?.file.origin === 'builtin' || (info?.file === file && info.earlyBinding === 'always')
  return exists ? classConstantValue(world, info.findConstant(name), scope) : undefined
}

function evaluateArray({ items }: ArrayLiteral, context: Context): Constant {
  const entries = new Map<Key, Constant>()
  let next: bigint | undefined
  const add = (key: Key, value: Constant): void => {
    entries.set(key, value)
    if (typeof key === 'bigint' && (next === undefined || key >= next)) next = key + 1n
  }
  for (const item of items) {
    const value = item && !item.byRef ? evaluate(item.value, context) : undefined
    if (!item || value === undefined || (next ?? 0n) > intMax) return undefined
    if (item.spread) {
      if (!isArray(value)) return undefined
      for (const [key, element] of value.entries) add(typeof key === 'string' ? key : (next ?? 0n), element)
      if ((next ?? 0n) > intMax + 1n) return undefined
      continue
    }
    const key = item.key ? keyOf(evaluate(item.key, context)) : (next ?? 0n)
    if (key === undefined) return undefined
    add(key, value)
  }
  return { entries }
}

function evaluateBinary(node: Binary, context: Context): Constant {
  const right = evaluate(node.right, context)
  const left = right === undefined ? undefined : evaluate(node.left, context)
  if (left === undefined) return undefined
  if (node.operator === '.') return foldConcat([left, right])
  if (node.operator === '??') return left ?? right
  const op = arithmeticOps[node.operator]
  return op && foldArithmetic(op, left, right)
}

export const isRelativeClass = (name: Name): boolean => /^(?:self|parent|static)$/i.test(name.resolved)

export function evaluate(node: Node, context: Context): Constant {
  switch (node.kind) {
    case 'Int':
    case 'Float':
    case 'String':
      return node.value
    case 'Constant':
      return globalConstant(node.name, context)
    case 'ClassConstant':
      if (node.class.kind !== 'Name' || node.name.kind !== 'Identifier') return undefined
      return namedClassConstant(node.class, node.name.name, context)
    case 'ClassName':
      return node.class.kind === 'Name' && !isRelativeClass(node.class) ? node.class.resolved : undefined
    case 'Array':
      return evaluateArray(node, context)
    case 'Binary':
      return evaluateBinary(node, context)
    case 'Unary': {
      const operand = evaluate(node.operand, context)
      if (operand === undefined) return undefined
      if (node.operator === '!') return foldNot(operand)
      if (node.operator === '~') return typeof operand === 'bigint' ? ~operand : undefined
      return foldArithmetic('multiply', operand, node.operator === '-' ? -1n : 1n)
    }
    case 'Index':
      return node.index ? foldElement(evaluate(node.base, context), evaluate(node.index, context)) : undefined
    case 'Ternary': {
      const condition = evaluate(node.condition, context)
      const truth = condition === undefined ? undefined : truthOf(condition)
      if (truth === undefined) return undefined
      return truth
        ? node.consequent
          ? evaluate(node.consequent, context)
          : condition
        : evaluate(node.alternate, context)
    }
    default:
      return undefined
  }
}
