// Finds the executable of an earlier link when there is no C compiler. Its usual key cannot be worked out then, since
// that takes asking the compiler and pkg-config about the linker and the libraries.
import { existsSync } from 'node:fs'
import { basename, sep } from 'node:path'
import { makeRunnable } from '../../runtime/js/private-copy.ts'
import { type Cache, digestOfPaths, keyOf } from './cache.ts'
import { holdWhileRunning } from './eviction.ts'
import type { RuntimeEnvironment } from './runtime.ts'
import type { Executable, ForeignLibraries, ToolchainOptions } from './toolchain.ts'

interface Link {
  readonly executableKey: string
  readonly contents: Omit<Executable, 'path' | 'hash'>
  /** The libraries in folders that the user named, and their digest. The system's may be gone with the compiler. */
  readonly ownLibraries: readonly string[]
  readonly digest: string
}

export class LinkHistory {
  private readonly cache: Cache
  private readonly key: string
  private readonly ownFolders: readonly string[]

  constructor(
    { cache, tools, index }: RuntimeEnvironment,
    { mode, dynamic, debug, libraryPrefix = [], librarySource }: ToolchainOptions,
    objects: readonly string[],
    named: ForeignLibraries,
  ) {
    const settings = [mode, dynamic, debug, libraryPrefix, librarySource, named]
    const names = objects.map((path) => basename(path))
    this.cache = cache
    this.key = keyOf('last link', tools.identity, index.digest, settings, names)
    this.ownFolders = [...libraryPrefix, ...named.folders]
  }

  record(executableKey: string, contents: Link['contents'], libraryFlags: readonly string[]): void {
    const ownLibraries = libraryFlags.filter((flag) => this.ownFolders.some((folder) => flag.startsWith(folder + sep)))
    const link: Link = { executableKey, contents, ownLibraries, digest: digestOfPaths(ownLibraries) }
    this.cache.putRecord(this.key, link)
  }

  /** Throws `absence` if something has changed. */
  recall(absence: Error): Executable {
    const link = this.cache.get<Link>(this.key)?.value
    if (!link?.ownLibraries.every(existsSync) || digestOfPaths(link.ownLibraries) !== link.digest) throw absence
    const executable = this.cache.getIntact(link.executableKey)
    // A cache that was restored from an archive may have lost its modes.
    if (!executable || !makeRunnable(executable.path)) throw absence
    holdWhileRunning(this.cache.folder, executable.path)
    return { path: executable.path, hash: executable.digest, ...link.contents }
  }
}
