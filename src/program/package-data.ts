// Decides which files of its dependencies the executable carries.
//
// A file or folder that a package names is carried. A package that keeps its own folder as a base for later paths
// could name anything, so it gets all but its tests and documents. Whatever is left of such packages is carried by
// name alone: it exists, and reading it stops the program instead of giving a wrong answer.

import type { Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { classesDeclaredIn } from './class-scan.ts'
import { remember } from './collections.ts'
import type { Lead } from './data-files.ts'
import { type Discovery, type Location, systemFolders } from './discovery.ts'
import { isInside, isPhpPath } from './disk.ts'
import type { Includes } from './includes.ts'
import { liveCode } from './live-code.ts'
import {
  contentsOf,
  findsFolderOfClass,
  habitsOf,
  isBase,
  type NamedPath,
  namesFileReader,
  namesPhp,
  readsSources,
} from './named-paths.ts'
import type { ProgramFile } from './program.ts'
import { basename, dirname, relative } from './slash-paths.ts'
import { placeIn } from './symbolic.ts'
import { someChild } from './syntax-queries.ts'
import { usageOf } from './usage.ts'

const inTests = /(?:^|\/)tests?\//i
const forDevelopers = /^(?:\.|(?:docs?|examples?|benchmarks?|tests?|vendor)\/|[^/]*\.(?:md|rst|lock)$)/i
const inScripts = /^(?:bin|build|scripts?|tools?|utils?)\//
/** Tests in a folder of data are part of it, as in a project's skeleton, unless there are this many bytes of them. */
const mostTestBytes = 256 * 1024

const findsFile = (node: Node): boolean => node.kind === 'Identifier' && lowerCase(node.name) === 'getfilename'

/** Many a package has a reader of annotations that nothing calls, beside live code that only compares file names. */
function mayReadSources(files: readonly ProgramFile[]): boolean {
  const readers = files.filter(readsSources)
  if (readers.length === 0) return false
  const isLive = liveCode(files)
  const mayRun = (file: ProgramFile, node: Node, test: (node: Node) => boolean): boolean => {
    if ((node.kind === 'Method' || node.kind === 'Function') && !isLive(placeIn(file, null, node))) return false
    return test(node) || someChild(node, (child) => mayRun(file, child, test))
  }
  return readers.some((file) => [findsFile, namesFileReader].every((test) => mayRun(file, file.script, test)))
}

/** A package, or a folder of a system library. */
interface Home {
  readonly location: Location
  /** Absolute paths of what it may read. */
  readonly data: Set<string>
  isOpen: boolean
}

export class PackageData {
  readonly #discovery: Discovery
  readonly #includes: Includes
  readonly #addLead: (lead: Lead) => void
  readonly #listsFolders: () => boolean
  readonly #homes = new Map<string, Home>()
  /** PHP files that a path names by themselves. */
  readonly #named = new Set<string>()
  #heirs: { readonly file: ProgramFile; readonly parent: string }[] = []
  /** Composer's list of what it installed. It may hold private addresses, so only own code can ask for its text. */
  readonly #records: NamedPath[] = []
  #surveyed = 0

  /** `listsFolders` tells whether any file of the program does. */
  constructor(discovery: Discovery, includes: Includes, addLead: (lead: Lead) => void, listsFolders: () => boolean) {
    this.#discovery = discovery
    this.#includes = includes
    this.#addLead = addLead
    this.#listsFolders = listsFolders
  }

  /** Undefined for what is in no package, as the files that Composer writes are. */
  #homeOf({ path, rooted }: Location): Home | undefined {
    const discovery = this.#discovery
    const own = discovery.disk.isFolder(path) ? path : dirname(path)
    const folder = discovery.isInVendor(path) ? discovery.packageOf(path)?.folder : own
    if (!folder || discovery.originOf(folder) === 'own' || systemFolders.includes(folder)) return undefined
    return remember(this.#homes, folder, () => ({ location: { path: folder, rooted }, data: new Set(), isOpen: false }))
  }

  #filesOf({ location }: Home): ProgramFile[] {
    return this.#discovery.files.filter(({ source }) => isInside(location.path, source.path))
  }

  #hasUnknownInclude({ location }: Home): boolean {
    return [...this.#includes.withUnknownPath].some(({ source }) => isInside(location.path, source.path))
  }

  #declaresClass(path: string): boolean {
    return classesDeclaredIn(this.#discovery.disk, path).length > 0
  }

  add(named: NamedPath): void {
    const discovery = this.#discovery
    const { location, use } = named
    const from = use.place.file
    const isFile = discovery.disk.isFile(location.path)
    if (isFile && isPhpPath(location.path) && discovery.mayBring(from, location.path)) {
      this.#addLead({ locations: [location], from, mayInclude: () => true, mayDiscover: () => false })
    }
    const source = from.origin === 'own' ? undefined : this.#homeOf(discovery.locationOf(from))
    if (from.origin !== 'own' && !source && discovery.isInVendor(from.source.path)) return
    // A base above the package, such as the vendor folder, leads back into it.
    const home = this.#homeOf(location) ?? (isInside(location.path, from.source.path) ? source : undefined)
    if (!home) {
      if (isFile && discovery.isInVendor(location.path) && location.path.endsWith('.json')) this.#records.push(named)
      return
    }
    const isAbove = !isInside(home.location.path, location.path)
    if (
      isAbove ||
      isBase(discovery, named) ||
      location.path === from.source.path ||
      (location.path === home.location.path && !named.pattern)
    ) {
      if (home === source || from.origin === 'own' || !discovery.isInVendor(location.path)) this.#open(home, from)
      if (isAbove || (!isFile && !(location.path === dirname(from.source.path) && habitsOf(from).listsFolders))) return
    }
    if (isFile) this.#named.add(location.path)
    const paths = this.#withoutLargeTests(contentsOf(discovery, named), location.path).filter((path) =>
      discovery.mayBring(from, path),
    )
    for (const path of paths) home.data.add(path)
    if (isFile) return
    const code = paths.filter((path) => isPhpPath(path) && !inTests.test(relative(location.path, path)))
    const lead = (files: string[]) => ({ locations: files.map((path) => ({ ...location, path })), from })
    this.#addLead({
      ...lead(code.filter((path) => !this.#declaresClass(path))),
      mayInclude: () => this.#includes.withUnknownPath.size > 0,
      mayDiscover: () => false,
    })
    this.#addLead({
      ...lead(code.filter((path) => this.#declaresClass(path))),
      mayInclude: () => this.#hasUnknownInclude(home) && (namesPhp(named) || this.#listsFolders()),
      mayDiscover: this.#listsFolders,
    })
  }

  #withoutLargeTests(paths: readonly string[], folder: string): string[] {
    const tests = new Set(paths.filter((path) => inTests.test(path.slice(folder.length))))
    const bytes = [...tests].reduce((sum, path) => sum + this.#discovery.disk.sizeOf(path), 0)
    return paths.filter((path) => bytes <= mostTestBytes || !tests.has(path))
  }

  #open(home: Home, from: ProgramFile): void {
    if (home.isOpen) return
    home.isOpen = true
    const { disk } = this.#discovery
    const top = home.location.path
    const paths = this.#withoutLargeTests(disk.contentsOf(top), top)
      .filter((path) => !forDevelopers.test(relative(top, path)) && isInside(disk.realPath(top), disk.realPath(path)))
      .filter((path) => !isPhpPath(path) || !this.#declaresClass(path))
    for (const path of paths) home.data.add(path)
    const isMentioned = (path: string): boolean =>
      this.#filesOf(home).some(({ source }) => source.text.includes(basename(path)))
    // At the top and among the tools are the scripts with which the package is developed.
    for (const path of paths.filter((path) => isPhpPath(path) && !inTests.test(relative(top, path)))) {
      const isScript = dirname(path) === top || inScripts.test(relative(top, path))
      const mayInclude = (): boolean => this.#hasUnknownInclude(home) && (!isScript || isMentioned(path))
      this.#addLead({ locations: [{ ...home.location, path }], from, mayInclude, mayDiscover: () => false })
    }
  }

  /** Opens the packages whose folder is found without `__DIR__`: through Reflection, Composer or `include_path`. */
  survey(): void {
    const discovery = this.#discovery
    const open = (path: string, from: ProgramFile): void => {
      const home =
        discovery.originOf(path) === 'own' ? undefined : this.#homeOf({ ...discovery.locationOf(from), path })
      if (home) this.#open(home, from)
    }
    for (const file of discovery.files.slice(this.#surveyed)) {
      const isOnIncludePath =
        file.origin !== 'own' && discovery.packageOf(file.source.path)?.autoload.includePath.length
      if (findsFolderOfClass(file) || isOnIncludePath) open(file.source.path, file)
      for (const { parent } of file.classes) {
        // A bundle or plugin that inherits the way in which it finds its folder.
        if (parent) this.#heirs.push({ file, parent: parent.resolved })
      }
      if (!usageOf(file).calledMethods.has('getinstallpath')) continue
      const packages = discovery.autoloaders.flatMap(({ project }) => project.packages)
      for (const { name, folder } of packages) if (file.source.text.includes(name)) open(folder, file)
    }
    this.#surveyed = discovery.files.length
    this.#heirs = this.#heirs.filter(({ file, parent }) => {
      const declared = discovery.declarations.classes(parent)
      if (declared.some((each) => findsFolderOfClass(each.file))) open(file.source.path, file)
      return declared.length === 0
    })
  }

  /** The files to carry whole, and those to carry by name. */
  finish(): { texts: Location[]; names: Location[] } {
    const discovery = this.#discovery
    const texts: Location[] = []
    const names: Location[] = []
    for (const home of this.#homes.values()) {
      if (home.data.size === 0) continue
      const at = (path: string): Location => ({ ...home.location, path })
      // Compiled PHP that the package includes and has no means to read needs no text.
      const onlyIncludes =
        this.#hasUnknownInclude(home) && !this.#filesOf(home).some((file) => habitsOf(file).readsFiles)
      const needsText = (path: string): boolean => !onlyIncludes || !discovery.fileAt(path) || this.#named.has(path)
      texts.push(...[...home.data].filter(needsText).map(at))
      if (discovery.isInVendor(home.location.path)) names.push(...discovery.disk.contentsOf(home.location.path).map(at))
    }
    for (const { location, use } of this.#records) (use.place.file.origin === 'own' ? texts : names).push(location)
    if (mayReadSources(discovery.files)) {
      const classFiles = discovery.files.filter(({ origin, classes }) => origin === 'dependency' && classes.length > 0)
      texts.push(...classFiles.map((file) => discovery.locationOf(file)))
    }
    return { texts, names }
  }
}
