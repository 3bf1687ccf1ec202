// Checks the two paths that a user names, before any work is done: a wrong output path could destroy a source file.
import { statSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import { type Options, UsageError } from './options.ts'
import { executableName } from './systems.ts'

function statOf(path: string, shown: string) {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch (error) {
    throw new UsageError(`Cannot use "${shown}": ${(error as Error).message}`)
  }
}

export function resolveEntry(entry: string, cwd: string): string {
  if (typeof entry !== 'string' || entry === '') throw new UsageError('The PHP file to compile is needed.')
  const path = resolve(cwd, entry)
  const stats = statOf(path, entry)
  if (!stats) throw new UsageError(`Cannot find "${entry}" (looked for ${path}).`)
  if (!stats.isFile()) throw new UsageError(`"${entry}" is not a file. Name the PHP file that the program starts in.`)
  return path
}

export function resolveOutput(output: string, entryPath: string, { cwd, target, emit }: Options): string {
  const path = emit ? resolve(cwd, output) : executableName(resolve(cwd, output), target)
  const existing = statOf(path, output)
  if (existing?.isDirectory() || output.endsWith('/') || output.endsWith(sep)) {
    throw new UsageError(`The output "${output}" is a folder. Name a file with -o.`)
  }
  if (!existing) return path
  if (!existing.isFile()) throw new UsageError(`The output "${output}" is not a regular file. Name another with -o.`)
  const entry = statSync(entryPath)
  if (/\.php$/i.test(path) || (existing.ino === entry.ino && existing.dev === entry.dev)) {
    throw new UsageError(`The output "${output}" would overwrite PHP source. Name another file with -o.`)
  }
  return path
}
