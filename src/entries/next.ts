// Adds PHP imports to a Next configuration, for both of Next's bundlers.
import { type TurbopackRules, turbopackRules } from '../../plugin-next/rules.ts'
import { checkPluginOptions, type PluginOptions, refuseEntries, withoutTargets } from '../plugin/options.ts'
import webpackPlugin from './webpack.ts'

export type { PluginOptions }

interface WebpackConfig {
  plugins: unknown[]
}

interface NextConfig {
  turbopack?: { rules?: TurbopackRules }
  webpack?: ((config: WebpackConfig, context: { dev: boolean }) => WebpackConfig) | null
}

type ConfigExport = NextConfig | Promise<NextConfig> | ((...args: unknown[]) => ConfigExport)

function extend(config: ConfigExport, options: PluginOptions): ConfigExport {
  if (typeof config === 'function') return (...args) => extend(config(...args), options)
  if (config instanceof Promise) return config.then((value) => extend(value, options) as NextConfig)
  return {
    ...config,
    turbopack: { ...config.turbopack, rules: turbopackRules(config.turbopack?.rules, options) },
    webpack(webpackConfig, context) {
      webpackConfig.plugins.push(webpackPlugin(context.dev ? withoutTargets(options) : options))
      return config.webpack ? config.webpack(webpackConfig, context) : webpackConfig
    },
  }
}

/** `config` is whatever Next takes: an object, a promise of one, or a function that gives either. */
function withPhpNative<Config extends object>(config: Config = {} as Config, options: PluginOptions = {}): Config {
  checkPluginOptions(options)
  refuseEntries(options, 'Next')
  return extend(config, options) as Config
}

// The second name is what `require` returns.
export { withPhpNative as default, withPhpNative as 'module.exports' }
