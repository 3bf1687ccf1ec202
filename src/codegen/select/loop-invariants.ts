// Moves the work of reading arrays out of the loops of an optimistic copy.
//
// An array does not change while a value holds it. So where its elements lie can be read once, at the end of the block
// that defines it, and so can an element whose index the loop does not change. Nothing is checked until the read's
// own place, where its guard can still fail.

import type { Guard } from '../../analysis/guards.ts'
import type { Operand, Pair, Register } from '../../backend/lir.ts'
import { type Block, type Graph, type Instruction, isFloating, terminatorOf } from '../../ir/ir.ts'
import { ARRAY, INT, Tag, tagOf } from '../../ir/type.ts'
import { immediate, test, zero } from '../writer.ts'
import type { Selector } from './selector.ts'

export interface EarlyRead {
  readonly read: Instruction
  /** The element itself, and not only where the elements lie. */
  readonly whole: boolean
}

export const isTypedRead = ({ op, args, type }: Instruction): boolean =>
  op === 'element' && args[0].type.tags === ARRAY && args[1].type.tags === INT && tagOf(type) !== undefined

/** The first value that is known to be this very array or int. */
const originOf = (value: Instruction): Instruction =>
  value.op === 'refine' && value.args[0].type.tags === value.type.tags ? originOf(value.args[0]) : value

/** By the block at whose end they are made. */
export function planEarlyReads({ blocks }: Graph, guards: ReadonlyMap<Instruction, Guard>): Map<Block, EarlyRead[]> {
  const loops = blocks.flatMap((latch) =>
    latch.successors.flatMap(({ id }) => (id <= latch.id ? [[id, latch.id]] : [])),
  )
  const planned = new Map<Block, EarlyRead[]>()
  const movedTo = new Map<Instruction, Block>()
  const homeOf = (value: Instruction): Block => movedTo.get(originOf(value)) ?? originOf(value).block ?? blocks[0]
  for (const [original, { narrowed: read, total }] of guards) {
    const [array, index] = read.args
    if (!total || !isTypedRead(read) || array !== original.args[0]) continue
    const place = original.block!.id
    const plan = (home: Block, whole: boolean): boolean => {
      const leavesLoop = loops.some(([header, latch]) => home.id < header && header <= place && place <= latch)
      if (!leavesLoop || terminatorOf(home).op === 'catch') return false
      planned.set(home, [...(planned.get(home) ?? []), { read, whole }])
      return true
    }
    const latest = homeOf(index).id > homeOf(array).id ? homeOf(index) : homeOf(array)
    if (array.type.element && index === original.args[1] && plan(latest, true)) movedTo.set(original, latest)
    else plan(homeOf(array), false)
  }
  return planned
}

function viewKey(read: Instruction): string {
  const array = originOf(read.args[0])
  // Constants have no ids to tell them apart.
  return isFloating(array) ? `read ${read.id}` : `${array.id} ${tagOf(read.type)}`
}

/** Runs `use` with the array, unless that was itself read early and is missing. */
function withArray(code: Selector, read: Instruction, use: (array: Operand) => void): void {
  const array = originOf(read.args[0])
  const early = code.earlyElements.get(array.id)
  if (early) code.when(test(early.tag, 'eq', Tag.Array), () => use(early.bits))
  else use(code.word(array))
}

export function readEarly(code: Selector, { read, whole }: EarlyRead): void {
  const tag = immediate(tagOf(read.type)!)
  const found = code.pair()
  if (!whole && code.views.has(viewKey(read))) return
  code.move(found.bits, zero)
  code.move(found.tag, zero)
  withArray(code, read, (array) => {
    if (whole) {
      const index = originOf(read.args[1])
      const position = code.earlyElements.get(index.id)?.bits ?? code.word(index)
      code.assign(found, code.callForPair('op_typed_element', array, position, tag))
    } else {
      code.move(found.bits, code.callForWord('op_typed_length', array, tag))
      code.move(found.tag, code.read(array, 'Array.data'))
    }
  })
  if (whole) code.earlyElements.set(read.id, found)
  else code.views.set(viewKey(read), [found.bits, found.tag])
}

/** The element as it is stored, or undef. */
export function typedElement(code: Selector, read: Instruction): Pair<Register> {
  const early = code.earlyElements.get(read.id)
  if (early) return early
  const common = [code.word(read.args[0]), code.word(read.args[1]), immediate(tagOf(read.type)!)]
  const view = code.views.get(viewKey(read))
  return view
    ? code.callForPair('op_viewed_element', ...common, ...view)
    : code.callForPair('op_typed_element', ...common)
}
