// Looks after the executables in an output folder, which bundlers write like any other asset.
import { chmodSync, closeSync, copyFileSync, existsSync, openSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { succeeds } from '../../runtime/js/private-copy.ts'
import { isWindows } from '../paths.ts'
import { executableName } from '../systems.ts'
import { removeFile, replaceFile } from '../toolchain/replace-file.ts'
import { visibleEntries } from '../watch/snapshot.ts'
import { binaryNameEnding } from './binary.ts'

/**
 * A running executable cannot be written to, so its name is given to a fresh copy first. Deleting it would not do:
 * a bundler may skip a file that it believes to be there.
 */
export function detachFromProcesses(file: string): void {
  if (!existsSync(file)) return
  const copy = `${file}.${process.pid}.tmp`
  copyFileSync(file, copy)
  replaceFile(copy, file)
}

function assetsIn(folder: string, depth: number): string[] {
  return visibleEntries(folder).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return depth > 0 ? assetsIn(path, depth - 1) : []
    return entry.name.endsWith('.exe') && binaryNameEnding.test(entry.name) ? [path] : []
  })
}

/** On Windows a running executable cannot be deleted either, which would stop a bundler that empties its folder. */
export function detachRunningIn(folder: string, entryNames: readonly string[]): void {
  if (!isWindows) return
  const entries = entryNames.map((name) => join(folder, executableName(name, undefined)))
  for (const file of [...entries, ...assetsIn(folder, 2)]) {
    if (!succeeds(() => closeSync(openSync(file, 'r+')))) succeeds(() => detachFromProcesses(file))
  }
}

export class WrittenBinaries {
  readonly #byOutput = new Map<string, readonly string[]>()

  /** Makes a build's executables runnable, and removes those that the previous build of the same output left. */
  settle(output: string, files: readonly string[], { keepOld = false } = {}): void {
    for (const file of files) {
      // A development server may keep its output in memory.
      const mode = statSync(file, { throwIfNoEntry: false })?.mode
      if (mode !== undefined && !(mode & 0o100)) chmodSync(file, mode | ((mode & 0o444) >> 2))
    }
    const old = (this.#byOutput.get(output) ?? []).filter((file) => !files.includes(file))
    if (!keepOld) for (const file of old) removeFile(file)
    this.#byOutput.set(output, keepOld ? [...old, ...files] : files)
  }
}
