// What a build's inputs looked like, so that "has anything changed?" costs one `stat` per path.
//
// A snapshot errs on the side of stale: an input that may have been written while the build read it never matches.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { BuildInputs } from '../compiler.ts'
import type { Options } from '../options.ts'
import { isPhpPath } from '../program/disk.ts'
import { attempt, stampOf } from '../toolchain/cache.ts'

/** File times come from a coarser clock than Date.now(), which can run this far ahead of them. */
const clockSlackMilliseconds = 10
const neverMatches = 'changed during the build'

const statIfPossible = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }))

/** A folder's entries, but for installed JavaScript packages and hidden files; none if it cannot be read. */
export function visibleEntries(folder: string): Dirent[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
  return entries.filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
}

export function nearestExistingFolder(path: string): string {
  let folder = dirname(path)
  while (!statIfPossible(folder)?.isDirectory() && folder !== dirname(folder)) folder = dirname(folder)
  return folder
}

/** The moment before a build, with the state of the files and folders that it is expected to read. */
export class BuildStart {
  readonly #time = Date.now() - clockSlackMilliseconds
  readonly #stamps: ReadonlyMap<string, string>
  readonly entries: ReadonlyMap<string, readonly Dirent[]>

  constructor(files: readonly string[], folders: readonly string[] = []) {
    this.#stamps = new Map([...files, ...folders].map((path) => [path, stampOf(path)]))
    this.entries = new Map(folders.map((folder) => [folder, visibleEntries(folder)]))
  }

  /** The stamp that the path had throughout the build. */
  stableStamp(path: string): string {
    const known = this.#stamps.get(path)
    if (known !== undefined) return known
    const changedAt = statIfPossible(path)?.ctimeMs ?? 0
    return changedAt >= this.#time && changedAt <= Date.now() + 1 ? neverMatches : stampOf(path)
  }
}

export class Snapshot {
  readonly inputs: BuildInputs
  readonly #files: ReadonlyMap<string, string>
  readonly #folders = new Map<string, { stamp: string; listing: string }>()
  readonly #globsMatchAnyFile: boolean
  readonly #ignored: ReadonlySet<string>

  /** `ignored` holds the outputs, which would otherwise make each build the cause of the next. */
  constructor(inputs: BuildInputs, start: BuildStart, options: Options, ignored: readonly string[] = []) {
    this.inputs = inputs
    this.#globsMatchAnyFile = options.embed.length + options.include.length > 0
    this.#ignored = new Set(ignored)
    this.#files = new Map(inputs.files.map((file) => [file, start.stableStamp(file)]))
    for (const folder of inputs.directories) this.#record(folder, start)
  }

  /** The input folders and all folders inside them. */
  get folders(): string[] {
    return [...this.#folders.keys()]
  }

  isStale(): boolean {
    for (const [file, stamp] of this.#files) if (stampOf(file) !== stamp) return true
    return this.treeChanged()
  }

  /** Whether a file that matters has appeared, gone or been renamed. */
  treeChanged(): boolean {
    if (this.inputs.missing.some((path) => existsSync(path))) return true
    for (const [folder, seen] of this.#folders) {
      const stamp = stampOf(folder)
      if (stamp === seen.stamp) continue
      if (listingOf(this.#relevant(folder, visibleEntries(folder))) !== seen.listing) return true
      seen.stamp = stamp
    }
    return false
  }

  #record(folder: string, start: BuildStart): void {
    if (this.#folders.has(folder)) return
    const stamp = stampOf(folder)
    const entries = this.#relevant(folder, visibleEntries(folder))
    const isSettled = start.stableStamp(folder) === stamp
    // Writing the output changes its folder's stamp, so the entries from before the build decide.
    const before = isSettled ? entries : start.entries.get(folder)
    const listing = before ? listingOf(this.#relevant(folder, before)) : neverMatches
    this.#folders.set(folder, { stamp: isSettled ? stamp : neverMatches, listing })
    for (const entry of entries) if (entry.isDirectory()) this.#record(join(folder, entry.name), start)
  }

  #relevant(folder: string, entries: readonly Dirent[]): Dirent[] {
    // A dependency's data files are embedded without a glob.
    const anyFileMatters = this.#globsMatchAnyFile || folder.includes(`${sep}vendor${sep}`)
    return entries
      .filter((entry) => anyFileMatters || !entry.isFile() || isPhpPath(entry.name))
      .filter((entry) => !this.#ignored.has(join(folder, entry.name)))
  }
}

const listingOf = (entries: readonly Dirent[]): string => entries.map(({ name }) => name).join('/')
