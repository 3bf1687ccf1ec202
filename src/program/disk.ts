// One build's view of the file system. It answers each question once, and notes what a watcher must follow.
//
// What is derived from a file or folder is kept across builds, for as long as its size and times stay the same.

import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs'
import { normalize } from 'node:path'
import { isWindows } from '../paths.ts'
import { remember } from './collections.ts'
import type { BuildInputs } from './inputs.ts'
import { join, slashed } from './slash-paths.ts'

export type DiskCache = Map<string, { readonly stamp: string; readonly value: unknown }>

export interface Search {
  readonly skip?: (folder: string) => boolean
  /** Only a guess leads to the folder, which may be a home or temporary one. Searching that must not take minutes. */
  readonly isGuess?: boolean
}

const mostFoldersInGuess = 5000

export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`)

export const isPhpPath = (path: string): boolean => /\.(?:php|inc|phtml)$/.test(path)

export function orUndefined<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

export class Disk {
  readonly #cache: DiskCache
  readonly #stats = new Map<string, Stats | undefined>()
  readonly #realPaths = new Map<string, string>()
  readonly #files = new Set<string>()
  readonly #directories = new Set<string>()
  readonly #missing = new Set<string>()

  constructor(cache: DiskCache) {
    this.#cache = cache
  }

  get inputs(): BuildInputs {
    // Watchers know paths as the system spells them.
    const spelled = (paths: Set<string>): string[] => (isWindows ? Array.from(paths, normalize) : [...paths])
    return { files: spelled(this.#files), directories: spelled(this.#directories), missing: spelled(this.#missing) }
  }

  #stat(path: string): Stats | undefined {
    return remember(this.#stats, path, () => orUndefined(() => statSync(path, { throwIfNoEntry: false })))
  }

  isFile(path: string): boolean {
    return this.#stat(path)?.isFile() ?? false
  }

  isFolder(path: string): boolean {
    return this.#stat(path)?.isDirectory() ?? false
  }

  exists(path: string): boolean {
    return this.isFile(path) || this.isFolder(path)
  }

  sizeOf(path: string): number {
    return this.#stat(path)?.size ?? 0
  }

  modeOf(path: string): number {
    const mode = this.#stat(path)?.mode ?? 0
    if (!isWindows || !mode) return mode
    // Windows has no such permissions, so these are the ones of a checkout elsewhere.
    const isProgram =
      this.isFolder(path) || orUndefined(() => this.derive(path, 'text', (text) => text).startsWith('#!'))
    return (mode & ~0o777) | (isProgram ? 0o755 : 0o644)
  }

  /** Like `isFile`, for a file whose appearance would change the program. */
  expect(path: string): boolean {
    const exists = this.isFile(path)
    if (!exists) this.#missing.add(path)
    return exists
  }

  realPath(path: string): string {
    return remember(this.#realPaths, path, () => slashed(orUndefined(() => realpathSync.native(path)) ?? path))
  }

  watchFile(path: string): void {
    this.#files.add(path)
  }

  watchFolder(path: string): void {
    if (this.isFolder(path)) this.#directories.add(path)
    else this.#missing.add(path)
  }

  #cached<Result>(path: string, purpose: string, compute: (previous?: Result) => Result): Result {
    const stats = this.#stat(path)
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`
    const key = `${purpose} ${path}`
    const known = this.#cache.get(key)
    if (known?.stamp === stamp) return known.value as Result
    const value = compute(known?.value as Result | undefined)
    // File times are coarse, so a second change straight after the first could leave the stamp as it is.
    const isSettled = stats !== undefined && Date.now() - stats.ctimeMs > 50
    this.#cache.set(key, { stamp: isSettled ? stamp : '', value })
    return value
  }

  /** `derive` gets the file's bytes, and its last result for this path and purpose. */
  derive<Result>(path: string, purpose: string, derive: (text: string, previous?: Result) => Result): Result {
    return this.#cached<Result>(path, purpose, (previous) => derive(readFileSync(path, 'latin1'), previous))
  }

  read(path: string): string {
    this.watchFile(path)
    return this.derive(path, 'text', (text) => text)
  }

  namesIn(folder: string): string[] {
    return this.#entries(folder).map(({ name }) => name)
  }

  foldersIn(folder: string): string[] {
    return this.#entries(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []))
  }

  #entries(folder: string): Dirent[] {
    return this.#cached(folder, 'entries', () => {
      const entries = orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? []
      return entries.sort((a, b) => (a.name < b.name ? -1 : 1))
    })
  }

  /** Every file at any depth, nearest first, but for dotfiles, `node_modules` and the folders that `skip` names. */
  filesUnder(root: string, search: Search = {}): string[] {
    return this.#walk(root, search, (name) => name.startsWith('.') || name === 'node_modules').files
  }

  /** Like `filesUnder`, with dotfiles, and then the folders that are empty. */
  contentsOf(root: string, search: Search = {}): string[] {
    const { files, folders } = this.#walk(root, search, (name) => name === '.git' || name === 'node_modules')
    return [...files, ...folders.filter((folder) => this.#entries(folder).length === 0)]
  }

  #walk(root: string, { skip, isGuess }: Search, isHidden: (name: string) => boolean) {
    const files: string[] = []
    const folders = [root]
    const linked = new Set<string>()
    for (const folder of folders) {
      for (const entry of this.#entries(folder)) {
        if (isHidden(entry.name)) continue
        const path = folder.endsWith('/') ? folder + entry.name : `${folder}/${entry.name}`
        const isLink = entry.isSymbolicLink()
        if (isLink ? this.isFile(path) : entry.isFile()) files.push(path)
        if (!(isLink ? this.isFolder(path) : entry.isDirectory()) || skip?.(path)) continue
        if (isLink) {
          const target = this.realPath(path)
          if (linked.has(target) || isInside(target, this.realPath(folder))) continue
          linked.add(target)
        }
        if (!isGuess || folders.length < mostFoldersInGuess) folders.push(path)
      }
    }
    return { files, folders }
  }
}
