// The adapter for Rollup and Rolldown, and the part of Vite's that builds.
import { dirname, join, posix, resolve } from 'node:path'
import MagicString from 'magic-string'
import type { NormalizedOutputOptions, OutputBundle, OutputOptions, Plugin, PluginContext } from 'rollup'
import { declarationsFor } from '../src/exports/declarations.ts'
import { type Binary, variantsOf } from '../src/plugin/binary.ts'
import type { Builder, Host } from '../src/plugin/builder.ts'
import { type Adapter, scriptOrComponent } from '../src/plugin/core.ts'
import { entryFiles } from '../src/plugin/entries.ts'
import { moduleCode, placeBesideChunk, type Reference } from '../src/plugin/module.ts'
import { type Platform, pluginName } from '../src/plugin/options.ts'
import { detachFromProcesses, WrittenBinaries } from '../src/plugin/output.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { TreeSignals } from '../src/plugin/signals.ts'
import { BrowserCalls } from './browser-calls.ts'
import { binaryOrThrow } from './report.ts'
import { addToEveryPass, type TsdownConfig } from './tsdown.ts'

export interface RollupHost extends Host {
  /** Where in the output the executables go. */
  readonly assetsFolder: string
  /** Whether this build is the one that emits the `entries` option. */
  readonly emitsEntries: boolean
  /** Tells apart builds that share a plugin. */
  readonly name: string
  /** The JavaScript for an emitted file's URL. */
  urlOf(referenceId: string): string
}

interface Asset {
  readonly bytes: Buffer
  /** Set if it was emitted while loading, to get a URL. The others are emitted with the bundle. */
  readonly referenceId?: string
  readonly isEntry?: boolean
}

/** Stands for an asset's place until the chunk's own is known. */
const placeholder = /__PHP_NATIVE_PLACE_([0-9a-f]+)__/g
const placeholderFor = (fileName: string): string => `__PHP_NATIVE_PLACE_${Buffer.from(fileName).toString('hex')}__`

/** Bundlers of declarations, such as tsdown's, follow the imports of .d.ts files, and go by the ending of an id. */
const declarationFile = /\.d\.[cm]?ts$/
const declarationEnding = '.native.d.ts'
export const loadedIds = [nativeRequest, /\.php\.native\.d\.ts$/]

const outputFolderOf = ({ dir, file }: Pick<OutputOptions, 'dir' | 'file'>): string =>
  resolve(dir ?? dirname(file ?? 'dist/_'))

/**
 * `everEmitted` is shared with the builds of Vite's workers, whose assets are written by the main build. Hooks test
 * their ids again, because Vite ignores `filter` before 6.3.
 */
export function buildHooks(
  builder: Builder,
  hostOf: (context: PluginContext) => RollupHost,
  browserCalls: BrowserCalls,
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
    const delivery = builder.deliveryOf(host)
    if (delivery === 'inline') return { isInline: true }
    if (builder.platformOf(host) === 'node') {
      register(context, fileName, { bytes: binary.bytes })
      return { place: placeholderFor(fileName), isInline: delivery === 'both' }
    }
    const referenceId =
      assetsOf(context).get(fileName)?.referenceId ??
      context.emitFile({ type: 'asset', fileName, source: binary.bytes })
    register(context, fileName, { bytes: binary.bytes, referenceId })
    return { url: host.urlOf(referenceId) }
  }

  return {
    async buildStart() {
      signals.buildStarts()
      const host = hostOf(this)
      // tsdown builds each format at once with the same plugin, so those that an earlier start has loaded must stay.
      const kept = this.meta.watchMode ? [] : [...assetsOf(this)].filter(([, { referenceId }]) => !referenceId)
      assetsByBuild.set(host.name, new Map(kept))
      if (!host.emitsEntries) return
      for (const [name, entry] of builder.entries(host.root)) {
        const files = entryFiles(name, await compile(this, entry))
        for (const [fileName, bytes] of files) register(this, fileName, { bytes, isEntry: true })
      }
    },

    resolveId: {
      filter: { id: nativeRequest },
      async handler(source, importer) {
        if (!nativeRequest.test(source)) return null
        const { file, query } = parseRequest(source)
        const ending = declarationFile.test(importer ?? '') ? declarationEnding : query
        const resolved = await this.resolve(file, importer)
        if (resolved) return resolved.external ? null : resolved.id + ending
        // A missing file is left for `load` to report, which also watches for it.
        return file.startsWith('.') ? resolve(dirname(importer ?? '.'), file) + ending : null
      },
    },

    load: {
      filter: { id: loadedIds },
      async handler(id) {
        if (!loadedIds.some((pattern) => pattern.test(id))) return null
        if (id.endsWith(declarationEnding)) {
          return declarationsFor((await compile(this, id.slice(0, -declarationEnding.length))).exports)
        }
        const binary = await compile(this, id)
        const code = moduleCode(binary, ...variantsOf(binary).map((variant) => referenceTo(this, variant)))
        return { code, map: { mappings: '' }, moduleType: 'js', moduleSideEffects: false }
      },
    },

    // Vite's own answer for an emitted file is a URL path, even in a server or library build.
    renderChunk: {
      // After plugins such as Nitro's, which make every `import.meta.url` that of the entry.
      order: 'post',
      handler(code, chunk, { format }) {
        const edited = new MagicString(code).replace(placeholder, (_, hex: string) => {
          const path = posix.relative(posix.dirname(chunk.fileName), Buffer.from(hex, 'hex').toString())
          const written = format === 'es' ? path.split('/').map(encodeURIComponent).join('/') : path
          return placeBesideChunk(JSON.stringify(written), format === 'es')
        })
        return edited.hasChanged() ? { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) } : null
      },
    },

    generateBundle: {
      // After Vite has dropped the assets of a server build.
      order: 'post',
      handler(output, bundle, isWrite) {
        const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
        const host = hostOf(this)
        if (builder.platformOf(host) === 'browser') browserCalls.refuseThoseIn(chunks, builder.publicEntries(host.root))
        for (const [fileName, { bytes, referenceId, isEntry }] of assetsOf(this)) {
          const isUsed = isEntry || chunks.some(({ code }) => code.includes(posix.basename(fileName)))
          if (!isUsed) delete bundle[fileName]
          else if (!referenceId) this.emitFile({ type: 'asset', fileName, source: bytes })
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
    urlOf: (referenceId) => `import.meta.ROLLUP_FILE_URL_${referenceId}`,
    log: (line) => context.info(line),
  })
  const browserCalls = new BrowserCalls()
  const hooks = buildHooks(builder, hostOf, browserCalls)
  const plugin = {
    ...hooks,
    options(options) {
      if (!this.meta.watchMode) builder.declareImports(process.cwd())
      outputFolders = [(options as { output?: OutputOptions }).output ?? []].flat().map(outputFolderOf)
    },
    buildStart(options) {
      // Only Rolldown has a platform.
      platform = 'platform' in options && options.platform === 'browser' ? 'browser' : 'node'
      return hooks.buildStart.call(this)
    },
  } satisfies Omit<Plugin, 'name'>
  const forDeclarations = { name: `${pluginName}:declarations`, resolveId: hooks.resolveId, load: hooks.load }
  const tsdownConfig = (config: TsdownConfig) => addToEveryPass(config, forDeclarations)
  return {
    plugin: { rollup: plugin, rolldown: { ...plugin, tsdownConfig } as object },
    hostOf: () => ({ root: process.cwd(), platform }),
    scripts: scriptOrComponent,
    onBrowserCalls: browserCalls.note,
  }
}
