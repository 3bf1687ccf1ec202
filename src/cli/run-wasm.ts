// Runs a WebAssembly module as a command, with this machine's files: `node run-wasm.js MODULE ARGUMENTS...`.
import { readFileSync, statSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { isMainThread, Worker, workerData } from 'node:worker_threads'

/** That of the main thread is under a megabyte. */
const STACK_MEGABYTES = 512
/** Optimising each function at its first call costs a module of this size some tenths of a second. */
const MOST_BYTES_OPTIMIZED_AT_ONCE = 600_000

type Calls = Record<string, (...args: (number | bigint)[]) => number>

/** An address past 2 GB arrives as a negative number, which Node refuses. */
function withUnsignedArguments(calls: Calls): Calls {
  const unsigned = (value: number | bigint): number | bigint => (typeof value === 'number' ? value >>> 0 : value)
  return Object.fromEntries(
    Object.entries(calls).map(([name, call]) => [name, (...args) => call(...args.map(unsigned))]),
  )
}

async function runModule(args: string[]): Promise<number> {
  const { WASI } = await import('node:wasi')
  const env = { ...process.env, PWD: process.cwd() }
  const wasi = new WASI({ version: 'preview1', args, env, preopens: { '/': '/' } })
  const module = new WebAssembly.Module(readFileSync(args[0]))
  const { exports } = new WebAssembly.Instance(module, {
    wasi_snapshot_preview1: withUnsignedArguments(wasi.wasiImport),
  })
  const start = (): void => {
    for (let entry = exports._start; ; entry = exports.php_native_overflow) {
      try {
        ;(entry as () => void)()
        return
      } catch (error) {
        if (!(error instanceof RangeError)) throw error
      }
    }
  }
  return wasi.start({ exports: { memory: exports.memory, _start: start } })
}

if (isMainThread) {
  // V8 never replaces the code of a running function, so a loop at the top level would stay unoptimised.
  if (statSync(process.argv[2]).size < MOST_BYTES_OPTIMIZED_AT_ONCE) setFlagsFromString('--no-liftoff')
  // Node's WASI crashes if a garbage collection starts during a fast call.
  setFlagsFromString('--no-turbo-fast-api-calls')
  new Worker(new URL(import.meta.url), {
    workerData: process.argv.slice(2),
    execArgv: ['--no-warnings'],
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
  }).on('exit', (status) => {
    process.exitCode = status
  })
} else process.exit(await runModule(workerData))
