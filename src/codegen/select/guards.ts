// The optimistic form of each instruction that types/guards.ts names. It changes nothing before it leaves for `bail`.

import type { Instruction } from '../../ir/ir.ts'
import { resolveProperty } from '../../types/resolve.ts'
import { ARRAY, INT, MIXED, may, OBJECT, REF, Tag, UNDEF } from '../../types/type.ts'
import type { Block } from '../lir.ts'
import { type Held, plain, tagOf } from '../values.ts'
import { immediate, test } from '../writer.ts'
import { checkedArithmetic } from './operators.ts'
import { counted, readSlot, selectProperty } from './reads.ts'
import type { Selector } from './selector.ts'

function guardedElement(code: Selector, instruction: Instruction, bail: Block): Held {
  const [container, key, fetch] = instruction.args
  const tag = tagOf(instruction.type)
  if (container.type.tags === ARRAY && key.type.tags === INT && tag !== undefined) {
    const element = code.callForPair('op_typed_element', code.word(container), code.word(key), immediate(tag))
    code.require(test(element.tag, 'ne', Tag.Undef), bail)
    return counted(code, instruction, plain(tag === Tag.Float ? code.asDouble(element) : element.bits, tag))
  }
  const element = code.callForPair('element_probe', code.box(container), code.box(key), code.word(fetch))
  code.require(code.tagTest(element.tag, MIXED | UNDEF | REF, MIXED), bail)
  return counted(code, instruction, element)
}

function guardedProperty(code: Selector, instruction: Instruction, bail: Block): Held {
  const [object, name, scope] = instruction.args
  code.require(code.is(object, OBJECT), bail)
  // An array is often a reference, because passing it to array_pop() or sort() leaves it one.
  if (may(instruction.type, ARRAY)) return selectProperty(code, instruction)
  return readSlot(code, instruction, resolveProperty(code.world, object.type, name, scope)!, bail)
}

export function selectGuarded(code: Selector, instruction: Instruction, bail: Block): Held {
  if (instruction.op === 'element') return guardedElement(code, instruction, bail)
  return instruction.op === 'property'
    ? guardedProperty(code, instruction, bail)
    : checkedArithmetic(code, instruction, bail)
}

/** Whether the optimistic form can still throw. */
export const throwsWhenGuarded = ({ op, type }: Instruction): boolean => op === 'property' && may(type, ARRAY)
