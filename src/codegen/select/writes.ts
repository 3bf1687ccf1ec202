// Expands a `write` into the runtime's chain of steps, each of which turns one slot into the next.

import { overwrittenType, propertyType, writtenProperty } from '../../analysis/containers.ts'
import type { ResolvedProperty } from '../../analysis/hierarchy.ts'
import type { Argument, Block, Operand } from '../../backend/lir.ts'
import { acceptedTags } from '../../ir/declared.ts'
import {
  Fetch,
  type Instruction,
  type InstructionOf,
  isUpdate,
  type Update,
  updates,
  WriteArgument,
} from '../../ir/ir.ts'
import { ARRAY, BOOL, FLOAT, INT, MIXED, NUMBER, only, REF, Tag, typeOf, UNDEF } from '../../ir/type.ts'
import { Modifier } from '../../syntax/ast.ts'
import { type Held, nothing, plain } from '../values.ts'
import { immediate, test, zero } from '../writer.ts'
import { requireSlot } from './reads.ts'
import type { Selector } from './selector.ts'

/** Where a step starts from. */
type Container =
  { readonly kind: 'slot' | 'array'; readonly at: Operand } | { readonly kind: 'object'; readonly value: Argument }

const Scratch = { Root: 0, Result: 1, Temporary: 2 } as const

class Chain {
  readonly #code: Selector
  readonly #write: InstructionOf<'write'>
  readonly #operand: Instruction
  readonly #scope: Instruction
  readonly #site: Operand
  readonly #result: Operand
  #temporary: Operand = zero
  /** The value of the expression. */
  value: Held | undefined

  constructor(code: Selector, write: InstructionOf<'write'>, wantsResult: boolean) {
    this.#code = code
    this.#write = write
    this.#operand = write.args[WriteArgument.Operand]
    this.#scope = write.args[WriteArgument.Scope]
    this.#site = code.site(write)
    this.#result = wantsResult ? code.scratch(Scratch.Result) : zero
  }

  /** How the slot before step `index` is fetched. */
  #fetchFor(index: number): Operand {
    const { steps, action } = this.#write.data
    if (index === steps.length)
      return immediate(action === 'reference' ? Fetch.Reference : isUpdate(action) ? Fetch.Update : Fetch.Write)
    const kind = action === 'unset' ? Fetch.Unset : isUpdate(action) ? Fetch.Update : Fetch.Write
    return immediate(kind | (steps[index] === 'element' ? 0 : Fetch.ForObject))
  }

  /** The arguments with which a function for the action ends. */
  #tail(): [string, Argument[]] {
    const code = this.#code
    const { action } = this.#write.data
    if (action === 'unset') return ['unset', [this.#site]]
    if (action === 'bind') return ['bind', [code.word(this.#operand), this.#site]]
    const rest = [code.box(this.#operand), this.#result, this.#site]
    return action === 'assign' ? ['assign', rest] : ['update', [immediate(updates.indexOf(action as Update)), ...rest]]
  }

  #objectOf(container: Container): Argument {
    if (container.kind === 'object') return container.value
    const value = this.#code.loadPair(container.at)
    this.#code.dereference(value)
    return value
  }

  #member(name: Instruction): Argument[] {
    return [this.#code.word(name), this.#code.cache(name, this.#scope), this.#code.word(this.#scope)]
  }

  #step(container: Container, index: number): Operand {
    const code = this.#code
    const key = this.#write.args[WriteArgument.FirstStep + index]
    const step = this.#write.data.steps[index]
    const fetch = this.#fetchFor(index + 1)
    if (container.kind === 'array')
      return code.callForWord('op_array_slot', container.at, code.box(key), fetch, this.#site)
    if (container.kind === 'slot' && step === 'element') {
      return code.callForWord('op_element_slot', container.at, code.box(key), fetch, this.#temporary, this.#site)
    }
    const flags = step === 'rawProperty' && fetch.kind === 'word' ? immediate(fetch.value | BigInt(Fetch.Raw)) : fetch
    const general = (): Operand =>
      code.callForWord(
        'op_property_slot',
        this.#objectOf(container),
        ...this.#member(key),
        flags,
        this.#temporary,
        this.#site,
      )
    const property = index === 0 ? writtenProperty(code.world, this.#write) : undefined
    if (!property?.writable || property.info.modifiers & Modifier.Readonly) return general()
    const object = this.#write.args[WriteArgument.Root]
    const slot = code.register()
    const direct = (bail: Block): void => {
      requireSlot(code, object, property, bail)
      code.move(slot, code.offset(code.word(object), code.slotOffset(property.slot)))
      // A new reference must be bound to the property's type, which is the runtime's work.
      const takesReference = this.#write.data.steps.length === 1
      code.require(
        test(code.load(slot, 8), takesReference ? 'eq' : 'notBelow', takesReference ? Tag.Ref : Tag.Array),
        bail,
      )
    }
    code.attempt(direct, () => code.move(slot, general()))
    return slot
  }

  #finishAtSlot(slot: Operand): void {
    const code = this.#code
    if (this.#write.data.action === 'reference') {
      this.value = plain(code.callForWord('op_slot_reference', slot), Tag.Ref)
      if (this.#result === zero) code.release(this.value, typeOf(REF))
      return
    }
    const [action, tail] = this.#tail()
    if (action === 'bind') code.enterSite(this.#write as Instruction)
    code.call(`op_slot_${action}`, slot, ...(action === 'bind' ? tail.slice(0, 1) : tail))
  }

  #finish(container: Container, index: number): void {
    const code = this.#code
    const key = this.#write.args[WriteArgument.FirstStep + index]
    const step = this.#write.data.steps[index]
    const [action, tail] = this.#tail()
    // Through a typed reference, the value of an assignment is the converted one.
    if (container.kind === 'array' && action === 'assign' && this.#result !== zero && !overwrittenType(this.#write)) {
      const slot = code.scratch(Scratch.Root)
      code.storePair(slot, 0, code.asPair(plain(container.at, Tag.Array)))
      code.call('op_element_assign', slot, code.box(key), ...tail)
    } else if (container.kind === 'array' && action === 'assign') {
      this.value = code.held(this.#operand)
      if (this.#result !== zero) code.retain(this.value, this.#operand.type)
      code.call('op_array_assign', container.at, code.box(key), tail[0], this.#site)
    } else if (container.kind !== 'object' && step === 'element') {
      code.call(
        `op_${container.kind === 'array' ? 'array' : 'element'}_${action}`,
        container.at,
        code.box(key),
        ...tail,
      )
    } else {
      const cached = action === 'assign' || action === 'update'
      const member = cached
        ? [...this.#member(key), immediate(step === 'rawProperty' ? Fetch.Raw : 0)]
        : [code.word(key), code.word(this.#scope)]
      code.call(`op_property_${action}`, this.#objectOf(container), ...member, ...tail)
    }
  }

  #follow(root: Container): void {
    const { steps, action } = this.#write.data
    const inner = action === 'reference' ? steps.length : steps.length - 1
    let container = root
    for (let index = 0; index < inner; index++) container = { kind: 'slot', at: this.#step(container, index) }
    if (inner === steps.length || steps.length === 0) this.#finishAtSlot((container as { at: Operand }).at)
    else this.#finish(container, inner)
  }

  #fromLocal(root: Instruction): Held {
    const code = this.#code
    const { steps, action, name } = this.#write.data
    if (root.type.tags === ARRAY && steps.length > 0 && action !== 'bind') {
      const array = code.callForWord('array_own', code.word(root))
      this.#follow({ kind: 'array', at: array })
      return plain(array, Tag.Array)
    }
    const slot = code.scratch(Scratch.Root)
    code.storePair(slot, 0, code.box(root))
    if ((isUpdate(action) || action === 'unset') && name !== null) {
      const warn = (): void => {
        code.call('op_undefined_variable', code.statics.string(name), this.#site)
        if (action !== 'unset') code.store(slot, 8, immediate(Tag.Null))
      }
      code.when(code.is(root, UNDEF), warn, true)
    }
    this.#follow({ kind: 'slot', at: slot })
    return root.type.tags === REF ? code.held(root) : code.loadPair(slot)
  }

  #fromRoot(): Held {
    const code = this.#code
    const { data, args } = this.#write
    const [root, name] = [args[WriteArgument.Root], args[WriteArgument.RootName]]
    const acts = data.steps.length === 0 && data.action !== 'reference'
    if (data.root === 'local') return this.#fromLocal(root)
    if (data.root === 'object') this.#follow({ kind: 'object', value: code.box(root) })
    else if (data.root === 'slot') this.#follow({ kind: 'slot', at: code.word(root) })
    else if (data.root === 'table' && acts && data.action === 'unset')
      code.call('op_variable_unset', code.word(root), code.word(name))
    else if (data.root === 'table') {
      this.#follow({
        kind: 'slot',
        at: code.callForWord('op_variable_slot', code.word(root), code.word(name), this.#fetchFor(0), this.#site),
      })
    } else if (!acts) {
      const slot = code.callForWord(
        'op_static_property_slot',
        code.word(root),
        ...this.#member(name),
        this.#fetchFor(0),
        this.#site,
      )
      this.#follow({ kind: 'slot', at: slot })
    } else if (data.action === 'unset') {
      code.call('op_static_property_unset', code.word(root), code.word(name), this.#site)
    } else {
      const [action, tail] = this.#tail()
      code.call(`op_static_property_${action}`, code.word(root), ...this.#member(name), ...tail)
    }
    return nothing
  }

  /** Gives the new value of a local root. */
  run(): Held {
    const code = this.#code
    const { steps, action } = this.#write.data
    const inner = action === 'reference' ? steps : steps.slice(0, -1)
    const onOwnArray =
      inner.length === 1 &&
      this.#write.args[WriteArgument.Root].type.tags === ARRAY &&
      this.#write.data.root === 'local'
    if (inner.length > 0 && !onOwnArray) {
      this.#temporary = code.scratch(Scratch.Temporary)
      code.store(this.#temporary, 8, immediate(Tag.Undef))
    }
    const root = this.#fromRoot()
    if (this.#result !== zero) this.value ??= code.loadPair(this.#result)
    if (this.#temporary !== zero) code.release(code.loadPair(this.#temporary), typeOf(MIXED | UNDEF | REF))
    return root
  }
}

/** Stores into a slot that is known, if the value fits and nothing special is there. */
function assignSlot(
  code: Selector,
  write: InstructionOf<'write'>,
  property: ResolvedProperty,
  wantsResult: boolean,
  bail: Block,
): Held {
  const [object, operand] = [write.args[WriteArgument.Root], write.args[WriteArgument.Operand]]
  const [base, offset] = [code.word(object), code.slotOffset(property.slot)]
  const held = propertyType(code.world, property)
  const readonly = property.info.modifiers & Modifier.Readonly
  code.require(code.is(operand, property.type ? acceptedTags(property.type, operand.type) : MIXED), bail)
  const old = code.loadPair(base, offset)
  code.require(code.tagTest(old.tag, held.tags | UNDEF | REF, readonly ? UNDEF : MIXED | UNDEF), bail)
  // An empty slot that was unset, or that of a lazy object, has other bits than one that was never set.
  if (property.magic) code.when(test(old.tag, 'eq', Tag.Undef), () => code.require(test(old.bits, 'eq', 0), bail))
  code.storePair(base, offset, code.box(operand))
  if (wantsResult) code.retain(code.held(operand), operand.type)
  if (!readonly) code.release(old, typeOf(held.tags | UNDEF))
  return code.held(operand)
}

const slotUpdates: Partial<Record<string, 'add' | 'sub' | 'mul'>> = {
  add: 'add',
  subtract: 'sub',
  multiply: 'mul',
  preIncrement: 'add',
  postIncrement: 'add',
  preDecrement: 'sub',
  postDecrement: 'sub',
}

function updateSlot(code: Selector, write: InstructionOf<'write'>, property: ResolvedProperty, bail: Block): Held {
  const { action } = write.data
  const [object, operand] = [write.args[WriteArgument.Root], write.args[WriteArgument.Operand]]
  const [base, offset] = [code.word(object), code.slotOffset(property.slot)]
  const operator = slotUpdates[action]!
  const steps = action.endsWith('crement')
  const isFloat = propertyType(code.world, property).tags === FLOAT
  code.require(test(code.load(base, offset + 8), 'eq', isFloat ? Tag.Float : Tag.Int), bail)
  const old = code.load(base, offset, 8, isFloat ? 'double' : 'word')
  let updated = code.register()
  if (isFloat) {
    if (!steps && !only(operand.type, NUMBER)) code.require(code.is(operand, NUMBER), bail)
    updated = code.compute(`f${operator}`, old, steps ? { kind: 'double', value: 1 } : code.number(operand))
  } else {
    if (!steps) code.require(code.is(operand, INT), bail)
    const ok = code.block()
    code.end(
      {
        op: 'checked',
        operator,
        to: updated,
        left: old,
        right: steps ? immediate(1) : code.word(operand),
        ok,
        overflow: bail,
      },
      ok,
    )
  }
  code.store(base, offset, updated)
  return plain(action.startsWith('post') ? old : updated, isFloat ? Tag.Float : Tag.Int)
}

/** Any update of any slot, by the runtime's fast path. */
function updateAnySlot(
  code: Selector,
  write: InstructionOf<'write'>,
  property: ResolvedProperty,
  wantsResult: boolean,
  bail: Block,
): Held {
  const result = wantsResult ? code.scratch(Scratch.Result) : zero
  const done = code.callFor('bool', typeOf(BOOL), 'op_try_update', [
    code.offset(code.word(write.args[WriteArgument.Root]), code.slotOffset(property.slot)),
    immediate(updates.indexOf(write.data.action as Update)),
    code.box(write.args[WriteArgument.Operand]),
    immediate(propertyType(code.world, property).tags & NUMBER),
    result,
  ])
  code.require(code.asTest(done), bail)
  return wantsResult ? code.loadPair(result) : nothing
}

/** Defines the write, and its `result` if it has one. */
export function selectWrite(
  code: Selector,
  write: Instruction & { op: 'write' },
  result: Instruction | undefined,
): Held {
  const { steps, action } = write.data
  const general = (): [Held, Held] => {
    const chain = new Chain(code, write, result !== undefined)
    return [chain.run(), chain.value ?? nothing]
  }
  const property = steps.length === 1 ? writtenProperty(code.world, write) : undefined
  const isNumeric =
    !!property &&
    !!slotUpdates[action] &&
    (code.callsFastPaths || [INT, FLOAT].includes(propertyType(code.world, property).tags))
  const hasFastUpdate = isNumeric || (!code.callsFastPaths && isUpdate(action))
  const updatable = hasFastUpdate && !!property && !(property.info.modifiers & Modifier.Readonly)
  if (!property?.writable || (action !== 'assign' && !updatable)) {
    const [root, value] = general()
    if (result) code.define(result, value)
    return root
  }
  const fast = (bail: Block): Held => {
    requireSlot(code, write.args[WriteArgument.Root], property, bail)
    if (action === 'assign') return assignSlot(code, write, property, result !== undefined, bail)
    return isNumeric
      ? updateSlot(code, write, property, bail)
      : updateAnySlot(code, write, property, result !== undefined, bail)
  }
  const value = code.withFastPath(write, result?.type ?? typeOf(0), fast, () => general()[1])
  if (result) code.define(result, value)
  return nothing
}
