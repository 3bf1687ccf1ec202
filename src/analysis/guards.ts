// What a guard can make sure of before an instruction runs: that its operands have their likely types (hints.ts), and
// that it avoids what working programs avoid, such as an int that overflows, a missing element or a property of null.

import { handlerOf } from '../ir/graph.ts'
import { Fetch, fetchOf, type Instruction, textOfValue, WriteArgument } from '../ir/ir.ts'
import { hasTrait } from '../ir/operations.ts'
import {
  ARRAY,
  BOOL,
  FLOAT,
  INT,
  instanceOf,
  intersect,
  may,
  NULL,
  NUMBER,
  OBJECT,
  only,
  REF,
  restrict,
  STRING,
  type Type,
  typeOf,
  union,
} from '../ir/type.ts'
import { elementsOf, propertyType } from './containers.ts'
import { hierarchyOf } from './hierarchy.ts'
import type { Typing } from './hints.ts'
import { type Analysis, propertyReadBy } from './resolve.ts'
import { transfer } from './transfer.ts'

export interface Guard {
  /** A stand-in for the instruction, with the types that the guard has made sure of. */
  readonly narrowed: Instruction
  /** Whatever would go wrong in the instruction fails the guard, so it neither warns nor throws. */
  readonly total: boolean
}

/** The kinds of value worth telling apart in an operand. With NULL among them, null is taken not to happen. */
function kindsFor(instruction: Instruction, index: number): readonly number[] {
  const { op } = instruction
  if (hasTrait(op, 'numeric')) return [NULL, INT, FLOAT, NUMBER]
  if (hasTrait(op, 'ordering')) return [INT, FLOAT, NUMBER]
  if (op === 'element' || op === 'property') {
    // With `??`, null is to be expected.
    const absent = fetchOf(instruction) === Fetch.Quiet ? [] : [NULL]
    if (index === 0) return op === 'element' ? [...absent, ARRAY, STRING] : [...absent, OBJECT]
    return op === 'element' && index === 1 ? [INT] : []
  }
  if (op === 'iteratorSeek' || op === 'iteratorValue' || op === 'iteratorKey')
    return index === 0 && instruction.args[0].op !== 'iterateByReference' ? [ARRAY] : []
  if (instruction.op !== 'write' || handlerOf(instruction)) return []
  const { root, steps } = instruction.data
  if (index === WriteArgument.Root)
    return steps.length === 0 ? [] : root === 'local' ? [ARRAY] : root === 'object' ? [NULL, OBJECT] : []
  return index === WriteArgument.Operand
    ? [INT, FLOAT]
    : steps[index - WriteArgument.FirstStep] === 'element'
      ? [INT]
      : []
}

/** Where nothing better is known, an object whose property is used has the only class that declares that name. */
function hintFor({ world }: Analysis, instruction: Instruction, index: number, hints: Typing): Type | undefined {
  const hint = hints.get(instruction.args[index])
  const isWritten = instruction.op === 'write' && instruction.data.root === 'object' && index === WriteArgument.Root
  const isRead = instruction.op === 'property' && index === 0 && fetchOf(instruction) === Fetch.Read
  const name =
    (isWritten || isRead) && !hint?.class && textOfValue(instruction.args[isRead ? 1 : WriteArgument.FirstStep])
  const owner = name && hierarchyOf(world).onlyClassWith(name)
  return owner ? instanceOf(owner, true) : hint
}

function likelyOperand(analysis: Analysis, instruction: Instruction, index: number, hints: Typing): Instruction {
  const value = instruction.args[index]
  const hint = hintFor(analysis, instruction, index, hints)
  const kinds = hint && !may(value.type, REF) ? kindsFor(instruction, index) : []
  const tags = kinds.includes(NULL) ? hint!.tags & ~NULL : hint?.tags
  if (!tags || !kinds.includes(tags) || !may(value.type, tags)) return value
  const exact = tags === OBJECT && hint!.exact && !value.type.class
  if (!exact && only(value.type, tags)) return value
  return { ...value, type: exact ? instanceOf(hint!.class, true) : restrict(value.type, tags) }
}

const storedKinds = [INT, FLOAT, NUMBER, BOOL, STRING, ARRAY, OBJECT]

const likely = (type: Type, hint: Type | undefined): Type =>
  hint && storedKinds.includes(hint.tags) && may(type, hint.tags) ? intersect(type, typeOf(hint.tags)) : type

/** The instruction's type when it goes well, if a guard can make sure that it does. */
function successType({ world }: Analysis, instruction: Instruction, hint: Type | undefined): Type | undefined {
  const { op, args, type } = instruction
  const first = args[0]?.type
  switch (op) {
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'increment':
    case 'decrement':
      return may(type, FLOAT) && args.every((value) => value.type.tags === INT) ? restrict(type, INT) : undefined
    case 'element': {
      const isPlain = may(first, OBJECT) ? !world.assume.arrayAccess : may(first, ARRAY | STRING)
      if (fetchOf(instruction) === Fetch.Quiet || !isPlain || !may(args[1].type, INT | STRING)) return undefined
      return likely(union(elementsOf(first), typeOf(first.tags & STRING)), hint)
    }
    case 'property': {
      const property = fetchOf(instruction) === Fetch.Read ? propertyReadBy(world, instruction) : undefined
      return property && likely(propertyType(world, property), hint)
    }
    default:
      return undefined
  }
}

const canFailRarely = ({ op }: Instruction): boolean =>
  hasTrait(op, 'overflows') || op === 'element' || op === 'property'

export function guardFor(analysis: Analysis, instruction: Instruction, hints: Typing): Guard | undefined {
  const args = instruction.args.map((_, index) => likelyOperand(analysis, instruction, index, hints))
  const narrowsOperands = args.some((value, index) => value !== instruction.args[index])
  if (!narrowsOperands && !canFailRarely(instruction)) return undefined
  const narrowed = { ...instruction, args }
  narrowed.type = transfer(analysis, narrowed)
  const type = successType(analysis, narrowed, hints.get(instruction))
  if (type) return { narrowed: { ...narrowed, type }, total: true }
  return narrowsOperands ? { narrowed, total: false } : undefined
}
