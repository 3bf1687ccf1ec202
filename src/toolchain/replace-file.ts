// Replaces or removes a file that may be running or open.
//
// Windows refuses both, but lets such a file be moved. And for a moment after a file is written, a virus scanner may
// hold it so that it cannot even be moved.
import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, renameSync, statSync, unlinkSync } from 'node:fs'
import { join, parse } from 'node:path'
import { localAppData, succeeds } from '../../runtime/js/private-copy.ts'
import { isWindows } from '../paths.ts'

const PAUSE_MILLISECONDS = 50
const MAX_PAUSES = 60

const isRefusal = (error: unknown): boolean => /^E(PERM|ACCES|BUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')

/** Also removes what was put there earlier and has stopped running. */
function moveInto(folder: string, path: string): void {
  mkdirSync(folder, { recursive: true })
  for (const name of readdirSync(folder)) succeeds(() => unlinkSync(join(folder, name)))
  renameSync(path, join(folder, randomUUID()))
}

export function removeFile(path: string): void {
  if (succeeds(() => unlinkSync(path)) || !isWindows || !statSync(path, { throwIfNoEntry: false })?.isFile()) return
  // It cannot leave its drive, and is best kept out of a folder that is about to be emptied or shipped.
  const { root, dir } = parse(path)
  const folders = [
    join(localAppData(), 'php-native', 'old'),
    join(root, '.php-native-old'),
    join(dir, '.php-native-old'),
  ]
  folders.some((folder) => succeeds(() => moveInto(folder, path)))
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
