// The libraries that the extensions' manifests describe. A C file needs a library if it includes one of its headers.
import { manifests } from '../manifests.ts'
import type { Packages } from './targets.ts'

export interface LibraryDescription {
  readonly title: string
  /** The first is a file, by which the library is recognised. One that ends in `/` stands for a folder of them. */
  readonly headers: readonly string[]
  /** Its name to pkg-config. */
  readonly module: string
  /** Its names to the linker, each before those that it uses. */
  readonly names: readonly string[]
  /** An SPDX expression. */
  readonly licence?: string
  readonly packages: Packages
}

interface ManifestEntry extends Omit<LibraryDescription, 'headers' | 'names'> {
  readonly header: string | readonly string[]
  readonly name: string | readonly string[]
}

let described: readonly LibraryDescription[] | undefined

export function describedLibraries(): readonly LibraryDescription[] {
  described ??= [...manifests().values()]
    .flatMap(({ libraries = [] }) => libraries as ManifestEntry[])
    .map(({ header, name, ...rest }) => ({ ...rest, headers: [header].flat(), names: [name].flat() }))
  return described
}

const covers = (header: string, include: string): boolean =>
  header.endsWith('/') ? include.startsWith(header) : include === header

export const librariesIncludedBy = (systemIncludes: readonly string[]): LibraryDescription[] =>
  describedLibraries().filter(({ headers }) =>
    headers.some((header) => systemIncludes.some((include) => covers(header, include))),
  )
