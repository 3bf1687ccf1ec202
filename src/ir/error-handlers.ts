// What the error handlers of a program can do to the code that raised a warning.
//
// The most common one only throws. What it does on the way cannot matter to code that does not resume.

import type { Program, ProgramFile } from '../program/program.ts'
import { calleeName, forEachDescendant } from '../program/syntax-queries.ts'
import type { Expression, Statement } from '../syntax/ast.ts'

/** Each allows what those before it do. */
export const HandlerKind = {
  None: 0,
  /** It at most throws one of PHP's own exceptions, whose trace can be completed on the way out. */
  Throws: 1,
  /** It runs other code, but only on its way to a `throw`. */
  ActsBeforeThrowing: 2,
  Any: 3,
} as const
export type HandlerKind = (typeof HandlerKind)[keyof typeof HandlerKind]

const worstOf = (kinds: readonly HandlerKind[]): HandlerKind => Math.max(HandlerKind.Throws, ...kinds) as HandlerKind

interface Handler {
  readonly program: Program
  /** These are scalars. */
  readonly parameters: readonly string[]
}

function kindOfThrow(thrown: Expression, handler: Handler): HandlerKind {
  const isPlain =
    thrown.kind === 'New' &&
    thrown.class.kind === 'Name' &&
    handler.program.classes(thrown.class.resolved)[0]?.file.origin === 'builtin' &&
    thrown.args.every(({ value }) => kindOfExpression(value, handler) === HandlerKind.Throws)
  return isPlain ? HandlerKind.Throws : HandlerKind.ActsBeforeThrowing
}

function kindOfExpression(node: Expression, handler: Handler): HandlerKind {
  const kindOf = (...parts: Expression[]): HandlerKind => worstOf(parts.map((part) => kindOfExpression(part, handler)))
  switch (node.kind) {
    case 'Int':
    case 'String':
    case 'Constant':
      return HandlerKind.Throws
    case 'Throw':
      return kindOfThrow(node.operand, handler)
    case 'Variable':
      return handler.parameters.includes(node.name) ? HandlerKind.Throws : HandlerKind.Any
    case 'Unary':
      return kindOf(node.operand)
    case 'Binary':
      return node.operator === '|>' ? HandlerKind.Any : kindOf(node.left, node.right)
    case 'Ternary':
      return kindOf(node.condition, node.consequent ?? node.condition, node.alternate)
    case 'Call':
      return calleeName(node) === 'error_reporting' && node.args.length === 0 ? HandlerKind.Throws : HandlerKind.Any
    default:
      return HandlerKind.Any
  }
}

function kindOfStatement(node: Statement, handler: Handler): HandlerKind {
  if (node.kind === 'ExpressionStatement') return kindOfExpression(node.expression, handler)
  if (node.kind === 'Return') return node.value ? kindOfExpression(node.value, handler) : HandlerKind.Throws
  if (node.kind !== 'If') return HandlerKind.Any
  const branches = [...node.consequent, ...(node.alternate ?? [])].map((inner) => kindOfStatement(inner, handler))
  return worstOf([kindOfExpression(node.condition, handler), ...branches])
}

function kindOfCallback(program: Program, callback: Expression | undefined): HandlerKind {
  if (callback?.kind === 'Constant' && callback.name.text.toLowerCase() === 'null') return HandlerKind.None
  if (callback?.kind !== 'Closure' && callback?.kind !== 'ArrowFunction') return HandlerKind.Any
  const parameters = callback.params.map(({ name }) => name)
  return worstOf(callback.body!.map((statement) => kindOfStatement(statement, { program, parameters })))
}

function kindsIn(program: Program, { source, script }: ProgramFile): HandlerKind[] {
  const kinds: HandlerKind[] = []
  if (!/set_error_handler/i.test(source.text)) return kinds
  forEachDescendant(script, (node) => {
    if (node.kind === 'Call' && calleeName(node) === 'set_error_handler')
      kinds.push(kindOfCallback(program, node.args[0]?.value))
  })
  return kinds
}

export function handlerKindOf(program: Program): HandlerKind {
  if (program.facts.namesInStrings.has('set_error_handler')) return HandlerKind.Any
  return worstOf([...program.files, ...program.builtins.files].flatMap((file) => kindsIn(program, file)))
}
