// Follows the paths that a program builds: to PHP that must be compiled in, and to data that the executable carries.
//
// A package gets its data unasked (`package-data.ts`). Own files may be secrets, so they are embedded only on request,
// and the build names those that the executable will not find (`own-data.ts`).

import type { Expression } from '../syntax/ast.ts'
import type { Autoload } from './autoload.ts'
import { BaseSearch, ownBases } from './base-folders.ts'
import { classesDeclaredIn } from './class-scan.ts'
import { addNew } from './collections.ts'
import type { Discovery, Location } from './discovery.ts'
import { isPhpPath } from './disk.ts'
import { warnOfIgnoredFiles } from './ignored-files.ts'
import type { Includes } from './includes.ts'
import { contentsOf, type Habits, habitsOf, isBase, type NamedPath, namesPhp, pathsIn } from './named-paths.ts'
import { filesOfOption } from './option-files.ts'
import { checkOwnData } from './own-data.ts'
import { PackageData } from './package-data.ts'
import type { EmbeddedFile, ProgramFile } from './program.ts'
import { placeIn } from './symbolic.ts'
import { contains } from './syntax-queries.ts'
import type { Use } from './usage.ts'

/** PHP files that a path leads to, and that the program needs only if it can do something with them. */
export interface Lead {
  readonly locations: readonly Location[]
  readonly from: ProgramFile
  /** Whether they may be included. */
  mayInclude(): boolean
  /** Whether their classes may be found by listing the folder. */
  mayDiscover(): boolean
}

export class DataFiles {
  readonly #discovery: Discovery
  readonly #includes: Includes
  readonly #autoload: Autoload
  readonly #packages: PackageData
  readonly #bases: BaseSearch
  readonly #own: NamedPath[] = []
  readonly #seen = new Set<string>()
  #toInclude: Lead[] = []
  #toDiscover: Lead[] = []
  /** Own files that a listing must show, if they are compiled. */
  readonly #listed: Location[] = []

  constructor(discovery: Discovery, includes: Includes, autoload: Autoload) {
    this.#discovery = discovery
    this.#includes = includes
    this.#autoload = autoload
    this.#bases = new BaseSearch(discovery)
    this.#packages = new PackageData(
      discovery,
      includes,
      (lead) => this.#addLead(lead),
      () => this.#someFile('listsFolders'),
    )
  }

  #someFile(habit: keyof Habits): boolean {
    return this.#discovery.files.some((file) => habitsOf(file)[habit])
  }

  #addLead(lead: Lead): void {
    if (lead.locations.length === 0) return
    this.#toInclude.push(lead)
    this.#toDiscover.push(lead)
  }

  /** Takes a computed text, which may have holes. */
  add(text: string, use: Use<Expression>): void {
    const discovery = this.#discovery
    const from = use.place.file
    for (const named of pathsIn(discovery, text, use)) {
      const { location, pattern, taker } = named
      const isOwn = discovery.originOf(discovery.disk.realPath(location.path)) === 'own'
      if (!addNew(this.#seen, [from.key, location.path, pattern, taker].join('\0'))) continue
      if (this.#includes.useAutoloader({ location, from, isCertain: false })) continue
      if (!isOwn) this.#packages.add(named)
      else if (from.origin === 'own' && location.rooted) this.#addOwn(named)
    }
  }

  #addOwn(named: NamedPath): void {
    this.#own.push(named)
    if (!isBase(this.#discovery, named)) this.#followOwn(named)
  }

  #followOwn(named: NamedPath): void {
    const discovery = this.#discovery
    const isFolder = discovery.disk.isFolder(named.location.path)
    const locations = contentsOf(discovery, named)
      .filter(isPhpPath)
      .map((path) => ({ path, rooted: true }))
    if (isFolder && locations.length > 0) discovery.disk.watchFolder(named.location.path)
    if (isFolder) this.#listed.push(...locations)
    const hasUnknownInclude = (): boolean => this.#includes.withUnknownPath.size > 0
    this.#addLead({
      locations,
      from: named.use.place.file,
      mayInclude: () => namesPhp(named) && (hasUnknownInclude() || this.#someFile('startsPhp')),
      mayDiscover: () => isFolder && this.#someFile('listsFolders'),
    })
  }

  /** A folder that is added to a base may be listed too. */
  #followBases(): void {
    const discovery = this.#discovery
    const ownFiles = discovery.files.filter(({ origin }) => origin === 'own')
    for (const { file, literal, path } of this.#bases.find(ownBases(discovery, this.#own), ownFiles)) {
      const use = { node: literal, place: placeIn(file, null, null) }
      if (discovery.disk.isFolder(path)) this.#followOwn({ location: { path, rooted: true }, use })
    }
  }

  /** Takes the leads that the files found so far have made good. The others wait. */
  follow(): void {
    const discovery = this.#discovery
    this.#packages.survey()
    if (this.#someFile('listsFolders')) this.#followBases()
    this.#toInclude = this.#toInclude.filter(({ locations, from, mayInclude }) => {
      if (!mayInclude()) return true
      for (const location of locations) {
        if (!discovery.autoloaderAt(location.path)) discovery.request({ location, from, speculative: true }, 'require')
      }
      return false
    })
    this.#toDiscover = this.#toDiscover.filter(({ locations, from, mayDiscover }) => {
      if (!mayDiscover()) return true
      const names = locations.flatMap(({ path }) => classesDeclaredIn(discovery.disk, path))
      for (const name of names) this.#autoload.addComputed(name, from)
      return false
    })
  }

  /** `runRoot` is the folder that the executable will stand in, if known. `findable` files only have to exist. */
  finish(runRoot: string | undefined, findable: readonly string[]): EmbeddedFile[] {
    const discovery = this.#discovery
    const { disk, files } = discovery
    const { texts, names } = this.#packages.finish()
    // The bytes after `__halt_compiler()` are data by definition.
    const halting = files.filter(({ source }) => /__halt_compiler\s*\(\s*\)\s*(?:;|\?>)\s*\S/i.test(source.text))
    texts.push(
      ...halting.filter(hasHalt).map((file) => discovery.locationOf(file)),
      ...filesOfOption(discovery, 'embed'),
    )

    const carried = new Map<string, EmbeddedFile>()
    const carry = (location: Location, isListed: boolean, withText = false): void => {
      const key = discovery.keyOf(location)
      const content = withText && disk.isFile(location.path) ? disk.read(location.path) : undefined
      carried.set(key, { key, content, mode: disk.modeOf(location.path), isListed })
    }
    for (const location of [...names, ...findable.map((path) => ({ path, rooted: true }))]) {
      if (!discovery.fileAt(location.path)) carry(location, false)
    }
    if (this.#someFile('listsFolders')) {
      for (const location of this.#listed) if (discovery.fileAt(location.path)) carry(location, true)
    }
    for (const location of texts) carry(location, true, true)

    const embedded = texts.map(({ path }) => path)
    if (runRoot === undefined || disk.realPath(runRoot) !== discovery.root) {
      checkOwnData(discovery, this.#own, {
        embedded,
        runRoot,
        hasUnknownInclude: this.#includes.withUnknownPath.size > 0,
      })
    }
    const isOwn = (path: string): boolean => discovery.originOf(path) === 'own'
    warnOfIgnoredFiles(discovery, [
      ...files.filter(({ origin }) => origin === 'own').map(({ source }) => source.path),
      ...embedded.filter(isOwn),
    ])
    return [...carried.values()].sort((a, b) => (a.key < b.key ? -1 : 1))
  }
}

const hasHalt = ({ script }: ProgramFile): boolean => contains(script, ({ kind }) => kind === 'HaltCompiler')
