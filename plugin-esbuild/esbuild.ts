// The adapter for esbuild. The module for an import takes the executable from a second module, which the `file`
// loader turns into an asset. Errors are returned, never thrown: a throw would lose the watch lists.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, extname, join, resolve } from 'node:path'
import type { BuildOptions, BuildResult, Loader, OnLoadResult, PartialMessage, PluginBuild } from 'esbuild'
import { type Message, summaryOf } from '../src/message.ts'
import { type Binary, digestOf, findBinary, variantsOf } from '../src/plugin/binary.ts'
import type { Build, Builder, Host } from '../src/plugin/builder.ts'
import { type Adapter, scriptFile } from '../src/plugin/core.ts'
import { entryFiles } from '../src/plugin/entries.ts'
import { inlineModuleCode, moduleCode, placeBesideChunk, type Reference } from '../src/plugin/module.ts'
import { detachFromProcesses, WrittenBinaries } from '../src/plugin/output.ts'
import { nativeQuery } from '../src/plugin/request.ts'

const assetNamespace = 'php-native-asset'
const entriesModule = 'php-native-entries'

function hostOf({ absWorkingDir, outdir, outfile, platform = 'browser', logLevel = 'info' }: BuildOptions): Host {
  const root = absWorkingDir ?? process.cwd()
  const outputFolder = outdir ?? (outfile && dirname(outfile))
  return {
    root,
    platform: platform === 'browser' ? 'browser' : 'node',
    isDevelopment: false,
    outputFolders: outputFolder ? [resolve(root, outputFolder)] : [],
    log: (line) => ['info', 'debug', 'verbose'].includes(logLevel) && console.error(`[php-native] ${line}`),
  }
}

function toEsbuildMessage(message: Message): PartialMessage {
  const { code, file, line, column, lineText } = message
  // esbuild counts columns from 0, in bytes.
  const location = { file, line, column: Buffer.byteLength(lineText.slice(0, column - 1)), lineText }
  return { id: code, text: summaryOf(message), location }
}

function reportOf(builds: readonly Build[]): OnLoadResult {
  const snapshots = builds.map(({ snapshot }) => snapshot)
  return {
    errors: builds.flatMap(({ failure, errors }) => (failure ? [{ text: failure }] : errors.map(toEsbuildMessage))),
    warnings: builds.flatMap(({ warnings }) => warnings.map(toEsbuildMessage)),
    watchFiles: snapshots.flatMap(({ inputs }) => [...inputs.files, ...inputs.missing]),
    watchDirs: snapshots.flatMap(({ folders }) => folders),
  }
}

/** `asset` names esbuild's string for the file: its path from the chunk, or the public path and its path from the top. */
function referenceToAsset(asset: string, options: BuildOptions, isNode: boolean): Reference {
  const { format, platform, publicPath, define } = options
  // To split CommonJS, tsup has esbuild write modules, and converts all of them but `import.meta`.
  const isModule = (format ?? (platform === 'neutral' && 'esm')) === 'esm' && define?.TSUP_FORMAT !== '"cjs"'
  const absoluteUrl = `/* @__PURE__ */ (() => new URL(${asset}, import.meta.url).href)()`
  if (!isNode) return { url: isModule && !publicPath ? absoluteUrl : asset }
  if (!publicPath) return { place: placeBesideChunk(asset, isModule) }
  return { place: `${isModule ? 'import.meta.url' : '__filename'}, "./" + ${asset}.slice(${publicPath.length}), true` }
}

const noOutputFolder = { text: 'A PHP executable is a file of its own, so the build needs "outdir" or "outfile".' }

function setUp(builder: Builder, esbuild: PluginBuild): void {
  const options = esbuild.initialOptions
  const host = hostOf(options)
  const [outputFolder] = host.outputFolders
  const writes = options.write !== false
  const assets = new Map<string, Binary>()
  const entries = builder.entries(host.root)
  let entryBuilds: Build[] = []
  // esbuild does not write again what its last build wrote.
  let lastWritten = new Set<string>()
  // It is the only record of the names that esbuild gives to assets.
  options.metafile = true

  esbuild.onStart(() => assets.clear())

  esbuild.onLoad({ filter: /\.(php|exe|wasm)$|(^|[\\/])[^.\\/]+$/, namespace: 'file' }, async ({ path, suffix }) => {
    if (!nativeQuery.test(suffix)) return undefined
    const isInline = builder.deliveryOf(host) === 'inline'
    if (!outputFolder && !isInline) return { errors: [noOutputFolder] }
    const build = await builder.build(path + suffix, host)
    const { binary } = build
    if (!binary) return reportOf([build])
    if (isInline) return { ...reportOf([build]), contents: inlineModuleCode(binary) }
    const variants = variantsOf(binary)
    for (const variant of variants) assets.set(variant.fileName, variant)
    const imports = variants.map(
      ({ fileName }, index) => `import asset${index} from "${assetNamespace}:${fileName}";\n`,
    )
    const isNode = builder.platformOf(host) === 'node'
    const code = moduleCode(binary, ...variants.map((_, index) => referenceToAsset(`asset${index}`, options, isNode)))
    return { ...reportOf([build]), contents: imports.join('') + code }
  })

  esbuild.onResolve({ filter: /^php-native-asset:/ }, ({ path }) => ({
    path: path.slice(assetNamespace.length + 1),
    namespace: assetNamespace,
    // Or the file is written even if nothing uses it.
    sideEffects: false,
  }))

  esbuild.onLoad({ filter: /./, namespace: assetNamespace }, ({ path }) => {
    const binary = assets.get(path)!
    const willWrite = writes && !lastWritten.has(path)
    const earlierCopy = willWrite && findBinary(outputFolder, binary, (options.assetNames ?? '').split('/').length - 1)
    if (earlierCopy) detachFromProcesses(earlierCopy)
    return { contents: binary.bytes, loader: 'file' }
  })

  // Only a module can ask for files to be watched, so an empty one is injected for the entries.
  if (entries.length > 0) options.inject = [...(options.inject ?? []), entriesModule]
  esbuild.onResolve({ filter: /^php-native-entries$/ }, ({ path }) => ({ path, namespace: entriesModule }))
  esbuild.onLoad({ filter: /./, namespace: entriesModule }, async () => {
    if (!outputFolder) return { errors: [noOutputFolder] }
    entryBuilds = await Promise.all(entries.map(([, entry]) => builder.build(entry, host)))
    return { ...reportOf(entryBuilds), contents: '' }
  })

  function emitEntry(result: BuildResult, [name, bytes]: [string, Buffer]): string {
    const path = join(outputFolder, name)
    result.outputFiles?.push({ path, contents: bytes, hash: digestOf(bytes), text: bytes.toString() })
    if (writes) {
      mkdirSync(dirname(path), { recursive: true })
      detachFromProcesses(path)
      writeFileSync(path, bytes)
    }
    return path
  }

  const written = new WrittenBinaries()
  esbuild.onEnd((result) => {
    lastWritten = new Set(result.errors.length > 0 ? [] : assets.keys())
    if (result.errors.length > 0 || !result.metafile) return
    const files = entryBuilds
      .flatMap(({ binary }, index) => entryFiles(entries[index][0], binary!))
      .map((file) => emitEntry(result, file))
    for (const [path, { inputs, imports, exports }] of Object.entries(result.metafile.outputs)) {
      const sources = Object.keys(inputs)
      const isAsset = sources.length === 1 && imports.length + exports.length === 0
      if (isAsset && sources[0].startsWith(`${assetNamespace}:`)) files.push(resolve(host.root, path))
    }
    if (writes) written.settle('', files)
  })
}

export function esbuildAdapter(builder: Builder): Adapter {
  // Now, because tsup starts its thread for declarations before it starts esbuild.
  builder.declareImports(process.cwd())
  let options: BuildOptions = {}
  const setup = (esbuild: PluginBuild) => {
    options = esbuild.initialOptions
    setUp(builder, esbuild)
  }
  const loader = (_code: string, id: string): Loader =>
    options.loader?.[extname(id)] ?? (extname(id).replace(/^\.[cm]?/, '') as Loader)
  return {
    plugin: { esbuild: { setup } },
    hostOf: () => hostOf(options),
    scripts: scriptFile,
    rewritePlugin: { esbuild: { onLoadFilter: scriptFile, loader } },
  }
}
