// Answers as a project's Composer autoloader would: the class map first, then PSR-4 by longest prefix, then PSR-0.

import { globSync } from 'tinyglobby'
import { fromBytes, toBytes } from '../syntax/source.ts'
import { classesDeclaredIn } from './class-scan.ts'
import { type ComposerProject, mayBring, type Package } from './composer.ts'
import { type Disk, isInside } from './disk.ts'
import { join, resolve } from './slash-paths.ts'
import { escapeRegExp } from './symbolic-values.ts'

export interface Prefix {
  /** A byte string. */
  readonly prefix: string
  readonly folder: string
  readonly owner: Package
}

const validName = /^[a-z_\x80-\xff][\w\x80-\xff]*(?:\\[\w\x80-\xff]+)*$/i

function exclusionsOf({ folder, autoload }: Package): RegExp[] {
  return autoload.excluded.map((pattern) => {
    const path = escapeRegExp(join(folder, pattern).replace(/\/$/, ''))
    return new RegExp(`^${path.replaceAll('\\*\\*', '.+?').replaceAll('\\*', '[^/]+?')}(?:$|/)`)
  })
}

export class ComposerAutoloader {
  readonly project: ComposerProject
  /** The `files` of every package, in the order in which they run. */
  readonly files: readonly { readonly path: string; readonly package: Package }[]
  readonly includePath: readonly string[]
  readonly classMap = new Map<string, string>()
  readonly psr4: readonly Prefix[]
  readonly psr0: readonly Prefix[]
  readonly #disk: Disk
  #all: Map<string, string> | undefined

  constructor(disk: Disk, project: ComposerProject) {
    this.#disk = disk
    this.project = project
    const rootFirst = project.packages.toReversed()
    const prefixes = (kind: 'psr4' | 'psr0'): Prefix[] =>
      rootFirst
        .flatMap((owner) =>
          owner.autoload[kind].map(([prefix, path]) => ({
            prefix: toBytes(prefix),
            folder: resolve(owner.folder, path),
            owner,
          })),
        )
        .sort((a, b) => b.prefix.length - a.prefix.length)
    this.psr4 = prefixes('psr4')
    this.psr0 = prefixes('psr0')
    this.files = project.packages.flatMap((owner) =>
      owner.autoload.files.map((path) => ({ path: resolve(owner.folder, path), package: owner })),
    )
    this.includePath = rootFirst.flatMap(({ folder, autoload }) =>
      autoload.includePath.map((path) => resolve(folder, path)),
    )
    const exclusions = rootFirst.flatMap(exclusionsOf)
    for (const owner of rootFirst) this.#scanClassMap(owner, exclusions)
    const installedVersions = join(project.vendor, 'composer/InstalledVersions.php')
    if (disk.isFile(installedVersions)) this.classMap.set('Composer\\InstalledVersions', installedVersions)
  }

  #scanClassMap(owner: Package, exclusions: readonly RegExp[]): void {
    const { folder, autoload } = owner
    const disk = this.#disk
    const roots = autoload.classmap.flatMap((entry) =>
      entry.includes('*')
        ? globSync(entry.replace(/\/$/, ''), {
            cwd: folder,
            absolute: true,
            onlyFiles: false,
            expandDirectories: false,
          })
        : [resolve(folder, entry)],
    )
    for (const root of roots.map((path) => resolve(path))) {
      const isOwn = !isInside(this.project.vendor, root)
      if (isOwn && !disk.isFile(root)) disk.watchFolder(root)
      const paths = disk.isFile(root) ? [root] : this.#filesUnder(root).filter((path) => /\.(?:php|inc)$/.test(path))
      for (const path of paths) {
        if (exclusions.some((exclusion) => exclusion.test(path)) || !mayBring(disk, this.project, owner, path)) continue
        if (isOwn) disk.watchFile(path)
        for (const name of classesDeclaredIn(disk, path)) if (!this.classMap.has(name)) this.classMap.set(name, path)
      }
    }
  }

  #filesUnder(folder: string): string[] {
    return this.#disk.filesUnder(folder, { skip: (inner) => inner === this.project.vendor })
  }

  /** Where the class could be, in the order of the search. */
  candidates(name: string): string[] {
    const mapped = this.classMap.get(name)
    if (mapped) return [mapped]
    const paths: string[] = []
    const add = ({ folder, owner }: Prefix, stem: string): void => {
      const path = `${folder}/${fromBytes(stem)}.php`
      if (mayBring(this.#disk, this.project, owner, path)) paths.push(path)
    }
    for (const rule of this.psr4) {
      if (name.startsWith(rule.prefix)) add(rule, name.slice(rule.prefix.length).replaceAll('\\', '/'))
    }
    for (const rule of this.psr0) {
      if (name.startsWith(rule.prefix)) add(rule, name.replace(/_(?=[^\\]*$)|\\/g, '/'))
    }
    return paths
  }

  /** Every name that it can load, with its file. */
  all(): ReadonlyMap<string, string> {
    if (this.#all) return this.#all
    const all = new Map(this.classMap)
    const addFolder = (folder: string, namesFor: (stem: string) => string[]): void => {
      for (const path of this.#filesUnder(folder)) {
        if (!path.endsWith('.php')) continue
        const stem = toBytes(path.slice(folder.length + 1, -4))
        for (const name of namesFor(stem)) if (validName.test(name) && !all.has(name)) all.set(name, path)
      }
    }
    for (const { prefix, folder } of this.psr4) addFolder(folder, (stem) => [prefix + stem.replaceAll('/', '\\')])
    for (const { prefix, folder } of this.psr0) {
      const readings = (stem: string): string[] => ['\\', '_'].map((separator) => stem.replaceAll('/', separator))
      addFolder(folder, (stem) => readings(stem).filter((name) => name.startsWith(prefix)))
    }
    this.#all = all
    return all
  }

  /** The folders in which a new own class could appear. */
  ownFolders(): string[] {
    const folders = [...this.psr4, ...this.psr0].map(({ folder }) => folder)
    return folders.filter((folder) => !isInside(this.project.vendor, folder))
  }
}

/** A PHP literal for a byte string. */
export const phpBytes = (bytes: string): string => `'${bytes.replace(/['\\]/g, '\\$&')}'`

/** A PHP literal, as bytes, for a path. */
export const phpString = (path: string): string => phpBytes(toBytes(path))
