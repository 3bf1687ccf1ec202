// Simpler forms of comparisons, some of which spare making or searching an array.

import { isArray, isList } from '../ir/constant.ts'
import { mayBeNumeric } from '../ir/fold.ts'
import { constant, type Instruction, type InstructionOf } from '../ir/ir.ts'
import { ARRAY, BOOL, INT, isConstant, isEnumCase, may, NULL, only, REF, STRING, type Type } from '../ir/type.ts'
import { dispatch } from '../thresholds.ts'
import type { Editor } from './editor.ts'

/** The elements of a short list that the source spells out. */
function itemsOf(value: Instruction): Instruction[] | undefined {
  const { known } = value.type
  let items: Instruction[] | undefined
  if (value.op === 'list') items = value.args
  else if (isArray(known) && isList(known) && known.entries.size <= dispatch.mostItemsCompared)
    items = [...known.entries.values()].map(constant)
  return items && items.length <= dispatch.mostItemsCompared && !items.some(({ type }) => may(type, REF))
    ? items
    : undefined
}

export function simplifyIdentical(editor: Editor, { args }: Instruction): Instruction | undefined {
  const position = args.findIndex(({ type }) => only(type, NULL | BOOL) && isConstant(type))
  return position < 0 ? undefined : editor.emit('isType', [args[1 - position]], args[position].type.tags)
}

export function simplifyEqual(editor: Editor, { args }: Instruction): Instruction | undefined {
  const isEmpty = ({ known }: Type): boolean => isArray(known) && known.entries.size === 0
  const isIdentity = (one: Type, other: Type): boolean =>
    (isEmpty(one) && other.tags === ARRAY) || (isEnumCase(one) && !may(other, BOOL))
  const [left, right] = args.map(({ type }) => type)
  return isIdentity(left, right) || isIdentity(right, left) ? editor.emit('identical', args) : undefined
}

/** `[$a, $b] <=> [$c, $d]` compares pair by pair. */
export function compareLists(editor: Editor, { args }: Instruction): Instruction | undefined {
  const [left, right] = args.map(itemsOf)
  if (!left?.length || left.length !== right?.length) return undefined
  const from = (index: number): Instruction => {
    const order = editor.emit('compare', [left[index], right[index]])
    if (index === left.length - 1) return order
    return editor.choose(
      editor.emit('identical', [order, constant(0n)]),
      () => from(index + 1),
      () => order,
    )
  }
  return from(0)
}

/** in_array() with a list that the source spells out, where no comparison can convert or run anything. */
export function searchList(
  editor: Editor,
  { args: [, needle, haystack, strict] }: InstructionOf<'native'>,
): Instruction | undefined {
  const items = itemsOf(haystack)
  if (!items || strict.op !== 'const' || !editor.analysis.versionFor) return undefined
  const isExact = ({ type }: Instruction): boolean =>
    (needle.type.tags === INT && type.tags === INT) ||
    (needle.type.tags === STRING && typeof type.known === 'string' && !mayBeNumeric(type.known))
  if (strict.data !== true && !items.every(isExact)) return undefined
  const from = (index: number): Instruction =>
    index === items.length
      ? constant(false)
      : editor.choose(
          editor.emit('identical', [needle, items[index]]),
          () => constant(true),
          () => from(index + 1),
        )
  return from(0)
}
