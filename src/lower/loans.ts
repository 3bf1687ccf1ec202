// Passes a variable by reference to a builtin function as a value in and a value out.
//
// No such function keeps a reference once it returns, and nothing else can reach a variable that is in SSA form. So the
// variable need not become a reference, which would cost it its type for the rest of its life.

import { type Instruction, nullValue, type PayloadOf } from '../ir/ir.ts'
import { isBuiltin, type Procedure, superglobals } from '../ir/procedure.ts'
import { contains } from '../program/syntax-queries.ts'
import type { Argument, Node } from '../syntax/ast.ts'
import type { Lowering } from './lowering.ts'

/** The name of the argument's variable, if it can be lent to the parameter at that position. */
export function lentVariable(
  code: Lowering,
  callee: Procedure | undefined,
  position: number,
  { value }: Argument,
  all: readonly Argument[],
): string | undefined {
  const param = callee && isBuiltin(callee) && callee.kind === 'function' ? callee.params[position] : undefined
  if (!param?.byRef || param.variadic || value.kind !== 'Variable') return undefined
  const { name } = value
  if (name === 'this' || name === 'GLOBALS' || superglobals.has(name)) return undefined
  const mentions = (node: Node): boolean => node.kind === 'Variable' && node.name === name
  const isShared = all.some((other) => other.value !== value && (mentions(other.value) || contains(other, mentions)))
  return isShared || code.tableOf(name) || code.usage.referenced.has(name) ? undefined : name
}

/** `lent` has the name at each position of `args` that is to get a variable. */
export function callWithLoans(
  code: Lowering,
  procedure: Procedure,
  args: Instruction[],
  lent: ReadonlyMap<number, string>,
  call: () => Instruction,
): Instruction {
  for (const [position, name] of lent) {
    code.usage.written.add(name)
    code.usage.mutated.add(name)
    args[position] = code.emit('lend', [code.get(name)])
    code.show(name, args[position])
    code.set(name, nullValue)
  }
  const reclaim = (returned?: PayloadOf<'reclaim'>): void => {
    for (const [position, name] of lent) {
      code.set(name, code.emit('reclaim', [args[position]], returned))
      code.show(name, code.get(name))
    }
  }
  const result = code.handler ? code.protect(call, reclaim) : call()
  reclaim({ procedure, argumentCount: args.length })
  return result
}
