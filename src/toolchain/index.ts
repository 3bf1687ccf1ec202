// The toolchain that toolchain.ts describes. Tools are looked for at the first build that needs them.

import { existsSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { emitAssembly } from '../backend/assembly.ts'
import type { Unit } from '../backend/lir.ts'
import { mapToSource } from '../backend/source-map.ts'
import { runtimeDirectory } from '../paths.ts'
import { executableName } from '../systems.ts'
import { Cache, keyOf, markUsed, stampOf } from './cache.ts'
import { objectExcusing } from './coff.ts'
import { evictIfDue, holdWhileRunning } from './eviction.ts'
import { findForeignLibraries } from './foreign-libraries.ts'
import { findLibrary, withoutSecondCopies } from './libraries.ts'
import { cLibraryOf, componentOf, dataIn } from './licenses.ts'
import { LinkHistory } from './link-history.ts'
import { Linker } from './linker.ts'
import { librariesIncludedBy } from './manifests.ts'
import { findProgram } from './run.ts'
import { Runtime, type RuntimeEnvironment } from './runtime.ts'
import { compilerDigest, loadRuntimeIndex } from './runtime-index.ts'
import { sharedNeeds } from './shared-needs.ts'
import { resolveTarget } from './targets.ts'
import type { CompiledObject, Executable, ForeignLibraries, Toolchain, ToolchainOptions } from './toolchain.ts'
import { findTools } from './tools.ts'
import { UnitCompiler, type UnitObject, unitAsC, usesAssembly } from './units.ts'

export type { CompiledObject, Executable, ForeignLibraries, Toolchain, ToolchainOptions } from './toolchain.ts'

const MAX_REMEMBERED_OBJECTS = 20_000

function combine(parts: readonly UnitObject[]): CompiledObject {
  const defines = new Set(parts.flatMap(({ value }) => value.defines))
  const needs = new Set(parts.flatMap(({ value }) => value.needs.filter((symbol) => !defines.has(symbol))))
  return { paths: parts.map(({ path }) => path), defines: [...defines], needs: [...needs] }
}

class Builder {
  readonly runtime: Runtime
  readonly units: UnitCompiler
  readonly lacksCompiler: boolean
  private readonly environment: RuntimeEnvironment
  private readonly options: ToolchainOptions
  /** What an object depends on besides the caller's key. */
  private readonly identity: string
  private readonly remembered = new Map<string, CompiledObject>()

  constructor(environment: RuntimeEnvironment, options: ToolchainOptions, compiler: string) {
    const { tools, index } = environment
    const usesHeaders = options.mode === 'release' || !usesAssembly(tools.target)
    this.environment = environment
    this.runtime = new Runtime(environment)
    this.units = new UnitCompiler(environment, options)
    this.lacksCompiler = tools.absence !== undefined
    this.options = options
    const headers = usesHeaders && index.header.digest
    this.identity = keyOf(compiler, tools.identity, options.mode, !!options.debug, usesAssembly(tools.target), headers)
  }

  async cachedObject(callerKey: string, build: () => Unit): Promise<CompiledObject> {
    const remembered = this.remembered.get(callerKey)
    if (remembered?.paths.every((path) => markUsed(path) && existsSync(path))) return remembered
    const { cache, tools } = this.environment
    const key = keyOf('unit', this.identity, callerKey)
    let parts = cache.get<string[]>(key)?.value.map((part): UnitObject | undefined => cache.getIntact(part))
    if (!parts?.every((part) => part !== undefined)) {
      if (tools.absence) throw tools.absence
      const built = await this.units.compile(build)
      cache.putRecord(
        key,
        built.map(({ value }) => value.key),
      )
      parts = built
    }
    const object = combine(parts as UnitObject[])
    if (this.remembered.size >= MAX_REMEMBERED_OBJECTS) this.remembered.clear()
    this.remembered.set(callerKey, object)
    return object
  }

  async link(
    objects: readonly CompiledObject[],
    named: ForeignLibraries = { names: [], folders: [] },
  ): Promise<Executable> {
    const { cache, index, tools } = this.environment
    const paths = [...new Set(objects.flatMap((object) => object.paths))]
    const history = new LinkHistory(this.environment, this.options, paths, named)
    if (tools.absence) return history.recall(tools.absence)
    const foreign = await findForeignLibraries(named, tools, cache)
    const provided = new Set(objects.flatMap(({ defines }) => defines))
    const needed = new Set([...objects.flatMap(({ needs }) => needs), '__wrap___libc_dlopen_mode'])
    const reach = await this.runtime.reach(needed, provided)
    const { files } = reach
    const descriptions = librariesIncludedBy(files.flatMap(({ systemIncludes }) => systemIncludes))
    const found = await Promise.all(descriptions.map(this.environment.findLibrary))
    const libraries = withoutSecondCopies(descriptions, found)
    const isShared = libraries.some(({ loads }) => loads)
    const dynamic = this.options.dynamic || foreign.isShared || isShared
    const cArchives = await new Linker(tools, { ...this.options, dynamic }, cache).staticLibraries()
    const linker = new Linker(tools, { ...this.options, dynamic: dynamic || !cArchives }, cache)
    const identity = keyOf(
      'executable',
      [tools.identity, index.digest, foreign.identity, await linker.command()],
      paths.map((path) => basename(path)),
      libraries.map(({ identity, linkFlags }) => [identity, linkFlags.map((flag) => basename(flag))]),
      cArchives?.map(stampOf),
    )
    const key = executableName(identity, tools.target.name)
    let executable = cache.getIntact(key)
    if (!executable || !findProgram(executable.path)) {
      const runtimeObjects = await Promise.all(files.map((file) => this.runtime.objectPath(file)))
      const inputs = [...paths, ...runtimeObjects, ...foreign.flags, ...libraries.flatMap(({ linkFlags }) => linkFlags)]
      executable = await cache.putFile(key, async (output) => {
        if (tools.target.format !== 'coff') return linker.link(inputs, output)
        const excuses = objectExcusing(await this.runtime.unreached(reach))
        return cache.withInput(excuses, '.o', (object) => linker.link([...inputs, object], output))
      })
      evictIfDue(cache.folder)
    }
    holdWhileRunning(cache.folder, executable.path)
    const isUnasked = (isShared || !cArchives) && this.options.mode === 'release' && !this.options.dynamic
    const sharedLibraries = isUnasked ? sharedNeeds(readFileSync(executable.path), !cArchives) : []
    const components = [
      await cLibraryOf(tools, !linker.isStatic, cache),
      ...libraries.flatMap((library, index) =>
        library.isPartOfTheCLibrary ? [] : componentOf(descriptions[index], library),
      ),
      ...dataIn(files),
    ]
    history.record(key, { sharedLibraries, components }, [
      ...foreign.flags,
      ...libraries.flatMap(({ linkFlags }) => linkFlags),
    ])
    return { path: executable.path, hash: executable.digest, sharedLibraries, components }
  }
}

/** `runtimeFolder` holds c/php.h and the C to link with. */
export function createToolchain(options: ToolchainOptions, runtimeFolder: string = runtimeDirectory): Toolchain {
  let opened: Promise<Builder> | undefined
  const open = async (): Promise<Builder> => {
    const target = resolveTarget(options.target)
    const cache = new Cache()
    const compiler = compilerDigest(cache)
    const tools = await findTools(target, cache, options.debug)
    const environment: RuntimeEnvironment = {
      cache,
      tools,
      folder: runtimeFolder,
      index: loadRuntimeIndex(cache, runtimeFolder, compiler, target.system),
      findLibrary: (description) => findLibrary(description, tools, options, cache),
      onProgress: (message) => options.onProgress?.(message),
    }
    return new Builder(environment, options, compiler)
  }
  // A failure is not kept, so that a watcher finds a compiler that is installed meanwhile.
  const builder = (): Promise<Builder> =>
    (opened ??= open().then(
      (opening) => {
        if (opening.lacksCompiler) opened = undefined
        return opening
      },
      (error: unknown) => {
        opened = undefined
        throw error
      },
    ))

  const sourceMap: Toolchain['sourceMap'] = async (units) => {
    const { units: compiler } = await builder()
    return mapToSource((await Promise.all(units.map((unit) => compiler.list(unit)))).flat())
  }

  return {
    sourceMap,
    cachedObject: async (key, build) => (await builder()).cachedObject(key, build),
    runtimeNeeds: async (symbols) => (await (await builder()).runtime.reach(symbols)).unresolved,
    link: async (objects, foreign) => (await builder()).link(objects, foreign),
    async emitText(unit, form) {
      const platform = resolveTarget(options.target)
      if (form === 'asm' && options.mode === 'release') return (await sourceMap([unit])).assembly
      if (form === 'asm') return emitAssembly(unit, { platform, debug: options.debug && 'lines' })
      const cache = new Cache()
      const { declared } = loadRuntimeIndex(cache, runtimeFolder, compilerDigest(cache), platform.system)
      return unitAsC(unit, { platform, declared: new Set(declared), debug: options.debug && 'lines' })
    },
  }
}
