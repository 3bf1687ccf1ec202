// A Nuxt module. Nuxt has two bundlers: Vite for the application, and Nitro's Rollup for the server's routes.
import { resolve } from 'node:path'
import { type PluginOptions, pluginName, refuseEntries, withoutTargets } from '../plugin/options.ts'
import rollupPlugin from './rollup.ts'
import vitePlugin from './vite.ts'

export type { PluginOptions }

interface Nuxt {
  readonly options: { dev: boolean; rootDir: string; vite: { plugins?: unknown[] }; phpNative?: PluginOptions }
  hook(name: 'nitro:config', listener: (config: { rollupConfig?: { plugins?: unknown } }) => void): void
}

function phpNative(inlineOptions: PluginOptions, context: object): void {
  const nuxt = context as Nuxt
  const { dev, rootDir, vite } = nuxt.options
  const given = { ...nuxt.options.phpNative, ...inlineOptions }
  refuseEntries(given, 'Nuxt')
  const options = { ...(dev ? withoutTargets(given) : given), cwd: resolve(rootDir, given.cwd ?? '.') }
  vite.plugins = [...(vite.plugins ?? []), vitePlugin(options)]
  nuxt.hook('nitro:config', (config) => {
    config.rollupConfig ??= {}
    config.rollupConfig.plugins = [config.rollupConfig.plugins ?? [], rollupPlugin(options)].flat()
  })
}

// From this, Nuxt learns the type of `phpNative` in its configuration.
phpNative.getMeta = async () => ({ name: pluginName, configKey: 'phpNative' })

export default phpNative
