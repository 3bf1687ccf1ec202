// The builtins with which programs compute paths and class names, over values that may be partly unknown.
//
// A function that cannot be sure of its result gives undefined, which only makes the search for files wider.

import { posix } from 'node:path'
import { lowerCase } from '../syntax/source.ts'
import {
  elementsOf,
  escapeRegExp,
  hole,
  isExact,
  isTable,
  listOf,
  matcher,
  rootMark,
  type Table,
  textOf,
  type Value,
} from './symbolic-values.ts'

type Operation = (...values: Value[]) => Value

/** The strings of an array or of a single string, if all are known. */
function exactTexts(value: Value): string[] | undefined {
  if (isTable(value) && [...value.entries.values()].some((values) => values.length !== 1)) return undefined
  const values = isTable(value) ? elementsOf(value) : [value]
  return values.every(isExact) ? [...values] : undefined
}

function replace(search: Value, replacement: Value, subject: Value): Value {
  const [needles, replacements] = [exactTexts(search), exactTexts(replacement)]
  if (!needles || !replacements) return undefined
  return needles.reduce((text, needle, index) => {
    const inserted = isTable(replacement) ? (replacements[index] ?? '') : replacements[0]
    return needle ? text.split(needle).join(inserted) : text
  }, textOf(subject))
}

/** The longest key wins, and what has been put in is not searched again. */
function replacePairs(subject: Value, pairs: Table): Value {
  const replacements = exactTexts(pairs)
  if (!replacements || pairs.rest.length > 0) return undefined
  const keys = [...pairs.entries.keys()]
  const needles = keys.filter(Boolean).sort((a, b) => b.length - a.length)
  if (needles.length === 0) return textOf(subject)
  return textOf(subject).replace(
    new RegExp(needles.map(escapeRegExp).join('|'), 'g'),
    (key) => replacements[keys.indexOf(key)],
  )
}

function translate(subject: Value, from: Value, to: Value): Value {
  if (isTable(from)) return replacePairs(subject, from)
  if (!isExact(from) || !isExact(to)) return undefined
  return [...textOf(subject)].map((character) => to[from.lastIndexOf(character)] ?? character).join('')
}

function substring(...[subject, offset, ...rest]: Value[]): Value {
  const text = textOf(subject)
  const length = rest.length > 0 ? rest[0] : null
  if (typeof offset !== 'number' || (length !== null && typeof length !== 'number')) return undefined
  const known = text.indexOf(hole)
  if (known >= 0) {
    if (offset < 0 || offset > known) return undefined
    if (length === null) return text.slice(offset)
    if (length < 0 || offset + length > known) return undefined
  }
  const tail = text.slice(offset)
  return length === null ? tail : tail.slice(0, length)
}

function trimmer(left: boolean, right: boolean): Operation {
  return (...[subject, ...rest]) => {
    const characters = rest.length > 0 ? rest[0] : ' \t\n\r\0\v'
    if (!isExact(characters)) return undefined
    const text = textOf(subject)
    let [start, end] = [0, text.length]
    while (left && start < end && characters.includes(text[start])) start++
    while (right && start < end && characters.includes(text[end - 1])) end--
    return text.slice(start, end)
  }
}

function folderOf(path: Value, ...rest: Value[]): Value {
  const text = textOf(path)
  const levels = rest.length > 0 ? rest[0] : 1
  if (typeof levels !== 'number' || text.slice(text.lastIndexOf('/') + 1).includes(hole)) return undefined
  const parent = posix.dirname(text)
  if (text.startsWith(rootMark) && parent === '.') return undefined
  return levels > 1 ? folderOf(parent, levels - 1) : parent
}

function format(template: Value, ...values: Value[]): Value {
  let next = 0
  return textOf(template).replace(/%(?:(\d+)\$)?([^a-zA-Z%]*[a-zA-Z%])/g, (_whole, position, conversion) => {
    if (conversion === '%') return '%'
    const value = values[position ? position - 1 : next++]
    return conversion === 's' || conversion === 'd' ? textOf(value) : hole
  })
}

function join(separator: Value, pieces: Value): Value {
  if (!isTable(pieces) || pieces.rest.length > 0) return undefined
  const texts = [...pieces.entries.values()].map((values) => (values.length === 1 ? textOf(values[0]) : hole))
  return texts.join(textOf(separator))
}

/** Makes an operation that answers only when its first two arguments are known. */
const exactly =
  (operation: (first: string, second: string, third: Value) => Value): Operation =>
  (first, second, third) =>
    isExact(first) && isExact(second) ? operation(first, second, third) : undefined

/** A search with an offset that is negative or not known has no answer. */
const search =
  (find: (text: string, part: string) => number): Operation =>
  (...[text, part, ...rest]) => {
    const offset = rest.length > 0 ? rest[0] : 0
    if (!isExact(text) || !isExact(part) || typeof offset !== 'number' || offset < 0) return undefined
    const index = find(text.slice(offset), part)
    return index < 0 ? false : offset + index
  }

const compare = (first: string, second: string): number => (first < second ? -1 : Number(first > second))
const upperCase = (text: string): string => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())

const compareStarts = (fold: (text: string) => string): Operation =>
  exactly((first, second, length) =>
    typeof length === 'number' ? compare(fold(first.slice(0, length)), fold(second.slice(0, length))) : undefined,
  )

function hasKey(key: Value, table: Value): Value {
  if (!isTable(table) || table.rest.length > 0) return undefined
  if (isExact(key)) return table.entries.has(key)
  return [...table.entries.keys()].some(matcher(textOf(key))) ? undefined : false
}

export const symbolicFunctions: ReadonlyMap<string, Operation> = new Map<string, Operation>([
  ['array_key_exists', hasKey],
  [
    'array_keys',
    (table) => (isTable(table) && table.rest.length === 0 ? listOf([...table.entries.keys()]) : undefined),
  ],
  ['basename', (path, suffix) => (isExact(path) ? posix.basename(path, isExact(suffix) ? suffix : '') : undefined)],
  ['dirname', folderOf],
  ['explode', exactly((separator, text, limit) => (limit === undefined ? listOf(text.split(separator)) : undefined))],
  ['get_include_path', () => '.'],
  ['glob', (pattern) => ({ entries: new Map(), rest: [textOf(pattern).replace(/[*?]+|\[.*?]|{.*?}/g, hole)] })],
  ['implode', join],
  ['join', join],
  ['lcfirst', (text) => textOf(text).replace(/^[A-Z]/, lowerCase)],
  ['ltrim', trimmer(true, false)],
  ['realpath', (path) => path],
  ['rtrim', trimmer(false, true)],
  ['sprintf', format],
  ['str_contains', exactly((text, part) => text.includes(part))],
  ['str_ends_with', exactly((text, end) => text.endsWith(end))],
  ['str_replace', replace],
  ['str_starts_with', exactly((text, start) => text.startsWith(start))],
  ['strcmp', exactly(compare)],
  ['stream_resolve_include_path', (path) => path],
  ['stripos', search((text, part) => lowerCase(text).indexOf(lowerCase(part)))],
  ['strlen', (text) => (isExact(text) && !text.includes(rootMark) ? text.length : undefined)],
  ['strncasecmp', compareStarts(lowerCase)],
  ['strncmp', compareStarts((text) => text)],
  ['strpos', search((text, part) => text.indexOf(part))],
  ['strripos', search((text, part) => lowerCase(text).lastIndexOf(lowerCase(part)))],
  ['strrpos', search((text, part) => text.lastIndexOf(part))],
  ['strtolower', (text) => lowerCase(textOf(text))],
  ['strtoupper', (text) => upperCase(textOf(text))],
  ['strtr', translate],
  ['substr', substring],
  ['trim', trimmer(true, true)],
  ['ucfirst', (text) => textOf(text).replace(/^[a-z]/, upperCase)],
])
