// Finds the files that `include` and `require` can load.
//
// Nothing is inlined: the path is looked up among the compiled files at run time. A path that is only partly known
// brings in every PHP file that it could name.

import { spanOf } from '../diagnostics/diagnostic.ts'
import { isWindows } from '../paths.ts'
import type { IncludeType } from '../syntax/ast.ts'
import { fromBytes, toBytes } from '../syntax/source.ts'
import { append } from './collections.ts'
import type { ComposerAutoloader } from './composer-autoload.ts'
import { fileOutsidePackage, includeNotFound, includeUnknown } from './diagnostics.ts'
import { isInside, isPhpPath } from './disk.ts'
import { type LoadSite, mayLoadUnseenFile } from './loaded-code.ts'
import type { ProgramFile } from './program.ts'
import { dirname, join, resolve } from './slash-paths.ts'
import { hole, isExact, matcher, rootMark, textOf } from './symbolic-values.ts'
import { contains } from './syntax-queries.ts'
import { type Usage, usageOf } from './usage.ts'
import { type Location, systemFolders, type World } from './world.ts'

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
  readonly #world: World
  readonly #includePath: Location[] = []
  #open: IncludeUse[] = []

  constructor(world: World) {
    this.#world = world
  }

  add(file: ProgramFile): void {
    const { includes, includePaths } = usageOf(file)
    this.#open.push(...includes)
    for (const value of includePaths.flatMap((use) => this.#world.evaluator.at(use))) {
      for (const folder of textOf(value).split(folderSeparator).filter(isExact)) {
        this.#includePath.push(this.#world.locate(folder) ?? this.#inRoot(folder))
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
    const world = this.#world
    for (const use of this.#open.splice(0)) {
      const { node, place } = use
      if (isInLoader(use) || world.isForwarder(place.file)) continue
      const paths = this.#paths(use)
      const found = paths.filter((path) => {
        if (isExact(path)) return this.#follow(path, use)
        const matches = isVague(path) && !path.endsWith('.php') ? [] : this.matching(path, place.file, true)
        for (const location of matches) {
          const from = place.file
          if (this.useAutoloader({ location, from, isResultUsed: use.resultUsed, isCertain: false })) continue
          world.request({ location, from, speculative: true }, node.type)
        }
        return matches.length > 0
      })
      // `$base . '/vendor/autoload.php'`, where nothing is known of the base.
      const usual = world.autoloaders.map(({ project }) => join(project.vendor, 'autoload.php'))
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
      const loadsCode = mayLoadUnseenFile(world, place, paths, found)
      if (loadsCode) this.loadSites.push({ kind: 'include', place, at })
      if (found.length > 0) continue
      const named = paths.filter(isExact).flatMap((path) => this.#candidates(path, place.file))
      const outside = named.find(({ path }) => !world.mayBring(place.file, path))
      if (outside) world.diagnostics.push(fileOutsidePackage(at, world.display(outside.path)))
      const isReported = place.file.origin === 'own' && !place.guarded && !loadsCode
      if (paths.length === 0 || !paths.every(isExact)) {
        this.withUnknownPath.add(place.file)
        if (isReported && world.options.include.length === 0) world.diagnostics.push(includeUnknown(at))
      } else if (isReported) {
        const isCertain = !place.caught && !contains(node.path, ({ kind }) => kind === 'Variable')
        const location = world.locate(paths[0])
        const shown = location?.rooted ? world.display(location.path) : fromBytes(paths[0])
        world.diagnostics.push(includeNotFound(at, shown, isCertain && node.type.startsWith('require')))
      }
    }
  }

  #paths({ node, place }: IncludeUse): string[] {
    const values = this.#world.evaluator.at({ node: node.path, place })
    return values
      .filter((value) => value !== null && value !== false)
      .map((value) => this.#world.withSlashes(textOf(value)))
  }

  #follow(path: string, { node, place, resultUsed }: IncludeUse): boolean {
    const world = this.#world
    const from = place.file
    for (const location of this.#candidates(path, from)) {
      if (this.useAutoloader({ location, from, isResultUsed: resultUsed, isCertain: true })) return true
      if (world.disk.expect(location.path)) {
        if (!world.fileAt(location.path) && !world.mayBring(from, location.path)) return false
        world.request({ location, from, speculative: false }, node.type)
        if (!world.locate(path) && !location.rooted) this.#offerBesideIncluder(path, location, from, node.type)
        return true
      }
    }
    return false
  }

  /** False if the path is not a `vendor/autoload.php`. */
  useAutoloader(use: AutoloaderUse): boolean {
    const autoloader = this.#world.autoloaderAt(use.location.path)
    if (autoloader) append(this.autoloaderUses, autoloader, use)
    return autoloader !== undefined
  }

  /** The system folders are not on a compiled program's `include_path`, but the includer's own folder is searched. */
  #offerBesideIncluder(path: string, target: Location, from: ProgramFile, type: IncludeType): void {
    const includer = this.#world.locationOf(from)
    const location = { ...includer, path: resolve(dirname(includer.path), fromBytes(path)) }
    if (location.path !== target.path) this.#world.forward({ location, from, speculative: false }, target, type)
  }

  find(path: string, from: ProgramFile): Location | undefined {
    return this.#candidates(path, from).find((location) => this.#world.disk.isFile(location.path))
  }

  #inRoot(path: string): Location {
    return { path: resolve(this.#world.root, fromBytes(path)), rooted: true }
  }

  /** PHP tries a relative path along `include_path`, whose `.` is taken to be the entry's folder, then by the includer. */
  #candidates(path: string, from: ProgramFile): Location[] {
    const world = this.#world
    const absolute = world.locate(path)
    if (absolute) return [absolute]
    if (path === '' || path.includes(rootMark) || path.includes('\0')) return []
    const includer = world.locationOf(from)
    const system = systemFolders.filter((folder) => world.disk.isFolder(folder))
    const folders: Location[] = [
      ...world.autoloaders.flatMap(({ includePath }) => includePath.map((folder) => ({ path: folder, rooted: true }))),
      this.#inRoot('.'),
      ...this.#includePath,
      { ...includer, path: dirname(includer.path) },
      { path: resolve(world.options.cwd), rooted: true },
      ...(path.startsWith('.') ? [] : system.map((folder) => ({ path: folder, rooted: false }))),
    ]
    return folders.map((folder) => ({ ...folder, path: resolve(folder.path, fromBytes(path)) }))
  }

  /** The files that a path with holes can name. One that starts with a hole is looked for near `from`. */
  matching(pattern: string, from: ProgramFile, isWatched: boolean, accept = isPhpPath): Location[] {
    const world = this.#world
    const known = pattern.slice(0, pattern.lastIndexOf('/', pattern.indexOf(hole)) + 1)
    const includer = world.locationOf(from)
    const near = from.origin === 'own' ? world.root : (world.packageOf(includer.path)?.folder ?? dirname(includer.path))
    const folders = known ? this.#candidates(known, from) : [{ ...includer, path: near }]
    const folder = folders.find(({ path }) => world.disk.isFolder(path))
    if (!folder || folder.path === dirname(folder.path)) return []
    // A dependency cannot know the project's files; a path of its own that could reach them names its own.
    if (from.origin !== 'own' && world.originOf(folder.path) === 'own') return []
    if (isWatched && from.origin === 'own') world.disk.watchFolder(folder.path)

    const rest = pattern.slice(known.length)
    const matches = matcher(known ? rest : rest.replace(new RegExp(`^${hole}(?:/\\.\\.)*/`), hole))
    const isExtensionKnown = /\.\w+$/.test(rest)
    const isForeign = (inner: string): boolean =>
      (world.isInVendor(inner) && !world.isInVendor(folder.path)) || (isVague(pattern) && isInside(near, inner))
    return world.disk
      .filesUnder(folder.path, isForeign)
      .filter((path) => (isExtensionKnown || accept(path)) && matches(toBytes(path.slice(folder.path.length + 1))))
      .filter((path) => world.mayBring(from, path))
      .map((path) => ({ path, rooted: folder.rooted }))
  }
}
