// The parts of runtime/js, as they are built to be copied into modules.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { distDirectory } from '../paths.ts'

type PartName = 'locate' | 'calls' | `wasm-${'node' | 'web'}${'' | '-worker'}`

const parts = new Map<PartName, string>()

/** A worker's script, or else a statement that declares a variable holding the part's exports. */
export function runtimePart(name: PartName): string {
  if (!parts.has(name)) parts.set(name, readFileSync(join(distDirectory, `${name}.iife.js`), 'utf8'))
  return parts.get(name)!
}
