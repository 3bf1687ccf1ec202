// The commands that compile once: build, check and run.
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { constants } from 'node:os'
import { dirname, format, parse } from 'node:path'
import type { BuildRequest, BuildResult, Compiler } from '../compiler.ts'
import { UsageError } from '../options.ts'
import { isWindows } from '../paths.ts'
import { createCompiler } from '../pipeline.ts'
import { resolveEntry, resolveOutput } from '../request.ts'
import { formatTimings } from '../summary.ts'
import type { Invocation } from './arguments.ts'
import { rootOf, startProgram } from './program.ts'
import { ProgressLine, printDiagnostics } from './report.ts'

export function entryOf({ command, operands, options, run }: Invocation): string {
  if (operands.length > 1 && command !== 'run' && !run) {
    throw new UsageError(`"${command}" takes one PHP file, but "${operands[1]}" follows it.`)
  }
  return resolveEntry(operands[0], options.cwd)
}

/** Where `build` and `watch` write; nowhere when emitted text goes to stdout. */
export function outputOf({ output, options }: Invocation, entry: string): string | undefined {
  if (output === undefined && options.emit) return undefined
  return resolveOutput(output ?? format({ dir: dirname(entry), name: parse(entry).name }), entry, options)
}

export async function buildAndReport(compiler: Compiler, request: BuildRequest): Promise<BuildResult> {
  const { options, output } = request
  const progress = new ProgressLine()
  const onProgress = options.diagnostics === 'json' ? undefined : (text: string) => progress.show(text)
  const result = await compiler
    .build({ ...request, output: options.emit ? undefined : output, onProgress })
    .finally(() => progress.clear())
  printDiagnostics(result.diagnostics, options.diagnostics, !output && !request.checkOnly)
  if (options.timings) console.error(formatTimings(result.timings))
  if (result.ok && result.emitted !== undefined) writeEmitted(result.emitted, output)
  return result
}

function writeEmitted(text: string, output: string | undefined): void {
  // Emitted text quotes PHP strings, which are bytes.
  const bytes = Buffer.from(text, 'latin1')
  if (output === undefined) return void process.stdout.write(bytes)
  mkdirSync(dirname(output), { recursive: true })
  writeFileSync(output, bytes)
}

export async function build(invocation: Invocation): Promise<number> {
  const entry = entryOf(invocation)
  const request = { entry, options: invocation.options, output: outputOf(invocation, entry) }
  return (await buildAndReport(createCompiler(), request)).ok ? 0 : 1
}

export async function check(invocation: Invocation): Promise<number> {
  const entry = entryOf(invocation)
  const request = { entry, options: invocation.options, root: rootOf(entry), checkOnly: true }
  const { ok, contents } = await buildAndReport(createCompiler(), request)
  if (contents && invocation.options.diagnostics === 'pretty') process.stdout.write(contents)
  return ok ? 0 : 1
}

export async function run(invocation: Invocation): Promise<number> {
  const entry = entryOf(invocation)
  const { executable } = await buildAndReport(createCompiler(), {
    entry,
    options: invocation.options,
    root: rootOf(entry),
  })
  if (!executable) return 1
  const program = startProgram(executable, entry, invocation.operands)
  // On Windows these come from the console, which tells the program too; passing one on would kill it outright.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => isWindows || program.kill(signal))
  }
  const [status, signal] = (await once(program, 'exit')) as [number | null, NodeJS.Signals]
  return status ?? 128 + constants.signals[signal]
}
