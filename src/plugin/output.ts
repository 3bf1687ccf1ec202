// Looks after the executables in an output folder, which bundlers write like any other asset.
import { chmodSync, copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs'

/**
 * A running executable cannot be written to, so its name is given to a fresh copy first. Deleting it would not do:
 * a bundler may skip a file that it believes to be there.
 */
export function detachFromProcesses(file: string): void {
  if (!existsSync(file)) return
  const copy = `${file}.${process.pid}.tmp`
  copyFileSync(file, copy)
  renameSync(copy, file)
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
    if (!keepOld) for (const file of old) rmSync(file, { force: true })
    this.#byOutput.set(output, keepOld ? [...old, ...files] : files)
  }
}
