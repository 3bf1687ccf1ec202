// Finds the files that `include` and `require` can load.
//
// Nothing is inlined: the path is looked up among the compiled files at run time. A path that is only partly known
// brings in every PHP file that it could name.

import { spanOf } from '../diagnostics/diagnostic.ts'
import { isWindows } from '../paths.ts'
import { fromBytes, toBytes } from '../syntax/source.ts'
import { append } from './collections.ts'
import type { ComposerAutoloader } from './composer-autoload.ts'
import { fileOutsidePackage, includeNotFound, includeUnknown } from './diagnostics.ts'
import { type Discovery, type Location, systemFolders } from './discovery.ts'
import { isInside, isPhpPath } from './disk.ts'
import { type LoadSite, mayLoadUnseenFile } from './loaded-code.ts'
import type { ProgramFile } from './program.ts'
import { dirname, join, resolve } from './slash-paths.ts'
import { hole, isExact, matcher, rootMark, textOf } from './symbolic-values.ts'
import { contains } from './syntax-queries.ts'
import { type Usage, usageOf } from './usage.ts'

type IncludeUse = Usage['includes'][number]

export interface AutoloaderUse {
  readonly location: Location
  readonly from: ProgramFile
  /** Absent where the path is only built, and some other expression may include it. */
  readonly isResultUsed?: boolean
  /** False if the include may be of some other file. */
  readonly isCertain: boolean
}

/** Says nothing of the file but, at most, its extension and that it is in some folder. */
export const isVague = (pattern: string): boolean => new RegExp(`^[${hole}/]*${hole}(?:\\.\\w+)?$`).test(pattern)

/** Of either system's `include_path`, but not the colon of a drive. */
const folderSeparator = isWindows ? /;|(?<!\b[A-Za-z]):|:(?![\\/])/ : /[:;]/

const namesAutoloader = (pattern: string, path: string): boolean =>
  pattern.startsWith(hole) &&
  pattern.endsWith('/autoload.php') &&
  matcher(pattern.replace(/(?:\/\.\.)+/, ''))(toBytes(path))

export class Includes {
  /** The files with an include that nothing is known about. */
  readonly withUnknownPath = new Set<ProgramFile>()
  /** The result of such an include is used. */
  usesUnknownResult = false
  /** Where each Composer project's `vendor/autoload.php` is included. */
  readonly autoloaderUses = new Map<ComposerAutoloader, AutoloaderUse[]>()
  /** The includes that may load a file which the build has not seen. */
  readonly loadSites: LoadSite[] = []
  readonly #discovery: Discovery
  readonly #includePath: Location[] = []
  #open: IncludeUse[] = []

  constructor(discovery: Discovery) {
    this.#discovery = discovery
  }

  add(file: ProgramFile): void {
    const { includes, includePaths } = usageOf(file)
    this.#open.push(...includes)
    for (const value of includePaths.flatMap((use) => this.#discovery.evaluator.at(use))) {
      for (const folder of textOf(value).split(folderSeparator).filter(isExact)) {
        this.#includePath.push(this.#discovery.locate(folder) ?? this.#inRoot(folder))
      }
    }
  }

  /** Follows the paths that are wholly known. The others wait, since a file yet to come may define their constants. */
  followExact(): void {
    this.#open = this.#open.filter((use) => {
      const paths = this.#paths(use)
      if (!paths.every(isExact)) return true
      return !paths.map((path) => this.#follow(path, use)).every(Boolean)
    })
  }

  /** Follows what is left, but not in an autoloader, whose files are found class by class. */
  followRest(isInLoader: (use: IncludeUse) => boolean): void {
    const discovery = this.#discovery
    for (const use of this.#open.splice(0)) {
      const { node, place } = use
      if (isInLoader(use) || discovery.isForwarder(place.file)) continue
      const paths = this.#paths(use)
      const found = paths.filter((path) => {
        if (isExact(path)) return this.#follow(path, use)
        const matches = isVague(path) && !path.endsWith('.php') ? [] : this.matching(path, place.file, true)
        for (const location of matches) {
          const from = place.file
          if (this.useAutoloader({ location, from, isResultUsed: use.resultUsed, isCertain: false })) continue
          discovery.request({ location, from, speculative: true }, node.type)
        }
        return matches.length > 0
      })
      // `$base . '/vendor/autoload.php'`, where nothing is known of the base.
      const usual = discovery.autoloaders.map(({ project }) => join(project.vendor, 'autoload.php'))
      for (const path of usual.filter((path) => paths.some((text) => namesAutoloader(text, path)))) {
        const location = { path, rooted: true }
        this.useAutoloader({ location, from: place.file, isResultUsed: use.resultUsed, isCertain: false })
        found.push(path)
      }
      if (paths.some(isVague)) {
        this.withUnknownPath.add(place.file)
        this.usesUnknownResult ||= use.resultUsed
      }
      const at = spanOf(place.file.source, node)
      const loadsCode = mayLoadUnseenFile(discovery, place, paths, found)
      if (loadsCode) this.loadSites.push({ kind: 'include', place, at })
      if (found.length > 0) continue
      const named = paths.filter(isExact).flatMap((path) => this.#candidates(path, place.file))
      const outside = named.find(({ path }) => !discovery.mayBring(place.file, path))
      if (outside) discovery.diagnostics.push(fileOutsidePackage(at, discovery.display(outside.path)))
      const isReported = place.file.origin === 'own' && !place.guarded && !loadsCode
      if (paths.length === 0 || !paths.every(isExact)) {
        this.withUnknownPath.add(place.file)
        if (isReported && discovery.options.include.length === 0) discovery.diagnostics.push(includeUnknown(at))
      } else if (isReported) {
        const isCertain = !place.caught && !contains(node.path, ({ kind }) => kind === 'Variable')
        const location = discovery.locate(paths[0])
        const shown = location?.rooted ? discovery.display(location.path) : fromBytes(paths[0])
        discovery.diagnostics.push(includeNotFound(at, shown, isCertain && node.type.startsWith('require')))
      }
    }
  }

  #paths({ node, place }: IncludeUse): string[] {
    const values = this.#discovery.evaluator.at({ node: node.path, place })
    return values
      .filter((value) => value !== null && value !== false)
      .map((value) => this.#discovery.withSlashes(textOf(value)))
  }

  #follow(path: string, { node, place, resultUsed }: IncludeUse): boolean {
    const discovery = this.#discovery
    const from = place.file
    for (const location of this.#candidates(path, from)) {
      if (this.useAutoloader({ location, from, isResultUsed: resultUsed, isCertain: true })) return true
      if (discovery.disk.expect(location.path)) {
        if (!discovery.fileAt(location.path) && !discovery.mayBring(from, location.path)) return false
        discovery.request({ location, from, speculative: false }, node.type)
        return true
      }
    }
    return false
  }

  /** False if the path is not a `vendor/autoload.php`. */
  useAutoloader(use: AutoloaderUse): boolean {
    const autoloader = this.#discovery.autoloaderAt(use.location.path)
    if (autoloader) append(this.autoloaderUses, autoloader, use)
    return autoloader !== undefined
  }

  find(path: string, from: ProgramFile): Location | undefined {
    return this.#candidates(path, from).find((location) => this.#discovery.disk.isFile(location.path))
  }

  #inRoot(path: string): Location {
    return { path: resolve(this.#discovery.root, fromBytes(path)), rooted: true }
  }

  /** PHP tries a relative path along `include_path`, whose `.` is taken to be the entry's folder, then by the includer. */
  #candidates(path: string, from: ProgramFile): Location[] {
    const discovery = this.#discovery
    const absolute = discovery.locate(path)
    if (absolute) return [absolute]
    if (path === '' || path.includes(rootMark) || path.includes('\0')) return []
    const includer = discovery.locationOf(from)
    const system = systemFolders.filter((folder) => discovery.disk.isFolder(folder))
    const folders: Location[] = [
      ...discovery.autoloaders.flatMap(({ includePath }) =>
        includePath.map((folder) => ({ path: folder, rooted: true })),
      ),
      this.#inRoot('.'),
      ...this.#includePath,
      { ...includer, path: dirname(includer.path) },
      { path: resolve(discovery.options.cwd), rooted: true },
      ...(path.startsWith('.') ? [] : system.map((folder) => ({ path: folder, rooted: false }))),
    ]
    return folders.map((folder) => ({ ...folder, path: resolve(folder.path, fromBytes(path)) }))
  }

  /** The files that a path with holes can name. One that starts with a hole is looked for near `from`. */
  matching(pattern: string, from: ProgramFile, isWatched: boolean, accept = isPhpPath): Location[] {
    const discovery = this.#discovery
    const known = pattern.slice(0, pattern.lastIndexOf('/', pattern.indexOf(hole)) + 1)
    const includer = discovery.locationOf(from)
    const near =
      from.origin === 'own' ? discovery.root : (discovery.packageOf(includer.path)?.folder ?? dirname(includer.path))
    const folders = known ? this.#candidates(known, from) : [{ ...includer, path: near }]
    const folder = folders.find(({ path }) => discovery.disk.isFolder(path))
    if (!folder || folder.path === dirname(folder.path)) return []
    // A dependency cannot know the project's files; a path of its own that could reach them names its own.
    if (from.origin !== 'own' && discovery.originOf(folder.path) === 'own') return []
    if (isWatched && from.origin === 'own') discovery.disk.watchFolder(folder.path)

    const rest = pattern.slice(known.length)
    const matches = matcher(known ? rest : rest.replace(new RegExp(`^${hole}(?:/\\.\\.)*/`), hole))
    const isExtensionKnown = /\.\w+$/.test(rest)
    const search = discovery.searchFrom(folder.path)
    const skip = (inner: string): boolean => search.skip(inner) || (isVague(pattern) && isInside(near, inner))
    return discovery.disk
      .filesUnder(folder.path, { ...search, skip })
      .filter((path) => (isExtensionKnown || accept(path)) && matches(toBytes(path.slice(folder.path.length + 1))))
      .filter((path) => discovery.mayBring(from, path))
      .map((path) => ({ path, rooted: folder.rooted }))
  }
}
