// What some builtins return, more exactly than a declaration can say. Arguments are one for each parameter,
// and a reference that is lent stands for what it holds.

import { intMax, intMin, largest, smallest } from '../ir/constant.ts'
import {
  ARRAY,
  arrayOf,
  FALSE,
  FLOAT,
  generalize,
  INT,
  intRange,
  may,
  never,
  OBJECT,
  only,
  restrict,
  STRING,
  sizeType,
  type Type,
  typeOf,
  union,
} from '../ir/type.ts'
import { elementsOf, orNull } from './containers.ts'

type Rule = (args: readonly Type[]) => Type | undefined

const size: Rule = () => sizeType
const position: Rule = () => union(sizeType, typeOf(FALSE))
const strings: Rule = () => arrayOf(typeOf(STRING), INT)
const sameElements: Rule = ([array]) => arrayOf(array.element, array.keys | INT)
const removed: Rule = ([array]) => (only(array, ARRAY) ? orNull(elementsOf(array)) : undefined)
const visited: Rule = ([array]) => (only(array, ARRAY) ? union(elementsOf(array), typeOf(FALSE)) : undefined)
const extreme: Rule = ([first, rest]) => {
  const others = elementsOf(rest)
  if (others.tags === 0) return only(first, ARRAY) ? elementsOf(first) : undefined
  return union(union(first, elementsOf(first)), others)
}

export const nativeResults: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ['count', ([value]) => (only(value, ARRAY) ? sizeType : undefined)],
  ['strlen', size],
  ['mb_strlen', size],
  ['strspn', size],
  ['strcspn', size],
  ['substr_count', size],
  ['strpos', position],
  ['stripos', position],
  ['strrpos', position],
  ['ord', () => intRange(0n, 255n)],
  ['crc32', () => intRange(0n, 0xffffffffn)],
  ['preg_match', () => union(intRange(0n, 1n), typeOf(FALSE))],
  ['explode', strings],
  ['str_split', strings],
  ['mb_str_split', strings],
  ['str_replace', ([, , subject]) => (only(subject, STRING) ? typeOf(STRING) : undefined)],
  ['array_values', ([array]) => arrayOf(array.element, INT)],
  ['array_keys', ([array]) => arrayOf(typeOf(array.keys), INT)],
  ['array_key_first', ([array]) => orNull(typeOf(array.keys))],
  ['array_key_last', ([array]) => orNull(typeOf(array.keys))],
  ['array_pop', removed],
  ['array_shift', removed],
  ['end', visited],
  ['reset', visited],
  ['array_slice', sameElements],
  ['array_reverse', sameElements],
  ['array_unique', sameElements],
  ['array_chunk', ([array]) => arrayOf(arrayOf(array.element, array.keys | INT), INT)],
  ['array_merge', ([arrays]) => (only(elementsOf(arrays), ARRAY) ? sameElements([elementsOf(arrays)]) : undefined)],
  ['array_pad', ([array, , value]) => arrayOf(array.element && union(array.element, value), array.keys | INT)],
  ['array_fill_keys', ([, value]) => arrayOf(value)],
  ['array_flip', ([array]) => arrayOf(typeOf(array.keys))],
  ['array_combine', ([, values]) => arrayOf(values.element)],
  ['array_count_values', () => arrayOf(typeOf(INT))],
  ['array_fill', ([, , value]) => arrayOf(value, INT)],
  ['range', (args) => (args.every((type) => only(type, INT)) ? arrayOf(typeOf(INT), INT) : undefined)],
  ['max', extreme],
  ['min', extreme],
  [
    'intdiv',
    ([dividend, divisor]) =>
      divisor.min > 0n
        ? intRange(
            dividend.min < 0n ? dividend.min / divisor.min : 0n,
            dividend.max > 0n ? dividend.max / divisor.min : 0n,
          )
        : undefined,
  ],
  [
    'abs',
    ([number]) => {
      const floats = may(number, FLOAT) || number.min === intMin ? typeOf(FLOAT) : never
      return may(number, INT)
        ? union(intRange(0n, smallest(largest(-number.min, number.max), intMax)), floats)
        : typeOf(FLOAT)
    },
  ],
])

type LoanRule = (before: Type, argumentCount: number) => Type

const rearranged: LoanRule = (before) => generalize(restrict(before, ARRAY | OBJECT))
const renumbered: LoanRule = ({ element }) => arrayOf(element, INT)
const anyArray: LoanRule = () => typeOf(ARRAY)

const each = (names: string, rule: LoanRule): [string, LoanRule][] => names.split(' ').map((name) => [name, rule])

/** What they leave in the one variable that they take by reference. */
export const loanResults: ReadonlyMap<string, LoanRule> = new Map<string, LoanRule>([
  ...each('asort arsort ksort krsort uasort uksort natsort natcasesort array_pop end reset next prev', rearranged),
  ...each('sort rsort usort shuffle', renumbered),
  ...each('array_push array_unshift array_splice', anyArray),
  ['array_shift', ({ element, keys }) => arrayOf(element, keys | INT)],
  // A pattern that does not compile leaves the variable alone.
  ['preg_match', (before, count) => union(before, arrayOf(count === 3 ? typeOf(STRING) : null))],
  ['preg_match_all', (before) => union(before, typeOf(ARRAY))],
])
