// Removes from a dependency the branches that this runtime rules out.
//
// Packages test the PHP version and look for builtins in order to choose a polyfill. Only answers that cannot change
// while the program runs are used: a builtin that exists stays, but one that is absent may yet be declared.

import type { Expression, If, Node, Script, Statement } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
import { type NameKind, withoutLeadingBackslash } from './names.ts'
import { calleeName, contains, literalText } from './syntax-queries.ts'

/** The functions that ask whether a name is declared. */
export const existenceTests: ReadonlyMap<string, NameKind> = new Map([
  ['function_exists', 'function'],
  ['is_callable', 'function'],
  ['class_exists', 'class'],
  ['interface_exists', 'class'],
  ['trait_exists', 'class'],
  ['enum_exists', 'class'],
  ['defined', 'constant'],
])

export interface Platform {
  /** Whether user code can see a builtin of that name. */
  provides(kind: NameKind, name: string): boolean
  /** In lower case. */
  readonly extensions: readonly string[]
  isInterface(name: string): boolean
  /** The value of a builtin constant that is written as an integer. */
  integer(name: string): bigint | undefined
}

const versionConstants = new Set(['PHP_VERSION_ID', 'PHP_MAJOR_VERSION', 'PHP_MINOR_VERSION', 'PHP_INT_SIZE'])

const comparisons: Readonly<Record<string, (left: bigint, right: bigint) => boolean>> = {
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
  '==': (left, right) => left === right,
  '===': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '!==': (left, right) => left !== right,
}

function integerOf(node: Expression, platform: Platform): bigint | undefined {
  if (node.kind === 'Int') return node.value
  if (node.kind !== 'Constant') return undefined
  const name = node.name.fallback ?? node.name.resolved
  return versionConstants.has(name) ? platform.integer(name) : undefined
}

/** The truth of a condition that is known and has no effects. */
function decide(node: Expression, platform: Platform): boolean | undefined {
  switch (node.kind) {
    case 'Constant':
      return lowerCase(node.name.resolved) === 'false' ? false : undefined
    case 'Unary': {
      const operand = node.operator === '!' ? decide(node.operand, platform) : undefined
      return operand === undefined ? undefined : !operand
    }
    case 'Binary': {
      if (node.operator === '&&' || node.operator === '||') {
        const left = decide(node.left, platform)
        return left === (node.operator === '&&') ? decide(node.right, platform) : left
      }
      const left = integerOf(node.left, platform)
      const right = integerOf(node.right, platform)
      return left === undefined || right === undefined ? undefined : comparisons[node.operator]?.(left, right)
    }
    case 'Call': {
      const test = calleeName(node) ?? ''
      const kind = existenceTests.get(test)
      const name = withoutLeadingBackslash(literalText(node.args[0]?.value) ?? '')
      if (name && test === 'extension_loaded') return platform.extensions.includes(lowerCase(name))
      if (!kind || !platform.provides(kind, name)) return undefined
      if (kind !== 'class') return true
      return test === (platform.isInterface(name) ? 'interface_exists' : 'class_exists') ? true : undefined
    }
    default:
      return undefined
  }
}

const canDrop = (statement: Statement): boolean => !contains(statement, (node) => node.kind === 'Label')

/** The branch stays inside an `if`, so that what it declares is not hoisted. */
function keepBranch(statement: If, taken: boolean): void {
  const { consequent, alternate, condition } = statement
  if (!(taken ? (alternate ?? []) : consequent).every(canDrop)) return
  const { start, end, line } = condition
  statement.condition = { kind: 'Int', value: 1n, start, end, line }
  statement.consequent = taken ? consequent : (alternate ?? [])
  statement.alternate = null
}

function alwaysLeaves(statement: Statement): boolean {
  if (statement.kind === 'Return') return true
  if (statement.kind !== 'If' || statement.condition.kind !== 'Int') return false
  return statement.condition.value !== 0n && statement.consequent.some(alwaysLeaves)
}

const hoistedKinds = new Set<Node['kind']>(['Function', 'Class', 'Namespace', 'Block', 'Use', 'HaltCompiler'])

function dropAfterReturn(body: Statement[]): Statement[] {
  const last = body.findIndex(alwaysLeaves)
  if (last < 0 || last === body.length - 1 || !body.slice(last + 1).every(canDrop)) return body
  return body.filter((statement, index) => index <= last || hoistedKinds.has(statement.kind))
}

/** Changes the freshly parsed tree in place. */
export function prunePlatformTests(script: Script, platform: Platform): void {
  const visit = (node: Node): void => {
    if (node.kind === 'If') {
      const taken = decide(node.condition, platform)
      if (taken !== undefined) keepBranch(node, taken)
    } else if (node.kind === 'Ternary' && node.consequent) {
      const taken = decide(node.condition, platform)
      const { start, end, line } = node
      if (taken !== undefined) node[taken ? 'alternate' : 'consequent'] = { kind: 'Int', value: 0n, start, end, line }
    }
    forEachChild(node, visit)
    if (node.kind === 'Script' || node.kind === 'Namespace') node.body = dropAfterReturn(node.body)
  }
  visit(script)
}
