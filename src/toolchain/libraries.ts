// Finds, for a target, the libraries that extensions use.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { mayBeFor } from './archive.ts'
import { type Cache, digestOfPaths, keyOf } from './cache.ts'
import { ToolchainError } from './errors.ts'
import { findLibrariesPackage, licenseFileOf, type PackagedLibrary } from './libraries-package.ts'
import { buildFromSource, muslCryptFolder } from './library-sources.ts'
import { findMagicData } from './magic-data.ts'
import type { LibraryDescription } from './manifests.ts'
import { findInstalled } from './system-libraries.ts'
import type { Target } from './targets.ts'
import type { ToolchainOptions } from './toolchain.ts'
import type { Tools } from './tools.ts'
import { findZoneData } from './zone-data.ts'

export interface Library {
  readonly compileFlags: readonly string[]
  readonly linkFlags: readonly string[]
  /** Changes whenever the library does. */
  readonly identity: string
  readonly version?: string
  readonly licenseFile?: string
  readonly isPartOfTheCLibrary?: boolean
  /** Present if it is linked as a shared library: its own names, and those of the libraries that it loads. */
  readonly loads?: readonly string[]
  /** How to link it as a shared library, where there is one. */
  readonly sharedFlags?: readonly string[]
}

/** What a shared library loads anyway is not also copied into the executable, where the two would meet. */
export function withoutSecondCopies(descriptions: readonly LibraryDescription[], libraries: Library[]): Library[] {
  const loaded = new Set(libraries.flatMap(({ loads = [] }) => loads))
  return libraries.map((library, index) => {
    const { names } = descriptions[index]
    if (library.loads || !library.sharedFlags || !names.some((name) => loaded.has(name))) return library
    return { ...library, linkFlags: library.sharedFlags, loads: names }
  })
}

/** A prefix may hold the libraries of several machines, in folders named for them or not. */
function findInPrefix({ names, headers }: LibraryDescription, target: Target, prefix: string): Library | undefined {
  const triple = target.gnuTriple ?? target.zigTriple
  const holding = (file: string, folders: readonly string[]): string[] =>
    [target.name, triple, '.']
      .flatMap((root) => folders.map((folder) => join(prefix, root, folder)))
      .filter((folder) => existsSync(join(folder, file)))
  const archive = `lib${names[0]}.a`
  const [headerFolder] = holding(headers[0], [`include/${triple}`, 'include', `include/lib${names[0]}`])
  const libraryFolder = holding(archive, [`lib/${triple}`, 'lib', 'lib64']).find((folder) =>
    mayBeFor(target.name, join(folder, archive)),
  )
  if (!headerFolder || !libraryFolder) return undefined
  const archives = names.map((name) => join(libraryFolder, `lib${name}.a`))
  const identity = digestOfPaths([join(headerFolder, headers[0]), ...archives])
  // Debian keeps the headers that differ between machines apart from the others.
  const headerFolders = [...holding('.', [`include/${triple}`]), headerFolder]
  return { compileFlags: headerFolders.flatMap((folder) => ['-isystem', folder]), linkFlags: archives, identity }
}

function findInPackage(
  description: LibraryDescription,
  target: Target,
  folder: string,
  { uses }: PackagedLibrary,
  cache: Cache,
): Promise<Library> {
  return cache.remember(['packaged library', folder, description, uses], async () => {
    const library = findInPrefix(description, target, folder)
    if (!library)
      throw new ToolchainError(`${description.title} is missing from ${folder}. Install that package again.`)
    const below = uses.map((archive) => join(folder, 'lib', archive))
    const linkFlags = [...library.linkFlags, ...below]
    const identity = keyOf(library.identity, digestOfPaths(below))
    return { value: { ...library, linkFlags, identity }, files: linkFlags }
  })
}

/** What the options name comes first, then the libraries package, and then the system. */
export async function findLibrary(
  description: LibraryDescription,
  tools: Tools,
  options: ToolchainOptions,
  cache: Cache,
): Promise<Library> {
  const supplied = findLibrariesPackage(tools.target, options.cwd ?? process.cwd())
  const packaged = supplied?.libraries[description.module]
  const origin = packaged && {
    version: packaged.version,
    licenseFile: licenseFileOf(supplied.folder, description.module),
  }
  if (description.names[0] === 'tzdata') {
    if (process.env.TZDIR || !origin)
      return findZoneData(description, process.env.TZDIR || '/usr/share/zoneinfo', cache)
    return { ...(await findZoneData(description, join(supplied.folder, 'zoneinfo'), cache)), ...origin }
  }
  // musl has crypt() itself, and WASI's C library is made from it.
  if (description.names[0] === 'crypt' && (tools.cLibrary === 'musl' || tools.target.system === 'wasi'))
    return { compileFlags: [], linkFlags: [], identity: 'musl', isPartOfTheCLibrary: true }
  if (description.names[0] === 'crypt' && tools.target.system === 'windows' && tools.family === 'zig') {
    const library = await buildFromSource(description, await muslCryptFolder(tools, cache), { tools, cache })
    if (library) return { ...library, isPartOfTheCLibrary: true }
  }
  const { libraryPrefix = [], librarySource = [] } = options
  const absent = [...libraryPrefix, ...librarySource].find((folder) => !existsSync(folder))
  if (absent) throw new ToolchainError(`The library folder ${absent} does not exist.`)
  if (description.names[0] === 'magic-data') return findMagicData(description, libraryPrefix, cache)
  for (const prefix of libraryPrefix) {
    const library = findInPrefix(description, tools.target, prefix)
    if (library) return library
  }
  for (const folder of librarySource) {
    const library = await buildFromSource(description, folder, { tools, cache, onProgress: options.onProgress })
    if (library) return library
  }
  if (!origin || options.dynamic) return findInstalled(description, tools, options, cache)
  return { ...(await findInPackage(description, tools.target, supplied.folder, packaged, cache)), ...origin }
}
