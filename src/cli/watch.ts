// `php-native watch`: build, wait until the inputs go stale, build again. Builds never overlap.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { constants } from 'node:os'
import { dirname, relative } from 'node:path'
import type { BuildInputs } from '../compiler.ts'
import { refreshDeclarations } from '../exports/declarations.ts'
import { UsageError } from '../options.ts'
import { createCompiler } from '../pipeline.ts'
import { formatSize } from '../summary.ts'
import { BuildStart, Snapshot } from '../watch/snapshot.ts'
import { InputWatcher } from '../watch/watcher.ts'
import type { Invocation } from './arguments.ts'
import { buildAndReport, entryOf, outputOf } from './build.ts'
import { reportFailure } from './failure.ts'
import { startProgram } from './program.ts'

/** How long a program has to end by itself before it is killed. */
const graceMilliseconds = 2000

async function stop(program: ChildProcess | undefined): Promise<void> {
  if (!program?.kill('SIGTERM')) return
  const timer = setTimeout(() => program.kill('SIGKILL'), graceMilliseconds)
  await once(program, 'exit')
  clearTimeout(timer)
}

export async function watch(invocation: Invocation): Promise<never> {
  const { options } = invocation
  if (invocation.run && options.emit) throw new UsageError('--run needs an executable, and --emit makes none.')
  const entry = entryOf(invocation)
  const output = outputOf(invocation, entry)
  const outputs = output ? ['', '.s', '.map', '.licenses.txt'].map((ending) => output + ending) : []
  const compiler = createCompiler()
  let program: ChildProcess | undefined
  let isEnding = false
  let wake = () => {}
  const watcher = new InputWatcher({ onStale: () => wake(), onError: reportFailure, persistent: true })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, async () => {
      isEnding = true
      await stop(program)
      process.exit(128 + constants.signals[signal])
    })
  }

  async function buildOnce(): Promise<BuildInputs> {
    const startedAt = performance.now()
    const { ok, executable, exports, inputs } = await buildAndReport(compiler, { entry, options, output })
    if (!ok) console.error('Build failed. Waiting for a change.')
    if (!executable) return inputs
    refreshDeclarations(entry, exports)
    const facts = [
      options.mode,
      formatSize(statSync(executable).size),
      `${Math.round(performance.now() - startedAt)} ms`,
    ]
    console.error(`Built ${relative('.', output!)} (${facts.join(', ')})`)
    if (invocation.run) {
      await stop(program)
      if (!isEnding) program = startProgram(executable, entry, invocation.operands).on('error', reportFailure)
    }
    return inputs
  }

  let inputs: BuildInputs = { files: [entry], directories: [], missing: [] }
  let snapshot: Snapshot | undefined
  for (;;) {
    const start = new BuildStart(inputs.files, snapshot?.folders ?? (output ? [dirname(output)] : []))
    try {
      inputs = await buildOnce()
    } catch (error) {
      reportFailure(error)
    }
    snapshot = new Snapshot(inputs, start, options, outputs)
    watcher.follow(snapshot)
    await new Promise<void>((resolve) => (wake = resolve))
  }
}
