// A source file is bytes. Its text, and every PHP string or name taken from it, is a JavaScript
// string with one character per byte (latin1), so offsets are byte offsets and no encoding is assumed.

import { readFileSync } from 'node:fs'

const lineFeed = 10
const carriageReturn = 13

export class SourceFile {
  /** An ordinary JavaScript string, as the file system takes it. */
  readonly path: string
  readonly text: string
  #lineStarts: number[] | undefined

  constructor(path: string, text: string) {
    this.path = path
    this.text = text
  }

  static read(path: string): SourceFile {
    return new SourceFile(path, readFileSync(path, 'latin1'))
  }

  /** The offset at which each line starts. As in PHP, LF, CRLF and a lone CR all end a line. */
  get lineStarts(): readonly number[] {
    this.#lineStarts ??= findLineStarts(this.text)
    return this.#lineStarts
  }

  /** Counted from 1. */
  lineAt(offset: number): number {
    const starts = this.lineStarts
    let low = 0
    let high = starts.length
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if ((starts[middle] as number) <= offset) low = middle
      else high = middle
    }
    return low + 1
  }

  /** Counted from 1, in bytes. */
  columnAt(offset: number): number {
    return offset - this.lineStart(this.lineAt(offset)) + 1
  }

  lineStart(line: number): number {
    return this.lineStarts[line - 1] ?? this.text.length
  }

  /** The line's bytes, without its ending. */
  lineText(line: number): string {
    return this.text.slice(this.lineStart(line), this.lineStart(line + 1)).replace(/\r?\n$|\r$/, '')
  }
}

function findLineStarts(text: string): number[] {
  const starts = [0]
  for (let offset = 0; offset < text.length; offset++) {
    const byte = text.charCodeAt(offset)
    if (byte === lineFeed || (byte === carriageReturn && text.charCodeAt(offset + 1) !== lineFeed)) {
      starts.push(offset + 1)
    }
  }
  return starts
}

/** The UTF-8 bytes of a JavaScript string, such as a path, as a byte string. */
export const toBytes = (text: string): string => Buffer.from(text, 'utf8').toString('latin1')

/** A byte string read as UTF-8. */
export const fromBytes = (bytes: string): string => Buffer.from(bytes, 'latin1').toString('utf8')

const nonAscii = /[\x80-\xff]/

/** PHP's case folding of names. `toLowerCase` alone would also change the bytes above 127. */
export const lowerCase = (bytes: string): string =>
  nonAscii.test(bytes) ? bytes.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : bytes.toLowerCase()
