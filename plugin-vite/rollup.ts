// The adapter for Rollup and Rolldown, and the part of Vite's that builds.
import { dirname, join, posix, resolve } from 'node:path'
import MagicString from 'magic-string'
import type { NormalizedOutputOptions, OutputBundle, OutputOptions, Plugin, PluginContext } from 'rollup'
import { type Binary, variantsOf } from '../src/plugin/binary.ts'
import type { Builder, Host } from '../src/plugin/builder.ts'
import { type Adapter, scriptOrComponent } from '../src/plugin/core.ts'
import { moduleCode, type Reference } from '../src/plugin/module.ts'
import type { Platform } from '../src/plugin/options.ts'
import { detachFromProcesses, WrittenBinaries } from '../src/plugin/output.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { TreeSignals } from '../src/plugin/signals.ts'
import { binaryOrThrow } from './report.ts'

export interface RollupHost extends Host {
  /** Where in the output the executables go. */
  readonly assetsFolder: string
  /** Whether this build is the one that emits the `entries` option. */
  readonly emitsEntries: boolean
  /** Tells apart builds that share a plugin. */
  readonly name: string
}

interface Asset {
  readonly binary: Binary
  /** Set if it was emitted while loading, to get a URL. The others are emitted with the bundle. */
  readonly referenceId?: string
  readonly isEntry?: boolean
}

/** Stands for an asset's place until the chunk's own is known. */
const placeholder = /__PHP_NATIVE_PLACE_([0-9a-f]+)__/g
const placeholderFor = (fileName: string): string => `__PHP_NATIVE_PLACE_${Buffer.from(fileName).toString('hex')}__`

const outputFolderOf = ({ dir, file }: Pick<OutputOptions, 'dir' | 'file'>): string =>
  resolve(dir ?? dirname(file ?? 'dist/_'))

/** `everEmitted` is shared with the builds of Vite's workers, whose assets are written by the main build. */
export function buildHooks(
  builder: Builder,
  hostOf: (context: PluginContext) => RollupHost,
  everEmitted = new Set<string>(),
) {
  const assetsByBuild = new Map<string, Map<string, Asset>>()
  const signals = new TreeSignals()
  const written = new WrittenBinaries()
  const assetsOf = (context: PluginContext) => assetsByBuild.get(hostOf(context).name) ?? new Map<string, Asset>()
  const binariesIn = (bundle: OutputBundle, output: NormalizedOutputOptions): string[] =>
    Object.keys(bundle).flatMap((name) => (everEmitted.has(name) ? [join(outputFolderOf(output), name)] : []))

  async function compile(context: PluginContext, id: string): Promise<Binary> {
    const host = hostOf(context)
    const build = await builder.build(id, host)
    // Before any error is thrown, or the fix would go unseen.
    for (const file of build.snapshot.inputs.files) context.addWatchFile(file)
    if (context.meta.watchMode) context.addWatchFile(signals.follow(`${host.name}:${id}`, build.snapshot, host.log))
    return binaryOrThrow(context, build)
  }

  function register(context: PluginContext, fileName: string, asset: Asset): void {
    assetsOf(context).set(fileName, asset)
    everEmitted.add(fileName)
  }

  function referenceTo(context: PluginContext, binary: Binary): Reference {
    const host = hostOf(context)
    // A fixed name, because Vite ends a generated one with a dot when there is no extension.
    const fileName = posix.join(host.assetsFolder, binary.fileName)
    if (builder.platformOf(host) === 'node') {
      register(context, fileName, { binary })
      return { place: placeholderFor(fileName) }
    }
    const referenceId =
      assetsOf(context).get(fileName)?.referenceId ??
      context.emitFile({ type: 'asset', fileName, source: binary.bytes })
    register(context, fileName, { binary, referenceId })
    return { url: `import.meta.ROLLUP_FILE_URL_${referenceId}` }
  }

  return {
    async buildStart() {
      const host = hostOf(this)
      assetsByBuild.set(host.name, new Map())
      if (!host.emitsEntries) return
      for (const [name, entry] of builder.entries(host.root)) {
        register(this, name, { binary: await compile(this, entry), isEntry: true })
      }
    },

    resolveId: {
      filter: { id: nativeRequest },
      async handler(source, importer) {
        const { file, query } = parseRequest(source)
        const resolved = await this.resolve(file, importer)
        if (resolved) return resolved.external ? null : resolved.id + query
        // A missing file is left for `load` to report, which also watches for it.
        return file.startsWith('.') ? resolve(dirname(importer ?? '.'), file) + query : null
      },
    },

    load: {
      filter: { id: nativeRequest },
      async handler(id) {
        const binary = await compile(this, id)
        const code = moduleCode(binary, ...variantsOf(binary).map((variant) => referenceTo(this, variant)))
        return { code, map: { mappings: '' }, moduleType: 'js', moduleSideEffects: false }
      },
    },

    // Vite's own answer for an emitted file is a URL path, even in a server or library build.
    renderChunk(code, chunk, { format }) {
      const edited = new MagicString(code).replace(placeholder, (_, hex: string) => {
        const path = posix.relative(posix.dirname(chunk.fileName), Buffer.from(hex, 'hex').toString())
        return `[${format === 'es' ? 'import.meta.url' : '__filename'}, ${JSON.stringify(path)}]`
      })
      return edited.hasChanged() ? { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) } : null
    },

    generateBundle: {
      // After Vite has dropped the assets of a server build.
      order: 'post',
      handler(output, bundle, isWrite) {
        const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
        for (const [fileName, { binary, referenceId, isEntry }] of assetsOf(this)) {
          const isUsed = isEntry || chunks.some(({ code }) => code.includes(binary.fileName))
          if (!isUsed) delete bundle[fileName]
          else if (!referenceId) this.emitFile({ type: 'asset', fileName, source: binary.bytes })
          if (isUsed && isWrite) detachFromProcesses(join(outputFolderOf(output), fileName))
        }
      },
    },

    writeBundle(output, bundle) {
      written.settle(`${hostOf(this).name}:${outputFolderOf(output)}:${output.format}`, binariesIn(bundle, output))
    },

    closeWatcher: () => signals.close(),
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
  return {
    plugin: { rollup: plugin, rolldown: plugin as object },
    hostOf: () => ({ platform }),
    scripts: scriptOrComponent,
  }
}
