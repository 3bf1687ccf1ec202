// Starts a compiled program as PHP would start its script.
import { type ChildProcess, spawn } from 'node:child_process'
import { closeSync, openSync, readSync, realpathSync } from 'node:fs'
import { dirname } from 'node:path'
import { wasmLauncher } from '../paths.ts'
import { isWasm } from '../toolchain/wasm-object.ts'

export const rootOf = (entry: string): string => dirname(realpathSync(entry))

function isModule(path: string): boolean {
  const [start, descriptor] = [Buffer.alloc(4), openSync(path, 'r')]
  readSync(descriptor, start)
  closeSync(descriptor)
  return isWasm(start)
}

/** `commandLine` is the entry as it was typed, then the arguments: what the program finds in `$argv`. */
export function startProgram(executable: string, entry: string, commandLine: readonly string[]): ChildProcess {
  const [argv0, ...args] = commandLine
  const env = { ...process.env, PHP_NATIVE_ROOT: rootOf(entry), PHP_NATIVE_IN_PLACE: '1' }
  if (isModule(executable)) {
    const [node, ...words] = [...wasmLauncher, executable, ...args]
    return spawn(node, words, { env: { ...env, PHP_NATIVE_ARGV0: argv0 }, stdio: 'inherit' })
  }
  return spawn(executable, args, { argv0, env, stdio: 'inherit' })
}
