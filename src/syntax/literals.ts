// The values of number and string literals.

import type { FloatLiteral, IntLiteral, Located, StringLiteral } from './ast.ts'
import type { Cursor } from './cursor.ts'
import type { Token } from './tokens.ts'

const largestInt = 2n ** 63n - 1n

export function parseNumber(cursor: Cursor): IntLiteral | FloatLiteral {
  const token = cursor.next()
  let text = cursor.text(token).replaceAll('_', '')
  if (token.type !== 'integer') return cursor.finish(token, { kind: 'Float', value: Number(text) })
  if (/^0\d/.test(text)) {
    if (/[89]/.test(text)) {
      const help = 'A number that starts with 0 is octal. Drop the zero, or use only the digits 0 to 7.'
      cursor.report('Parse error', 'invalid-literal', token, 'Invalid numeric literal', help)
    } else text = `0o${text}`
  }
  const value = BigInt(text)
  if (value <= largestInt) return cursor.finish(token, { kind: 'Int', value })
  return cursor.finish(token, { kind: 'Float', value: overflowedValue(text) })
}

/** PHP rounds after every digit of a binary, octal or hexadecimal integer that is too large. */
function overflowedValue(text: string): number {
  const radix = { b: 2, o: 8, x: 16 }[(text[1] as string).toLowerCase()]
  if (!radix) return Number(text)
  // Below 16 it adds each digit's character code and then subtracts that of 0, and so rounds twice.
  const bias = radix < 16 ? 48 : 0
  return [...text.slice(2)].reduce((value, digit) => value * radix + (Number.parseInt(digit, radix) + bias) - bias, 0)
}

/** The key in `"$array[12]"`: an integer only if it is written as PHP would print it. */
export function parseBareNumber(cursor: Cursor): IntLiteral | StringLiteral {
  const first = cursor.token
  const sign = cursor.accept('-') ? '-' : ''
  const digits = cursor.text(cursor.expect('number'))
  const text = sign + digits
  if (/^(?:0|-?[1-9]\d*)$/.test(text) && BigInt(digits) <= largestInt) {
    return cursor.finish(first, { kind: 'Int', value: BigInt(text) })
  }
  return cursor.finish(first, { kind: 'String', value: text })
}

export function parseQuotedString(cursor: Cursor): StringLiteral {
  const token = cursor.next()
  const { text } = cursor.file
  const quote = text[token.end - 1] as string
  let value = text.slice(text[token.start] === quote ? token.start + 1 : token.start + 2, token.end - 1)
  if (quote === '"') value = decodeEscapes(cursor, token, value, quote)
  else if (value.includes('\\')) value = value.replace(/\\([\\'])/g, '$1')
  return cursor.finish(token, { kind: 'String', value })
}

const simpleEscapes: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  e: '\x1b',
  f: '\f',
  '\\': '\\',
  $: '$',
}

const escapePattern = /\\([0-7]{1,3}|[xX][\da-fA-F]{1,2}|u\{[\da-fA-F]*\}?|[\s\S])/g

/** The token, with the line that `offset` into its `content` is on. */
function lineWithin(token: Token, content: string, offset: number): Located {
  return { ...token, line: token.line + (content.slice(0, offset).match(/\n|\r\n?/g)?.length ?? 0) }
}

/** `quote` is the delimiter, which a backslash also escapes; a heredoc has none. */
export function decodeEscapes(cursor: Cursor, token: Token, content: string, quote: string): string {
  if (!content.includes('\\')) return content
  return content.replace(escapePattern, (whole: string, sequence: string, offset: number) => {
    const first = sequence[0] as string
    if (first >= '0' && first <= '7') {
      const byte = Number.parseInt(sequence, 8)
      if (byte > 255) {
        const message = `Octal escape sequence overflow ${whole} is greater than \\377`
        cursor.report(
          'Warning',
          'invalid-literal',
          lineWithin(token, content, offset),
          message,
          'A byte ends at \\377.',
        )
      }
      return String.fromCharCode(byte & 255)
    }
    if (sequence.length === 1) return first === quote ? quote : (simpleEscapes[first] ?? whole)
    if (first !== 'u') return String.fromCharCode(Number.parseInt(sequence.slice(1), 16))
    const codePoint = sequence.endsWith('}') ? Number.parseInt(sequence.slice(2), 16) : Number.NaN
    if (codePoint <= 0x10ffff) return encodeCodePoint(codePoint)
    const message = `Invalid UTF-8 codepoint escape sequence${Number.isNaN(codePoint) ? '' : ': Codepoint too large'}`
    const help = 'Write a hexadecimal code point, from \\u{0} to \\u{10FFFF}.'
    cursor.report('Parse error', 'invalid-literal', lineWithin(token, content, offset), message, help)
    return ''
  })
}

/** UTF-8, except that PHP also encodes surrogates, which Buffer would replace. */
function encodeCodePoint(codePoint: number): string {
  if (codePoint < 0xd800 || codePoint > 0xdfff) return Buffer.from(String.fromCodePoint(codePoint)).toString('latin1')
  return String.fromCharCode(0xed, 0x80 | ((codePoint >> 6) & 63), 0x80 | (codePoint & 63))
}

export function reportIndentation(cursor: Cursor, at: Located, fault: 'mixed' | number): void {
  const message =
    fault === 'mixed'
      ? 'Invalid indentation - tabs and spaces cannot be mixed'
      : `Invalid body indentation level (expecting an indentation level of at least ${fault})`
  const help = 'Start every line of the heredoc with the same white space as its closing label.'
  cursor.report('Parse error', 'invalid-literal', at, message, help)
}

/** A run of a heredoc's text without the closing label's indentation, nor the line break before that label. */
export function dedent(cursor: Cursor, token: Token, indentation: string, isFirst: boolean, isLast: boolean): string {
  const content = isLast ? cursor.text(token).replace(/\r?\n$|\r$/, '') : cursor.text(token)
  if (!indentation) return content
  const lineStarts = new RegExp(`(?<=${isFirst ? '^|' : ''}\\n|\\r(?!\\n))[ \\t]{0,${indentation.length}}`, 'g')
  let reported = false
  return content.replace(lineStarts, (found: string, offset: number) => {
    const next = content[offset + found.length]
    const isBlank = next === undefined ? isLast : next === '\n' || next === '\r'
    const mixed = !indentation.startsWith(found)
    if (!reported && (mixed || (found.length < indentation.length && !isBlank))) {
      reportIndentation(cursor, lineWithin(token, content, offset), mixed ? 'mixed' : indentation.length)
      reported = true
    }
    return ''
  })
}
