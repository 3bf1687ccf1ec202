// The API for scripts that compile without a bundler.
import type { BuildInputs, Compiler, PhaseTiming } from './compiler.ts'
import { formatMessages, type Message, toMessage } from './message.ts'
import { checkOptions, optionSchema, outputOption, resolveOptions, UsageError, type UserOptions } from './options.ts'
import { createCompiler } from './pipeline.ts'
import { resolveEntry, resolveOutput } from './request.ts'

export type { PluginOptions } from './plugin/options.ts'
export { ToolchainError } from './toolchain/errors.ts'
export { type BuildInputs, type Message, type PhaseTiming, UsageError }

export interface CompileOptions extends UserOptions {
  /** Where to write the executable. Without it, the result names the one in the cache. */
  readonly output?: string
  /** Told of each slow step. */
  readonly onProgress?: (message: string) => void
}

export interface CompileResult {
  /** Absent with `emit`. */
  readonly executable?: string
  /** The text that `emit` asks for. */
  readonly emitted?: string
  readonly warnings: readonly Message[]
  /** The files and folders that the result depends on. */
  readonly inputs: BuildInputs
  readonly timings: readonly PhaseTiming[]
}

/** The program was refused. */
export class CompileError extends Error {
  override readonly name = 'CompileError'
  readonly diagnostics: readonly Message[]
  readonly inputs: BuildInputs

  constructor(diagnostics: readonly Message[], inputs: BuildInputs) {
    super(formatMessages(diagnostics.filter(({ severity }) => severity === 'error')))
    this.diagnostics = diagnostics
    this.inputs = inputs
  }
}

let compiler: Compiler | undefined

/** Compiles a PHP program, in release mode by default. Later calls reuse what has not changed. */
export async function compile(entry: string, compileOptions: CompileOptions = {}): Promise<CompileResult> {
  const { onProgress, ...checkable } = compileOptions
  checkOptions(checkable, { ...optionSchema, output: outputOption })
  const { output: outputName, ...given } = checkable
  const options = resolveOptions(given)
  if (outputName && options.emit) throw new UsageError('With "emit" the text is returned; leave "output" out.')
  const entryPath = resolveEntry(entry, options.cwd)
  const output = outputName && resolveOutput(outputName, entryPath, options.cwd)
  compiler ??= createCompiler()
  const { ok, diagnostics, executable, emitted, inputs, timings } = await compiler.build({
    entry: entryPath,
    options,
    output,
    onProgress,
  })
  const messages = diagnostics.map(toMessage)
  if (!ok) throw new CompileError(messages, inputs)
  return { executable: output ?? executable, emitted, warnings: messages, inputs, timings }
}
