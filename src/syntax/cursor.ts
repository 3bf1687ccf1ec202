// The parser's position in the tokens, and how it fails.
//
// A syntax error is recorded with PHP's text and then thrown, to the nearest list of statements or
// members, which skips past it. PHP's "expecting ..." comes from its LALR tables, so each caller
// says what PHP would list there, often nothing.

import { type Diagnostic, isError, type PhpLevel, spanOf } from '../diagnostics/diagnostic.ts'
import type { Located } from './ast.ts'
import { tokenize } from './lexer.ts'
import type { SourceFile } from './source.ts'
import { describeExpected, describeUnexpected, type Token, type TokenType } from './tokens.ts'

/** Thrown once the diagnostic has been recorded. */
class SyntaxFailure {}

/** Every later phase recurses over the tree, so its depth is bounded here. A link of a chain costs 1. */
const maximumDepth = 1500
export const nestingCost = 3

const closers: Partial<Record<TokenType, string>> = { '(': ')', '[': ']', '#[': ']', '{': '}', '{$': '}', '${': '}' }
const openerOf: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{' }

const colon: readonly TokenType[] = [':']

/** After an error these are most likely what is left of a construct whose start was skipped. */
const leftovers = /^(?:end|else|case$|default$|catch$|finally$|[)\]}]$)/

export class Cursor {
  readonly file: SourceFile
  readonly tokens: readonly Token[]
  readonly diagnostics: Diagnostic[]
  index = 0
  token: Token
  previous: Token
  depth = 0
  /** Whether the innermost function has a `yield` so far. */
  sawYield = false
  /** The index of the last keyword that started an argument, and so might have been its name. */
  possibleArgumentName = -2
  /** The runtime alone may declare the functions whose names are keywords. */
  isBuiltin = false
  #docComment: string | null
  #failed = false

  constructor(file: SourceFile) {
    const { tokens, diagnostics } = tokenize(file)
    this.file = file
    this.tokens = tokens
    this.diagnostics = diagnostics
    this.token = this.previous = tokens[0] as Token
    this.#docComment = this.token.docComment
  }

  at(type: TokenType): boolean {
    return this.token.type === type
  }

  peek(distance = 1): TokenType {
    return this.tokens[this.index + distance]?.type ?? 'end of file'
  }

  next(): Token {
    const token = this.token
    this.previous = token
    if (this.index + 1 < this.tokens.length) this.token = this.tokens[++this.index] as Token
    if (token.type === '}') this.#docComment = null
    if (this.token.docComment !== null) this.#docComment = this.token.docComment
    return token
  }

  accept(type: TokenType): boolean {
    if (this.token.type !== type) return false
    this.next()
    return true
  }

  /** On failure, names `expected`, or else the type itself. */
  expect(type: TokenType, expected?: readonly TokenType[]): Token {
    return this.token.type === type ? this.next() : this.unexpected(expected ?? [type])
  }

  text(token: Token): string {
    return this.file.text.slice(token.start, token.end)
  }

  /** The name in the next token, without its `$`. */
  variableName(): string {
    const token = this.expect('variable')
    return this.file.text.slice(token.start + 1, token.end)
  }

  identifier(): string {
    return this.text(this.expect('identifier'))
  }

  commaList<Item>(parseItem: (cursor: Cursor) => Item): Item[] {
    const items = [parseItem(this)]
    while (this.accept(',')) items.push(parseItem(this))
    return items
  }

  /** A list that may be empty or end in a comma. It stops at the first token that starts no item. */
  openList<Item>(startsItem: (type: TokenType) => boolean, parseItem: (cursor: Cursor) => Item): Item[] {
    const items: Item[] = []
    while (startsItem(this.token.type)) {
      items.push(parseItem(this))
      if (!this.accept(',')) break
    }
    return items
  }

  /** As in PHP, a doc comment waits for the next declaration, until a `}`. */
  takeDocComment(): string | null {
    const comment = this.#docComment
    this.#docComment = null
    return comment
  }

  /** Gives a node the span from `first` to the last token read. */
  finish<const Kind extends string, Fields extends { kind: Kind }>(
    first: Located,
    fields: Fields,
    line = first.line,
  ): Fields & Located {
    const node = fields as Fields & Located
    node.start = first.start
    node.end = this.previous.end
    node.line = line
    return node
  }

  descend(cost: number): void {
    this.depth += cost
    if (this.depth <= maximumDepth) return
    this.diagnostics.push({
      code: 'nesting-too-deep',
      severity: 'error',
      at: spanOf(this.file, this.token),
      message: 'This code is nested too deeply to compile',
      help: 'Split it up, with variables or functions.',
    })
    this.#failed = true
    this.skipTo(this.tokens.length - 1)
    throw new SyntaxFailure()
  }

  skipTo(index: number): void {
    this.index = index
    this.token = this.tokens[index] as Token
  }

  /** Records something PHP raises, and carries on. */
  report(phpLevel: PhpLevel, code: string, at: Located, message: string, help: string): void {
    const severity = phpLevel === 'Parse error' || phpLevel === 'Fatal error' ? 'error' : 'warning'
    this.diagnostics.push({ code, severity, phpLevel, at: spanOf(this.file, at), message, help })
  }

  unexpected(expected: readonly TokenType[] = []): never {
    const { token } = this
    const cutShort = this.at('end of file') && this.diagnostics.some(isError)
    if (!cutShort && !(this.#failed && leftovers.test(token.type))) {
      const found = describeUnexpected(token.type, this.text(token))
      const choices = (this.index === this.possibleArgumentName + 1 ? colon : expected)
        .map(describeExpected)
        .join(' or ')
      const message = `syntax error, unexpected ${found}${choices && `, expecting ${choices}`}`
      // PHP has counted the lines of a token by the time it rejects it, except those of a closing tag.
      const line = token.type === ';' ? token.line : this.file.lineAt(token.end)
      const unbalanced = this.#failed ? undefined : this.bracketError()
      const help = unbalanced ? 'Give every opening bracket its closing one.' : this.syntaxHelp()
      this.report('Parse error', 'syntax-error', { ...token, line }, unbalanced ?? message, help)
    }
    this.#failed = true
    throw new SyntaxFailure()
  }

  private syntaxHelp(): string {
    return this.token.line > this.previous.line && !/^[;{},]$/.test(this.previous.type)
      ? `Is a ";" or a "," missing at the end of line ${this.file.lineAt(this.previous.end)}?`
      : 'Look for a missing or extra symbol just before this point.'
  }

  /** PHP's complaint if the current token leaves the brackets before it unbalanced. */
  private bracketError(): string | undefined {
    const { type, line } = this.token
    if (type !== 'end of file' && !openerOf[type]) return undefined
    const open: Token[] = []
    for (const token of this.tokens.slice(0, this.index)) {
      if (closers[token.type]) open.push(token)
      else if (openerOf[token.type]) open.pop()
    }
    const innermost = open.at(-1)
    if (!innermost) return type === 'end of file' ? undefined : `Unmatched '${type}'`
    const closer = closers[innermost.type] as string
    if (closer === type) return undefined
    const where = innermost.line === line ? '' : ` on line ${innermost.line}`
    return `Unclosed '${openerOf[closer]}'${where}${type === 'end of file' ? '' : ` does not match '${type}'`}`
  }

  /** Parses one statement or member; after a syntax error, skips the rest of it. */
  recovering(parseItem: () => void): void {
    const { index, depth } = this
    try {
      parseItem()
    } catch (error) {
      if (!(error instanceof SyntaxFailure)) throw error
      this.depth = depth
      this.skipTo(this.resumptionPoint(index))
    }
  }

  private resumptionPoint(itemStart: number): number {
    const last = this.tokens.length - 1
    if (this.index === last) return last
    let braces = 0
    let inForHeader = false
    for (let index = itemStart; index < last; index++) {
      const { type } = this.tokens[index] as Token
      if (type === 'for') inForHeader = true
      if (closers[type] === '}') {
        braces++
        inForHeader = false
      } else if (type === '}' && --braces < 0) return Math.max(index, itemStart + 1)
      if (index < this.index || braces > 0) continue
      if (type === ';' && !inForHeader) return index + 1
      const continues = /^(?:else|elseif|catch|finally|string content|heredoc end|[^\w#@]+)$/
      if (type === '}' && !continues.test((this.tokens[index + 1] as Token).type)) return index + 1
    }
    return last
  }
}
