// Reading variables, elements and properties, and building arrays, strings and objects.

import { propertyType } from '../../analysis/containers.ts'
import { isQuietlyInstantiable } from '../../analysis/effects.ts'
import { hierarchyOf, type ResolvedProperty } from '../../analysis/hierarchy.ts'
import { resolveProperty } from '../../analysis/resolve.ts'
import { ArrayKind, classHasHooks, valueBytes, wordBytes } from '../../backend/layouts.ts'
import type { Block, Operand, Pair, Register } from '../../backend/lir.ts'
import { constant, type Instruction, type InstructionOf } from '../../ir/ir.ts'
import { ARRAY, FLOAT, INT, MIXED, may, NUMBER, OBJECT, only, REF, STRING, Tag, typeOf, UNDEF } from '../../ir/type.ts'
import { literals } from '../../thresholds.ts'
import { type Held, plain } from '../values.ts'
import { immediate, pair, test } from '../writer.ts'
import type { Selector } from './selector.ts'

/** Gives a value that was read in place a count, if it needs one. */
export function counted(code: Selector, instruction: Instruction, held: Held): Held {
  if (code.ownership.isOwned(instruction)) code.retain(held, instruction.type)
  return held
}

function copyOf(code: Selector, value: Instruction): Pair<Register> {
  const copy = code.pair()
  code.assign(copy, code.held(value))
  return copy
}

export function selectDefined(code: Selector, instruction: InstructionOf<'defined'>): Held {
  const [value] = instruction.args
  const copy = copyOf(code, value)
  const replace = (): void => {
    if (instruction.data !== null)
      code.call('op_undefined_variable', code.statics.string(instruction.data), code.site(instruction))
    code.move(copy.tag, immediate(Tag.Null))
  }
  code.when(code.is(value, UNDEF), replace, instruction.data !== null)
  return copy
}

export function selectDeref(code: Selector, instruction: Instruction): Held {
  const [value] = instruction.args
  if (value.type.tags === REF)
    return counted(code, instruction, code.loadPair(code.word(value), code.offsetOf('Ref.value')))
  const copy = copyOf(code, value)
  code.dereference(copy)
  return counted(code, instruction, copy)
}

export function selectUnwrap(code: Selector, { args: [value] }: Instruction): Held {
  const copy = copyOf(code, value)
  code.when(code.is(value, REF), () => code.assign(copy, code.callForPair('op_reclaim', copy.bits)), true)
  return copy
}

/** Leaves for `bail` unless the value is an object whose slot is all there is to the property. */
export function requireSlot(code: Selector, object: Instruction, property: ResolvedProperty, bail: Block): void {
  code.require(code.is(object, OBJECT), bail)
  if (!property.mayBeHooked) return
  const flags = code.read(code.read(code.word(object), 'Object.class'), 'Class.flags')
  code.require(test(code.compute('and', flags, immediate(classHasHooks)), 'eq', 0), bail)
}

/** Leaves for `bail` unless the slot holds a value with one of the `wanted` tags. */
export function readSlot(
  code: Selector,
  instruction: Instruction,
  property: ResolvedProperty,
  bail: Block,
  wanted = MIXED,
): Held {
  const [object, offset] = [code.word(instruction.args[0]), code.slotOffset(property.slot)]
  const { tags } = propertyType(code.world, property)
  // Passing an array to array_pop() or sort() leaves it a reference. For other types that is rare.
  if (tags & wanted & ARRAY) {
    const value = code.loadPair(object, offset)
    code.requireThroughReference(value, tags | UNDEF | REF, wanted, bail)
    return counted(code, instruction, value)
  }
  const tag = code.load(object, offset + code.offsetOf('Value.tag'))
  code.require(code.tagTest(tag, tags | UNDEF | REF, wanted), bail)
  if ((tags & wanted) === FLOAT) return plain(code.load(object, offset, 8, 'double'), Tag.Float)
  return counted(code, instruction, pair(code.load(object, offset), tag))
}

export function selectProperty(code: Selector, instruction: Instruction): Held {
  const [object, name, scope] = instruction.args
  const owned = code.ownership.isOwned(instruction)
  const property = resolveProperty(code.world, object.type, name, scope)
  const peeks = !owned && !hierarchyOf(code.world).intercepts(object.type, name.type.known as string | undefined)
  const runtime = (): Held => code.callRuntime(instruction, peeks ? 'op_property_peek' : 'op_property')
  if (!property || code.compact) return runtime()
  const fast = (bail: Block): Held => {
    requireSlot(code, object, property, bail)
    return readSlot(code, instruction, property, bail)
  }
  if (property.mayBeHooked) return code.withFastPath(instruction, instruction.type, fast, runtime)
  const slow = (): Held => {
    const args = [
      code.box(object),
      immediate(property.slot),
      code.word(name),
      code.word(scope),
      code.word(instruction.args[3]),
    ]
    return code.callForPair(peeks ? 'slot_property_borrow' : 'slot_property_get', ...args, code.site(instruction))
  }
  return code.withFastPath(instruction, instruction.type, fast, slow)
}

export function selectElement(code: Selector, instruction: Instruction): Held {
  const [container, key] = instruction.args
  const peeks =
    !code.ownership.isOwned(instruction) && (!code.world.assume.arrayAccess || !(container.type.tags & OBJECT))
  const runtime = instruction.op === 'elementIsset' ? 'op_element_isset' : peeks ? 'op_element_peek' : 'op_element'
  if (!code.callsFastPaths || !may(container.type, ARRAY)) return code.callRuntime(instruction, runtime)
  // Of any other key it is not known which kind of array it is for.
  const hasShortPath = key.op === 'const' ? may(key.type, INT | STRING) : only(key.type, NUMBER)
  return code.callRuntime(instruction, `${runtime}_briefly`, hasShortPath)
}

export function selectIteration(code: Selector, instruction: Instruction): Held {
  const [subject, position] = instruction.args
  if (!only(subject.type, ARRAY)) return code.callRuntime(instruction)
  const args = [code.word(subject), code.word(position)]
  if (instruction.op === 'iteratorSeek') return code.callShortly(instruction, 'word', typeOf(INT), 'array_seek', args)
  const runtime = instruction.op === 'iteratorKey' ? 'array_key_at' : 'array_value_at'
  return counted(code, instruction, code.callShortly(instruction, 'value', typeOf(MIXED), runtime, args))
}

export function selectConcat(code: Selector, { op, args }: Instruction): Held {
  let string: Operand
  if (op === 'append') {
    string = args
      .slice(1)
      .reduce(
        (grown, part) =>
          code.callForWord(
            code.callsFastPaths || part.op === 'const' ? 'string_append' : 'op_append',
            grown,
            code.box(part),
          ),
        code.word(args[0]),
      )
  } else if (args.length === 2) string = code.callForWord('op_concat_two', code.box(args[0]), code.box(args[1]))
  else string = code.callForWord('op_concat', code.spill(args), immediate(args.length))
  return plain(string, Tag.String)
}

/** As the runtime would choose, if the types settle it. */
function listKind(items: readonly Instruction[]): number | undefined {
  const all = (tags: number): boolean => items.every(({ type }) => type.tags === tags)
  const some = (tags: number): boolean => items.some(({ type }) => !may(type, tags))
  return all(INT)
    ? ArrayKind.Ints
    : all(FLOAT)
      ? ArrayKind.Floats
      : some(INT) && some(FLOAT)
        ? ArrayKind.Values
        : undefined
}

export function selectList(code: Selector, { args }: Instruction): Held {
  const count = immediate(args.length)
  const kind =
    code.callsFastPaths || args.length === 0 || args.length > literals.mostItemsStoredInline
      ? undefined
      : listKind(args)
  if (kind === undefined) return plain(code.callForWord('op_array_from_list', code.spill(args), count), Tag.Array)
  const list = code.callForWord('op_list_new', immediate(kind), count)
  args.forEach((item, index) => {
    if (kind === ArrayKind.Values)
      code.storePair(list, code.layouts.of.Array.bytes + index * valueBytes, code.box(item))
    else code.store(list, code.layouts.of.Array.bytes + index * wordBytes, code.word(item))
  })
  return plain(list, Tag.Array)
}

export function selectNew(code: Selector, instruction: Instruction): Held {
  const [created] = instruction.args
  const defaults =
    isQuietlyInstantiable(code.world, created.type) && hierarchyOf(code.world).defaultsOf(created.type.class!)
  if (!defaults || defaults.length > literals.mostSlotsFilledInline) return code.callRuntime(instruction)
  const object = code.callForWord('op_new_plain', code.word(created), immediate(defaults.length))
  defaults.forEach((value, slot) => {
    const initial = constant(value)
    const held = code.held(initial)
    code.retain(held, initial.type)
    code.storePair(object, code.slotOffset(slot), code.asPair(held))
  })
  return plain(object, Tag.Object)
}

/** An object pointer that may be NULL. */
export function selectMaybeObject(code: Selector, { args: [pointer] }: Instruction): Held {
  const bits = code.word(pointer)
  const result = code.allocate(typeOf(OBJECT | UNDEF))
  code.assign(result, plain(bits, Tag.Object))
  code.when(test(bits, 'eq', 0), () => code.assign(result, plain(bits, Tag.Undef)))
  return result
}
