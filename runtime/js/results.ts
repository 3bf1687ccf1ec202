// Reads a message from PHP, which has checked the value against its type and given it its form.
//
// A large value is read in slices, as arguments.ts writes one. A container joins its parent before it is filled.
import { Key, Reader, Tag } from './wire.ts'

/** Makes what stands in JavaScript for things that stay in PHP. */
export interface Proxies {
  object(id: number, classes: readonly number[]): unknown
  stream(id: number): unknown
  readonly self: unknown
}

type Container = Record<string | number, unknown>

const sliceSize = 1 << 20

export class Decoder extends Reader {
  readonly kind: number
  readonly loanId: number
  readonly #proxies: Proxies
  readonly #keys: string[] = []
  readonly #root: unknown[] = []
  #remainders: (() => void)[]
  #sliceEnd = 0
  /** A long string that has been read in slices, until its container takes it. */
  #longText: string | undefined

  constructor(message: Uint8Array, proxies: Proxies) {
    super(message)
    this.#proxies = proxies
    this.kind = this.byte()
    this.loanId = this.double()
    this.#remainders = [() => this.#items(this.#root, 1)]
  }

  get isDone(): boolean {
    return this.#remainders.length === 0
  }

  get value(): unknown {
    return this.#root[0]
  }

  /** The loans that PHP has given back, which follow the value. */
  get returnedIds(): number[] {
    const ids: number[] = []
    while (this.position < this.bytes.length) ids.push(this.double())
    return ids
  }

  nextSlice(): void {
    const waiting = this.#remainders
    this.#remainders = []
    this.#sliceEnd = this.position + sliceSize
    while (this.isDone && waiting.length > 0) waiting.shift()!()
    this.#remainders.push(...waiting)
  }

  finish(): this {
    while (!this.isDone) this.nextSlice()
    return this
  }

  #read(): unknown {
    const tag = this.byte()
    switch (tag) {
      case Tag.Int:
        return this.word()
      case Tag.Ascii:
      case Tag.Text: {
        const size = this.word()
        if (size > sliceSize) return this.#pieces('', this.position + size)
        return tag === Tag.Ascii ? this.ascii(size) : this.text(size)
      }
      case Tag.Float:
        return this.double()
      case Tag.Map:
        this.word()
        return this.#entries({})
      case Tag.List:
        return this.#items([], this.word())
      case Tag.Null:
        return null
      case Tag.True:
      case Tag.False:
        return tag === Tag.True
      case Tag.BigInt:
        return this.bigInt()
      case Tag.Bytes:
        return this.binary(this.word())
      case Tag.Date:
        return new Date(this.double())
      case Tag.Handle:
        return this.#proxies.object(this.double(), this.#classes())
      case Tag.Self:
        return this.#proxies.self
      case Tag.Stream:
        return this.#proxies.stream(this.double())
    }
  }

  #classes(): number[] {
    const classes: number[] = []
    for (let count = this.word(); count > 0; count--) classes.push(this.word())
    return classes
  }

  #pieces(before: string, end: number): void {
    let cut = Math.min(end, this.position + sliceSize)
    while (cut < end && (this.bytes[cut] & 0xc0) === 0x80) cut++
    const text = before + this.text(cut - this.position)
    if (cut < end) this.#remainders.push(() => this.#pieces(text, end))
    else this.#longText = text
  }

  #items(items: unknown[], count: number): unknown[] {
    while (items.length < count) {
      items.push(this.#read())
      if (this.position < this.#sliceEnd) continue
      this.#defer(items, items.length - 1, count)
      break
    }
    return items
  }

  #entries(entries: Container): Container {
    for (let slot = this.byte(); slot !== Key.End; slot = this.byte()) {
      const key = slot < Key.End ? this.#keys[slot] : this.#newKey(slot)
      // Once it is an own property, assigning it does not set the prototype.
      if (key === '__proto__') defineProperty(entries, key, null)
      entries[key] = this.#read()
      if (this.position < this.#sliceEnd) continue
      this.#defer(entries, key, 0)
      break
    }
    return entries
  }

  #newKey(marker: number): string {
    if (marker === Key.Int) return this.#read() as string
    const slot = this.byte()
    return (this.#keys[slot] = this.text(this.word()))
  }

  #defer(container: Container | unknown[], lastKey: string | number, count: number): void {
    this.#remainders.push(() => {
      if (this.#longText !== undefined) (container as Container)[lastKey] = this.#longText
      this.#longText = undefined
      if (Array.isArray(container)) this.#items(container, count)
      else this.#entries(container)
    })
  }
}

/** As an assignment does, whatever the prototype has under that key. */
export function defineProperty(target: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true })
}
