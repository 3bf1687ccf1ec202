// The adapter for Rollup and Rolldown, and the part of Vite's that builds.
import { dirname, isAbsolute, join, posix, resolve } from 'node:path'
import type { NormalizedOutputOptions, OutputBundle, OutputOptions, Plugin, PluginContext } from 'rollup'
import type { Binary } from '../src/plugin/binary.ts'
import type { Builder, Host } from '../src/plugin/builder.ts'
import { type Adapter, scriptOrComponent } from '../src/plugin/core.ts'
import { moduleCode } from '../src/plugin/module.ts'
import type { Platform } from '../src/plugin/options.ts'
import { detachFromProcesses, WrittenBinaries } from '../src/plugin/output.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { binaryOrThrow } from './report.ts'
import { TreeSignal } from './watch.ts'

export interface RollupHost extends Host {
  /** Where in the output the executables go. */
  readonly assetsFolder: string
  /** Whether this build is the one that emits the `entries` option. */
  readonly emitsEntries: boolean
  /** Tells apart builds that share a plugin. */
  readonly name: string
}

interface Emitted {
  readonly binary: Binary
  readonly referenceId: string
  readonly isEntry: boolean
}

const outputFolderOf = ({ dir, file }: Pick<OutputOptions, 'dir' | 'file'>): string =>
  resolve(dir ?? dirname(file ?? 'dist/_'))

/** `everEmitted` is shared with the builds of Vite's workers, whose assets are written by the main build. */
export function buildHooks(
  builder: Builder,
  hostOf: (context: PluginContext) => RollupHost,
  everEmitted = new Set<string>(),
) {
  const emittedByBuild = new Map<string, Map<string, Emitted>>()
  const signals = new Map<string, TreeSignal>()
  const written = new WrittenBinaries()
  const emittedIn = (context: PluginContext) => emittedByBuild.get(hostOf(context).name) ?? new Map<string, Emitted>()
  const binariesIn = (bundle: OutputBundle, output: NormalizedOutputOptions): string[] =>
    Object.keys(bundle).flatMap((name) => (everEmitted.has(name) ? [join(outputFolderOf(output), name)] : []))

  async function compile(context: PluginContext, id: string): Promise<Binary> {
    const host = hostOf(context)
    const build = await builder.build(id, host)
    // Before any error is thrown, or the fix would go unseen.
    for (const file of build.snapshot.inputs.files) context.addWatchFile(file)
    if (context.meta.watchMode) {
      const key = `${host.name}:${id}`
      const signal = signals.get(key) ?? new TreeSignal((error) => host.log(error.message))
      signals.set(key, signal)
      signal.follow(build.snapshot)
      context.addWatchFile(signal.file)
    }
    return binaryOrThrow(context, build)
  }

  // A fixed name, because Vite ends a generated one with a dot when there is no extension.
  function emit(context: PluginContext, fileName: string, binary: Binary, isEntry: boolean): string {
    const emitted = emittedIn(context)
    if (!emitted.has(fileName)) {
      const referenceId = context.emitFile({ type: 'asset', fileName, source: binary.bytes })
      emitted.set(fileName, { binary, referenceId, isEntry })
      everEmitted.add(fileName)
    }
    return emitted.get(fileName)!.referenceId
  }

  return {
    async buildStart() {
      const host = hostOf(this)
      emittedByBuild.set(host.name, new Map())
      if (!host.emitsEntries) return
      for (const [name, entry] of builder.entries(host.root)) emit(this, name, await compile(this, entry), true)
    },

    load: {
      filter: { id: nativeRequest },
      async handler(id) {
        const host = hostOf(this)
        const binary = await compile(this, id)
        const referenceId = emit(this, posix.join(host.assetsFolder, binary.fileName), binary, false)
        const file = `import.meta.ROLLUP_FILE_URL_${referenceId}`
        const code = moduleCode(binary, builder.platformOf(host) === 'node' ? { place: file } : { url: file })
        return { code, map: { mappings: '' }, moduleType: 'js', moduleSideEffects: false }
      },
    },

    // In a Node build the reference becomes a `Place`. Vite's own answer would be a URL path even there.
    resolveFileUrl({ fileName, relativePath, format, moduleId }) {
      if (!nativeRequest.test(moduleId) || !emittedIn(this).has(fileName)) return null
      if (builder.platformOf(hostOf(this)) !== 'node') return null
      return `[${format === 'es' ? 'import.meta.url' : '__filename'}, ${JSON.stringify(relativePath)}]`
    },

    generateBundle: {
      // After Vite has dropped the assets of a server build.
      order: 'post',
      handler(output, bundle, isWrite) {
        const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
        for (const [fileName, { binary, isEntry }] of emittedIn(this)) {
          const isUsed = isEntry || chunks.some(({ code }) => code.includes(binary.fileName))
          if (!isUsed) delete bundle[fileName]
          else if (!bundle[fileName]) this.emitFile({ type: 'asset', fileName, source: binary.bytes })
          if (isUsed && isWrite) detachFromProcesses(join(outputFolderOf(output), fileName))
        }
      },
    },

    writeBundle(output, bundle) {
      written.settle(`${hostOf(this).name}:${outputFolderOf(output)}:${output.format}`, binariesIn(bundle, output))
    },

    async closeWatcher() {
      await Promise.all([...signals.values()].map((signal) => signal.close()))
      signals.clear()
    },
  } satisfies Omit<Plugin, 'name'>
}

export function rollupAdapter(builder: Builder): Adapter {
  let platform: Platform = 'node'
  let outputFolders: string[] = []
  const hostOf = (context: PluginContext): RollupHost => ({
    name: 'main',
    root: process.cwd(),
    platform,
    isDevelopment: context.meta.watchMode,
    outputFolders,
    assetsFolder: 'assets',
    emitsEntries: true,
    log: (line) => context.info(line),
  })
  const hooks = buildHooks(builder, hostOf)
  const plugin = {
    ...hooks,
    options(options) {
      outputFolders = [(options as { output?: OutputOptions }).output ?? []].flat().map(outputFolderOf)
    },
    buildStart(options) {
      // Only Rolldown has a platform.
      platform = 'platform' in options && options.platform === 'browser' ? 'browser' : 'node'
      return hooks.buildStart.call(this)
    },
  } satisfies Omit<Plugin, 'name'>
  const resolveId: Plugin['resolveId'] = {
    filter: { id: nativeRequest },
    async handler(source, importer, options) {
      const { file, query } = parseRequest(source)
      const resolved = await this.resolve(file, importer, options)
      if (resolved) return resolved.external ? null : resolved.id + query
      // A missing file is left for `load` to report, which also watches for it.
      return isAbsolute(file) || file.startsWith('.') ? resolve(dirname(importer ?? '.'), file) + query : null
    },
  }
  return {
    plugin: { rollup: { ...plugin, resolveId }, rolldown: { ...plugin, resolveId } as object },
    hostOf: () => ({ platform }),
    scripts: scriptOrComponent,
  }
}
