// The way out of a function. Each `return` has its own, on which the variables still have their types.

import { type Instruction, nullValue } from '../ir/ir.ts'
import { isBuiltin, isGenerator, isNative, requiredCount, summaryOf } from '../ir/procedure.ts'
import type { Lowering } from './lowering.ts'

/** PHP releases parameters before the other variables, which only destructors can tell. */
function releasesInOrder({ world, procedure, table }: Lowering): boolean {
  const hasLocals = [...summaryOf(procedure).variables].some(
    (name) => !procedure.params.some((param) => param.name === name),
  )
  return world.actual.destructors && hasLocals && !table && !isBuiltin(procedure) && !isGenerator(procedure)
}

/** Gives the result, which may be one of them, a count of its own first. */
function takeParameters(code: Lowering, result: Instruction): Instruction {
  const owned = code.emit('own', [result])
  for (const parameter of code.parameters) {
    const { name } = code.procedure.params[parameter.data]
    // A default value has a count of its own already.
    const given = parameter.data < requiredCount(code.procedure)
    if (given && !code.usage.written.has(name)) code.set(name, code.emit('takeParameter', [parameter], parameter.data))
  }
  return owned
}

/** Whether an exit took a parameter before a write to it had been seen. The function owns such a one from the start. */
export const takesWrittenParameter = ({ blocks, procedure, usage }: Lowering): boolean =>
  blocks.some(({ instructions }) =>
    instructions.some(
      (taking) => taking.op === 'takeParameter' && usage.written.has(procedure.params[taking.data].name),
    ),
  )

export function lowerExit(code: Lowering, value: Instruction): void {
  const { procedure } = code
  const { node } = procedure
  if (node && !isNative(procedure)) code.at({ line: node.endLine, start: node.end - 1 })
  // The function has ended by the time its variables go, so it cannot catch what their destructors throw.
  code.handler = null
  const result = releasesInOrder(code) ? takeParameters(code, value) : value
  if (isGenerator(procedure)) code.emit('generatorReturn', [code.emit('generator', []), result])
  for (const { name } of procedure.params) if (code.usage.written.has(name) || code.table) code.show(name, nullValue)
  code.keepVariables()
  code.end('return', isGenerator(procedure) ? nullValue : result)
}
