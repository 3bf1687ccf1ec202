import { createEsbuildPlugin } from 'unplugin'
import { esbuildAdapter } from '../../plugin-esbuild/esbuild.ts'
import { factoryFor } from '../plugin/core.ts'

export type { PluginOptions } from '../plugin/options.ts'

const phpNative = createEsbuildPlugin(factoryFor(esbuildAdapter))

// The second name is what `require` returns.
export { phpNative as default, phpNative as 'module.exports' }
