// Lowers the places where a signal handler, a tick function or the time limit can break in.

import { word } from '../ir/ir.ts'
import { isBuiltin } from '../ir/procedure.ts'
import { awaitsSignal, tickInterval } from '../program/interrupts.ts'
import type { Located, Statement } from '../syntax/ast.ts'
import type { Lowering } from './lowering.ts'

/** Whatever can go on for long has one: each loop and label, and the entry of each function. */
export function lowerPoll(code: Lowering, node: Located, op: 'poll' | 'entryPoll' = 'poll'): void {
  if (isBuiltin(code.procedure)) return
  const { signals, timeLimit } = code.world.actual.interrupts
  if (!signals && !timeLimit) return
  code.at(node)
  code.emit(op, [])
}

/** Code that sets an alarm or a handler may look for its result right after a call that took long, or was cut short. */
export function lowerPollAfterCall(code: Lowering, node: Located): void {
  const { procedure, world } = code
  if (isBuiltin(procedure) || !world.actual.interrupts.signals) return
  if (awaitsSignal(procedure.node ?? procedure.file.script)) lowerPoll(code, node)
}

const lastOf = (body: readonly Statement[] | null | undefined): Statement | undefined => body?.at(-1)

/** PHP never ticks twice in a row, so a statement that ends with another, or has no code, has no tick of its own. */
function hasOwnTick(code: Lowering, node: Statement): boolean {
  const ticksInside = (last: Statement | undefined): boolean =>
    !!last && tickInterval(code.procedure.file, last.start) > 0
  switch (node.kind) {
    case 'Block':
    case 'Label':
    case 'Namespace':
    case 'Use':
    case 'HaltCompiler':
    case 'Ifdef':
      return false
    case 'Declare':
      return node.body ? !ticksInside(lastOf(node.body)) : tickInterval(code.procedure.file, node.start - 1) === 0
    case 'If':
      return !ticksInside(lastOf(node.alternate ?? node.consequent))
    case 'Try':
      return !!node.finally || !ticksInside(lastOf(node.catches.at(-1)?.body))
    case 'Switch':
      return node.subject.kind !== 'Variable' || !ticksInside(lastOf(node.cases.at(-1)?.body))
    case 'Function':
      return !code.procedure.file.functions.some((info) => info.node === node && info.topLevel)
    case 'Class':
      return !code.procedure.file.topLevelClasses.includes(node)
    default:
      return true
  }
}

/** Each item of these lists is a statement to PHP. */
function splitList(node: Statement): Statement[] {
  if (node.kind === 'Echo') return node.values.map((value) => ({ ...node, values: [value] }))
  if (node.kind === 'Unset') return node.targets.map((target) => ({ ...node, targets: [target] }))
  if (node.kind === 'Global') return node.variables.map((variable) => ({ ...node, variables: [variable] }))
  if (node.kind === 'Static') return node.variables.map((variable) => ({ ...node, variables: [variable] }))
  return [node]
}

export function lowerWithTicks(
  code: Lowering,
  node: Statement,
  lower: (code: Lowering, node: Statement) => void,
): void {
  const mayTick = !isBuiltin(code.procedure) && code.world.actual.interrupts.ticks
  const interval = mayTick ? tickInterval(code.procedure.file, node.start) : 0
  for (const statement of interval > 0 ? splitList(node) : [node]) {
    lower(code, statement)
    if (interval <= 0 || !hasOwnTick(code, statement)) continue
    code.at(statement)
    code.emit('tick', [word(interval)])
  }
}
