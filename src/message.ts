// A diagnostic as plain Unicode data, for the API and for bundlers.
import { codeFrame, columnOf, type Diagnostic, renderPretty } from './diagnostics/index.ts'
import { fromBytes } from './syntax/source.ts'

export interface Message {
  readonly code: string
  readonly severity: 'error' | 'warning'
  readonly message: string
  readonly help: string
  readonly file: string
  /** Counted from 1, like the column. */
  readonly line: number
  readonly column: number
  readonly lineText: string
  readonly frame: string
  /** All of the above, as the command line prints it. */
  readonly formatted: string
}

export function toMessage(diagnostic: Diagnostic): Message {
  const { code, severity, message, help, at } = diagnostic
  return {
    code,
    severity,
    message: fromBytes(message),
    help: fromBytes(help),
    file: at.file.path,
    line: at.line,
    column: columnOf(at),
    lineText: at.line > 0 ? fromBytes(at.file.lineText(at.line)) : '',
    frame: codeFrame(at).trimEnd(),
    formatted: renderPretty([diagnostic]).trimEnd(),
  }
}

/** For a bundler that prints the place and the frame itself. */
export const summaryOf = ({ message, help }: Message): string => `${message}\nhelp: ${help}`

export const formatMessages = (messages: readonly Message[]): string =>
  messages.map(({ formatted }) => formatted).join('\n\n')
