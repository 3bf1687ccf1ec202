// The unplugin factory: what every bundler shares. Loading, emitting and watching differ too much between bundlers
// for unplugin's common context, so each family's adapter supplies those through its native hooks.
import type { UnpluginBuildContext, UnpluginFactory, UnpluginOptions } from 'unplugin'
import { labelScheme } from './binary.ts'
import { Builder, type Host } from './builder.ts'
import { type PluginOptions, pluginName } from './options.ts'
import { mentionsNative, type RewriteSettings, rewriteReferences } from './rewrite.ts'

export interface Adapter {
  readonly plugin: Omit<UnpluginOptions, 'name'>
  /** What the bundler is building for, from inside one of its hooks. */
  hostOf(context: UnpluginBuildContext): Pick<Host, 'root' | 'platform' | 'isServing'>
  /** Modules that are JavaScript by the time they are transformed. */
  readonly scripts: RegExp
  readonly onBrowserCalls?: RewriteSettings['onBrowserCalls']
  readonly rewritePlugin?: Partial<UnpluginOptions>
}

export const scriptFile = /\.[cm]?[jt]sx?$/
export const scriptOrComponent = /\.([cm]?[jt]sx?|vue|svelte|astro)($|\?)/

export function pluginsFor(builder: Builder, adapter: Adapter): UnpluginOptions[] {
  const rewrite: UnpluginOptions = {
    name: `${pluginName}:references`,
    transform: {
      filter: { id: adapter.scripts, code: [mentionsNative, labelScheme] },
      handler(code, id) {
        const host = adapter.hostOf(this)
        return rewriteReferences(code, id.replace(/\?.*/, ''), {
          platform: builder.platformOf(host),
          isServing: host.isServing,
          publicEntries: builder.publicEntries(host.root),
          onBrowserCalls: adapter.onBrowserCalls,
        })
      },
    },
    ...adapter.rewritePlugin,
  }
  return [{ name: pluginName, ...adapter.plugin }, rewrite]
}

export function factoryFor(
  createAdapter: (builder: Builder) => Adapter,
): UnpluginFactory<PluginOptions | undefined, true> {
  return (options) => {
    const builder = new Builder(options)
    return pluginsFor(builder, createAdapter(builder))
  }
}
