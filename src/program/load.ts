// Gathers a program from its entry: each new file's includes and classes lead to more, until none is left.
//
// What is certain is followed first. Guesses from computed names and paths wait until nothing else is pending,
// because a constant that is still unknown would make them wider than they need be.

import { dirname, join } from 'node:path'
import { isError } from '../diagnostics/diagnostic.ts'
import { type Options, UsageError } from '../options.ts'
import { lowerCase } from '../syntax/source.ts'
import { Autoload } from './autoload.ts'
import { sharedBuiltins } from './builtins.ts'
import { ClassTable } from './classes.ts'
import { findProject, mayBring } from './composer.ts'
import { DataFiles, filesOfOption } from './data-files.ts'
import { autoloadFileMissing, autoloadFileOutside } from './diagnostics.ts'
import { Disk, type DiskCache } from './disk.ts'
import { gatherFacts } from './facts.ts'
import { type Timer, untimed } from './files.ts'
import { checkExtensions, findGaps } from './gaps.ts'
import { Includes } from './includes.ts'
import type { LeftOut, Program, ProgramFile } from './program.ts'
import { reachableBuiltins } from './reachable-builtins.ts'
import { rootMark, textOf } from './symbolic-values.ts'
import { type Usage, usageOf } from './usage.ts'
import { World } from './world.ts'

export type { PhaseName, Timer } from './files.ts'

/** Parsed files and folder listings, to be kept across builds. */
export type ProgramCache = DiskCache

export const createProgramCache = (): ProgramCache => new Map()

export interface ProgramRequest {
  readonly entry: string
  readonly options: Options
  /** The folder in which the executable will look for data files, if that is known. */
  readonly root?: string
  /** Generated PHP, as a byte string, to run before the entry. */
  readonly prologue?: string
}

class Loader {
  readonly world: World
  readonly includes: Includes
  readonly autoload: Autoload
  readonly data: DataFiles
  readonly computedNames = new Set<string>()
  readonly preloads: string[] = []
  readonly #timer: Timer
  readonly #bootstrapped = new Set<object>()
  readonly #paths: { text: string; from: ProgramFile }[] = []
  #texts: Usage['texts'] = []

  constructor(world: World, timer: Timer) {
    this.world = world
    this.#timer = timer
    this.includes = new Includes(world)
    this.autoload = new Autoload(world, this.includes)
    this.data = new DataFiles(world, this.includes)
  }

  run(entry: string, prologue?: string): void {
    const { world, includes, autoload } = this
    const timer = this.#timer
    timer('autoload registry', () => {
      const project = findProject(world.disk, world.root)
      if (project) world.addProject(project)
    })
    world.request({ location: { path: entry, rooted: true }, from: undefined, speculative: false })
    this.#loadCertain()
    if (prologue) {
      const location = { path: `${entry}.prologue`, rooted: true }
      world.request({ location, from: world.files[0], speculative: false, text: prologue })
      this.preloads.push(location.path)
    }
    for (const location of filesOfOption(world, 'include')) {
      world.request({ location, from: world.files[0], speculative: false }, 'require')
    }
    const stages: (() => void)[] = [
      () => timer('autoload registry', () => this.#bootstrapComposer()),
      () => timer('autoload', () => autoload.askRules()),
      () => timer('includes', () => includes.followRest(autoload.isInLoader)),
      () => timer('autoload', () => this.#followComputed()),
      () => timer('autoload registry', () => this.#bootstrapComposer(true)),
    ]
    const findsMore = (stage: () => void): boolean => {
      stage()
      return world.hasPending
    }
    do this.#loadCertain()
    while (stages.some(findsMore))
  }

  #loadCertain(): void {
    const { world, includes, autoload } = this
    const timer = this.#timer
    while (world.hasPending) {
      const files = world.loadPending(timer)
      timer('includes', () => {
        for (const file of files) includes.add(file)
        includes.followExact()
      })
      timer('autoload registry', () => {
        for (const file of files) autoload.register(file)
      })
      timer('autoload', () => {
        for (const file of files) {
          autoload.add(file)
          this.#texts = this.#texts.concat(usageOf(file).texts)
        }
        autoload.askComposer()
      })
    }
  }

  /** A project that the program never requires the autoloader of is started before the entry, once that is certain. */
  #bootstrapComposer(isLastChance = false): void {
    const { world } = this
    for (const autoloader of world.autoloaders) {
      const use = this.includes.bootstraps.get(autoloader)
      if (this.#bootstrapped.has(autoloader) || !(use || isLastChance)) continue
      this.#bootstrapped.add(autoloader)
      for (const { path, package: owner } of autoloader.files) {
        if (!world.disk.expect(path))
          world.diagnostics.push(autoloadFileMissing(owner.at, owner.name, world.display(path)))
        else if (!mayBring(world.disk, autoloader.project, owner, path))
          world.diagnostics.push(autoloadFileOutside(owner.at, owner.name, world.display(path)))
      }
      if (!use && autoloader.files.length === 0) continue
      const location = { path: join(autoloader.project.vendor, 'autoload.php'), rooted: true }
      const from = use?.from ?? world.files[0]
      world.request({ location, from, speculative: false, text: autoloader.bootstrap(use?.returned ?? false) })
      if (use) world.request({ location: use.location, from, speculative: false }, 'require')
      else this.preloads.push(location.path)
    }
  }

  #followComputed(): void {
    const { world, autoload } = this
    for (const use of this.#texts.splice(0)) {
      if (autoload.isInLoader(use)) continue
      const from = use.place.file
      for (const text of world.evaluator.at(use).map(textOf)) {
        if (text.startsWith(rootMark) || text.startsWith('/')) {
          this.#paths.push({ text, from })
        } else {
          this.computedNames.add(text)
          autoload.addComputed(text, from)
        }
      }
    }
    // A path in own code matters only once some include is known to take its path from elsewhere.
    const isReady = ({ from }: { from: ProgramFile }): boolean =>
      from.origin !== 'own' || this.includes.withUnknownPath.size > 0
    for (const path of this.#paths.splice(0)) {
      if (isReady(path)) this.data.addComputed(path.text, path.from)
      else this.#paths.push(path)
    }
    autoload.askComposer()
    autoload.askRules()
  }
}

function listLeftOut(loader: Loader, builtinFiles: readonly ProgramFile[]): LeftOut {
  const { world, autoload } = loader
  const linked = new Set(builtinFiles.map(({ key }) => lowerCase(key)))
  const unlinked = (kind: 'class' | 'function'): string[] =>
    world.builtins.visibleNames(kind).filter((name) => !linked.has(`${kind}:${name}`))
  const unloaded = world.autoloaders
    .flatMap((autoloader) => [...autoloader.all().keys()].map(lowerCase))
    .filter((name) => !autoload.classMap.has(name) && !world.builtins.provides('class', name))
  autoload.surveyRules()
  return {
    classes: [...unlinked('class'), ...unloaded],
    functions: unlinked('function'),
    files: [...autoload.loadable],
  }
}

export function loadProgram(request: ProgramRequest, cache = createProgramCache(), timer: Timer = untimed): Program {
  const disk = new Disk(cache)
  const entry = disk.realPath(request.entry)
  if (!disk.isFile(entry)) throw new UsageError(`Cannot find the file "${request.entry}".`)
  const builtins = timer('autoload registry', sharedBuiltins)
  const loader = new Loader(new World(dirname(entry), request.options, disk, cache, builtins), timer)
  loader.run(entry, request.prologue)
  return timer('autoload', () => assemble(loader, request))
}

function assemble(loader: Loader, request: ProgramRequest): Program {
  const { world } = loader
  const { files, declarations, builtins } = world
  const builtinFiles = reachableBuiltins(world, loader.computedNames)
  const aliases = new Set(files.flatMap((file) => [...usageOf(file).aliases]))
  const table = new ClassTable(declarations, aliases)
  const userClasses = files.flatMap((file) => table.inFile(file))
  const builtinClasses = builtinFiles.flatMap((file) => table.inFile(file))
  const mayBeAlias = (name: string): boolean => aliases.has('') || aliases.has(lowerCase(name))
  const fileEntries = (paths: Iterable<readonly [string, string]>): [string, ProgramFile][] =>
    [...paths].flatMap(([name, path]) => {
      const file = world.fileAt(path)
      return file ? [[name, file]] : []
    })

  // After a syntax error or a broken installation, whatever seems to be missing is only a consequence.
  const syntax = files.flatMap((file) => file.diagnostics)
  const isBroken = syntax.some(isError) || world.autoloaders.some(({ project }) => project.diagnostics.length > 0)
  if (!isBroken) checkExtensions(world)
  const gaps = isBroken ? [] : findGaps(world, mayBeAlias)
  const embedded = loader.data.finish(request.root)
  return {
    entry: files[0],
    files,
    builtins: {
      files: builtinFiles,
      functions: builtinFiles.flatMap((file) => file.functions),
      classes: builtinClasses,
      constants: builtinFiles.flatMap((file) => file.constants),
    },
    userClasses,
    classMap: new Map(fileEntries(loader.autoload.classMap)),
    preloads: loader.preloads.flatMap((path) => world.fileAt(path) ?? []),
    embedded,
    leftOut: listLeftOut(loader, builtinFiles),
    gaps,
    facts: gatherFacts([...files, ...builtinFiles], [...userClasses, ...builtinClasses]),
    inputs: world.disk.inputs,
    diagnostics: [...syntax, ...world.diagnostics],
    functions: (name, from) => declarations.functions(name, from),
    classes: (name, from) => table.named(name, from),
    constants: (name, from) => declarations.constants(name, from),
    classOf: (node) => table.variantsOf(node)[0],
    variantsOf: (node) => table.variantsOf(node),
    builtinClassById: (id) => {
      const file = builtins.findClassById(id)
      return file && table.inFile(file)[0]
    },
    builtinClosure: (roots) => builtins.closure(roots),
    mayBeAlias,
  }
}
