// The optimistic form of an instruction that has a guard. It changes nothing before it leaves for `bail`.

import type { Guard } from '../../analysis/guards.ts'
import { resolveProperty } from '../../analysis/resolve.ts'
import type { Block } from '../../backend/lir.ts'
import type { Instruction } from '../../ir/ir.ts'
import { MIXED, REF, Tag, tagOf, UNDEF } from '../../ir/type.ts'
import { type Held, plain } from '../values.ts'
import { test } from '../writer.ts'
import { select } from './index.ts'
import { isTypedRead, typedElement } from './loop-invariants.ts'
import { checkedArithmetic } from './operators.ts'
import { counted, readSlot, requireSlot } from './reads.ts'
import type { Selector } from './selector.ts'

function guardedElement(code: Selector, instruction: Instruction, bail: Block): Held {
  const [container, key, fetch] = instruction.args
  const tag = tagOf(instruction.type)
  const element = isTypedRead(instruction)
    ? typedElement(code, instruction)
    : code.callForPair('element_probe', code.box(container), code.box(key), code.word(fetch))
  code.requireThroughReference(
    element,
    container.type.element ? MIXED | UNDEF : MIXED | UNDEF | REF,
    instruction.type.tags,
    bail,
  )
  return counted(
    code,
    instruction,
    tag === undefined ? element : plain(tag === Tag.Float ? code.asDouble(element) : element.bits, tag),
  )
}

export function selectGuarded(
  code: Selector,
  original: Instruction,
  { narrowed, total }: Guard,
  next: Instruction,
  bail: Block,
): Held {
  narrowed.args.forEach(({ type }, index) => {
    const value = original.args[index]
    if (type === value.type) return
    code.require(code.is(value, type.tags), bail)
    if (!type.exact || value.type.exact) return
    code.require(
      test(code.read(code.word(value), 'Object.class'), 'eq', code.statics.meta({ kind: 'class', info: type.class! })),
      bail,
    )
  })
  if (!total) return select(code, narrowed, next)
  if (narrowed.op === 'element') return guardedElement(code, narrowed, bail)
  if (narrowed.op !== 'property') return checkedArithmetic(code, narrowed, bail)
  const [object, name, scope] = narrowed.args
  const property = resolveProperty(code.world, object.type, name, scope)!
  requireSlot(code, object, property, bail)
  return readSlot(code, narrowed, property, bail, narrowed.type.tags)
}
