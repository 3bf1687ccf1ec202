// Operators, by precedence climbing.
//
// Two rules of PHP's grammar cut across precedence. A prefix operator may start any operand, and takes
// everything that binds tighter than itself (`-!$a instanceof B`). An assignment binds to the variable
// before it whatever precedes that (`!$a = f()`).

import type { ArithmeticOperator, Attribute, BinaryOperator, CastType, Expression, MatchArm } from './ast.ts'
import { type Cursor, nestingCost } from './cursor.ts'
import { parseNumber } from './literals.ts'
import { parseAttributes, parseClosure } from './parse-functions.ts'
import {
  builtinCall,
  isVariable,
  parseAccesses,
  parseArguments,
  parseArray,
  parseClassReference,
  parseOperand,
  parseVariable,
  startsOperand,
} from './parse-operands.ts'
import { parseHeredoc, parseInterpolatedString } from './parse-strings.ts'
import { binaryPrecedence, Precedence } from './precedence.ts'
import type { TokenType } from './tokens.ts'

const operatorAliases: Partial<Record<TokenType, BinaryOperator>> = { and: '&&', or: '||' }

const infixPrecedence: ReadonlyMap<string, number> = new Map([
  ...Object.entries(binaryPrecedence),
  ['or', Precedence.WordOr],
  ['and', Precedence.WordAnd],
  ['?', Precedence.Ternary],
  ['instanceof', Precedence.Instanceof],
])

// biome-ignore format: a word list
const compoundAssignments: ReadonlySet<TokenType> = new Set<TokenType>([
  '+=', '-=', '*=', '/=', '.=', '%=', '**=', '&=', '|=', '^=', '<<=', '>>=', '??=',
])

// biome-ignore format: a word list
const prefixTypes: ReadonlySet<TokenType> = new Set<TokenType>([
  'integer', 'floating-point number', 'heredoc start', '`', '!', '~', '+', '-', '@', '++', '--', '#[',
  '(int)', '(float)', '(string)', '(bool)', '(array)', '(object)', '(unset)',
  'clone', 'print', 'throw', 'yield', 'yield from', 'include', 'include_once', 'require', 'require_once',
  'isset', 'empty', 'eval', 'exit', 'list', 'match', 'function', 'fn',
])

export const startsExpression = (type: TokenType): boolean => startsOperand(type) || prefixTypes.has(type)

export const parseExpression = (cursor: Cursor): Expression => parseAbove(cursor, Precedence.Lowest)

export const parseOptionalExpression = (cursor: Cursor): Expression | null =>
  startsExpression(cursor.token.type) ? parseExpression(cursor) : null

export function parseParenthesized(cursor: Cursor): Expression {
  cursor.expect('(')
  const expression = parseExpression(cursor)
  cursor.expect(')', [])
  return expression
}

/** An expression whose infix operators all bind tighter than `floor`. */
function parseAbove(cursor: Cursor, floor: number): Expression {
  const { depth } = cursor
  cursor.descend(nestingCost)
  const expression = parseInfixes(cursor, parsePrefix(cursor), floor)
  cursor.depth = depth
  return expression
}

export function parseInfixes(cursor: Cursor, first: Expression, floor: number): Expression {
  let left = first
  for (;;) {
    const precedence = infixPrecedence.get(cursor.token.type)
    if (precedence === undefined || precedence <= floor) return left
    left = parseInfix(cursor, left, precedence)
    if (left.kind !== 'String') cursor.descend(1)
  }
}

function parseInfix(cursor: Cursor, left: Expression, precedence: number): Expression {
  const { type } = cursor.next()
  if (type === 'instanceof') {
    return cursor.finish(left, { kind: 'Instanceof', operand: left, class: parseClassReference(cursor) })
  }
  if (type === '?') {
    const consequent = cursor.at(':') ? null : parseExpression(cursor)
    cursor.expect(':', [])
    const alternate = parseAbove(cursor, precedence)
    return cursor.finish(left, { kind: 'Ternary', condition: left, consequent, alternate })
  }
  const right = parseAbove(cursor, type === '**' || type === '??' ? precedence - 1 : precedence)
  const chains = precedence !== Precedence.Equality && precedence !== Precedence.Comparison
  if (!chains && infixPrecedence.get(cursor.token.type) === precedence) cursor.unexpected()
  // PHP's parser joins literals too, and long generated strings then add no depth.
  if (type === '.' && left.kind === 'String' && right.kind === 'String') {
    return cursor.finish(left, { kind: 'String', value: left.value + right.value })
  }
  const operator = operatorAliases[type] ?? (type as BinaryOperator)
  return cursor.finish(left, { kind: 'Binary', operator, left, right }, right.line)
}

function parsePrefix(cursor: Cursor): Expression {
  const { token } = cursor
  const { type } = token
  if (!prefixTypes.has(type)) {
    const isClosure = type === 'static' && (cursor.peek() === 'function' || cursor.peek() === 'fn')
    return isClosure ? parseClosure(cursor, []) : parseAssignment(cursor, parseOperand(cursor))
  }
  switch (type) {
    case 'integer':
    case 'floating-point number':
      return parseNumber(cursor)
    case '!':
    case '~':
    case '+':
    case '-': {
      const operand = parseAfterOperator(cursor, type === '!' ? Precedence.Not : Precedence.Unary)
      return cursor.finish(token, { kind: 'Unary', operator: type, operand })
    }
    case '++':
    case '--':
      cursor.next()
      return cursor.finish(token, { kind: 'Update', operator: type, prefix: true, target: parseVariable(cursor) })
    case '@':
      return cursor.finish(token, { kind: 'Silence', operand: parseAfterOperator(cursor, Precedence.Unary) })
    case 'print':
      return cursor.finish(token, { kind: 'Print', operand: parseAfterOperator(cursor, Precedence.Print) })
    case 'throw':
      return cursor.finish(token, { kind: 'Throw', operand: parseAfterOperator(cursor, Precedence.Lowest) })
    case 'include':
    case 'include_once':
    case 'require':
    case 'require_once':
      return cursor.finish(token, { kind: 'Include', type, path: parseAfterOperator(cursor, Precedence.Lowest) })
    case 'yield from':
      cursor.sawYield = true
      return cursor.finish(token, { kind: 'YieldFrom', operand: parseAfterOperator(cursor, Precedence.Yield) })
    case 'yield':
      return parseYield(cursor)
    case 'clone':
      return parseClone(cursor)
    case 'isset':
      return parseIsset(cursor)
    case 'empty':
    case 'eval': {
      cursor.next()
      const operand = parseParenthesized(cursor)
      return cursor.finish(token, { kind: type === 'eval' ? 'Eval' : 'Empty', operand }, operand.line)
    }
    case 'exit':
      cursor.next()
      return builtinCall(
        cursor,
        token,
        cursor.at('(') ? parseArguments(cursor) : { args: [], firstClassCallable: false },
      )
    case 'list': {
      const pattern = parseArray(cursor)
      if (!cursor.at('=')) cursor.unexpected(['='])
      return parseAssignment(cursor, pattern)
    }
    case 'match':
      return parseMatch(cursor)
    case 'function':
    case 'fn':
      return parseClosure(cursor, [])
    case '#[':
      return parseAttributedClosure(cursor, parseAttributes(cursor))
    case 'heredoc start':
      return parseHeredoc(cursor)
    case '`':
      return parseInterpolatedString(cursor)
    default: {
      const operand = parseAfterOperator(cursor, Precedence.Unary)
      return cursor.finish(token, { kind: 'Cast', type: type.slice(1, -1) as CastType, operand })
    }
  }
}

export function parseAttributedClosure(cursor: Cursor, attributes: Attribute[]): Expression {
  if (cursor.at('function') || cursor.at('fn') || cursor.at('static')) return parseClosure(cursor, attributes)
  return cursor.unexpected(['function', 'fn', 'static', '#['])
}

function parseAfterOperator(cursor: Cursor, precedence: number): Expression {
  cursor.next()
  return parseAbove(cursor, precedence)
}

/** The assignment to, or update of, `target`, if one follows. */
export function parseAssignment(cursor: Cursor, target: Expression): Expression {
  const { type } = cursor.token
  if (type === '=') {
    const isPattern = target.kind === 'Array' && target.syntax !== 'long' && !target.parenthesized
    if (!isPattern && !isVariable(target)) return target
    cursor.next()
    if (!isPattern && cursor.accept('&')) {
      return cursor.finish(target, { kind: 'AssignRef', target, value: parseVariable(cursor) })
    }
    return cursor.finish(target, { kind: 'Assign', target, value: parseAbove(cursor, Precedence.Assignment) })
  }
  if ((type === '++' || type === '--') && isVariable(target)) {
    cursor.next()
    return cursor.finish(target, { kind: 'Update', operator: type, prefix: false, target })
  }
  if (!compoundAssignments.has(type) || !isVariable(target)) return target
  const value = parseAfterOperator(cursor, Precedence.Assignment)
  const operator = type.slice(0, -1) as ArithmeticOperator | '??'
  return cursor.finish(target, { kind: 'CompoundAssign', operator, target, value })
}

function parseYield(cursor: Cursor): Expression {
  const first = cursor.next()
  cursor.sawYield = true
  const operand = startsExpression(cursor.token.type) ? parseAbove(cursor, Precedence.Yield) : null
  if (!operand || !cursor.at('=>')) return cursor.finish(first, { kind: 'Yield', key: null, value: operand })
  return cursor.finish(first, { kind: 'Yield', key: operand, value: parseAfterOperator(cursor, Precedence.Yield) })
}

function parseClone(cursor: Cursor): Expression {
  const first = cursor.next()
  if (!cursor.at('(')) return cursor.finish(first, { kind: 'Clone', operand: parseAbove(cursor, Precedence.Clone) })
  const invocation = parseArguments(cursor)
  const [argument] = invocation.args
  const hasComma = invocation.args.length > 1 || cursor.peek(-2) === ','
  if (!argument || hasComma || argument.spread || argument.name !== null) return builtinCall(cursor, first, invocation)
  // One plain argument is only an operand in parentheses, and may go on: `clone ($a)->b`.
  argument.value.parenthesized = true
  return cursor.finish(first, {
    kind: 'Clone',
    operand: parseAssignment(cursor, parseAccesses(cursor, argument.value)),
  })
}

function parseIsset(cursor: Cursor): Expression {
  const first = cursor.next()
  cursor.expect('(')
  if (!startsExpression(cursor.token.type)) cursor.unexpected()
  const operands = cursor.openList(startsExpression, parseExpression)
  cursor.expect(')')
  return cursor.finish(first, { kind: 'Isset', operands })
}

function parseMatch(cursor: Cursor): Expression {
  const first = cursor.next()
  const subject = parseParenthesized(cursor)
  cursor.expect('{')
  const arms = cursor.openList((type) => type === 'default' || startsExpression(type), parseMatchArm)
  cursor.expect('}')
  // When no arm matches, PHP is at the last condition, unless they are literals and it made a table of them.
  const conditions = arms.flatMap((arm) => arm.conditions ?? [])
  const isTable = conditions.length > 1 && conditions.every(({ kind }) => kind === 'Int' || kind === 'String')
  return cursor.finish(
    first,
    { kind: 'Match', subject, arms },
    (isTable ? subject : (conditions.at(-1) ?? subject)).line,
  )
}

function parseMatchArm(cursor: Cursor): MatchArm {
  const first = cursor.token
  const conditions = cursor.accept('default') ? null : cursor.openList(startsExpression, parseExpression)
  if (!conditions) cursor.accept(',')
  cursor.expect('=>')
  return cursor.finish(first, { kind: 'MatchArm', conditions, body: parseExpression(cursor) })
}
