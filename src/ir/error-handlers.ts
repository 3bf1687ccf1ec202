// Whether a warning can change what the code that raised it is working on.
//
// The most common error handler only throws. What it does on the way cannot matter to code that does not resume.

import type { Program, ProgramFile } from '../program/program.ts'
import { calleeName, forEachDescendant } from '../program/syntax-queries.ts'
import type { Expression, Statement } from '../syntax/ast.ts'

/** It reads nothing but the handler's arguments, which are scalars, and the level of reporting. */
function isInert(node: Expression, parameters: readonly string[]): boolean {
  const inert = (inner: Expression): boolean => isInert(inner, parameters)
  switch (node.kind) {
    case 'Int':
    case 'String':
    case 'Constant':
    case 'Throw':
      return true
    case 'Variable':
      return parameters.includes(node.name)
    case 'Unary':
      return inert(node.operand)
    case 'Binary':
      return node.operator !== '|>' && inert(node.left) && inert(node.right)
    case 'Ternary':
      return [node.condition, node.consequent ?? node.condition, node.alternate].every(inert)
    case 'Call':
      return calleeName(node) === 'error_reporting' && node.args.length === 0
    default:
      return false
  }
}

function resumesUnchanged(node: Statement, parameters: readonly string[]): boolean {
  if (node.kind === 'ExpressionStatement') return isInert(node.expression, parameters)
  if (node.kind === 'Return') return !node.value || isInert(node.value, parameters)
  if (node.kind !== 'If' || !isInert(node.condition, parameters)) return false
  return [...node.consequent, ...(node.alternate ?? [])].every((inner) => resumesUnchanged(inner, parameters))
}

function onlyThrows(handler: Expression | undefined): boolean {
  if (handler?.kind === 'Constant') return handler.name.text.toLowerCase() === 'null'
  if (handler?.kind !== 'Closure' && handler?.kind !== 'ArrowFunction') return false
  const parameters = handler.params.map(({ name }) => name)
  return handler.body!.every((statement) => resumesUnchanged(statement, parameters))
}

function setsWritingHandler({ source, script }: ProgramFile): boolean {
  let found = false
  if (!/set_error_handler/i.test(source.text)) return false
  forEachDescendant(script, (node) => {
    if (node.kind === 'Call' && calleeName(node) === 'set_error_handler') found ||= !onlyThrows(node.args[0]?.value)
  })
  return found
}

export const handlerMayWrite = ({ files, builtins, facts }: Program): boolean =>
  facts.namesInStrings.has('set_error_handler') || [...files, ...builtins.files].some(setsWritingHandler)
