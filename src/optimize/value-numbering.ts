// Finds instructions that are sure to give what an earlier one gave.

import { effectsOf } from '../analysis/effects.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { describeConstant, isArray } from '../ir/constant.ts'
import type { Instruction } from '../ir/ir.ts'
import { hasTrait } from '../ir/operations.ts'
import { COUNTED, may, mayHoldIdentity } from '../ir/type.ts'

function operandKey(operand: Instruction): string | undefined {
  const value = unrefined(operand)
  if (value.op === 'const') return isArray(value.data) ? undefined : describeConstant(value.data)
  if (value.op !== 'meta') return value.id < 0 ? undefined : `v${value.id}`
  const { data } = value
  return data.kind === 'class' ? data.info.id : data.kind === 'className' ? data.name : undefined
}

const unrefined = (value: Instruction): Instruction => (value.op === 'refine' ? unrefined(value.args[0]) : value)

/** Instructions with one key have one value. Counted values are left out: keeping one alive can cost a copy. */
export function valueKey(analysis: Analysis, instruction: Instruction): string | undefined {
  const { op, args, type } = instruction
  const repeats =
    hasTrait(op, 'classifies') ||
    (hasTrait(op, 'repeatable') &&
      !may(type, COUNTED) &&
      !args.some((value) => mayHoldIdentity(value.type)) &&
      effectsOf(analysis, instruction) === 0)
  const operands = repeats ? args.map(operandKey) : [undefined]
  return operands.includes(undefined)
    ? undefined
    : `${op} ${instruction.op === 'isType' ? instruction.data : ''} ${operands.join(' ')}`
}
