// Decides when each Composer project starts, and whether the program can see its loader.

import type { Autoload } from './autoload.ts'
import { mayBring } from './composer.ts'
import type { ComposerAutoloader } from './composer-autoload.ts'
import { bootstrapText, classLoaderName, classLoaderPath, loaderSettings } from './composer-bootstrap.ts'
import { autoloadFileMissing, autoloadFileOutside } from './diagnostics.ts'
import type { Discovery } from './discovery.ts'
import { isInside } from './disk.ts'
import type { Includes } from './includes.ts'
import type { ProgramFile } from './program.ts'
import { join } from './slash-paths.ts'
import { usageOf } from './usage.ts'

const extendsLoader = ['addpsr4', 'setpsr4', 'addclassmap', 'setuseincludepath']
const listsClasses = ['getclassmap', 'getprefixespsr4', 'getprefixes']

function namesLoader(file: ProgramFile): boolean {
  const { references, strings } = usageOf(file)
  return (
    strings.has(classLoaderName) ||
    references.some(
      ({ name, strength }) =>
        strength === 'needed' &&
        (name.resolved === classLoaderName || (name.fallback ?? name.resolved) === 'spl_autoload_functions'),
    )
  )
}

export class ComposerStartup {
  /** Paths of files that run before the entry. */
  readonly preloads: string[] = []
  /** Paths of files whose includes and strings lead to nothing that is not known already. */
  readonly inert = new Set<string>()
  /** The path of the file that registers the class map, if the program's own code is known to require it. */
  classMapOwner: string | undefined
  /** Composer's own `ClassLoader` runs, in place of the class map. */
  hasLoader = false
  readonly #discovery: Discovery
  readonly #includes: Includes
  readonly #autoload: Autoload
  readonly #started = new Set<ComposerAutoloader>()
  readonly #written = new Set<ComposerAutoloader>()

  constructor(discovery: Discovery, includes: Includes, autoload: Autoload) {
    this.#discovery = discovery
    this.#includes = includes
    this.#autoload = autoload
  }

  /** Brings in the `files`: at once for a project that the program requires, and for any other when all else is in. */
  start(isLastChance = false): void {
    const discovery = this.#discovery
    for (const autoloader of discovery.autoloaders) {
      const [use] = this.#includes.autoloaderUses.get(autoloader) ?? []
      if (this.#started.has(autoloader) || !(use || isLastChance)) continue
      this.#started.add(autoloader)
      const from = use?.from ?? discovery.files[0]
      for (const { path, package: owner } of autoloader.files) {
        const shown = discovery.display(path)
        if (!discovery.disk.expect(path)) discovery.diagnostics.push(autoloadFileMissing(owner.at, owner.name, shown))
        else if (mayBring(discovery.disk, autoloader.project, owner, path)) {
          discovery.request({ location: { path, rooted: true }, from, speculative: false }, 'require_once')
        } else discovery.diagnostics.push(autoloadFileOutside(owner.at, owner.name, shown))
      }
    }
  }

  /** The files that Composer did not write. */
  #programFiles(): ProgramFile[] {
    const { files, autoloaders } = this.#discovery
    const isComposers = (path: string): boolean =>
      autoloaders.some(({ project }) => join(path, '..') === join(project.vendor, 'composer'))
    return files.filter(({ source }) => !isComposers(source.path) && !this.inert.has(source.path))
  }

  #calls(methods: readonly string[], files = this.#programFiles()): boolean {
    return files.some((file) => methods.some((method) => usageOf(file).calledMethods.has(method)))
  }

  /** Brings in `ClassLoader` if the program can tell that it is there, and the classes that it can ask it for. */
  considerLoader(): void {
    const discovery = this.#discovery
    const { autoloaders, disk } = discovery
    const files = this.#programFiles()
    const uses = [...this.#includes.autoloaderUses.values()].flat()
    const isSettled = (file: ProgramFile): boolean => uses.some(({ from, isCertain }) => isCertain && from === file)
    const users = uses
      .filter(({ isResultUsed, from }) => isResultUsed ?? (this.#includes.usesUnknownResult && !isSettled(from)))
      .map(({ from }) => from)
    const settings = autoloaders.map((autoloader) => loaderSettings(disk, autoloader))
    const installed = autoloaders.find((autoloader) => disk.isFile(classLoaderPath(autoloader)))
    const isUnusual = settings.some(({ isAppended, usesIncludePath }) => isAppended || usesIncludePath)
    if (installed && !this.hasLoader && (users.length > 0 || isUnusual || files.some(namesLoader))) {
      this.hasLoader = true
      const handlers = [...users, ...files.filter(namesLoader), ...files.filter(({ origin }) => origin === 'own')]
      const isExtended = this.#calls(extendsLoader) || this.#calls(['add', 'set'], handlers) || isUnusual
      for (const path of autoloaders.map(classLoaderPath).filter((path) => disk.isFile(path))) {
        if (!isExtended) this.inert.add(path)
        discovery.request({ location: { path, rooted: true }, from: discovery.files[0], speculative: false })
      }
    }
    const readsMap = discovery.files.some(({ key }) =>
      /composer\/autoload_(?:psr4|classmap|namespaces)\.php$/.test(key),
    )
    if (!readsMap && !(this.hasLoader && this.#calls(listsClasses))) return
    for (const autoloader of autoloaders) {
      for (const [name, path] of autoloader.all()) {
        if (!isInside(autoloader.project.vendor, path)) this.#autoload.addComputed(name, discovery.files[0])
      }
    }
  }

  /** The files of classes that the loader can be asked about without loading them. */
  findableFiles(): string[] {
    if (!this.hasLoader || !this.#calls(['findfile', ...listsClasses])) return []
    return this.#discovery.autoloaders.flatMap((autoloader) => [...autoloader.all().values()])
  }

  /** Comes last, because the text depends on all of the program. */
  write(): void {
    const discovery = this.#discovery
    const [entry] = discovery.files
    for (const autoloader of discovery.autoloaders.filter((each) => !this.#written.has(each))) {
      this.#written.add(autoloader)
      const uses = this.#includes.autoloaderUses.get(autoloader) ?? []
      const text = bootstrapText(discovery.disk, autoloader, this.runsLoader(autoloader))
      const add = (name: string): string => {
        const path = join(autoloader.project.vendor, name)
        this.inert.add(path)
        discovery.request({ location: { path, rooted: true }, from: uses[0]?.from ?? entry, speculative: false, text })
        return path
      }
      if (uses.length > 0) add('autoload.php')
      for (const { location, from } of uses) discovery.request({ location, from, speculative: false }, 'require')
      // A program that may never require the autoloader has it all the same.
      const isLikely = uses.some(
        ({ from, isResultUsed }) => isResultUsed !== undefined || this.#includes.withUnknownPath.has(from),
      )
      if (!isLikely && text !== '<?php\n') this.preloads.push(add('autoload.php.preload'))
      if (
        discovery.autoloaders.length === 1 &&
        uses.some(({ from, isCertain }) => isCertain && from.origin === 'own')
      ) {
        this.classMapOwner = join(autoloader.project.vendor, 'autoload.php')
      }
    }
    // The loader names a class's file by the path in its rule, which may be a link.
    for (const path of this.hasLoader ? this.#autoload.classMap.values() : []) {
      if (discovery.fileAt(path))
        discovery.request({ location: { path, rooted: true }, from: entry, speculative: true }, 'require')
    }
  }

  runsLoader(autoloader: ComposerAutoloader): boolean {
    return this.hasLoader && this.#discovery.disk.isFile(classLoaderPath(autoloader))
  }
}
