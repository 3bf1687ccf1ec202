// Gathers a program from its entry: each new file's includes and classes lead to more, until none is left.
//
// What is certain is followed first. Guesses from computed names and paths wait until nothing else is pending,
// because a constant that is still unknown would make them wider than they need be.

import { isError } from '../diagnostics/diagnostic.ts'
import { type Options, UsageError } from '../options.ts'
import { lowerCase } from '../syntax/source.ts'
import { systemOf } from '../systems.ts'
import { Autoload } from './autoload.ts'
import { sharedBuiltins } from './builtins.ts'
import { carriedSources, compileClosedClasses, leaveDataToInterpreter } from './carried-sources.ts'
import { ClassTable } from './classes.ts'
import { findProject } from './composer.ts'
import { ComposerStartup } from './composer-startup.ts'
import { DataFiles } from './data-files.ts'
import { Discovery } from './discovery.ts'
import { Disk, type DiskCache } from './disk.ts'
import { gatherFacts } from './facts.ts'
import { type Timer, untimed } from './files.ts'
import { checkExtensions, findGaps, lackingNames } from './gaps.ts'
import { Includes } from './includes.ts'
import {
  boundNames,
  builtinsForLoadedCode,
  firstLoadSite,
  interpreterLinked,
  type LoadSite,
  unlinkedConstants,
} from './loaded-code.ts'
import { filesOfOption } from './option-files.ts'
import type { LeftOut, Program, ProgramFile } from './program.ts'
import { looksUpAnyConstant, reachableBuiltins } from './reachable-builtins.ts'
import { namesScript } from './script-name.ts'
import { dirname } from './slash-paths.ts'
import { rootMark, textOf } from './symbolic-values.ts'
import { usageOf } from './usage.ts'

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
  /** The entry is Composer's autoloader, which the compiler knows only as a file that a program requires. */
  readonly requiresEntry?: boolean
}

class Loader {
  readonly discovery: Discovery
  readonly includes: Includes
  readonly autoload: Autoload
  readonly composer: ComposerStartup
  readonly data: DataFiles
  readonly computedNames = new Set<string>()
  readonly preloads: string[] = []
  loadSite: LoadSite | undefined
  readonly #timer: Timer
  /** Files whose computed texts are yet to be followed. */
  readonly #unfollowed: ProgramFile[] = []

  constructor(discovery: Discovery, timer: Timer) {
    this.discovery = discovery
    this.#timer = timer
    this.includes = new Includes(discovery)
    this.autoload = new Autoload(discovery, this.includes)
    this.composer = new ComposerStartup(discovery, this.includes, this.autoload)
    this.data = new DataFiles(discovery, this.includes, this.autoload)
  }

  run(entry: string, { prologue, requiresEntry }: ProgramRequest): void {
    const { discovery, includes, autoload, composer } = this
    const timer = this.#timer
    timer('autoload registry', () => {
      const project = findProject(discovery.disk, discovery.root)
      if (project) discovery.addProject(project)
    })
    const text = requiresEntry ? "<?php require __DIR__ . '/autoload.php';\n" : undefined
    const path = text ? `${entry}.main` : entry
    discovery.request({ location: { path, rooted: true }, from: undefined, speculative: false, text })
    this.#loadCertain()
    if (prologue) {
      const location = { path: `${entry}.prologue`, rooted: true }
      discovery.request({ location, from: discovery.files[0], speculative: false, text: prologue })
      this.preloads.push(location.path)
    }
    for (const location of filesOfOption(discovery, 'include')) {
      discovery.request({ location, from: discovery.files[0], speculative: false }, 'require')
    }
    const stages: (() => void)[] = [
      () => timer('autoload registry', () => composer.start()),
      () => timer('autoload', () => autoload.askRules()),
      () => timer('includes', () => includes.followRest(autoload.isInLoader)),
      () => timer('autoload', () => this.#followComputed()),
      () => timer('autoload registry', () => composer.start(true)),
      () => timer('autoload registry', () => composer.considerLoader()),
      () => timer('autoload', () => autoload.askComposer()),
      () => timer('autoload registry', () => composer.write()),
      () => timer('autoload', () => this.#prepareForLoadedCode()),
    ]
    const findsMore = (stage: () => void): boolean => {
      stage()
      return discovery.hasPending
    }
    do this.#loadCertain()
    while (stages.some(findsMore))
  }

  #loadCertain(): void {
    const { discovery, includes, autoload } = this
    const timer = this.#timer
    while (discovery.hasPending) {
      const files = discovery.loadPending(timer).filter(({ source }) => !this.composer.inert.has(source.path))
      timer('includes', () => {
        for (const file of files) includes.add(file)
        includes.followExact()
      })
      timer('autoload registry', () => autoload.register(files))
      timer('autoload', () => {
        for (const file of files) {
          autoload.add(file)
          this.#unfollowed.push(file)
        }
        autoload.askComposer()
      })
    }
  }

  get loadsCode(): boolean {
    return this.discovery.options.interpreter === 'always' || this.loadSite !== undefined
  }

  #prepareForLoadedCode(): void {
    const { discovery } = this
    if (discovery.options.interpreter === 'auto') this.loadSite ??= firstLoadSite(discovery, this.includes.loadSites)
    if (this.loadsCode) compileClosedClasses(discovery, this.autoload)
  }

  #followComputed(): void {
    const { discovery, autoload } = this
    for (const use of this.#unfollowed.splice(0).flatMap((file) => usageOf(file).texts)) {
      if (autoload.isInLoader(use)) continue
      const from = use.place.file
      for (const text of discovery.evaluator.at(use).map(textOf)) {
        if (text.includes(rootMark) || text.startsWith('/')) {
          this.data.add(text, use)
        } else {
          this.computedNames.add(text)
          autoload.addComputed(text, from)
        }
      }
    }
    this.data.follow()
    autoload.askComposer()
    autoload.askRules()
  }
}

function listLeftOut(loader: Loader, builtinFiles: readonly ProgramFile[], loadsCode: boolean): LeftOut {
  const { discovery, autoload } = loader
  const linked = new Set(builtinFiles.map(({ key }) => lowerCase(key)))
  const unlinked = (kind: 'class' | 'function'): string[] =>
    discovery.builtins.visibleNames(kind).filter((name) => !linked.has(`${kind}:${name}`))
  const unloaded = discovery.autoloaders
    .flatMap((autoloader) => [...autoloader.all().keys()].map(lowerCase))
    .filter((name) => !autoload.classMap.has(name) && !discovery.builtins.provides('class', name))
  autoload.surveyRules()
  return {
    classes: [...unlinked('class'), ...(loadsCode ? [] : unloaded)],
    functions: unlinked('function'),
    constants: loadsCode || looksUpAnyConstant(discovery) ? unlinkedConstants(discovery.builtins, builtinFiles) : [],
    files: [...autoload.loadable],
    lacking: lackingNames(discovery),
  }
}

export function loadProgram(request: ProgramRequest, cache = createProgramCache(), timer: Timer = untimed): Program {
  const disk = new Disk(cache)
  const entry = disk.realPath(request.entry)
  if (!disk.isFile(entry)) throw new UsageError(`Cannot find the file "${request.entry}".`)
  const builtins = timer('autoload registry', () => sharedBuiltins(systemOf(request.options.target)))
  const loader = new Loader(new Discovery(dirname(entry), request.options, disk, cache, builtins), timer)
  loader.run(entry, request)
  return timer('autoload', () => assemble(loader, request))
}

function assemble(loader: Loader, request: ProgramRequest): Program {
  const { discovery, composer } = loader
  const { files, declarations, builtins } = discovery
  const { loadSite, loadsCode } = loader
  const reached = reachableBuiltins(discovery, loader.computedNames)
  if (loadsCode) leaveDataToInterpreter(discovery)
  const carried = loadsCode ? carriedSources(discovery) : []
  const builtinFiles = loadsCode ? builtinsForLoadedCode(builtins, reached) : reached
  if (loadSite) discovery.diagnostics.push(interpreterLinked(loadSite))
  const aliases = new Set(files.flatMap((file) => [...usageOf(file).aliases]))
  const table = new ClassTable(declarations, aliases)
  const userClasses = files.flatMap((file) => table.inFile(file))
  const builtinClasses = builtinFiles.flatMap((file) => table.inFile(file))
  const mayBeAlias = (name: string): boolean => aliases.has('') || aliases.has(lowerCase(name))
  const fileEntries = (paths: Iterable<readonly [string, string]>): [string, ProgramFile][] =>
    [...paths].flatMap(([name, path]) => {
      const file = discovery.fileAt(path)
      return file ? [[name, file]] : []
    })

  // After a syntax error or a broken installation, whatever seems to be missing is only a consequence.
  const syntax = files.flatMap((file) => file.diagnostics)
  const isBroken = syntax.some(isError) || discovery.autoloaders.some(({ project }) => project.diagnostics.length > 0)
  const facts = gatherFacts([...files, ...builtinFiles], [...userClasses, ...builtinClasses])
  if (!isBroken) checkExtensions(discovery, facts)
  const gaps = isBroken ? [] : findGaps(discovery, mayBeAlias, loadsCode)
  const embedded = loader.data.finish(request.root, composer.findableFiles())
  const isMapped = !discovery.autoloaders.every((autoloader) => composer.runsLoader(autoloader))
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
    classMap: new Map(isMapped ? fileEntries(loader.autoload.classMap) : []),
    classMapOwner: composer.classMapOwner === undefined ? undefined : discovery.fileAt(composer.classMapOwner),
    preloads: [...loader.preloads, ...composer.preloads].flatMap((path) => discovery.fileAt(path) ?? []),
    embedded,
    namesScript: namesScript(files),
    startAsPhp: builtinFiles.find(({ key }) => key === 'function:__start_as_php')?.functions[0],
    loadsCode,
    carried: isMapped ? carried : carried.map((source) => ({ ...source, classes: [] })),
    boundNames: loadsCode ? boundNames(discovery) : [],
    leftOut: listLeftOut(loader, builtinFiles, loadsCode),
    gaps,
    facts: loadsCode ? { ...facts, dynamicGlobals: true } : facts,
    inputs: discovery.disk.inputs,
    diagnostics: [...syntax, ...discovery.diagnostics],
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
