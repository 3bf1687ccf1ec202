import { createRolldownPlugin } from 'unplugin'
import { rollupAdapter } from '../../plugin-vite/rollup.ts'
import { factoryFor } from '../plugin/core.ts'

export type { PluginOptions } from '../plugin/options.ts'

const phpNative = createRolldownPlugin(factoryFor(rollupAdapter))

// The second name is what `require` returns.
export { phpNative as default, phpNative as 'module.exports' }
