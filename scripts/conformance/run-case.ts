// Builds and runs one case in a folder of its own, which is kept only if the case fails.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { execa } from 'execa'
import type { Compiler } from '../../src/compiler.ts'
import { renderPhp } from '../../src/diagnostics/render.ts'
import type { Options } from '../../src/options.ts'
import { systemOf } from '../../src/systems.ts'
import { launcherFor } from '../emulator.ts'
import { type Expectation, firstDifference, matches, normalize, readCase } from './phpt.ts'

export interface Failure {
  readonly kind: 'wrong output' | 'refused' | 'crash' | 'timeout' | 'compiler fault'
  /** One line, by which failures with a common cause can be grouped. */
  readonly reason: string
  readonly details: readonly string[]
}

interface Outcome {
  readonly output: string
  readonly failure?: Failure
}

function judge(kind: Failure['kind'], expectation: Expectation, output: string): Outcome {
  if (matches(expectation, output)) return { output }
  const { line, expected, actual } = firstDifference(expectation, output)
  const details = [...expected.map((text) => `${line}- ${text}`), ...actual.map((text) => `${line}+ ${text}`)]
  const isMessage = /^(Fatal error|Parse error|Warning|Notice|Deprecated):/.test(actual[0] ?? '')
  return { output, failure: { kind, reason: isMessage ? actual[0] : '', details } }
}

/** A refused program has not started, so the trace of PHP's fatal error is not compared. */
const withoutTrace = (text: string): string => text.replace(/\nStack trace:\n#0 \{main\}$/, '')

async function attempt(
  compiler: Compiler,
  options: Options,
  entry: string,
  expectation: Expectation,
): Promise<Outcome> {
  const cwd = join(entry, '..')
  const output = entry.replace(/php$/, 'bin')
  const { ok, diagnostics } = await compiler.build({ entry, output, options: { ...options, cwd } })
  if (!ok) {
    const printed = withoutTrace(normalize(renderPhp(diagnostics).toString('latin1')))
    return judge('refused', { ...expectation, text: withoutTrace(expectation.text) }, printed)
  }
  const [program, ...args] = [...launcherFor(options.target)!, output]
  // Debian's Wine finds its server through TMPDIR, and would start another for each case.
  const temporaryFolder = systemOf(options.target) === 'windows' ? {} : { TMPDIR: cwd }
  const run = await execa(program, args, {
    cwd,
    env: { PHP_NATIVE_DISPLAY_ERRORS: 'stdout', ...temporaryFolder },
    stdin: 'ignore',
    encoding: 'latin1',
    timeout: 10_000,
    killSignal: 'SIGKILL',
    maxBuffer: 1 << 24,
    reject: false,
  })
  const outcome = judge('wrong output', expectation, normalize(run.stdout ?? ''))
  const lastWords = (run.stderr ?? '').split('\n').filter(Boolean).slice(0, 2)
  const details = [...(outcome.failure?.details ?? []), ...lastWords.map((text) => `stderr: ${text}`)]
  if (run.timedOut) return { ...outcome, failure: { kind: 'timeout', reason: '', details } }
  if (run.signal) return { ...outcome, failure: { kind: 'crash', reason: run.signal, details } }
  return { ...outcome, failure: outcome.failure && { ...outcome.failure, details } }
}

function compilerFault(error: unknown): Outcome {
  const output = error instanceof Error ? (error.stack ?? error.message) : String(error)
  const lines = output.split('\n').map((line) => line.trim())
  const telling = lines.slice(1).filter((line) => /error|undefined|^at /i.test(line))
  const reason = [lines[0], ...telling.slice(0, 1)].join(' ')
  return { output, failure: { kind: 'compiler fault', reason, details: [lines[0], ...telling.slice(0, 3)] } }
}

export async function runCase(compiler: Compiler, options: Options, file: string, folder: string) {
  const { source, expectation } = readCase(file)
  const entry = join(folder, `${basename(file, '.phpt')}.php`)
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  writeFileSync(entry, source, 'latin1')
  const { output, failure } = await attempt(compiler, options, entry, expectation).catch(compilerFault)
  if (failure) {
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'expected'), `${expectation.text}\n`, 'latin1')
    writeFileSync(join(folder, 'actual'), `${output}\n`, 'latin1')
  } else {
    rmSync(folder, { recursive: true, force: true })
  }
  return failure
}
