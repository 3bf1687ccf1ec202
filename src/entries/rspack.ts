import { createRspackPlugin } from 'unplugin'
import { webpackAdapter } from '../../plugin-webpack/webpack.ts'
import { factoryFor } from '../plugin/core.ts'

export type { PluginOptions } from '../plugin/options.ts'

const phpNative = createRspackPlugin(factoryFor(webpackAdapter))

// The second name is what `require` returns.
export { phpNative as default, phpNative as 'module.exports' }
