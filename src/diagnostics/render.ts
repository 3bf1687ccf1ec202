// The three ways of showing diagnostics: for people, for tools, and as PHP itself would.

import { relative } from 'node:path'
import picocolors from 'picocolors'
import { fromBytes, toBytes } from '../syntax/source.ts'
import { type Diagnostic, isError, type Span } from './diagnostic.ts'

export interface PrettyOptions {
  readonly color?: boolean
  /** Paths are shown from this folder; by default, the working directory. */
  readonly root?: string
}

type Colors = ReturnType<typeof picocolors.createColors>

/** In characters, as editors count, and from 1. */
export function columnOf({ file, start, line }: Span): number {
  if (file.lineAt(start) !== line) return Math.max(0, file.lineText(line).search(/\S/)) + 1
  return fromBytes(file.text.slice(file.lineStart(line), start)).length + 1
}

/** A program's bytes must not be able to drive the terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being replaced
const printable = (bytes: string): string => fromBytes(bytes).replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, '\ufffd')

const frameWidth = 120
const linesBefore = 2

/** The line, with its neighbours, and a marker under the span. A long line is cut to the part around it. */
export function codeFrame(at: Span, colors: Colors = picocolors.createColors(false)): string {
  const { file, line } = at
  if (line < 1) return ''
  const column = columnOf(at) - 1
  const left = column < frameWidth - 20 ? 0 : column - frameWidth / 2
  const lastLine = file.lineText(line + 1) ? line + 1 : line
  const gutter = (label: string | number): string =>
    colors.dim(`${String(label).padStart(String(lastLine).length + 2)} |`)
  const rows: string[] = []
  for (let current = Math.max(1, line - linesBefore); current <= lastLine; current++) {
    const text = printable(file.lineText(current)).slice(left, left + frameWidth)
    rows.push(`${gutter(current)} ${text}`.trimEnd())
    if (current !== line) continue
    const length = file.lineAt(at.start) === line ? fromBytes(file.text.slice(at.start, at.end)).length : text.length
    const marker = '^'.repeat(Math.max(1, Math.min(length, text.length - (column - left))))
    rows.push(`${gutter('')} ${text.slice(0, column - left).replace(/[^\t]/g, ' ')}${colors.red(marker)}`)
  }
  return `${rows.join('\n')}\n`
}

export function renderPretty(diagnostics: readonly Diagnostic[], options: PrettyOptions = {}): string {
  const colors = picocolors.createColors(options.color ?? false)
  const blocks = diagnostics.map(({ code, severity, at, message, help }) => {
    const place = `${relative(options.root ?? '.', at.file.path)}${at.line > 0 ? `:${at.line}:${columnOf(at)}` : ''}`
    const label = (severity === 'error' ? colors.red : colors.yellow)(`${severity}[${code}]`)
    const heading = `${place}: ${label}: ${colors.bold(printable(message))}`
    return `${heading}\n${codeFrame(at, colors)}  ${colors.cyan('help')}: ${printable(help)}\n`
  })
  return blocks.join('\n')
}

/** One JSON array, on one line. */
export function renderJson(diagnostics: readonly Diagnostic[]): string {
  const records = diagnostics.map(({ code, severity, at, message, help }) => ({
    code,
    severity,
    message: fromBytes(message),
    help: fromBytes(help),
    file: at.file.path,
    line: at.line,
    column: columnOf(at),
  }))
  return `${JSON.stringify(records)}\n`
}

/** What PHP would print before giving up, as bytes; nothing for a program that builds. */
export function renderPhp(diagnostics: readonly Diagnostic[]): Buffer {
  const errors = diagnostics.filter(isError)
  const fatal = errors.find((error) => error.phpLevel) ?? errors[0]
  if (!fatal) return Buffer.alloc(0)
  const notices = diagnostics.slice(0, diagnostics.indexOf(fatal)).filter((diagnostic) => diagnostic.phpLevel)
  const lines = [...notices, fatal].map(({ phpLevel = 'Fatal error', message, at }) => {
    const file = at.line > 0 ? toBytes(at.file.path) : 'Unknown'
    return `\n${phpLevel}: ${message} in ${file} on line ${at.line}\n`
  })
  const trace = fatal.phpLevel === 'Parse error' ? '' : 'Stack trace:\n#0 {main}\n'
  return Buffer.from(lines.join('') + trace, 'latin1')
}
