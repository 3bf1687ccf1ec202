// The libraries that the extensions' manifests describe. A C file needs a library if it includes that library's header.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extensionsDirectory } from '../paths.ts'
import type { Packages } from './targets.ts'

export interface LibraryDescription {
  readonly title: string
  readonly header: string
  /** Its name to pkg-config. */
  readonly module: string
  /** Its name to the linker. */
  readonly name: string
  readonly packages: Packages
}

interface Manifest {
  readonly libraries: readonly LibraryDescription[]
}

let described: readonly LibraryDescription[] | undefined

export function describedLibraries(): readonly LibraryDescription[] {
  described ??= readdirSync(extensionsDirectory)
    .sort()
    .map((extension) => join(extensionsDirectory, extension, 'manifest.json'))
    .filter((path) => existsSync(path))
    .flatMap((path) => (JSON.parse(readFileSync(path, 'utf8')) as Manifest).libraries)
  return described
}

export const librariesIncludedBy = (systemIncludes: readonly string[]): LibraryDescription[] =>
  describedLibraries().filter(({ header }) => systemIncludes.includes(header))
