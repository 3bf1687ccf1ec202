// What the compiler tells its user: where, what is wrong, and what to do next.

import type { SourceFile } from '../syntax/source.ts'

export interface Span {
  readonly file: SourceFile
  readonly start: number
  readonly end: number
  /** The line that PHP reports, which is not always the line of `start`. */
  readonly line: number
}

export type PhpLevel = 'Parse error' | 'Fatal error' | 'Warning' | 'Notice' | 'Deprecated'

export interface Diagnostic {
  /** A stable kebab-case name, listed in docs/diagnostics.md. */
  readonly code: string
  /** An error refuses the build. */
  readonly severity: 'error' | 'warning'
  readonly at: Span
  /** A byte string, like the names that it quotes: put a path in with `toBytes`. */
  readonly message: string
  /** The way out; also a byte string. */
  readonly help: string
  /** Present when PHP raises this too, in which case `message` is PHP's text. */
  readonly phpLevel?: PhpLevel
}

export const spanOf = (file: SourceFile, node: Omit<Span, 'file'>): Span => ({
  file,
  start: node.start,
  end: node.end,
  line: node.line,
})

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 'error'
