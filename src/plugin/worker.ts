// The thread that the compiler lives in, so that a long build does not hold up the bundler's event loop.
import { parentPort } from 'node:worker_threads'
import type { BuildInputs, PhaseTiming } from '../compiler.ts'
import type { Exports } from '../exports/signatures.ts'
import { describeFailure } from '../failure.ts'
import { type Message, toMessage } from '../message.ts'
import type { Options, TargetName } from '../options.ts'
import { createCompiler } from '../pipeline.ts'
import { resolveTarget } from '../toolchain/targets.ts'

export interface Job {
  readonly id: number
  readonly entry: string
  readonly options: Options
}

/** A build's result as plain data. */
export interface JobResult {
  readonly executable?: string
  readonly exports?: Exports
  readonly target: TargetName
  readonly messages: readonly Message[]
  readonly inputs: BuildInputs
  readonly timings: readonly PhaseTiming[]
}

export type Reply = { readonly id: number } & ({ progress: string } | { result: JobResult } | { failure: string })

const compiler = createCompiler()
const reply = (message: Reply): void => parentPort!.postMessage(message)

parentPort!.on('message', async ({ id, entry, options }: Job) => {
  try {
    const onProgress = (progress: string) => reply({ id, progress })
    const { executable, exports, diagnostics, inputs, timings } = await compiler.build({ entry, options, onProgress })
    const target = resolveTarget(options.target).name
    reply({ id, result: { executable, exports, target, messages: diagnostics.map(toMessage), inputs, timings } })
  } catch (error) {
    reply({ id, failure: describeFailure(error) })
  }
})
