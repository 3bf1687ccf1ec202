// Starts a compiled program as PHP would start its script.
import { type ChildProcess, spawn } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { dirname } from 'node:path'

export const rootOf = (entry: string): string => dirname(realpathSync(entry))

/** `commandLine` is the entry as it was typed, then the arguments: what the program finds in `$argv`. */
export function startProgram(executable: string, entry: string, commandLine: readonly string[]): ChildProcess {
  const [argv0, ...args] = commandLine
  const env = { ...process.env, PHP_NATIVE_ROOT: rootOf(entry), PHP_NATIVE_IN_PLACE: '1' }
  return spawn(executable, args, { argv0, env, stdio: 'inherit' })
}
