// The plugin for Bun: for its bundler, and for its runtime, which takes the same plugins.
import { readFileSync } from 'node:fs'
import { dirname, extname, resolve } from 'node:path'
import { labelScheme } from '../src/plugin/binary.ts'
import { Builder, failureOf, type Host } from '../src/plugin/builder.ts'
import { scriptFile } from '../src/plugin/core.ts'
import { generatedModule } from '../src/plugin/generated.ts'
import { inlineModuleCode, moduleCode } from '../src/plugin/module.ts'
import { checkPluginOptions, type PluginOptions, pluginName, refuseEntries } from '../src/plugin/options.ts'
import { nativeRequest, parseRequest } from '../src/plugin/request.ts'
import { mentionsNative, rewriteReferences } from '../src/plugin/rewrite.ts'
import type { BunBuild, BunGlobal, BunPlugin } from './types.ts'

declare const Bun: BunGlobal

const namespace = 'php-native'
const assetNamespace = 'php-native-asset'

function resolveRequest(request: string, importer: string): string {
  const { file, query } = parseRequest(request)
  return Bun.resolveSync(file, dirname(resolve(importer))) + query
}

function setUpRuntime(build: BunBuild, options?: PluginOptions): void {
  const generated = new Map<string, string>()
  build.onResolve({ filter: /\.php\?native$/ }, ({ path, importer }) => {
    const { file } = parseRequest(resolveRequest(path, importer))
    if (!generated.has(file)) generated.set(file, generatedModule(file, 'mjs', options))
    return { path: generated.get(file)! }
  })
}

function setUpBundler(build: BunBuild, builder: Builder): void {
  const { target = 'browser', outdir, compile } = build.config!
  const host: Host = {
    root: process.cwd(),
    platform: target === 'browser' && !compile ? 'browser' : 'node',
    isDevelopment: false,
    // The output may be one compiled file, in which nothing could be started.
    delivery: 'inline',
    outputFolders: outdir ? [resolve(outdir)] : [],
    log: (line) => console.error(`[php-native] ${line}`),
  }
  const platform = builder.platformOf(host)
  const publicEntries = builder.publicEntries(host.root)
  const assets = new Map<string, Buffer>()

  build.onResolve({ filter: nativeRequest }, ({ path, importer }) => ({
    path: resolveRequest(path, importer),
    namespace,
  }))
  build.onLoad({ filter: /./, namespace }, async ({ path }) => {
    const result = await builder.build(path, host)
    for (const warning of result.warnings) console.error(warning.formatted)
    const { binary } = result
    if (!binary) throw new Error(failureOf(result))
    if (platform === 'node') return { contents: inlineModuleCode(binary), loader: 'js' }
    // Without an extension, Bun ends the name with a dot.
    const name = extname(binary.fileName) ? binary.fileName : `${binary.fileName}.bin`
    assets.set(name, binary.bytes)
    const contents = `import url from "${assetNamespace}:${name}";\n${moduleCode(binary, { url: 'url' })}`
    return { contents, loader: 'js' }
  })

  build.onResolve({ filter: /^php-native-asset:/ }, ({ path }) => ({
    path: path.slice(assetNamespace.length + 1),
    namespace: assetNamespace,
  }))
  build.onLoad({ filter: /./, namespace: assetNamespace }, ({ path }) => ({
    contents: assets.get(path)!,
    loader: 'file',
  }))

  build.onLoad({ filter: scriptFile, namespace: 'file' }, ({ path }) => {
    const code = readFileSync(path, 'utf8')
    const edited =
      (mentionsNative.test(code) || code.includes(labelScheme)) &&
      rewriteReferences(code, path, { platform, publicEntries })
    return edited ? { contents: edited.code, loader: extname(path).replace(/^\.[cm]?/, '') } : undefined
  })
}

export function bunPlugin(options?: PluginOptions): BunPlugin {
  checkPluginOptions(options ?? {})
  refuseEntries(options, 'Bun')
  return {
    name: pluginName,
    setup: (build: BunBuild) =>
      build.config ? setUpBundler(build, new Builder(options)) : setUpRuntime(build, options),
  }
}
