// Values as they travel to and from the child. runtime/extensions/native/exports.php is the other end.
//
//   n  t  f    null, true, false          s5;hello     a string's bytes
//   i-12;      an integer                 l2;...       a list's items
//   d........  a double, little-endian    m2;...       a map's keys and items
//   o3;...     to the child: the class at that index of the program's own table, then what to make it from
//   p2;...     from the child: an object's public properties, as for a map
//
// A message is one value, after its length in four bytes, little-endian.

export class Instance {
  readonly classIndex: number
  readonly from: Wire

  constructor(classIndex: number, from: Wire) {
    this.classIndex = classIndex
    this.from = from
  }
}

export class Properties extends Map<string, Wire> {}

/** An integer is a bigint and a float a number. A string is bytes only where it is not UTF-8. */
export type Wire = null | boolean | bigint | number | string | Uint8Array | Wire[] | Map<string, Wire> | Instance

export const headerSize = 4

export function encode(message: Wire): Buffer {
  let buffer = Buffer.allocUnsafe(256)
  let length = headerSize

  function reserve(size: number): void {
    if (length + size <= buffer.length) return
    const larger = Buffer.allocUnsafe(2 * length + size)
    buffer.copy(larger, 0, 0, length)
    buffer = larger
  }

  function mark(text: string, following = 0): void {
    reserve(text.length + following)
    for (let index = 0; index < text.length; index++) buffer[length++] = text.charCodeAt(index)
  }

  function write(value: Wire): void {
    if (typeof value === 'string') {
      const size = Buffer.byteLength(value)
      mark(`s${size};`, size)
      length += buffer.write(value, length)
    } else if (typeof value === 'bigint') {
      mark(`i${value};`)
    } else if (typeof value === 'number') {
      mark('d', 8)
      length = buffer.writeDoubleLE(value, length)
    } else if (value === null || typeof value === 'boolean') {
      mark(value === null ? 'n' : value ? 't' : 'f')
    } else if (Array.isArray(value)) {
      mark(`l${value.length};`)
      for (const item of value) write(item)
    } else if (value instanceof Map) {
      mark(`m${value.size};`)
      for (const [key, item] of value) {
        write(key)
        write(item)
      }
    } else if (value instanceof Instance) {
      mark(`o${value.classIndex};`)
      write(value.from)
    } else {
      mark(`s${value.length};`, value.length)
      buffer.set(value, length)
      length += value.length
    }
  }

  write(message)
  buffer.writeUInt32LE(length - headerSize)
  return buffer.subarray(0, length)
}

export function decode(message: Buffer): Wire {
  let position = headerSize

  function digits(): string {
    const start = position
    position = message.indexOf(';'.charCodeAt(0), start) + 1
    return message.toString('latin1', start, position - 1)
  }

  function readString(): string | Uint8Array {
    const size = Number(digits())
    const start = position
    const text = message.toString('utf8', start, (position += size))
    if (!text.includes('\ufffd')) return text
    const bytes = message.subarray(start, position)
    return bytes.equals(Buffer.from(text)) ? text : Buffer.from(bytes)
  }

  function readEntries(entries: Map<string, Wire>): Wire {
    for (let count = Number(digits()); count > 0; count--) {
      const key = read()
      if (typeof key === 'object') throw new TypeError('The result has a key that is not UTF-8 text')
      entries.set(String(key), read())
    }
    return entries
  }

  function read(): Wire {
    const tag = String.fromCharCode(message[position++])
    switch (tag) {
      case 's':
        return readString()
      case 'i':
        return BigInt(digits())
      case 'd':
        return message.readDoubleLE((position += 8) - 8)
      case 'l':
        return Array.from({ length: Number(digits()) }, read)
      case 'm':
        return readEntries(new Map())
      case 'p':
        return readEntries(new Properties())
      default:
        return tag === 'n' ? null : tag === 't'
    }
  }

  return read()
}
