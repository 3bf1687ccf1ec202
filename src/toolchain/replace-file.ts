// Gives a file the name of another, which may be running or open.
//
// Windows refuses to replace or remove such a file, but lets it be renamed. And for a moment after a file is written, a
// virus scanner may hold it so that it cannot even be renamed.
import { randomUUID } from 'node:crypto'
import { readdirSync, renameSync, statSync, unlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { succeeds } from '../../runtime/js/private-copy.ts'
import { isWindows } from '../paths.ts'

const PAUSE_MILLISECONDS = 50
const MAX_PAUSES = 60
const asideEnding = /\.[0-9a-f-]{36}\.old$/

const isRefusal = (error: unknown): boolean => /^E(PERM|ACCES|BUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')

/** Frees the name. On Windows, a file that is running stays under another, until `removeOldCopies`. */
export function removeFile(path: string): void {
  if (succeeds(() => unlinkSync(path)) || !isWindows) return
  succeeds(() => statSync(path).isFile() && renameSync(path, `${path}.${randomUUID()}.old`))
}

export function replaceFile(source: string, destination: string): void {
  for (let pauses = 0; ; pauses++) {
    try {
      renameSync(source, destination)
      return
    } catch (error) {
      if (!isWindows || !isRefusal(error) || pauses === MAX_PAUSES) throw error
    }
    if (pauses > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS)
    // The old file stays for as long as it may be the new one that cannot be moved.
    if (succeeds(() => renameSync(source, source))) removeFile(destination)
  }
}

/** Removes what was moved aside to free this name, if it has stopped running. */
export function removeOldCopies(path: string): void {
  if (!isWindows) return
  const folder = dirname(path)
  for (const name of readdirSync(folder)) {
    if (asideEnding.test(name) && name.replace(asideEnding, '') === basename(path)) {
      succeeds(() => unlinkSync(join(folder, name)))
    }
  }
}
