// Reads the types in doc comments, in the notation of PHPStan and Psalm. What it cannot read has no type, and the
// declaration in the code then stands alone.
import { type Field, mixed, type ValueType } from '../../runtime/js/signatures.ts'
import { fromBytes } from '../syntax/source.ts'

const token =
  /\s*('[^'\\]*'|"[^"\\]*"|-?\d+(?![.\d])|[\\a-z_\x80-\xff][-\\\w\x80-\xff]*|\$[\w\x80-\xff]+|\.\.\.|\[\]|[<>{}(),:|?=])/iy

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
  if (/^(non-empty-)?array$/.test(word)) return { kind: 'array' }
  if (word === 'iterable') return { kind: 'stream', item: mixed, array: { kind: 'array' } }
  if (/^(non-empty-)?list$/.test(word)) return { kind: 'list', item: mixed }
}

/** Gives the types that depend on the program. */
export interface TypeResolver {
  classType(name: string, parameters: readonly ValueType[]): ValueType
  callbackType(parameters: readonly Field[] | undefined, result: ValueType): ValueType
  /** For the parameters of a callback, whose values travel the other way. */
  reversed(): TypeResolver
  /** Whether `T[]` and `array<T>` may have any keys, as they do to the authors of packages. */
  readonly hasLooseLists: boolean
}

class Unreadable extends Error {}

/** Far above real types, and far below what would overflow the stack of whatever walks one. */
const deepestNesting = 100

class Reader {
  readonly #text: string
  #resolver: TypeResolver
  position = 0
  #depth = 0

  constructor(text: string, resolver: TypeResolver) {
    this.#text = text
    this.#resolver = resolver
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
      type = this.#arrayOf(type)
    }
    this.#depth = outer
    return type
  }

  #arrayOf(item: ValueType): ValueType {
    const list: ValueType = { kind: 'list', item }
    // Each level names the item twice.
    const isShallow = JSON.stringify(item).length < 1000
    if (!this.#resolver.hasLooseLists) return list
    return isShallow ? unionOf([list, { kind: 'map', hasIntKeys: false, item }]) : { kind: 'array' }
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
    if (word === '$this') return this.#resolver.classType('static', [])
    if (!/^[\\\w\x80-\xff]/.test(word)) throw new Unreadable()
    if (/^(pure-)?(callable|\\?Closure)$/.test(word)) return this.#callback()
    const base = keywordType(word)
    if (this.#opens('{')) {
      if (base?.kind !== 'array' && base?.kind !== 'list') throw new Unreadable()
      return this.#shape()
    }
    const parameters = this.#opens('<') ? this.#listUntil('>', () => this.union()) : []
    if (!base) return word.includes('-') ? mixed : this.#resolver.classType(word, parameters)
    if (parameters.length === 0 || !['array', 'list', 'stream'].includes(base.kind)) return base
    const item = parameters.at(-1)!
    const unkeyed: ValueType = base.kind === 'list' ? { kind: 'list', item } : this.#arrayOf(item)
    const array: ValueType =
      parameters.length === 1 ? unkeyed : { kind: 'map', hasIntKeys: parameters[0].kind === 'int', item }
    return base.kind === 'stream' ? { kind: 'stream', item, array } : array
  }

  #callback(): ValueType {
    const resolver = this.#resolver
    if (!this.#opens('(')) return resolver.callbackType(undefined, mixed)
    this.#resolver = resolver.reversed()
    let isVariadic = false
    let count = 0
    const parameters = this.#listUntil(')', (): Field => {
      const type = this.union()
      isVariadic ||= this.#accept('...')
      const label = /^\s*\$[\w\x80-\xff]+/.exec(this.#text.slice(this.position))?.[0] ?? ''
      this.position += label.length
      return { name: fromBytes(label.trim().slice(1)) || String(count++), type, isOptional: this.#accept('=') }
    })
    this.#resolver = resolver
    return resolver.callbackType(isVariadic ? undefined : parameters, this.#accept(':') ? this.#member() : mixed)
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
const docText = (comment: string | null): string =>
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
  resolver: TypeResolver,
): ValueType | undefined {
  const text = docText(comment)
  const tags = [...text.matchAll(new RegExp(`@(phpstan-|psalm-)?${tag}\\s`, 'g'))]
  for (const match of [...tags.filter((found) => found[1]), ...tags.filter((found) => !found[1])]) {
    const rest = text.slice(match.index + match[0].length)
    // A callback's own parameters may have names too, so those in brackets do not count.
    if (variable && /\$([\w\x80-\xff]+)/.exec(rest.replace(/\([^()]*\)/g, ''))?.[1] !== variable) continue
    try {
      const reader = new Reader(rest, resolver)
      const type = reader.union()
      if (/^(\s|$)/.test(rest.slice(reader.position))) return type
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error
    }
  }
}

/** The prose before the first tag. */
export const descriptionOf = (comment: string | null): string =>
  fromBytes(
    docText(comment)
      .replace(/(^|\s)\{?@.*/s, '')
      .trim(),
  )

/** The class names after each `@throws`, as they are written. */
export const thrownNames = (comment: string | null): string[] =>
  [...docText(comment).matchAll(/@throws\s+([|\\\w\x80-\xff]+)/g)].flatMap((match) => match[1].split('|'))
