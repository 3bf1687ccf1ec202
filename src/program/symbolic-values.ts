// What is known of a value before the program runs.
//
// A value is one of a few alternatives. Strings are bytes, which leaves other characters free as marks: `hole`
// stands for unknown text, and `rootMark` opens a path that follows the executable, as `__DIR__` does.

export const hole = '\u2026'
export const rootMark = '\u2302'

export interface Table {
  readonly entries: ReadonlyMap<string, Values>
  /** The elements whose keys are not known. */
  readonly rest: Values
}

/** Undefined is any value at all. */
export type Value = string | number | boolean | null | Table | undefined
export type Values = readonly Value[]

export const unknown: Values = [undefined]

const maxAlternatives = 48

export const isTable = (value: Value): value is Table => typeof value === 'object' && value !== null

/** A string without holes. */
export type ExactText = string & { readonly isExact: true }

export const isExact = (value: Value): value is ExactText => typeof value === 'string' && !value.includes(hole)

export const listOf = (elements: readonly Value[]): Table => ({
  entries: new Map(elements.map((element, index) => [String(index), [element]])),
  rest: [],
})

export const elementsOf = (table: Table): Values => [...table.entries.values(), table.rest].flat()

export function textOf(value: Value): string {
  if (typeof value === 'string') return value
  if (value === undefined || isTable(value)) return hole
  return value === null || value === false ? '' : String(Number(value))
}

export function truthOf(value: Value): boolean | undefined {
  if (value === undefined) return undefined
  if (isTable(value)) return value.entries.size > 0 || (value.rest.length > 0 ? undefined : false)
  if (typeof value === 'string' && value.includes(hole)) return undefined
  return value !== '0' && Boolean(value)
}

/** Undefined unless all the alternatives agree. */
export function commonTruth(values: Values): boolean | undefined {
  const first = truthOf(values[0])
  return values.every((value) => truthOf(value) === first) ? first : undefined
}

/** One pattern that covers all the texts, by their common start and end. */
function generalise(texts: readonly string[]): string {
  let [start, end] = [texts[0], texts[0]]
  for (const text of texts) {
    while (!text.startsWith(start)) start = start.slice(0, -1)
  }
  for (const text of texts) {
    while (!text.slice(start.length).endsWith(end)) end = end.slice(1)
  }
  return start + hole + end
}

export function union(...groups: readonly Values[]): Values {
  if (groups.length === 1 && groups[0].length === 1) return groups[0]
  const values = [...new Set(groups.flat())]
  return values.length > maxAlternatives ? [generalise(values.map(textOf))] : values
}

/** Applies an operation to every combination of its operands' alternatives. */
export function combine(operands: readonly Values[], operation: (...values: Value[]) => Value): Values {
  let combinations: Value[][] = [[]]
  for (const operand of operands) {
    const isTooWide = combinations.length * operand.length > maxAlternatives ** 2
    const alternatives = isTooWide ? [generalise(operand.map(textOf))] : operand
    combinations = combinations.flatMap((values) => alternatives.map((value) => [...values, value]))
  }
  return union(combinations.map((values) => operation(...values)))
}

export const concatenate = (left: Values, right: Values): Values =>
  combine([left, right], (first, second) => (textOf(first) + textOf(second)).replaceAll(hole + hole, hole))

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** Tests whether a pattern with holes can stand for a text. */
export function matcher(pattern: string): (text: string) => boolean {
  const [first, ...middle] = pattern.split(hole)
  const last = middle.pop()
  return (text) => {
    if (last === undefined) return text === first
    if (!text.startsWith(first) || !text.endsWith(last)) return false
    let position = first.length
    for (const part of middle) {
      position = text.indexOf(part, position)
      if (position < 0) return false
      position += part.length
    }
    return position <= text.length - last.length
  }
}
