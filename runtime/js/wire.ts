/// <reference lib="es2024.string" />
// Messages as they travel to and from PHP. runtime/extensions/native/wire.h is the other end.
//
// The two sides take turns. A call is answered by a return or a throw, and before that the other side may make calls
// of its own, so calls nest as on one stack. Numbers are little-endian; a count has four bytes, and an id is a double.
//
//   to PHP     kind, values           a call has the operation, the ids of `$this` and of what it creates, and a list
//   from PHP   kind, id, value, ids   the first id is the loan to call; the others are loans that are given back
import { Mismatch } from './mismatch.ts'
import { allocate, copyOf, readCharacters, readText, writeText } from './platform.ts'

export const Kind = { Call: 0, Return: 1, Throw: 2, /** The result does not fit its type. */ Refusal: 3 } as const

/** The operations that every program has. */
export const Builtin = { Next: -1, Release: -2 } as const

/** A value is a tag and what the comment says. */
export const Tag = {
  Null: 0,
  False: 1,
  True: 2,
  Absent: 3,
  Int: 4, // four bytes
  BigInt: 5, // eight bytes
  Float: 6, // a double
  Bytes: 7, // a count, and the bytes
  Ascii: 8, // the same, from PHP
  Text: 9, // the same, from PHP, in UTF-8
  Pieces: 10, // to PHP: a count, and Bytes values to join
  List: 11, // a count, and the values
  Map: 12, // a count that is only a hint, keys and values, and Key.End
  Instance: 13, // to PHP: a class, its parameters, assignable and locked properties, and the entries of a map
  Enum: 14, // to PHP: a class, and the position of the case
  Date: 15, // milliseconds as a double; to PHP, after a class
  Handle: 16, // an id; from PHP, then a count and the classes of the object
  Self: 17, // from PHP: the object whose method was called
  Stream: 18, // from PHP: an id
  Callback: 19, // to PHP: a loan's id, and its signature's index
  Iterator: 20, // to PHP: a loan's id
  Loan: 21, // to PHP: the id of a loan that can only be given back
} as const

/** A key is one byte. Below these, it is a slot in a table of the keys that the message has used. */
export const Key = { End: 253, /** A value follows. */ Int: 254, /** A slot and a string follow. */ New: 255 } as const

/** Left free at the start of a message, for the transport. */
export const headerSize = 4
const sizeLimit = 2 ** 30
export const depthLimit = 512

const float = new Float64Array(1)
const floatBytes = new Uint8Array(float.buffer)

/** Up to here, a loop is quicker than a call into the engine. */
const shortText = 48

export class Writer {
  bytes = allocate(256)
  length = headerSize
  /** The message so far, without `bytes`. */
  readonly parts: Uint8Array[] = []
  #partsSize = 0
  #slots: Map<string, number> | undefined

  reserve(size: number): void {
    if (this.length + size <= this.bytes.length) return
    if (this.#partsSize + this.length + size > sizeLimit) throw new RangeError('A message to PHP is limited to 1 GB')
    const larger = allocate(2 * this.length + size + 1024)
    larger.set(this.bytes.subarray(0, this.length))
    this.bytes = larger
  }

  /** Moves what is written to `parts`. */
  seal(): void {
    this.parts.push(this.bytes.subarray(0, this.length))
    this.#partsSize += this.length
    this.bytes = this.bytes.subarray(this.length)
    this.length = 0
  }

  rewind(length: number): void {
    if (length === this.length) return
    this.length = length
    this.#slots?.clear()
  }

  byte(value: number): void {
    this.reserve(1)
    this.bytes[this.length++] = value
  }

  word(value: number): void {
    this.reserve(4)
    this.#putWord(value, this.length)
    this.length += 4
  }

  counted(tag: number, count: number): void {
    this.reserve(5)
    this.bytes[this.length] = tag
    this.#putWord(count, this.length + 1)
    this.length += 5
  }

  double(value: number): void {
    this.reserve(8)
    float[0] = value
    const { bytes, length } = this
    for (let index = 0; index < 8; index++) bytes[length + index] = floatBytes[index]
    this.length += 8
  }

  float(value: number, tag: number = Tag.Float): void {
    this.byte(tag)
    this.double(value)
  }

  /** A safe integer. */
  int(value: number): void {
    if ((value | 0) === value) {
      this.counted(Tag.Int, value)
    } else {
      this.counted(Tag.BigInt, value)
      this.word(Math.floor(value / 2 ** 32))
    }
  }

  bigInt(value: bigint): void {
    this.counted(Tag.BigInt, Number(BigInt.asIntN(32, value)))
    this.word(Number(value >> 32n))
  }

  binary(value: Uint8Array): void {
    this.counted(Tag.Bytes, value.length)
    this.reserve(value.length)
    this.bytes.set(value, this.length)
    this.length += value.length
  }

  text(value: string): void {
    this.reserve(5 + 3 * value.length)
    const { bytes } = this
    const start = this.length + 5
    let size = 0
    if (value.length <= shortText) {
      for (; size < value.length; size++) {
        const code = value.charCodeAt(size)
        if (code > 0x7f) break
        bytes[start + size] = code
      }
    }
    if (size < value.length) {
      if (!value.isWellFormed()) throw new Mismatch('holds half of a surrogate pair, which UTF-8 cannot express')
      size = writeText(bytes, start, value)
    }
    this.counted(Tag.Bytes, size)
    this.length += size
  }

  key(name: string): void {
    const slots = (this.#slots ??= new Map())
    const known = slots.get(name)
    if (known !== undefined) {
      this.byte(known)
      return
    }
    if (slots.size === Key.End) slots.clear()
    this.byte(Key.New)
    this.byte(slots.size)
    slots.set(name, slots.size)
    this.text(name)
  }

  #putWord(value: number, at: number): void {
    const { bytes } = this
    bytes[at] = value
    bytes[at + 1] = value >> 8
    bytes[at + 2] = value >> 16
    bytes[at + 3] = value >> 24
  }
}

/** Short strings are cut from a window of the message. It is small, because each of them keeps it in memory. */
const windowSize = 2048

export class Reader {
  readonly bytes: Uint8Array
  position = 0
  #window = ''
  #windowStart = 0

  constructor(bytes: Uint8Array) {
    this.bytes = bytes
  }

  byte(): number {
    return this.bytes[this.position++]
  }

  word(): number {
    const { bytes, position: at } = this
    this.position += 4
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
  }

  double(): number {
    const { bytes, position } = this
    for (let index = 0; index < 8; index++) floatBytes[index] = bytes[position + index]
    this.position += 8
    return float[0]
  }

  bigInt(): bigint {
    const low = BigInt(this.word() >>> 0)
    return (BigInt(this.word()) << 32n) | low
  }

  binary(size: number): Uint8Array {
    return copyOf(this.bytes.subarray(this.position, (this.position += size)))
  }

  text(size: number): string {
    return readText(this.bytes, this.position, (this.position += size))
  }

  ascii(size: number): string {
    const start = this.position
    this.position += size
    if (this.position > this.#windowStart + this.#window.length) {
      this.#window = readCharacters(this.bytes, start, start + Math.max(size, windowSize))
      this.#windowStart = start
    }
    return this.#window.slice(start - this.#windowStart, this.position - this.#windowStart)
  }
}
