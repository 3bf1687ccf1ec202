// The files of a program as they are found, and where each will seem to stand when the program runs.
//
// A path is rooted if it follows the executable, as one made from `__DIR__` does; any other stays as it is written.
// A file is compiled once, under its real path. Any other path that leads to it gets a small file that forwards.

import { type Diagnostic, isError, type Span } from '../diagnostics/diagnostic.ts'
import type { Options } from '../options.ts'
import type { IncludeType } from '../syntax/ast.ts'
import { fromBytes, SourceFile, toBytes } from '../syntax/source.ts'
import { systemOf } from '../systems.ts'
import type { Builtins } from './builtins.ts'
import { type ComposerProject, mayBring, type Package, projectOfVendor } from './composer.ts'
import { ComposerAutoloader, phpString } from './composer-autoload.ts'
import { Declarations } from './declarations.ts'
import { fileSkipped, fileUnreadable } from './diagnostics.ts'
import { type Disk, type DiskCache, isInside, type Search } from './disk.ts'
import { type FileSettings, prepareFile, type Timer } from './files.ts'
import type { Origin, ProgramFile } from './program.ts'
import { dirname, isAbsolute, relative, resolve } from './slash-paths.ts'
import { Evaluator } from './symbolic.ts'
import { rootMark } from './symbolic-values.ts'

export const systemFolders: readonly string[] = ['/usr/share/php', '/usr/share/pear', '/usr/local/lib/php']

export interface Location {
  /** Absolute, on this machine. */
  readonly path: string
  readonly rooted: boolean
}

export interface Request {
  readonly location: Location
  /** The file that leads to it. */
  readonly from: ProgramFile | undefined
  /** Only a computed name or path might lead to it, so a syntax error in it does not stop the build. */
  readonly speculative: boolean
  /** Stands in for what is on disk. */
  readonly text?: string
}

export class Discovery {
  readonly options: Options
  readonly disk: Disk
  readonly builtins: Builtins
  readonly declarations: Declarations
  readonly evaluator: Evaluator
  /** The entry's folder. */
  readonly root: string
  readonly files: ProgramFile[] = []
  readonly autoloaders: ComposerAutoloader[] = []
  readonly diagnostics: Diagnostic[] = []
  readonly reachedFrom = new Map<ProgramFile, ProgramFile | undefined>()
  readonly #cache: DiskCache
  readonly #requests = new Map<string, Request>()
  readonly #loaded = new Map<string, ProgramFile>()
  readonly #pending = new Set<string>()

  constructor(root: string, options: Options, disk: Disk, cache: DiskCache, builtins: Builtins) {
    this.root = root
    this.options = options
    this.disk = disk
    this.#cache = cache
    this.builtins = builtins
    this.declarations = new Declarations(builtins)
    this.evaluator = new Evaluator(this.declarations, (file) => this.#symbolicPath(file))
  }

  /** Takes out again those of the files that only a guess has led to. */
  dropGuessed(files: readonly ProgramFile[]): void {
    const dropped = new Set(files.filter(({ source }) => this.#requests.get(source.path)?.speculative))
    for (const { source } of dropped) this.#loaded.delete(source.path)
    this.files.splice(0, this.files.length, ...this.files.filter((file) => !dropped.has(file)))
  }

  get hasPending(): boolean {
    return this.#pending.size > 0
  }

  /** For a message that is about no place in the source. */
  get start(): Span {
    return { file: this.files[0].source, start: 0, end: 0, line: 1 }
  }

  addProject(project: ComposerProject): ComposerAutoloader {
    const autoloader = new ComposerAutoloader(this.disk, project)
    this.autoloaders.push(autoloader)
    this.diagnostics.push(...project.diagnostics)
    return autoloader
  }

  /** The Composer project whose `vendor/autoload.php` that is. */
  autoloaderAt(path: string): ComposerAutoloader | undefined {
    if (!path.endsWith('/autoload.php')) return undefined
    const vendor = this.disk.realPath(dirname(path))
    const known = this.autoloaders.find(({ project }) => project.vendor === vendor)
    const project = known ? undefined : projectOfVendor(this.disk, vendor)
    return project ? this.addProject(project) : known
  }

  originOf(path: string): Origin {
    const isUnder = (folder: string): boolean => isInside(folder, path)
    return systemFolders.some(isUnder) || this.isInVendor(path) ? 'dependency' : 'own'
  }

  isInVendor(path: string): boolean {
    return this.autoloaders.some(({ project }) => isInside(project.vendor, path))
  }

  /** For a folder that the program names. The vendor folder counts only if the search starts inside it. */
  searchFrom(root: string): Required<Search> {
    const isOwn = !this.isInVendor(root)
    return { skip: (folder) => isOwn && this.isInVendor(folder), isGuess: isOwn }
  }

  packageOf(path: string): Package | undefined {
    const owners = this.autoloaders.flatMap(({ project }) => project.packages)
    return owners.filter(({ folder }) => isInside(folder, path)).sort((a, b) => b.folder.length - a.folder.length)[0]
  }

  /** False if `from` belongs to an installed package, and the file is not that package's to compile in or embed. */
  mayBring(from: ProgramFile, path: string): boolean {
    const owner = from.origin === 'dependency' && this.packageOf(from.source.path)
    const installer = owner && this.autoloaders.find(({ project }) => project.packages.includes(owner))
    return !installer || mayBring(this.disk, installer.project, owner, path)
  }

  keyOf({ path, rooted }: Location): string {
    return toBytes(rooted ? relative(this.root, path) : path)
  }

  locationOf(file: ProgramFile): Location {
    return { path: file.source.path, rooted: !isAbsolute(file.key) }
  }

  #symbolicPath(file: ProgramFile): string {
    const { path, rooted } = this.locationOf(file)
    return (rooted ? rootMark : '') + toBytes(path)
  }

  /** A path that the program builds, in which Windows takes either slash. */
  withSlashes(text: string): string {
    return systemOf(this.options.target) === 'windows' ? text.replaceAll('\\', '/') : text
  }

  /** Undefined for a relative path. */
  locate(symbolicPath: string): Location | undefined {
    const rooted = symbolicPath.startsWith(rootMark)
    const path = fromBytes(this.withSlashes(rooted ? symbolicPath.slice(1) : symbolicPath))
    return isAbsolute(path) ? { path: resolve(path), rooted } : undefined
  }

  /** As the user would write it in an option. */
  display(path: string): string {
    return relative(this.options.cwd, path) || '.'
  }

  fileAt(path: string): ProgramFile | undefined {
    return this.#loaded.get(path) ?? this.#loaded.get(this.disk.realPath(path))
  }

  /** `includedBy` is given if the program names the file by this very path. */
  request(request: Request, includedBy?: IncludeType): void {
    const { location } = request
    const isKnown = request.text !== undefined || this.#requests.has(location.path)
    const path = isKnown ? location.path : this.disk.realPath(location.path)
    const first = this.#requests.get(path)
    const isSystem = systemFolders.some((folder) => isInside(folder, path))
    const actual = first?.location ?? { path, rooted: location.rooted && (!isSystem || isInside(this.root, path)) }
    if (!first || (first.speculative && !request.speculative && !this.#loaded.has(path))) {
      this.#requests.set(path, { ...request, location: actual })
      this.#pending.add(path)
    }
    if (includedBy && (actual.path !== location.path || actual.rooted !== location.rooted)) {
      this.#forward(request, actual, includedBy)
    }
  }

  /** Puts a file at the request's location that includes the target. */
  #forward(request: Request, target: Location, type: IncludeType): void {
    const { location } = request
    const slot = `forward ${this.keyOf(location)}`
    if (this.#requests.has(slot)) return
    const path = target.rooted
      ? `__DIR__ . ${phpString(`/${relative(dirname(location.path), target.path)}`)}`
      : phpString(target.path)
    // An absolute path cannot name a rooted file, but the root can be told from the entry, which is included first.
    const fromRoot = `dirname(get_included_files()[0]) . ${phpString(`/${relative(this.root, target.path)}`)}`
    const text = `<?php return ${type} ${target.rooted && !location.rooted ? fromRoot : path};\n`
    this.#requests.set(slot, { ...request, text })
    this.#pending.add(slot)
  }

  isForwarder(file: ProgramFile): boolean {
    return this.#loaded.get(`forward ${file.key}`) === file
  }

  /** Parses the files that have been asked for, and gives those that are new. */
  loadPending(timer: Timer): ProgramFile[] {
    const slots = [...this.#pending]
    this.#pending.clear()
    this.evaluator.forget()
    return slots.flatMap((slot) => {
      const request = this.#requests.get(slot) as Request
      const file = this.#prepare(request, timer)
      if (!file) return []
      const syntaxError = request.speculative && file.diagnostics.find(isError)
      if (syntaxError) {
        if (file.origin === 'own') this.diagnostics.push(fileSkipped(syntaxError))
        return []
      }
      this.#loaded.set(slot, file)
      this.files.push(file)
      this.reachedFrom.set(file, request.from)
      this.declarations.add(file)
      return [file]
    })
  }

  #prepare({ location, text }: Request, timer: Timer): ProgramFile | undefined {
    const { path } = location
    const origin = text === undefined ? this.originOf(path) : 'dependency'
    const { define, target } = this.options
    const platform = origin === 'dependency' ? this.builtins : undefined
    const isBuiltinFunction = (name: string): boolean => this.builtins.provides('function', name)
    const settings: FileSettings = { key: this.keyOf(location), origin, define, platform, isBuiltinFunction }
    // Both the tree and what is remembered about the file depend on the system's builtins.
    const purpose = `program ${systemOf(target)} ${origin} ${define.join()} ${settings.key}`
    const prepare = (content: string, previous?: ProgramFile): ProgramFile =>
      previous?.source.text === content ? previous : prepareFile(new SourceFile(path, content), settings, timer)
    if (text !== undefined) {
      const key = `generated ${purpose} ${path}`
      const file = prepare(text, this.#cache.get(key)?.value as ProgramFile | undefined)
      this.#cache.set(key, { stamp: '', value: file })
      return file
    }
    this.disk.watchFile(path)
    try {
      return this.disk.derive(path, purpose, prepare)
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException
      if (!syscall || this.files.length === 0) throw error
      this.diagnostics.push(fileUnreadable(this.start, this.display(path), `${code}`))
      return undefined
    }
  }
}
