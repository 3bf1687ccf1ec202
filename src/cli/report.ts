// What the command line prints during and after a build.
import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import { renderJson, renderPhp, renderPretty } from '../diagnostics/render.ts'
import type { DiagnosticFormat } from '../options.ts'
import { sparingly } from '../summary.ts'

/** JSON goes to stdout unless that carries something else: emitted text, or a program's output. */
export function printDiagnostics(diagnostics: readonly Diagnostic[], format: DiagnosticFormat, isStdoutTaken: boolean) {
  if (format === 'json') {
    process[isStdoutTaken ? 'stderr' : 'stdout'].write(renderJson(diagnostics))
  } else if (format === 'php') {
    process.stdout.write(renderPhp(diagnostics))
  } else if (diagnostics.length > 0) {
    process.stderr.write(renderPretty(diagnostics, { color: process.stderr.isTTY && process.stderr.hasColors() }))
  }
}

const clearLine = '\r\x1b[K'

/** One line that is rewritten on a terminal; in a log, a line now and then. */
export class ProgressLine {
  #isShown = false
  readonly #log = sparingly(console.error)

  show(text: string): void {
    const { stderr } = process
    this.#isShown = stderr.isTTY
    if (stderr.isTTY) stderr.write(clearLine + text.slice(0, (stderr.columns || 80) - 1))
    else this.#log(text)
  }

  clear(): void {
    if (this.#isShown) process.stderr.write(clearLine)
  }
}
