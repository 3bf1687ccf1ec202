// The first few instructions of the runtime's most frequent operations, for warm code, in which no C compiler inlines.
//
// Each changes nothing before it leaves for `bail`, where the runtime's function starts again from the beginning.

import {
  ArrayKind,
  bucketBytes,
  type Field,
  fieldPositionCount,
  hasReferenceParameter,
  stringHashBit,
  valueBytes,
} from '../backend/layouts.ts'
import type { Argument, Block, Operand, Pair } from '../backend/lir.ts'
import { ARRAY, INT, MIXED, OBJECT, REF, STRING, Tag, typeOf, UNDEF } from '../ir/type.ts'
import { type Held, nothing, plain, type ValueWriter } from './values.ts'
import { address, always, immediate, impossible, pair, test } from './writer.ts'

// biome-ignore lint/suspicious/noExplicitAny: each takes the arguments of its function in C
type ShortPath = (code: ValueWriter, bail: Block, ...args: any[]) => Held

function requireTag(code: ValueWriter, bail: Block, { tag }: Pair, tags: number): void {
  code.require(code.tagTest(tag, tag.kind === 'word' ? 1 << Number(tag.value) : MIXED, tags), bail)
}

function requirePlain(code: ValueWriter, bail: Block, value: Pair): Pair {
  code.require(code.tagTest(value.tag, MIXED | UNDEF | REF, MIXED), bail)
  return value
}

function requireSet(code: ValueWriter, bail: Block, pointer: Operand): Operand {
  code.require(test(pointer, 'ne', 0), bail)
  return pointer
}

function requireCachedClass(code: ValueWriter, bail: Block, actual: Operand, cache: Operand): void {
  // A name that is computed has no cache.
  code.require(cache.kind === 'symbol' ? always : impossible, bail)
  code.require(test(actual, 'eq', code.read(cache, 'Cache.class')), bail)
}

function requireCachedObject(code: ValueWriter, bail: Block, object: Pair, cache: Operand): void {
  requireTag(code, bail, object, OBJECT)
  requireCachedClass(code, bail, code.read(object.bits, 'Object.class'), cache)
}

const cachedProperty: ShortPath = (code, bail, object: Pair, _name, cache: Operand) => {
  requireCachedObject(code, bail, object, cache)
  const offset = code.load(cache, code.offsetOf('Cache.method'), 4)
  return requirePlain(code, bail, code.loadPair(code.compute('add', object.bits, offset)))
}

const cachedValue: ShortPath = (code, bail, owner: Operand, _name, cache: Operand) => {
  requireCachedClass(code, bail, owner, cache)
  return requirePlain(code, bail, code.loadPair(code.read(cache, 'Cache.method')))
}

const seek: ShortPath = (code, bail, array: Operand, position: Operand) => {
  const [used, found] = [code.read(array, 'Array.used'), code.register()]
  code.require(test(code.read(array, 'Array.count'), 'eq', used), bail)
  code.move(found, position)
  code.when(test(position, 'ge', used), () => code.move(found, immediate(-1)))
  return plain(found, Tag.Int)
}

/** A bucket starts with its value, and is twice as large. */
const valueAt: ShortPath = (code, bail, array: Operand, position: Operand) => {
  const kind = code.load(array, code.offsetOf('Array.refcount') + 4, 1)
  code.require(test(kind, 'ge', ArrayKind.Values), bail)
  const values = code.compute('mul', code.compute('sub', kind, immediate(ArrayKind.Values - 1)), position)
  const offset = code.compute('shl', values, immediate(Math.log2(valueBytes)))
  const value = code.loadPair(code.compute('add', code.read(array, 'Array.data'), offset))
  code.require(test(value.tag, 'ne', Tag.Ref), bail)
  return value
}

/** An element of a list of values, or a field of a record that is at the place where its key was last found. */
const elementAtHand: ShortPath = (code, bail, container: Pair, key: Pair) => {
  const field = (name: Field): Operand => code.read(container.bits, name)
  const requireKind = (kind: number): void =>
    code.require(test(code.load(container.bits, code.offsetOf('Array.refcount') + 4, 1), 'eq', kind), bail)
  const entryAt = (position: Operand, bytes: number): Operand => {
    code.require(test(position, 'below', field('Array.used')), bail)
    return code.compute('add', code.compute('shl', position, immediate(Math.log2(bytes))), field('Array.data'))
  }
  requireTag(code, bail, container, ARRAY)
  if (key.bits.kind !== 'symbol') {
    requireTag(code, bail, key, INT)
    requireKind(ArrayKind.Values)
    return requirePlain(code, bail, code.loadPair(entryAt(key.bits, valueBytes)))
  }
  requireKind(ArrayKind.Hash)
  const lastFound = code.compute('and', code.read(key.bits, 'String.hash'), immediate(fieldPositionCount - 1))
  const bucket = entryAt(code.load(code.compute('add', lastFound, address('field_positions')), 0, 1), bucketBytes)
  code.require(test(code.read(bucket, 'Bucket.key'), 'eq', key.bits), bail)
  code.require(test(code.compute('and', code.read(bucket, 'Bucket.hash'), immediate(stringHashBit)), 'ne', 0), bail)
  return requirePlain(code, bail, code.loadPair(bucket))
}

const retained =
  (path: ShortPath): ShortPath =>
  (code, bail, ...args: Argument[]) => {
    const value = path(code, bail, ...args)
    code.retain(value, typeOf(MIXED))
    return value
  }

const onArray =
  (path: ShortPath): ShortPath =>
  (code, bail, subject: Pair, position: Operand) => {
    requireTag(code, bail, subject, ARRAY)
    return path(code, bail, subject.bits, position)
  }

export const shortPaths: Readonly<Partial<Record<string, ShortPath>>> = {
  op_method(code, bail, object: Pair, _name, cache: Operand) {
    requireCachedObject(code, bail, object, cache)
    return pair(code.read(cache, 'Cache.method'), object.bits)
  },
  op_passing_mode(code, bail, callee: Pair) {
    const flags = code.read(callee.bits, 'Function.flags')
    code.require(test(code.compute('and', flags, immediate(hasReferenceParameter)), 'eq', 0), bail)
    return plain(immediate(0), Tag.Int)
  },
  op_class_named: (code, bail, name: Operand) =>
    plain(requireSet(code, bail, code.read(name, 'ClassName.class')), Tag.Int),
  op_function_named: (code, bail, name: Operand) =>
    pair(requireSet(code, bail, code.read(name, 'FunctionName.function')), immediate(0)),
  op_constant: (code, bail, name: Operand) => requirePlain(code, bail, code.loadPair(name)),
  op_class_constant: cachedValue,
  op_static_property: retained(cachedValue),
  op_property_peek: cachedProperty,
  op_property: retained(cachedProperty),
  op_poll(code, bail) {
    const to = code.register()
    code.add({ op: 'load', to, address: address('interrupt_is_pending'), offset: 0, bytes: 4, isVolatile: true })
    code.require(test(to, 'eq', 0), bail)
    return nothing
  },
  op_element_peek_briefly: elementAtHand,
  op_element_briefly: retained(elementAtHand),
  op_to_printable(code, bail, value: Pair) {
    requireTag(code, bail, value, STRING)
    code.retain(plain(value.bits, Tag.String), typeOf(STRING))
    return value
  },
  array_seek: seek,
  array_value_at: valueAt,
  op_iterator_seek: onArray(seek),
  op_iterator_value: retained(onArray(valueAt)),
}
