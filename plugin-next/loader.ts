// The loader for Turbopack. A loader there cannot emit files, so a module carries its executable itself.
import { dirname, join, sep } from 'node:path'
import type { LoaderContext } from 'webpack'
import { mediaTypeOf } from '../src/plugin/binary.ts'
import { Builder, failureOf, type Host } from '../src/plugin/builder.ts'
import { scriptFile } from '../src/plugin/core.ts'
import { inlineModuleCode, moduleCode } from '../src/plugin/module.ts'
import type { PluginOptions } from '../src/plugin/options.ts'
import { nativeQuery } from '../src/plugin/request.ts'
import { rewriteReferences } from '../src/plugin/rewrite.ts'
import { type Snapshot, visibleEntries } from '../src/watch/snapshot.ts'

export type Runtime = 'node' | 'browser' | 'edge-light'

export interface LoaderOptions {
  readonly runtime: Runtime
  readonly options: PluginOptions
}

type Context = LoaderContext<LoaderOptions>

let builder: Builder | undefined

function watch(context: Context, { inputs }: Snapshot): void {
  const { rootContext } = context
  for (const file of [...inputs.files, ...inputs.missing]) context.addDependency(file)
  for (const folder of inputs.directories) {
    // The project's own folder holds the output, which would make it build without end.
    const holdsOutput = `${rootContext}${sep}`.startsWith(`${folder}${sep}`)
    const parts = holdsOutput ? visibleEntries(rootContext).filter((entry) => entry.isDirectory()) : undefined
    for (const part of parts?.map(({ name }) => join(rootContext, name)) ?? [folder]) context.addContextDependency(part)
  }
}

async function load(context: Context, host: Host): Promise<string> {
  const { resourcePath, resourceQuery } = context
  const { runtime, options } = context.getOptions()
  if (!nativeQuery.test(resourceQuery)) throw new Error(`Import ${resourcePath} with the query ?native.`)
  if (runtime === 'edge-light') throw new Error(`${resourcePath} needs Next's Node runtime: the edge cannot run it.`)
  // Turbopack runs a loader again when a variable that it has read changes, and this one does with each start. The
  // builder knows more than a persistent cache can: our version, the C compiler, what is left in our own cache.
  void process.env.PHP_NATIVE_RUN
  builder ??= new Builder(options)
  const build = await builder.build(resourcePath + resourceQuery, host)
  watch(context, build.snapshot)
  for (const warning of build.warnings) context.emitWarning(new Error(warning.formatted))
  const { binary } = build
  if (!binary) throw new Error(failureOf(build))
  if (host.platform === 'browser') {
    const url = JSON.stringify(`data:${mediaTypeOf(binary)};base64,${binary.bytes.toString('base64')}`)
    // With no functions among the exports, the use of one fails the build.
    return moduleCode(binary.browser?.isPublic ? binary : { ...binary, exports: undefined }, { url })
  }
  return host.isServing ? moduleCode(binary, { root: dirname(resourcePath) }) : inlineModuleCode(binary)
}

export default async function phpNativeLoader(this: Context, source: string): Promise<string> {
  const platform = this.getOptions().runtime === 'node' ? 'node' : 'browser'
  if (scriptFile.test(this.resourcePath)) {
    // Next has yet to take the server's code out of a page.
    return rewriteReferences(source, this.resourcePath, { platform, onBrowserCalls() {} })?.code ?? source
  }
  const isDevelopment = process.env.NODE_ENV === 'development'
  return load(this, {
    root: this.rootContext,
    platform,
    isDevelopment,
    isServing: isDevelopment,
    delivery: 'inline',
    outputFolders: [],
    log: (line) => console.error(`[php-native] ${line}`),
  })
}
