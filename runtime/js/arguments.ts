// Checks JavaScript values against their declared types while writing them. Only those types decide which class is
// instantiated.
//
// A large message is written in slices, between which the event loop runs. When a slice is full, each container that is
// open leaves a function that writes its remainder, the innermost first.
import { type Layout, layoutOf, otherKeys, type PlainObject } from './layouts.ts'
import { CallbackLoan, IteratorLoan, type Loan } from './loans.ts'
import { describeType, describeValue, Mismatch, tagOf, under } from './mismatch.ts'
import { type Reference, referenceOf } from './references.ts'
import { type ClassSignature, type Field, holdsStream, mixed, type Signatures, type ValueType } from './signatures.ts'
import { depthLimit, Key, Tag, Writer } from './wire.ts'

interface Remainder {
  /** Of the part that was being written. */
  readonly key?: string | number
  readonly depth: number
  readonly write: () => void
}

/** The first is larger, so that all but huge arguments are read whole before the caller can change them. */
const [firstSlice, laterSlice] = [4 << 20, 1 << 20]
const pieceLength = 1 << 19

const isObject = (value: unknown): value is PlainObject =>
  typeof value === 'object' &&
  value !== null &&
  (Object.getPrototypeOf(value) === Object.prototype || tagOf(value) === 'Object')

const isIterable = (value: unknown): value is Iterable<unknown> | AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && (Symbol.asyncIterator in value || Symbol.iterator in value)

const isContainer = ({ kind }: ValueType): boolean => /^(array|list|map|shape|stream)$/.test(kind)

export class Encoder extends Writer {
  /** The PHP objects that the message names. */
  readonly references: Reference[] = []
  /** What it lends to PHP. */
  readonly loans: Loan[] = []
  readonly #signatures: Signatures
  readonly #subjectOf: (position: number) => string
  #remainders: Remainder[] = []
  #sliceEnd = firstSlice
  #depth = 0

  /** `subjectOf` names one of the values in an error. */
  constructor(kind: number, signatures: Signatures, subjectOf: (position: number) => string) {
    super()
    this.#signatures = signatures
    this.#subjectOf = subjectOf
    this.byte(kind)
  }

  get isDone(): boolean {
    return this.#remainders.length === 0
  }

  /** Ends the message with a list, of which it writes the first slice. The last field also stands for any further. */
  values(values: readonly unknown[], fields: readonly Field[]): this {
    this.counted(Tag.List, values.length)
    this.#slice([{ depth: 0, write: () => this.#positions(values, fields, 0) }])
    if (this.isDone) return this
    // An iterable may lose items until it is reached and opened.
    const mayLendIterable = values.some((value, index) => {
      const { type } = fields[Math.min(index, fields.length - 1)]
      return holdsStream(
        type.kind === 'stream' && type.array && Array.isArray(value) ? type.array : type,
        this.#signatures,
      )
    })
    return mayLendIterable ? this.finish() : this
  }

  nextSlice(): void {
    this.#sliceEnd = laterSlice
    this.reserve(laterSlice + 4096)
    this.#slice(this.#remainders)
  }

  finish(): this {
    while (!this.isDone) this.nextSlice()
    return this
  }

  #slice(waiting: Remainder[]): void {
    this.#remainders = []
    try {
      while (this.isDone && waiting.length > 0) {
        const { depth, write } = waiting.shift()!
        this.#depth = depth
        write()
      }
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error
      for (const { key } of waiting) if (key !== undefined) under(key, error)
      const [position, ...keys] = error.path
      const path = this.#depth > depthLimit ? '' : keys.map((key) => `[${JSON.stringify(key)}]`).join('')
      throw new TypeError(`${this.#subjectOf(position as number)}${path} ${error.problem}`)
    }
    this.#remainders.push(...waiting)
    this.seal()
  }

  #defer(key: Remainder['key'], write: () => void): void {
    this.#remainders.push({ key, depth: this.#depth, write })
  }

  #write(value: unknown, type: ValueType): void {
    if (++this.#depth > depthLimit) throw new Mismatch(`contains itself, or is nested over ${depthLimit} deep`)
    if (!this.#attempt(value, type)) {
      throw new Mismatch(
        `must be of type ${describeType(type, this.#signatures.classes)}, ${describeValue(value)} given`,
      )
    }
    this.#depth--
  }

  /** False, with nothing written, for a value of another kind. Throws for one that is wrong further in. */
  #attempt(value: unknown, type: ValueType): boolean {
    switch (type.kind) {
      case 'mixed':
        return this.#untyped(value)
      case 'int':
        return this.#int(value)
      case 'string':
        return this.#string(value)
      case 'float':
        if (typeof value === 'number') this.float(value)
        return typeof value === 'number'
      case 'bool':
        return typeof value === 'boolean' && this.#untyped(value)
      case 'null':
      case 'void':
        return value === null && this.#untyped(value)
      case 'never':
        return false
      case 'literal':
        return value === type.value && this.#untyped(value)
      case 'array':
        return this.#list(value, mixed) || this.#map(value, mixed, false)
      case 'list':
        return this.#list(value, type.item)
      case 'map':
        return (type.hasIntKeys && this.#list(value, type.item)) || this.#map(value, type.item, type.hasIntKeys)
      case 'shape':
        if (!(type.isList ? Array.isArray(value) : isObject(value))) return false
        this.counted(Tag.Map, type.fields.length)
        this.#fields(value as PlainObject, layoutOf(type), 0)
        return true
      case 'class':
        return this.#class(value, type.index, this.#signatures.classes[type.index])
      case 'stream':
        if (type.array && (Array.isArray(value) || !isIterable(value))) return this.#attempt(value, type.array)
        return isIterable(value) && this.#lend(Tag.Iterator, new IteratorLoan(value, type.item))
      case 'callback':
        if (typeof value !== 'function') return false
        this.#lend(Tag.Callback, new CallbackLoan(value, this.#signatures.callbacks[type.index].result))
        this.word(type.index)
        return true
      case 'union':
        return this.#union(value, type.members)
    }
  }

  #untyped(value: unknown): boolean {
    if (typeof value === 'string') return this.#string(value)
    if (typeof value === 'number') {
      if (Number.isSafeInteger(value) && !Object.is(value, -0)) this.int(value)
      else this.float(value)
    } else if (value === null || typeof value === 'boolean') {
      this.byte(value === null ? Tag.Null : value ? Tag.True : Tag.False)
    } else {
      return (
        this.#list(value, mixed) ||
        this.#map(value, mixed, false) ||
        this.#int(value) ||
        this.#string(value) ||
        this.#date(value, -1) ||
        this.#handle(value)
      )
    }
    return true
  }

  #int(value: unknown): boolean {
    if (Number.isSafeInteger(value)) this.int(value as number)
    else if (Number.isInteger(value)) throw new Mismatch('is past 2^53, where a number is not exact; pass a bigint')
    else if (typeof value !== 'bigint') return false
    else if (BigInt.asIntN(64, value) !== value) throw new Mismatch('does not fit in 64 bits')
    else this.bigInt(value)
    return true
  }

  #string(value: unknown): boolean {
    if (typeof value !== 'string') {
      if (!ArrayBuffer.isView(value) || tagOf(value) !== 'Uint8Array') return false
      this.binary(value as Uint8Array)
    } else if (value.length <= pieceLength) {
      this.text(value)
    } else {
      this.counted(Tag.Pieces, Math.ceil(value.length / pieceLength))
      this.#pieces(value, 0)
    }
    return true
  }

  #pieces(text: string, start: number): void {
    const cut = (at: number) => (text.codePointAt(at - 1)! > 0xffff ? at + 1 : at)
    for (let at = start; at < text.length; at += pieceLength) {
      this.text(text.slice(cut(at), cut(at + pieceLength)))
      if (this.length <= this.#sliceEnd) continue
      this.#defer(undefined, () => this.#pieces(text, at + pieceLength))
      break
    }
  }

  #list(value: unknown, type: ValueType): boolean {
    if (!Array.isArray(value)) return false
    this.counted(Tag.List, value.length)
    this.#items(value, type, 0, value.length)
    return true
  }

  #items(items: readonly unknown[], type: ValueType, start: number, count: number): void {
    let index = start
    try {
      for (; index < count; index++) {
        this.#write(items[index] ?? null, type)
        if (this.length > this.#sliceEnd) break
      }
    } catch (error) {
      throw under(index, error)
    }
    if (index < count) this.#deferItems(start === 0 ? items.slice() : items, type, index, count)
  }

  // Functions of their own, so that the loops capture no variables.
  #deferItems(items: readonly unknown[], type: ValueType, index: number, count: number): void {
    this.#defer(index, () => this.#items(items, type, index + 1, count))
  }

  #deferEntries(value: PlainObject, keys: readonly string[], type: ValueType, index: number): void {
    this.#defer(keys[index], () => this.#entries(value, keys, type, index + 1))
  }

  #deferFields(value: PlainObject, layout: Layout, index: number): void {
    this.#defer(layout.fields[index].name, () => this.#fields(value, layout, index + 1))
  }

  #positions(values: readonly unknown[], fields: readonly Field[], start: number): void {
    for (let index = start; index < values.length; index++) {
      const { type, isOptional } = fields[Math.min(index, fields.length - 1)]
      try {
        if (isOptional && values[index] === undefined) this.byte(Tag.Absent)
        else this.#write(values[index], type)
      } catch (error) {
        throw under(index, error)
      }
      if (this.isDone) continue
      this.#defer(index, () => this.#positions(values, fields, index + 1))
      break
    }
  }

  #map(value: unknown, type: ValueType, hasIntKeys: boolean): boolean {
    if (!isObject(value)) return false
    const keys = Object.keys(value)
    const wrong = hasIntKeys ? keys.find((key) => !/^(0|-?[1-9]\d*)$/.test(key) && value[key] !== undefined) : undefined
    if (wrong !== undefined) throw new Mismatch(`must have int keys, "${wrong}" given`)
    this.counted(Tag.Map, keys.length)
    this.#entries(value, keys, type, 0)
    return true
  }

  #entries(value: PlainObject, keys: readonly string[], type: ValueType, start: number): void {
    let index = start
    try {
      for (; index < keys.length; index++) {
        const item = value[keys[index]]
        if (item === undefined) continue
        this.key(keys[index])
        this.#write(item, type)
        if (this.length > this.#sliceEnd) break
      }
    } catch (error) {
      throw under(keys[index], error)
    }
    if (index < keys.length) this.#deferEntries(value, keys, type, index)
    else this.byte(Key.End)
  }

  #fields(value: PlainObject, layout: Layout, start: number): void {
    const { fields, isKeyed } = layout
    let index = start
    try {
      for (; index < fields.length; index++) {
        const { name, type, isOptional } = fields[index]
        const item = Object.hasOwn(value, name) ? value[name] : undefined
        if (item === undefined && isOptional) {
          if (!isKeyed) this.byte(Tag.Absent)
          continue
        }
        if (isKeyed) this.key(name)
        this.#write(item, type)
        if (this.length > this.#sliceEnd) break
      }
    } catch (error) {
      throw under(fields[index].name, error)
    }
    if (index < fields.length) this.#deferFields(value, layout, index)
    else this.#entries(value, otherKeys(value, layout), mixed, 0)
  }

  #class(value: unknown, index: number, signature: ClassSignature): boolean {
    switch (signature.kind) {
      case 'date':
        return this.#date(value, index)
      case 'handle':
        return this.#handle(value, index)
      case 'enum': {
        const position = signature.cases.indexOf(value as string)
        if (position < 0) return false
        this.counted(Tag.Enum, index)
        this.word(position)
        return true
      }
      case 'data':
        if (!isObject(value)) return signature.isOpen && this.#handle(value)
        this.counted(Tag.Instance, index)
        this.#fields(value, layoutOf(signature), 0)
        return true
    }
  }

  #date(value: unknown, classIndex: number): boolean {
    if (tagOf(value) !== 'Date') return false
    const time = (value as Date).getTime()
    if (Number.isNaN(time)) throw new Mismatch('is an invalid Date')
    this.counted(Tag.Date, classIndex)
    this.double(time)
    return true
  }

  #handle(value: unknown, classIndex?: number): boolean {
    const reference = referenceOf(value)
    if (!reference) return false
    if (reference.signatures !== this.#signatures) throw new Mismatch('is an object of another PHP module')
    if (classIndex !== undefined && !reference.classes.includes(classIndex)) return false
    this.references.push(reference.checked())
    this.float(reference.id, Tag.Handle)
    return true
  }

  #lend(tag: number, loan: Loan): true {
    this.loans.push(loan)
    this.float(loan.id, tag)
    return true
  }

  /** The first member that fits is taken. */
  #union(value: unknown, members: readonly ValueType[]): boolean {
    const { length, references, loans } = this
    const [depth, sliceEnd, referenceCount, loanCount] = [this.#depth, this.#sliceEnd, references.length, loans.length]
    // What has been sealed cannot be taken back, so a value that several members may take is written in one slice.
    const isAmbiguous = typeof value === 'object' && value !== null && this.#countTakers(members) > 1
    if (isAmbiguous) this.#sliceEnd = Number.POSITIVE_INFINITY
    let first: Mismatch | undefined
    for (const member of members) {
      try {
        if (!this.#attempt(value, member)) continue
        this.#sliceEnd = sliceEnd
        return true
      } catch (error) {
        if (!(error instanceof Mismatch) || this.#depth > depthLimit) throw error
        first ??= error
        this.rewind(length)
        this.#depth = depth
        references.length = referenceCount
        loans.length = loanCount
      }
    }
    this.#sliceEnd = sliceEnd
    if (first) throw first
    return false
  }

  #countTakers(members: readonly ValueType[]): number {
    const { classes } = this.#signatures
    return members.filter((type) => (type.kind === 'class' ? classes[type.index].kind === 'data' : isContainer(type)))
      .length
  }
}
