// Checks that each value of a finished graph fits the place that it goes to. Registers are chosen by these types, so a
// value that does not fit would lose its tag or be misread.

import type { Analysis } from '../analysis/resolve.ts'
import { forEachInstruction } from '../ir/graph.ts'
import type { Instruction } from '../ir/ir.ts'
import { printGraph } from '../ir/print.ts'
import { isGenerator } from '../ir/procedure.ts'
import { BOOL, describeType, only, type Type, typeOf } from '../ir/type.ts'

/** What the instruction takes as that argument, if it has a say. */
function expectedType({ version, graph }: Analysis, user: Instruction, index: number): Type | undefined {
  switch (user.op) {
    case 'phi':
      return user.type
    case 'branch':
      return typeOf(BOOL)
    case 'invoke':
      // A function that has no context is given any word.
      return index > 0 ? user.data.parameterTypes[index] : undefined
    case 'return':
      return isGenerator(graph.procedure) ? undefined : version?.returnType
    default:
      return undefined
  }
}

export function verifyTypes(analysis: Analysis): void {
  forEachInstruction(analysis.graph, (user, block) => {
    user.args.forEach(({ type }, index) => {
      const expected = expectedType(analysis, user, index)
      if (!expected || only(type, expected.tags)) return
      const fault = `${user.op} in b${block.id} is given ${describeType(type)} for ${describeType(expected)}`
      throw new Error(`${fault}:\n${printGraph(analysis.graph)}`)
    })
  })
}
