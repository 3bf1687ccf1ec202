// The API for scripts that compile without a bundler.
import { dirname } from 'node:path'
import { connect } from '../runtime/js/wasm/node.ts'
import type { BuildInputs, Compiler, PhaseTiming } from './compiler.ts'
import { isAutoloader } from './exports/load.ts'
import { formatMessages, type Message, toMessage } from './message.ts'
import { checkOptions, optionSchema, outputOption, resolveOptions, UsageError, type UserOptions } from './options.ts'
import { createCompiler } from './pipeline.ts'
import { wasmTarget } from './plugin/binary.ts'
import { runtimePart } from './plugin/runtime-parts.ts'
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

// biome-ignore lint/suspicious/noExplicitAny: without its declarations, a module is as untyped as any other
type UntypedModule = Record<string, any>

export interface CompileResult<Module = UntypedModule> {
  /** What a bundler gives for `ENTRY?native`, which calls the program's exports. Absent with `emit`. */
  readonly module: Module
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
export async function compile<Module = UntypedModule>(
  entry: string,
  compileOptions: CompileOptions = {},
): Promise<CompileResult<Module>> {
  const { onProgress, ...checkable } = compileOptions
  checkOptions(checkable, { ...optionSchema, output: outputOption })
  const { output: outputName, ...given } = checkable
  const options = resolveOptions(given)
  if (outputName && options.emit) throw new UsageError('With "emit" the text is returned; leave "output" out.')
  const entryPath = resolveEntry(entry, options.cwd)
  if (options.exportClass.length > 0 && !isAutoloader(entryPath)) {
    throw new UsageError('With "exportClass" the entry must be vendor/autoload.php.')
  }
  const output = outputName && resolveOutput(outputName, entryPath, options)
  compiler ??= createCompiler()
  const { ok, diagnostics, executable, emitted, exports, inputs, timings } = await compiler.build({
    entry: entryPath,
    options,
    output,
    onProgress,
  })
  const messages = diagnostics.map(toMessage)
  if (!ok) throw new CompileError(messages, inputs)
  const path = output ?? executable
  // In the cache, the executable has no data files beside it.
  const launch = path && { executable: path, root: output ? undefined : dirname(entryPath) }
  const script = options.target === wasmTarget ? runtimePart('wasm-node-worker') : undefined
  const module = launch && Object.assign(exports ? connect(launch, exports, script) : {}, { default: path })
  return { module: module as Module, executable: path, emitted, warnings: messages, inputs, timings }
}
