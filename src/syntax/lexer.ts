// Splits a file into tokens, dropping white space and comments.
//
// PHP's lexical grammar has modes: text outside the tags, code, and the inside of a string, which can
// hold code again. Each `{` saves the current mode and its `}` restores it. The lexer only finds where
// tokens end; literals are decoded by the parser.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { CastType } from './ast.ts'
import type { SourceFile } from './source.ts'
import { keywords, symbols, type Token, type TokenType } from './tokens.ts'

type Mode =
  | { readonly kind: 'html' | 'code' }
  | { readonly kind: 'quoted'; readonly quote: '"' | '`' }
  | { readonly kind: 'heredoc'; readonly label: string; readonly interpolates: boolean }

const htmlMode: Mode = { kind: 'html' }
const codeMode: Mode = { kind: 'code' }

const label = '[a-zA-Z_\\x80-\\xff][\\w\\x80-\\xff]*'
const gap = '(?:[ \\t\\r\\n]|/\\*(?:[^*]|\\*(?!/))*\\*/|(?://|#(?!\\[))[^\\r\\n]*[\\r\\n])+'
const digits = '\\d+(?:_\\d+)*'
const prefixedInteger = '0x[\\da-f]+(?:_[\\da-f]+)*|0b[01]+(?:_[01]+)*|0o[0-7]+(?:_[0-7]+)*'
const exponent = `e[+-]?${digits}`

const patterns = {
  shebang: /#![^\n]*\n/y,
  openTag: /<\?(?:=|php(?:[ \t\n]|\r\n?|$))?/gi,
  closeTag: /\?>(?:\n|\r\n?)?/y,
  lineCommentEnd: /[\r\n]|\?>|$/g,
  float: new RegExp(`(?:${digits}\\.(?:${digits})?|\\.${digits})(?:${exponent})?|${digits}${exponent}`, 'iy'),
  integer: new RegExp(`${prefixedInteger}|${digits}`, 'iy'),
  cast: /\([ \t]*(int|integer|float|double|real|string|binary|array|object|bool|boolean|unset|void)[ \t]*\)/iy,
  heredocStart: new RegExp(`[bB]?<<<[ \\t]*(["']?)(${label})\\1(?:\\n|\\r\\n?)`, 'y'),
  afterEnum: new RegExp(`${gap}(?!extends|implements)[a-z_\\x80-\\xff]`, 'iy'),
  afterYield: new RegExp(`${gap}from(?![\\w\\x80-\\xff])`, 'iy'),
  setVisibility: /\(set\)/iy,
  variableName: new RegExp(`${label}(?=[[}])`, 'y'),
  propertyArrow: /\??->(?=[a-zA-Z_\x80-\xff])/y,
  indentation: /[ \t]*/y,
}

const castAliases: Readonly<Record<string, CastType>> = {
  integer: 'int',
  double: 'float',
  real: 'float',
  binary: 'string',
  boolean: 'bool',
}

const symbolsByFirstByte = Array.from({ length: 256 }, (_, byte) =>
  symbols.filter((symbol) => symbol.charCodeAt(0) === byte),
)

const byteOf = (character: string): number => character.charCodeAt(0)
const backslash = byteOf('\\')
const dollar = byteOf('$')
const openBrace = byteOf('{')
const isDigit = (byte: number): boolean => byte >= 48 && byte <= 57
const isLabelStart = (byte: number): boolean => ((byte | 32) >= 97 && (byte | 32) <= 122) || byte === 95 || byte >= 128
const isLabelPart = (byte: number): boolean => isLabelStart(byte) || isDigit(byte)
const isLineBreak = (byte: number): boolean => byte === 10 || byte === 13
const isSpace = (byte: number): boolean => byte === 32 || byte === 9 || isLineBreak(byte)

class Lexer {
  readonly tokens: Token[] = []
  readonly diagnostics: Diagnostic[] = []
  private readonly file: SourceFile
  private readonly text: string
  private readonly lineStarts: readonly number[]
  private readonly savedModes: Mode[] = []
  private mode: Mode = htmlMode
  private offset = 0
  private line = 1
  private docComment: string | null = null
  private previous: TokenType = ';'
  /** What follows `__halt_compiler();` is data. */
  private tokenLimit = Number.POSITIVE_INFINITY

  constructor(file: SourceFile) {
    this.file = file
    this.text = file.text
    this.lineStarts = file.lineStarts
  }

  run(): void {
    this.offset = Math.max(0, this.matchEnd(patterns.shebang, 0))
    while (this.offset < this.text.length && this.tokens.length < this.tokenLimit) {
      const mode = this.mode
      if (mode.kind === 'quoted') this.quotedPart(mode.quote)
      else if (mode.kind === 'heredoc') this.heredocPart(mode.label, mode.interpolates)
      else if (mode.kind === 'code') this.code()
      else this.html()
    }
    this.emit('end of file', this.offset)
  }

  private emit(type: TokenType, end: number): void {
    const { offset, lineStarts } = this
    while (this.line < lineStarts.length && (lineStarts[this.line] as number) <= offset) this.line++
    this.tokens.push({ type, start: offset, end, line: this.line, docComment: this.docComment })
    this.docComment = null
    this.previous = type
    this.offset = end
  }

  /** Where a match of the pattern at `offset` ends, or -1. */
  private matchEnd(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset
    return pattern.test(this.text) ? pattern.lastIndex : -1
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset
    return pattern.exec(this.text)
  }

  private emitMatch(type: TokenType, pattern: RegExp): boolean {
    const end = this.matchEnd(pattern, this.offset)
    if (end >= 0) this.emit(type, end)
    return end >= 0
  }

  private report(end: number, diagnostic: Omit<Diagnostic, 'at'>): void {
    const { file, offset } = this
    this.diagnostics.push({ ...diagnostic, at: { file, start: offset, end, line: file.lineAt(offset) } })
  }

  private labelEnd(start: number): number {
    let end = start
    while (isLabelPart(this.text.charCodeAt(end))) end++
    return end
  }

  private html(): void {
    const tag = this.match(patterns.openTag)
    const end = tag?.index ?? this.text.length
    if (end > this.offset) this.emit('T_INLINE_HTML', end)
    if (!tag) return
    if (tag[0] === '<?=') this.emit('echo', end + 3)
    else this.offset = end + tag[0].length
    this.mode = codeMode
  }

  private code(): void {
    const { text } = this
    let offset = this.offset
    while (isSpace(text.charCodeAt(offset))) offset++
    this.offset = offset
    if (offset === text.length) return
    const byte = text.charCodeAt(offset)
    if (isLabelStart(byte)) this.word()
    else if (byte === dollar && isLabelStart(text.charCodeAt(offset + 1))) this.variable()
    else if (isDigit(byte)) this.number()
    else if (!this.compound(text[offset] as string, text[offset + 1])) this.symbol()
  }

  /** Handles what starts like a symbol but is more than one. */
  private compound(first: string, second: string | undefined): boolean {
    switch (first) {
      case '(':
        return this.cast()
      case "'":
      case '"':
        this.string(this.offset)
        return true
      case '`':
        this.emit('`', this.offset + 1)
        this.mode = { kind: 'quoted', quote: '`' }
        return true
      case '/':
        if (second === '*') this.blockComment()
        else if (second === '/') this.lineComment()
        return second === '*' || second === '/'
      case '#':
        if (second === '[' && this.previous !== '->' && this.previous !== '?->') return false
        this.lineComment()
        return true
      case '.':
        return this.emitMatch('floating-point number', patterns.float)
      case '<':
        if (second !== '>') return second === '<' && this.heredocStart()
        this.emit('!=', this.offset + 2)
        return true
      case '?':
        if (!this.emitMatch(';', patterns.closeTag)) return false
        this.mode = htmlMode
        return true
      case '\\': {
        const end = this.namespacedEnd(this.offset)
        if (end === this.offset) return false
        this.emit('fully qualified name', end)
        return true
      }
      case '{':
        this.savedModes.push(codeMode)
        return false
      case '}':
        this.mode = this.savedModes.pop() ?? codeMode
        return false
      default:
        return false
    }
  }

  private symbol(): void {
    const { text, offset } = this
    for (const symbol of symbolsByFirstByte[text.charCodeAt(offset)] ?? []) {
      if (symbol.length > 1 && !text.startsWith(symbol, offset)) continue
      this.emit(symbol, offset + symbol.length)
      return
    }
    this.emit('character', offset + 1)
  }

  private variable(): void {
    this.emit('variable', this.labelEnd(this.offset + 1))
  }

  private number(): void {
    if (!this.emitMatch('floating-point number', patterns.float)) this.emitMatch('integer', patterns.integer)
  }

  private namespacedEnd(start: number): number {
    let end = start
    while (this.text.charCodeAt(end) === backslash && isLabelStart(this.text.charCodeAt(end + 1))) {
      end = this.labelEnd(end + 1)
    }
    return end
  }

  private word(): void {
    const end = this.labelEnd(this.offset)
    if (this.previous === '->' || this.previous === '?->') {
      this.emit('identifier', end)
      return
    }
    const word = this.text.slice(this.offset, end).toLowerCase()
    const nameEnd = this.namespacedEnd(end)
    const next = this.text[end]
    if (nameEnd > end) this.emit(word === 'namespace' ? 'namespace-relative name' : 'namespaced name', nameEnd)
    else if (word === 'b' && (next === '"' || next === "'")) this.string(end)
    else if (word !== 'b' || !this.heredocStart()) this.keyword(keywords.get(word) ?? 'identifier', end)
  }

  private keyword(type: TokenType, end: number): void {
    if (type === 'public' || type === 'protected' || type === 'private') {
      const longer = this.matchEnd(patterns.setVisibility, end)
      this.emit(longer < 0 ? type : `${type}(set)`, Math.max(end, longer))
    } else if (type === 'yield') {
      const longer = this.matchEnd(patterns.afterYield, end)
      this.emit(longer < 0 ? type : 'yield from', Math.max(end, longer))
    } else {
      this.emit(type === 'enum' && this.matchEnd(patterns.afterEnum, end) < 0 ? 'identifier' : type, end)
      if (type === '__halt_compiler') this.tokenLimit = this.tokens.length + 3
    }
  }

  private cast(): boolean {
    const match = this.match(patterns.cast)
    if (!match) return false
    const written = (match[1] as string).toLowerCase()
    const type = castAliases[written] ?? (written as CastType)
    const end = this.offset + match[0].length
    const help = `Write (${type}).`
    if (written === 'real') {
      const message = 'The (real) cast has been removed, use (float) instead'
      this.report(end, { code: 'syntax-error', severity: 'error', phpLevel: 'Parse error', message, help })
    } else if (written !== type) {
      const message = `Non-canonical cast (${written}) is deprecated, use the (${type}) cast instead`
      this.report(end, { code: 'deprecated-syntax', severity: 'warning', phpLevel: 'Deprecated', message, help })
    }
    this.emit(`(${type})`, end)
    return true
  }

  private lineComment(): void {
    this.offset = this.match(patterns.lineCommentEnd)?.index ?? this.text.length
  }

  private blockComment(): void {
    const { text, offset } = this
    const close = text.indexOf('*/', offset + 2)
    if (close < 0) {
      this.report(offset + 2, {
        code: 'syntax-error',
        severity: 'error',
        phpLevel: 'Parse error',
        message: `Unterminated comment starting line ${this.file.lineAt(offset)}`,
        help: 'Close the comment with */.',
      })
    }
    this.offset = close < 0 ? text.length : close + 2
    if (text[offset + 2] === '*' && isSpace(text.charCodeAt(offset + 3)))
      this.docComment = text.slice(offset, this.offset)
  }

  private string(quoteOffset: number): void {
    const quote = this.text[quoteOffset] as string
    const end = this.contentEnd(quoteOffset + 1, byteOf(quote), quote === '"')
    if (this.text[end] === quote) this.emit('quoted string', end + 1)
    else if (quote === "'") this.emit('string content', end)
    else {
      this.emit('"', quoteOffset + 1)
      this.mode = { kind: 'quoted', quote: '"' }
    }
  }

  private interpolatesAt(offset: number): boolean {
    const byte = this.text.charCodeAt(offset)
    if (byte !== dollar && byte !== openBrace) return false
    const next = this.text.charCodeAt(offset + 1)
    return byte === dollar ? next === openBrace || isLabelStart(next) : next === dollar
  }

  private contentEnd(start: number, quote: number, interpolates: boolean): number {
    const { text } = this
    for (let offset = start; offset < text.length; offset++) {
      const byte = text.charCodeAt(offset)
      if (byte === backslash) offset++
      else if (byte === quote || (interpolates && this.interpolatesAt(offset))) return offset
    }
    return text.length
  }

  private quotedPart(quote: '"' | '`'): void {
    if (this.text[this.offset] === quote) {
      this.emit(quote, this.offset + 1)
      this.mode = codeMode
    } else if (this.interpolatesAt(this.offset)) this.interpolation()
    else this.emit('string content', this.contentEnd(this.offset, byteOf(quote), true))
  }

  private interpolation(): void {
    const { text, offset } = this
    if (text[offset] === '$' && text[offset + 1] !== '{') {
      this.variable()
      if (text[this.offset] === '[') this.interpolatedIndex()
      else if (this.emitMatch(text[this.offset] === '?' ? '?->' : '->', patterns.propertyArrow)) this.word()
      return
    }
    this.savedModes.push(this.mode)
    this.mode = codeMode
    if (text[offset] === '{') this.emit('{$', offset + 1)
    else {
      this.emit('${', offset + 2)
      this.emitMatch('variable name', patterns.variableName)
    }
  }

  /** The `[key]` of `"$array[key]"`, where a key is one bare word, number or variable. */
  private interpolatedIndex(): void {
    const { text } = this
    while (this.offset < text.length && this.previous !== ']') {
      const { offset } = this
      const byte = text.charCodeAt(offset)
      const symbol = symbolsByFirstByte[byte]?.at(-1)
      if (isDigit(byte)) this.emitMatch('number', patterns.integer)
      else if (isLabelStart(byte)) this.emit('identifier', this.labelEnd(offset))
      else if (byte === dollar && isLabelStart(text.charCodeAt(offset + 1))) this.variable()
      else if (isSpace(byte) || "\\'#".includes(text[offset] as string)) {
        this.emit('string content', offset)
        return
      } else this.emit(symbol ?? 'character', offset + 1)
    }
  }

  private heredocStart(): boolean {
    const match = this.match(patterns.heredocStart)
    if (!match) return false
    this.emit('heredoc start', this.offset + match[0].length)
    this.mode = { kind: 'heredoc', label: match[2] as string, interpolates: match[1] !== "'" }
    return true
  }

  /** Where the closing label ends, if one is on the line that starts at `offset`; otherwise -1. */
  private closingLabelEnd(offset: number, closing: string): number {
    if (!isLineBreak(this.text.charCodeAt(offset - 1))) return -1
    const start = this.matchEnd(patterns.indentation, offset)
    const end = start + closing.length
    const closes = this.text.startsWith(closing, start) && end < this.text.length
    return closes && !isLabelPart(this.text.charCodeAt(end)) ? end : -1
  }

  private heredocPart(closing: string, interpolates: boolean): void {
    const { text } = this
    let end = this.offset
    while (end < text.length && this.closingLabelEnd(end, closing) < 0) {
      if (interpolates && this.interpolatesAt(end)) break
      const escapes = interpolates && text.charCodeAt(end) === backslash && !isLineBreak(text.charCodeAt(end + 1))
      end += escapes ? 2 : 1
    }
    if (end > this.offset) this.emit('string content', Math.min(end, text.length))
    else if (this.interpolatesAt(end)) this.interpolation()
    else {
      this.emit('heredoc end', this.closingLabelEnd(end, closing))
      this.mode = codeMode
    }
  }
}

/** The last token is always 'end of file'. */
export function tokenize(file: SourceFile): { tokens: Token[]; diagnostics: Diagnostic[] } {
  const lexer = new Lexer(file)
  lexer.run()
  return { tokens: lexer.tokens, diagnostics: lexer.diagnostics }
}
