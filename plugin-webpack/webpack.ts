// The adapter for webpack and Rspack.
import { join } from 'node:path'
import type { Compilation, Compiler, LoaderContext } from 'webpack'
import { formatMessages } from '../src/message.ts'
import { distDirectory } from '../src/paths.ts'
import type { Binary } from '../src/plugin/binary.ts'
import type { Build, Builder, Host } from '../src/plugin/builder.ts'
import { type Adapter, scriptOrComponent } from '../src/plugin/core.ts'
import { moduleCode, type Reference } from '../src/plugin/module.ts'
import { pluginName } from '../src/plugin/options.ts'
import { detachFromProcesses, holds, WrittenBinaries } from '../src/plugin/output.ts'
import { nativeQuery } from '../src/plugin/request.ts'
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
const withoutStack = (text: string): Error => Object.assign(new Error(text), { stack: '', hideStack: true })

const errorOf = ({ failure, errors }: Build): Error => withoutStack(failure ?? formatMessages(errors))

function referenceTo(binary: Binary, builder: Builder, compiler: Compiler): Reference {
  const name = JSON.stringify(binary.fileName)
  if (builder.platformOf(hostOf(compiler)) === 'browser') return { url: `__webpack_public_path__ + ${name}` }
  // Where chunks are loaded as in a page, as in Electron's preload scripts, the base URI is the page's.
  const isBaseOutputFolder = compiler.options.output.chunkLoading !== 'jsonp'
  return { place: isBaseOutputFolder ? `[new URL(".", __webpack_base_uri__), ${name}]` : `[__filename, ${name}, true]` }
}

function addLoader(builder: Builder, compiler: Compiler): void {
  async function load(context: LoaderContext<LoaderOptions>): Promise<string> {
    // The builder knows more than a persistent cache can: the options, our version, the C compiler.
    context.cacheable(false)
    const build = await builder.build(context.resourcePath + context.resourceQuery, hostOf(compiler))
    const { files, directories, missing } = build.snapshot.inputs
    for (const file of files) context.addDependency(file)
    for (const directory of directories) context.addContextDependency(directory)
    for (const path of missing) context.addMissingDependency(path)
    for (const warning of build.warnings) context.emitWarning(withoutStack(warning.formatted))
    const { binary } = build
    if (!binary) throw errorOf(build)
    context.emitFile(binary.fileName, binary.bytes, undefined, { immutable: true, phpNative: true })
    return moduleCode(binary, referenceTo(binary, builder, compiler))
  }
  const use = { loader: join(distDirectory, 'loader.js'), options: { load }, ident: pluginName }
  compiler.options.module.rules.push({ resourceQuery: nativeQuery, type: 'javascript/auto', use: [use] })
}

async function emitEntries(builder: Builder, compiler: Compiler, compilation: Compilation): Promise<void> {
  for (const [name, entry] of builder.entries(compiler.context)) {
    const build = await builder.build(entry, hostOf(compiler))
    const { files, directories, missing } = build.snapshot.inputs
    compilation.fileDependencies.addAll(files)
    compilation.contextDependencies.addAll(directories)
    compilation.missingDependencies.addAll(missing)
    for (const warning of build.warnings) compilation.warnings.push(withoutStack(warning.formatted))
    if (!build.binary) compilation.errors.push(errorOf(build))
    else compilation.emitAsset(name, new compiler.webpack.sources.RawSource(build.binary.bytes), { phpNative: true })
  }
}

function apply(builder: Builder, compiler: Compiler): void {
  addLoader(builder, compiler)
  compiler.hooks.thisCompilation.tap(pluginName, (compilation) => {
    const stage = compiler.webpack.Compilation.PROCESS_ASSETS_STAGE_ADDITIONAL
    compilation.hooks.processAssets.tapPromise({ name: pluginName, stage }, () =>
      emitEntries(builder, compiler, compilation),
    )
  })

  const written = new WrittenBinaries()
  const binariesOf = (compilation: Compilation) => {
    const folder = compilation.getPath(compiler.outputPath, {})
    const assets = compilation.getAssets().filter(({ info }) => info.phpNative)
    return new Map(assets.map(({ name, source }) => [join(folder, name), source]))
  }
  compiler.hooks.emit.tap(pluginName, (compilation) => {
    for (const [file, source] of binariesOf(compilation)) {
      // A needless write would start the next build, if the output lies in a watched folder.
      const isSkipped = compiler.options.output.compareBeforeEmit && holds(file, source.buffer())
      if (!isSkipped) detachFromProcesses(file)
    }
  })
  compiler.hooks.afterEmit.tap(pluginName, (compilation) => {
    written.settle('', [...binariesOf(compilation).keys()], { keepOld: compilation.errors.length > 0 })
  })
}

export function webpackAdapter(builder: Builder): Adapter {
  let current: Compiler
  const setUp = (compiler: unknown) => apply(builder, (current = compiler as Compiler))
  return { plugin: { webpack: setUp, rspack: setUp }, hostOf: () => hostOf(current), scripts: scriptOrComponent }
}
