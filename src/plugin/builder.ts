// Builds entries for one use of the plugin. A build is reused until its inputs change, so a bundler may ask as
// often as it likes, and a change to JavaScript or to another entry's files compiles nothing.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, relative, resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import type { BuildInputs } from '../compiler.ts'
import { refreshDeclarations } from '../exports/declarations.ts'
import { formatMessages, type Message } from '../message.ts'
import { type Mode, type Options, resolveOptions, type TargetName } from '../options.ts'
import { distDirectory } from '../paths.ts'
import { slashed } from '../program/slash-paths.ts'
import { formatSize, formatTimings, sparingly } from '../summary.ts'
import { BuildStart, Snapshot } from '../watch/snapshot.ts'
import { type Binary, readBinary, wasmTarget } from './binary.ts'
import { importedEntries } from './imports.ts'
import { checkPluginOptions, type Platform, type PluginOptions } from './options.ts'
import { detachRunningIn } from './output.ts'
import { PublicEntries } from './public-entries.ts'
import { parseRequest } from './request.ts'
import { compileInThread } from './thread.ts'

/** How a Node build carries an executable: as a file, inside the JavaScript, or both in case the file gets lost. */
export type Delivery = 'file' | 'inline' | 'both'

/** What an adapter knows of its bundler. The user's options take precedence. */
export interface Host {
  readonly root: string
  readonly platform: Platform
  readonly isDevelopment: boolean
  /** The executable runs on this machine, whatever the target. */
  readonly isServing?: boolean
  /** Default: `file`. `inline` is for an output that cannot take a file, so no option changes it. */
  readonly delivery?: Delivery
  readonly outputFolders: readonly string[]
  log(line: string): void
}

export interface Build {
  /** Absent if the build failed, in which case there is an error or a failure. */
  readonly binary?: Binary
  readonly errors: readonly Message[]
  readonly warnings: readonly Message[]
  /** What went wrong outside the program, such as a missing C compiler. */
  readonly failure?: string
  readonly snapshot: Snapshot
}

/** Why a build has no executable, with each error's place and frame. */
export const failureOf = ({ failure, errors }: Build): string => failure ?? formatMessages(errors)

const slowBuildMilliseconds = 1000

const externalNeedsFile =
  'Option "external" needs the executable as a file, and this build carries it inside the JavaScript. Use "embed".'

const onlyFile = (file: string): BuildInputs =>
  existsSync(file) ? { files: [file], directories: [], missing: [] } : { files: [], directories: [], missing: [file] }

const isCurrent = ({ failure, binary, snapshot }: Build): boolean =>
  !failure && !snapshot.isStale() && (!binary || existsSync(binary.path))

/** Compressing would take too long for each save. */
function builtNotice({ target, size, bytes, browser }: Binary, mode: Mode): string {
  const gzipped = browser?.isPublic && mode === 'release' ? `, ${formatSize(gzipSync(bytes).length)} gzipped` : ''
  const built = `built (${mode}, ${target}, ${formatSize(size)}${gzipped})`
  if (browser?.isPublic) return `${built}; the module is public: anyone can download its code and embedded files`
  return browser ? `${built}; this is a browser build, so the file becomes public` : built
}

export class Builder {
  readonly #options: PluginOptions
  readonly #builds = new Map<string, Promise<Build>>()

  constructor(options: PluginOptions = {}) {
    checkPluginOptions(options)
    this.#options = options
  }

  platformOf(host: Pick<Host, 'platform'>): Platform {
    return this.#options.platform ?? host.platform
  }

  publicEntries(root: string): PublicEntries {
    const { browser = [], cwd = '.' } = this.#options
    return new PublicEntries(resolve(root, cwd), browser)
  }

  deliveryOf(host: Pick<Host, 'platform' | 'delivery'>): Delivery {
    const { inline, external = [] } = this.#options
    if (this.platformOf(host) === 'browser') return 'file'
    if (inline || host.delivery === 'inline') return 'inline'
    // An unpacked copy would not have the `external` files beside it.
    return inline === false || external.length > 0 ? 'file' : (host.delivery ?? 'file')
  }

  /** In a TypeScript project, writes the declarations of all PHP imports, and waits for that. */
  declareImports(root: string): void {
    const options = this.#compilerOptions(root, 'dev')
    if (this.#options.types === false || !existsSync(join(options.cwd, 'tsconfig.json'))) return
    const entries = new Set(importedEntries(options.cwd))
    if (entries.size === 0) return
    const chunk: typeof import('./declare.ts') = createRequire(import.meta.url)(join(distDirectory, 'declare.js'))
    chunk.declareEntries(entries, options)
  }

  /** The `entries` option: each output name with the absolute path of its PHP file. */
  entries(root: string): [name: string, entry: string][] {
    const { entries = {}, cwd = '.' } = this.#options
    return Object.entries(entries).map(([name, entry]) => [name, resolve(root, cwd, entry)])
  }

  /** `id` is a PHP file's path, with or without its query, or that of an executable built earlier. Never rejects. */
  async build(id: string, host: Host): Promise<Build> {
    const { file, query, prebuiltEntryName } = parseRequest(id)
    if (this.#browserUseOf(file, host)?.isPublic) return this.#buildFor(wasmTarget, id, host)
    if (host.isServing || prebuiltEntryName) return this.#buildFor(undefined, id, host)
    const entryNames = Object.keys(this.#options.entries ?? {})
    for (const folder of host.outputFolders) detachRunningIn(folder, entryNames)
    const build = await this.#buildForTargets(id, host)
    const losesFiles = query && build.binary && this.#options.external?.length && this.deliveryOf(host) === 'inline'
    return losesFiles ? { ...build, binary: undefined, failure: externalNeedsFile } : build
  }

  #browserUseOf(file: string, host: Host): Binary['browser'] {
    if (this.platformOf(host) !== 'browser') return undefined
    const entries = this.publicEntries(host.root)
    return { name: entries.nameOf(file), isPublic: entries.has(file) }
  }

  async #buildForTargets(id: string, host: Host): Promise<Build> {
    const { target, targets = [] } = this.#options
    if (targets.length === 0) return this.#buildFor(target, id, host)
    const builds = await Promise.all(targets.map((each) => this.#buildFor(each, id, host)))
    const failed = builds.find(({ binary }) => !binary)
    if (failed) return failed
    if (this.platformOf(host) === 'browser') {
      return {
        ...builds[0],
        binary: undefined,
        failure: 'A browser build has one URL, so set "target" and not "targets".',
      }
    }
    const byTarget = new Map(builds.map(({ binary }, index) => [targets[index], binary!]))
    return { ...builds[0], binary: { ...builds[0].binary!, byTarget } }
  }

  #compilerOptions(root: string, defaultMode: Mode, target?: TargetName): Options {
    const { platform, browser, entries, inline, types, targets, ...given } = this.#options
    return resolveOptions({ ...given, target, cwd: resolve(root, given.cwd ?? '.') }, defaultMode)
  }

  #buildFor(target: TargetName | undefined, id: string, host: Host): Promise<Build> {
    const { file, prebuiltEntryName } = parseRequest(id)
    const options = this.#compilerOptions(host.root, host.isDevelopment ? 'dev' : 'release', target)
    const key = JSON.stringify([file, options, this.platformOf(host)])
    const next = Promise.resolve(this.#builds.get(key)).then(async (previous): Promise<Build> => {
      if (previous && isCurrent(previous)) return previous
      const start = new BuildStart(previous?.snapshot.inputs.files ?? [file], previous?.snapshot.folders)
      const snapshotOf = (inputs: BuildInputs) => new Snapshot(inputs, start, options, host.outputFolders)
      const plain = { errors: [], warnings: [] }
      try {
        if (prebuiltEntryName) {
          return { ...plain, binary: readBinary(file, prebuiltEntryName), snapshot: snapshotOf(onlyFile(file)) }
        }
        if (!existsSync(file)) throw new Error(`Cannot find ${file}`)
        const { inputs, ...outcome } = await this.#compile(file, options, host)
        return { ...outcome, snapshot: snapshotOf(inputs) }
      } catch (error) {
        const inputs = (existsSync(file) && previous?.snapshot.inputs) || onlyFile(file)
        return { ...plain, failure: (error as Error).message, snapshot: snapshotOf(inputs) }
      }
    })
    this.#builds.set(key, next)
    return next
  }

  async #compile(entry: string, options: Options, host: Host) {
    const entryName = slashed(relative(host.root, entry))
    const log = (text: string) => host.log(`${entryName}: ${text}`)
    const timer = setTimeout(log, slowBuildMilliseconds, `compiling in ${options.mode} mode...`)
    const result = await compileInThread(entry, options, sparingly(log)).finally(() => clearTimeout(timer))
    const browser = this.#browserUseOf(entry, host)
    const binary = result.executable
      ? { ...readBinary(result.executable, entryName), exports: result.exports, target: result.target, browser }
      : undefined
    if (binary) {
      if (this.#options.types !== false) refreshDeclarations(entry, binary.exports)
      log(builtNotice(binary, options.mode))
    }
    if (options.timings) log(`timings\n${formatTimings(result.timings)}`)
    const withSeverity = (wanted: Message['severity']) => result.messages.filter(({ severity }) => severity === wanted)
    return { binary, errors: withSeverity('error'), warnings: withSeverity('warning'), inputs: result.inputs }
  }
}
