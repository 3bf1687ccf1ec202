// Where the order in which PHP looks at operands is not the order in which they are written.

import { superglobals } from '../ir/procedure.ts'
import { candidateNames } from '../program/program.ts'
import { contains } from '../program/syntax-queries.ts'
import type { Binary, Call, Expression, Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import type { Lowering } from './lowering.ts'

/** One that an operation reads only when it runs, after its other operands have been computed. */
export const isPlainVariable = (node: Expression): boolean =>
  node.kind === 'Variable' && node.name !== 'this' && node.name !== 'GLOBALS' && !superglobals.has(node.name)

// biome-ignore format: a word list
/** The builtins that PHP runs as operations, each with a number of arguments. */
const operationsAnywhere: ReadonlySet<string> = new Set([
  'class_exists 1', 'class_exists 2', 'dechex 1', 'dirname 1', 'dirname 2', 'implode 1', 'implode 2', 'in_array 2',
  'in_array 3', 'is_numeric 1', 'max 2', 'min 2', 'preg_match 2', 'preg_replace 3', 'property_exists 2',
  'str_contains 2', 'str_replace 3', 'str_starts_with 2', 'strpos 2', 'strpos 3', 'strstr 2', 'strstr 3', 'strtr 2',
  'strtr 3', 'substr 2', 'substr 3', 'trim 1', 'trim 2',
])

/** These only where no function of a namespace could be meant. */
const operationsWhenCertain = /^(?:array_key_exists 2|(?:count|sizeof|strlen|gettype|(?:bool|int|float|str)val) 1)$/

function isInterpolation(code: Lowering, { args: [format, ...values] }: Call): boolean {
  const text = format && code.evaluate(format.value)
  if (typeof text !== 'string') return false
  const conversions = text.match(/%.?/gs)?.filter((conversion) => conversion !== '%%') ?? []
  return conversions.length === values.length && conversions.every((conversion) => /%[sd]/.test(conversion))
}

export function isRunAsOperation(code: Lowering, node: Call): boolean {
  const { callee, args } = node
  if (callee.kind !== 'Name' || args.some(({ name, spread }) => spread || name !== null)) return false
  const name = lowerCase(callee.fallback ?? callee.resolved)
  const signature = `${name} ${args.length}`
  if (callee.fallback) {
    const { world, procedure } = code
    return (
      operationsAnywhere.has(signature) &&
      world.functionsNamed(callee, procedure.file).every(({ file }) => file.origin === 'builtin')
    )
  }
  if (name === 'sprintf') return isInterpolation(code, node)
  return operationsAnywhere.has(signature) || operationsWhenCertain.test(signature)
}

const Rank = { Literal: 0, Computed: 1, Returned: 2, Variable: 3 } as const

/** PHP does not fold these, even if their condition is a literal. */
const isChoice = (node: Node): boolean => node.kind === 'Ternary' || (node.kind === 'Binary' && node.operator === '??')

function rankOf(code: Lowering, node: Expression): number {
  switch (node.kind) {
    case 'Variable':
      return isPlainVariable(node) ? Rank.Variable : Rank.Computed
    case 'Call':
      return isRunAsOperation(code, node) ? Rank.Computed : Rank.Returned
    case 'MethodCall':
    case 'StaticCall':
    case 'New':
    case 'AssignRef':
    case 'Include':
    case 'Yield':
      return Rank.Returned
    case 'Constant': {
      const { world, procedure } = code
      const infos = candidateNames(node.name).flatMap((name) => world.program.constants(name, procedure.file))
      return infos.every(({ file }) => file.origin === 'builtin') ? Rank.Literal : Rank.Computed
    }
    default:
      return code.evaluate(node) === undefined || contains(node, isChoice) ? Rank.Computed : Rank.Literal
  }
}

/** It shows in the order of warnings, and in the message about unsupported types. */
export const swapsOperands = (code: Lowering, { operator, left, right }: Binary): boolean =>
  /^[*|&^]$/.test(operator) && rankOf(code, left) < rankOf(code, right)
