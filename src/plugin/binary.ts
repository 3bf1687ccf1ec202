// An executable as a bundler's asset, and the label by which generated code names it.
//
// The label is one string literal, so it survives any minifier. It lets the runtime check a copy, and lets a later
// build that bundles the output again find the executable and take it along.
import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import type { Exports } from '../exports/signatures.ts'
import type { TargetName } from '../options.ts'
import { visibleEntries } from '../watch/snapshot.ts'

export interface Fingerprint {
  readonly digest: string
  readonly size: number
}

export interface Binary extends Fingerprint {
  /** Where it is before the bundler writes it. */
  readonly path: string
  readonly bytes: Buffer
  /** The PHP entry, relative to the project. */
  readonly entryName: string
  /** Content-hashed, and free of anything special in a URL or in a bundler's name template. */
  readonly fileName: string
  readonly exports?: Exports
  /** In a browser build: the entry as the option `browser` names it, and whether that lists it. */
  readonly browser?: { readonly name: string; readonly isPublic: boolean }
  /** Absent for the executable of a package that was built earlier, whose own code looks after that. */
  readonly target?: TargetName
  /** With the `targets` option, the executable for each of them, this one included. */
  readonly byTarget?: ReadonlyMap<TargetName, Binary>
}

/** All that a bundle has to carry for one import. */
export const variantsOf = (binary: Binary): Binary[] => [...(binary.byTarget?.values() ?? [binary])]

export const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex').slice(0, 32)

export const wasmTarget = 'wasm32' satisfies TargetName

/** Told from its content, since nothing else is known of the executable of a package that was built earlier. */
function extensionOf(bytes: Buffer): string {
  const start = bytes.toString('latin1', 0, 4)
  return start.startsWith('MZ') ? '.exe' : start === '\0asm' ? '.wasm' : ''
}

export const mediaTypeOf = ({ fileName }: Binary): string =>
  `application/${fileName.endsWith('.wasm') ? 'wasm' : 'octet-stream'}`

/** The end of a `fileName`, with the hash that esbuild adds. */
export const binaryNameEnding = /-[0-9a-f]{10}(-\w+)?(\.exe|\.wasm)?$/

export function readBinary(path: string, entryName: string): Binary {
  const bytes = readFileSync(path)
  const digest = digestOf(bytes)
  const stem = parse(entryName).name.replace(/[^\w-]+/g, '_')
  const fileName = `${stem}-${digest.slice(0, 10)}${extensionOf(bytes)}`
  return { path, bytes, digest, size: bytes.length, entryName, fileName }
}

export const labelScheme = 'php-native-binary:'
export const labelLiteral = /(["'`])php-native-binary:([0-9a-f]{32}):(\d+):([\w%.!~*()-]+)\1/g

export const labelOf = ({ digest, size, entryName }: Binary): string =>
  `${labelScheme}${digest}:${size}:${encodeURIComponent(entryName).replaceAll("'", '%27')}`

/** Searches by content, because the bundler that wrote the file chose its name. */
export function findBinary(folder: string, wanted: Fingerprint, depth = Infinity): string | undefined {
  for (const entry of visibleEntries(folder)) {
    const path = join(folder, entry.name)
    const found = entry.isDirectory() && depth > 0 ? findBinary(path, wanted, depth - 1) : undefined
    if (found) return found
    const hasSize = entry.isFile() && statSync(path, { throwIfNoEntry: false })?.size === wanted.size
    if (hasSize && digestOf(readFileSync(path)) === wanted.digest) return path
  }
}
