// Where each SSA value is held, and conversions between the ways of holding one.
//
// A value with one possible tag is a plain word or double, a bool is a comparison not yet made, and any other is a
// payload and a tag. A value may be held more generally than its type needs; each use takes the part that it wants.

import type { Argument, Block, Operand, Pair, Register } from '../backend/lir.ts'
import { isArray } from '../ir/constant.ts'
import type { Instruction } from '../ir/ir.ts'
import type { Result } from '../ir/operations.ts'
import { BOOL, COUNTED, FLOAT, may, NULL, only, REF, Tag, type Type, tagOf, UNDEF } from '../ir/type.ts'
import type { Statics } from './statics.ts'
import {
  address,
  always,
  immediate,
  impossible,
  isDouble,
  isSet,
  pair,
  type Test,
  test,
  Writer,
  zero,
} from './writer.ts'

export type Held =
  | Pair
  | { readonly kind: 'plain'; readonly payload: Operand; readonly tag: number }
  | ({ readonly kind: 'test' } & Test)
export type Representation = 'none' | 'bool' | 'word' | 'double' | 'pair'

export const plain = (payload: Operand, tag: number): Held => ({ kind: 'plain', payload, tag })
export const tested = (condition: Test): Held =>
  condition === always || condition === impossible
    ? plain(zero, condition === always ? Tag.True : Tag.False)
    : { ...condition, kind: 'test' }
export const nothing = plain(zero, Tag.Null)

export function representationOf(type: Type): Representation {
  if (type.tags === 0 || type.tags === UNDEF || type.tags === NULL) return 'none'
  if (only(type, BOOL)) return 'bool'
  return type.tags === FLOAT ? 'double' : tagOf(type) === undefined ? 'pair' : 'word'
}

export function registersOf(held: Held): Register[] {
  const operands =
    held.kind === 'pair' ? [held.bits, held.tag] : held.kind === 'plain' ? [held.payload] : [held.left, held.right]
  return operands.filter((operand) => operand.kind === 'register')
}

/** The argument that passes what `allocate` made. */
export const argumentOf = (held: Held): Argument =>
  held.kind === 'pair' ? held : held.kind === 'plain' ? held.payload : held.left

const countedKinds: Partial<Record<number, string>> = {
  [Tag.String]: 'string',
  [Tag.Array]: 'array',
  [Tag.Object]: 'object',
}

const destroyers: Record<string, string> = { string: 'string_free', array: 'array_free', object: 'object_destroy' }

export class ValueWriter extends Writer {
  readonly statics: Statics
  /** The code is unlikely to run much, so it leaves fast paths to the runtime. */
  compact = false
  /** The runtime's fast paths will not be inlined in it. */
  callsFastPaths = false
  /** So it has the first steps of the most frequent ones itself. */
  takesShortPaths = false
  /** By id. */
  places: Held[] = []

  constructor(statics: Statics) {
    super(statics.layouts)
    this.statics = statics
  }

  define(value: Instruction, held: Held): void {
    this.places[value.id] = held
  }

  held(value: Instruction): Held {
    if (value.op === 'meta') return plain(this.statics.meta(value.data), tagOf(value.type)!)
    if (value.op !== 'const') return this.places[value.id]
    const { data } = value
    const tag = tagOf(value.type)!
    if (typeof data === 'bigint') return plain(immediate(data), tag)
    if (typeof data === 'number') return plain({ kind: 'double', value: data }, tag)
    if (typeof data === 'string') return plain(this.statics.string(data), tag)
    if (!isArray(data)) return plain(zero, tag)
    if (data.entries.size === 0) return plain(address('empty_array'), tag)
    return plain(this.callForWord('op_array_literal', this.statics.arrayLiteral(data)), tag)
  }

  /** Fresh registers for any value of the type. */
  allocate(type: Type): Held {
    const representation = representationOf(type)
    if (representation === 'none') return plain(zero, tagOf(type)!)
    if (representation === 'bool') return { kind: 'test', ...isSet(this.register()) }
    return representation === 'pair' ? this.pair() : plain(this.register(representation), tagOf(type)!)
  }

  asWord(held: Held): Operand {
    if (held.kind === 'test') return zero
    const operand = held.kind === 'pair' ? held.bits : held.payload
    return isDouble(operand) ? this.convert('bitcast', operand) : operand
  }

  asDouble(held: Held): Operand {
    const operand = held.kind === 'pair' ? held.bits : held.kind === 'plain' ? held.payload : zero
    return isDouble(operand) ? operand : this.convert('bitcast', operand)
  }

  asTest(held: Held): Test {
    if (held.kind === 'test') return held
    return held.kind === 'pair' ? test(held.tag, 'eq', Tag.True) : held.tag === Tag.True ? always : impossible
  }

  asPair(held: Held): Pair {
    if (held.kind === 'pair') return held
    if (held.kind === 'plain') return pair(this.asWord(held), immediate(held.tag))
    return pair(zero, this.compute('add', this.truth(this.asTest(held)), immediate(Tag.False)))
  }

  /** The payload of an int or a pointer. */
  word(value: Instruction): Operand {
    return this.asWord(this.held(value))
  }

  /** With a constant tag where the type gives one, so that inlined fast paths lose their tests. */
  box(value: Instruction): Pair {
    const boxed = this.asPair(this.held(value))
    const tag = tagOf(value.type)
    return tag === undefined ? boxed : pair(boxed.bits, immediate(tag))
  }

  /** As a function that takes that representation wants it. */
  pass(value: Instruction, representation: Representation): Argument[] {
    if (representation === 'none') return []
    return this.represent(representation === 'pair' ? this.box(value) : this.held(value), representation)
  }

  represent(held: Held, representation: Representation): Argument[] {
    if (representation === 'none') return []
    if (representation === 'pair') return [this.asPair(held)]
    return [
      representation === 'word'
        ? this.asWord(held)
        : representation === 'double'
          ? this.asDouble(held)
          : this.truth(this.asTest(held)),
    ]
  }

  callFor(result: Result, type: Type, target: string | Operand, args: Argument[]): Held {
    if (result === 'void') {
      this.call(target, ...args)
      return nothing
    }
    if (result === 'value' || result === 'callee') return this.callForPair(target, ...args)
    const to = this.register(result === 'double' ? 'double' : 'word')
    this.add({ op: 'call', target, args, to, returnsBool: result === 'bool' })
    return result === 'bool' ? { kind: 'test', ...isSet(to) } : plain(to, tagOf(type) ?? Tag.Int)
  }

  /** The moves that put a value into what `allocate` made. */
  movesInto(target: Held, source: Held): [Register, Operand][] {
    if (target.kind === 'test') return [[target.left as Register, this.truth(this.asTest(source))]]
    if (target.kind === 'plain') {
      if (target.payload.kind !== 'register') return []
      return [[target.payload, isDouble(target.payload) ? this.asDouble(source) : this.asWord(source)]]
    }
    const { bits, tag } = this.asPair(source)
    return [
      [target.bits as Register, bits],
      [target.tag as Register, tag],
    ]
  }

  assign(target: Held, source: Held): void {
    for (const [to, from] of this.movesInto(target, source)) this.move(to, from)
  }

  /** The cheapest comparison that tells `wanted` from the other tags that are possible. */
  tagTest(tag: Operand, possible: number, wanted: number): Test {
    const [yes, no] = [possible & wanted, possible & ~wanted]
    if (yes === 0 || no === 0) return yes === 0 ? impossible : always
    const highest = (tags: number): number => 31 - Math.clz32(tags)
    const lowest = (tags: number): number => highest(tags & -tags)
    if (lowest(yes) === highest(yes)) return test(tag, 'eq', lowest(yes))
    if (lowest(no) === highest(no)) return test(tag, 'ne', lowest(no))
    if (lowest(yes) > highest(no)) return test(tag, 'notBelow', lowest(yes))
    if (highest(yes) < lowest(no)) return test(tag, 'below', lowest(no))
    const span = (2 << highest(yes)) - (1 << lowest(yes))
    if ((span & no) === 0)
      return test(this.compute('sub', tag, immediate(lowest(yes))), 'below', highest(yes) - lowest(yes) + 1)
    return test(this.compute('and', this.compute('sar', immediate(yes), tag), immediate(1)), 'ne', 0)
  }

  is(value: Instruction, tags: number): Test {
    if (only(value.type, tags) || !may(value.type, tags)) return may(value.type, tags) ? always : impossible
    return this.tagTest(this.box(value).tag, value.type.tags, tags)
  }

  /** A number as a double. */
  number(value: Instruction): Operand {
    const held = this.held(value)
    if (value.type.tags === FLOAT) return this.asDouble(held)
    if (value.op === 'const') return { kind: 'double', value: Number(value.data) }
    const converted = this.convert('toDouble', this.asWord(held))
    this.when(this.is(value, FLOAT), () => this.move(converted, this.asDouble(held)))
    return converted
  }

  #ifCounted(held: Held, type: Type, then: () => void): void {
    if (held.kind === 'pair') this.when(this.tagTest(held.tag, type.tags, COUNTED), then)
    else if (held.kind === 'plain' && held.tag >= Tag.String && may(type, COUNTED)) then()
  }

  retain(held: Held, type: Type): void {
    this.#ifCounted(held, type, () => {
      const counted = this.asWord(held)
      this.store(counted, 0, this.compute('add', this.load(counted, 0, 4), immediate(1)), 4)
    })
  }

  #countDown(held: Held, kind: string | undefined, site: Operand | undefined): void {
    const counted = this.asWord(held)
    const left = this.compute('sub', this.load(counted, 0, 4), immediate(1))
    this.store(counted, 0, left, 4)
    const free = (): void => {
      if (site) this.setSite(site)
      if (kind) this.call(destroyers[kind], counted)
      else this.call('value_destroy', this.asPair(held))
    }
    this.when(test(left, 'eq', 0), free, true)
  }

  setSite(site: Operand): void {
    this.store(address('current_site'), 0, site, this.layouts.pointerBytes)
  }

  /** `site` is where a destructor would be called from. */
  release(held: Held, type: Type, site?: Operand): void {
    const releaseAny = (): void =>
      site ? this.call('value_release_at', this.asPair(held), site) : this.call('value_release', this.asPair(held))
    if (this.compact && held.kind === 'pair' && may(type, COUNTED)) {
      releaseAny()
      return
    }
    this.#ifCounted(held, type, () => {
      const kind = countedKinds[tagOf({ ...type, tags: type.tags & COUNTED }) ?? -1]
      if (this.takesShortPaths || (site && !this.callsFastPaths)) this.#countDown(held, kind, site)
      else if (kind === 'string' && this.callsFastPaths) this.call('string_release_briefly', this.asWord(held))
      else if (kind && !site) this.call(`${kind}_release`, this.asWord(held))
      else releaseAny()
    })
  }

  /** Releases what may be the empty result of an instruction that threw. */
  discard(held: Held): void {
    const kind = held.kind === 'plain' && countedKinds[held.tag]
    if (kind) this.call(`${kind}_discard`, this.asWord(held))
    else this.call('value_discard', this.asPair(held))
  }

  /** Continues if the value has one of the `wanted` tags, or is a reference to such a value, which it then becomes. */
  requireThroughReference(value: Pair<Register>, possible: number, wanted: number, bail: Block): void {
    const fits = (tags: number): Test => this.tagTest(value.tag, tags, wanted)
    if (!(possible & REF)) {
      this.require(fits(possible), bail)
      return
    }
    const followReference = (): void => {
      this.require(test(value.tag, 'eq', Tag.Ref), bail)
      this.assign(value, this.loadPair(value.bits, this.offsetOf('Ref.value')))
      this.require(fits(possible & ~(REF | UNDEF)), bail)
    }
    this.attempt((other) => this.require(fits(possible), other), followReference)
  }

  /** Looks through a reference, into registers that may be written. */
  dereference(value: Pair<Register>): void {
    this.when(test(value.tag, 'eq', Tag.Ref), () =>
      this.assign(value, this.loadPair(value.bits, this.offsetOf('Ref.value'))),
    )
  }
}
