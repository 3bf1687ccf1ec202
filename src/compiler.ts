// The contract between the compiler (`createCompiler` in pipeline.ts) and everything that drives it.
import type { Diagnostic } from './diagnostics/diagnostic.ts'
import type { Exports } from './exports/signatures.ts'
import type { Options } from './options.ts'
import type { BuildInputs } from './program/inputs.ts'

export type { BuildInputs }

/** Keeps parsed files and other results in memory across builds. Builds may overlap. */
export interface Compiler {
  /** Resolves for a refused program too; rejects with a ToolchainError when a tool is missing or fails. */
  build(request: BuildRequest): Promise<BuildResult>
}

export interface BuildRequest {
  /** Absolute path of the PHP file that the program starts in. */
  readonly entry: string
  readonly options: Options
  /** Absolute path that the executable is copied to, atomically; `sourceMap` writes its two files beside it. */
  readonly output?: string
  /** The folder that `__DIR__` will stand for when the program runs; by default the output's. */
  readonly root?: string
  /** Stop after the diagnostics; needs no toolchain. */
  readonly checkOnly?: boolean
  /** Told of each slow step, such as compiling the runtime into an empty cache. */
  readonly onProgress?: (message: string) => void
}

export interface PhaseTiming {
  readonly name: string
  readonly milliseconds: number
}

export interface BuildResult {
  /** False when the program was refused. */
  readonly ok: boolean
  readonly diagnostics: readonly Diagnostic[]
  /** The executable's content-addressed path in the cache; absent on failure and with `checkOnly` or `emit`. */
  readonly executable?: string
  /** Hexadecimal digest that changes whenever the executable does. */
  readonly hash?: string
  /** The text asked for by `emit`. */
  readonly emitted?: string
  /** The program's `#[Native\Export]` functions, if it has any. */
  readonly exports?: Exports
  /** With `checkOnly`: a text that lists the gaps in dependencies and the embedded files, if there are any. */
  readonly contents?: string
  /** Also known on failure, so that a watcher sees the fix. */
  readonly inputs: BuildInputs
  readonly timings: readonly PhaseTiming[]
}
