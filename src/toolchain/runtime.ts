// Compiles the parts of the C runtime that a program reaches.
//
// References are followed function by function, as the linker will when it drops unused sections. So a file may use
// PCRE2, or a builtin class, without costing anything to programs that need only its other functions.
import { readFileSync } from 'node:fs'
import { headerFolders } from '../systems.ts'
import { type Cache, type Entry, keyOf, markUsed, objectKeyOf } from './cache.ts'
import { ToolchainError } from './errors.ts'
import type { Library } from './libraries.ts'
import { type LibraryDescription, librariesIncludedBy } from './manifests.ts'
import { type ObjectSymbols, readObjectSymbols } from './object-file.ts'
import { inTurn, runTool } from './run.ts'
import { digestOfFiles, type RuntimeFile, type RuntimeIndex } from './runtime-index.ts'
import type { Tools } from './tools.ts'
import { conventionFlags } from './wasm.ts'

export interface RuntimeEnvironment {
  readonly cache: Cache
  readonly tools: Tools
  readonly folder: string
  readonly index: RuntimeIndex
  findLibrary(description: LibraryDescription): Promise<Library>
  onProgress?(message: string): void
}

type RuntimeObject = Entry<ObjectSymbols & { readonly warnings: string }>

export interface Reach {
  /** In a fixed order. */
  readonly files: readonly RuntimeFile[]
  /** What those files need, and the runtime does not define. */
  readonly unresolved: ReadonlySet<string>
}

interface Followed {
  readonly paths: readonly string[]
  readonly unresolved: readonly string[]
}

/** For a file of the runtime, which is compiled in the runtime's folder. */
export const runtimeFlags = (tools: Tools, libraries: readonly Library[]): string[] => [
  ...['-Wall', '-Wextra', '-Werror=implicit-function-declaration', '-Ic'],
  ...headerFolders(tools.target.system).map((headers) => `-I${headers}`),
  ...tools.flags,
  ...conventionFlags(tools.target),
  ...libraries.flatMap(({ compileFlags }) => compileFlags),
  ...tools.userFlags,
]

export class Runtime {
  private readonly environment: RuntimeEnvironment
  private readonly definers = new Map<string, RuntimeFile>()
  private readonly objects = new Map<RuntimeFile, RuntimeObject>()
  private readonly loading = new Map<RuntimeFile, Promise<RuntimeObject>>()

  constructor(environment: RuntimeEnvironment) {
    this.environment = environment
    for (const kind of ['defaults', 'defines'] as const) {
      for (const file of environment.index.files) for (const symbol of file[kind]) this.definers.set(symbol, file)
    }
  }

  /** Follows references from `main` and from `symbols`; the program itself defines those in `provided`. */
  async reach(symbols: Iterable<string>, provided: ReadonlySet<string> = new Set()): Promise<Reach> {
    const { cache, tools, index } = this.environment
    const ofRuntime = (names: Iterable<string>): string[] => [...names].filter((name) => this.definers.has(name)).sort()
    const [roots, replaced] = [ofRuntime(symbols), ofRuntime(provided)]
    const key = keyOf('reach', tools.identity, tools.refusesWarnings, index.digest, roots, replaced)
    let reach = cache.get<Followed>(key)?.value
    if (!reach && tools.absence) throw tools.absence
    if (!reach) cache.putRecord(key, (reach = await this.follow(roots, new Set(replaced))))
    const paths = new Set(reach.paths)
    return { files: index.files.filter(({ path }) => paths.has(path)), unresolved: new Set(reach.unresolved) }
  }

  private async follow(symbols: readonly string[], provided: ReadonlySet<string>): Promise<Followed> {
    const linked = new Map<RuntimeFile, RuntimeObject>()
    const awaited = new Map<RuntimeFile, Promise<[RuntimeFile, RuntimeObject]>>()
    const reached = new Set<string>()
    const required = new Set<string>()
    const definitions = new Map<string, ObjectSymbols[]>()
    const pending: [readonly string[], ObjectSymbols | undefined][] = [[['main', ...symbols], undefined]]

    const visit = (symbol: string, from: ObjectSymbols | undefined): void => {
      if (provided.has(symbol)) return
      if (!required.has(symbol) && !from?.optional.includes(symbol) && !(from && Object.hasOwn(from.defines, symbol))) {
        required.add(symbol)
        const file = this.definers.get(symbol)
        if (file && !linked.has(file) && !awaited.has(file)) {
          const arrival = this.load(file).then((object): [RuntimeFile, RuntimeObject] => [file, object])
          // Only the first failure is awaited.
          arrival.catch(() => {})
          awaited.set(file, arrival)
        }
      }
      if (reached.has(symbol)) return
      reached.add(symbol)
      for (const object of definitions.get(symbol) ?? []) pending.push([object.defines[symbol], object])
    }

    for (;;) {
      for (let next = pending.pop(); next; next = pending.pop()) for (const symbol of next[0]) visit(symbol, next[1])
      if (awaited.size === 0) break
      const [file, object] = await Promise.race(awaited.values())
      awaited.delete(file)
      linked.set(file, object)
      pending.push([object.value.roots, object.value])
      for (const symbol in object.value.defines) {
        definitions.set(symbol, [...(definitions.get(symbol) ?? []), object.value])
        if (reached.has(symbol)) pending.push([object.value.defines[symbol], object.value])
      }
    }
    return {
      paths: Array.from(linked.keys(), ({ path }) => path),
      unresolved: [...required].filter((symbol) => !definitions.has(symbol)).sort(),
    }
  }

  /** The symbols to which only the unreached functions of those files may refer. */
  async unreached({ files, unresolved }: Reach): Promise<string[]> {
    const objects = await Promise.all(files.map((file) => this.load(file)))
    const needs = objects.flatMap(({ value }) => value.undefined.filter((symbol) => !value.optional.includes(symbol)))
    return [...new Set(needs)].filter((symbol) => !unresolved.has(symbol))
  }

  /** The file's object, compiled again if it was damaged or evicted. */
  async objectPath(file: RuntimeFile): Promise<string> {
    const object = await this.load(file)
    markUsed(object.path)
    if (this.environment.cache.isIntact(object)) return object.path
    this.objects.delete(file)
    return (await this.load(file, true)).path
  }

  private async load(file: RuntimeFile, isDamaged = false): Promise<RuntimeObject> {
    if (this.objects.has(file)) return this.objects.get(file)!
    if (!this.loading.has(file)) this.loading.set(file, this.findOrCompile(file, isDamaged))
    try {
      const object = await this.loading.get(file)!
      if (this.environment.tools.refusesWarnings && object.value.warnings) {
        throw new ToolchainError(`The runtime's ${file.path} has warnings:\n${object.value.warnings}`)
      }
      this.objects.set(file, object)
      return object
    } finally {
      this.loading.delete(file)
    }
  }

  private async findOrCompile(file: RuntimeFile, isDamaged: boolean): Promise<RuntimeObject> {
    const { cache, tools, folder, findLibrary, onProgress } = this.environment
    const libraries = await Promise.all(librariesIncludedBy(file.systemIncludes).map(findLibrary))
    const key = objectKeyOf(tools.identity, file.digest, ...libraries.map(({ identity }) => identity))
    const cached: RuntimeObject | undefined = isDamaged ? undefined : cache.get(key)
    if (cached) return cached
    const compile = async (output: string): Promise<RuntimeObject['value']> => {
      onProgress?.(`Compiling the runtime: ${file.path}`)
      const args = ['-O2', ...runtimeFlags(tools, libraries), '-c', file.path, '-o', output]
      const command = [...tools.objectCompiler, ...args]
      const { stderr } = await runTool(`compile the runtime's ${file.path}`, command, { cwd: folder })
      if (digestOfFiles(folder, file.sources) !== file.digest) {
        throw new ToolchainError(`The runtime's ${file.path} changed during the build. Build again.`)
      }
      return { ...readObjectSymbols(readFileSync(output), 'references'), warnings: stderr }
    }
    return inTurn(() => cache.putFileOnce(key, compile))
  }
}
