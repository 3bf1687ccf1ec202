// Reads the types in doc comments, in the notation of PHPStan and Psalm. What it cannot read has no type, and the
// declaration in the code then stands alone.
import type { Field, ValueType } from '../../runtime/js/signatures.ts'
import { fromBytes } from '../syntax/source.ts'

const token = /\s*('[^'\\]*'|"[^"\\]*"|-?\d+(?![.\d])|[\\a-z_\x80-\xff][-\\\w\x80-\xff]*|\.\.\.|\[\]|[<>{}(),:|?])/iy

const mixed: ValueType = { kind: 'mixed' }

export function unionOf(types: readonly ValueType[]): ValueType {
  const members = types.flatMap(membersOf)
  if (members.some(({ kind }) => kind === 'mixed')) return mixed
  const distinct = [...new Map(members.map((member) => [JSON.stringify(member), member])).values()]
  // The first member that fits is taken, and a whole number fits a float too.
  distinct.sort((left, right) => Number(left.kind === 'float') - Number(right.kind === 'float'))
  return distinct.length === 1 ? distinct[0] : { kind: 'union', members: distinct }
}

export const membersOf = (type: ValueType): readonly ValueType[] => (type.kind === 'union' ? type.members : [type])

const either = (...kinds: ('bool' | 'int' | 'float' | 'string')[]): ValueType =>
  unionOf(kinds.map((kind) => ({ kind })))

/** The types that are one word, in PHP's own syntax too. */
export function keywordType(word: string): ValueType | undefined {
  if (word === 'true' || word === 'false') return { kind: 'literal', value: word === 'true' }
  if (word === 'mixed' || word === 'null' || word === 'void' || word === 'never') return { kind: word }
  if (/^bool(ean)?$/.test(word)) return either('bool')
  if (/^(integer|([a-z-]+-)?int)$/.test(word)) return either('int')
  if (word === 'float' || word === 'double') return either('float')
  if (/^([a-z-]+-)?string$/.test(word)) return either('string')
  if (word === 'array-key') return either('int', 'string')
  if (word === 'scalar') return either('bool', 'int', 'float', 'string')
  if (/^(iterable|(non-empty-)?array)$/.test(word)) return { kind: 'array' }
  if (/^(non-empty-)?list$/.test(word)) return { kind: 'list', item: mixed }
}

class Unreadable extends Error {}

/** Far above real types, and far below what would overflow the stack of whatever walks one. */
const deepestNesting = 100

class Reader {
  readonly #text: string
  readonly #classType: (name: string) => ValueType
  position = 0
  #depth = 0

  constructor(text: string, classType: (name: string) => ValueType) {
    this.#text = text
    this.#classType = classType
  }

  union(): ValueType {
    const members = [this.#member()]
    while (this.#accept('|')) members.push(this.#member())
    return unionOf(members)
  }

  #next(): string {
    token.lastIndex = this.position
    const match = token.exec(this.#text)
    if (match) this.position = token.lastIndex
    return match?.[1] ?? ''
  }

  #accept(expected: string): boolean {
    const start = this.position
    if (this.#next() === expected) return true
    this.position = start
    return false
  }

  /** An opening bracket belongs to a type only if it touches it; after a space it starts the description. */
  #opens(bracket: string): boolean {
    return this.#text.startsWith(bracket, this.position) && this.#accept(bracket)
  }

  #listUntil<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = []
    while (!this.#accept(closer)) {
      items.push(read())
      if (this.#accept(closer)) break
      if (!this.#accept(',')) throw new Unreadable()
    }
    return items
  }

  #member(): ValueType {
    const outer = this.#depth
    this.#descend()
    let type = this.#accept('?') ? unionOf([this.#member(), { kind: 'null' }]) : this.#atom()
    while (this.#opens('[]')) {
      this.#descend()
      type = { kind: 'list', item: type }
    }
    this.#depth = outer
    return type
  }

  #descend(): void {
    if (++this.#depth > deepestNesting) throw new Unreadable()
  }

  #atom(): ValueType {
    const word = this.#next()
    if (word === '(') return unionOf(this.#listUntil(')', () => this.union()))
    if (/^['"]/.test(word)) return { kind: 'literal', value: fromBytes(word.slice(1, -1)) }
    if (/^-?\d/.test(word))
      return Number.isSafeInteger(Number(word)) ? { kind: 'literal', value: Number(word) } : either('int')
    if (!/^[\\\w\x80-\xff]/.test(word)) throw new Unreadable()
    const base = keywordType(word)
    if (this.#opens('{')) {
      if (base?.kind !== 'array' && base?.kind !== 'list') throw new Unreadable()
      return this.#shape()
    }
    const parameters = this.#opens('<') ? this.#listUntil('>', () => this.union()) : []
    if (!base) return word.includes('-') ? mixed : this.#classType(word)
    if (parameters.length === 0 || (base.kind !== 'array' && base.kind !== 'list')) return base
    if (parameters.length === 1) return { kind: 'list', item: parameters[0] }
    return { kind: 'map', hasIntKeys: parameters[0].kind === 'int', item: parameters[1] }
  }

  #shape(): ValueType {
    let isOpen = false
    const fields: Field[] = []
    this.#listUntil('}', () => {
      if (this.#accept('...')) isOpen = true
      else fields.push(this.#field(fields.length))
    })
    return {
      kind: 'shape',
      fields,
      isOpen,
      isList: fields.length > 0 && fields.every(({ name }, index) => name === String(index)),
    }
  }

  #field(index: number): Field {
    const start = this.position
    const name = fromBytes(this.#next().replace(/^(['"])(.*)\1$/s, '$2'))
    const isOptional = this.#accept('?')
    if (this.#accept(':')) return { name, isOptional, type: this.union() }
    this.position = start
    return { name: String(index), isOptional: false, type: this.union() }
  }
}

/** The comment's lines without their stars. */
export const docText = (comment: string | null): string =>
  (comment ?? '')
    .slice(3, -2)
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^\s*\*? ?/, ''))
    .join('\n')
    .trim()

/** The type after `@param` (for the given variable), `@return` or `@var`. An analyser's own tag comes first. */
export function documentedType(
  comment: string | null,
  tag: string,
  variable: string | undefined,
  classType: (name: string) => ValueType,
): ValueType | undefined {
  const text = docText(comment)
  const tags = [...text.matchAll(new RegExp(`@(phpstan-|psalm-)?${tag}\\s`, 'g'))]
  for (const match of [...tags.filter((found) => found[1]), ...tags.filter((found) => !found[1])]) {
    const rest = text.slice(match.index + match[0].length)
    if (variable && /\$([\w\x80-\xff]+)/.exec(rest)?.[1] !== variable) continue
    try {
      const reader = new Reader(rest, classType)
      const type = reader.union()
      if (/^(\s|$)/.test(rest.slice(reader.position))) return type
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error
    }
  }
}
