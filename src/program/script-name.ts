// Tells whether a program may ask if it is the main script, by comparing `$argv[0]` or its kin with its own file.
//
// Such a program is shown the path of its entry there. Any other keeps the name of the command, which is what its
// usage text should print.

import { basename } from 'node:path'
import { toBytes } from '../syntax/source.ts'
import type { ProgramFile } from './program.ts'

const readsCommandName = /argv|SCRIPT_(?:FILE)?NAME|PHP_SELF|PATH_TRANSLATED/
const findsOwnFile =
  /(?<!dirname ?\( ?)__FILE__|get_(?:included|required)_files|debug_backtrace|getmyinode|getFile(?:Name)?\(/i

export function namesScript(files: readonly ProgramFile[]): boolean {
  const [entry] = files
  const name = toBytes(basename(entry.source.path))
  const readers = new Set(files.filter(({ source }) => readsCommandName.test(source.text)))
  // The two sides of the comparison may be in different files of own code.
  const candidates = readers.size === 0 ? [] : files.filter((file) => file.origin === 'own' || readers.has(file))
  return candidates.some(
    ({ source: { text } }) => findsOwnFile.test(text) || text.includes(`${name}'`) || text.includes(`${name}"`),
  )
}
