// The adapter for webpack and Rspack.
import { join } from 'node:path'
import type { Compilation, Compiler, LoaderContext } from 'webpack'
import { distDirectory } from '../src/paths.ts'
import { type Binary, variantsOf } from '../src/plugin/binary.ts'
import { type Build, type Builder, failureOf, type Host } from '../src/plugin/builder.ts'
import { type Adapter, scriptOrComponent } from '../src/plugin/core.ts'
import { entryFiles } from '../src/plugin/entries.ts'
import { inlineModuleCode, moduleCode, type Reference } from '../src/plugin/module.ts'
import { pluginName } from '../src/plugin/options.ts'
import { detachFromProcesses, WrittenBinaries } from '../src/plugin/output.ts'
import { nativeQuery } from '../src/plugin/request.ts'
import { TreeSignals } from '../src/plugin/signals.ts'
import type { LoaderOptions } from './loader.ts'

function hostOf(compiler: Compiler): Host {
  const { mode, externalsPresets } = compiler.options
  const isNode = externalsPresets.node && !externalsPresets.electronRenderer
  return {
    root: compiler.context,
    platform: isNode ? 'node' : 'browser',
    isDevelopment: compiler.watchMode || mode === 'development',
    outputFolders: [compiler.outputPath],
    log: (line) => compiler.getInfrastructureLogger(pluginName).info(line),
  }
}

/** These bundlers print only an error's message and stack, so the place and the frame go into the message. */
const withoutStack = (text: string): Error => Object.assign(new Error(text), { stack: undefined, hideStack: true })

const errorOf = (build: Build): Error => withoutStack(failureOf(build))

function referenceTo(binary: Binary, builder: Builder, compiler: Compiler): Reference {
  const name = JSON.stringify(binary.fileName)
  if (builder.platformOf(hostOf(compiler)) === 'browser') return { url: `__webpack_public_path__ + ${name}` }
  // Where chunks are loaded as in a page, as in Electron's preload scripts, the base URI is the page's.
  const isBaseOutputFolder = compiler.options.output.chunkLoading !== 'jsonp'
  return { place: isBaseOutputFolder ? `new URL(".", __webpack_base_uri__), ${name}` : `__filename, ${name}, true` }
}

/** A loader emits its file before anything is known of its use, and in a browser build that makes the file public. */
function dropUnusedExecutables(compilation: Compilation): void {
  const assets = compilation.getAssets()
  const others = assets.filter(({ name, info }) => !info.phpNative && !name.endsWith('.map'))
  for (const { name, info } of assets) {
    const isImported = info.phpNative && info.immutable
    if (isImported && !others.some(({ source }) => source.source().includes(name))) compilation.deleteAsset(name)
  }
}

function apply(builder: Builder, compiler: Compiler): void {
  const signals = new TreeSignals()
  compiler.hooks.watchRun.tap(pluginName, () => signals.buildStarts())
  compiler.hooks.watchClose.tap(pluginName, () => void signals.close())

  async function compile(id: string, watch: (file: string) => void, warn: (warning: Error) => void): Promise<Build> {
    const host = hostOf(compiler)
    const build = await builder.build(id, host)
    for (const file of build.snapshot.inputs.files) watch(file)
    if (compiler.watchMode) watch(signals.follow(id, build.snapshot, host.log))
    for (const warning of build.warnings) warn(withoutStack(warning.formatted))
    return build
  }

  async function load(context: LoaderContext<LoaderOptions>): Promise<string> {
    // The builder knows more than a persistent cache can: the options, our version, the C compiler.
    context.cacheable(false)
    const id = context.resourcePath + context.resourceQuery
    const build = await compile(
      id,
      (file) => context.addDependency(file),
      (warning) => context.emitWarning(warning),
    )
    const { binary } = build
    if (!binary) throw errorOf(build)
    const variants = variantsOf(binary)
    if (builder.deliveryOf(hostOf(compiler)) === 'inline') return inlineModuleCode(binary)
    for (const { fileName, bytes } of variants)
      context.emitFile(fileName, bytes, undefined, { immutable: true, phpNative: true })
    return moduleCode(binary, ...variants.map((variant) => referenceTo(variant, builder, compiler)))
  }
  const use = { loader: join(distDirectory, 'loader.js'), options: { load }, ident: pluginName }
  compiler.options.module.rules.push({ resourceQuery: nativeQuery, type: 'javascript/auto', use: [use] })

  compiler.hooks.thisCompilation.tap(pluginName, (compilation) => {
    const { Compilation, sources } = compiler.webpack
    const stage = Compilation.PROCESS_ASSETS_STAGE_ADDITIONAL
    compilation.hooks.processAssets.tapPromise({ name: pluginName, stage }, async () => {
      for (const [name, entry] of builder.entries(compiler.context)) {
        const build = await compile(
          entry,
          (file) => compilation.fileDependencies.add(file),
          (warning) => compilation.warnings.push(warning),
        )
        if (!build.binary) compilation.errors.push(errorOf(build))
        for (const [fileName, bytes] of build.binary ? entryFiles(name, build.binary) : []) {
          compilation.emitAsset(fileName, new sources.RawSource(bytes), { phpNative: true })
        }
      }
    })
    if (builder.platformOf(hostOf(compiler)) !== 'browser') return
    const afterMinifying = { name: pluginName, stage: Compilation.PROCESS_ASSETS_STAGE_SUMMARIZE }
    compilation.hooks.processAssets.tap(afterMinifying, () => dropUnusedExecutables(compilation))
  })

  const written = new WrittenBinaries()
  const binariesOf = (compilation: Compilation): string[] => {
    const folder = compilation.getPath(compiler.outputPath, {})
    return compilation.getAssets().flatMap(({ name, info }) => (info.phpNative ? [join(folder, name)] : []))
  }
  compiler.hooks.emit.tap(pluginName, (compilation) => binariesOf(compilation).forEach(detachFromProcesses))
  compiler.hooks.afterEmit.tap(pluginName, (compilation) => {
    written.settle('', binariesOf(compilation), { keepOld: compilation.errors.length > 0 })
  })
}

export function webpackAdapter(builder: Builder): Adapter {
  let current: Compiler
  const setUp = (compiler: unknown) => apply(builder, (current = compiler as Compiler))
  return { plugin: { webpack: setUp, rspack: setUp }, hostOf: () => hostOf(current), scripts: scriptOrComponent }
}
